"""One round being solved: the slices that it works in, and when it stops."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from dudo._bounds import Certificate, Gains, gap_of, span_of
from dudo._engine.search import Estimate, Search
from dudo._engine.strategy import Strategy, floor_name
from dudo._engine.threads import Threads
from dudo._engine.updates import Textbook, UpdateRule
from dudo._policy.files import Method
from dudo._policy.policy import Policy
from dudo._policy.profile import Profile
from dudo._solving.stopping import StopCriteria
from dudo._stakes import Stakes
from dudo.games._internal import Round

SLICE_SHARE = 0.05  # a slice adds this share to the iterations so far, which bounds the overshoot
SHORTEST_SLICE = 18  # iterations
LEAST_WORK = 2_500_000  # in a slice, so that certifying a small tree takes a small part of it
PATIENCE, LEAST_GAIN = 4, 0.01  # a solve has stalled if 4 times its iterations gain less than 1%
PROCESS_BYTES = 400e6  # Python, numba and the certifier, beside the search
FINENESS = 20  # steps of quantisation, times the gap
QUANTISING = 0.02  # the share of the gap that quantising is expected to cost, at most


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
    """The bytes that a run's search may use."""
    return int(max(criteria.memory - PROCESS_BYTES, criteria.memory / 16))


@dataclass(kw_only=True)
class Run(ABC):
    """What every solve keeps track of, however many players it has."""

    HASTY_PACE: ClassVar[float] = math.inf  # above this `Search.pace`, every other step is hasty

    search: Search
    stakes: Stakes
    floor: int
    strategies: tuple[Strategy, ...]  # the best so far, by seat
    earlier: int = 0  # the iterations that the search no longer counts, from under higher floors
    full: bool = False  # the tree has reached the memory limit
    seconds: float = 0
    history: list[tuple[float, float, float]] = field(default_factory=list)
    last_gain: tuple[int, float] = (0, 1)  # the iterations and the gap when that last fell by 1%
    history_iterations: list[int] = field(default_factory=list)  # as in `Method`

    @abstractmethod
    def advance(
        self, criteria: StopCriteria, interrupted: Callable[[], bool], threads: Threads
    ) -> None:
        """Do one slice, and certify the best strategies that it finds."""

    @property
    @abstractmethod
    def certificate(self) -> Certificate:
        """Of `strategies`."""

    @property
    @abstractmethod
    def floors(self) -> list[int]:
        """By seat."""

    @property
    def most_gain(self) -> float:
        """For the next `Search.step`."""
        return math.inf

    @property
    def round(self) -> Round:
        return self.strategies[0].round

    @property
    def rule(self) -> UpdateRule:
        return self.search.rule

    @property
    def gap(self) -> float:
        return gap_of(self.certificate)

    @property
    def iterations(self) -> int:
        return self.earlier + self.search.iterations

    @property
    def stalls_at(self) -> int:
        """The iterations after which it gives up, unless the gap narrows first."""
        return PATIENCE * self.last_gain[0] + (1000 if self.full else 20_000)

    def _steps(
        self,
        growing: Mapping[int, float],
        criteria: StopCriteria,
        interrupted: Callable[[], bool],
        threads: Threads,
    ) -> Iterator[Estimate]:
        """Those of one slice. It is counted, not timed, so that a solve always ends the same."""
        search, memory = self.search, search_memory(criteria)
        age, worked = search.iterations, search.work + LEAST_WORK
        until = age + max(int(SLICE_SHARE * age), SHORTEST_SLICE)
        while True:
            for hasty in (True, False) if search.pace > self.HASTY_PACE else (False,):
                self.full |= 1.05 * search.footprint > memory
                estimate = search.step(
                    growing,
                    hasty=hasty,
                    most_iterations=(criteria.iterations or math.inf) - self.iterations,
                    most_bytes=memory,
                    most_gain=self.most_gain,
                    threads=threads,
                    interrupted=interrupted,
                )
                if stopping := self._must_stop(criteria, interrupted):
                    break
            yield estimate
            if stopping or (search.iterations >= until and search.work >= worked):
                return

    def _must_stop(self, criteria: StopCriteria, interrupted: Callable[[], bool]) -> bool:
        return interrupted() or self.iterations >= (criteria.iterations or math.inf)

    def record(self, seconds: float) -> None:
        """Note a finished slice."""
        self.seconds += seconds
        # A callback may have every iteration certified, which is more than a file could hold.
        last = self.history_iterations[-1] if self.history_iterations else 0
        crowded = isinstance(self.rule, Textbook) and self.iterations < 1.01 * last
        span = span_of(self.certificate)
        if not crowded and (not self.history or self.history[-1][1:] != span):
            self.history.append((round(self.seconds, 4), *span))
            self.history_iterations.append(self.iterations)
        if self.gap < (1 - LEAST_GAIN) * self.last_gain[1]:
            self.last_gain = self.iterations, self.gap

    def reason_to_stop(self, criteria: StopCriteria, seconds: float, ctrl_c: bool) -> str | None:
        """Why to stop, if at all, with `seconds` of the time limit used."""
        if self.gap <= criteria.gap:
            return "gap"
        if criteria.iterations and self.iterations >= criteria.iterations:
            return "iterations"
        if criteria.seconds_left(seconds) <= 0:
            return "time"
        if self.iterations > self.stalls_at:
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
            len(self.search.tree.bid),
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
            whole_tree=isinstance(self.rule, Textbook),
        )
        profile = Profile(self.round, self.stakes, self.strategies, game, proof=proof)
        return Policy(self.certificate, method, profile)
