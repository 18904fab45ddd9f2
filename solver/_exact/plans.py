"""Strategies in sequence form, and the best response to one, in floats or in whole numbers."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo.games._internal import DUDO, NO_BID, Round, hand_chance

History = tuple[int, ...]
Plan = dict[History, NDArray[Any]]
"""A realisation plan: by hand, how often a seat holds it and makes its own bids of a bidding.

It lists the empty bidding, which stands for the deal, and biddings that end in a bid of the seat.
So `bidding[:-2]` is the seat's previous entry. What a hand does not spend on raises, it challenges.
"""
Sequences = dict[History, NDArray[np.bool_]]
"""For some biddings, which hands make the last bid."""


@lru_cache(maxsize=8)
def rolls(round: Round, seat: int) -> NDArray[np.int64]:
    """[hand]: in how many ways it can be rolled."""
    every = round.sides ** round.dice[seat]
    return np.array([int(every * hand_chance(hand, round.sides)) for hand in round.hands(seat)])


@lru_cache(maxsize=8)
def truth(round: Round, seat: int) -> NDArray[np.int8]:
    """[bid, the seat's hand, the other hand]: 1 if the bid is true. Row 0 is no bid, and is 0."""
    own, other = (
        np.array([[round.count(hand, bid.face) for hand in hands] for bid in round.ladder])
        for hands in (round.hands(seat), round.hands(1 - seat))
    )
    quantity = np.array([bid.quantity for bid in round.ladder])
    true = own[:, :, None] + other[:, None, :] >= quantity[:, None, None]
    return np.concatenate([np.zeros_like(true[:1]), true]).astype(np.int8)


def by_decision(biddings: Iterable[History]) -> defaultdict[History, list[History]]:
    """The biddings, grouped by what came before their last bid."""
    raises = defaultdict(list)
    for bidding in biddings:
        if bidding:
            raises[bidding[:-1]].append(bidding)
    return raises


class Response:
    """The best response to one seat's plan. It tries every legal action, in the whole game.

    It only adds, multiplies and compares, so it is exact if the plan holds Python's integers.
    """

    def __init__(self, round: Round, seat: int, plan: Plan) -> None:
        self.first_decisions = [b for b in plan if len(b) == 1] if seat == 0 else [()]
        self.answers: defaultdict[History, list[History]] = defaultdict(list)
        """For each of its decisions, the next ones: a raise of its own, and the plan's answer."""
        for bidding in plan:
            if len(bidding) > 1:
                self.answers[bidding[:-2]].append(bidding)
        self.values: dict[History, NDArray[Any]] = {}
        """At each decision, [action, hand]: how much of the plan it beats, or -1 if illegal."""
        self._round, self._plan = round, plan
        self._true = truth(round, 1 - seat).astype(plan[()].dtype)

        won = sum(self._decide(bidding) for bidding in self.first_decisions)
        own = rolls(round, 1 - seat).astype(plan[()].dtype)
        self.deals = own.sum() * plan[()].sum()
        self.lost = self.deals - own @ won
        """How many of those deals the plan wins."""

    def _decide(self, bidding: History) -> NDArray[Any]:
        """Fill `values[bidding]`, and return each hand's best."""
        reach, last = self._plan[bidding], bidding[-1] if bidding else NO_BID
        held = np.flatnonzero(reach)
        values = np.full(self._true.shape[:2], -1, reach.dtype)
        if bidding:
            if_challenged = self._true[last:, :, held] @ reach[held]
            values[DUDO], values[last + 1 :] = reach.sum() - if_challenged[0], if_challenged[1:]
        else:
            openings = list(self._round.openings)
            values[openings] = self._true[openings] @ reach
        for answer in self.answers[bidding]:  # this much of the plan raises instead of challenging
            values[answer[-2]] += self._decide(answer) - self._true[answer[-2]] @ self._plan[answer]
        self.values[bidding] = values
        best: NDArray[Any] = values.max(axis=0)
        return best
