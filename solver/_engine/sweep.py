"""The order in which a pass visits the tree, so that it stays in cache and threads can share it.

A *batch* is a run of one player's nodes on one level, a few thousand sequences in all. It covers
the opponent's replies to those nodes, and the player's decisions after the replies. Within a batch
every loop is flat, and the scratch space fits in the processor's cache. A sweep takes the batches
depth first: down through a batch, then through each batch below it, then up through it again.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._engine.tree import Tree

DOWN, UP = 0, 1
BATCH_SIZE = 8192  # in sequences, with each node counted as `NODE_SIZE` more
NODE_SIZE = 4
PARTS = 12  # a large sweep is cut into about this many parts, for threads to share
SHARED_SIZE = 100 * BATCH_SIZE  # below this, handing parts to a thread costs more than it saves

Visits = NDArray[np.uint32]
"""[visit, 5]: the player, the direction, the batch's first and end node, and its subtree's size."""


class Sweep(NamedTuple):
    """One player's pass over a tree."""

    visits: Visits
    size: int

    @classmethod
    def of(cls, tree: Tree, player: int) -> Self:
        first_child, first_sequence = tree.first_child.data, tree.first_sequence.data
        visits: list[list[int]] = []

        def size_before(node: int) -> int:
            reply = first_child[node]
            later = first_child[reply]
            own = first_sequence[node] + first_sequence[reply] + first_sequence[later]
            return own + NODE_SIZE * (node + reply + later)

        def visit(first: int, end: int) -> int:
            size = size_before(end) - size_before(first)
            if size > BATCH_SIZE and end - first > 1:
                return visit(first, middle := (first + end) // 2) + visit(middle, end)
            visits.append(down := [player, DOWN, first, end])
            below = first_child[first_child[first]], first_child[first_child[end]]
            size += visit(*below) if below[0] < below[1] else 0
            down.append(size)
            visits.append([player, UP, first, end, size])
            return size

        size = visit(player, player + 1)
        return cls(np.array(visits, np.uint32), size)

    def stages(self) -> list[list[Visits]]:
        """Stages to run one after another. The parts of a stage may run at the same time.

        They touch different sequences, so the result is the same whoever runs them.
        """
        if self.size < SHARED_SIZE:
            return [[self.visits]]
        _, direction, _, _, size = self.visits.T
        trunk, up = size > self.size // PARTS, direction == UP
        branches, rising = self.visits[~trunk], up[~trunk]
        ends = np.flatnonzero(np.cumsum(np.where(rising, -1, 1)) == 0)  # of whole subtrees
        part = np.cumsum(size[~trunk][ends]) * PARTS // self.size
        parts = np.split(branches, ends[:-1][np.diff(part) > 0] + 1)
        parts.sort(key=len, reverse=True)
        return [[self.visits[trunk & ~up]], parts, [self.visits[trunk & up]]]
