"""A round of three to six being solved: one search for all the seats, and its best profile.

CFR has no guarantee with more than two players, and the gap goes up as well as down. A seat's
strategy is also worth nothing apart from the others', so they are certified and kept together.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from dudo._bounds import Gains
from dudo._engine.quantise import quantise
from dudo._engine.search import Estimate
from dudo._engine.strategy import MOST_ACTIONS, Strategy
from dudo._engine.table.arrays import arrays_of
from dudo._engine.table.certificate import values_and_gains
from dudo._engine.table.passes import table_search
from dudo._engine.table.subgame import TableSubgame
from dudo._engine.threads import Threads
from dudo._engine.updates import UpdateRule
from dudo._solving.run import FINENESS, QUANTISING, Run
from dudo._solving.stopping import StopCriteria
from dudo._stakes import Stakes
from dudo.games._internal import Bid, DudoError, Round

NOTABLE = 0.05  # a profile is certified once it would close this much of the gap
NEW_MOVE = 3  # times the gain that one needs with two players
MERGED_RISK = 1 / 3  # the openings that are merged are false at most this often
FEWEST_DICE = 6  # a smaller round needs no floor


def risk_of(round: Round, bid: Bid) -> float:
    """The chance that the bid is false, by the odds alone."""
    dice, each = sum(round.dice), round.sides_counting(bid.face)
    chance = each / round.sides
    fewer = range(bid.quantity)
    return sum(math.comb(dice, k) * chance**k * (1 - chance) ** (dice - k) for k in fewer)


def highest_safe_bid(round: Round, bids: tuple[Bid, ...], risk: float = MERGED_RISK) -> int:
    """The action of the bid that stands for itself and all lower `bids` in a search, or 0.

    A palifico round has none, since its first bid settles the face.
    """
    safe = [round.action(bid) for bid in bids[:-1] if risk_of(round, bid) <= risk]
    return max(safe, default=0) if sum(round.dice) >= FEWEST_DICE and not round.palifico else 0


def check_size(round: Round) -> None:
    if len(round.moves) + round.asked > MOST_ACTIONS:
        raise DudoError(
            f"{round.title} has {len(round.ladder)} bids, which is more than a policy can hold: "
            "choose fewer dice or sides"
        )


def table_game(round: Round, floor: int) -> TableSubgame:
    """The round in which the bid just under `floor` stands for all lower openings."""
    return TableSubgame(arrays_of(round), merged=floor - 1)


@dataclass(kw_only=True)
class TableRun(Run):
    """`floor` is that of every seat but the opener."""

    gains: Gains  # of `strategies`

    @classmethod
    def start(cls, round: Round, stakes: Stakes, rule: UpdateRule) -> Self:
        floor = highest_safe_bid(round, round.raises(None, 0)) + 1
        best = tuple(Strategy.simplest(round, seat) for seat in range(round.seats))
        search, gains = table_search(table_game(round, floor), rule), values_and_gains(best)
        return cls(search=search, stakes=stakes, floor=floor, strategies=best, gains=gains)

    @property
    def floors(self) -> list[int]:
        return [1, *[self.floor] * (self.round.seats - 1)]

    @property
    def certificate(self) -> Gains:
        return self.gains

    def advance(
        self, criteria: StopCriteria, interrupted: Callable[[], bool], threads: Threads
    ) -> None:
        growing, best, hoped = dict.fromkeys(range(self.round.seats), NEW_MOVE), None, self.gap
        for estimate in self._steps(growing, criteria, interrupted, threads):
            if (gap := sum(map(estimate.gain, growing))) < hoped:
                best, hoped = estimate, gap
            if reached := hoped < (1 - QUANTISING) * criteria.gap:
                break
        due = reached or self._must_stop(criteria, interrupted)
        if best and (due or hoped < (1 - NOTABLE) * self.gap):
            certified = self._certify(best, hoped, threads)
            if self.floor > 1 and certified > max(2 * hoped, criteria.gap):
                self._lower_floor()

    def _certify(self, estimate: Estimate, gap: float, threads: Threads) -> float:
        """Keep the estimate's profile if it is proved better. Returns its certified gap."""
        found = estimate.tree, estimate.average, estimate.reach, FINENESS / max(gap, 1e-9)
        strategies = threads.share(
            lambda seat: quantise(self.round, seat, self.floors[seat], *found),
            range(self.round.seats),
        )
        gains = values_and_gains(strategies, threads)
        if gains.gap < self.gap:
            self.strategies, self.gains = tuple(strategies), gains
        return gains.gap

    def _lower_floor(self) -> None:
        """The search takes the merged opening for true, so only the certificate shows its cost."""
        round = self.round
        risk = risk_of(round, round.bid(self.floor - 1)) / 2
        self.floor = highest_safe_bid(round, round.raises(None, 0), risk) + 1
        self.earlier = self.iterations
        self.search = table_search(table_game(round, self.floor), self.rule)
