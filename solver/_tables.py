"""A round as the arrays that the kernels read, derived from its OpenSpiel game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo.games._internal import DUDO, MAX_DICE, NO_BID, DudoError, Round, game_of, two_only

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.uint32]

WIDTH = 8
"""Hands are padded to a multiple of this, the width of a vector register."""

COUNT_BITS = 3
"""A hand's count of one face takes this many bits of `Tables.packed_counts`."""

MARGINS = range(-2 * MAX_DICE, 2 * MAX_DICE + 1)


@dataclass(frozen=True)
class Stakes:
    """What a round is worth to its opener, from 0 to 1, by how it ends.

    `chances[seat][bidder][i]` is the worth when that bidder is challenged and the count exceeds the
    bid by `MARGINS[i]`. Within a match, the worth comes from smaller rounds, whose values are known
    only within bounds. The opener's certificate uses the lower ones, and the responder's the upper.

    A table is solved only as a round by itself, and has no `chances`.
    """

    chances: tuple[tuple[tuple[float, ...], ...], ...]

    def __post_init__(self) -> None:
        if self.chances == ():
            return
        table = np.array(self.chances, float)
        if table.shape != (2, 2, len(MARGINS)) or not np.all((table >= 0) & (table <= 1)):
            raise DudoError("stakes need a chance from 0 to 1 for each seat, bidder and margin")
        # The best response relies on this, to try only the lowest unanswered bid of each face.
        if np.any(np.diff(table[:, 0]) < 0) or np.any(np.diff(table[:, 1]) > 0):
            raise DudoError("stakes must never pay a bidder less for a higher count")

    @property
    def interval_width(self) -> float:
        """The widest interval within which an outcome's worth is known. 0 if all are exact."""
        return float(np.ptp(self.chances, axis=0).max()) if self.chances else 0

    @classmethod
    def within(cls, bounds: Callable[[int, int], tuple[float, float]]) -> Self:
        """From `bounds(bidder, margin)`, widened so that a higher count never hurts a bidder."""
        table = np.array([[bounds(bidder, margin) for margin in MARGINS] for bidder in (0, 1)])
        lower, upper = table[..., 0], table[..., 1]
        least, most = np.minimum.accumulate, np.maximum.accumulate
        views = [
            [least(lower[0, ::-1])[::-1], least(lower[1])],
            [most(upper[0]), most(upper[1, ::-1])[::-1]],
        ]
        return cls(tuple(tuple(tuple(row.tolist()) for row in view) for view in views))

    @classmethod
    def alone(cls, round: Round) -> Self:
        """A round played by itself: the winner takes all."""
        if round.seats > 2:
            return cls(())
        return cls.within(lambda bidder, margin: (float(round.loser(bidder, margin)),) * 2)


class Tables(NamedTuple):
    """Bids are indexed by action, from `NO_BID` on. Faces count from 0."""

    face: NDArray[np.uint8]  # [bid]
    next_bid: NDArray[np.uint8]  # [bid, face]: the lowest legal raise on that face, or 0
    counts: NDArray[np.int32]  # [seat, face, hand]: dice that count as the face
    packed_counts: Indices  # [seat, hand]: the same, with the first face in the lowest bits
    prior: Doubles  # [seat, hand], 0 for padding
    payoff: Doubles  # [seat, bid, count]: to that seat, from -1 to 1, if its bid is challenged

    def showdown(self, seat: int, bidder: int, bid: int, others: Doubles) -> Doubles:
        """The payoff to each of `seat`'s hands if `bid` is challenged.

        It is summed over the other seat's hands, with the weights `others`.
        """
        own, other = self.counts[seat, self.face[bid]], self.counts[1 - seat, self.face[bid]]
        mass = np.bincount(other[: len(others)], others, MAX_DICE + 1)
        by_count = np.correlate(self.payoff[bidder, bid], mass)
        by_hand: Doubles = by_count[own]
        return by_hand if seat == bidder else -by_hand


@lru_cache(maxsize=128)
def tables_of(round: Round, stakes: Stakes | None = None, seat: int = 0) -> Tables:
    """The tables of a round, with the payoffs that `seat` assumes."""
    state = game_of(two_only(round)).new_initial_state()
    width = -(-max(len(round.hands(0)), len(round.hands(1))) // WIDTH) * WIDTH
    prior, counts = np.zeros((2, width)), np.zeros((2, round.sides, width), np.int32)
    for dealt in (0, 1):
        for outcome, chance in state.chance_outcomes():
            hand = round.hands(dealt)[outcome]
            prior[dealt, outcome] = chance
            counts[dealt, :, outcome] = [round.count(hand, f + 1) for f in range(round.sides)]
        state.apply_action(0)

    face = np.array([0, *(bid.face - 1 for bid in round.ladder)], np.uint8)
    next_bid = np.zeros((len(face), round.sides), np.uint8)
    last = NO_BID
    while True:  # climb the ladder one bid at a time
        raises = [action for action in state.legal_actions() if action != DUDO]
        for action in reversed(raises):
            next_bid[last, face[action]] = action
        if not raises:
            break
        state.apply_action(last := raises[0])

    quantity = np.array([0, *(bid.quantity for bid in round.ladder)])
    margin = np.arange(2 * MAX_DICE + 1) - quantity[:, None]
    to_opener = 2 * np.array((stakes or Stakes.alone(round)).chances[seat]) - 1
    payoff = (to_opener * [[1], [-1]])[:, margin - MARGINS.start]
    payoff[:, NO_BID] = 1  # challenging before any bid loses
    packed = np.sum(counts << COUNT_BITS * np.arange(round.sides)[:, None], axis=1).astype(
        np.uint32
    )
    return Tables(face, next_bid, counts, packed, prior, np.ascontiguousarray(payoff))
