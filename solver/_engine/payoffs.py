"""What each sequence of a batch earns against the opponent's reach, if play ends soon after it.

A payoff depends only on how many of one face the two hands hold. So the opponent's reach at a node
is summed into a histogram, of holding at least so many of each face. What the player earns there is
a short table by count, in one vector. The loops write whole vectors, and so run a little past each
node's end: the next node overwrites that, and the buffers are padded.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32

from dudo._arrays import COUNT_BITS, WIDTH, Floats, Indices
from dudo._engine.jit import inlined, subroutine
from dudo._engine.simd import WIDE, Vector, load, load_wide, lookup, splat, splat_wide, store
from dudo._engine.subgame import (
    TOTAL,
    USUAL_FACES,
    KernelArrays,
    aligned_empty,
    aligned_zeros,
)
from dudo._engine.sweep import Visits
from dudo._engine.tree import Tree
from dudo.games._internal import MAX_DICE


class Batch(NamedTuple):
    """Where a batch lies in the tree. Each range runs from `first_…` to before `end_…`."""

    player: int
    first_node: int  # the player's bids at the top of the batch
    end_node: int
    first_reply: int  # the opponent's raises over those, where the player decides
    end_reply: int
    first_raise: int  # the player's raises there
    end_raise: int


@inlined
def batch_of(tree: Tree, visit: Visits) -> Batch:
    first, end = visit[2], visit[3]
    first_reply, end_reply = tree.first_child[first], tree.first_child[end]
    first_raise, end_raise = tree.first_child[first_reply], tree.first_child[end_reply]
    return Batch(visit[0], first, end, first_reply, end_reply, first_raise, end_raise)


class Scratch(NamedTuple):
    """One thread's space for one batch. Indices count from the batch's first of each kind."""

    histogram: Floats  # [reply, entry]: the opponent's reach
    called: Floats  # [reply, count]: the opponent's payoff if the player challenges it
    answered_node: Indices  # [slot]: from 1 on, the nodes that have replies
    answered: Floats  # [slot, face, count]: what those change in its payoff. 0 between batches
    node_value: Floats  # [sequence of a node]
    raise_value: Floats  # [sequence of a raise]: its advantage over challenging
    raise_regret: Floats  # [sequence of a raise]: the positive regret that sets its probability
    gathered: Floats  # [sequence of a raise]: a copy of a figure of its information set
    infoset_value: Floats  # [infoset]: its advantage over challenging
    infoset_regret: Floats  # [infoset]: the sum of its positive regrets

    @classmethod
    def for_batches(cls, arrays: KernelArrays, tree: Tree, visits: Visits) -> Self:
        nodes = visits[:, 2:4].T
        replies = tree.first_child[nodes]
        held = tree.first_sequence[nodes], tree.first_sequence[tree.first_child[replies]]
        spans = np.array([nodes, replies, *held, tree.first_infoset[replies]])
        most = (spans[:, 1] - spans[:, 0]).max(axis=1).tolist()
        return cls(
            aligned_empty(most[1], arrays.histogram.shape[2]),
            aligned_empty(most[1], WIDTH),
            np.empty(most[0] + 1, np.uint32),
            aligned_zeros(most[0] + 1, arrays.next_bid.shape[2], WIDTH),
            *np.empty((6, max(most[2:]) + WIDTH), float32),
        )


@inlined
def sum_histograms(
    arrays: KernelArrays, tree: Tree, player: int, reach: Floats, first: int, end: int, out: Floats
) -> None:
    """Sum the `reach` of each of `player`'s nodes from `first` to `end` into a row of `out`.

    One running sum restarts at each node and is always stored, so the loop has no branch.
    """
    for entry in range(0, out.shape[1], WIDE):
        for node in range(first, end):
            if tree.first_sequence[node] == tree.first_sequence[node + 1]:
                store(out, (node - first, entry), splat_wide(0))
        total, current = splat_wide(0), first
        for sequence in range(tree.first_sequence[first], tree.first_sequence[end]):
            node = tree.node[sequence]
            own = load_wide(arrays.histogram, (player, tree.hand[sequence], entry))
            total = total * splat_wide(node == current) + splat_wide(reach[sequence]) * own
            store(out, (node - first, entry), total)
            current = node


@inlined
def showdown(arrays: KernelArrays, bidder: int, bid: int, histogram: Floats, row: int) -> Vector:
    """The bidder's payoff if `bid` is challenged, by how many of its face one player holds.

    It is summed over the other player's hands, as they are weighted in `histogram[row]`.
    """
    total = splat(histogram[np.uint64(row), TOTAL]) * load(arrays.payoff, (bidder, bid))
    holding, step = load(histogram, (row, MAX_DICE * arrays.face[bid])), 1
    while True:
        place = bidder, bid, step
        total += lookup(arrays.needed, place, 0, holding) * load(arrays.payoff, place)
        step += 1
        if step == arrays.payoff.shape[2]:
            return total


@subroutine
def value_replies(arrays: KernelArrays, tree: Tree, batch: Batch, scratch: Scratch) -> None:
    """Fill `node_value` with what it changes that the opponent may raise and be challenged.

    Reads `histogram`, and fills `called` and `answered` on the way.
    """
    player, answered, faces = batch.player, scratch.answered, scratch.answered.shape[1]
    slot, current = np.uint32(0), batch.end_node
    for reply in range(batch.first_reply, batch.end_reply):
        node, row = tree.parent[reply], reply - batch.first_reply
        slot, current = np.uint32(slot + (node != current)), node
        scratch.answered_node[slot] = node
        called = showdown(arrays, 1 - player, tree.bid[reply], scratch.histogram, row)
        forgone = showdown(arrays, player, tree.bid[node], scratch.histogram, row)
        reply_place, own_place = (
            (slot, arrays.face[tree.bid[reply]]),
            (slot, arrays.face[tree.bid[node]]),
        )
        store(scratch.called, row, called)
        store(answered, reply_place, load(answered, reply_place) - called)
        store(answered, own_place, load(answered, own_place) - forgone)

    offset = tree.first_sequence[batch.first_node]
    for i in range(tree.first_sequence[batch.end_node] - offset):
        scratch.node_value[i] = 0
    for row in range(1, slot + 1):
        node = scratch.answered_node[row]
        block, end = np.int64(tree.first_sequence[node]), tree.first_sequence[node + 1]
        while True:
            value = lookup(tree.counts, block, 0, load(answered, row))
            for face in range(1, USUAL_FACES):
                value += lookup(tree.counts, block, COUNT_BITS * face, load(answered, (row, face)))
            for face in range(USUAL_FACES, faces):
                value += lookup(tree.counts, block, COUNT_BITS * face, load(answered, (row, face)))
            store(scratch.node_value, block - offset, value)
            block += WIDTH
            if block >= end:
                break
        store(scratch.node_value, end - offset, splat(0))
    for row in range((slot + 1) * faces):
        store(answered, (0, row), splat(0))


@subroutine
def value_raises(
    arrays: KernelArrays, tree: Tree, batch: Batch, later: Floats, scratch: Scratch
) -> None:
    """Fill `raise_value`: what a raise gains if it is challenged, plus `later[sequence]`.

    Reads `histogram` and `called`.
    """
    offset = tree.first_sequence[batch.first_raise]
    for node in range(batch.first_raise, batch.end_raise):
        reply, bid = tree.parent[node], tree.bid[node]
        row, block = reply - batch.first_reply, np.int64(tree.first_sequence[node])
        raising = showdown(arrays, batch.player, bid, scratch.histogram, row)
        spared = load(scratch.called, row)
        own_shift = COUNT_BITS * arrays.face[bid]
        reply_shift = COUNT_BITS * arrays.face[tree.bid[reply]]
        while True:
            value = lookup(tree.counts, block, own_shift, raising) + load(later, block)
            value += lookup(tree.counts, block, reply_shift, spared)
            store(scratch.raise_value, block - offset, value)
            block += WIDTH
            if block >= tree.first_sequence[node + 1]:
                break
