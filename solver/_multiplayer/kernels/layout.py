"""A round at a table, as the arrays that the kernels read.

In the kernels a move is a number: a bid counts up the ladder from 1, and the calls are 0 and below.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._tables import Doubles
from dudo.games._internal import (
    MAX_DICE,
    MAX_PLAYERS,
    Bid,
    Bidding,
    Call,
    Hand,
    Move,
    Round,
    count_face,
    hand_numbers,
)

Numbers = NDArray[np.int64]

DUDO, CALZA, PASS = 0, -1, -2
_CALLS = {DUDO: Call.DUDO, CALZA: Call.CALZA, PASS: Call.PASS}
_CALL_NUMBERS = {call: number for number, call in _CALLS.items()}

SAFE = 0.8
"""On each face, the bot skips the bids below the highest that is this often true by the odds."""


class Layout(NamedTuple):
    """Bid 0 stands for "no bid yet". Faces count from 0, and seats from the opener."""

    dice: Numbers  # [seat]
    calza: bool
    asked: int  # how many players may call calza out of turn after each bid
    palifico: bool
    total: int  # dice
    wild: int  # the wild face, or -1
    quantity: Numbers  # [bid]
    face: Numbers  # [bid]
    number: Numbers  # [face, quantity]: that bid, or 0
    next_bid: Numbers  # [bid, face]: the lowest legal raise on that face, or 0
    first_choice: Numbers  # [bid, face]: the lowest raise on it that the bot considers, or 0
    chance: Doubles  # [face]: that one die counts as it
    at_least: Doubles  # [face, dice, k]: the chance that k or more of so many dice count as it


@lru_cache(maxsize=256)
def layout_of(round: Round) -> Layout:
    arrays = _ladder_arrays(round)
    return Layout(np.array(round.dice), round.calza, round.asked, round.palifico, *arrays)


@lru_cache(maxsize=1024)
def _ladder_arrays(
    round: Round,
) -> tuple[int, int, Numbers, Numbers, Numbers, Numbers, Numbers, Doubles, Doubles]:
    """The fields of a `Layout` from `total` on."""
    total, sides, wild = sum(round.dice), round.sides, (round.wild_face or 0) - 1
    quantity, face = np.array([(0, 0), *((q, f - 1) for q, f in round.ladder)]).T.copy()
    number = np.zeros((sides, total + 2), np.int64)
    number[face, quantity] = np.arange(len(face))

    next_bid = np.zeros((len(face), sides), np.int64)
    for last, bid in enumerate((None, *round.ladder)):
        raises = round.raises(bid, 0)
        if bid and round.palifico:  # the networks never change the face
            raises = tuple(each for each in raises if each.face == bid.face)
        lowest = {each.face - 1: each for each in reversed(raises)}
        next_bid[last, list(lowest)] = [round.action(each) for each in lowest.values()]

    every_face = tuple(range(1, sides + 1))
    chance = np.array([round.count(every_face, each) / sides for each in every_face])
    at_least = np.array([_binomial_tails(each) for each in chance])
    safe = (at_least[:, total, 1:] >= SAFE).sum(axis=1)
    first_choice = np.maximum(next_bid, number[np.arange(sides), safe]) * (next_bid > 0)
    return total, wild, quantity, face, number, next_bid, first_choice, chance, at_least


@cache
def _binomial_tails(chance: float) -> Doubles:
    most = MAX_DICE * MAX_PLAYERS
    exactly = np.zeros((most + 1, most + 2))
    for dice, hits in zip(*np.tril_indices(most + 1), strict=True):
        exactly[dice, hits] = comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits)
    return exactly[:, ::-1].cumsum(axis=1)[:, ::-1]


def counts_of(round: Round, hands: Iterable[Hand]) -> Numbers:
    """[hand, face]: the dice that count as the face."""
    return np.array([_counts(hand, round.sides, round.wild_face) for hand in hands])


def counts_of_every_hand(round: Round, dice: int) -> Numbers:
    """The same, for all hands of that many dice in dictionary order."""
    return counts_of(round, hand_numbers(dice, round.sides))


@cache
def _counts(hand: Hand, sides: int, wild_face: int | None) -> tuple[int, ...]:
    return tuple(count_face(hand, face, wild_face) for face in range(1, sides + 1))


def bid_numbers(bidding: Bidding) -> Numbers:
    """The bids so far, with room for all that could follow."""
    round = bidding.round
    bids = np.zeros(len(round.ladder), np.int64)
    bids[: len(bidding.bids)] = [round.action(bid) for bid in bidding.bids]
    return bids


def number_of(round: Round, move: Move) -> int:
    return round.action(move) if isinstance(move, Bid) else _CALL_NUMBERS[move]


def move_of(round: Round, number: int) -> Move:
    return round.ladder[number - 1] if number > 0 else _CALLS[number]
