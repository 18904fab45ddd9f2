"""The kernels of a best response and its proposals, after `best_response` and `growth`."""

from typing import NamedTuple, Self

import cupy as cp
import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import Floats, Indices
from dudo._engine.best_response import NEGLIGIBLE, NEVER
from dudo._engine.cfr import ZERO
from dudo._engine.gpu.links import Links, infosets_after, moves_at, sum_after
from dudo._engine.gpu.payoffs import Payoffs, count_of, gain_of, showdown
from dudo._engine.growth import PROPOSAL
from dudo._engine.jit import inlined
from dudo._engine.subgame import COUNTS, TOTAL, KernelArrays
from dudo._engine.tree import Tree, children, has_children


class Response(NamedTuple):
    """One player's best response. Values are gains over challenging."""

    player: int
    payoffs: Payoffs  # at a decision, `gain` has the payoff of each face's ending
    ending: NDArray[np.uint8]  # [decision, face]: its lowest raise that is sure to be challenged
    called: Floats  # [decision, count]: the opponent's payoff if the player challenges
    answered: NDArray[np.int64]  # [row]: the player's nodes that have children
    row: Indices  # [node]: its row, if it is one of those
    values: Floats  # [row, hand]: the sum over the hand's next decisions of its best move's value
    advantage: Floats  # [infoset]: the value of its best move within the tree
    chosen: NDArray[np.bool_]  # [sequence]: whether it is that move
    missed: Floats  # [sequence]: how much of `values` needs a next move that the tree lacks

    @classmethod
    def blank(
        cls,
        arrays: KernelArrays,
        tree: Tree,
        player: int,
        nodes: NDArray[np.int64],
        payoffs: Payoffs,
    ) -> Self:
        """`nodes` are the player's. The deal always has a row, so that no array is empty."""
        childless = tree.first_child[nodes] == tree.first_child[nodes + 1]
        answered = nodes[~childless | (nodes == player)]
        row = cp.zeros(len(tree.bid), np.uint32)
        row[answered] = cp.arange(len(answered), dtype=np.uint32)
        return cls(
            player,
            payoffs,
            cp.empty(payoffs.gain.shape[:2], np.uint8),
            cp.empty((len(tree.bid), COUNTS), float32),
            answered,
            row,
            cp.empty((len(answered), arrays.counts.shape[1]), float32),
            cp.zeros(len(tree.decision), float32),
            cp.zeros(len(tree.hand), np.bool_),
            cp.zeros(len(tree.hand), float32),
        )


class Arrivals(NamedTuple):
    """Hands that make a node's bid, or will."""

    sequence: NDArray[np.int64]  # proposals are numbered on from the tree's last
    node: Indices
    hand: NDArray[np.uint16]
    weight: Floats  # how much the hand's getting there counts


class Proposals(NamedTuple):
    """The fields of `growth.PROPOSAL`, each as an array, since CuPy cannot sort or take records."""

    decision: Indices
    previous: Indices
    infoset: Indices
    node: Indices
    gain: Floats
    weight: Floats
    hand: NDArray[np.uint16]
    bid: NDArray[np.uint8]
    counts: Indices  # those of its hand

    @classmethod
    def blank(cls, count: int) -> Self:
        kinds = [*(PROPOSAL[name] for name in cls._fields[:-1]), np.uint32]
        return cls._make(cp.zeros(count, kind) for kind in kinds)


@inlined
def value_ending(
    item: int, arrays: KernelArrays, tree: Tree, decisions: NDArray[np.int64], response: Response
) -> None:
    """Fill `ending`, its payoff and `called`. An item is one face at one of `decisions`."""
    player, faces = response.player, response.ending.shape[1]
    decision, face = decisions[item // faces], item % faces
    last, histogram = tree.bid[decision], response.payoffs.histogram[decision]
    bid = arrays.next_bid[player, last, face]
    for node in children(tree, decision):
        if tree.bid[node] == bid and has_children(tree, node):
            bid = arrays.next_bid[player, bid, face]
    response.ending[decision, face] = bid
    for count in range(COUNTS):
        payoff = showdown(arrays, player, bid, histogram, count) if bid else NEVER
        response.payoffs.gain[decision, face, count] = payoff
        if face == arrays.face[last]:
            response.called[decision, count] = showdown(arrays, 1 - player, last, histogram, count)


@inlined
def _later(tree: Tree, response: Response, node: int, hand: int) -> float32:
    """What the hand gains after making `node`'s bid, by playing best."""
    return response.values[response.row[node], hand] if has_children(tree, node) else ZERO


@inlined
def _best_raise(
    arrays: KernelArrays, tree: Tree, response: Response, decision: int, hand: int
) -> tuple[float32, int]:
    """Its value and its bid."""
    counts, gain = arrays.counts[response.player, hand], response.payoffs.gain
    called = response.called[decision, count_of(counts, arrays.face[tree.bid[decision]])]
    best, best_bid = NEVER, 0
    for face in range(gain.shape[1]):
        value = gain[decision, face, count_of(counts, face)] + called
        if value > best:
            best, best_bid = value, response.ending[decision, face]
    for node in children(tree, decision):
        if has_children(tree, node):
            value = gain_of(gain, node, counts) + _later(tree, response, node, hand)
            if value > best:
                best, best_bid = value, tree.bid[node]
    return best, best_bid


@inlined
def value_hand(item: int, arrays: KernelArrays, tree: Tree, response: Response) -> None:
    """An item is one entry of `values`. Those of the deeper levels must be done."""
    hands, total = response.values.shape[1], ZERO
    row, hand = item // hands, item % hands
    for reply in children(tree, response.answered[row]):
        if response.payoffs.histogram[reply, TOTAL] > NEGLIGIBLE:
            total += max(_best_raise(arrays, tree, response, reply, hand)[0], ZERO)
    response.values[row, hand] = total


@inlined
def compare_with_tree(
    item: int, tree: Tree, links: Links, sequences: NDArray[np.int64], response: Response
) -> None:
    """Fill `missed` for one of `sequences`, and `advantage` and `chosen` for its next decisions."""
    arrival = sequences[item]
    hand, counts = tree.hand[arrival], tree.counts[arrival]
    for place in infosets_after(links, arrival):
        infoset = links.onward[place]
        best, choice = ZERO, 0
        for move in moves_at(links, infoset):
            sequence = links.moves[move]
            node = tree.node[sequence]
            value = gain_of(response.payoffs.gain, node, counts) + _later(
                tree, response, node, hand
            )
            if value > best:
                best, choice = value, sequence
        response.advantage[infoset] = best
        if choice:
            response.chosen[choice] = True
    later = _later(tree, response, tree.node[arrival], hand)
    response.missed[arrival] = later - sum_after(links, response.advantage, arrival)


@inlined
def _infoset_at(tree: Tree, links: Links, arrival: int, decision: int) -> int:
    """That of the hand which gets there by `arrival`, or 0 if it has no raise there."""
    if arrival < len(tree.hand):
        for place in infosets_after(links, arrival):
            infoset = links.onward[place]
            if tree.decision[infoset] == decision:
                return int(infoset)
    return 0


@inlined
def propose_after(
    item: int,
    arrays: KernelArrays,
    tree: Tree,
    links: Links,
    response: Response,
    arrivals: Arrivals,
    first_place: NDArray[np.int64],
    new: Proposals,
) -> None:
    """Put one arrival's best raise at each of its next decisions in `new`, from its `first_place`.

    Where the tree has that raise, the place stays blank.
    """
    arrival, hand, weight = arrivals.sequence[item], arrivals.hand[item], arrivals.weight[item]
    for offset, decision in enumerate(children(tree, arrivals.node[item])):
        infoset = _infoset_at(tree, links, arrival, decision)
        best, bid = _best_raise(arrays, tree, response, decision, hand)
        node, known = np.uint32(0), False
        for child in children(tree, decision):
            if tree.bid[child] == bid:
                node = np.uint32(child)
        if infoset:
            for move in moves_at(links, infoset):
                known |= tree.node[links.moves[move]] == node
        if bid and not known:
            place = first_place[item] + offset
            new.decision[place], new.previous[place] = decision, arrival
            new.infoset[place], new.node[place] = infoset, node
            new.hand[place], new.bid[place], new.weight[place] = hand, bid, weight
            new.counts[place] = arrays.counts[response.player, hand]
            new.gain[place] = (best - response.advantage[infoset]) * weight
