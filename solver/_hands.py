"""A seat's hands as arrays, for two to six seats. Bids go by action, and faces count from 0."""

from fractions import Fraction
from functools import cache

import numpy as np

from dudo._arrays import Doubles, Integers, Mask
from dudo.games._internal import Round, hand_chance
from dudo.odds import Count


def every_hand(round: Round, seat: int) -> Mask:
    return np.ones(len(round.hands(seat)), np.bool_)


@cache
def prior(round: Round, seat: int) -> Doubles:
    """[hand]: the chance of being dealt it."""
    return np.array([float(hand_chance(hand, round.sides)) for hand in round.hands(seat)])


@cache
def held(round: Round, seat: int) -> Integers:
    """[face, hand]: the dice in hand that count as the face, wilds included."""
    faces = range(1, round.sides + 1)
    return np.array([[round.count(hand, face) for hand in round.hands(seat)] for face in faces])


@cache
def quantities_and_faces(round: Round) -> tuple[Integers, Integers]:
    """[bid] each, with zeros for `NO_BID`."""
    quantity, face = np.array([(0, 1), *round.ladder]).T
    return quantity, face - 1


def count_among(round: Round, dice: int, face: int) -> Count:
    """How many of that many unseen dice count as the face, which is from 1 here."""
    return Count(0, dice, Fraction(round.sides_counting(face), round.sides))


def hidden_count(round: Round, seat: int, face: int) -> Count:
    """The same, among the dice that the seat cannot see."""
    return count_among(round, sum(round.dice) - round.dice[seat], face)
