"""A rule set as a value: one of five named ones, changed by any options (docs/rules.md).

Two rule sets are equal exactly when they describe one game, and then they have one `name`.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, cached_property
from itertools import combinations
from typing import Self


class Wild(Enum):
    NONE = auto()
    ONES = auto()
    HIGHEST = auto()


class WildBids(Enum):
    """Where a bid of k wild dice stands on the ladder."""

    NEVER = auto()
    IN_ORDER = auto()  # where its face puts it
    LOWEST = auto()  # below the other faces, whichever face is wild
    AFTER_DOUBLE = auto()  # just after the other bids of quantity 2k
    BEFORE_DOUBLE = auto()  # just before them


@dataclass(frozen=True)
class Rules:
    wild: Wild
    wild_bids: WildBids
    wild_opens: bool = True
    face_first: bool = False
    last_die_no_wilds: bool = False
    margin_stakes: bool = False
    winner_opens: bool = False
    # These four matter only while three or more players have dice.
    calza: bool = False
    calza_in_turn: bool = False
    palifico: bool = False
    palifico_change_face: bool = False

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def name(self) -> str:
        """The canonical spelling, which has the fewest options."""
        return _name(self)

    @property
    def for_two(self) -> "Rules":
        """The one rule set that stands for all those that two players cannot tell from this."""
        return _for_two(self)

    @cached_property
    def without_wilds(self) -> "Rules":
        """The rules of a round in which nothing is wild."""
        return _simplest(replace(self, wild=Wild.NONE))

    def wild_face(self, sides: int) -> int | None:
        return {Wild.NONE: None, Wild.ONES: 1, Wild.HIGHEST: sides}[self.wild]

    def may_bid(self, face: int, sides: int) -> bool:
        return face != self.wild_face(sides) or self.wild_bids is not WildBids.NEVER

    def may_open(self, face: int, sides: int) -> bool:
        return self.may_bid(face, sides) and (self.wild_opens or face != self.wild_face(sides))

    def height(self, quantity: int, face: int, sides: int) -> tuple[int, int]:
        """Orders the bids: a raise is any bid of a greater height."""
        if face == self.wild_face(sides):
            quantity, face = {
                WildBids.LOWEST: (quantity, 0),
                WildBids.AFTER_DOUBLE: (2 * quantity, sides + 1),
                WildBids.BEFORE_DOUBLE: (2 * quantity, 0),
            }.get(self.wild_bids, (quantity, face))
        return (face, quantity) if self.face_first else (quantity, face)

    def dice_lost(self, margin: int) -> int:
        """What the loser pays when the count exceeds the bid by `margin`, which may be negative."""
        return max(1, abs(margin)) if self.margin_stakes else 1


RULES = {
    "perudo": Rules(Wild.ONES, WildBids.AFTER_DOUBLE, wild_opens=False, calza=True, palifico=True),
    "no-ace-bids": Rules(Wild.ONES, WildBids.NEVER),
    "no-wilds": Rules(Wild.NONE, WildBids.NEVER),
    "openspiel": Rules(Wild.HIGHEST, WildBids.IN_ORDER),
    "bluff": Rules(Wild.HIGHEST, WildBids.BEFORE_DOUBLE, margin_stakes=True, winner_opens=True),
}

# A name lists its options in this order. Files are named by it, so add new options only at the end.
OPTIONS: dict[str, Callable[[Rules], Rules]] = {
    "open-ones": lambda rules: replace(rules, wild_opens=True),
    "ones-lowest": lambda rules: replace(rules, wild_bids=WildBids.LOWEST, wild_opens=True),
    "ones-before-double": lambda rules: replace(rules, wild_bids=WildBids.BEFORE_DOUBLE),
    "face-first": lambda rules: replace(rules, face_first=True),
    "last-die-no-wilds": lambda rules: replace(rules, last_die_no_wilds=True),
    "no-calza": lambda rules: replace(rules, calza=False),
    "no-palifico": lambda rules: replace(rules, palifico=False),
    "calza-in-turn": lambda rules: replace(rules, calza_in_turn=True),
    "calza": lambda rules: replace(rules, calza=True),
    "palifico": lambda rules: replace(rules, palifico=True),
    "palifico-change-face": lambda rules: replace(rules, palifico_change_face=True),
}

_CONTRADICTIONS = {
    ("ones-lowest", "ones-before-double"): "each puts the wild bids in another place",
    ("ones-before-double", "face-first"): "only one of them ranks bids by quantity first",
    ("no-calza", "calza-in-turn"): "there is no calza to call",
    ("no-palifico", "palifico-change-face"): "there is no palifico round",
    ("no-calza", "calza"): "choose one of them",
    ("no-palifico", "palifico"): "choose one of them",
    ("no-wilds", "ones-before-double"): "no face is wild",
    **{
        ("no-ace-bids", option): "ones are never bid"
        for option in ("open-ones", "ones-lowest", "ones-before-double")
    },
}

_NEEDS = {"calza-in-turn": "calza", "palifico-change-face": "palifico"}
"""Options that change a rule which some of the named sets lack."""


def contradiction(words: Collection[str]) -> str | None:
    """Why this name and these options cannot go together, if they cannot."""
    for (one, other), reason in _CONTRADICTIONS.items():
        if one in words and other in words:
            return f"{one} and {other} contradict each other: {reason}"
    for name in RULES.keys() & words:
        for option, rule in _NEEDS.items():
            if option in words and rule not in words and not getattr(RULES[name], rule):
                return f"{name} has no {rule} for {option} to change: add +{rule}"
    return None


def compose(name: str, options: Collection[str]) -> Rules:
    """The named rules with these options, which must hold no `contradiction`."""
    rules = RULES[name]
    for option in options:
        rules = OPTIONS[option](rules)
    return _simplest(rules)


def _simplest(rules: Rules) -> Rules:
    """Reset every field that has no effect, so that one game is one value."""
    if rules.wild is Wild.NONE:
        return replace(rules, wild_bids=WildBids.NEVER, wild_opens=True, last_die_no_wilds=False)
    if rules.face_first and rules.wild_bids in (WildBids.AFTER_DOUBLE, WildBids.BEFORE_DOUBLE):
        rules = replace(rules, wild_bids=WildBids.IN_ORDER)  # faces rank by their number
    if rules.wild is Wild.ONES and rules.wild_bids is WildBids.IN_ORDER:
        # Ones are then the lowest face, so no raise leads to them if no opening does.
        wild_bids = WildBids.LOWEST if rules.wild_opens else WildBids.NEVER
        return replace(rules, wild_bids=wild_bids, wild_opens=True)
    return rules


def _no_table(rules: Rules) -> Rules:
    return replace(
        rules, calza=False, calza_in_turn=False, palifico=False, palifico_change_face=False
    )


@cache
def _name(rules: Rules) -> str:
    return next(name for name, each in _spellings(rules) if each == rules)


@cache
def _for_two(rules: Rules) -> Rules:
    return next(each for _, each in _spellings(rules) if _no_table(each) == _no_table(rules))


def _spellings(like: Rules) -> Iterator[tuple[str, Rules]]:
    """Names with their rule sets, from the fewest options to the most.

    They use only the options that `like` already follows.
    """
    followed = [option for option, apply in OPTIONS.items() if _simplest(apply(like)) == like]
    for number in range(len(followed) + 1):
        for name in RULES:
            for options in combinations(followed, number):
                if not contradiction((name, *options)):
                    yield "+".join((name, *options)), compose(name, options)
