"""Biddings as numbers, and whose turn it is after one, for two to six seats."""

from functools import cache, reduce

import numpy as np

from dudo._arrays import Integers, Mask
from dudo.games._internal import DUDO, NO_BID, Bidding, Call, Round

History = tuple[int, ...]
"""The actions so far. At a table they include each pass on a calza out of turn."""

Biddings = Integers
"""[position, turn]: histories after which the same seat moves. Shorter ones are padded with 0."""


def bidding_after(round: Round, history: History) -> Bidding:
    return reduce(Bidding.play, map(round.moves.__getitem__, history), Bidding(round))


def history_of(bidding: Bidding) -> History:
    """That of a bidding that is still open."""
    round, history = bidding.round, list[int]()
    for made, bid in enumerate(bidding.bids, start=1):
        passes = bidding.passes if made == len(bidding.bids) else round.asked
        history += [round.action(bid), *(round.action(Call.PASS) for _ in range(passes))]
    return tuple(history)


def histories(biddings: Biddings) -> list[History]:
    return [tuple(filter(None, row)) for row in biddings.tolist()]


def as_biddings(history: History) -> Biddings:
    return np.array([history], np.int64)


def mover(round: Round, history: History) -> int:
    return bidding_after(round, history).mover if round.asked else len(history) % round.seats


def seat_after(round: Round, biddings: Biddings) -> int:
    return mover(round, *histories(biddings[:1]))


def out_of_turn(round: Round, history: History) -> bool:
    """Whether the mover is only asked for a calza."""
    return bool(round.asked) and bidding_after(round, history).out_of_turn


def last_bid(round: Round, history: History) -> int:
    return next((action for action in reversed(history) if action <= len(round.ladder)), NO_BID)


def last_bids(round: Round, biddings: Biddings) -> Integers:
    found: Integers = biddings.max(axis=1, initial=NO_BID, where=biddings <= len(round.ladder))
    return found


@cache
def goes_on(round: Round) -> Mask:
    """[action]: whether the round continues after it."""
    return np.array([move not in (Call.DUDO, Call.CALZA) for move in round.moves])


@cache
def legal_raises(round: Round, seat: int) -> Mask:
    """[last bid, bid]: the bids that the seat may make."""
    legal = np.zeros((len(round.ladder) + 1, len(round.moves)), np.bool_)
    for last, row in enumerate(legal):
        row[round.legal_actions(last, seat)] = True
    legal[:, DUDO] = False
    return legal[:, : len(legal)]
