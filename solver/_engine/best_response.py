"""A fast float32 best response in the subgame. It steers the search; `certificate` gives bounds.

Every hand may make every bid here, so values are kept for all hands. Off the tree a bid is
challenged at once, so of those bids only the lowest of each face can be best.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32, uint32
from numpy.typing import NDArray

from dudo._arrays import BLOCK, COUNT_BITS, WIDTH, Floats, Indices
from dudo._engine.jit import inlined, kernel
from dudo._engine.locks import Locked, entries_among
from dudo._engine.payoffs import (
    Batch,
    Scratch,
    batch_of,
    showdown,
    sum_histograms,
    value_raises,
    value_replies,
)
from dudo._engine.simd import load, load_block, lookup_block, maximum, splat, splat_block, store
from dudo._engine.subgame import TOTAL, USUAL_FACES, KernelArrays, aligned_empty
from dudo._engine.sweep import UP, Sweep, visits_of
from dudo._engine.tasks import NO_TICKET, Tasks, take, take_next
from dudo._engine.tree import Tree, children, has_children, sequences

NEVER = float32(-1e30)
NEGLIGIBLE = float32(1e-10)  # a decision that the opponent reaches less often is not worth valuing


class Response(NamedTuple):
    """One player's best response.

    Values are counterfactual, and are gains over the node's bid always being challenged.
    """

    row: Indices  # [node]: its row of `values`, for the player's nodes that have children
    values: Floats  # [row, hand]: what the hand gains from there on by playing best
    later: Floats  # [sequence]: the same, for the hands that make the node's bid
    missed: Floats  # [sequence]: how much of it needs a next move that the tree lacks
    advantage: Floats  # [infoset]: of its best move within the tree, over challenging
    choice: Indices  # [infoset]: that move's sequence, or 0 for the challenge

    @classmethod
    def blank(cls, arrays: KernelArrays, tree: Tree, player: int) -> Self:
        row = np.empty(len(tree.bid), uint32)
        values = aligned_empty(_number_rows(tree, player, row), arrays.counts.shape[1])
        later, missed = np.zeros((2, len(tree.hand) + WIDTH), float32)
        infosets = len(tree.decision)
        return cls(
            row, values, later, missed, np.zeros(infosets, float32), np.zeros(infosets, uint32)
        )


@kernel
def _number_rows(tree: Tree, player: int, row: Indices) -> int:
    """Fill `row[node]`, and return how many rows there are. The player's deal has row 0."""
    row[player], count, first = 0, 1, tree.first_child[tree.first_child[player]]
    while first < len(tree.bid):
        for node in range(first, tree.first_child[first]):
            row[node] = count
            count += has_children(tree, node)
        first = tree.first_child[tree.first_child[first]]
    return count


class Endings(NamedTuple):
    """Scratch for one decision."""

    bid: NDArray[np.uint8]  # [face]: its lowest raise that is sure to be challenged, or 0
    value: Floats  # [face, count]: the payoff of that raise
    best: Floats  # [hand]: the value of its best move

    @classmethod
    def room_for(cls, arrays: KernelArrays) -> Self:
        faces, hands = arrays.next_bid.shape[2], arrays.counts.shape[1]
        return cls(np.empty(faces, np.uint8), aligned_empty(faces, WIDTH), aligned_empty(hands))


@inlined
def value_endings(
    arrays: KernelArrays,
    tree: Tree,
    player: int,
    decision: int,
    histogram: Floats,
    row: int,
    endings: Endings,
) -> None:
    """Fill `endings.bid` and `endings.value`, against the opponent's reach in `histogram[row]`."""
    for face in range(len(endings.bid)):
        endings.bid[face] = arrays.next_bid[player, tree.bid[decision], face]
    for node in children(tree, decision):
        bid, face = tree.bid[node], arrays.face[tree.bid[node]]
        answered = (bid == endings.bid[face]) & has_children(tree, node)
        endings.bid[face] = arrays.next_bid[player, bid, face] if answered else endings.bid[face]
    for face in range(len(endings.bid)):
        value = showdown(arrays, player, endings.bid[face], histogram, row)
        store(endings.value, face, value if endings.bid[face] else splat(NEVER))


@inlined
def _add_best_moves(
    arrays: KernelArrays,
    tree: Tree,
    response: Response,
    batch: Batch,
    decision: int,
    scratch: Scratch,
    endings: Endings,
) -> None:
    """Add the value of each hand's best move at `decision` to its parent's row."""
    player, place, counts = batch.player, decision - batch.first_reply, arrays.counts
    value_endings(arrays, tree, player, decision, scratch.histogram, place, endings)
    ending, best, values = endings.value, endings.best, response.values
    face = arrays.face[tree.bid[decision]]
    store(ending, face, maximum(load(ending, face), splat(0) - load(scratch.called, place)))

    blocks = range(0, len(best), BLOCK)
    for block in blocks:
        store(best, block, splat_block(NEVER))
    for face in range(USUAL_FACES, len(ending)):
        for block in blocks:
            value = lookup_block(counts, (player, block), COUNT_BITS * face, load(ending, face))
            store(best, block, maximum(load_block(best, block), value))
    for node in children(tree, decision):
        if has_children(tree, node):
            row, shift = response.row[node], COUNT_BITS * arrays.face[tree.bid[node]]
            challenged = showdown(arrays, player, tree.bid[node], scratch.histogram, place)
            for block in blocks:
                value = lookup_block(counts, (player, block), shift, challenged)
                value += load_block(values, (row, block))
                store(best, block, maximum(load_block(best, block), value))
    row = response.row[tree.parent[decision]]
    for block in blocks:
        value = load_block(best, block)
        for face in range(USUAL_FACES):
            ended = lookup_block(counts, (player, block), COUNT_BITS * face, load(ending, face))
            value = maximum(value, ended)
        store(values, (row, block), load_block(values, (row, block)) + value)


@inlined
def _add_locked_moves(
    arrays: KernelArrays,
    tree: Tree,
    locked: Locked,
    response: Response,
    batch: Batch,
    decision: int,
    scratch: Scratch,
) -> None:
    """Add the value of what each hand must do at `decision` to its parent's row."""
    values = response.values[response.row[tree.parent[decision]]]
    shift = COUNT_BITS * arrays.face[tree.bid[decision]]
    called = scratch.called[decision - batch.first_reply]
    for hand in range(len(values)):
        values[hand] -= called[arrays.counts[batch.player, hand] >> shift & 7]
    first, end = tree.first_child[decision], tree.first_child[decision + 1]
    for entry in entries_among(locked, tree.first_sequence[first], tree.first_sequence[end]):
        sequence = locked.sequence[entry]
        gain = scratch.raise_value[sequence - tree.first_sequence[batch.first_raise]]
        values[tree.hand[sequence]] += locked.given[entry] * gain
        # The hand can do no better here, which `_compare_with_tree` must not take for a gain.
        response.missed[tree.previous[tree.infoset[sequence]]] -= locked.given[entry] * gain
        scratch.raise_value[sequence - tree.first_sequence[batch.first_raise]] = 0


@inlined
def _value_node(
    arrays: KernelArrays,
    tree: Tree,
    locked: Locked,
    response: Response,
    batch: Batch,
    node: int,
    scratch: Scratch,
    endings: Endings,
) -> None:
    """Fill the node's row of `values`, and `later` for its sequences."""
    bid, row, forgone = tree.bid[node], response.row[node], splat(0)
    for reply in children(tree, node):
        place = reply - batch.first_reply
        forgone -= showdown(arrays, batch.player, bid, scratch.histogram, place)
    for block in range(0, len(endings.best), BLOCK):
        value = lookup_block(
            arrays.counts, (batch.player, block), COUNT_BITS * arrays.face[bid], forgone
        )
        store(response.values, (row, block), value)
    for reply in children(tree, node):
        if locked.decided[reply]:
            _add_locked_moves(arrays, tree, locked, response, batch, reply, scratch)
        elif scratch.histogram[reply - batch.first_reply, TOTAL] > NEGLIGIBLE:
            _add_best_moves(arrays, tree, response, batch, reply, scratch, endings)
    for sequence in sequences(tree, node):
        response.later[sequence] = response.values[row, tree.hand[sequence]]


@inlined
def _compare_with_tree(tree: Tree, response: Response, batch: Batch, scratch: Scratch) -> None:
    """Fill `advantage` and `choice` for the batch's decisions, and `missed` for its nodes."""
    first = tree.first_sequence[batch.first_raise]
    for sequence in range(first, tree.first_sequence[batch.end_raise]):
        infoset, value = tree.infoset[sequence], scratch.raise_value[uint32(sequence - first)]
        held, choice = response.advantage[infoset], response.choice[infoset]
        response.advantage[infoset] = max(held, value)
        response.choice[infoset] = max(choice, uint32(sequence * (value > held)))
    first = tree.first_sequence[batch.first_node]
    for sequence in range(first, tree.first_sequence[batch.end_node]):
        challenging = scratch.node_value[uint32(sequence - first)]
        response.missed[sequence] += response.later[sequence] - challenging
    for infoset in range(
        tree.first_infoset[batch.first_reply], tree.first_infoset[batch.end_reply]
    ):
        response.missed[tree.previous[infoset]] -= response.advantage[infoset]


@kernel
def respond(
    arrays: KernelArrays,
    tree: Tree,
    locked: Locked,
    reach: Floats,
    response: Response,
    sweep: Sweep,
    tasks: Tasks,
    scratch: Scratch,
    endings: Endings,
) -> None:
    """Fill `response`, which starts blank, against the opponent's `reach[sequence]`."""
    ticket = take(tasks)
    while ticket != NO_TICKET:
        for number in visits_of(sweep, ticket):
            visit = sweep.visits[number]
            if visit[1] != UP:
                continue
            batch = batch_of(tree, visit)
            replies = batch.first_reply, batch.end_reply
            sum_histograms(arrays, tree, 1 - batch.player, reach, *replies, scratch.histogram)
            value_replies(arrays, tree, batch, scratch)
            value_raises(arrays, tree, batch, response.later, scratch)
            for node in range(batch.first_node, batch.end_node):
                if has_children(tree, node) or node == batch.player:
                    _value_node(arrays, tree, locked, response, batch, node, scratch, endings)
            _compare_with_tree(tree, response, batch, scratch)
        ticket = take_next(tasks)
