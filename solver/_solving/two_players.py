"""A round of two being solved: one search, and each seat's best certified strategy.

A seat's guarantee does not depend on the other's strategy, so each is kept by itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from dudo._bounds import Bounds
from dudo._engine.certificate import guarantee
from dudo._engine.quantise import quantise
from dudo._engine.search import Estimate, Search
from dudo._engine.strategy import Strategy, lowest_bid
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.updates import Textbook, UpdateRule
from dudo._solving.floors import has_short_ladder, lower_floor, seat_floors, seats_game, start_floor
from dudo._solving.run import FINENESS, NOTABLE, QUANTISING, Run, search_memory
from dudo._solving.schedule import Schedule
from dudo._solving.stopping import StopCriteria
from dudo._stakes import Stakes
from dudo.games._internal import Round

GROWTH_BY_FLOOR = 2  # a floor that falls by a bid about doubles the tree
POOR_GAP = 0.1  # while the gap is wider, every slice is certified
THREADS_PAY = 50_000  # with a smaller tree, two certificates would only fight over Python's lock
FIRST_BIDS = 7  # with a short ladder, the first tree has every bidding up to this length
RESTART = 50  # under a new floor, the regrets so far count as those of this many iterations


@dataclass(kw_only=True)
class TwoPlayerRun(Run):
    """`floor` is the opener's."""

    guarantees: list[float]  # of `strategies`
    schedule: Schedule = field(default_factory=Schedule)

    @classmethod
    def start(cls, round: Round, stakes: Stakes, rule: UpdateRule) -> Self:
        """With no floor yet. The first slice sets it, by the gap asked for."""
        game = seats_game(round, stakes, 0, 1)
        if isinstance(rule, Textbook):
            search = Search.start_whole(game, rule)
        elif has_short_ladder(round):
            search = Search.start_whole(game, rule, FIRST_BIDS)
        else:
            search = Search.start(game, rule)
        strategies = tuple(Strategy.simplest(round, seat) for seat in (0, 1))
        return cls(
            search=search,
            stakes=stakes,
            floor=1,
            strategies=strategies,
            guarantees=[guarantee(strategy, stakes) for strategy in strategies],
        )

    @property
    def certificate(self) -> Bounds:
        return self.guarantees[0], 1 - self.guarantees[1]

    @property
    def floors(self) -> list[int]:
        return seat_floors(self.round, self.floor)

    def keep_if_better(self, strategy: Strategy, proved: float) -> None:
        if proved > self.guarantees[strategy.seat]:
            self.keep(strategy, proved)

    def keep(self, strategy: Strategy, proved: float) -> None:
        self.guarantees[strategy.seat] = proved
        self.strategies = tuple(
            strategy if each.seat == strategy.seat else each for each in self.strategies
        )

    def advance(
        self, criteria: StopCriteria, interrupted: Callable[[], bool], threads: Threads
    ) -> None:
        if not self.iterations:
            self.floor = start_floor(self.round, criteria.gap)
            self.schedule.aim = max(self.schedule.aim, criteria.gap)
        schedule, search = self.schedule, self.search
        seat, exploring = schedule.seat, schedule.exploring
        search.game = seats_game(self.round, self.stakes, seat, self.floor)
        # Where the seats' games are the same, exploring serves both, and gets there sooner.
        same_game = self.floor == 1 and not self.stakes.interval_width
        growing = {0: 1, 1: 1} if exploring or same_game else {1 - seat: 1}
        served = (0, 1) if same_game else (seat,)

        hoped, best, cost = self.guarantees.copy(), dict[int, Estimate](), 0.0
        for estimate in self._steps(growing, criteria, interrupted, threads):
            for opponent, chance in estimate.best.items():
                if 1 - chance > hoped[1 - opponent]:
                    best[1 - opponent], hoped[1 - opponent] = estimate, 1 - chance
            if not same_game:
                gain = sum(map(estimate.gain, growing))
                found = estimate.value[0], gain, search.iterations
                cost = schedule.note(*found, criteria.gap, (hoped[0], 1 - hoped[1]))
            falling = self._floor_falls(cost, criteria)
            turning = falling or schedule.exploring != exploring
            gap = self.gap - sum(hoped[each] - self.guarantees[each] for each in served)
            reached = gap < (1 - QUANTISING) * criteria.gap
            if turning or reached:
                break

        # The other seat's estimate is not of its own game, so it is seldom worth a certificate.
        if turning or self.gap > POOR_GAP or self._must_stop(criteria, interrupted):
            self._certify(best, 1 - sum(hoped), threads)
        elif reached or gap < (1 - NOTABLE) * self.gap:
            self._certify({each: best[each] for each in served if each in best}, gap, threads)
        if falling:
            self._lower_floor(cost, criteria)

    def _certify(self, by_seat: dict[int, Estimate], gap: float, threads: Threads) -> None:
        """Quantise finely enough for `gap`, and keep each strategy that is proved better."""
        fineness = FINENESS / max(min(gap, self.schedule.aim), 1e-9)

        def prove(seat: int) -> tuple[Strategy, float]:
            tree, average, reach = self.search.backend.fetched(by_seat[seat][:3])
            strategy = quantise(self.round, seat, self.floors[seat], tree, average, reach, fineness)
            return strategy, guarantee(strategy, self.stakes)

        crew = threads if self.search.size > THREADS_PAY else ONE_THREAD
        for strategy, proved in crew.share(prove, list(by_seat)):
            self.keep_if_better(strategy, proved)

    def _floor_falls(self, cost: float, criteria: StopCriteria) -> bool:
        """Stakes that are known only within bounds keep the seats' values apart by themselves."""
        if self.floor == 1 or cost <= self.stakes.interval_width:
            return False
        self.full = GROWTH_BY_FLOOR * self.search.footprint > search_memory(criteria)
        return not self.full

    def _lower_floor(self, cost: float, criteria: StopCriteria) -> None:
        """The search goes on from what it has: its lowest opening becomes a lower bid."""
        round, search, before = self.round, self.search, self.floor
        allowed = self.schedule.next_aim(criteria.gap)
        self.floor = lower_floor(round, before, cost / allowed)
        openings = (lowest_bid(round, 0, floor) for floor in (before, self.floor))
        search.tree = search.tree.with_lowest_opening(*openings)
        age = min(search.iterations, RESTART)
        self.earlier, search.iterations, search.pace = self.iterations - age, age, 1
        self.schedule = self.schedule.under_lower_floor(age, cost, criteria.gap, self.guarantees[0])
