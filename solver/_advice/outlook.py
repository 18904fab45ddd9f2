"""What the player to move knows, at any table, and the odds that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from dudo._arrays import Doubles
from dudo._hands import count_among, held
from dudo.games._internal import Bid, Bidding, Hand, Round


@dataclass(frozen=True, eq=False)
class Outlook:
    bidding: Bidding
    hand: Hand
    beliefs: Sequence[Doubles]
    """By seat: the chance of each of its hands, given its bids. The mover's own is not read."""

    @property
    def round(self) -> Round:
        return self.bidding.round

    @property
    def hidden(self) -> int:
        """How many dice the mover cannot see."""
        return sum(self.round.dice) - len(self.hand)

    def held(self, face: int) -> int:
        return self.round.count(self.hand, face)

    def needs(self, bid: Bid) -> int:
        """How many of the hidden dice must count for the bid to be true."""
        return max(0, bid.quantity - self.held(bid.face))

    def is_strong_in(self, face: int) -> bool:
        """Whether the hand holds more of this face than a hand of its size does on average."""
        return self.held(face) > count_among(self.round, len(self.hand), face).average

    def odds(self, bid: Bid) -> float:
        """The chance that the bid is true, by the mover's dice alone."""
        return float(count_among(self.round, self.hidden, bid.face).at_least(self.needs(bid)))

    def true(self, bid: Bid) -> float:
        """The chance that the bid is true, given the bidding too."""
        if not (needed := self.needs(bid)):
            return 1.0
        return min(1.0, float(self._hidden_counts[bid.face - 1][needed:].sum()))

    def exact(self, bid: Bid) -> float:
        """The chance that the bid is exactly right, given the bidding."""
        needed = bid.quantity - self.held(bid.face)
        if not 0 <= needed <= self.hidden:
            return 0.0
        return min(1.0, float(self._hidden_counts[bid.face - 1][needed]))

    def corners(self, bid: Bid) -> float:
        """The chance that the next player has no safe raise over this bid.

        A raise is safe if, by that player's dice alone, it is true at least half the time.
        """
        round, seat = self.round, (self.bidding.mover + 1) % self.round.seats
        counts, hidden = held(round, seat), sum(round.dice) - round.dice[seat]
        lowest = {each.face: each.quantity for each in reversed(round.raises(bid, seat))}
        safe = np.zeros(counts.shape[1], np.bool_)
        for face, quantity in lowest.items():
            safe |= counts[face - 1] + count_among(round, hidden, face).highest_even >= quantity
        return min(1.0, float(self.beliefs[seat] @ ~safe))

    @cached_property
    def _hidden_counts(self) -> list[Doubles]:
        """By face: the chance that 0, 1, … of the hidden dice count as it."""
        round, seat = self.round, self.bidding.mover
        return [hidden_counts(round, self.beliefs, seat, 1 + face) for face in range(round.sides)]


def hidden_counts(round: Round, beliefs: Sequence[Doubles], seat: int, face: int) -> Doubles:
    """The chance that 0, 1, … of the dice that the seat cannot see count as the face."""
    others = (other for other in range(round.seats) if other != seat)
    by_seat = (np.bincount(held(round, other)[face - 1], beliefs[other]) for other in others)
    return reduce(np.convolve, by_seat).astype(float)
