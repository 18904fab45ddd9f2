"""How a card's payoff against a fixed opponent changes with each of its probabilities."""

import numpy as np

from dudo._agents.agent import Agent
from dudo._agents.turns import Biddings, last_bids
from dudo._arrays import Integers
from dudo._evaluation.showdowns import Reals, Showdowns
from dudo.games._internal import DUDO, Round

_EXPLORED = 0.03  # a raise is sampled as if it were made at least this often


class Gradient:
    """An unbiased estimate, for a seat that plays `chances[last bid, action, hand]`.

    A bidding that is rarer than `rare` is followed only now and then, and weighted up to match.
    So the work does not grow with the size of the opponent's tree. A raise that is never made is
    never followed, and its slope is left at zero.
    """

    def __init__(
        self,
        round: Round,
        seat: int,
        chances: Reals,
        opponent: Agent,
        rare: float,
        random: np.random.Generator,
    ) -> None:
        self._chances, self._opponent, self._rare, self._random = chances, opponent, rare, random
        self._showdowns = Showdowns.of(round, seat, np.float32)
        self.slopes = np.zeros_like(chances)
        """[last bid, action, hand]"""
        start = np.zeros((1, 0), np.int64)
        own, other = self._showdowns.own_prior[None], self._showdowns.other_prior[None]
        values = (self._opponent_moves if seat else self._card_moves)(start, own, other)
        self.payoff = float(values[0] @ own[0])

    def _sample(self, masses: Reals) -> tuple[Integers, Reals]:
        """The indices that are followed, and the weight of each."""
        chance = np.minimum(1, masses / self._rare)
        kept = np.flatnonzero(self._random.random(len(chance)) < chance)
        return kept, (1 / chance[kept, None]).astype(np.float32)

    def _to_bidder(self, bid: int, other: Reals) -> Reals:
        values: Reals = other @ self._showdowns.pays[bid].T @ self._showdowns.holds[bid].T
        return values

    def _card_moves(self, biddings: Biddings, own: Reals, other: Reals) -> Reals:
        """[position, hand]: the card's counterfactual values where it is to move."""
        last = last_bids(self._opponent.round, biddings)
        values, masses = np.zeros_like(own), np.zeros((len(last), len(self._chances)))
        for bid, rows in _groups(last):
            challenge = -self._to_bidder(bid, other[rows])
            self.slopes[bid, DUDO] += (own[rows] * challenge).sum(axis=0)
            values[rows] = self._chances[bid, DUDO] * challenge
            raises = 1 + np.flatnonzero(self._chances[bid, 1:].any(axis=1))
            chances = self._chances[bid, raises]
            masses[rows[:, None], raises] = own[rows] @ (chances + _EXPLORED * (chances > 0)).T
        masses *= other.sum(axis=1)[:, None]
        position, action = np.nonzero(masses)
        kept, weight = self._sample(masses[position, action])
        if not len(kept):
            return values
        position, action = position[kept], action[kept]
        chances, own = self._chances[last[position], action], own[position]
        biddings = np.column_stack([biddings[position], action])
        later = self._opponent_moves(biddings, own * chances, other[position] * weight)
        by_move = self.slopes.reshape(-1, own.shape[1])
        _add_rows(by_move, last[position] * len(self._chances) + action, own * later)
        _add_rows(values, position, chances * later)
        return values

    def _opponent_moves(self, biddings: Biddings, own: Reals, other: Reals) -> Reals:
        """The same where the opponent is to move."""
        position, hand, action, probability = self._opponent.moves_after(biddings, other > 0)
        reach, size = other[position, hand] * probability, len(self._chances)
        values, challengers, ends = np.zeros_like(own), np.zeros_like(other), action == DUDO
        challengers[position[ends], hand[ends]] = reach[ends]
        for bid, rows in _groups(last_bids(self._opponent.round, biddings)):
            values[rows] = self._to_bidder(bid, challengers[rows])

        move = position * size + action
        masses = np.bincount(move, reach * ~ends, len(own) * size)
        made = np.flatnonzero(masses)
        kept, weight = self._sample(masses[made] * own.sum(axis=1)[made // size])
        if not len(kept):
            return values
        row = np.full(len(masses), len(kept))  # the spare last row takes what is not followed
        row[made[kept]] = np.arange(len(kept))
        onward = np.zeros((len(kept) + 1, other.shape[1]), np.float32)
        onward[row[move], hand] = reach
        parent, bids = np.divmod(made[kept], size)
        biddings = np.column_stack([biddings[parent], bids])
        _add_rows(values, parent, self._card_moves(biddings, own[parent], onward[:-1] * weight))
        return values


def _groups(bids: Integers) -> list[tuple[int, Integers]]:
    return [(bid, np.flatnonzero(bids == bid)) for bid in np.unique(bids).tolist()]


def _add_rows(target: Reals, indices: Integers, rows: Reals) -> None:
    """`target[indices] += rows`, where an index may repeat. numpy is fast at this only in 1D."""
    width = target.shape[1]
    np.add.at(target.ravel(), (indices[:, None] * width + np.arange(width)).ravel(), rows.ravel())
