"""Models of how people play: low openings, and small raises that are mostly honest.

docs/agents.md gives their habits. The chance of a challenge goes from 0 to 1 over a die and a half.
With no held face to raise on, a person bluffs anyway, or challenges if they never bluff. They are
made up: `fitted` has the model of real people.
"""

import math
from dataclasses import dataclass
from functools import cache
from numbers import Real

import numpy as np

from dudo._agents.rule import rule_for
from dudo._agents.turns import legal_raises
from dudo._arrays import Doubles, Mask
from dudo.games._internal import DUDO, NO_BID, DudoError, Round, quoted

DOUBT = 1.5  # dice, over which a challenge goes from never to always
TASTE = 0.4  # dice: an honest bid that is this much further above its average is e times rarer
LEAST_SHARE = 0.05  # an honest bid is not made if it is this much rarer than the favourite


@dataclass(frozen=True)
class Person:
    """A model of a player, for any round. The *average* of a face counts the player's own dice."""

    opens_below: float = 2.0
    """How many dice below the average of its best face it opens."""
    bluffs: float = 0.15
    """The share of its bids whose face it picks at random, whatever it holds."""
    calls_at: float = 1.25
    """It challenges half of the bids that are this many dice above the average."""

    def __post_init__(self) -> None:
        ranges = {"opens_below": (-10, 10), "bluffs": (0, 1), "calls_at": (-10, math.inf)}
        for name, (least, most) in ranges.items():
            value = getattr(self, name)
            if not (isinstance(value, Real) and least <= float(value) <= most):
                raise DudoError(
                    f"{name.replace('_', '-')} must be a number from {least} to {most}, "
                    f"not {quoted(value)}"
                )
            object.__setattr__(self, name, float(value))

    def answer(self, round: Round, seat: int, last: int) -> Doubles:
        habits = habits_of(round, seat)
        honest, bluff = habits.openings(self.opens_below) if last == NO_BID else habits.raises(last)
        # A hand with no honest raise bluffs, unless this person never does.
        stuck = ~honest.any(axis=0)
        share = np.where(stuck, float(self.bluffs > 0), self.bluffs)
        chances: Doubles = (1 - share) * honest + share * bluff
        if last != NO_BID:
            challenge = np.where(chances.any(axis=0), habits.challenges(last, self.calls_at), 1)
            chances *= 1 - challenge
            chances[DUDO] = challenge
        return chances


class Habits:
    """The parts of the model for one seat. Bids come as a pair of [action, hand] tables: the
    probabilities of an honest bid, which is on a face that the hand holds, and those of a bluff."""

    def __init__(self, round: Round, seat: int) -> None:
        self._round, self._rule = round, rule_for(round, seat)
        self._hidden, self._legal = sum(round.dice) - round.dice[seat], legal_raises(round, seat)
        self._ordinary = [face for face in range(round.sides) if face + 1 != round.wild_face]
        ones = [round.action_ids[f"1x{face + 1}"] for face in self._ordinary]
        self._average = 1 - self._rule.excess[ones]  # [ordinary face, hand]
        self._shape = len(round.moves), len(round.hands(seat))

    def challenges(self, last: int, calls_at: float | Doubles) -> Doubles:
        """[..., hand]: the probability of challenging the bid `last`, for each `calls_at[...]`."""
        excess, (quantity, face) = self._rule.excess[last], self._round.bid(last)
        missing, level = quantity - self._rule.held[face - 1], np.expand_dims(calls_at, -1)
        chance: Doubles = np.clip(0.5 + (excess - level) / DOUBT, 0, 1)
        chance[..., missing > self._hidden] = level < math.inf
        chance[..., missing <= 0] = 0
        return chance if self._legal[last].any() else np.ones_like(chance)

    def raises(self, last: int) -> tuple[Doubles, Doubles]:
        """Each is the lowest raise on its face."""
        honest, bluff = np.zeros((2, *self._shape))
        if len(legal := np.flatnonzero(self._legal[last])):
            faces, first = np.unique(self._rule.face[legal], return_index=True)
            bids, ordinary = legal[first], np.isin(faces, self._ordinary)
            honest[bids] = _favouring(-self._rule.excess[bids], self._rule.held[faces] > 0)
            random = bids[ordinary] if ordinary.any() else bids
            bluff[random] = 1 / len(random)
        return honest, bluff

    def opening_quantity(self, below: float | Doubles) -> Doubles:
        """[..., hand]: its mean, for each `below[...]`."""
        wanted: Doubles = self._average.max(axis=0) - np.expand_dims(below, -1)
        return np.clip(wanted, 1, sum(self._round.dice)).round(9)

    def openings(self, below: float) -> tuple[Doubles, Doubles]:
        """A quantity that is not whole is rounded up or down at random, in proportion."""
        ids, faces = self._round.action_ids, self._ordinary
        most, wanted = sum(self._round.dice), self.opening_quantity(below)
        honest, bluff = np.zeros((2, *self._shape))
        favoured = _favouring(self._average, self._rule.held[faces] > 0)
        for quantity in range(1, most + 1):
            bids = [ids[f"{quantity}x{face + 1}"] for face in faces]
            share = np.maximum(1 - abs(wanted - quantity), 0)
            honest[bids], bluff[bids] = share * favoured, share / len(faces)
        return honest, bluff


def _favouring(merit: Doubles, held: Mask) -> Doubles:
    """[choice, hand]: probabilities of the choices that are held, falling off with the merit."""
    weight = np.exp(merit / TASTE) * held
    weight[weight < LEAST_SHARE * weight.max(axis=0)] = 0
    shares: Doubles = weight / np.where(held.any(axis=0), weight.sum(axis=0), 1)
    return shares


@cache
def habits_of(round: Round, seat: int) -> Habits:
    return Habits(round, seat)
