"""A person's habits, from a record of their matches: a posterior on a grid, with a flat prior."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dudo._agents.person import Person, habits_of
from dudo._tables import Doubles, tables_of
from dudo.games._internal import DUDO, ME, DudoError, Round, State, hand_numbers

GRID = {
    "opens_below": np.arange(-20, 51) / 10,
    "bluffs": np.arange(51) / 50,
    "calls_at": np.append(np.arange(-20, 81) / 20, math.inf),
}
LAPSE = 0.02  # the share of moves that are put down to chance, so that no odd one decides the fit
CREDIBLE = 0.9


@dataclass(frozen=True)
class Fit:
    person: Person
    """Each habit's posterior median."""
    ranges: dict[str, tuple[float, float]]
    """Each habit's central 90% credible interval."""
    moves: int
    unexplained: int
    """How many of the bids the model never makes, whatever its habits."""


def fit(rounds: Iterable[State], mine: bool = False) -> Fit:
    """The habits of the record's other player, or with `mine` of the one who kept it."""
    log_odds, moves, unexplained = np.zeros([*map(len, GRID.values())]), 0, 0
    for_two = (each for each in rounds if len(each.table.dice) == 2)
    for each in sorted(for_two, key=lambda each: (each.round.title, each.table.opener)):
        seat, actions = each.table.seat(ME if mine else 1 - ME), each.bidding.actions
        if turns := range(seat, len(actions), 2):
            played = _Round(each.round, seat, each.hands[seat])
            for turn in turns:
                played.add(actions[turn - 1] if turn else 0, actions[turn])
            log_odds += np.log(played.likelihood())
            moves, unexplained = moves + len(turns), unexplained + played.unexplained
    if not moves:
        raise DudoError(f"the record has no move by {'you' if mine else 'the other player'}")

    posterior, tail, found = np.exp(log_odds - log_odds.max()), (1 - CREDIBLE) / 2, {}
    for axis, (habit, values) in enumerate(GRID.items()):
        below = np.cumsum(np.moveaxis(posterior, axis, 0).sum(axis=(1, 2))) / posterior.sum()
        found[habit] = values[np.searchsorted(below, [tail, 0.5, 1 - tail])].tolist()
    person = Person(**{habit: median for habit, (_, median, _) in found.items()})
    return Fit(person, {habit: (q[0], q[2]) for habit, q in found.items()}, moves, unexplained)


class _Round:
    """One player's moves in a round. Given the hand, challenges and bids are separate factors."""

    def __init__(self, round: Round, seat: int, hand: tuple[int, ...] | None) -> None:
        self._round, self._seat, self._habits = round, seat, habits_of(round, seat)
        every = np.arange(len(round.hands(seat)))
        self._hands = every[[hand_numbers(len(hand), round.sides)[hand]]] if hand else every
        self._bidding = tables_of(round).prior[seat, self._hands][
            None, None
        ]  # [opens, bluffs, hand]
        self._calling = np.ones((len(GRID["calls_at"]), len(self._hands)))
        self.unexplained = 0

    def add(self, last: int, action: int) -> None:
        if last:
            calls = self._habits.challenges(last, GRID["calls_at"])
            calls = LAPSE / 2 + (1 - LAPSE) * calls[:, self._hands]
            self._calling *= calls if action == DUDO else 1 - calls
        if action != DUDO:
            ways = (
                np.array([self._habits.raises(last)])
                if last
                else _openings(self._round, self._seat)
            )
            honest, bluff = ways[:, :, action][:, :, None, self._hands].swapaxes(0, 1)
            chances = honest + GRID["bluffs"][:, None] * (bluff - honest)
            self.unexplained += not chances.any()
            lapse = LAPSE / len(self._round.legal_actions(last))
            self._bidding = self._bidding * (lapse + (1 - LAPSE) * chances)

    def likelihood(self) -> Doubles:
        """[opens below, bluffs, calls at]. A hand that was not seen is summed over."""
        chances: Doubles = self._bidding @ self._calling.T
        return chances


@lru_cache(maxsize=1)
def _openings(round: Round, seat: int) -> Doubles:
    """[opens below, honest or bluff, action, hand]."""
    return np.array([habits_of(round, seat).openings(below) for below in GRID["opens_below"]])
