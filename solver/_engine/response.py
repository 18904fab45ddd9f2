"""A fast float32 best response, and the cells that the tree lacks for it."""

from typing import NamedTuple

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._engine.board import USUAL_FACES, Board, showdown
from dudo._engine.jit import inlined, kernel
from dudo._engine.lanes import load, lookup, maximum, splat, store
from dudo._engine.tree import Flow, Tree
from dudo._tables import WIDTH, Floats, Indices

NEVER = float32(-1e30)
RESPONSE_WEIGHT = float32(0.4)
"""How much the best response's own reach counts in a gain. The average strategy's is the rest."""


class Response(NamedTuple):
    player: int
    last_depth: int  # the player raises at no node deeper than this
    row: Indices  # [node]: its row of `values`, for the player's nodes that have children
    values: Floats  # [row, hand]: what the hand wins from there on, playing best
    leaf_bid: NDArray[np.uint8]  # [face]: scratch
    leaf: Floats  # [slot]: scratch
    best: Floats  # [hand]: scratch


class Proposals(NamedTuple):
    """New cells. Slot 0 is left unused, so that 0 can end a chain."""

    decision: Indices
    bid: NDArray[np.uint8]
    hand: NDArray[np.uint16]
    gain: Floats
    weight: Floats
    previous: Indices  # the proposal before this one for the same node


@inlined
def _branches(tree: Tree, node: int) -> bool:
    return bool(tree.first_child[node] < tree.first_child[node + 1])


@inlined
def _tabulate_leaves(
    board: Board, tree: Tree, flow: Flow, response: Response, decision: int, may_raise: bool
) -> None:
    """Value each face's lowest raise that is sure to be challenged. No higher one is better."""
    faces = board.slots.shape[2]
    for face in range(faces):
        response.leaf_bid[face] = board.next_bid[tree.bid[decision], face] if may_raise else 0
    for node in range(tree.first_child[decision], tree.first_child[decision + 1]):
        bid = tree.bid[node]
        if bid == response.leaf_bid[board.face[bid]] and _branches(tree, node):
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
    _tabulate_leaves(board, tree, flow, response, decision, may_raise)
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
    for node in range(tree.first_child[decision], tree.first_child[decision + 1]):
        if _branches(tree, node):
            for block in blocks:
                value = load(values, (response.row[node], block))
                store(response.best, block, maximum(load(response.best, block), value))
    for block in blocks:
        store(values, (row, block), load(values, (row, block)) + load(response.best, block))


@kernel
def respond(board: Board, tree: Tree, flow: Flow, response: Response) -> None:
    """Fill `response.values` against the opponent's `flow`. Row 0 is the value of the deal."""
    player, values = response.player, response.values
    deepest = len(tree.level) - 2
    for depth in range(deepest - (deepest - player) % 2, -1, -2):
        for decision in range(tree.level[max(depth - 1, 0)], tree.level[max(depth, 1)]):
            if depth and flow.total[decision] == 0:
                continue
            first, end = tree.first_child[decision], tree.first_child[decision + 1]
            for node in range(first if depth else 0, end if depth else 1):
                if depth > 1 and not _branches(tree, node):
                    continue
                row, bid = response.row[node], tree.bid[node]
                replies = range(tree.first_child[node], tree.first_child[node + 1])

                own = board.face[bid] * WIDTH
                challenging = load(flow.mass, (decision, own)) if depth else splat(0)
                for reply in replies:
                    if depth and flow.total[reply] > 0:
                        challenging -= load(flow.mass, (reply, own))
                store(flow.mass, (len(tree.bid), own), challenging)
                challenged = showdown(board, player, bid, flow.mass, len(tree.bid))
                for block in range(0, values.shape[1], WIDTH):
                    value = lookup(board.counts, (player, board.face[bid], block), challenged)
                    store(values, (row, block), value)

                for reply in replies:
                    if flow.total[reply] > 0:
                        _add_best(board, tree, flow, response, reply, depth + 1, row)


@kernel
def propose(
    board: Board,
    tree: Tree,
    flow: Flow,
    response: Response,
    threshold: float32,
    chosen: NDArray[np.bool_],
    proposals: Proposals,
    count: int,
    newest: Indices,
    scratch: Floats,
    whole: Indices,
) -> int:
    """Follow the best response down, and list the cells that would gain more than `threshold`.

    The cells that it plays are marked in `chosen`. Returns the end of `proposals`.
    `newest[node]` is 0 on entry; `scratch` is [4, hands and slots] and `whole` is [2, hands].
    """
    player, values = response.player, response.values
    from_response, from_average, held, table = scratch[0], scratch[1], scratch[2], scratch[3]
    alive, held_cell = whole[0], whole[1]
    for depth in range(player, len(tree.level) - 1, 2):
        if depth + 1 > response.last_depth:
            break
        for parent in range(tree.level[depth], tree.level[depth + 1]):
            if not _branches(tree, parent):
                continue
            from_response[:] = 0
            living, heaviest = 0, float32(0)
            for cell in range(tree.first_cell[parent], tree.end_cell[parent]):
                hand = tree.hand[cell]
                if chosen[cell] or depth < 2:
                    from_response[hand] = RESPONSE_WEIGHT * board.prior[player, hand]
                reach = flow.cell[cell] if flow.total[parent] > 0 else float32(0)
                from_average[hand] = (float32(1) - RESPONSE_WEIGHT) * reach
                weight = from_response[hand] + from_average[hand]
                if weight > 0:
                    heaviest = max(heaviest, weight)
                    alive[living] = hand
                    living += 1
            link = newest[parent]
            while link:
                hand = proposals.hand[link]
                from_response[hand], from_average[hand] = proposals.weight[link], 0
                heaviest = max(heaviest, proposals.weight[link])
                alive[living] = hand
                living += 1
                link = proposals.previous[link]

            for decision in range(tree.first_child[parent], tree.first_child[parent + 1]):
                if 2 * heaviest * flow.total[decision] <= threshold:
                    continue
                children = range(tree.first_child[decision], tree.first_child[decision + 1])

                # The best that each hand can do with the cells that it has.
                last = tree.bid[decision]
                store(table, 0, showdown(board, 1 - player, last, flow.mass, decision))
                for hand in alive[:living]:
                    held[hand] = -table[board.counts[player, board.face[last], hand]]
                    held_cell[hand] = 0
                for node in children:
                    bid = tree.bid[node]
                    store(table, 0, showdown(board, player, bid, flow.mass, decision))
                    for cell in range(tree.first_cell[node], tree.end_cell[node]):
                        hand = tree.hand[cell]
                        if _branches(tree, node):
                            value = values[response.row[node], hand]
                        else:
                            value = table[board.counts[player, board.face[bid], hand]]
                        if value > held[hand]:
                            held[hand], held_cell[hand] = value, cell

                # And with any raise.
                _tabulate_leaves(board, tree, flow, response, decision, True)
                for hand in alive[:living]:
                    best, best_bid, best_node = held[hand], 0, 0
                    for face in range(board.slots.shape[2]):
                        value = response.leaf[board.slots[player, hand, face]]
                        if value > best:
                            best, best_bid = value, response.leaf_bid[face]
                    for node in children:
                        if _branches(tree, node) and values[response.row[node], hand] > best:
                            best = values[response.row[node], hand]
                            best_bid, best_node = tree.bid[node], int(np.int64(node))
                    weight = from_response[hand] + from_average[hand]
                    gain = (best - held[hand]) * weight
                    if gain > threshold and count < len(proposals.gain):
                        proposals.decision[count], proposals.bid[count] = decision, best_bid
                        proposals.hand[count], proposals.gain[count] = hand, gain
                        proposals.weight[count] = weight
                        if best_node:
                            proposals.previous[count], newest[best_node] = newest[best_node], count
                        count += 1
                    elif held_cell[hand] and from_response[hand] > 0:
                        chosen[held_cell[hand]] = True
    return count
