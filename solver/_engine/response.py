"""A fast float32 best response. It steers the search; `certificate` gives the bounds."""

from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._engine.board import USUAL_FACES, Board, showdown
from dudo._engine.jit import inlined, kernel
from dudo._engine.lanes import load, lookup, maximum, splat, store
from dudo._engine.tree import START, Flow, Tree, branches, children
from dudo._tables import WIDTH, Floats, Indices

NEVER = float32(-1e30)


class Response(NamedTuple):
    player: int
    last_depth: int  # the player raises at no node deeper than this
    row: Indices  # [node]: its row of `values`, for the player's nodes that have children
    values: Floats  # [row, hand]: what the hand wins from there on, playing best
    leaf_bid: NDArray[np.uint8]  # [face]: scratch
    leaf: Floats  # [slot]: scratch
    best: Floats  # [hand]: scratch


@inlined
def tabulate_leaves(
    board: Board, tree: Tree, flow: Flow, response: Response, decision: int, may_raise: bool
) -> None:
    """Value each face's lowest raise that is sure to be challenged. No higher one is better."""
    faces = board.slots.shape[2]
    for face in range(faces):
        response.leaf_bid[face] = board.next_bid[tree.bid[decision], face] if may_raise else 0
    for node in children(tree, decision):
        bid = tree.bid[node]
        if bid == response.leaf_bid[board.face[bid]] and branches(tree, node):
            response.leaf_bid[board.face[bid]] = board.next_bid[bid, board.face[bid]]
    for face in range(faces):
        bid = response.leaf_bid[face]
        value = showdown(board, response.player, bid, flow.mass, decision) if bid else splat(NEVER)
        store(response.leaf, face * WIDTH, value)


@inlined
def _add_best(
    board: Board, tree: Tree, flow: Flow, response: Response, decision: int, depth: int, row: int
) -> None:
    """Add each hand's best value at `decision` to `response.values[row]`."""
    player, leaf, values = response.player, response.leaf, response.values
    may_raise = depth <= response.last_depth
    tabulate_leaves(board, tree, flow, response, decision, may_raise)
    last = tree.bid[decision]
    slot = board.face[last] * WIDTH
    challenge = splat(0) - showdown(board, 1 - player, last, flow.mass, decision)
    store(leaf, slot, maximum(load(leaf, slot), challenge))

    blocks = range(0, values.shape[1], WIDTH)
    for block in blocks:
        best = splat(NEVER)
        for face in range(USUAL_FACES):
            best = maximum(
                best, lookup(board.counts, (player, face, block), load(leaf, face * WIDTH))
            )
        store(response.best, block, best)
    for face in range(USUAL_FACES, board.slots.shape[2]):
        for block in blocks:
            value = lookup(board.counts, (player, face, block), load(leaf, face * WIDTH))
            store(response.best, block, maximum(load(response.best, block), value))
    for node in children(tree, decision):
        if branches(tree, node):
            for block in blocks:
                value = load(values, (response.row[node], block))
                store(response.best, block, maximum(load(response.best, block), value))
    for block in blocks:
        store(values, (row, block), load(values, (row, block)) + load(response.best, block))


@inlined
def _value_bid(
    board: Board, tree: Tree, flow: Flow, response: Response, decision: int, node: int, depth: int
) -> None:
    """Fill `node`'s row: the challenges of its bid, and the best answer to each raise."""
    player, row, bid, spare = response.player, response.row[node], tree.bid[node], len(tree.bid)
    own = board.face[bid] * WIDTH
    challenging = load(flow.mass, (decision, own)) if depth else splat(0)
    for reply in children(tree, node):
        if depth and flow.total[reply] > 0:
            challenging -= load(flow.mass, (reply, own))
    store(flow.mass, (spare, own), challenging)
    challenged = showdown(board, player, bid, flow.mass, spare)
    for block in range(0, response.values.shape[1], WIDTH):
        value = lookup(board.counts, (player, board.face[bid], block), challenged)
        store(response.values, (row, block), value)
    for reply in children(tree, node):
        if flow.total[reply] > 0:
            _add_best(board, tree, flow, response, reply, depth + 1, row)


@kernel
def respond(board: Board, tree: Tree, flow: Flow, response: Response) -> None:
    """Fill `response.values` against the opponent's `flow`. Row `player` is the deal's value."""
    deepest = len(tree.level) - 2
    for depth in range(deepest - (deepest - response.player) % 2, START, -2):
        for decision in range(tree.level[depth - 1], tree.level[depth]):
            if flow.total[decision] > 0:
                for node in children(tree, decision):
                    if branches(tree, node):
                        _value_bid(board, tree, flow, response, decision, node, depth)
    _value_bid(board, tree, flow, response, 0, response.player, response.player)
