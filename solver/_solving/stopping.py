"""When a solve stops."""

import math
from dataclasses import dataclass, replace
from numbers import Integral, Real
from sys import float_info
from typing import Self

from dudo._solving import machine
from dudo._stakes import Stakes
from dudo.games._internal import DudoError, Round

FINEST_GAP = 1e-7  # float32 regrets get no further
USUAL_MEMORY = 4e9
MOST_MEMORY = 1e18  # as good as no limit, and still a 64-bit number of bytes


@dataclass(frozen=True)
class StopCriteria:
    """The target gap, and the limits at which a solve stops short of it."""

    gap: float
    seconds: float | None = None
    iterations: int | None = None
    memory: float = USUAL_MEMORY  # bytes

    @classmethod
    def of(
        cls,
        round: Round,
        gap: float | None = None,
        seconds: float | None = None,
        iterations: int | None = None,
        memory_gb: float | None = None,
    ) -> Self:
        """Check a user's limits, and fill in those left out."""
        for name, amount in ("time", seconds), ("memory", memory_gb):
            if amount is not None and not (
                isinstance(amount, Real) and 0 < amount <= float_info.max
            ):
                raise DudoError(f"the {name} must be a number above 0, not {amount!r}")
        if iterations is not None and not (isinstance(iterations, Integral) and iterations >= 1):
            raise DudoError(f"the iterations must be a whole number from 1, not {iterations!r}")
        gap = usual_gap(round) if gap is None else gap
        if not (isinstance(gap, Real) and 0 <= gap < 1):
            raise DudoError(f"the gap must be a number from 0 to below 1, not {gap!r}")
        if gap < FINEST_GAP and seconds is None and iterations is None:
            raise DudoError(
                f"a gap below {FINEST_GAP:g} may never be reached: limit the time or the iterations"
            )
        usual_memory = min(USUAL_MEMORY, machine.total_memory() / 2)
        memory = min(float(memory_gb) * 1e9, MOST_MEMORY) if memory_gb else usual_memory
        return cls(float(gap), seconds and float(seconds), iterations and int(iterations), memory)

    def within(self, stakes: Stakes) -> Self:
        """The gap cannot fall below the uncertainty of the stakes, however long a solve runs."""
        return replace(self, gap=max(self.gap, 1.25 * stakes.interval_width))

    def seconds_left(self, spent: float) -> float:
        return (self.seconds or math.inf) - spent


def usual_gap(round: Round) -> float:
    """A gap that takes a few minutes at most. A round's cost follows the length of its ladder."""
    if round.seats > 2:
        return 1e-3 if sum(round.dice) <= 4 else 1e-2
    if round.rules.face_first and len(round.ladder) > 12:
        return 1e-4  # the bidding keeps to one or two faces, whatever the size
    for bids, gap in (12, 1e-6), (24, 1e-4), (36, 2e-3), (48, 5e-3), (60, 1e-2):
        if len(round.ladder) <= bids:
            return gap
    return 5e-2
