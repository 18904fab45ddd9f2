"""The game that a search solves at a table: a position, ranges, stakes and a floor."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, Floats, Indices
from dudo._engine.subgame import histograms_of
from dudo._engine.table.arrays import TableArrays
from dudo.games._internal import NO_BID


class TableKernelArrays(NamedTuple):
    """A subgame as the vector kernels read it. Most of it is as in `TableArrays`.

    In a tree, a calza is a leaf whose `bid` is `calza`, plus k for the k-th player asked.
    """

    dice: Indices
    first_hand: Indices
    counts: Indices  # [1, hand]
    histogram: Floats  # [hand, entry], as in `KernelArrays`
    face: NDArray[np.uint8]
    quantity: NDArray[np.int32]
    next_bid: NDArray[np.uint16]
    payoff: Floats
    flat: NDArray[np.bool_]  # [player, bidder, ending]: whether the count leaves the payoff alone
    turn: NDArray[np.int64]  # [depth]: the player in turn after that many bids
    calza: int


@dataclass(frozen=True, eq=False)
class TableSubgame:
    """Player 0 is in turn, and nobody is left to ask for a calza. `arrays.prior` has the ranges."""

    fixed = None  # as in `Subgame`

    arrays: TableArrays
    last_bid: int = NO_BID
    merged: int = 0  # as a first move, this bid stands for all lower ones, and is true

    def __getstate__(self) -> dict[str, object]:
        """Without the kernels' arrays, which a pickle would not keep aligned."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def players(self) -> int:
        return len(self.arrays.dice)

    @cached_property
    def hands(self) -> NDArray[np.bool_]:
        """[player, hand]: whether it is that player's."""
        return np.eye(self.players, dtype=bool).repeat(np.diff(self.arrays.first_hand), axis=1)

    @cached_property
    def dealt(self) -> Floats:
        """[hand]: the chance that its player holds it. A deal's sequence has its hand's number."""
        return self.arrays.prior.astype(float32)

    @cached_property
    def prior(self) -> Floats:
        """[player, hand]"""
        return self.hands * self.dealt

    @cached_property
    def kernel_arrays(self) -> TableKernelArrays:
        real = self.arrays
        quantity, next_bid = real.quantity.copy(), real.next_bid.copy()
        if self.merged:
            first = next_bid[0, self.last_bid]
            first[:] = np.where(first, next_bid[0, self.merged - 1], 0)
            quantity[self.merged] = -1
        shifts = COUNT_BITS * np.arange(next_bid.shape[2])
        return TableKernelArrays(
            real.dice,
            real.first_hand,
            real.counts[None],
            histograms_of(real.counts[: len(real.prior), None] >> shifts & 7, np.equal),
            real.face,
            quantity,
            next_bid,
            real.payoff.astype(float32),
            np.ptp(real.payoff, axis=3) == 0,
            np.arange(len(quantity) + 2 * self.players) % self.players,
            calza=len(quantity),
        )
