"""The order in which a pass visits the tree, so that it stays in cache and threads can share it.

A *batch* is a run of one player's nodes on one level, with a limit on its sequences. It covers
the opponent's replies to those nodes, and the player's decisions after the replies. Within a batch
every loop is flat, and the scratch space fits in the processor's cache. A sweep takes the batches
depth first: down through a batch, then through each batch below it, then up through it again.

For threads, each small subtree is one task, and each batch of the trunk above them is two. Tasks
that may run at the same time touch different sequences, so the result is the same whoever runs
them, and however the tree is cut.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._engine.jit import inlined, kernel
from dudo._engine.tasks import Tasks
from dudo._engine.tree import Tree

DOWN, UP = 0, 1
SMALL_BATCH, LARGE_BATCH = 8192, 65_536  # in sequences, with each node counted as `NODE_SIZE` more
NODE_SIZE = 4
SIZE_PER_THREAD = 20_000  # with less, waking a thread costs more than it saves
TASKS_PER_THREAD = 6

Visits = NDArray[np.uint32]
"""[visit, 6]: the player, the direction, the batch's first and end node, its subtree's size, and
the number of batches above it."""


class Sweep(NamedTuple):
    """One or more passes over a tree, as the `Tasks` that make them."""

    visits: Visits
    spans: NDArray[np.int64]  # [task, 2]: its first and end visit
    after: NDArray[np.int64]  # [task]: as in `Tasks`
    owner: NDArray[np.int64]  # [task]: likewise. Each thread owns one side of the tree

    @classmethod
    def of(cls, tree: Tree, player: int, threads: int) -> Self:
        """One player's pass, cut up for that many threads."""
        size = len(tree.hand) + NODE_SIZE * len(tree.bid)
        task_size = size // (TASKS_PER_THREAD * threads) if threads > 1 else np.inf
        visits = np.empty((len(tree.bid) * 2, 6), np.uint32)
        stack = np.empty((256, 4), np.int64)
        # The trunk waits for its slowest batch on each level, so batches are smaller than tasks.
        batch_size = int(min(LARGE_BATCH, max(SMALL_BATCH, task_size / 4), task_size))
        visits = visits[: _list_visits(tree, player, batch_size, stack, visits)]
        if threads == 1:
            return cls(visits, np.array([[0, len(visits)]]), *np.zeros((2, 1), np.int64))

        _, direction, _, _, sizes, depth = visits.T.astype(np.int64)
        trunk = sizes > task_size
        open_branches = np.cumsum(np.where(trunk, 0, 1 - 2 * direction))
        end = 1 + np.flatnonzero(open_branches == 0)
        first = np.append(0, end[:-1])
        # Down the trunk a level at a time, then the subtrees, the largest first, then up again.
        height = (depth.max() + 1 - depth[first]) * (2 * direction[first] - 1)
        stage = np.where(trunk[first], height, 0)
        order = np.lexsort((-sizes[first], stage))
        after = np.searchsorted(stage[order], stage[order])
        passed = np.cumsum(np.where(trunk, 0, sizes)[first])
        middle = passed + np.where(stage < 0, 0.5, -0.5) * sizes[first]
        owner = np.clip(middle * threads // passed[-1].clip(1), 0, threads - 1).astype(np.int64)
        return cls(visits, np.column_stack([first, end])[order], after, owner[order])

    def tasks(self, rounds: int = 1) -> Tasks:
        return Tasks.of(self.after, self.owner, rounds)

    def then(self, other: "Sweep") -> "Sweep":
        return Sweep(
            np.concatenate([self.visits, other.visits]),
            np.concatenate([self.spans, other.spans + len(self.visits)]),
            np.concatenate([self.after, other.after + len(self.after)]),
            np.concatenate([self.owner, other.owner]),
        )


def threads_for(tree: Tree, most: int) -> int:
    """How many threads a sweep of this tree can use."""
    return max(1, min(most, (len(tree.hand) + NODE_SIZE * len(tree.bid)) // SIZE_PER_THREAD))


@inlined
def visits_of(sweep: Sweep, ticket: int) -> range:
    task = ticket % len(sweep.spans)
    return range(sweep.spans[task, 0], sweep.spans[task, 1])


@inlined
def _size_before(tree: Tree, node: int) -> int:
    reply = tree.first_child[node]
    later = tree.first_child[reply]
    own = tree.first_sequence[node] + tree.first_sequence[reply] + tree.first_sequence[later]
    return int(np.int64(own) + NODE_SIZE * (node + np.int64(reply + later)))


@kernel
def _list_visits(
    tree: Tree, player: int, batch_size: int, stack: NDArray[np.int64], visits: Visits
) -> int:
    """Fill `visits`, and return how many there are.

    `stack` is [level, 4]: the next and the end node that are left on that level, the visit down to
    the level's open batch, and the sizes seen before that batch.
    """
    count, depth, seen = 0, 0, 0
    stack[0, 0], stack[0, 1] = player, player + 1
    while True:
        first, end = stack[depth, 0], stack[depth, 1]
        if first < end:
            size = _size_before(tree, end) - _size_before(tree, first)
            while size > batch_size and end - first > 1:
                end = first + max(1, (end - first) // (size // batch_size + 1))
                size = _size_before(tree, end) - _size_before(tree, first)
            stack[depth, 0], stack[depth, 2], stack[depth, 3] = end, count, seen
            seen += size
            down = visits[count]
            down[0], down[1], down[2], down[3], down[5] = player, DOWN, first, end, depth
            depth += 1
            stack[depth, 0] = tree.first_child[tree.first_child[first]]
            stack[depth, 1] = tree.first_child[tree.first_child[end]]
        elif depth:
            depth -= 1
            down, up = visits[stack[depth, 2]], visits[count]
            down[4] = seen - stack[depth, 3]
            for column in range(len(up)):
                up[column] = down[column]
            up[1] = UP
        else:
            return count
        count += 1
