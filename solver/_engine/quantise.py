"""From a search's average to a strategy that can be stored: one seat's, in small whole numbers."""

from typing import Any

import numpy as np
from numpy import uint32
from numpy.typing import NDArray

from dudo._arrays import Floats, Indices
from dudo._engine.jit import kernel
from dudo._engine.strategy import Strategy, lowest_bid
from dudo._engine.tree import START, Tree, multiply_down
from dudo.games._internal import DUDO, Round

COARSEST, FINEST = 4, 2**24
"""The range of the weight that a hand's likeliest action gets."""


def quantise(
    round: Round, seat: int, floor: int, tree: Tree, average: Floats, reach: Floats, fineness: float
) -> Strategy:
    """`average[sequence]` is a probability, and `reach` its realisation plan.

    A decision that a hand meets with chance r is rounded to about `fineness * sqrt(r)` steps.
    """
    if seat and floor - 1 not in tree.bid[START + 1 : tree.first_child[START + 1]]:
        floor = 1  # the tree is too young to answer the merged openings
    merged = START + 1 if seat and floor > 1 else 0
    must_bid = {0: START, 1: merged}.get(seat, 0)  # the node at which the seat cannot challenge
    hands = len(round.hands(seat))
    first_deal = sum(len(round.hands(each)) for each in range(seat))
    if round.seats == 2:  # a fixed opponent has one deal more than its hands
        first_deal = int(tree.first_sequence[seat])
    first_hand = tree.hand[first_deal]  # a table's hands are numbered on from seat to seat
    if round.calza and merged:  # the certificate needs the merged openings to get no calza
        first, end = tree.first_child[merged : merged + 2]
        first += np.count_nonzero(tree.bid[first:end] <= len(round.ladder))
        average = average.copy()
        average[tree.first_sequence[first] : tree.first_sequence[end]] = 0
    weight, challenge = _weights(tree, average, reach, must_bid, fineness)
    reached = np.zeros(len(weight), np.float32)
    reached[first_deal : first_deal + hands] = 1
    multiply_down(tree, (weight > 0).astype(np.float32), reached)
    raises = np.flatnonzero(reached)[hands:]
    challenges = np.flatnonzero(challenge * reached[tree.previous])

    # A node's key is its parent in the search and its action, so sorting lays the nodes out.
    node_key = tree.parent.astype(np.int64) << 8 | np.minimum(tree.bid, len(round.ladder) + 1)
    node_key[: START + 1] = 0
    bidding = node_key[tree.node[raises]], tree.hand[raises] - first_hand, weight[raises]
    calling = (
        tree.decision[challenges].astype(np.int64) << 8 | DUDO,
        tree.hand[tree.previous[challenges]] - first_hand,
        challenge[challenges],
    )
    # A hand that must bid, and has not learnt to yet, makes the lowest bid allowed.
    taught = bidding[1][bidding[0] >> 8 == must_bid]
    silent = np.setdiff1d(np.arange(hands if must_bid else 0), taught)
    lowest = np.full(len(silent), must_bid << 8 | lowest_bid(round, seat, floor))
    forced = lowest, silent.astype(np.uint16), np.ones(len(silent), uint32)
    entries: list[tuple[NDArray[Any], ...]] = [bidding, calling, forced]
    key, hand, weight = (np.concatenate(column) for column in zip(*entries, strict=True))

    order = np.argsort(key << 16 | hand, kind="stable")
    keys = np.append(0, key)
    for _ in range(round.seats - 1):  # add the others' bids that lead to the seat's
        keys = np.sort(np.concatenate([keys, node_key[keys >> 8]]), kind="stable")
        keys = keys[np.diff(keys, prepend=-1) > 0]  # np.unique hashes, which is slower
    parents = np.searchsorted(keys, node_key[keys[1:] >> 8])
    return Strategy(
        round,
        seat,
        floor,
        action=(keys & 255).astype(np.uint8),
        children=np.bincount(parents, minlength=len(keys)).astype(np.uint8),
        sequences=np.diff(np.searchsorted(key[order], keys), append=len(key)).astype(np.uint16),
        hand=hand[order],
        weight=weight[order],
    )


def _weights(
    tree: Tree, average: Floats, reach: Floats, must_bid: int, fineness: float
) -> tuple[Indices, Indices]:
    """The weight of each sequence, and of each information set's challenge."""
    wanted = np.clip(fineness * np.sqrt(reach[tree.previous]), COARSEST, FINEST)
    steps = np.exp2(np.ceil(np.log2(wanted))) - 1
    weight, challenge = np.zeros(len(average), uint32), np.zeros(len(steps), uint32)
    _round(tree, average, steps, must_bid, weight, challenge, np.zeros((3, len(steps))))
    return weight, challenge


@kernel
def _round(
    tree: Tree,
    average: Floats,
    steps: Floats,
    must_bid: int,
    weight: Indices,
    challenge: Indices,
    scratch: NDArray[np.float64],
) -> None:
    """Fill `weight[sequence]` and `challenge[infoset]`, giving `steps[infoset]` to the likeliest.

    No hand challenges at the node `must_bid`. `scratch` is [3, infoset], and starts at 0.
    """
    raising, likeliest, played = scratch[0], scratch[1], scratch[2]
    raises = range(tree.first_sequence[START + 1], len(average))
    for sequence in raises:
        infoset = tree.infoset[sequence]
        raising[infoset] += average[sequence]
        likeliest[infoset] = max(likeliest[infoset], average[sequence])
    for infoset in range(1, len(steps)):
        rest = max(0, 1 - raising[infoset]) * (tree.decision[infoset] != must_bid)
        likeliest[infoset] = max(likeliest[infoset], rest, 1e-30)
        challenge[infoset] = np.rint(steps[infoset] * rest / likeliest[infoset])
    for sequence in raises:
        infoset = tree.infoset[sequence]
        weight[sequence] = np.rint(steps[infoset] * (average[sequence] / likeliest[infoset]))
        played[infoset] += weight[sequence] > 0
    for sequence in raises:  # a sure raise needs no precision
        infoset = tree.infoset[sequence]
        if played[infoset] == 1 and not challenge[infoset]:
            weight[sequence] = weight[sequence] > 0
    for infoset in range(len(steps)):  # and a sure challenge needs no entry
        challenge[infoset] *= played[infoset] > 0
