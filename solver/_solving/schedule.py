"""Whose turn it is in a solve of two, and what the floor costs. docs/method.md explains it.

Under a low enough floor the seats' games hardly differ, and the opener's serves both *together*.
Otherwise they take turns. A seat *explores* its own game while both players gain moves. New moves
look better than they are, so it then *settles*: only its opponent gains any.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from dudo._bounds import Bounds

HELD_BACK = 0.3  # what the responder loses counts from this share of the gap in the opener's game
NARROWING = 4  # a turn aims at a lag this many times below the other seat's, or at what is enough,
PROGRESS = 1.5  # and at least this many times below its own
EXPLORED = 12  # exploring is done once best responses gain this many times the aim between them,
SETTLED = 0.6  # and settling at the latest once the opponent's gains this share of it
SHORTEST = 20  # iterations in a phase
LONGEST = 3000  # exploring ends at the latest this many after the search has doubled its age,
STALE = 6  # and settling once it is this many times as old
# A new move is played unanswered for a step, which late in a solve can spoil the average for long.
SPOILT, RELENTING = 3, 1.2  # a step may multiply the gain by this much, and more if one failed
MEMORY = 0.4  # a value is a mean over about this share of the phase so far
DOUBT = 0.05  # while they gain g, the value is known to about g * (DOUBT + g)
UNPLAYED = 1.0  # the doubt of a game that the search has not played
AFFORDABLE = 0.6  # turns aim as if the floor cost at most this share of the gap asked for
BEHIND = 2  # under a lower floor, an opener who lags by this many times that gap starts again
FINISHED = 0.15  # an opener who is to have no other turn aims at this share of the gap,
ALONE = 1 / 3.5  # and then the responder at this
UNEVEN = 0.75  # of what the floor leaves, one seat's lag may take this share

Phase = Literal["together", "exploring", "settling"]


@dataclass
class Schedule:
    """A seat's *lag* is how far its guarantee is from the value of its own game."""

    phase: Phase = "together"
    seat: Literal[0, 1] = 0  # whose game the search plays
    began: int = 0  # the search's iterations when this phase did
    noted: int = 0  # and at the last step that it took in
    aim: float = 1  # for that seat's lag
    tried: float = 1  # the gap that was hoped for at this phase's last certificate
    values: list[float] = field(default_factory=lambda: [0.5, 0.5])  # the opener's, in each game
    doubts: list[float] = field(default_factory=lambda: [UNPLAYED] * 2)  # of those
    most_gain: float = 2  # as in `Search.step`
    ceiling: float = 1  # the value of the responder's game as it last settled, which errs upwards

    @property
    def served(self) -> tuple[int, ...]:
        """The seats whose strategies are worth a certificate."""
        return (0, 1) if self.phase == "together" else (self.seat,)

    @property
    def growing(self) -> tuple[int, ...]:
        return (1 - self.seat,) if self.phase == "settling" else (0, 1)

    @property
    def cost(self) -> float:
        """How far apart the floor keeps the two games' values."""
        return self.values[1] - self.values[0]

    @property
    def least_cost(self) -> float:
        """The opener's value swings too low as its turn begins, so nothing is known then."""
        responders = min(self.values[1] - self.doubts[1], self.ceiling)
        return responders - self.values[0] - self.doubts[0] if self.seat == 1 else 0

    def note(self, iterations: int, value: float, gain: float) -> None:
        """Take in a step: the opener's chance in it, and what best responses gain after it."""
        share = (iterations - self.noted) / max(iterations - self.began, 1)
        self.values[self.seat] += (value - self.values[self.seat]) * min(1, share / MEMORY)
        self.noted = iterations
        spoilt = gain > self.most_gain
        self.most_gain = RELENTING * self.most_gain if spoilt else SPOILT * max(gain, 1e-9)
        if self.doubts[1 - self.seat] == UNPLAYED:
            self.values[1 - self.seat] = self.values[self.seat]
        if self.phase != "settling":
            self.doubts[self.seat] = min(max(gain, 1e-9) * (DOUBT + gain), 0.5)

    def is_over(self, iterations: int, gain: float, hoped: Bounds, target: float) -> bool:
        """Whether this phase of a turn is. `target` is the gap asked for."""
        if self.phase == "together" or iterations < self.began + SHORTEST:
            return False
        lags, aim = self._lags(hoped), self.aim
        if aim <= target:  # a last turn, which must allow for the cost as that comes to light
            aim = min(aim, self._enough(lags[1 - self.seat], target))
        if self.phase == "exploring":
            return gain < EXPLORED * aim or iterations > 2 * self.began + LONGEST
        caught_up = lags[self.seat] < aim and self._neediest(lags, target) != self.seat
        return caught_up or gain < SETTLED * aim or iterations > STALE * self.began

    def holds_back(self, proved: float, target: float) -> bool:
        """Whether the responder needs its own game, since the gap `proved` is wider than hoped."""
        allowed = min(self.tried, max(HELD_BACK * self.tried, target))
        return self.phase == "together" and proved - self.tried > allowed

    def go_on(self, iterations: int, proved: Bounds, target: float) -> None:
        """Begin the next phase."""
        if self.phase == "together":
            self.aim = max(self.tried / EXPLORED, self._enough(1, target))
        if self.phase == "settling":
            self.ceiling = self.values[1] if self.seat else self.ceiling
            lags = self._lags(proved)
            self.seat = self._neediest(lags, target)
            own, other = max(lags[self.seat], 1e-9), lags[1 - self.seat]
            enough, narrower = self._enough(other, target), other / NARROWING
            self.aim = min(enough if narrower < 2 * enough else narrower, own / PROGRESS)
        self._begin("exploring" if self.phase == "settling" else "settling", iterations)

    def finish_opener(self, iterations: int, target: float) -> None:
        """Before a floor falls for the responder's sake, and every turn costs much more."""
        self.aim = target * FINISHED
        self._begin("exploring", iterations)

    def under_lower_floor(self, iterations: int, proved: Bounds, target: float) -> Self:
        """An opener who has lost little by the floor may need no other turn."""
        fresh = type(self)(began=iterations, noted=iterations)
        if self.values[1] - proved[0] >= BEHIND * target:
            return fresh
        return replace(fresh, phase="exploring", seat=1, aim=ALONE * target)

    def _begin(self, phase: Phase, iterations: int) -> None:
        self.phase, self.began, self.tried, self.most_gain = phase, iterations, 1, 2

    def _lags(self, bounds: Bounds) -> tuple[float, float]:
        return self.values[0] - bounds[0], bounds[1] - self.values[1]

    def _room(self, target: float) -> float:
        """What the floor leaves of `target` for both lags."""
        return target - min(max(self.cost, 0), AFFORDABLE * target)

    def _neediest(self, lags: tuple[float, float], target: float) -> Literal[0, 1]:
        """A change of game costs much, so a seat goes on if it can finish the solve alone."""
        if lags[1 - self.seat] < UNEVEN * (target - max(self.cost, 0)):
            return self.seat
        # If the floor seems too costly, only less doubt can show whether it must fall.
        doubts = self.doubts if self.cost > AFFORDABLE * target else [0, 0]
        return 1 if lags[1] + doubts[1] > lags[0] + doubts[0] else 0

    def _enough(self, other: float, target: float) -> float:
        """The lag that reaches `target` beside the `other` seat's, now or after its next turn."""
        room = self._room(target)
        return room - max(other, 0) if other < UNEVEN * room else room / 2
