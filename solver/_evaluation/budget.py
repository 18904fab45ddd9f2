"""How much may be spent on asking agents for their moves."""

import math
from numbers import Real
from threading import Event
from time import monotonic

from dudo.games._internal import DudoError, is_whole, quoted

clock = monotonic  # tests and measurements put in their own

USUAL_SECONDS = 60.0
GRACE = 1.0  # seconds past the limit, in which a shortcut may still finish


class Budget:
    """Its clock starts when it is made, so make it before any other work."""

    def __init__(self, seconds: float | None = None, calls: int | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds < math.inf):
            raise DudoError(f"the time must be a number above 0, not {quoted(seconds)}")
        if calls is not None and not is_whole(calls, 1):
            raise DudoError(f"the calls must be a whole number from 1, not {quoted(calls)}")
        self.seconds, self._most_calls = float(seconds or math.inf), calls or math.inf
        self.calls, self._start = 0, clock()
        self.refused = False
        """Whether a call has been refused, so that an agent's last answer was cut short."""
        self.stop = Event()
        """Setting it spends the budget, as Ctrl-C does."""

    @property
    def limited(self) -> bool:
        return min(self.seconds, self._most_calls) < math.inf

    @property
    def elapsed(self) -> float:
        return clock() - self._start

    @property
    def seconds_left(self) -> float:
        return self.seconds - self.elapsed

    @property
    def spent(self) -> bool:
        return self.refused or self.elapsed >= self.seconds or self.stop.is_set()

    def allow(self, calls: int) -> int:
        """Charge for as many of these calls as are left, and return that number."""
        allowed = 0 if self.spent else int(min(calls, self._most_calls - self.calls))
        self.calls += allowed
        self.refused |= allowed < calls
        return allowed

    def part(self, share: float = 1, extra: float = 0) -> "Budget":
        """That share of the time that is left, and `extra` seconds, with no limit on calls."""
        part = Budget()
        part.seconds, part.stop = share * self.seconds_left + extra, self.stop
        return part
