"""The job of one seat: to find it the best guarantee, in a game where only it has a floor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from dudo._engine.backend import never
from dudo._engine.certificate import guarantee
from dudo._engine.quantise import quantise
from dudo._engine.search import Estimate, Search
from dudo._engine.strategy import Strategy
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.updates import UpdateRule
from dudo._solving.floors import has_short_ladder, seats_game
from dudo._tables import Stakes
from dudo.games._internal import Round

FINENESS = 20  # steps of quantisation, times the gap
NOTABLE = 0.05  # a strategy is certified once it would close this much of the gap
QUANTISING = 0.02  # the share of the gap that quantising is expected to cost, at most


class Slice(NamedTuple):
    """A stretch of a seat's job. The two seats learn of each other only between slices."""

    until: int  # this many iterations under the present floor
    floor: int
    exploring: bool  # whether the seat gains new moves. Its opponent always does
    gap: float  # between the two certified bounds
    target: float  # the gap asked for
    iterations: float  # the most, in all
    memory: int  # bytes


@dataclass
class SeatJob:
    stakes: Stakes
    search: Search
    best: Strategy
    guarantee: float = 0  # of `best`
    value: float = 0  # the seat's chance in the latest iterations
    lag: float = 1  # by how much the latest average strategy's guarantee trails the value
    iterations: int = 0
    work: int = 0
    full: bool = False  # the tree has reached the memory limit

    @classmethod
    def start(cls, round: Round, stakes: Stakes, seat: int, rule: UpdateRule) -> Self:
        """With no floor and no tree yet. The first slice sets the floor."""
        search = Search.start(seats_game(round, stakes, seat, 1), rule)
        job = cls(stakes, search, Strategy.simplest(round, seat))
        job.recertify()
        return job

    @property
    def seat(self) -> int:
        return self.best.seat

    @property
    def floor(self) -> int:
        return self.search.game.abstraction.first_floor

    def recertify(self) -> None:
        self.guarantee = guarantee(self.best, self.stakes)

    def set_floor(self, floor: int) -> None:
        """Start the search afresh, unless it is under way with that floor."""
        if floor != self.floor or not self.search.iterations:
            round = self.best.round
            start = Search.start_whole if has_short_ladder(round) else Search.start
            self.search = start(seats_game(round, self.stakes, self.seat, floor), self.search.rule)

    def note(self, estimate: Estimate, iterations: int, work: int) -> float:
        """Count a step of the search. Returns an estimate of its average strategy's guarantee."""
        self.iterations += iterations
        self.work += work
        self.value, self.lag = estimate.value[self.seat], estimate.gain(1 - self.seat)
        return 1 - estimate.best[1 - self.seat]

    def certify(self, estimate: Estimate, gap: float) -> None:
        """Quantise finely enough for `gap`, and keep the result if it is proved better."""
        tree, average, reach, *_ = estimate
        fineness = FINENESS / max(gap, 1e-9)
        strategy = quantise(self.best.round, self.seat, self.floor, tree, average, reach, fineness)
        certified = guarantee(strategy, self.stakes)
        if certified > self.guarantee:
            self.best, self.guarantee = strategy, certified


def advance(
    jobs: Sequence[SeatJob],
    slice: Slice,
    interrupted: Callable[[], bool] = never,
    threads: Threads = ONE_THREAD,
) -> None:
    """Do one slice of a search, and certify the best strategies that it finds.

    `jobs` is one seat's job, or both if they are the same game, which one search then serves.
    """
    first, best = jobs[0], {}
    first.set_floor(slice.floor)
    search, hoped = first.search, [job.guarantee for job in jobs]
    growing = {0: 1, 1: 1} if slice.exploring else {1 - first.seat: 1}
    gap, ending = slice.gap, first.iterations >= slice.iterations
    while search.iterations < slice.until and not ending:
        full, before = 1.05 * search.footprint > slice.memory, (search.iterations, search.work)
        left = slice.iterations - first.iterations
        estimate = search.step(
            growing,
            most_iterations=left,
            most_bytes=slice.memory,
            threads=threads,
            interrupted=interrupted,
        )
        for number, job in enumerate(jobs):
            job.search, job.full = search, full
            chance = job.note(estimate, search.iterations - before[0], search.work - before[1])
            if chance > hoped[number]:
                gap -= chance - hoped[number]
                best[number], hoped[number] = estimate, chance
        reached = gap < (1 - QUANTISING) * slice.target
        ending = reached or interrupted() or first.iterations >= slice.iterations

    notable = 0 if ending else min(NOTABLE * slice.gap, (slice.gap - slice.target) / 4)
    for number, estimate in best.items():
        if hoped[number] - jobs[number].guarantee > notable:
            jobs[number].certify(estimate, max(gap, slice.gap / 100))
