"""An OpenSpiel policy as an agent. It is shown a state for each hand."""

from typing import Any

import pyspiel
from open_spiel.python import policy as python_policy

from dudo._agents.foreign import FunctionAgent
from dudo._agents.turns import history_of
from dudo._policy.openspiel import LIARS_DICE_RULES, action_of
from dudo.games._internal import Bidding, DudoError, DudoGame, Hand, Round, game_of


def is_openspiel_policy(policy: object) -> bool:
    return isinstance(policy, python_policy.Policy | pyspiel.Policy)


def openspiel_agent(policy: Any, round: Round, game: Any = None) -> FunctionAgent:
    """`game` is for a C++ policy, which does not know its own."""
    game = getattr(policy, "game", None) or game or _likely_game(policy, round)
    start = game.new_initial_state()
    numbers = [action_of(start, round, action) for action in range(len(round.moves))]
    names = dict(zip(numbers, round.action_names, strict=True))

    def answer(hand: Hand, bids: tuple[str, ...]) -> dict[str, float]:
        state = game.new_initial_state()
        bidding = Bidding.of(round, map(round.action_ids.__getitem__, bids))
        hands = [round.hands(seat)[0] for seat in range(round.seats)]
        hands[bidding.mover] = hand  # the other hands are hidden, so any will do
        if isinstance(game, DudoGame):
            rolls = [round.hand_number(each) for each in hands]
        else:
            rolls = [die - 1 for each in hands for die in each]
        for action in *rolls, *map(numbers.__getitem__, history_of(bidding)):
            state.apply_action(action)
        try:
            chances = policy.action_probabilities(state)
        except (LookupError, pyspiel.SpielError):
            chances = {}
        if not chances:
            raise DudoError(
                f"the OpenSpiel policy has no answer to {state.information_state_string()!r} "
                f"in {game}: if it is for another game, give that game in place of the matchup"
            )
        return {names.get(number, f"action {number}"): p for number, p in chances.items()}

    return FunctionAgent(round, answer)


def _likely_game(policy: Any, round: Round) -> Any:
    """`liars_dice` under its own rules, unless the information states are `python_dudo`'s."""
    keys = policy.policy_table() if isinstance(policy, pyspiel.TabularPolicy) else ()
    ladders = [ladder for ladder, name in LIARS_DICE_RULES.items() if name == round.rules.name]
    if not ladders or len(set(round.dice)) > 1 or "=" in next(iter(keys), ""):
        return game_of(round)
    given = {"numdice": round.dice[0], "dice_sides": round.sides, "bidding_rule": ladders[0]}
    return pyspiel.load_game("liars_dice", given)
