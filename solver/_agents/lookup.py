"""A stored strategy, looked up at many nodes at once."""

import numpy as np

from dudo._agents.moves import Moves, spans
from dudo._agents.turns import Biddings
from dudo._arrays import Doubles, Integers, Mask
from dudo._engine.strategy import Strategy
from dudo.games._internal import DUDO

OFF_TREE = -1  # the node of a bidding that a strategy does not list
_ACTIONS = 256  # more than any round has, so that `node * _ACTIONS + action` is a unique key


class Lookup:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        parents = np.arange(len(strategy.action)).repeat(strategy.children)
        # One key for each node, and one above them all. They are sorted, as the tree is stored
        # level by level.
        keys = parents * _ACTIONS + strategy.action[1:]
        self._keys = np.concatenate([[0], keys, [len(strategy.action) * _ACTIONS]])

    def nodes(self, biddings: Biddings) -> Integers:
        nodes, highest = np.zeros(len(biddings), np.int64), len(self._strategy.round.ladder)
        for turn, bids in enumerate(biddings.T):
            wanted = nodes * _ACTIONS + bids if turn else np.maximum(bids, self._strategy.merged)
            found = self._keys.searchsorted(wanted)
            found[self._keys[found] != wanted] = OFF_TREE
            np.copyto(nodes, found, where=(bids > 0) & (bids <= highest))  # a pass has no node
        return nodes

    def moves(self, nodes: Integers, wanted: Mask) -> Moves:
        """All that it stores at these nodes, and the challenges of the other `wanted` hands."""
        listed = np.flatnonzero(nodes != OFF_TREE)
        place, child, hand, chance = stored_moves(self._strategy, nodes[listed], wanted.shape[1])
        stored = Moves(listed[place], hand, self._strategy.action[child].astype(np.int64), chance)
        unlisted = wanted.copy()
        unlisted[stored.position, hand] = False
        return Moves.joined([stored, Moves.sure(unlisted, DUDO)])


def stored_moves(
    tree: Strategy, nodes: Integers, hands: int
) -> tuple[Integers, Integers, Integers, Doubles]:
    """For each move stored at these nodes: its place among them, node, hand and probability."""
    parent, children = spans(tree.first_child[nodes], tree.children[nodes])
    child, sequences = spans(tree.first_sequence[children], tree.sequences[children])
    place = parent[child]
    hand = tree.hand[sequences].astype(np.int64)
    weight = tree.weight[sequences]
    decision = place * hands + hand
    return place, children[child], hand, weight / np.bincount(decision, weight)[decision]
