"""The average rule, as bids and as a player. docs/rule-check.md puts it in words."""

from functools import cache
from math import floor

import numpy as np
from numpy.typing import NDArray

from dudo import odds
from dudo._tables import Doubles
from dudo.games._rules import DUDO, Bid, Hand, Round

THRESHOLDS = (1, 2)
"""The two readings of the advice: challenge a bid this far above the rounded-down average."""


class Rule:
    """What the rule says to one seat. Arrays go by hand."""

    def __init__(self, round: Round, seat: int) -> None:
        self.round, self.hands = round, round.hands(seat)
        counts = [[self._count(hand, face) for hand in self.hands] for face in self._faces]
        self.held = np.array([[count.held for count in row] for row in counts])
        self.average = np.array([[float(count.average) for count in row] for row in counts])
        self.rounded = np.array([[floor(count.average) for count in row] for row in counts])

        tame = np.array([face != round.wild_face for face in self._faces])[:, None]
        self.strongest = tame & (self.held == (self.held * tame).max(axis=0))  # [face, hand]
        faces = round.sides - np.argmax(self.strongest[::-1], axis=0)  # the highest of equals
        bids = (Bid(self.rounded[face - 1, hand], face) for hand, face in enumerate(faces))
        self.bid = np.array([round.action_ids.get(str(bid), 0) for bid in bids])
        """The rounded-down average on the strongest face, or 0 where that is no bid."""
        self.opening = np.where(self.bid, self.bid, [round.action_ids[f"1x{f}"] for f in faces])

    @property
    def _faces(self) -> range:
        return range(1, self.round.sides + 1)

    def _count(self, hand: Hand, face: int) -> odds.Count:
        round = self.round
        return odds.count(face, sum(round.dice), hand, rules=round.rules.name, sides=round.sides)

    def distance(self, bid: int) -> NDArray[np.int64]:
        """How far a bid is above the rounded-down average."""
        quantity, face = self.round.bid(bid)
        return np.asarray(quantity - self.rounded[face - 1])

    def moves(self, last: int, threshold: int) -> NDArray[np.int64]:
        """The one action that each hand takes after the bid `last`."""
        if not last:
            return self.opening
        raises = np.array(self.round.legal_actions(last)[1:])
        if not len(raises):
            return np.full(len(self.hands), DUDO)
        excess = [bid.quantity - self.average[bid.face - 1] for bid in map(self.round.bid, raises)]
        mildest = raises[np.argmin(np.round(excess, 9), axis=0)]
        raised = np.where(self.bid > last, self.bid, mildest)
        return np.where(self.distance(last) >= threshold, DUDO, raised)


@cache
def rule_for(round: Round, seat: int) -> Rule:
    return Rule(round, seat)


@cache
def rule_choices(round: Round, seat: int, threshold: int, last: int) -> dict[int, Doubles]:
    moves = rule_for(round, seat).moves(last, threshold)
    return {int(action): (moves == action).astype(float) for action in np.unique(moves)}
