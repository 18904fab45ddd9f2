"""One round being solved: two seat jobs, the slices that they work in, and when they stop."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from dudo._engine.strategy import floor_name
from dudo._engine.updates import UpdateRule
from dudo._policy.files import Method
from dudo._policy.policy import Policy
from dudo._policy.profile import Profile
from dudo._solving.schedule import Schedule
from dudo._solving.seat import SeatJob, Slice
from dudo._solving.stopping import StopCriteria
from dudo._tables import Stakes
from dudo.games._internal import Round

SLICE_SHARE = 0.05  # a slice adds this share to the iterations so far, which bounds the overshoot
FEWEST_ITERATIONS = 18  # in a slice
LEAST_WORK = 1_000_000  # in a slice, so that certifying a small tree takes a small part of it
PATIENCE = 4  # a solve has stalled when this many times its iterations have not gained 1%
PROCESS_BYTES = 400e6  # Python, numba and the certifier, beside the searches


class Progress(NamedTuple):
    """A solve so far. The bounds are certified."""

    lower: float
    upper: float
    gap: float
    seconds: float
    iterations: int
    nodes: int
    limits: tuple[str, str]  # each seat's action abstraction, in words


@dataclass
class Run:
    jobs: list[SeatJob]
    seconds: float = 0
    history: list[tuple[float, float, float]] = field(default_factory=list)
    last_gain: tuple[int, float] = (0, 1)  # the age and the gap when that last fell by 1%
    schedule: Schedule = field(default_factory=Schedule)
    history_iterations: list[int] = field(default_factory=list)  # as in `Method`

    @classmethod
    def start(cls, round: Round, stakes: Stakes, rule: UpdateRule) -> Self:
        return cls([SeatJob.start(round, stakes, seat, rule) for seat in (0, 1)])

    @property
    def round(self) -> Round:
        return self.jobs[0].best.round

    @property
    def stakes(self) -> Stakes:
        return self.jobs[0].stakes

    @property
    def rule(self) -> UpdateRule:
        return self.jobs[0].search.rule

    @property
    def bounds(self) -> tuple[float, float]:
        return self.jobs[0].guarantee, 1 - self.jobs[1].guarantee

    @property
    def gap(self) -> float:
        return self.bounds[1] - self.bounds[0]

    @property
    def iterations(self) -> int:
        return max(job.iterations for job in self.jobs)

    @property
    def work(self) -> int:
        return max(job.work for job in self.jobs)

    def solves(self, round: Round, stakes: Stakes, rule: UpdateRule) -> bool:
        return (self.round, self.stakes, self.rule) == (round, stakes, rule)

    @property
    def age(self) -> int:
        """The iterations of the younger search. The older one waits until it has caught up."""
        return min(job.search.iterations for job in self.jobs)

    def next_slices(self, criteria: StopCriteria) -> list[tuple[list[SeatJob], Slice]]:
        """Move on in the schedule, and give each search's seats and what it does next.

        Slices are counted, not timed, so that a solve gives the same result every time.
        """
        most = criteria.iterations or math.inf
        memory = int(max(criteria.memory - PROCESS_BYTES, criteria.memory / 16) / 2)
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

    def record(self, seconds: float) -> None:
        """Note a finished slice."""
        self.seconds += seconds
        # A callback may have every iteration certified, which is more than a file could hold.
        last = self.history_iterations[-1] if self.history_iterations else 0
        crowded = self.rule.whole_tree and self.iterations < 1.01 * last
        if not crowded and (not self.history or self.history[-1][1:] != self.bounds):
            self.history.append((round(self.seconds, 4), *self.bounds))
            self.history_iterations.append(self.iterations)
        if self.gap < 0.99 * self.last_gain[1]:
            self.last_gain = self.age, self.gap

    def reason_to_stop(self, criteria: StopCriteria, seconds: float, ctrl_c: bool) -> str | None:
        """Why to stop, if at all, with `seconds` of the time limit used."""
        if self.gap <= criteria.gap:
            return "gap"
        if criteria.iterations and all(job.iterations >= criteria.iterations for job in self.jobs):
            return "iterations"
        if criteria.seconds_left(seconds) <= 0:
            return "time"
        full = any(job.full for job in self.jobs)
        if self.age > PATIENCE * self.last_gain[0] + (1000 if full else 20_000):
            return "memory" if full else "stalled"
        return "interrupt" if ctrl_c else None

    def progress(self) -> Progress:
        names = (floor_name(self.round, job.seat, job.floor) for job in self.jobs)
        opener, responder = (f"floor {name}" if name else "no floor" for name in names)
        return Progress(
            *self.bounds,
            self.gap,
            self.seconds,
            self.iterations,
            sum(len(job.search.tree.bid) for job in self.jobs),
            (opener, responder),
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
        strategies = self.jobs[0].best, self.jobs[1].best
        profile = Profile(self.round, self.stakes, strategies, game, proof=proof)
        return Policy(self.bounds, method, profile)
