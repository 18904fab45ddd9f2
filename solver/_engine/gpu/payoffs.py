"""What a bid earns against the opponent's reach, as in the CPU's `payoffs`, a number at a time."""

from typing import NamedTuple, Self

import cupy as cp
import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, Floats
from dudo._engine.cfr import ZERO
from dudo._engine.jit import inlined
from dudo._engine.subgame import COUNTS, TOTAL, KernelArrays
from dudo._engine.tree import START, Tree, children, sequences
from dudo.games._internal import MAX_DICE


class Payoffs(NamedTuple):
    """For one player at a time."""

    histogram: Floats  # [node, entry]: the opponent's reach, at the opponent's nodes
    gain: Floats
    """[node, face, count]: summed over a hand's faces, what the bid of one of the player's nodes
    gains over challenging, if the hand then challenges any reply."""

    @classmethod
    def room_for(cls, arrays: KernelArrays, tree: Tree) -> Self:
        nodes, entries, faces = len(tree.bid), arrays.histogram.shape[2], arrays.next_bid.shape[2]
        return cls(cp.empty((nodes, entries), float32), cp.empty((nodes, faces, COUNTS), float32))


@inlined
def sum_histogram(
    item: int,
    arrays: KernelArrays,
    tree: Tree,
    player: int,
    nodes: NDArray[np.int64],
    reach: Floats,
    histogram: Floats,
) -> None:
    """An item is one entry for one of `player`'s `nodes`."""
    node, entry = nodes[item // histogram.shape[1]], item % histogram.shape[1]
    total = ZERO
    for sequence in sequences(tree, node):
        total += reach[sequence] * arrays.histogram[player, tree.hand[sequence], entry]
    histogram[node, entry] = total


@inlined
def showdown(arrays: KernelArrays, bidder: int, bid: int, histogram: Floats, count: int) -> float32:
    """The bidder's payoff if `bid` is challenged, and one player holds `count` of its face."""
    total: float32 = histogram[TOTAL] * arrays.payoff[bidder, bid, 0, count]
    for step in range(1, arrays.payoff.shape[2]):
        reach = histogram[MAX_DICE * arrays.face[bid] + arrays.needed[bidder, bid, step, count]]
        total += reach * arrays.payoff[bidder, bid, step, count]
    return total


@inlined
def value_bid(
    item: int,
    arrays: KernelArrays,
    tree: Tree,
    player: int,
    nodes: NDArray[np.int64],
    payoffs: Payoffs,
) -> None:
    """Fill `gain`. An item is one count for one of `player`'s `nodes`."""
    node, count = nodes[item // COUNTS], item % COUNTS
    bid, gain, own = tree.bid[node], payoffs.gain[node], ZERO
    for face in range(len(gain)):
        gain[face, count] = 0
    if node > START:
        last, histogram = tree.bid[tree.parent[node]], payoffs.histogram[tree.parent[node]]
        own += showdown(arrays, player, bid, histogram, count)
        gain[arrays.face[last], count] += showdown(arrays, 1 - player, last, histogram, count)
    for reply in children(tree, node):
        last, histogram = tree.bid[reply], payoffs.histogram[reply]
        own -= showdown(arrays, player, bid, histogram, count)
        gain[arrays.face[last], count] -= showdown(arrays, 1 - player, last, histogram, count)
    gain[arrays.face[bid], count] += own


@inlined
def count_of(counts: int, face: int) -> int:
    return int(np.int64(counts) >> COUNT_BITS * face & 7)


@inlined
def gain_of(gain: Floats, node: int, counts: int) -> float32:
    """For a hand that holds `counts`."""
    total = ZERO
    for face in range(gain.shape[1]):
        total += gain[node, face, count_of(counts, face)]
    return total
