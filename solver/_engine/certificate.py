"""The certificate: an exact best response to a stored strategy, in the whole game, in float64.

The best responder may make any legal bid and remembers everything. Off the strategy's tree a bid is
challenged at once, so of those bids only the lowest of each face can be best.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, WIDTH, Doubles, Indices, RoundArrays, round_arrays
from dudo._engine.jit import inlined, kernel
from dudo._engine.simd import load, lookup, maximum, store
from dudo._engine.strategy import Strategy
from dudo._stakes import Stakes
from dudo.games._internal import DUDO, MAX_DICE

ROUNDING = 1e-12
"""Taken off every guarantee. It is far more than the error of the float64 sums."""

COUNTS = MAX_DICE + 1


class _Nodes(NamedTuple):
    """The arrays of a `Strategy`."""

    seat: int
    merged: int
    action: NDArray[np.uint8]
    first_child: Indices
    first_sequence: Indices
    hand: NDArray[np.uint16]
    weight: Indices


class _Path(NamedTuple):
    """The walk's stack, by depth. The strategy's hands that get to a node are kept as a list."""

    node: NDArray[np.int64]
    size: NDArray[np.int64]  # of the list
    hand: Indices  # [depth, place in the list]
    reach: Doubles  # [depth, place]: the strategy's chance to hold that hand and get here
    share: Doubles  # [depth, hand]: that reach, per unit of weight, at the strategy's turns
    value: Doubles  # [depth, best responder's hand]
    total: Doubles  # [hand]: scratch for the sum of its weights
    histogram: Doubles  # [face, count]: scratch for the reach, by how many of the face are held
    payoff: Doubles  # [face, count]: scratch for the best responder's payoff, likewise


def guarantee(strategy: Strategy, stakes: Stakes) -> float:
    """The chance that `strategy` wins against a best response."""
    arrays, seat = round_arrays(strategy.round, stakes, strategy.seat), strategy.seat
    values = best_response_values(strategy, arrays, 0, 0, arrays.prior[seat])
    return max(0.0, (1 - float(values @ arrays.prior[1 - seat])) / 2 - ROUNDING)


def best_response_values(
    strategy: Strategy, arrays: RoundArrays, node: int, depth: int, reach: Doubles
) -> Doubles:
    """What each of the opponent's hands makes by best play from `node`, summed over `reach`."""
    levels, (faces, hands) = len(arrays.face) + 2, arrays.counts.shape[1:]
    path = _Path(
        node=np.zeros(levels, np.int64),
        size=np.zeros(levels, np.int64),
        hand=np.zeros((levels, hands), uint32),
        reach=np.zeros((levels, hands)),
        share=np.zeros((levels, hands)),
        value=np.zeros((levels, hands)),
        total=np.zeros(hands),
        histogram=np.zeros((faces, WIDTH)),
        payoff=np.zeros((faces, WIDTH)),
    )
    path.node[depth], path.size[depth] = node, hands
    path.hand[depth], path.reach[depth, : len(reach)] = np.arange(hands), reach
    stored = (getattr(strategy, name) for name in _Nodes._fields)
    _walk(arrays, _Nodes(*stored), path, depth)
    values: Doubles = path.value[depth]
    return values


@inlined
def _showdown(
    arrays: RoundArrays, nodes: _Nodes, path: _Path, bidder: int, bid: int, held: int
) -> float:
    """The best responder's payoff if `bid` is challenged, holding `held` of its face."""
    total = 0.0
    for count in range(COUNTS):
        total += path.histogram[arrays.face[bid], count] * arrays.payoff[bidder, bid, held + count]
    return -total if bidder == nodes.seat else total


@inlined
def _enter_strategy_turn(arrays: RoundArrays, nodes: _Nodes, path: _Path, depth: int) -> None:
    """Start the node's value with the strategy's challenges. Its raises are added on the way up."""
    node, other = path.node[depth], 1 - nodes.seat
    bid, first, end = nodes.action[node], nodes.first_child[node], nodes.first_child[node + 1]
    face, share, total = arrays.face[bid], path.share[depth], path.total
    held, challenging = arrays.counts[nodes.seat, face], path.histogram[face]
    played = range(nodes.first_sequence[first], nodes.first_sequence[end])
    for sequence in played:
        total[nodes.hand[sequence]] += nodes.weight[sequence]
        share[nodes.hand[sequence]] = 0
    challenging[:] = 0
    for place in range(path.size[depth]):
        hand, reach = path.hand[depth, place], path.reach[depth, place]
        if total[hand] > 0:
            share[hand] = reach / total[hand]
        else:
            challenging[uint32(held[hand])] += reach
    for sequence in played:
        total[nodes.hand[sequence]] = 0
    if first < end and nodes.action[first] == DUDO:
        for sequence in range(nodes.first_sequence[first], nodes.first_sequence[first + 1]):
            hand = nodes.hand[sequence]
            challenging[uint32(held[hand])] += share[hand] * nodes.weight[sequence]

    for count in range(COUNTS):
        path.payoff[face, count] = _showdown(arrays, nodes, path, other, bid, count)
    payoff = load(path.payoff, face)
    for block in range(0, len(total), WIDTH):
        value = lookup(arrays.packed_counts, (other, block), COUNT_BITS * face, payoff)
        store(path.value, (depth, block), value)


@inlined
def _enter_responder_turn(arrays: RoundArrays, nodes: _Nodes, path: _Path, depth: int) -> None:
    """Start the node's value with the best responder's best move that ends the round."""
    node, other, faces = path.node[depth], 1 - nodes.seat, len(path.histogram)
    last = nodes.action[node]
    path.histogram[:] = 0
    for place in range(path.size[depth]):
        hand, reach = path.hand[depth, place], path.reach[depth, place]
        for face in range(faces):
            path.histogram[face, uint32(arrays.counts[nodes.seat, face, hand])] += reach
    path.value[depth] = -np.inf
    for face in range(faces):
        bid = arrays.next_bid[last, face]
        while depth == 0 and 0 < bid <= nodes.merged:
            bid = arrays.next_bid[bid, face]
        for child in range(nodes.first_child[node], nodes.first_child[node + 1]):
            if nodes.action[child] == bid:
                bid = arrays.next_bid[bid, face]
        for count in range(COUNTS):
            best = _showdown(arrays, nodes, path, other, bid, count) if bid else -np.inf
            if depth > 0 and face == arrays.face[last]:
                best = max(best, _showdown(arrays, nodes, path, nodes.seat, last, count))
            path.payoff[face, count] = best
    for face in range(faces):
        payoff = load(path.payoff, face)
        for block in range(0, len(path.total), WIDTH):
            value = lookup(arrays.packed_counts, (other, block), COUNT_BITS * face, payoff)
            store(path.value, (depth, block), maximum(load(path.value, (depth, block)), value))


@inlined
def _step_down(nodes: _Nodes, path: _Path, depth: int, child: int) -> None:
    """Put `child` on the stack, below the node at `depth`."""
    hand, reach = path.hand[depth + 1], path.reach[depth + 1]
    if depth % 2 == nodes.seat:
        first = nodes.first_sequence[child]
        size = np.int64(nodes.first_sequence[child + 1] - first)
        for place in range(size):
            hand[place] = nodes.hand[first + place]
            reach[place] = path.share[depth, hand[place]] * nodes.weight[first + place]
    else:
        size = path.size[depth]
        for place in range(size):
            hand[place], reach[place] = path.hand[depth, place], path.reach[depth, place]
    path.node[depth + 1], path.size[depth + 1] = child, size


@kernel
def _walk(arrays: RoundArrays, nodes: _Nodes, path: _Path, top: int) -> None:
    """Fill `path.value[top]`, depth first from `path.node[top]`.

    A cached kernel may not recurse, hence the stack.
    """
    depth = top
    while True:
        node = path.node[depth]
        if depth % 2 == nodes.seat:
            _enter_strategy_turn(arrays, nodes, path, depth)
        else:
            _enter_responder_turn(arrays, nodes, path, depth)
        following = np.int64(nodes.first_child[node])
        if following < nodes.first_child[node + 1] and nodes.action[following] == DUDO:
            following += 1

        while following == nodes.first_child[path.node[depth] + 1]:  # no child is left
            if depth == top:
                return
            following = path.node[depth] + 1
            depth -= 1
            for block in range(0, len(path.total), WIDTH):
                value, below = (
                    load(path.value, (depth, block)),
                    load(path.value, (depth + 1, block)),
                )
                both = value + below if depth % 2 == nodes.seat else maximum(value, below)
                store(path.value, (depth, block), both)

        _step_down(nodes, path, depth, int(following))
        depth += 1
