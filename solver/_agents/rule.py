"""The average rule, as bids and as a player. docs/rule-check.md defines its terms."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from dudo._agents.agent import pure
from dudo._agents.model import ModelAgent
from dudo._agents.turns import legal_raises
from dudo._arrays import Doubles
from dudo._hands import held, hidden_count, quantities_and_faces
from dudo.games._internal import DUDO, NO_BID, Round

THRESHOLDS = (1, 2)
"""The two readings of the advice: challenge a bid this far above the rounded-down average."""


class Rule:
    """What the rule tells one seat to do. Bids are indexed by action, and faces from 0."""

    def __init__(self, round: Round, seat: int) -> None:
        self.round, self.hands = round, round.hands(seat)
        faces = range(1, round.sides + 1)
        quantity, self.face = quantities_and_faces(round)
        self._legal = legal_raises(round, seat)

        self.held = held(round, seat)
        """[face, hand]: the dice in hand that count as the face, wilds included."""
        unseen = [hidden_count(round, seat, face) for face in faces]
        average = self.held + [[float(count.average)] for count in unseen]
        rounded = self.held + [[int(count.average)] for count in unseen]
        self.excess = quantity[:, None] - average[self.face]
        """[bid, hand]: how far the bid is above the average."""
        self.distance = quantity[:, None] - rounded[self.face]
        """[bid, hand]: how far the bid is above the rounded-down average."""

        # Ranked by the dice held, and then by the face itself.
        ordinary = np.array([f - 1 for f in faces if f != round.wild_face])
        ranked = ordinary[np.argsort(self.held[ordinary], axis=0, kind="stable")]
        self.weakest, self.strongest = ranked[0], ranked[-1]  # [hand]: a face

        names = [f"{rounded[face, hand]}x{face + 1}" for hand, face in enumerate(self.strongest)]
        self.bid = np.array([round.action_ids.get(name, 0) for name in names])
        """[hand]: the rounded-down average on the strongest face, or 0 where that is no bid."""
        lowest = [round.action_ids[f"1x{face + 1}"] for face in self.strongest]
        self.opening = np.where(self.bid, self.bid, lowest)

    def actions(self, last: int, threshold: int) -> NDArray[np.int64]:
        """The one action that each hand takes after the bid `last`."""
        if last == NO_BID:
            return self.opening
        if not len(raises := np.flatnonzero(self._legal[last])):
            return np.full(len(self.hands), DUDO)
        # Rounded, so that float error cannot decide between bids that are equally far above.
        mildest = raises[np.argmin(np.round(self.excess[raises], 9), axis=0)]
        raised = np.where(self._legal[last, self.bid], self.bid, mildest)
        return np.where(self.distance[last] >= threshold, DUDO, raised)


@cache
def rule_for(round: Round, seat: int) -> Rule:
    return Rule(round, seat)


@dataclass(frozen=True)
class Follower:
    """The player who obeys the rule on every turn."""

    threshold: int

    def answer(self, round: Round, seat: int, last: int) -> Doubles:
        return pure(round, rule_for(round, seat).actions(last, self.threshold))


def follower(round: Round, threshold: int) -> ModelAgent:
    return ModelAgent(round, Follower(threshold))
