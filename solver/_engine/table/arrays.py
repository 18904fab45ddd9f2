"""A round of three to six as the arrays that the kernels read.

All the players' hands are numbered in one run, so a hand's number also tells whose it is.

A round has several *endings* after each bid. Ending 0 is the challenge, ending 1 is a calza in
turn, and ending 1 + k is a calza by the k-th player who is asked out of turn.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, WIDTH, Doubles, Indices
from dudo._hands import held, prior
from dudo.games._internal import MAX_DICE, MAX_PLAYERS, Call, Outcome, Round, Table

CHALLENGE, CALZA = 0, 1
EXACT = MAX_PLAYERS * MAX_DICE
"""The place, in a row of payoffs, of a count that equals the bid."""

_MARGINS = np.arange(2 * EXACT + 2 * WIDTH) - EXACT

Worth = Callable[[Outcome], Doubles | list[float]]
"""The stakes: what an outcome is worth to each seat."""


class TableArrays(NamedTuple):
    """Bids are indexed by action, with 0 for "no bid yet". Faces count from 0."""

    dice: Indices  # [player]
    first_hand: Indices  # [player + 1]
    counts: Indices  # [hand], padded: how many of each face it holds, in `COUNT_BITS` each
    prior: Doubles  # [hand]
    face: NDArray[np.uint8]  # [bid]
    quantity: NDArray[np.int32]  # [bid]. It is -1 for a bid that nobody should doubt
    next_bid: NDArray[np.uint16]  # [player, bid, face]: the lowest raise on that face, or 0
    payoff: Doubles  # [player, bidder, ending, EXACT + count - quantity]

    def keeping(self, bids: list[int]) -> Self:
        """With only these bids, numbered afresh. Of each face's raises they must be one run."""
        number = np.zeros(len(self.face), np.uint16)
        number[bids] = range(len(bids))
        next_bid = np.ascontiguousarray(number[self.next_bid[:, bids]])
        return self._replace(face=self.face[bids], quantity=self.quantity[bids], next_bid=next_bid)


@lru_cache(maxsize=32)
def arrays_of(round: Round, first_seat: int = 0) -> TableArrays:
    """At the payoffs of a single round. Player 0 is the one in `first_seat`."""
    seats = np.roll(range(round.seats), -first_seat).tolist()
    counts = np.concatenate([held(round, seat).T for seat in seats])
    packed = np.sum(counts << COUNT_BITS * np.arange(round.sides), axis=1)
    face = np.array([0, *(bid.face - 1 for bid in round.ladder)], np.uint8)
    next_bid = np.zeros((round.seats, len(face), round.sides), np.uint16)
    for player, seat in enumerate(seats):
        for last, bid in enumerate([None, *round.ladder]):
            lowest = {each.face - 1: each for each in reversed(round.raises(bid, seat))}
            next_bid[player, last, list(lowest)] = [*map(round.action, lowest.values())]
    return TableArrays(
        np.array([round.dice[seat] for seat in seats], np.uint32),
        np.cumsum([0, *(len(round.hands(seat)) for seat in seats)], dtype=np.uint32),
        np.pad(packed, (0, len(packed) + WIDTH)).astype(np.uint32),
        np.concatenate([prior(round, seat) for seat in seats]),
        face,
        np.array([-1, *(bid.quantity for bid in round.ladder)], np.int32),
        next_bid,
        payoffs_of(round, partial(Outcome.returns, players=round.seats), first_seat),
    )


def payoffs_of(round: Round, worth: Worth, first_seat: int = 0) -> Doubles:
    """`TableArrays.payoff` for those stakes."""
    table, seats = Table.starting(round), round.seats
    calls = [(Call.DUDO, 1), *((Call.CALZA, 1 + k) for k in range(round.calza + round.asked))]
    margins = range(-MAX_DICE, MAX_DICE + 1)  # nobody can lose more dice than that
    by_seat = [
        [
            [worth(table.outcome(call, bidder, (bidder + after) % seats, m)) for m in margins]
            for call, after in calls
        ]
        for bidder in range(seats)
    ]
    payoff = np.moveaxis(np.array(by_seat), 3, 0)[
        ..., _MARGINS.clip(-MAX_DICE, MAX_DICE) + MAX_DICE
    ]
    return np.ascontiguousarray(np.roll(payoff, -first_seat, axis=(0, 1)), float)
