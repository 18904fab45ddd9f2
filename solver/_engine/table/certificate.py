"""A table's certificate: each seat's exact best response to the stored strategies, in float64.

The best responder may make any legal move, a calza out of turn included, and remembers everything.
A bid that no stored tree has is challenged at once, so of those bids only the lowest of each face
can be best. The same walk adds up what the seat earns by its own strategy.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, WIDTH, Doubles, Indices, Integers
from dudo._bounds import Gains
from dudo._engine.certificate import ROUNDING
from dudo._engine.jit import inlined, kernel, subroutine
from dudo._engine.simd import load, lookup, maximum, store
from dudo._engine.strategy import Strategy
from dudo._engine.table.arrays import CALZA, CHALLENGE, EXACT, TableArrays, arrays_of
from dudo._engine.threads import ONE_THREAD, Threads
from dudo.games._internal import DUDO

OFF = 0  # a node with no children, which stands for every bidding that a seat's tree lacks


class _Trees(NamedTuple):
    """The arrays of every seat's `Strategy`, end to end, with hands as in `TableArrays`."""

    root: Integers  # [seat]
    merged: int
    action: NDArray[np.uint8]
    first_child: Integers
    end_child: Integers
    first_sequence: Integers
    hand: Indices
    weight: Indices


class _Path(NamedTuple):
    """The walk's stack, by depth."""

    bid: Integers  # [depth]
    tried: Integers  # [depth]: the last raise that has been walked from there
    node: Integers  # [depth, seat]
    latest: Integers  # [depth, seat]: the depth at which its reach and histogram last changed
    reach: Doubles  # [depth, hand]: the chance of holding it and making its player's moves
    histogram: Doubles  # [depth, seat, face, count]: that reach, by how many of the face are held
    total: Doubles  # [depth, hand]: the sum of its weights at its decision there
    value: Doubles  # [depth, best responder's hand]
    before: Doubles  # [depth, count]: what calzas pay the best responder before they are asked
    calling: Doubles  # [depth, count]: what their own calza out of turn pays, or -inf
    held: Doubles  # [seat, count]: scratch for the histograms of one face
    rest: Doubles  # [count]: scratch for what is left of one of those
    paid: Doubles  # [2, count]: scratch for a convolution, which ends in row 0


def values_and_gains(strategies: Sequence[Strategy], threads: Threads = ONE_THREAD) -> Gains:
    """At the payoffs of a round by itself."""
    game = arrays_of(strategies[0].round)
    found = threads.share(partial(_respond, game, _joined(game, strategies)), range(len(game.dice)))
    values = tuple(value for value, _ in found)
    return Gains(values, tuple(max(best - value, 0) + ROUNDING for value, best in found))


def _joined(game: TableArrays, strategies: Sequence[Strategy]) -> _Trees:
    root = np.cumsum([OFF + 1, *(len(each.action) for each in strategies)])[:-1]
    starts = [each.first_child + first for each, first in zip(strategies, root, strict=True)]
    hands = [each.hand + game.first_hand[each.seat] for each in strategies]
    return _Trees(
        root,
        strategies[1].merged,
        np.concatenate([np.zeros(1, np.uint8), *(each.action for each in strategies)]),
        np.concatenate([[0], *(each[:-1] for each in starts)]),
        np.concatenate([[0], *(each[1:] for each in starts)]),
        np.cumsum(np.concatenate([[0, 0], *(each.sequences for each in strategies)])),
        np.concatenate(hands, dtype=np.uint32),
        np.concatenate([each.weight for each in strategies]),
    )


def _respond(game: TableArrays, trees: _Trees, seat: int) -> tuple[float, float]:
    """What the seat earns by its strategy, and by a best response."""
    (seats, levels, faces), prior = game.next_bid.shape, game.prior
    own = prior[game.first_hand[seat] : game.first_hand[seat + 1]]
    path = _Path(
        bid=np.zeros(levels, np.int64),
        tried=np.zeros(levels, np.int64),
        node=np.zeros((levels, seats), np.int64),
        latest=np.zeros((levels, seats), np.int64),
        reach=np.zeros((levels, len(prior))),
        histogram=np.zeros((levels, seats, faces, WIDTH)),
        total=np.zeros((levels, len(prior))),
        value=np.zeros((levels, -(-len(own) // WIDTH) * WIDTH)),
        before=np.zeros((levels, WIDTH)),
        calling=np.zeros((levels, WIDTH)),
        held=np.zeros((seats, WIDTH)),
        rest=np.zeros(WIDTH),
        paid=np.zeros((2, EXACT + WIDTH)),
    )
    path.node[0], path.reach[0] = trees.root, prior
    owner, face = np.arange(seats).repeat(np.diff(game.first_hand)), np.arange(faces)[:, None]
    count = game.counts[: len(prior)] >> COUNT_BITS * face & 7
    np.add.at(path.histogram[0], (owner, face, count), np.tile(prior, (faces, 1)))
    earned = _walk(game, trees, path, seat)
    return earned, float(path.value[0, : len(own)] @ own)


@inlined
def _count(game: TableArrays, hand: int, face: int) -> int:
    return int(game.counts[hand] >> COUNT_BITS * face & 7)


@inlined
def _child(trees: _Trees, node: int, action: int) -> int:
    for child in range(trees.first_child[node], trees.end_child[node]):
        if trees.action[child] == action:
            return child
    return OFF


@inlined
def _playing(trees: _Trees, node: int) -> range:
    return range(trees.first_sequence[node], trees.first_sequence[node + 1])


@inlined
def _chance(trees: _Trees, path: _Path, depth: int, seat: int, sequence: int) -> float:
    """That of holding the sequence's hand, getting to `depth`, and then making its move."""
    hand = trees.hand[sequence]
    reach = path.reach[path.latest[depth, seat], hand]
    return float(reach * trees.weight[sequence] / path.total[depth, hand])


@subroutine
def _showdown(held: Doubles, dice: Indices, seat: int, payoff: Doubles, paid: Doubles) -> float:
    """Set `paid[0, count]` to the seat's `payoff[total count]`, summed over what the others hold.

    Returns its sum over what the seat holds.
    """
    size = 1 + dice.sum()
    for total in range(size):
        paid[0, total] = payoff[total]
    for other in range(len(dice)):
        if other != seat:
            size -= dice[other]
            for total in range(size):
                paid[1, total] = 0
            for count in range(dice[other] + 1):
                reach, shifted = held[other, count], paid[0, count:]
                for total in range(size):
                    paid[1, total] += reach * shifted[total]
            for total in range(size):
                paid[0, total] = paid[1, total]
    earned = 0.0
    for count in range(size):
        earned += held[seat, count] * paid[0, count]
    return earned


@inlined
def _end(game: TableArrays, path: _Path, seat: int, bidder: int, bid: int, ending: int) -> float:
    payoff = game.payoff[seat, bidder, ending, EXACT - game.quantity[bid] :]
    return _showdown(path.held, game.dice, seat, payoff, path.paid)


@inlined
def _hold(path: _Path, depth: int, face: int) -> None:
    for seat in range(len(path.held)):
        store(path.held, seat, load(path.histogram, (path.latest[depth, seat], seat, face)))


@inlined
def _merge(
    game: TableArrays, path: _Path, seat: int, depth: int, face: int, paid: Doubles, choose: bool
) -> None:
    """Add `paid[count]` to each hand's value, or else let the hand `choose` the better."""
    for block in range(0, path.value.shape[1], WIDTH):
        new = lookup(game.counts, game.first_hand[seat] + block, COUNT_BITS * face, load(paid, 0))
        old = load(path.value, (depth, block))
        store(path.value, (depth, block), maximum(old, new) if choose else old + new)


@inlined
def _sum_weights(trees: _Trees, path: _Path, depth: int, seat: int) -> None:
    node = path.node[depth, seat]
    first, end = trees.first_child[node], trees.end_child[node]
    for sequence in range(trees.first_sequence[first], trees.first_sequence[end]):
        path.total[depth, trees.hand[sequence]] = 0
    for sequence in range(trees.first_sequence[first], trees.first_sequence[end]):
        path.total[depth, trees.hand[sequence]] += trees.weight[sequence]


@inlined
def _pass(game: TableArrays, trees: _Trees, path: _Path, depth: int, seat: int, calza: int) -> None:
    """Leave the seat with the reach of the hands that do not call that calza."""
    latest, faces = path.latest[depth, seat], path.histogram.shape[2]
    for hand in range(game.first_hand[seat], game.first_hand[seat + 1]):
        path.reach[depth, hand] = path.reach[latest, hand]
    for face in range(faces):
        store(path.histogram, (depth, seat, face), load(path.histogram, (latest, seat, face)))
    for sequence in _playing(trees, calza):
        hand, chance = trees.hand[sequence], _chance(trees, path, depth, seat, sequence)
        path.reach[depth, hand] -= chance
        for face in range(faces):
            path.histogram[depth, seat, face, _count(game, hand, face)] -= chance
    path.latest[depth, seat] = depth


@inlined
def _enter(game: TableArrays, trees: _Trees, path: _Path, seat: int, depth: int) -> float:
    """Start the value after a bid with the calzas and the challenge. Returns what those earn."""
    seats, bid, earned = len(game.dice), path.bid[depth], 0.0
    mover, bidder, face = depth % seats, (depth - 1) % seats, game.face[bid]
    held, rest, paid, calzas = path.held, path.rest, path.paid[0], game.payoff.shape[2] - CALZA
    _hold(path, depth, face)
    for place in range(1, calzas + 1):
        k = place % calzas  # those out of turn come first
        caller = (mover + k) % seats
        calza = _child(trees, path.node[depth, caller], len(game.face))
        if calza == OFF and caller != seat:
            continue
        _sum_weights(trees, path, depth, caller)
        store(rest, 0, load(held, caller))
        held[caller] = 0
        for sequence in _playing(trees, calza):
            count = _count(game, trees.hand[sequence], face)
            held[caller, count] += _chance(trees, path, depth, caller, sequence)
        earned += _end(game, path, seat, bidder, bid, CALZA + k)
        store(held, caller, load(rest, 0) - load(held, caller))
        if caller == seat:
            store(path.calling, depth, load(paid, 0))
        elif 0 < (seat - mover) % seats < (k or seats):  # the seat has passed, if it was asked
            _merge(game, path, seat, depth, face, paid, False)
        else:
            store(path.before, depth, load(path.before, depth) + load(paid, 0))
        if k and calza != OFF:
            _pass(game, trees, path, depth, caller, calza)

    node = path.node[depth, mover]
    _sum_weights(trees, path, depth, mover)
    for child in range(trees.first_child[node], trees.end_child[node]):
        if DUDO < trees.action[child] < len(game.face):
            for sequence in _playing(trees, child):
                count = _count(game, trees.hand[sequence], face)
                held[mover, count] -= _chance(trees, path, depth, mover, sequence)
    earned += _end(game, path, seat, bidder, bid, CHALLENGE)
    _merge(game, path, seat, depth, face, paid, False)
    return earned


@inlined
def _next_raise(game: TableArrays, trees: _Trees, path: _Path, depth: int, above: int) -> int:
    """The lowest raise `above` that one which any seat's tree has here, or 0."""
    lowest = len(game.face)
    for node in path.node[depth]:
        for child in range(trees.first_child[node], trees.end_child[node]):
            if trees.action[child] > above:
                lowest = min(lowest, trees.action[child])
                break
    return lowest % len(game.face)


@inlined
def _leave_the_trees(game: TableArrays, trees: _Trees, path: _Path, seat: int, depth: int) -> None:
    """Let the best responder make the lowest bid of each face that no tree has."""
    for face in range(path.histogram.shape[2]):
        bid = game.next_bid[seat, path.bid[depth], face]
        while 0 < bid <= trees.merged * (depth == 0):
            bid = game.next_bid[seat, bid, face]
        while bid and _next_raise(game, trees, path, depth, bid - 1) == bid:
            bid = game.next_bid[seat, bid, face]
        if bid:
            _hold(path, depth, face)
            _end(game, path, seat, seat, bid, CHALLENGE)
            _merge(game, path, seat, depth, face, path.paid[0], True)


@inlined
def _step_down(game: TableArrays, trees: _Trees, path: _Path, seat: int, depth: int) -> bool:
    """Put the next raise on the stack that the best responder can meet or make, if one is left."""
    mover, below = depth % len(game.dice), depth + 1
    while True:
        path.tried[depth] = bid = _next_raise(game, trees, path, depth, path.tried[depth])
        if not bid:
            return False
        child = _child(trees, path.node[depth, mover], bid)
        if child == OFF and mover != seat:
            continue
        path.bid[below] = bid
        for each in range(len(game.dice)):
            wanted = max(bid, trees.merged) if depth == 0 and each > 0 else bid
            path.node[below, each] = _child(trees, path.node[depth, each], wanted)
            path.latest[below, each] = below if each == mover else path.latest[depth, each]
        path.reach[below, game.first_hand[mover] : game.first_hand[mover + 1]] = 0
        path.histogram[below, mover] = 0
        for sequence in _playing(trees, child):
            hand = trees.hand[sequence]
            path.reach[below, hand] = chance = _chance(trees, path, depth, mover, sequence)
            for face in range(path.histogram.shape[2]):
                path.histogram[below, mover, face, _count(game, hand, face)] += chance
        return True


@kernel
def _walk(game: TableArrays, trees: _Trees, path: _Path, seat: int) -> float:
    """Fill `path.value[0]`, and return what the seat's own strategy earns."""
    depth, earned, seats = 0, 0.0, len(game.dice)
    while True:
        path.tried[depth], path.before[depth], path.calling[depth] = 0, 0, -np.inf
        path.value[depth] = -np.inf if depth == seat == 0 else 0
        if depth:
            earned += _enter(game, trees, path, seat, depth)
        else:
            _sum_weights(trees, path, 0, 0)
        if depth % seats == seat:
            _leave_the_trees(game, trees, path, seat, depth)

        while not _step_down(game, trees, path, seat, depth):
            face = game.face[path.bid[depth]]
            _merge(game, path, seat, depth, face, path.calling[depth], True)
            _merge(game, path, seat, depth, face, path.before[depth], False)
            if depth == 0:
                return earned
            depth -= 1
            for block in range(0, path.value.shape[1], WIDTH):
                value = load(path.value, (depth, block))
                below = load(path.value, (depth + 1, block))
                both = maximum(value, below) if depth % seats == seat else value + below
                store(path.value, (depth, block), both)
        depth += 1
