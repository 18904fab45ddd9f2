"""A tree's pointers turned round, so that each item can gather what the CPU's kernels scatter."""

from itertools import pairwise
from typing import NamedTuple, Self

import cupy as cp
import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import Floats, Indices
from dudo._engine.cfr import TINY, ZERO
from dudo._engine.gpu.card import Launch, to_card, to_host
from dudo._engine.jit import inlined
from dudo._engine.tree import Tree


class Links(NamedTuple):
    """All that an update needs of the tree. Each array that a launch is given costs time."""

    moves: Indices  # the sequences, in the order of their information sets
    first_move: Indices  # [infoset + 1]
    onward: Indices  # the information sets, in the order of the sequences that lead to them
    first_onward: Indices  # [sequence + 1]
    node: Indices  # [sequence]: as in `Tree`
    counts: Indices  # likewise

    @classmethod
    def of(cls, tree: Tree) -> Self:
        onward, first_onward = _grouped(tree.previous, len(tree.hand))
        first_onward[0] = 1  # no sequence leads to the deals' information set
        moves, first_move = _grouped(tree.infoset, len(tree.decision))
        return cls(moves, first_move, onward, first_onward, tree.node, tree.counts)


def _grouped(owner: Indices, owners: int) -> tuple[Indices, Indices]:
    order = cp.argsort(owner, kind="stable")
    return order.astype(np.uint32), starts(owner[order], owners)


def starts(owner: Indices, owners: int) -> Indices:
    """[owner + 1]: the first place where the sorted `owner` holds that one or a later."""
    first: Indices = cp.searchsorted(owner, cp.arange(owners + 1, dtype=owner.dtype))
    return first.astype(np.uint32)


class Side(NamedTuple):
    """One player's part of a tree."""

    nodes: NDArray[np.int64]  # those of the player's bids, with the deal first
    sequences: NDArray[np.int64]  # theirs
    node_levels: list[range]  # the same nodes, from the deepest level up
    infoset_levels: list[range]  # the information sets at which the player decides, likewise

    @classmethod
    def both(cls, tree: Tree) -> list[Self]:
        firsts = [0]
        while firsts[-1] < len(tree.bid):
            firsts.append(int(tree.first_child[firsts[-1]]))
        on_card = to_card(np.array(firsts))
        depth = cp.searchsorted(on_card, cp.arange(len(tree.bid)), side="right") - 1
        infosets = to_host(tree.first_infoset[on_card]).tolist()
        infosets[0] = 1  # that of the deals is no decision
        by_node, by_infoset = ([range(*ends) for ends in pairwise(x)] for x in (firsts, infosets))
        return [
            cls(
                cp.flatnonzero(own := depth % 2 == player),
                cp.flatnonzero(own[tree.node]),
                by_node[player::2][::-1],
                by_infoset[1 - player :: 2][::-1],
            )
            for player in (0, 1)
        ]


@inlined
def moves_at(links: Links, infoset: int) -> range:
    """Their places in `links.moves`."""
    return range(links.first_move[infoset], links.first_move[infoset + 1])


@inlined
def infosets_after(links: Links, sequence: int) -> range:
    """Their places in `links.onward`."""
    return range(links.first_onward[sequence], links.first_onward[sequence + 1])


@inlined
def sum_after(links: Links, by_infoset: Floats, sequence: int) -> float32:
    """Over the hand's next decisions."""
    total = ZERO
    for place in infosets_after(links, sequence):
        total += by_infoset[links.onward[place]]
    return total


@inlined
def reach_of(sequence: int, before: Indices, dealt: Floats, strategy: Floats) -> float32:
    """Each sequence walks back to its deal by `before[sequence]`, so one launch does all levels."""
    reach = float32(1)
    while sequence >= len(dealt):
        reach *= strategy[sequence]
        if reach <= TINY:
            return ZERO
        sequence = before[sequence]
    return float32(reach * dealt[sequence])


@inlined
def _fill_reach(
    sequence: int, before: Indices, dealt: Floats, strategy: Floats, reach: Floats
) -> None:
    reach[sequence] = reach_of(sequence, before, dealt, strategy)


def realisation_plan(before: Indices, dealt: Floats, strategy: Floats) -> Floats:
    """As in `tree`."""
    reach: Floats = cp.empty(len(strategy), float32)
    Launch(_fill_reach, before, dealt, strategy, reach).over(range(len(reach)))
    return reach


def unbroken(before: Indices, deals: int, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """[sequence]: whether it is a deal, or is marked as all its hand's earlier bids are."""
    return realisation_plan(before, cp.ones(deals, float32), marked.astype(float32)) > 0
