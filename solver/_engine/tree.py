"""The public tree, with the few hands that play each of its bids.

A *node* is a bidding history. Nodes lie level by level, and siblings in the order of the ladder.
Player `depth % 2` made the last bid of a node, and so owns it. Node 0 stands for dealing player 0's
hand, and node 1 for dealing player 1's: it is where play starts.

A *cell* is one action of one hand. The cells of a decision lie together: those of each child in
turn, then a challenge for each hand that has a raise. A hand with no cell there challenges, and a
hand has cells only below its own earlier ones.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._engine.jit import inlined
from dudo._tables import Floats, Indices

START = 1


class Tree(NamedTuple):
    level: Indices  # [depth + 1]: the first node of each depth
    bid: NDArray[np.uint8]  # [node]
    first_child: Indices  # [node + 1]
    first_cell: Indices  # [node]: the cells that make this node's bid start here
    end_cell: Indices  # [node]: and end here
    first_choice: Indices  # [node + 1]: the cells of the decision at this node
    hand: NDArray[np.uint16]  # [cell]

    @classmethod
    def seed(cls, prior: Floats, last_bid: int) -> Self:
        """The tree in which every hand challenges `last_bid`."""
        dealt = [np.flatnonzero(chances) for chances in prior]
        middle, end = len(dealt[0]), len(dealt[0]) + len(dealt[1])
        return cls(
            level=np.array([0, 1, 2], np.uint32),
            bid=np.array([0, last_bid], np.uint8),
            first_child=np.array([1, 2, 2], np.uint32),
            first_cell=np.array([0, middle], np.uint32),
            end_cell=np.array([middle, end], np.uint32),
            first_choice=np.array([end, end, end], np.uint32),
            hand=np.concatenate(dealt).astype(np.uint16),
        )

    @classmethod
    def whole(cls, prior: Floats, legal: NDArray[np.bool_]) -> Self:
        """The tree in which every hand has every raise that `legal[last, bid]` allows."""
        seed, levels = cls.seed(prior, 0), [np.zeros(1, np.int64)] * (START + 1)
        while legal[levels[-1]].any():
            levels.append(np.nonzero(legal[levels[-1]])[1])
        bid, level = np.concatenate(levels), np.cumsum([0, *map(len, levels)])
        raises = legal[bid].sum(axis=1)
        raises[0] = 0
        first_child = np.concatenate([[START], START + 1 + np.cumsum(raises)])
        parent = np.arange(len(bid)).repeat(raises)

        dealt = [np.flatnonzero(prior[(depth + 1) % 2]) for depth in range(len(levels))]
        hands, actions = np.repeat([*map(len, dealt)], np.diff(level)), raises + (raises > 0)
        first_choice = np.cumsum(np.concatenate([[len(seed.hand)], actions * hands]))
        place = np.arange(START + 1, len(bid)) - first_child[parent]
        first_cell = first_choice[parent] + place * hands[parent]
        rows = map(np.tile, dealt, np.add.reduceat(actions, level[:-1]))
        return cls(
            level.astype(np.uint32),
            bid.astype(np.uint8),
            first_child.astype(np.uint32),
            np.append(seed.first_cell, first_cell).astype(np.uint32),
            np.append(seed.end_cell, first_cell + hands[parent]).astype(np.uint32),
            first_choice.astype(np.uint32),
            np.concatenate([seed.hand, *rows]).astype(np.uint16),
        )

    def grew_from(self, seed: Self, bids: int) -> bool:
        """Whether every index is in range, as the kernels assume. For trees read from a file."""
        nodes, cells, dealt = len(self.bid), len(self.hand), len(seed.hand)
        ranges = (self.level, nodes), (self.first_child, nodes), (self.first_choice, cells)
        return bool(
            len(self.first_cell) == len(self.end_cell) == nodes > START
            and len(self.first_child) == len(self.first_choice) == nodes + 1
            and all(np.all(edge[:-1] <= edge[1:]) and edge[-1] == end for edge, end in ranges)
            and np.array_equal(self.level[:3], seed.level)
            and np.array_equal(self.first_child[self.level[:-1]], self.level[1:])
            and np.all((self.first_cell <= self.end_cell) & (self.end_cell <= cells))
            and np.all(np.diff(self.first_child)[np.diff(self.first_choice) > 0] > 0)
            and np.array_equal(self.end_cell[: START + 1], seed.end_cell)
            and np.array_equal(self.hand[:dealt], seed.hand)
            and self.hand.max() == seed.hand.max()
            and self.bid.max() <= bids
        )


@inlined
def children(tree: Tree, node: int) -> range:
    return range(tree.first_child[node], tree.first_child[node + 1])


@inlined
def branches(tree: Tree, node: int) -> bool:
    return bool(tree.first_child[node] < tree.first_child[node + 1])


@inlined
def own_cells(tree: Tree, node: int) -> range:
    """The cells that make this node's bid."""
    return range(tree.first_cell[node], tree.end_cell[node])


@inlined
def choice_cells(tree: Tree, decision: int) -> range:
    return range(tree.first_choice[decision], tree.first_choice[decision + 1])


@inlined
def challenge_cells(tree: Tree, decision: int) -> range:
    """One for each hand that has a choice. The decision must have children."""
    return range(tree.end_cell[tree.first_child[decision + 1] - 1], tree.first_choice[decision + 1])


class Flow(NamedTuple):
    """How likely each player is to be dealt a hand and make their bids of a history."""

    cell: Floats  # [cell]: that chance, on the way down; a value, on the way up
    total: Floats  # [node]: summed over the owner's hands. Where it is 0, the rest is stale
    mass: Floats  # [node, slot]: summed by how many of each face the hand holds; one row spare
