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
    if game.num_players() != 2:
        raise DudoError(f"players={game.num_players()}: dudo solves games of two")
    opener, responder = (given.get(f"numdice{seat}", given["numdice"]) for seat in (0, 1))
    return Round(RULES["openspiel"], (opener, responder), given["dice_sides"])


class OpenSpielPolicy(openspiel_policy.Policy):  # type: ignore[misc]
    def __init__(self, policy: "Policy") -> None:
        super().__init__(policy._game or game_of(policy._round), [0, 1])
        self._policy = policy

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        round = self._policy._round
        hand, bids = self._view(state)
        number = hand_numbers(len(hand), round.sides)[hand]
        chances = dict.fromkeys(round.legal_actions(bids[-1] if bids else 0), 0.0)
        chances |= {a: float(row[number]) for a, row in self._policy._choices(bids).items()}
        if isinstance(state, DudoState):
            return chances
        return {len(round.ladder) if a == DUDO else a - 1: p for a, p in chances.items()}

    def _view(self, state: Any) -> tuple[Hand, list[int]]:
        """The mover's hand and the bids, from either game."""
        if isinstance(state, DudoState):
            record = state._record
            if record.round != self._policy._round:
                raise DudoError(f"this policy is for {self._policy._round.title}, not this state")
            return record.hands[len(record.actions) % 2], list(record.actions)
        # The built-in game rolls die by die, numbers its bids from 0, and has the challenge last.
        history, (opener, responder) = state.history(), self._policy._round.dice
        rolls = history[:opener], history[opener : opener + responder]
        hand = tuple(sorted(roll + 1 for roll in rolls[state.current_player()]))
        return hand, [action + 1 for action in history[opener + responder :]]
