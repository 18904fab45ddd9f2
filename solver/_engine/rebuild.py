"""Lay the tree out afresh, with some cells dropped and others added."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._engine.jit import kernel
from dudo._engine.tree import START, Tree, children, own_cells
from dudo._tables import Indices


class Additions(NamedTuple):
    """New cells, sorted by decision and then by bid."""

    first: Indices  # [node + 1]: where each decision's additions start
    bid: NDArray[np.uint8]
    hand: NDArray[np.uint16]
    twin: int = 0  # if not 0, a new lowest opening that starts as a copy of the present one

    @classmethod
    def of(
        cls, tree: Tree, decision: Indices, bid: NDArray[np.uint8], hand: NDArray[np.uint16]
    ) -> Self:
        order = np.argsort(decision.astype(np.int64) << 8 | bid, kind="stable")
        first = np.zeros(len(tree.bid) + 1, np.uint32)
        np.cumsum(np.bincount(decision, minlength=len(tree.bid)), out=first[1:])
        return cls(first, bid[order], hand[order])

    @classmethod
    def twinning(cls, tree: Tree, twin: int) -> Self:
        first = np.zeros(len(tree.bid) + 1, np.uint32)
        return cls(first, np.empty(0, np.uint8), np.empty(0, np.uint16), twin)


def rebuild(tree: Tree, keep: NDArray[np.bool_], additions: Additions) -> tuple[Tree, Indices]:
    """The new tree, and the old cell that each of its cells continues. New cells give 0."""
    copies = 2 if additions.twin else 1
    nodes = copies * len(tree.bid) + len(additions.bid) + 1
    cells = copies * len(tree.hand) + 2 * len(additions.bid)
    new = Tree(
        level=np.empty(len(tree.level) + 2, np.uint32),
        bid=np.empty(nodes, np.uint8),
        first_child=np.empty(nodes + 1, np.uint32),
        first_cell=np.empty(nodes, np.uint32),
        end_cell=np.empty(nodes, np.uint32),
        first_choice=np.empty(nodes + 1, np.uint32),
        hand=np.empty(cells, np.uint16),
    )
    needed = np.empty(len(tree.bid), np.bool_)
    _mark_needed(tree, keep, additions, needed)
    source = np.empty(cells, np.uint32)
    node_scratch = np.empty((2, nodes), np.uint32)
    hand_scratch = np.full((3, int(tree.hand[: tree.end_cell[START]].max()) + 1), nodes, np.uint32)
    depths = _lay_out(tree, keep, needed, additions, new, source, node_scratch, hand_scratch)
    nodes = new.level[depths]
    cells = new.first_choice[nodes]
    trimmed = Tree(
        new.level[: depths + 1],
        new.bid[:nodes],
        new.first_child[: nodes + 1],
        new.first_cell[:nodes],
        new.end_cell[:nodes],
        new.first_choice[: nodes + 1],
        new.hand[:cells],
    )
    return trimmed, source[:cells]


@kernel
def _mark_needed(
    tree: Tree, keep: NDArray[np.bool_], additions: Additions, needed: NDArray[np.bool_]
) -> None:
    for node in range(len(tree.bid) - 1, -1, -1):
        found = additions.first[node] < additions.first[node + 1]
        for child in children(tree, node):
            found |= needed[child]
        for cell in own_cells(tree, node):
            found |= keep[cell]
        needed[node] = found


@kernel
def _lay_out(
    old: Tree,
    keep: NDArray[np.bool_],
    needed: NDArray[np.bool_],
    additions: Additions,
    new: Tree,
    source: Indices,
    node_scratch: Indices,
    hand_scratch: Indices,
) -> int:
    """Copy breadth first, leaving out the cells whose hand no longer gets there. Returns levels."""
    old_node, parent_of = node_scratch[0], node_scratch[1]  # a new node's old_node is 0
    alive_at, raises_at, old_challenge = hand_scratch[0], hand_scratch[1], hand_scratch[2]
    for node in range(START + 1):
        new.level[node], new.bid[node], old_node[node], parent_of[node] = (
            node,
            old.bid[node],
            node,
            0,
        )
        new.first_cell[node], new.end_cell[node] = old.first_cell[node], old.end_cell[node]
    nodes, cells = START + 1, np.int64(old.end_cell[START])
    for cell in range(cells):
        new.hand[cell], source[cell] = old.hand[cell], cell
    new.first_child[0], new.first_choice[0] = START, cells

    depth, decision, marked, twin = START, START, -1, additions.twin
    new.level[depth + 1] = nodes
    while decision < nodes:
        if decision == new.level[depth + 1]:
            depth += 1
            new.level[depth + 1] = nodes
        new.first_child[decision], new.first_choice[decision] = nodes, cells
        was, parent = old_node[decision], parent_of[decision]
        child, end_child = int(old.first_child[was]), old.first_child[was + 1]
        added, end_added = np.int64(additions.first[was]), additions.first[was + 1]
        if was and (child < end_child or added < end_added):
            if parent != marked:
                marked = parent
                for cell in own_cells(new, parent):
                    alive_at[new.hand[cell]] = parent

            while child < end_child or added < end_added:
                bid = old.bid[child] if child < end_child else 255
                bid = min(bid, additions.bid[added]) if added < end_added else bid
                first, old_node[nodes] = cells, 0
                if child < end_child and old.bid[child] == bid:
                    if needed[child]:
                        old_node[nodes] = child
                        for cell in own_cells(old, child):
                            if keep[cell] and alive_at[old.hand[cell]] == parent:
                                new.hand[cells], source[cells] = old.hand[cell], cell
                                cells += 1
                    if twin:
                        bid, twin = twin, 0
                    else:
                        child += 1
                while added < end_added and additions.bid[added] == bid:
                    if alive_at[additions.hand[added]] == parent:
                        new.hand[cells], source[cells] = additions.hand[added], 0
                        cells += 1
                    added += 1
                if cells > first or old_node[nodes]:
                    new.bid[nodes], parent_of[nodes] = bid, decision
                    new.first_cell[nodes], new.end_cell[nodes] = first, cells
                    nodes += 1

            raises = range(new.first_choice[decision], cells)
            for cell in raises:
                old_challenge[new.hand[cell]] = 0
            if old.first_child[was] < end_child:
                for cell in range(old.end_cell[end_child - 1], old.first_choice[was + 1]):
                    old_challenge[old.hand[cell]] = cell
            for cell in raises:
                hand = new.hand[cell]
                if raises_at[hand] != decision:
                    raises_at[hand] = decision
                    new.hand[cells], source[cells] = hand, old_challenge[hand]
                    cells += 1
        decision += 1
    new.first_child[nodes], new.first_choice[nodes] = nodes, cells
    return depth + 1
