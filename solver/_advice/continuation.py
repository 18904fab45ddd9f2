"""Two strategies from a position on, with locks, and the exact best responses that respect them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dudo._agents.turns import History
from dudo._arrays import Doubles, RoundArrays
from dudo._engine.certificate import ROUNDING, best_response_values
from dudo._engine.strategy import Strategy
from dudo.games._internal import DUDO, NO_BID, Round

Choices = dict[int, Doubles]
"""Each action that some hand plays at a decision, with its probability by hand."""


@dataclass(frozen=True, eq=False)
class Continuation:
    """Payoffs are from -1 to 1, by hand, and summed over the other seat's `reach[hand]`."""

    start: History
    strategies: Sequence[Strategy]
    locks: dict[History, Choices]
    arrays: RoundArrays

    @property
    def round(self) -> Round:
        return self.strategies[0].round

    def choices(self, bids: History) -> Choices:
        strategy = self.strategies[len(bids) % 2]
        return self.locks.get(bids) or strategy.choices(strategy.find(list(bids)))

    def guarantee(self, seat: int, ranges: Sequence[Doubles]) -> float:
        """The seat's chance from the start, against a best response."""
        conceded = self.best_payoffs(1 - seat, self.start, ranges[seat]) @ ranges[1 - seat]
        return max(0.0, float(1 - conceded) / 2 - ROUNDING)

    def best_payoffs(self, seat: int, bids: History, reach: Doubles) -> Doubles:
        """What the seat makes from here by the best play that its locks allow."""
        opponent = self.strategies[1 - seat]
        if bids not in self._above_locks and (node := opponent.find(list(bids))) is not None:
            payoffs = best_response_values(opponent, self.arrays, node, len(bids), reach)
            return payoffs[: len(self.round.hands(seat))]
        if len(bids) % 2 != seat:
            parts = [self._after(seat, bids, a, reach * p) for a, p in self.choices(bids).items()]
        elif lock := self.locks.get(bids):
            parts = [p * self._after(seat, bids, a, reach) for a, p in lock.items()]
        else:
            parts = [np.max([*self.action_payoffs(seat, bids, reach).values()], axis=0)]
        total: Doubles = np.sum(parts, axis=0)
        return total

    def action_payoffs(self, seat: int, bids: History, reach: Doubles) -> dict[int, Doubles]:
        """The same after each legal action, for the seat to move."""
        legal = self.round.legal_actions(bids[-1] if bids else NO_BID)
        return {action: self._after(seat, bids, action, reach) for action in legal}

    def _after(self, seat: int, bids: History, action: int, reach: Doubles) -> Doubles:
        if action != DUDO:
            return self.best_payoffs(seat, (*bids, action), reach)
        bidder = (len(bids) - 1) % 2
        return self.arrays.showdown(seat, bidder, bids[-1], reach)[: len(self.round.hands(seat))]

    @cached_property
    def _above_locks(self) -> set[History]:
        """The biddings at or before a lock. Past them, the certificate's kernel takes over."""
        return {bids[:turn] for bids in self.locks for turn in range(len(bids) + 1)}
