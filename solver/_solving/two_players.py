"""A round of two being solved: one search, and each seat's best certified strategy.

A seat's guarantee does not depend on the other's strategy, so each is kept by itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from dudo._bounds import Bounds
from dudo._engine.certificate import guarantee
from dudo._engine.quantise import quantise
from dudo._engine.safe_opening import with_safe_opening
from dudo._engine.search import Estimate, Search
from dudo._engine.strategy import Strategy, lowest_bid
from dudo._engine.subgame import Subgame
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.updates import Textbook, UpdateRule
from dudo._solving.floors import (
    affordable,
    has_short_ladder,
    lower_floor,
    safe_floor,
    seat_floors,
    seats_game,
    shared_floor,
    skipped_after,
    start_floor,
)
from dudo._solving.run import FINENESS, LEAST_GAIN, QUANTISING, Run, search_memory
from dudo._solving.schedule import AFFORDABLE, Schedule
from dudo._solving.stopping import StopCriteria
from dudo._stakes import Stakes
from dudo.games._internal import Round

GROWTH_BY_FLOOR = 2  # a floor that falls by a bid about doubles the tree
THREADS_PAY = 50_000  # with a smaller tree, two certificates would only fight over Python's lock
NOTABLE = 0.5  # within a phase, a strategy is certified once it would close this much of the gap
FIRST_BIDS = 8  # with a short ladder, the first tree has every bidding up to this length
RESTART = 50  # under a new floor, the regrets so far count as those of this many iterations


@dataclass
class _Slice:
    """What the steps of one slice have found."""

    hoped: list[float]  # by seat: its guarantee, or the estimate of a better one
    best: dict[int, Estimate] = field(default_factory=dict)  # those estimates
    reached: bool = False  # the gap asked for, it seems
    over: bool = False  # the phase
    falling: bool = False  # the floor

    @property
    def gap(self) -> float:
        return 1 - sum(self.hoped)

    @property
    def urgent(self) -> bool:
        return self.reached or self.over or self.falling


@dataclass(kw_only=True)
class TwoPlayerRun(Run):
    """`floor` is the opener's, in the search."""

    HASTY_PACE = 0.004

    guarantees: list[float]  # of `strategies`
    skipped: range = range(0)  # by the responder, until the opener has another turn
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

    @property
    def game(self) -> Subgame:
        """The one that the search is to play."""
        return seats_game(self.round, self.stakes, self.schedule.seat, self.floor, self.skipped)

    @property
    def most_gain(self) -> float:
        return self.schedule.most_gain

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
        schedule = self.schedule
        self.search.game = self.game
        found = _Slice(self.guarantees.copy())
        steps = self._steps(dict.fromkeys(schedule.growing, 1), criteria, interrupted, threads)
        while not found.urgent and (estimate := next(steps, None)):
            self._take_in(estimate, found, criteria)

        # A solve that nears a stall takes any gain, or it would give up with its best unproved.
        closing = LEAST_GAIN if 2 * self.iterations > self.stalls_at else NOTABLE
        notable = found.gap < (1 - closing) * min(self.gap, schedule.tried)
        if notable or found.urgent or self._must_stop(criteria, interrupted):
            self._certify(found, threads)
            schedule.tried = max(found.gap, 1e-9)
            found.over |= schedule.holds_back(self.gap, criteria.gap)
        if found.falling:
            self._lower_floor(criteria)
        elif found.over:
            self._next_phase(criteria)

    def _next_phase(self, criteria: StopCriteria) -> None:
        schedule, search = self.schedule, self.search
        costly = shared_floor(self.round, self.floor) < self.floor
        if costly and schedule.phase == "together":
            schedule.finish_opener(search.iterations, criteria.gap)
        elif costly and schedule.phase == "settling" and self._has_room(criteria):
            self._lower_floor(criteria)
        else:
            schedule.go_on(search.iterations, self.certificate, criteria.gap)
            search.forget()
        if self.schedule.seat == 0:
            self.skipped = range(0)

    def _take_in(self, estimate: Estimate, found: _Slice, criteria: StopCriteria) -> None:
        schedule, best = self.schedule, estimate.best
        for seat in schedule.served:
            if 1 - best[1 - seat] > found.hoped[seat]:
                found.best[seat], found.hoped[seat] = estimate, 1 - best[1 - seat]
        gain, hoped = sum(map(estimate.gain, best)), (found.hoped[0], 1 - found.hoped[1])
        schedule.note(self.search.iterations, estimate.value[0], gain)
        found.over = schedule.is_over(self.search.iterations, gain, hoped, criteria.gap)
        found.falling = self._floor_falls(criteria)
        found.reached = found.gap < (1 - QUANTISING) * min(criteria.gap, schedule.tried)

    def _certify(self, found: _Slice, threads: Threads) -> None:
        """Quantise finely enough for the gap, and keep each strategy that is proved better."""
        fineness = FINENESS / max(min(found.gap, 2 * self.schedule.aim), 1e-9)

        def prove(seat: int) -> tuple[Strategy, float]:
            tree, average, reach = self.search.backend.fetched(found.best[seat][:3])
            strategy = quantise(self.round, seat, self.floors[seat], tree, average, reach, fineness)
            if seat == 0 and (safe := safe_floor(self.round, self.floor)) < self.floor:
                strategy = with_safe_opening(strategy, safe)
            return strategy, guarantee(strategy, self.stakes)

        crew = threads if self.search.size > THREADS_PAY else ONE_THREAD
        for strategy, proved in crew.share(prove, list(found.best)):
            self.keep_if_better(strategy, proved)

    def _floor_falls(self, criteria: StopCriteria) -> bool:
        """Stakes that are known only within bounds keep the seats' values apart by themselves."""
        cost = self.schedule.least_cost
        if self.floor == 1 or cost <= self.stakes.interval_width:
            return False
        likely = self.schedule.cost > affordable(self.round, self.floor) * criteria.gap
        return likely and cost > AFFORDABLE * criteria.gap and self._has_room(criteria)

    def _has_room(self, criteria: StopCriteria) -> bool:
        """For a lower floor. If not, the run counts as full."""
        self.full = GROWTH_BY_FLOOR * self.search.footprint > search_memory(criteria)
        return not self.full

    def _lower_floor(self, criteria: StopCriteria) -> None:
        """The search goes on from what it has: its lowest opening becomes a lower bid."""
        round, search, before = self.round, self.search, self.floor
        self.floor = lower_floor(round, before)
        openings = (lowest_bid(round, 0, floor) for floor in (before, self.floor))
        search.tree = search.tree.with_lowest_opening(*openings)
        age = min(search.iterations, RESTART)
        self.earlier, search.iterations, search.pace = self.iterations - age, age, 1
        search.forget()
        self.schedule = self.schedule.under_lower_floor(age, self.certificate, criteria.gap)
        self.skipped = skipped_after(round, before, self.floor) if self.schedule.seat else range(0)
