"""Whose turn it is in a solve of two, and when the floor must fall. docs/method.md explains it.

A seat's new moves look better than they are, until its opponent has learnt to answer them. So its
guarantee trails its value while it explores, and catches up once it settles: that is, once only its
opponent gains moves. The seats take turns at both, each time aiming at a narrower gap.
"""

from dataclasses import dataclass
from typing import Self

from dudo._bounds import Bounds

FIRST_AIM = 0.01
NARROWING = 4  # each aim is this many times narrower than the last, down to the gap asked for,
FURTHER = 0.6  # and after that this share of the last
EXPLORED = 6  # exploring is done once best responses gain this many times the aim between them,
SETTLED = 0.2  # and settling once the opponent's gains this share of it
BEHIND = 2  # the responder goes again while it has this many times as much to gain as the opener
CAUGHT_UP = 0.3  # a share of the gap asked for
AFFORDABLE = 0.6  # the floor may cost this share of the gap asked for


@dataclass
class Schedule:
    seat: int = 0  # whose game the search plays
    exploring: bool = True
    began: int = 0  # the search's iterations when this phase did
    aim: float = FIRST_AIM
    value: float = 0.5  # the opener's chance of late
    opener_value: float = 0.5  # the higher of that at the ends of the opener's phases, or 1 before
    responder_value: float = 0  # that when the responder last explored
    doubt: float = 0  # how far apart the seats' values may be just because the tree is young

    def note(
        self, value: float, gain: float, iterations: int, target: float, bounds: Bounds
    ) -> float:
        """Take in a step, after which best responses gain `gain`. `target` is the gap asked for.

        Returns what the floor costs, if that has turned out to be too much, or else 0.
        """
        self.value += (value - self.value) / 2
        if self.exploring:
            if iterations > self._end_of_exploring(gain):
                self._begin_settling(gain, iterations)
            return 0
        cost = self.value - self.opener_value - self.doubt
        too_much = self.seat == 1 and cost > AFFORDABLE * self.next_aim(target)
        if gain < SETTLED * self.aim or iterations > 1.5 * self.began:
            self._next_turn(iterations, target, bounds)
        return cost if too_much else 0

    def next_aim(self, target: float) -> float:
        """No narrower than `target`. The floor's cost is judged against it."""
        return max(target, self.aim / NARROWING)

    def _end_of_exploring(self, gain: float) -> float:
        """A large tree can take very long to be explored, and gets there sooner in more turns."""
        if gain < EXPLORED * self.aim:
            return max(1.1 * self.began, self.began + 30)
        return 1.25 * self.began + 180

    def _begin_settling(self, gain: float, iterations: int) -> None:
        doubt = gain * (0.025 + 0.8 * gain)  # fitted to rounds whose values are known
        if self.seat == 0:
            self.opener_value, self.doubt = self.value, doubt
        else:
            self.responder_value = self.value
        self.exploring, self.began, self.doubt = False, iterations, max(self.doubt, doubt)

    def _next_turn(self, iterations: int, target: float, bounds: Bounds) -> None:
        """The responder is the slower to recover from a change of game, so it may go again."""
        self.exploring, self.began = True, iterations
        if self.seat == 0:
            self.seat, self.opener_value = 1, max(self.opener_value, self.value)
            return
        self.aim = self.next_aim(target) if self.aim > target else FURTHER * self.aim
        lower, upper = bounds
        opener_is_done = self.responder_value - lower < AFFORDABLE * target
        opener_lag = self.opener_value - lower + self.doubt / 4
        if not opener_is_done and upper - self.responder_value < BEHIND * opener_lag:
            self.seat = 0

    def under_lower_floor(self, iterations: int, cost: float, target: float, lower: float) -> Self:
        """An opener who had nearly caught up may need no other turn, so the responder begins."""
        seat = int(self.opener_value - lower < CAUGHT_UP * target)
        aim = max(target, min(self.aim, cost))
        return type(self)(seat, began=iterations, aim=aim, opener_value=1)
