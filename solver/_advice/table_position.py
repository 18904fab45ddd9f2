"""A point in the bidding at a table: what the bids say of each hand, and what is at stake."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from dudo._advice.position import LOOSENESS
from dudo._agents.hands import held, prior
from dudo._agents.names import built_in
from dudo._match.estimate import win_chances
from dudo._tables import Doubles
from dudo.games._internal import NO_BID, Bidding, Outcome, Round, Table

Prize = Literal["round", "match"]

BLUFFING = 0.7
"""A player is taken to bid a face in proportion to this, plus the dice that they hold of it."""


@dataclass(frozen=True)
class TablePosition:
    bidding: Bidding
    prize: Prize = "match"
    opponent: str | None = None
    """A built-in player, as whose the bids of everyone but `reader` are read."""
    reader: int | None = None
    share: float = 1
    """Of the usual work, for its re-solve."""

    @property
    def round(self) -> Round:
        return self.bidding.round

    @cached_property
    def beliefs(self) -> list[Doubles]:
        """By seat: the chance of each of its hands, given its bids. It rules no hand out."""
        round, actions = self.round, self.bidding.actions
        agent = built_in(self.opponent, round) if self.opponent else None
        beliefs = [prior(round, seat) for seat in range(round.seats)]
        for turn, (last, bid) in enumerate(zip((NO_BID, *actions), actions, strict=False)):
            seat = turn % round.seats
            belief = beliefs[seat] * (BLUFFING + held(round, seat)[round.bid(bid).face - 1])
            if agent and seat != self.reader:
                theirs = beliefs[seat] * agent.answer(seat, last)[bid]
                belief = LOOSENESS * belief / belief.sum()
                belief += (1 - LOOSENESS) * theirs / (theirs.sum() or 1)
            beliefs[seat] = belief / belief.sum()
        return beliefs

    def worth(self, outcome: Outcome) -> Doubles:
        """By seat: its chance of winning the match, or its payoff in the round from 0 to 1."""
        if self.prize == "round":
            return np.array([(1 + each) / 2 for each in outcome.returns(self.round.seats)])
        return win_chances(Table.starting(self.round).after(outcome))

    @cached_property
    def _losses(self) -> Doubles:
        """[the seat that loses a die, seat]: `worth`."""
        return np.array([self.worth(Outcome(seat, -1, seat)) for seat in range(self.round.seats)])

    @property
    def if_spared(self) -> Doubles:
        """By seat: its mean `worth` if another seat loses a die."""
        spared: Doubles = self._losses.sum(axis=0) - self._losses.diagonal()
        return spared / (self.round.seats - 1)

    @property
    def stakes(self) -> Doubles:
        """By seat: how much less it is worth to lose a die than to be spared."""
        return self.if_spared - self._losses.diagonal()
