"""Following a best response down the tree, to find the cells that the tree lacks."""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._engine.board import Board, showdown
from dudo._engine.jit import inlined, kernel
from dudo._engine.lanes import store
from dudo._engine.response import Response, tabulate_leaves
from dudo._engine.tree import Flow, Tree, branches, children, own_cells
from dudo._tables import WIDTH, Floats, Indices

RESPONSE_WEIGHT = float32(0.4)
"""How much the best response's own reach counts in a gain. The average strategy's is the rest.

With the average's alone, growth stalls: no hand would prepare for a bid that it does not make yet.
"""


class Proposals(NamedTuple):
    """New cells. Entry 0 is left unused, so that 0 can end a chain."""

    decision: Indices
    bid: NDArray[np.uint8]
    hand: NDArray[np.uint16]
    gain: Floats
    weight: Floats
    previous: Indices  # the proposal before this one for the same node
    newest: Indices  # [node]: the head of that chain
    chosen: NDArray[np.bool_]  # [cell]: the existing cells that a best response plays

    @classmethod
    def room_for(cls, tree: Tree) -> Self:
        size = 2 * len(tree.hand) + 4000
        return cls(
            np.empty(size, np.uint32),
            np.empty(size, np.uint8),
            np.empty(size, np.uint16),
            np.empty(size, float32),
            np.empty(size, float32),
            np.empty(size, np.uint32),
            np.zeros(len(tree.bid), np.uint32),
            np.zeros(len(tree.hand), np.bool_),
        )


class Arrivals(NamedTuple):
    """Scratch: the hands that get to a decision."""

    hands: Indices  # a list of them
    by_response: Floats  # [hand]: its weight from the best response's reach
    by_average: Floats  # [hand]: and from the average strategy's
    held: Floats  # [hand]: the best value among the cells that it has
    held_cell: Indices  # [hand]: that cell, or 0 for the challenge
    table: Floats  # [count]

    @classmethod
    def room_for(cls, hands: int) -> Self:
        listed, held_cell = np.zeros((2, hands), np.uint32)
        by_response, by_average, held = np.zeros((3, hands), float32)
        return cls(listed, by_response, by_average, held, held_cell, np.zeros(WIDTH, float32))


@inlined
def _gather(
    board: Board, tree: Tree, flow: Flow, found: Proposals, at: Arrivals, player: int, node: int
) -> tuple[int, float32]:
    """List the hands that make `node`'s bid, or will. Returns how many, and the top weight."""
    at.by_response[:] = 0
    count, heaviest = 0, float32(0)
    for cell in own_cells(tree, node):
        hand = tree.hand[cell]
        if found.chosen[cell] or node == player:
            at.by_response[hand] = RESPONSE_WEIGHT * board.prior[player, hand]
        reach = flow.cell[cell] if flow.total[node] > 0 else float32(0)
        at.by_average[hand] = (float32(1) - RESPONSE_WEIGHT) * reach
        weight = at.by_response[hand] + at.by_average[hand]
        if weight > 0:
            heaviest, at.hands[count] = max(heaviest, weight), hand
            count += 1
    link = found.newest[node]
    while link:
        hand = found.hand[link]
        at.by_response[hand], at.by_average[hand] = found.weight[link], 0
        heaviest, at.hands[count] = max(heaviest, found.weight[link]), hand
        count += 1
        link = found.previous[link]
    return count, heaviest


@inlined
def _value_held(
    board: Board,
    tree: Tree,
    flow: Flow,
    response: Response,
    at: Arrivals,
    count: int,
    decision: int,
) -> None:
    player, last = response.player, tree.bid[decision]
    store(at.table, 0, showdown(board, 1 - player, last, flow.mass, decision))
    for hand in at.hands[:count]:
        at.held[hand] = -at.table[board.counts[player, board.face[last], hand]]
        at.held_cell[hand] = 0
    for node in children(tree, decision):
        bid = tree.bid[node]
        store(at.table, 0, showdown(board, player, bid, flow.mass, decision))
        for cell in own_cells(tree, node):
            hand = tree.hand[cell]
            if branches(tree, node):
                value = response.values[response.row[node], hand]
            else:
                value = at.table[board.counts[player, board.face[bid], hand]]
            if value > at.held[hand]:
                at.held[hand], at.held_cell[hand] = value, cell


@inlined
def _best_raise(
    board: Board, tree: Tree, response: Response, decision: int, hand: int, to_beat: float32
) -> tuple[float32, int, np.uint32]:
    """Its value, its bid, and its node if the tree goes on from there."""
    best, bid, best_node = to_beat, 0, np.uint32(0)
    for face in range(board.slots.shape[2]):
        value = response.leaf[board.slots[response.player, hand, face]]
        if value > best:
            best, bid = value, response.leaf_bid[face]
    for node in children(tree, decision):
        if branches(tree, node) and response.values[response.row[node], hand] > best:
            best = response.values[response.row[node], hand]
            bid, best_node = tree.bid[node], np.uint32(node)
    return best, bid, best_node


@kernel
def propose(
    board: Board,
    tree: Tree,
    flow: Flow,
    response: Response,
    threshold: float32,
    found: Proposals,
    end: int,
    at: Arrivals,
) -> int:
    """Add to `found`, from `end` on, the cells that gain over `threshold`. Returns the new end."""
    player = response.player
    for depth in range(player, min(len(tree.level) - 1, response.last_depth), 2):
        for parent in range(tree.level[depth], tree.level[depth + 1]):
            if not branches(tree, parent):
                continue
            count, heaviest = _gather(board, tree, flow, found, at, player, parent)
            for decision in children(tree, parent):
                if 2 * heaviest * flow.total[decision] <= threshold:
                    continue
                _value_held(board, tree, flow, response, at, count, decision)
                tabulate_leaves(board, tree, flow, response, decision, True)
                for hand in at.hands[:count]:
                    held = at.held[hand]
                    best, bid, node = _best_raise(board, tree, response, decision, hand, held)
                    weight = at.by_response[hand] + at.by_average[hand]
                    gain = (best - held) * weight
                    if gain > threshold and end < len(found.gain):
                        found.decision[end], found.bid[end], found.hand[end] = decision, bid, hand
                        found.gain[end], found.weight[end] = gain, weight
                        if node:
                            found.previous[end], found.newest[node] = found.newest[node], end
                        end += 1
                    elif at.held_cell[hand] and at.by_response[hand] > 0:
                        found.chosen[at.held_cell[hand]] = True
    return end
