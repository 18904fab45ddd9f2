"""The exact best response to a table of followers, for a player who only wants to keep their die.

A follower never mixes, so all that the bidding says of one is a set of hands. Biddings that leave
the same sets are worked out once, which keeps six players within reach.
"""

from functools import cache, lru_cache

import numpy as np

from dudo._agents.rule import rule_for
from dudo._arrays import Doubles
from dudo._hands import held, prior
from dudo.games._internal import DUDO, NO_BID, Round

Possible = tuple[int, ...]
"""By seat: the hands that it may still hold, as the bits of a number."""

REMEMBERED = 50_000  # positions, at 2 kB each


def least_loss(round: Round, seat: int, threshold: int) -> float:
    """The seat's least chance of losing a die, when all the others follow the rule."""
    every = tuple((1 << len(round.hands(each))) - 1 for each in range(round.seats))
    return float(_Response(round, seat, threshold).loss(0, NO_BID, every) @ prior(round, seat))


class _Response:
    """Each loss goes by the responder's hand, and includes the others' chance of getting there."""

    def __init__(self, round: Round, seat: int, threshold: int) -> None:
        self._round, self._seat, self._threshold = round, seat, threshold
        self._held = held(round, seat)
        self.loss = lru_cache(REMEMBERED)(self._loss)
        self._hidden_counts = lru_cache(REMEMBERED)(self._convolve)
        self._counts, self._moves = cache(self._histogram), cache(self._hands_by_action)

    def _loss(self, mover: int, last: int, possible: Possible) -> Doubles:
        if mover == self._seat:
            return self._best_move(last, possible)
        round, total = self._round, np.zeros(self._held.shape[1])
        own_bid = last != NO_BID and (mover - 1) % round.seats == self._seat
        for action, hands in self._moves(mover, last).items():
            if left := hands & possible[mover]:
                after = (*possible[:mover], left, *possible[mover + 1 :])
                if action != DUDO:
                    total += self.loss((mover + 1) % round.seats, action, after)
                elif own_bid:
                    total += self._showdown(last, after)[0]
        if last != NO_BID and round.asked and not own_bid:  # a calza out of turn comes first
            below, _, above = self._showdown(last, possible)
            np.minimum(total, below + above, out=total)
        return total

    def _best_move(self, last: int, possible: Possible) -> Doubles:
        round, losses = self._round, []
        if last != NO_BID:
            below, exactly, above = self._showdown(last, possible)
            losses += [exactly + above, below + above] if round.calza else [exactly + above]
        following, hopeless = (self._seat + 1) % round.seats, set()
        for bid in round.raises(round.bid(last) if last != NO_BID else None, self._seat):
            if bid.face not in hopeless:
                losses.append(self.loss(following, action := round.action(bid), possible))
                if not possible[following] & ~self._moves(following, action).get(DUDO, 0):
                    hopeless.add(bid.face)  # every hand challenges it, and any higher one too
        return np.asarray(np.min(losses, axis=0))

    def _showdown(self, bid: int, possible: Possible) -> Doubles:
        """[3, hand]: the chances that the count is below the bid, exactly it, and above it."""
        quantity, face = self._round.bid(bid)
        fewer = self._hidden_counts(face, possible)
        needed = quantity - self._held[face - 1]
        below, up_to = fewer.take([needed, needed + 1], mode="clip")
        return np.array([below, up_to - below, fewer[-1] - up_to])

    def _convolve(self, face: int, possible: Possible) -> Doubles:
        """[count]: the chance that the others hold those hands, with fewer of the face in all."""
        exactly = np.ones(1)
        for seat, hands in enumerate(possible):
            if seat != self._seat:
                exactly = np.convolve(exactly, self._counts(seat, face, hands))
        return np.concatenate([[0], exactly.cumsum()])

    def _histogram(self, seat: int, face: int, hands: int) -> Doubles:
        dealt = [
            chance * (hands >> hand & 1) for hand, chance in enumerate(prior(self._round, seat))
        ]
        return np.bincount(held(self._round, seat)[face - 1], dealt).astype(float)

    def _hands_by_action(self, seat: int, last: int) -> dict[int, int]:
        found: dict[int, int] = {}
        actions = rule_for(self._round, seat).actions(last, self._threshold)
        for hand, action in enumerate(actions.tolist()):
            found[action] = found.get(action, 0) | 1 << hand
        return found
