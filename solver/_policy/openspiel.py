"""The bridge to OpenSpiel's tools: reading its games, and answering for its states."""

from functools import lru_cache
from typing import Any

import pyspiel
from open_spiel.python import policy as openspiel_policy

from dudo._policy.profile import Profile
from dudo._policy.stakes import game_title
from dudo.games._internal import (
    DUDO,
    Bidding,
    DudoError,
    DudoState,
    Hand,
    Round,
    first_round,
    game_of,
    is_match,
    parse_rules,
    quoted,
    spiel_action,
    state_of,
)

LIARS_DICE_RULES = {"reset-face": "openspiel", "reset-quantity": "openspiel+face-first"}
"""Our name for each `bidding_rule` of `liars_dice`, whose actions count up the same ladder."""

_WRAPPER = "cached_tree(game="
_ROUNDS: dict[str, Round] = {}  # by the name of a game, since reading its parameters is slow


def round_of(game: Any) -> Round:
    """The round that an OpenSpiel game plays. Games that only look like one are refused."""
    if not isinstance(game, pyspiel.Game):
        raise DudoError(f"expected a matchup such as '2v1' or an OpenSpiel game, not {type(game)}")
    game = unwrapped(game)
    name, given = game.get_type().short_name, game.get_parameters()
    if name == "python_dudo":
        if given["match"]:
            raise DudoError("match=True is many rounds: solve each round, or use dudo.match")
        return first_round(game)
    if name != "liars_dice":
        raise DudoError(f"{name} is not supported: only python_dudo and liars_dice are")
    rules = parse_rules(LIARS_DICE_RULES[given["bidding_rule"]])
    opener, responder = (given.get(f"numdice{seat}", given["numdice"]) for seat in (0, 1))
    return Round(rules, (opener, responder), given["dice_sides"])


def decision_in(state: Any) -> Any:
    """The state without any `cached_tree` around it. Raises unless a player is to move."""
    if not isinstance(state, pyspiel.State):
        raise DudoError(f"expected an OpenSpiel state, not {quoted(state)}")
    if state.is_chance_node() or state.is_terminal():
        raise DudoError("no player is to move: the dice are not rolled yet, or the game is over")
    if isinstance(state, DudoState) or not str(state.get_game()).startswith(_WRAPPER):
        return state
    inner = unwrapped(state.get_game()).new_initial_state()
    for action in state.history():
        inner.apply_action(action)
    return inner


def unwrapped(game: Any) -> Any:
    """The game without any `cached_tree` around it, which changes nothing but its speed."""
    while isinstance(game, pyspiel.Game) and (name := str(game)).startswith(_WRAPPER):
        game = _wrapped_game(name)
    return game


@lru_cache(maxsize=16)
def _wrapped_game(wrapper: str) -> Any:
    return pyspiel.load_game(wrapper.removeprefix(_WRAPPER).removesuffix(")"))


def game_in(state: Any) -> tuple[Round, bool]:
    """The round that a state is in, and whether that round is part of a match."""
    if isinstance(state, DudoState):
        return state_of(state).round, is_match(state)
    if (name := str(game := state.get_game())) not in _ROUNDS:
        _ROUNDS[name] = round_of(game)
    return _ROUNDS[name], False


def check_fit(profile: Profile, round: Round, in_match: bool) -> None:
    """Raise unless the policy was solved for this round, at the stakes that it has there."""
    if game_title(profile.round, profile.for_match) != (wanted := game_title(round, in_match)):
        raise DudoError(f"the policy is for {profile.title}, not {wanted}")


def view_of(state: Any, round: Round) -> tuple[Hand, list[int]]:
    """The mover's information set, in a state of that round: its hand and the bids."""
    if isinstance(state, DudoState):
        now = state_of(state)
        return now.hand(now.mover), list(now.bidding.actions)
    history, (opener, responder) = state.history(), round.dice  # liars_dice rolls die by die
    rolls = history[:opener], history[opener : opener + responder]
    hand = tuple(sorted(roll + 1 for roll in rolls[state.current_player()]))
    return hand, [action + 1 for action in history[opener + responder :]]


def action_of(state: Any, round: Round, action: int) -> int:
    """The number that the state's game has for one of `round`'s actions."""
    if isinstance(state, DudoState):
        return spiel_action(state, round.moves[action])
    return len(round.ladder) if action == DUDO else action - 1


class _TrueZero(int):
    """Action 0 for OpenSpiel's `PolicyBot`, which finds no move unless `any(actions)` holds."""

    def __bool__(self) -> bool:
        return True


class OpenSpielPolicy(openspiel_policy.Policy):  # type: ignore[misc]
    def __init__(self, profile: Profile) -> None:
        game = profile.openspiel_game or game_of(profile.round, profile.for_match)
        super().__init__(game, list(range(profile.round.seats)))
        self.profile = profile

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        round, state = self.profile.round, decision_in(state)
        check_fit(self.profile, *game_in(state))
        hand, bids = view_of(state, round)
        number = round.hand_number(hand)
        bidding = state_of(state).bidding if round.seats > 2 else Bidding.of(round, bids)
        choices = self.profile.choices(bids, bidding.mover)
        chances = {
            action_of(state, round, action): float(
                choices[action][number] if action in choices else 0
            )
            for action in map(round.action, bidding.legal_moves)
        }
        return {_TrueZero(): 1.0} if list(chances) == [0] else chances
