"""A round as the arrays that the kernels read, derived from its OpenSpiel game."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._stakes import MARGINS, Stakes
from dudo.games._internal import DUDO, MAX_DICE, NO_BID, Round, game_of, two_only

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.uint32]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

WIDTH = 8
"""The lanes of a vector register."""

BLOCK = 2 * WIDTH
"""Hands are padded to a multiple of this, which some processors take in one register."""

COUNT_BITS = 3
"""A hand's count of one face takes this many bits of `RoundArrays.packed_counts`."""


class RoundArrays(NamedTuple):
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
def round_arrays(round: Round, stakes: Stakes | None = None, seat: int = 0) -> RoundArrays:
    """The arrays of a round, with the payoffs that `seat` assumes."""
    state = game_of(two_only(round)).new_initial_state()
    width = -(-max(len(round.hands(0)), len(round.hands(1))) // BLOCK) * BLOCK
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
    return RoundArrays(face, next_bid, counts, packed, prior, np.ascontiguousarray(payoff))
