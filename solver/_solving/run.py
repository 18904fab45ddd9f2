"""One round being solved: the slices that it works in, and when it stops."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from dudo._bounds import Bounds, Certificate, Gains, gap_of
from dudo._engine.search import Search
from dudo._engine.strategy import Strategy, floor_name
from dudo._engine.threads import Threads
from dudo._engine.updates import UpdateRule
from dudo._policy.files import Method
from dudo._policy.policy import Policy
from dudo._policy.profile import Profile
from dudo._solving.schedule import Schedule
from dudo._solving.seat import SeatJob, Slice, advance
from dudo._solving.stopping import StopCriteria
from dudo._tables import Stakes
from dudo.games._internal import Round

SLICE_SHARE = 0.05  # a slice adds this share to the iterations so far, which bounds the overshoot
FEWEST_ITERATIONS = 18  # in a slice
LEAST_WORK = 1_000_000  # in a slice, so that certifying a small tree takes a small part of it
PATIENCE = 4  # a solve has stalled when this many times its iterations have not gained 1%
PROCESS_BYTES = 400e6  # Python, numba and the certifier, beside the searches
THREADS_PAY = 5000  # with smaller trees, the seats would only fight over Python's lock


class Progress(NamedTuple):
    """A solve so far. The bounds and the gap are certified. A table's bounds are NaN."""

    lower: float
    upper: float
    gap: float
    seconds: float
    iterations: int
    nodes: int
    limits: tuple[str, ...]  # each seat's action abstraction, in words


def search_memory(criteria: StopCriteria) -> int:
    """The bytes that a run's searches may use between them."""
    return int(max(criteria.memory - PROCESS_BYTES, criteria.memory / 16))


@dataclass(kw_only=True)
class Run(ABC):
    """What every solve keeps track of, however many players it has."""

    seconds: float = 0
    history: list[tuple[float, float, float]] = field(default_factory=list)
    last_gain: tuple[int, float] = (0, 1)  # the age and the gap when that last fell by 1%
    history_iterations: list[int] = field(default_factory=list)  # as in `Method`

    @abstractmethod
    def advance(
        self, criteria: StopCriteria, interrupted: Callable[[], bool], threads: Threads
    ) -> None:
        """Do one slice, and certify the best strategies that it finds."""

    @property
    @abstractmethod
    def strategies(self) -> tuple[Strategy, ...]:
        """The best so far, by seat."""

    @property
    @abstractmethod
    def certificate(self) -> Certificate:
        """Of those strategies."""

    @property
    @abstractmethod
    def stakes(self) -> Stakes: ...

    @property
    @abstractmethod
    def searches(self) -> list[Search]: ...

    @property
    @abstractmethod
    def floors(self) -> list[int]:
        """Those that the searches have now, by seat."""

    @property
    @abstractmethod
    def counts(self) -> list[int]:
        """Each search's iterations, with those that it replaced."""

    @property
    @abstractmethod
    def work(self) -> int:
        """Says which of two runs with one gap is further on."""

    @property
    @abstractmethod
    def full(self) -> bool:
        """Whether a tree has reached the memory limit."""

    @property
    def round(self) -> Round:
        return self.strategies[0].round

    @property
    def rule(self) -> UpdateRule:
        return self.searches[0].rule

    @property
    def gap(self) -> float:
        return gap_of(self.certificate)

    @property
    def iterations(self) -> int:
        return max(self.counts)

    @property
    def age(self) -> int:
        """The iterations of the youngest search. An older one waits until it has caught up."""
        return min(search.iterations for search in self.searches)

    def solves(self, round: Round, stakes: Stakes, rule: UpdateRule) -> bool:
        return (self.round, self.stakes, self.rule) == (round, stakes, rule)

    def record(self, seconds: float) -> None:
        """Note a finished slice."""
        self.seconds += seconds
        # A callback may have every iteration certified, which is more than a file could hold.
        last = self.history_iterations[-1] if self.history_iterations else 0
        crowded = self.rule.whole_tree and self.iterations < 1.01 * last
        proved = self.certificate
        span = (0.0, proved.gap) if isinstance(proved, Gains) else proved
        if not crowded and (not self.history or self.history[-1][1:] != span):
            self.history.append((round(self.seconds, 4), *span))
            self.history_iterations.append(self.iterations)
        if self.gap < 0.99 * self.last_gain[1]:
            self.last_gain = self.age, self.gap

    def reason_to_stop(self, criteria: StopCriteria, seconds: float, ctrl_c: bool) -> str | None:
        """Why to stop, if at all, with `seconds` of the time limit used."""
        if self.gap <= criteria.gap:
            return "gap"
        if criteria.iterations and min(self.counts) >= criteria.iterations:
            return "iterations"
        if criteria.seconds_left(seconds) <= 0:
            return "time"
        if self.age > PATIENCE * self.last_gain[0] + (1000 if self.full else 20_000):
            return "memory" if self.full else "stalled"
        return "interrupt" if ctrl_c else None

    def progress(self) -> Progress:
        names = (floor_name(self.round, seat, floor) for seat, floor in enumerate(self.floors))
        proved = self.certificate
        return Progress(
            *((math.nan, math.nan) if isinstance(proved, Gains) else proved),
            self.gap,
            self.seconds,
            self.iterations,
            sum(len(search.tree.bid) for search in self.searches),
            tuple(f"floor {name}" if name else "no floor" for name in names),
        )

    def policy(
        self, criteria: StopCriteria, stopped: str, game: Any = None, proof: bytes | None = None
    ) -> Policy:
        method = Method(
            self.rule.name,
            self.iterations,
            self.seconds,
            criteria.gap,
            stopped,
            tuple(self.history),
            history_iterations=tuple(self.history_iterations),
            whole_tree=self.rule.whole_tree,
        )
        profile = Profile(self.round, self.stakes, self.strategies, game, proof=proof)
        return Policy(self.certificate, method, profile)


@dataclass
class SeatsRun(Run):
    """A round of two. Each seat has a job of its own, since its guarantee needs no other."""

    jobs: list[SeatJob]
    schedule: Schedule = field(default_factory=Schedule)

    @classmethod
    def start(cls, round: Round, stakes: Stakes, rule: UpdateRule) -> Self:
        return cls([SeatJob.start(round, stakes, seat, rule) for seat in (0, 1)])

    @property
    def strategies(self) -> tuple[Strategy, ...]:
        return tuple(job.best for job in self.jobs)

    @property
    def certificate(self) -> Bounds:
        return self.bounds

    @property
    def bounds(self) -> Bounds:
        return self.jobs[0].guarantee, 1 - self.jobs[1].guarantee

    @property
    def stakes(self) -> Stakes:
        return self.jobs[0].stakes

    @property
    def searches(self) -> list[Search]:
        return [job.search for job in self.jobs]

    @property
    def floors(self) -> list[int]:
        return [job.floor for job in self.jobs]

    @property
    def counts(self) -> list[int]:
        return [job.iterations for job in self.jobs]

    @property
    def work(self) -> int:
        return max(job.work for job in self.jobs)

    @property
    def full(self) -> bool:
        return any(job.full for job in self.jobs)

    def advance(
        self, criteria: StopCriteria, interrupted: Callable[[], bool], threads: Threads
    ) -> None:
        """Each seat takes a thread. The thread that is done first helps the other."""
        tasks = self.next_slices(criteria)
        if len(tasks) == 1 or max(job.search.size for job in self.jobs) < THREADS_PAY:
            for jobs, slice in tasks:
                advance(jobs, slice, interrupted, threads)
        else:
            threads.hand_out(lambda task: advance(*task, interrupted, threads), tasks)

    def next_slices(self, criteria: StopCriteria) -> list[tuple[list[SeatJob], Slice]]:
        """Move on in the schedule, and give each search's seats and what it does next.

        Slices are counted, not timed, so that a solve gives the same result every time.
        """
        most = criteria.iterations or math.inf
        memory = search_memory(criteria) // 2
        floors = self.schedule.advance(self.round, self.jobs, criteria.gap, memory)
        shared = (
            max(floors) == 1 and not self.stakes.interval_width
        )  # the seats' games are the same
        if shared:
            self._share_search()
        ages = [
            job.search.iterations if floor == job.floor else 0
            for job, floor in zip(self.jobs, floors, strict=True)
            if job.iterations < most
        ]
        age = min(ages, default=0)
        if not age:  # a search starts afresh, and has not stalled until it has caught up
            self.last_gain = max(job.search.iterations for job in self.jobs), self.last_gain[1]
        cheap = min(LEAST_WORK // max(job.search.size for job in self.jobs), age)
        until = age + max(int(SLICE_SHARE * age), FEWEST_ITERATIONS, cheap)
        opener, responder = (
            Slice(until, floor, self.schedule.exploring, self.gap, criteria.gap, most, memory)
            for floor in floors
        )
        if shared:
            return [(self.jobs, opener._replace(exploring=True))]
        return [(self.jobs[:1], opener), (self.jobs[1:], responder)]

    def _share_search(self) -> None:
        """Give both seats the best search, and one count, so that a limit ends both together."""
        best = max(self.jobs, key=lambda job: (job.floor == 1, job.search.iterations))
        for job in self.jobs:
            job.search, job.iterations = best.search, self.iterations
