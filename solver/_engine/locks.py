"""Locks: decisions that follow a given strategy, wholly or with some probability."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._engine.jit import inlined
from dudo._engine.subgame import Subgame
from dudo._engine.tree import Tree
from dudo._tables import Doubles, Floats, Indices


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
    def of(cls, game: Subgame, tree: Tree, locks: Sequence[Lock], iterations: int) -> Self:
        """Also locks the sequences of the game's fixed opponent, if it has one."""
        decided, pinned = np.zeros(len(tree.bid), bool), np.zeros(len(tree.hand), bool)
        entries = [np.empty((4, 0))]

        def add(sequences: NDArray[np.integer], *columns: float | Doubles) -> None:
            entries.append(np.array(np.broadcast_arrays(sequences, *columns)))

        for lock in locks:
            path, player = tree.path(lock.bids), len(lock.bids) % game.players
            share = lock.share * min(1, lock.steady / (iterations + 1))
            decided[path[-1]] = lock.share == 1
            for node in path:
                pinned[tree.sequences_of(node)] = True
            for node in range(*tree.first_child[path[-1] : path[-1] + 2]):
                held, chances = tree.sequences_of(node), lock.raises.get(int(tree.bid[node]))
                given = 0 if chances is None else chances[tree.hand[held]]
                add(np.arange(held.start, held.stop), player, given, share)
        if game.fixed:
            add(game.fixed.sequences(tree)[0][1:], game.fixed.player, 1, 1)

        table = np.concatenate(entries, axis=1)
        sequence, player, given, share = table[:, np.argsort(table[0])]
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
