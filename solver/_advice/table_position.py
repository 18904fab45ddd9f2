"""A point in the bidding at a table: what the bids say of each hand, and what is at stake."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from dudo._advice.outlook import hidden_counts
from dudo._advice.position import LOOSENESS
from dudo._agents.hands import held, prior
from dudo._agents.names import built_in
from dudo._match.estimate import win_chances
from dudo._tables import Doubles
from dudo.games._internal import NO_BID, Bidding, Call, Outcome, Round, Table

Prize = Literal["round", "match"]


class Reading(NamedTuple):
    """How likely a player is taken to be to make a bid with each hand, up to a common factor.

    It is (`bluffing` + the dice held of the face) * (`daring` + the chance that it is true).
    `scripts/fit_table.py` fits the two to solved rounds.
    """

    bluffing: float = 5.5
    daring: float = 0.22


@dataclass(frozen=True)
class TablePosition:
    bidding: Bidding
    prize: Prize = "match"
    opponent: str | None = None
    """A built-in player, as whose the bids of everyone but `reader` are read."""
    reader: int | None = None
    share: float = 1
    """Of the usual work, for its re-solve."""
    reading: Reading = field(default_factory=Reading)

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
            quantity, face = round.bid(bid)
            own, hidden = held(round, seat)[face - 1], hidden_counts(round, beliefs, seat, face)
            true = np.append(np.cumsum(hidden[::-1])[::-1], 0).take(quantity - own, mode="clip")
            belief = beliefs[seat] * (self.reading.daring + true)
            if last == NO_BID or not round.keeps_face(seat):
                belief *= self.reading.bluffing + own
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

    def calza_payoffs(self) -> Doubles:
        """[hand]: the mover's `worth` after calling calza, less `if_spared`, in `stakes`."""
        round, seat, (quantity, face) = self.round, self.bidding.mover, self.bidding.bids[-1]
        hidden = np.pad(hidden_counts(round, self.beliefs, seat, face), 1)
        exact = hidden.take(1 + quantity - held(round, seat)[face - 1], mode="clip")
        right = Table.starting(round).outcome(Call.CALZA, self.bidding.bidder, seat, 0)
        payoffs: Doubles = (
            exact * (self.worth(right) - self._losses[seat])[seat] / self.stakes[seat]
        )
        return payoffs - 1

    @cached_property
    def _losses(self) -> Doubles:
        """[the seat that loses a die, seat]: `worth`."""
        return np.array([self.worth(Outcome(seat, -1, seat)) for seat in range(self.round.seats)])

    @cached_property
    def if_spared(self) -> Doubles:
        """By seat: its mean `worth` if another seat loses a die."""
        spared: Doubles = self._losses.sum(axis=0) - self._losses.diagonal()
        return spared / (self.round.seats - 1)

    @cached_property
    def stakes(self) -> Doubles:
        """By seat: how much less it is worth to lose a die than to be spared."""
        return self.if_spared - self._losses.diagonal()
