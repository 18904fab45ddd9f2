"""The oracle: following a best response down the tree, to find sequences that the tree lacks."""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._engine.best_response import Endings, Response, value_endings
from dudo._engine.jit import inlined, kernel
from dudo._engine.payoffs import showdown, sum_histograms
from dudo._engine.simd import store
from dudo._engine.subgame import TOTAL, KernelTables
from dudo._engine.tree import START, Tree, children, has_children, sequences
from dudo._tables import COUNT_BITS, WIDTH, Floats, Indices

RESPONSE_WEIGHT = float32(0.4)
"""How much the best response's own reach counts in a gain. The average strategy's is the rest.

With the average's alone, growth stalls: no hand would prepare for a bid that it does not make yet.
"""

PROPOSAL = np.dtype(
    [
        ("decision", np.uint32),
        ("previous", np.uint32),  # a sequence; proposals are numbered on from the tree's last
        ("infoset", np.uint32),  # 0 if the hand has no raise there yet
        ("node", np.uint32),  # 0 if nobody makes the bid there yet
        ("sibling", np.uint32),  # the proposal before this one for the same node, or 0
        ("gain", float32),
        ("weight", float32),  # how much the hand's getting there counts
        ("hand", np.uint16),
        ("bid", np.uint8),
    ],
    align=True,
)
Proposals = NDArray[np.void]
"""New sequences. Entry 0 is left unused, so that 0 can end a chain of siblings."""


class Trail(NamedTuple):
    """Scratch for following a best response."""

    followed: NDArray[np.bool_]  # [sequence]: whether the best response within the tree plays it
    newest: Indices  # [node]: the last proposal for it, or 0
    arrivals: Proposals  # the hands that get to one node, by `previous`, `weight` and `hand`
    infoset: Indices  # [hand]: its information set at a recent decision
    histogram: Floats  # [1, entry]: the opponent's reach at one decision
    challenged: Floats  # [bid, count]: the payoff there if that bid is challenged

    @classmethod
    def room_for(cls, tables: KernelTables, tree: Tree, followed: NDArray[np.bool_]) -> Self:
        hands, entries = tables.counts.shape[1], tables.histogram.shape[2]
        followed[: tree.deals] = True
        return cls(
            followed,
            np.zeros(len(tree.bid), np.uint32),
            np.empty(hands, PROPOSAL),
            np.zeros(hands, np.uint32),
            np.empty((1, entries), float32),
            np.empty((len(tables.face), WIDTH), float32),
        )


@inlined
def _list_arrivals(
    tree: Tree,
    prior: Floats,
    reach: Floats,
    response: Response,
    threshold: float32,
    proposals: Proposals,
    node: int,
    trail: Trail,
) -> int:
    """List the hands that make `node`'s bid, or will, and may miss a move after it."""
    count = 0
    for sequence in sequences(tree, node):
        hand = tree.hand[sequence]
        by_response = prior[hand] * float32(trail.followed[sequence])
        weight = reach[sequence] + RESPONSE_WEIGHT * (by_response - reach[sequence])
        if weight * response.missed[sequence] > threshold:
            arrival = trail.arrivals[count]
            arrival["previous"], arrival["hand"], arrival["weight"] = sequence, hand, weight
            count += 1
    link = trail.newest[node]
    while link:
        trail.arrivals[count] = proposals[link]
        trail.arrivals[count]["previous"] = len(tree.hand) + link
        link, count = proposals[link]["sibling"], count + 1
    return count


@inlined
def _best_raise(
    tables: KernelTables,
    tree: Tree,
    response: Response,
    decision: int,
    hand: int,
    counts: int,
    trail: Trail,
    endings: Endings,
) -> tuple[float32, int]:
    """The value and the bid of the best raise of a hand that holds `counts`."""
    best, best_bid = float32(-np.inf), 0
    for face in range(len(endings.bid)):
        value = endings.value[face, counts >> COUNT_BITS * face & 7]
        best, best_bid = (value, endings.bid[face]) if value > best else (best, best_bid)
    for node in children(tree, decision):
        if has_children(tree, node):
            bid = tree.bid[node]
            value = trail.challenged[bid, counts >> COUNT_BITS * tables.face[bid] & 7]
            value += response.values[response.row[node], hand]
            best, best_bid = (value, bid) if value > best else (best, best_bid)
    return best, best_bid


@inlined
def _record(tree: Tree, proposals: Proposals, end: int, trail: Trail) -> int:
    """Keep `proposals[end]`, unless the tree has it and rounding made it look new."""
    new = proposals[end]
    new["node"] = new["sibling"] = 0
    for node in children(tree, new["decision"]):
        if tree.bid[node] == new["bid"]:
            if new["infoset"]:
                for sequence in sequences(tree, node):
                    if tree.hand[sequence] == new["hand"]:
                        return end
            new["node"], new["sibling"], trail.newest[node] = node, trail.newest[node], end
    return end + 1


@inlined
def _propose_at(
    tables: KernelTables,
    tree: Tree,
    player: int,
    response: Response,
    threshold: float32,
    proposals: Proposals,
    end: int,
    decision: int,
    arrivals: Proposals,
    trail: Trail,
    endings: Endings,
) -> int:
    last, histogram = tree.bid[decision], trail.histogram
    value_endings(tables, tree, player, decision, histogram, 0, endings)
    store(trail.challenged, last, showdown(tables, 1 - player, last, histogram, 0))
    for node in children(tree, decision):
        store(
            trail.challenged, tree.bid[node], showdown(tables, player, tree.bid[node], histogram, 0)
        )
    for infoset in range(tree.first_infoset[decision], tree.first_infoset[decision + 1]):
        trail.infoset[tree.hand[tree.previous[infoset]]] = infoset

    for arrival in arrivals:
        hand, counts = arrival["hand"], tables.counts[player, arrival["hand"]]
        infoset = trail.infoset[hand] * (tree.decision[trail.infoset[hand]] == decision)
        held = response.advantage[infoset]
        held -= trail.challenged[last, counts >> COUNT_BITS * tables.face[last] & 7]
        best, bid = _best_raise(tables, tree, response, decision, hand, counts, trail, endings)
        gain = (best - held) * arrival["weight"]
        if gain > threshold and end < len(proposals):
            proposals[end] = arrival
            new = proposals[end]
            new["decision"], new["infoset"], new["bid"], new["gain"] = decision, infoset, bid, gain
            end = _record(tree, proposals, end, trail)
    return end


@kernel
def propose(
    tables: KernelTables,
    tree: Tree,
    player: int,
    prior: Floats,
    reach: Floats,
    decided: NDArray[np.bool_],
    response: Response,
    threshold: float32,
    proposals: Proposals,
    end: int,
    trail: Trail,
    endings: Endings,
) -> int:
    """Write each of `player`'s missing sequences that gains over `threshold` into `proposals`.

    `prior[hand]` is the player's range, and `reach[sequence]` is by the average strategies.
    No move is added where `decided[node]`. Proposals are written from `end` on, and the new
    end is returned.
    """
    first = np.uint32(player)
    while first < len(tree.bid):
        last = tree.first_child[first]  # of this level, exclusive
        for sequence in range(tree.first_sequence[first], tree.first_sequence[last]):
            infoset = tree.infoset[sequence]
            chosen = (response.choice[infoset] == sequence) & trail.followed[tree.previous[infoset]]
            trail.followed[sequence] = chosen | (first <= START)
        for node in range(first, last):
            if not has_children(tree, node):
                continue
            count = _list_arrivals(tree, prior, reach, response, threshold, proposals, node, trail)
            if not count:
                continue
            arrivals, heaviest = trail.arrivals[:count], float32(0)
            for arrival in arrivals:
                heaviest = max(heaviest, arrival["weight"])
            for reply in children(tree, node):
                sum_histograms(tables, tree, 1 - player, reach, reply, reply + 1, trail.histogram)
                if 2 * heaviest * trail.histogram[0, TOTAL] > threshold and not decided[reply]:
                    found = proposals, end, reply, arrivals, trail, endings
                    end = _propose_at(tables, tree, player, response, threshold, *found)
        first = tree.first_child[last]
    return end
