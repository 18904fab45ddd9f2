"""Exact odds of a bid, for any table of up to 1,000 dice. Chances are fractions.

`dice` counts the whole table, one's own `hand` included. `wilds=False` plays without a wild face,
as in a palifico round; `exactly` is the chance that a calza is right.

Under `last-die-no-wilds`, a table that two players could hold is taken to be of two players.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import floor
from numbers import Real

from dudo.games._internal import MAX_DICE as MAX_HAND
from dudo.games._internal import (
    Dice,
    DudoError,
    checked_sides,
    count_dice,
    count_face,
    is_whole,
    parse_bid,
    parse_hand,
    parse_rules,
)

__all__ = ["MAX_DICE", "Count", "Odds", "count", "of_bid"]

MAX_DICE = 1000


@dataclass(frozen=True)
class Count:
    """How many dice on the table count as one face."""

    held: int
    hidden: int
    chance: Fraction
    """The chance that one hidden die counts."""

    @property
    def average(self) -> Fraction:
        """The mean of the count, with the dice held."""
        return self.held + self.hidden * self.chance

    def at_least(self, quantity: int) -> Fraction:
        """The chance that a bid of that quantity is true."""
        if not is_whole(quantity):
            raise DudoError(f"a quantity is a whole number, not {quantity!r}")
        ways = _ways_to_reach(self.hidden, self.chance)
        return Fraction(ways[min(max(int(quantity) - self.held, 0), self.hidden + 1)], ways[0])

    def exactly(self, quantity: int) -> Fraction:
        """The chance that the count is just that quantity."""
        return self.at_least(quantity) - self.at_least(int(quantity) + 1)

    @property
    def highest_even(self) -> int:
        """The highest quantity at 50% or better. A binomial's median is within 1 of its mean."""
        above = floor(self.average) + 1
        return above if self.at_least(above) >= Fraction(1, 2) else above - 1


@dataclass(frozen=True)
class Odds:
    """The chances that a bid is true and that it is exact, and the count of its face."""

    at_least: Fraction
    exactly: Fraction
    average: Fraction
    highest_even: int
    """The highest quantity that is true at least half the time."""


@lru_cache(maxsize=16)
def _ways_to_reach(hidden: int, chance: Fraction) -> list[int]:
    """For each k up to `hidden + 1`, in how many equally likely rolls at least k dice count."""
    hits, misses = chance.numerator, chance.denominator - chance.numerator
    ways = [hits**hidden]  # with every die counting, then one fewer, and so on
    for counting in range(hidden, 0, -1):
        ways.append(ways[-1] * counting * misses // ((hidden - counting + 1) * hits))
    return [*reversed(list(accumulate(ways))), 0]


def count(
    face: int,
    dice: int,
    hand: Dice = (),
    *,
    wilds: bool = True,
    rules: str = "perudo",
    sides: int = 6,
) -> Count:
    """The distribution of how many of `dice` dice count as `face`, given one's own `hand`."""
    sides = checked_sides(sides)
    if not is_whole(dice, 1, MAX_DICE):
        raise DudoError(f"the odds cover 1 to {MAX_DICE:,} dice, not {dice!r}")
    if not isinstance(face, Real) or face not in range(1, sides + 1):
        raise DudoError(f"no die shows {face!r}: the faces are 1 to {sides}")
    rule_set = parse_rules(rules)
    wild = rule_set.wild_face(sides)
    own = parse_hand(hand, sides, wild)
    if len(own) > dice:
        raise DudoError(f"a hand of {len(own)} cannot be part of a table of {count_dice(dice)}")
    fewer, more = sorted((len(own), dice - len(own)))
    if not wilds or (rule_set.last_die_no_wilds and fewer == 1 and more <= MAX_HAND):
        wild = None
    chance = Fraction(count_face(range(1, sides + 1), face, wild), sides)
    return Count(count_face(own, face, wild), int(dice) - len(own), chance)


def of_bid(
    bid: str,
    dice: int,
    hand: Dice = (),
    *,
    wilds: bool = True,
    rules: str = "perudo",
    sides: int = 6,
) -> Odds:
    """The odds of a bid such as "8x4" among `dice` dice, given one's own `hand`."""
    rule_set = parse_rules(rules)
    quantity, face = parse_bid(bid, rule_set.wild_face(checked_sides(sides)))
    if rule_set.last_die_no_wilds and is_whole(dice, 2, 3):  # whatever the hand
        wilds = False
    if quantity < 1:
        raise DudoError(f"{quantity}x{face} is no bid: the quantity starts at 1")
    table = count(face, dice, hand, wilds=wilds, rules=rules, sides=sides)
    return Odds(
        table.at_least(quantity), table.exactly(quantity), table.average, table.highest_even
    )
