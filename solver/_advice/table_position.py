"""A point in the bidding at a table: what the bids say of each hand, and what is at stake."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from dudo._advice.outlook import hidden_counts
from dudo._advice.position import LOOSENESS
from dudo._agents.names import built_in
from dudo._arrays import Doubles
from dudo._hands import held, prior
from dudo._match.estimate import win_chances
from dudo.games._internal import NO_BID, Bidding, Call, Outcome, Round, Table

Prize = Literal["round", "match"]


class Reading(NamedTuple):
    """How likely a player is taken to be to make a bid with each hand, up to a common factor.

    It is (`bluffing` + the dice held of the face) * (`daring` + the chance that it is true).
    `scripts/fit_table.py` fits the two to solved rounds.
    """

    bluffing: float
    daring: float


USUAL_READING = Reading(bluffing=5.5, daring=0.22)
PALIFICO_READING = Reading(bluffing=0.5, daring=0.01)  # a raise cannot hide behind another face


@dataclass(frozen=True)
class TablePosition:
    bidding: Bidding
    prize: Prize = "match"
    opponent: str | None = None
    """A built-in player, as whose the bids of everyone but `reader` are read."""
    reader: int | None = None
    share: float = 1
    """Of the usual work, for its re-solve."""
    reading: Reading | None = None
    """In place of the one that was fitted to such rounds."""

    @property
    def round(self) -> Round:
        return self.bidding.round

    @property
    def before(self) -> Self:
        """The position in which the last bid was made."""
        return replace(self, bidding=Bidding(self.round, self.bidding.bids[:-1]).in_turn)

    @cached_property
    def beliefs(self) -> list[Doubles]:
        """By seat: the chance of each of its hands, given its bids. It rules no hand out."""
        if not self.bidding.bids:
            return [prior(self.round, seat) for seat in range(self.round.seats)]
        seat, (*_, last, bid) = self.bidding.bidder, (NO_BID, *self.bidding.actions)
        if not self.opponent or seat == self.reader:
            return self.read(self.before.beliefs)
        return self.read(
            self.before.beliefs, built_in(self.opponent, self.round).answer(seat, last)[bid]
        )

    def read(
        self, before: list[Doubles], chances: Doubles | None = None, looseness: float = LOOSENESS
    ) -> list[Doubles]:
        """The beliefs after the last bid, from those `before` it.

        If the bid's `chances` by hand are known, the `Reading` counts only by `looseness`.
        """
        round, seat, (quantity, face) = self.round, self.bidding.bidder, self.bidding.bids[-1]
        reading = self.reading or (PALIFICO_READING if round.palifico else USUAL_READING)
        own, hidden = held(round, seat)[face - 1], hidden_counts(round, before, seat, face)
        true = np.append(np.cumsum(hidden[::-1])[::-1], 0).take(quantity - own, mode="clip")
        belief = before[seat] * (reading.daring + true)
        if not self.face_was_forced:
            belief *= reading.bluffing + own
        if chances is not None and (known := before[seat] * chances).any():
            belief = looseness * belief / belief.sum() + (1 - looseness) * known / known.sum()
        return [*before[:seat], belief / belief.sum(), *before[seat + 1 :]]

    @property
    def face_was_forced(self) -> bool:
        """Whether the last bid had to keep the face of the one before it."""
        return len(self.bidding.bids) > 1 and self.round.keeps_face(self.bidding.bidder)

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
