"""Dice and hands, the limits on them, and the error for input that cannot be used."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, inf, prod
from numbers import Integral

MAX_DICE = 5
MAX_PLAYERS = 6
MIN_SIDES, MAX_SIDES = 2, 9

Hand = tuple[int, ...]


class DudoError(ValueError):
    """Input that cannot be used. The message names the cause, in one line."""

    def __str__(self) -> str:
        return " ".join(super().__str__().splitlines())  # a quoted array or name may have several


def is_whole(number: object, least: float = -inf, most: float = inf) -> bool:
    """Whether this is an integer in that range. numpy's integers count."""
    return isinstance(number, Integral) and least <= int(number) <= most


def checked_sides(sides: int) -> int:
    if not is_whole(sides, MIN_SIDES, MAX_SIDES):
        raise DudoError(f"dice have {MIN_SIDES} to {MAX_SIDES} sides, not {sides!r}")
    return int(sides)


def checked_players(players: int) -> int:
    if not is_whole(players, 2, MAX_PLAYERS):
        raise DudoError(f"a table has 2 to {MAX_PLAYERS} players, not {players!r}")
    return int(players)


def count_face(dice: Iterable[int], face: int, wild_face: int | None) -> int:
    return sum(die in (face, wild_face) for die in dice)


@cache
def all_hands(dice: int, sides: int) -> tuple[Hand, ...]:
    """Every hand of that many dice, each sorted, in dictionary order."""
    return tuple(combinations_with_replacement(range(1, sides + 1), dice))


@cache
def hand_numbers(dice: int, sides: int) -> dict[Hand, int]:
    return {hand: number for number, hand in enumerate(all_hands(dice, sides))}


def hand_chance(hand: Hand, sides: int) -> Fraction:
    orders = factorial(len(hand)) // prod(map(factorial, Counter(hand).values()))
    return Fraction(orders, sides ** len(hand))
