"""The bridge to OpenSpiel's tools: reading its games, and answering for its states."""

from typing import TYPE_CHECKING, Any

import pyspiel
from open_spiel.python import policy as openspiel_policy

from dudo.games._openspiel import DudoState, game_of
from dudo.games._rules import DUDO, RULES, DudoError, Hand, Round, hand_numbers

if TYPE_CHECKING:
    from dudo._policy.policy import Policy


def round_of(game: Any) -> Round:
    """The round that an OpenSpiel game plays. Games that only look like one are refused."""
    if not isinstance(game, pyspiel.Game):
        raise DudoError(f"expected a matchup such as '2v1' or an OpenSpiel game, not {type(game)}")
    name, given = game.get_type().short_name, game.get_parameters()
    if name == "python_dudo":
        if given["match"]:
            raise DudoError("match=True is many rounds: solve each round, or use dudo.match")
        return Round(RULES[given["rules"]], (given["dice0"], given["dice1"]), given["sides"])
    if name != "liars_dice":
        raise DudoError(f"cannot solve {name}: only python_dudo and liars_dice")
    if given["bidding_rule"] != "reset-face":
        raise DudoError(f"bidding_rule={given['bidding_rule']} is another ladder: use reset-face")
    opener, responder = (given.get(f"numdice{seat}", given["numdice"]) for seat in (0, 1))
    return Round(RULES["openspiel"], (opener, responder), given["dice_sides"])


def view_of(state: Any, round: Round) -> tuple[Hand, list[int]]:
    """The mover's own hand and the bids, from a state of either game."""
    if isinstance(state, DudoState):
        record = state._record
        if record.round != round:
            raise DudoError(f"the policy is for {round.title}, not {record.round.title}")
        return record.hands[len(record.actions) % 2], list(record.actions)
    history, (opener, responder) = state.history(), round.dice  # liars_dice rolls die by die
    rolls = history[:opener], history[opener : opener + responder]
    hand = tuple(sorted(roll + 1 for roll in rolls[state.current_player()]))
    return hand, [action + 1 for action in history[opener + responder :]]


def action_of(state: Any, round: Round, action: int) -> int:
    """The number that the state's game has for one of `round`'s actions."""
    if isinstance(state, DudoState):
        return state._first_round.action_ids[round.action_names[action]]
    return len(round.ladder) if action == DUDO else action - 1


class OpenSpielPolicy(openspiel_policy.Policy):  # type: ignore[misc]
    def __init__(self, policy: "Policy") -> None:
        super().__init__(policy._game or game_of(policy._round), [0, 1])
        self._policy = policy

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        round = self._policy._round
        hand, bids = view_of(state, round)
        number, choices = hand_numbers(len(hand), round.sides)[hand], self._policy._choices(bids)
        return {
            action_of(state, round, action): float(
                choices[action][number] if action in choices else 0
            )
            for action in round.legal_actions(bids[-1] if bids else 0)
        }
