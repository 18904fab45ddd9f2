"""Shortcuts for the exact result of an agent that looks only at the last bid.

The walk would list every bidding that such an agent can make, though it treats most alike.
"""

import numpy as np

from dudo._agents.agent import BATCH, LastBidAgent
from dudo._agents.lookup import OFF_TREE, Lookup, stored_moves
from dudo._agents.moves import spans
from dudo._arrays import Doubles, Integers
from dudo._engine.strategy import Strategy
from dudo._evaluation.budget import Budget
from dudo._evaluation.showdowns import Showdowns
from dudo._hands import prior
from dudo.games._internal import DUDO, NO_BID


def between_last_bid_agents(opener: LastBidAgent, responder: LastBidAgent) -> float:
    """Down the ladder, for each pair of hands: neither agent remembers anything else."""
    showdowns = Showdowns.of(opener.round, 0)
    first, second = opener.table(0), responder.table(1)
    # The opener's payoffs, by who faces the bid: [bid, opener's hand, responder's hand].
    facing, faced = np.zeros((2, len(first), first.shape[2], second.shape[2]))
    for bid in range(len(first) - 1, -1, -1):
        faced[bid] = (pays := showdowns.holds[bid] @ showdowns.pays[bid]) * second[bid, DUDO]
        facing[bid] = -pays * first[bid, DUDO, :, None]
        for action in 1 + np.flatnonzero(first[bid, 1:].any(axis=1)):
            facing[bid] += first[bid, action, :, None] * faced[action]
        for action in 1 + np.flatnonzero(second[bid, 1:].any(axis=1)):
            faced[bid] += second[bid, action] * facing[action]
    return (1 + float(showdowns.own_prior @ facing[NO_BID] @ showdowns.other_prior)) / 2


class StoredAgainstLastBid:
    """Only the stored tree is visited. At first the stored strategy is taken to challenge every
    reply, and each of its raises then corrects that."""

    def __init__(self, strategy: Strategy, agent: LastBidAgent, time: Budget | None = None) -> None:
        self._tree, self._time = strategy, time or Budget()
        self._chances = chances = agent.table(1 - strategy.seat)
        self._played = np.asarray(chances.any(axis=2))
        self._showdowns = Showdowns.of(strategy.round, 1 - strategy.seat)
        own, other = prior(strategy.round, strategy.seat), prior(strategy.round, 1 - strategy.seat)
        size = len(chances)
        self._made = np.zeros((size, len(own), len(other)))  # [own bid, own hand, other hand]
        self._payoff = self._unvisited = 0.0
        self.moves = np.zeros((size, size, len(own)))
        """[last bid, action, hand]: how often in a round the stored strategy makes that move."""

        start = np.zeros(1, np.int64)
        if strategy.seat:
            self._made[NO_BID], bids = np.outer(own, other), np.array(strategy.round.openings)
            nodes = Lookup(strategy).nodes(bids[:, None])
            bids, nodes = bids[nodes != OFF_TREE], nodes[nodes != OFF_TREE]
            self._decide(nodes, bids, own[None], 0 * bids, other * chances[NO_BID, bids])
        else:
            self._decide(start, start, own[None], start, other[None])
        self._challenge_the_rest()
        wins = (1 + self._payoff) / 2
        self.bounds = max(0.0, wins - self._unvisited), min(1.0, wins + self._unvisited)
        """On the stored strategy's chance. They are equal unless the time ran out."""

    def _decide(
        self, nodes: Integers, last: Integers, own: Doubles, row: Integers, other: Doubles
    ) -> None:
        """Take in the raises at these nodes, where the reaches are `own[row]` and `other`."""
        mass, (size, _, hands) = other.sum(axis=1), self.moves.shape
        if self._time.spent:
            self._unvisited += float(own.sum(axis=1)[row] @ mass)
            return
        place, child, hand, probability = stored_moves(self._tree, nodes, hands)
        reach, bid = own[row[place], hand] * probability, self._tree.action[child].astype(np.int64)
        raised = np.flatnonzero((bid != DUDO) & (reach * mass[place] > 0))
        if not len(raised):
            return
        place, child, hand, bid = (each[raised] for each in (place, child, hand, bid))
        reach = reach[raised]
        np.add.at(
            self.moves.ravel(), (last[place] * size + bid) * hands + hand, reach * mass[place]
        )

        # Each raise forgoes a challenge.
        holds, pays = self._showdowns.holds, self._showdowns.pays
        held = np.zeros((len(nodes), holds.shape[2]))
        for each in np.unique(last[last != NO_BID]):
            facing = np.flatnonzero(last == each)
            held[facing] = other[facing] @ holds[each]
        self._payoff += float(np.einsum("i,ic,ic", reach, held[place], pays[last[place], :, hand]))

        # Merged openings lead to the same nodes, and the other seat forgets which it made.
        children, child = np.unique(child, return_inverse=True)
        own = np.zeros((len(children), hands))
        own[child, hand] = reach
        child, place = np.divmod(np.unique(child * len(nodes) + place), len(nodes))
        other = other[place]
        if len(place) > len(children):
            other = np.add.reduceat(other, np.searchsorted(child, np.arange(len(children))))
        self._reply(children, own, other)

    def _reply(self, nodes: Integers, own: Doubles, other: Doubles) -> None:
        """The same, at nodes where the stored strategy has just bid."""
        tree, bids = self._tree, self._tree.action[nodes]
        for bid in np.unique(bids):
            made = np.flatnonzero(bids == bid)
            hands = np.flatnonzero((making := own[made]).any(axis=0))
            self._made[bid, hands] += making[:, hands].T @ other[made]
        parents, children = spans(tree.first_child[nodes], tree.children[nodes])
        played = self._played[bids[parents], tree.action[children]]
        parents, children = parents[played], children[played]
        for first in range(0, len(children), 4 * BATCH):
            parent, child = (each[first : first + 4 * BATCH] for each in (parents, children))
            replies = tree.action[child].astype(np.int64)
            onward = self._chances[bids[parent], replies]
            onward *= other[parent]
            self._decide(child, replies, own, parent, onward)

    def _challenge_the_rest(self) -> None:
        holds, pays = self._showdowns.holds, self._showdowns.pays
        for bid, (made, chances) in enumerate(zip(self._made, self._chances, strict=True)):
            actions = np.flatnonzero(self._played[bid] & made.any())
            challenged = np.where(actions == DUDO, bid, actions)
            held = (chances[actions, :, None] * holds[challenged]).transpose(0, 2, 1)
            met = held.reshape(-1, made.shape[1]) @ made.T  # [(action, count), own hand]
            to_bidder = (met.reshape(-1, *pays.shape[1:]) * pays[challenged]).sum(axis=(1, 2))
            self._payoff += float(np.where(actions == DUDO, to_bidder, -to_bidder).sum())
            raises = actions[actions != DUDO]
            self.moves[raises, DUDO] += chances[raises] @ made.T
        self.moves[1:, DUDO] = np.maximum(self.moves[1:, DUDO] - self.moves[1:, 1:].sum(axis=1), 0)
