"""The model that is fitted to a person: a softmax over plain features of each legal move.

Every feature depends on the hand only through how many of its dice count for the move's face, which
for a challenge is that of the last bid.

- A challenge is scored by a constant, the bid's plain odds, its excess over the average, and
  whether it is sure.
- Any bid: its plain odds, whether it is impossible, the dice held of its face, and whether there
  are none.
- A raise: whether and how far it jumps past the lowest bid on its face, whether it keeps the face,
  and how many faces are cheaper.
- An opening: the dice held, its excess over the average and the square of that, and how many faces
  are cheaper.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from dudo._agents.turns import legal_raises
from dudo._arrays import Doubles, Integers, Mask
from dudo._hands import held, hidden_count, quantities_and_faces
from dudo.games._internal import DUDO, NO_BID, Round

# A fitted player's name lists its weights in this order, and saved policies keep such names.
TYPICAL = {
    "challenge": 0.2,
    "challenge odds": -0.6,
    "challenge excess": 1.6,
    "challenge sure": -1.3,
    "odds": 1.7,
    "impossible": -2.3,
    "held": 0.4,
    "lacks": -0.4,
    "jumps": 0.4,
    "jump size": -1.2,
    "keeps face": 0.3,
    "skips faces": -0.7,
    "opening held": -0.5,
    "opening excess": -0.6,
    "opening spread": -2.7,
    "opening face": -0.3,
}
"""Each feature's weight for a typical person: a rounded fit to the matches between people that are
published in JoeyLicht/Liars-Dice on GitHub."""

HEAVIEST = 15.0  # no weight is larger, so that no chance is too small for a float
FAR = 6  # dice: bids that are further than this from the average are alike


class Choices(NamedTuple):
    """What a seat may do after one bid. Calza is left out, since the model never calls it."""

    legal: Mask  # [action]
    face: Integers  # [action]
    features: Doubles  # [action, dice in hand that count for the face, feature]


@dataclass(frozen=True)
class FittedPerson:
    weights: tuple[float, ...]

    def answer(self, round: Round, seat: int, last: int) -> Doubles:
        legal, face, features = choices(round, seat, last)
        actions = np.flatnonzero(legal)
        scores = (features @ self.weights)[actions[:, None], held(round, seat)[face[actions]]]
        odds = np.exp(scores - scores.max(axis=0))
        chances = np.zeros((len(round.moves), odds.shape[1]))
        chances[actions] = odds / odds.sum(axis=0)
        return chances


def choices(round: Round, seat: int, last: int) -> Choices:
    (quantity, face), (odds, excess) = quantities_and_faces(round), _plain_odds(round, seat)
    raises, count = legal_raises(round, seat)[last], np.arange(round.dice[seat] + 1)
    # The lowest legal bid on each face, and how many faces can be bid more cheaply than each.
    lowest = np.full(round.sides, len(raises) - 1)
    np.minimum.at(lowest, face[raises], np.flatnonzero(raises))
    cheaper = (lowest[:, None] > lowest).sum(axis=1)[face, None]

    found = {"odds": odds, "impossible": odds == 0, "held": count, "lacks": count == 0}
    if last == NO_BID:
        found["opening excess"], found["opening spread"] = excess, excess**2 / 4
        found["opening held"], found["opening face"] = count, cheaper
    else:
        jump = (quantity - quantity[lowest[face]])[:, None]
        found["jumps"], found["jump size"] = jump > 0, jump
        found["keeps face"], found["skips faces"] = (face == face[last])[:, None], cheaper
    challenge = {
        "challenge": 1,
        "challenge odds": odds[last],
        "challenge excess": excess[last],
        "challenge sure": odds[last] == 1,
    }
    features = np.zeros((*odds.shape, len(TYPICAL)))
    for column, name in enumerate(TYPICAL):
        features[:, :, column] = found.get(name, 0)
        features[DUDO, :, column] = challenge.get(name, 0)
    challenging = np.arange(len(raises)) == DUDO
    legal = raises | challenging & (last != NO_BID)
    return Choices(legal, np.where(challenging, face[last], face), features)


@cache
def _plain_odds(round: Round, seat: int) -> tuple[Doubles, Doubles]:
    """[bid, count in hand] each: the chance that it is true, and its excess over the average."""
    (quantity, face), hidden = quantities_and_faces(round), sum(round.dice) - round.dice[seat]
    counts = [hidden_count(round, seat, each + 1) for each in range(round.sides)]
    at_least = np.array([[float(each.at_least(k)) for k in range(hidden + 2)] for each in counts])
    needed = quantity[:, None] - np.arange(round.dice[seat] + 1)
    excess = needed - np.array([float(each.average) for each in counts])[face, None]
    return at_least[face[:, None], needed.clip(0, hidden + 1)], excess.clip(-FAR, FAR)
