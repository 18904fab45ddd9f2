"""The oracle: following a best response down the tree, to find sequences that the tree lacks."""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, WIDTH, Floats, Indices
from dudo._engine.best_response import Endings, Response, value_endings
from dudo._engine.jit import inlined, kernel, subroutine
from dudo._engine.payoffs import showdown, sum_histograms
from dudo._engine.simd import store
from dudo._engine.subgame import TOTAL, KernelArrays
from dudo._engine.sweep import DOWN, Sweep, visits_of
from dudo._engine.tasks import NO_TICKET, Tasks, count_up, take, take_next
from dudo._engine.tree import START, Tree, children, has_children, sequences

RESPONSE_WEIGHT = float32(0.4)
"""How much the best response's own reach counts in a gain. The average strategy's is the rest.

With the average's alone, growth stalls: no hand would prepare for a bid that it does not make yet.
"""

SPARE_PROPOSALS = 4000  # there is room for this many more than the tree has sequences
MOST_PENDING = 500  # a thread publishes its proposals together, as threads slow each other there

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
    """What following a best response leaves behind. The threads share it."""

    followed: NDArray[np.bool_]  # [sequence]: whether the best response within the tree plays it
    newest: Indices  # [node]: the last proposal for it, or 0
    # The threads' proposals interleave, but those of one decision keep their order, and so the
    # rebuilt tree does not depend on the threads.
    proposals: Proposals
    end: NDArray[np.int64]  # [1]: of the proposals. Those past their room are only counted

    @classmethod
    def after(cls, earlier: int, room: Proposals, tree: Tree, followed: NDArray[np.bool_]) -> Self:
        """`room` starts with the `earlier` proposals."""
        proposals = room[: earlier + len(tree.hand) + SPARE_PROPOSALS]
        return cls(followed, np.zeros(len(tree.bid), np.uint32), proposals, np.array([earlier]))

    @staticmethod
    def room_for(tree: Tree) -> Proposals:
        """Enough for both players. Only what they use takes up memory."""
        room = np.empty(1 + 2 * (len(tree.hand) + SPARE_PROPOSALS), PROPOSAL)
        room[0] = 0
        return room

    @property
    def overflowed(self) -> bool:
        return bool(self.end[0] > len(self.proposals))


class Arrivals(NamedTuple):
    """One thread's scratch, for one node and then for each decision after it."""

    hands: Proposals  # those that get to the node, by `previous`, `weight` and `hand`
    pending: Proposals  # its proposals that are not on the trail yet
    infoset: Indices  # [hand]: its information set at a recent decision
    histogram: Floats  # [1, entry]: the opponent's reach at one decision
    challenged: Floats  # [bid, count]: the payoff there if that bid is challenged

    @classmethod
    def room_for(cls, arrays: KernelArrays) -> Self:
        hands, entries = arrays.counts.shape[1], arrays.histogram.shape[2]
        return cls(
            np.empty(hands, PROPOSAL),
            np.empty(MOST_PENDING + hands, PROPOSAL),
            np.zeros(hands, np.uint32),
            np.empty((1, entries), float32),
            np.empty((len(arrays.face), WIDTH), float32),
        )


@inlined
def _list_arrivals(
    tree: Tree,
    prior: Floats,
    reach: Floats,
    response: Response,
    threshold: float32,
    node: int,
    trail: Trail,
    arrivals: Proposals,
) -> int:
    """List the hands that make `node`'s bid, or will, and may miss a move after it."""
    count = 0
    for sequence in sequences(tree, node):
        hand = tree.hand[sequence]
        by_response = prior[hand] * float32(trail.followed[sequence])
        weight = reach[sequence] + RESPONSE_WEIGHT * (by_response - reach[sequence])
        if weight * response.missed[sequence] > threshold:
            arrival = arrivals[count]
            arrival["previous"], arrival["hand"], arrival["weight"] = sequence, hand, weight
            count += 1
    link = trail.newest[node]
    while link:
        arrivals[count] = trail.proposals[link]
        arrivals[count]["previous"] = len(tree.hand) + link
        link, count = trail.proposals[link]["sibling"], count + 1
    return count


@inlined
def _best_raise(
    arrays: KernelArrays,
    tree: Tree,
    response: Response,
    decision: int,
    hand: int,
    counts: int,
    challenged: Floats,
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
            value = challenged[bid, counts >> COUNT_BITS * arrays.face[bid] & 7]
            value += response.values[response.row[node], hand]
            best, best_bid = (value, bid) if value > best else (best, best_bid)
    return best, best_bid


@inlined
def _is_missing(tree: Tree, new: Proposals) -> bool:
    """Set a proposal's node. False if the tree has the move, and rounding made it look new."""
    new["node"] = 0
    for node in children(tree, int(new["decision"])):
        if tree.bid[node] == new["bid"]:
            if new["infoset"]:
                for sequence in sequences(tree, node):
                    if tree.hand[sequence] == new["hand"]:
                        return False
            new["node"] = node
    return True


@subroutine
def _publish(pending: Proposals, trail: Trail) -> None:
    number = count_up(trail.end, 0, len(pending))
    for new in pending[: max(0, len(trail.proposals) - number)]:
        if new["node"]:
            new["sibling"], trail.newest[new["node"]] = trail.newest[new["node"]], number
        trail.proposals[number] = new
        number += 1


@inlined
def _propose_at(
    arrays: KernelArrays,
    tree: Tree,
    player: int,
    response: Response,
    threshold: float32,
    decision: int,
    count: int,
    pending: int,
    arrivals: Arrivals,
    endings: Endings,
) -> int:
    """Propose a move at `decision` for those of the first `count` arrivals that gain by it.

    Takes and returns how many proposals are `pending`.
    """
    last, histogram, challenged = tree.bid[decision], arrivals.histogram, arrivals.challenged
    value_endings(arrays, tree, player, decision, histogram, 0, endings)
    store(challenged, last, showdown(arrays, 1 - player, last, histogram, 0))
    for node in children(tree, decision):
        store(challenged, tree.bid[node], showdown(arrays, player, tree.bid[node], histogram, 0))
    for infoset in range(tree.first_infoset[decision], tree.first_infoset[decision + 1]):
        arrivals.infoset[tree.hand[tree.previous[infoset]]] = infoset

    for new in arrivals.hands[:count]:
        hand, counts = new["hand"], arrays.counts[player, new["hand"]]
        infoset = arrivals.infoset[hand] * (tree.decision[arrivals.infoset[hand]] == decision)
        held = response.advantage[infoset]
        held -= challenged[last, counts >> COUNT_BITS * arrays.face[last] & 7]
        best, bid = _best_raise(arrays, tree, response, decision, hand, counts, challenged, endings)
        gain = (best - held) * new["weight"]
        if gain > threshold:
            new["decision"], new["infoset"], new["bid"], new["gain"] = decision, infoset, bid, gain
            arrivals.pending[pending] = new
            pending += _is_missing(tree, arrivals.pending[pending])
    return pending


@kernel
def propose(
    arrays: KernelArrays,
    tree: Tree,
    prior: Floats,
    reach: Floats,
    decided: NDArray[np.bool_],
    response: Response,
    threshold: float32,
    sweep: Sweep,
    tasks: Tasks,
    trail: Trail,
    arrivals: Arrivals,
    endings: Endings,
) -> None:
    """Put on the `trail` each of the responding player's missing moves that gains over `threshold`.

    `prior[hand]` is the player's range, and `reach[sequence]` is by the average strategies. No move
    is added where `decided[node]`.
    """
    ticket = take(tasks)
    while ticket != NO_TICKET:
        for number in visits_of(sweep, ticket):
            visit = sweep.visits[number]
            if visit[1] != DOWN:
                continue
            player, followed = int(np.int64(visit[0])), trail.followed
            first, end, pending = visit[2], visit[3], 0
            for sequence in range(tree.first_sequence[first], tree.first_sequence[end]):
                infoset = tree.infoset[sequence]
                chosen = (response.choice[infoset] == sequence) & followed[tree.previous[infoset]]
                followed[sequence] = chosen | (first <= START)
            for node in range(first, end):
                if not has_children(tree, node):
                    continue
                hands, histogram, heaviest = arrivals.hands, arrivals.histogram, float32(0)
                count = _list_arrivals(tree, prior, reach, response, threshold, node, trail, hands)
                if not count:
                    continue
                for arrival in hands[:count]:
                    heaviest = max(heaviest, arrival["weight"])
                for reply in children(tree, node):
                    sum_histograms(arrays, tree, 1 - player, reach, reply, reply + 1, histogram)
                    if 2 * heaviest * histogram[0, TOTAL] > threshold and not decided[reply]:
                        found = reply, count, int(pending), arrivals, endings
                        pending = _propose_at(arrays, tree, player, response, threshold, *found)
                    if pending > MOST_PENDING:
                        _publish(arrivals.pending[:pending], trail)
                        pending = 0
            _publish(arrivals.pending[:pending], trail)
        ticket = take_next(tasks)
