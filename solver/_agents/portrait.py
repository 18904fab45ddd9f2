"""A fitted person in a few habits, and in a player's words.

The weights mean nothing to a player. So a habit is that of the built-in person who, in the record's
own positions, would open as high, bluff as often or challenge as often as the fitted one.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dudo._agents.fitted import TYPICAL
from dudo._agents.likelihood import Evidence, Explanation
from dudo._agents.person import Person, habits_of
from dudo._arrays import Doubles
from dudo._hands import held, quantities_and_faces
from dudo.games._internal import DUDO, NO_BID

SCALES = {
    "opens_below": np.arange(100, -101, -1) / 10,
    "bluffs": np.array([0.0, 1.0]),
    "calls_at": np.arange(60, -41, -1) / 10,
    "jumps": np.array([0.0, 1.0]),
}
"""Each habit's values, in the order in which its total rises."""
USUAL = {**vars(Person()), "jumps": 0.0}  # for a habit that no move can show
FEWEST = 8  # moves that could show a habit, below which nothing is said of it
VAGUE = {"opens_below": 1.5, "bluffs": 0.6, "calls_at": 1.5, "jumps": 0.5}  # nor if this unsure
LATEST = 2.5  # dice above the average: whoever lets such bids pass hardly ever challenges


class Habit(NamedTuple):
    value: float
    lower: float
    upper: float
    occasions: float  # how many of the moves could show it


class Total(NamedTuple):
    """The opening quantities, bluffs, challenges or jumps in the record's positions."""

    fitted: float
    by_value: Doubles  # that of a built-in person, for each value on the habit's scale
    occasions: float

    @classmethod
    def sum_of(cls, parts: Iterable["Total"]) -> "Total":
        return cls._make(np.sum(each, axis=0) for each in zip(*parts, strict=True))

    def matched(self, habit: str, more: float = 0) -> float:
        """The value of the habit that gives the fitted total, plus `more`."""
        scale, curve = SCALES[habit], self.by_value
        if curve[-1] - curve[0] < 1e-6 and not more:
            return float(USUAL[habit])
        rising = curve + 1e-9 * np.arange(len(curve))
        value = float(np.interp(self.fitted + more, rising, scale))
        return math.inf if habit == "calls_at" and value == scale[0] else value


class Yardstick:
    """What the built-in people do in the situations of some evidence."""

    def __init__(self, evidence: Evidence) -> None:
        round, seat, faced = evidence.round, evidence.seat, evidence.last.tolist()
        habits, (self._quantity, face) = habits_of(round, seat), quantities_and_faces(round)
        self._openings = habits.opening_quantity(SCALES["opens_below"])  # [value, hand]
        self._challenges = np.zeros((len(SCALES["calls_at"]), len(faced), self._openings.shape[1]))
        # A bid can show a bluff only if the hand was seen, and had an honest bid. This is how often
        # a face that is picked at random is then one that the hand lacks.
        self._lacking = np.zeros(self._challenges.shape[1:])
        for row, last in enumerate(faced):
            honest, bluff = habits.raises(last)
            lacking = (bluff[: len(face)] * (held(round, seat)[face] == 0)).sum(axis=0)
            self._lacking[row] = lacking * honest.any(axis=0)
            if last != NO_BID:
                self._challenges[:, row] = habits.challenges(last, SCALES["calls_at"])
        self._telling = np.zeros_like(self._lacking)
        np.add.at(self._telling, evidence.situation, evidence.dealt[evidence.deal] == 0)
        self._telling *= self._lacking > 0

    def totals(self, explained: Explanation) -> list[Total]:
        """In the order of `SCALES`."""
        seen, visits, mean = explained.evidence, explained.visits, explained.mean
        lacks, jumps = (seen.features[..., list(TYPICAL).index(f)] for f in ("lacks", "jumps"))
        opening = visits * (seen.last == NO_BID)[:, None]
        facing, telling = visits - opening, self._telling
        bids = mean((np.arange(len(self._quantity)) != DUDO)[:, None])
        raises, at_random = (facing * bids).sum(), (telling * bids * self._lacking).sum()
        quantities = (opening * mean(self._quantity[:, None])).sum()
        bluffs = (telling * mean(lacks)).sum()
        return [
            Total(quantities, self._openings @ opening.sum(axis=0), opening.sum()),
            Total(bluffs, SCALES["bluffs"] * at_random, (telling * bids).sum()),
            Total(facing.sum() - raises, np.tensordot(self._challenges, facing), facing.sum()),
            Total((facing * mean(jumps)).sum(), SCALES["jumps"] * raises, raises),
        ]


def describe(habits: dict[str, Habit], who: str) -> list[str]:
    """A sentence for each habit. `who` is "they" or "you"."""
    topics = {
        "opens_below": (f"how high {who} open", _opening),
        "bluffs": (f"how often {who} bluff", _bluffing),
        "calls_at": (f"when {who} challenge", _challenging),
        "jumps": (f"how often {who} jump", _jumping),
    }
    sentences = []
    for name, (topic, words) in topics.items():
        habit = habits[name]
        clear = habit.upper - habit.lower <= VAGUE[name] or _is_endless(name, habit)
        if clear and habit.occasions >= FEWEST:
            sentences.append(f"{who.capitalize()} {words(habit)}.")
        else:
            sentences.append(f"There are too few moves to tell {topic}.")
    return sentences


def _is_endless(name: str, habit: Habit) -> bool:
    """Whether any larger value fits: the person always opens with one die, or never challenges."""
    if name == "opens_below":
        return bool(habit.upper == SCALES[name][0]) and habit.value - habit.lower <= VAGUE[name]
    return name == "calls_at" and habit.lower >= LATEST


def _opening(habit: Habit) -> str:
    if _is_endless("opens_below", habit):
        return "nearly always open with a bid of just one die"
    manner = "low, " if habit.value >= 1.25 else "high, " if habit.value <= 0.25 else ""
    return f"open {manner}{_from_average(-habit.value)} of the best face in hand"


def _bluffing(habit: Habit) -> str:
    if habit.value < 0.1:
        return "hardly ever bluff: a bid is on a face that is in hand"
    manner = "now and then" if habit.value < 0.3 else "often" if habit.value < 0.7 else "freely"
    return f"bluff {manner}: about {habit.value:.0%} of bids ignore the dice in hand"


def _challenging(habit: Habit) -> str:
    if _is_endless("calls_at", habit):
        return "hardly ever challenge"
    manner = "early, " if habit.value <= 0.6 else "late, " if habit.value >= 1.75 else ""
    return f"challenge {manner}once a bid is {_from_average(habit.value)}"


def _jumping(habit: Habit) -> str:
    if habit.value < 0.05:
        return "hardly ever jump: a raise is the lowest on its face"
    return f"jump in about {habit.value:.0%} of raises, bidding more dice than needed"


def _from_average(dice: float) -> str:
    if not (halves := round(2 * abs(dice))):
        return "about at the average"
    amount = {1: "half a die", 2: "one die"}.get(halves, f"{halves / 2:g} dice")
    return f"about {amount} {'above' if dice > 0 else 'below'} the average"
