"""Locks: decisions that follow a given strategy, wholly or with some probability."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import Doubles, Floats, Indices
from dudo._engine.jit import inlined
from dudo._engine.subgame import AnySubgame
from dudo._engine.tree import Tree


@dataclass(frozen=True, eq=False)
class Lock:
    """A lock with a share below 1 is a *tremble*. A best response is free to ignore it."""

    bids: tuple[int, ...]  # those that lead to the decision, from the search's position on
    raises: Mapping[int, Doubles]  # each one's probability, by hand. The challenge has the rest
    share: float = 1  # the chance that the lock decides, and not the player
    steady: float = math.inf  # after this many iterations, the share fades towards 0

    @property
    def biddings(self) -> list[tuple[int, ...]]:
        """Those that the tree must always have, for every hand."""
        return [self.bids, *((*self.bids, bid) for bid in self.raises)]

    def chances(self, bids: NDArray[np.uint8], hands: NDArray[np.uint16]) -> Doubles:
        """The probability of each of these bids, for the hand in the same place."""
        rows, table = self._table
        chances: Doubles = table[rows[bids], hands.clip(max=table.shape[1] - 1)]
        return chances

    @cached_property
    def _table(self) -> tuple[NDArray[np.intp], Doubles]:
        """[bid]: its row, and [row, hand]. Row 0 and the last column stand for all the rest."""
        rows = np.zeros(256, np.intp)
        rows[list(self.raises)] = 1 + np.arange(len(self.raises))
        return rows, np.pad(np.array(list(self.raises.values()), ndmin=2), [(1, 0), (0, 1)])


class Locked(NamedTuple):
    """A search's locks on one tree, as the kernels read them. All but the masks are [entry]."""

    sequence: Indices  # rising
    player: NDArray[np.uint8]
    given: Floats
    share: Floats
    # Means over a step's iterations, which the kernels add up.
    chosen: Floats  # its probability where the player decides
    later: Floats  # what it gains from play after its bid, beyond that bid being challenged
    decided: NDArray[np.bool_]  # [node]: whether its decision is wholly locked
    pinned: NDArray[np.bool_]  # [sequence]: whether it must stay in the tree

    @classmethod
    def of(cls, game: AnySubgame, tree: Tree, locks: Sequence[Lock], iterations: int) -> Self:
        """Also locks the sequences of the game's fixed opponent, if it has one."""
        decided, pinned = np.zeros(len(tree.bid), bool), np.zeros(len(tree.hand), bool)
        entries = [np.empty((4, 0))]

        def add(
            sequences: NDArray[np.integer], player: int, given: Doubles | float, share: float
        ) -> None:
            rows = np.empty((4, len(sequences)))
            rows[0], rows[1], rows[2], rows[3] = sequences, player, given, share
            entries.append(rows)

        for lock in locks:
            *above, decision = tree.path(lock.bids)
            decided[decision] = lock.share == 1
            for node in *above, decision:
                pinned[tree.sequences_of(node)] = True
            raises = np.arange(*tree.first_sequence[tree.first_child[decision : decision + 2]])
            given = lock.chances(tree.bid[tree.node[raises]], tree.hand[raises])
            share = lock.share * min(1, lock.steady / (iterations + 1))
            add(raises, len(lock.bids) % game.players, given, share)
        if game.fixed:
            add(game.fixed.sequences(tree)[0][1:], game.fixed.player, 1, 1)

        table = np.concatenate(entries, axis=1)
        sequence, player, given, share = table[:, np.argsort(table[0], kind="stable")]
        pinned[sequence.astype(int)] = True
        return cls(
            sequence.astype(np.uint32),
            player.astype(np.uint8),
            given.astype(float32),
            share.astype(float32),
            np.zeros(len(sequence), float32),
            np.zeros(len(sequence), float32),
            decided,
            pinned,
        )


@inlined
def entries_among(locked: Locked, first: int, end: int) -> range:
    """The entries for the sequences from `first` to before `end`."""
    return range(_entries_before(locked, first), _entries_before(locked, end))


@inlined
def _entries_before(locked: Locked, sequence: int) -> int:
    least, most = 0, len(locked.sequence)
    while least < most:
        middle = (least + most) // 2
        if locked.sequence[middle] < sequence:
            least = middle + 1
        else:
            most = middle
    return least
