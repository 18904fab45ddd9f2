"""A point in the bidding, and what a policy says of the dice there. It needs no numba."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles, Integers, RoundArrays, round_arrays
from dudo._hands import held, prior
from dudo._policy.policy import Policy, profile_of
from dudo._policy.profile import Profile
from dudo.games._internal import DUDO, NO_BID, Round

LOOSENESS = 0.05
"""Softened beliefs assume this chance that a bid came from an imperfect player."""

RECKLESS = 0.02
"""That player jumps to a hopeless bid about this share as often as to a sure one. The lowest raise
on a face may be forced, so it says nothing of the odds."""


@dataclass(frozen=True)
class Position:
    """The public part of an information set: the bids so far. The mover's hand completes it.

    Arrays have an entry for each hand, in the order of `policy.hands`.
    """

    policy: Policy
    bids: tuple[int, ...] = ()

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.policy)

    @property
    def round(self) -> Round:
        return self.profile.round

    @property
    def seat(self) -> int:
        return len(self.bids) % 2

    @property
    def last_bid(self) -> int:
        return self.bids[-1] if self.bids else NO_BID

    @property
    def legal_actions(self) -> list[int]:
        return self.round.legal_actions(self.last_bid)

    @cached_property
    def arrays(self) -> RoundArrays:
        """The round's arrays, with the stakes that the mover's opponent is certified for."""
        return round_arrays(self.round, self.profile.stakes, 1 - self.seat)

    @cached_property
    def choices(self) -> dict[int, Doubles]:
        """The mover's stored strategy here: each action's probability, by hand."""
        return self.profile.choices(list(self.bids))

    @cached_property
    def reach(self) -> tuple[Doubles, Doubles]:
        """Each seat's reach probabilities: the chance of holding a hand and bidding like this."""
        if not self.bids:
            return self.prior(0), self.prior(1)
        return self.before.reach_after(self.last_bid)

    @cached_property
    def before(self) -> Self:
        return replace(self, bids=self.bids[:-1])

    def after(self, bid: int) -> Self:
        following = replace(self, bids=(*self.bids, bid))
        following.__dict__["before"] = self  # spares working the history out again
        return following

    def reach_after(self, bid: int) -> tuple[Doubles, Doubles]:
        moved = self.reach[self.seat] * self.choices.get(bid, 0)
        return (self.reach[0], moved) if self.seat else (moved, self.reach[1])

    def prior(self, seat: int) -> Doubles:
        return prior(self.round, seat)

    def counts(self, seat: int, face: int) -> Integers:
        counts: Integers = held(self.round, seat)[face - 1]
        return counts

    @property
    def holds_last_bid(self) -> NDArray[np.bool_]:
        """The mover's hands that make the last bid true by themselves."""
        if not self.bids:
            return np.zeros(len(self.prior(0)), np.bool_)
        quantity, face = self.round.bid(self.last_bid)
        return self.counts(self.seat, face) >= quantity

    @property
    def off_tree(self) -> bool:
        """Whether the mover's stored tree ends here, so that every hand challenges by default."""
        return list(self.choices) == [DUDO] and self.legal_actions != [DUDO]

    @property
    def merged(self) -> bool:
        """Whether the last bid is a low opening, which the stored responder takes for any other."""
        return len(self.bids) == 1 and self.last_bid <= self.profile.strategies[1].merged

    @cached_property
    def covered(self) -> NDArray[np.bool_]:
        """The mover's hands with which both players' stored strategies can get here."""
        return (self.reach[self.seat] > 0) & bool(self.reach[1 - self.seat].any())

    def belief(self) -> Doubles:
        """The mover's belief about the other hand, by Bayes' rule.

        It is softened instead if the stored opponent never bids like this.
        """
        reach = self.reach[1 - self.seat]
        return reach / reach.sum() if reach.any() else self.softened(1 - self.seat)

    def softened(self, seat: int) -> Doubles:
        """A belief about `seat`'s hand that allows for imperfect play, so rules no hand out."""
        if not self.bids:
            return self.prior(seat)
        belief = self.before.softened(seat)
        if self.before.seat != seat:
            return belief
        # An imperfect player bids a face in proportion to one more than their count of it.
        face = self.round.bid(self.last_bid).face
        loose = belief * (1 + self.counts(seat, face))
        if self.last_bid > self.arrays.next_bid[self.before.last_bid, face - 1]:
            loose *= RECKLESS + self.before.truth(self.last_bid, self.prior(1 - seat))
        exact = belief * self.before.choices.get(self.last_bid, 0)
        mixed: Doubles = LOOSENESS * loose / loose.sum() + (1 - LOOSENESS) * exact / (
            exact.sum() or 1
        )
        return mixed / float(mixed.sum())

    def count_chances(self, face: int, belief: Doubles) -> Doubles:
        """The chance that the opponent holds 0, 1, … dice that count as `face`."""
        other = 1 - self.seat
        return np.bincount(self.counts(other, face), belief, self.round.dice[other] + 1).astype(
            float
        )

    def truth(self, bid: int, belief: Doubles) -> Doubles:
        """For each of the mover's hands, the chance that `bid` is true."""
        quantity, face = self.round.bid(bid)
        at_least = np.append(np.cumsum(self.count_chances(face, belief)[::-1])[::-1], 0)
        needed = np.clip(quantity - self.counts(self.seat, face), 0, len(at_least) - 1)
        return np.where(needed == 0, 1, np.minimum(at_least[needed], 1))

    def ending(self, action: int, belief: Doubles) -> Doubles:
        """The mover's chance of winning if the round ends at once.

        It ends either because `action` is the challenge, or because that raise is challenged.
        """
        bidder, bid = (1 - self.seat, self.last_bid) if action == DUDO else (self.seat, action)
        return self.as_chances(self.arrays.showdown(self.seat, bidder, bid, belief))

    def as_chances(self, payoffs: Doubles) -> Doubles:
        return np.clip((1 + payoffs[: len(self.round.hands(self.seat))]) / 2, 0, 1)
