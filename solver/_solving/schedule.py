"""Whose turn it is in a solve of two, and what the floor costs. docs/method.md explains it.

Under a low enough floor the seats' games hardly differ, and the opener's serves both *together*.
Otherwise they take turns. A seat *explores* its own game while both players gain moves. New moves
look better than they are, so it then *settles*: only its opponent gains any.
"""

from dataclasses import dataclass, field
from typing import Literal

from dudo._bounds import Bounds

HELD_BACK = 2  # turns begin once the proved gap is this many times that of the opener's game
NARROWING = 4  # a turn aims at a lag this many times below the other seat's, unless less will do
EXPLORED = 8  # exploring is done once its game's gap is this many times the aim
DOUBT = 0.05  # the middle of a game's bounds is about this share of their gap from its value
SNAP = 2
SETTLE = 1.5
LEAST = 30
AFFORDABLE = 0.7  # the floor may cost this share of the gap asked for


@dataclass
class Schedule:
    """A seat's *lag* is how far its guarantee is from the value of its own game."""

    phase: Literal["together", "exploring", "settling"] = "together"
    seat: Literal[0, 1] = 0  # whose game the search plays
    began: int = 0  # the search's iterations when this phase did
    aim: float = 1  # for that seat's lag
    tried: float = 1  # the gap that was hoped for at this phase's last certificate
    values: list[float] = field(default_factory=lambda: [0.5, 0.5])  # the opener's, by game
    doubts: list[float] = field(default_factory=lambda: [1, 1])  # of those

    @property
    def served(self) -> tuple[int, ...]:
        """The seats whose strategies are worth a certificate."""
        return (0, 1) if self.phase == "together" else (self.seat,)

    @property
    def growing(self) -> tuple[int, ...]:
        return (1 - self.seat,) if self.phase == "settling" else (0, 1)

    @property
    def least_cost(self) -> float:
        """How far apart the floor keeps the two games' values, with the benefit of the doubt."""
        return self.seat * (self.values[1] - self.values[0] - sum(self.doubts))

    def note(self, value: float, gain: float) -> None:
        """Take in a step: the opener's chance in it, and what best responses gain after it."""
        self.values[self.seat] += (value - self.values[self.seat]) * 0.6
        if self.phase != "settling":
            self.doubts[self.seat] = max(gain, 1e-9) * (DOUBT + gain)

    def is_over(self, iterations: int, gain: float, hoped: Bounds) -> bool:
        """Whether a seat's phase is. Best responses gain `gain`, and `hoped` may be provable."""
        if self.phase == "exploring":
            explored = gain < EXPLORED * self.aim and iterations > self.began + LEAST
            return explored or iterations > 2 * self.began + 200
        lags = self._lags(hoped)
        caught_up = lags[self.seat] < min(self.aim, lags[1 - self.seat])
        return self.phase == "settling" and (caught_up or iterations > SETTLE * self.began + LEAST)

    def go_on(self, iterations: int, target: float, proved: Bounds) -> None:
        """Begin the next phase. `target` is the gap asked for."""
        if self.phase == "together":
            self.values[1] = self.values[0]
            self.aim = max(self.tried / EXPLORED, self._enough(target, 1))
        self.began, self.tried = iterations, 1
        if self.phase != "settling":
            self.phase = "settling"
            return
        lags = self._lags(proved)
        self.phase, self.seat = "exploring", 1 if lags[1] > lags[0] else 0
        other, own = sorted(lags)
        enough, narrower = self._enough(target, other), other / NARROWING
        self.aim = min(enough if narrower < SNAP * enough else narrower, max(own, 1e-9) / 1.5)

    def _lags(self, bounds: Bounds) -> tuple[float, float]:
        return self.values[0] - bounds[0], bounds[1] - self.values[1]

    def _enough(self, target: float, other: float) -> float:
        """The lag that reaches `target` beside the `other` seat's, once that is no wider."""
        cost = self.values[1] - self.values[0] if self.doubts[1] < 1 else target / 4
        room = target - min(max(cost, 0), AFFORDABLE * target)
        return max(room / 2, room - max(other, 0))
