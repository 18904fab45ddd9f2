"""When the seats explore, when they settle, and when a floor falls. docs/method.md explains it.

A seat's new moves look better than they are, until its opponent has learnt to answer them. So its
guarantee is poor while it explores, and catches up with its value only once it stops.
"""

from dataclasses import dataclass

from dudo._solving.floors import first_floor, has_short_ladder, next_floors
from dudo._solving.seat import SeatJob
from dudo.games._internal import Round

FIRST_EXPLORING = 100  # iterations
LEAST_EXPLORING, MOST_EXPLORING = 1.25, 2.0  # exploring multiplies the iterations so far by this
MOST_SETTLING = 1.5
SETTLED = 0.7  # settling is done once the lags are this share of the distance between the values
AFFORDABLE = 0.8  # floors may cost this share of the gap asked for
BLAME = 0.65  # a floor falls once floors seem to cause this share of that distance
RIPE = 30  # young trees alone may cause a distance of (RIPE / iterations) ** 2


@dataclass
class Schedule:
    exploring: bool = True
    until: int = FIRST_EXPLORING  # the age of the younger search at which this phase ends
    settled_age: int = 0  # that age when the seats last settled under these floors, or 0
    distance: float = 1  # between the seats' values at that time

    def advance(
        self, round: Round, jobs: list[SeatJob], gap: float, memory: int
    ) -> tuple[int, int]:
        """Begin the next phase if this one is over. Returns the floors for the next slice."""
        opener, responder = jobs
        if not opener.iterations or has_short_ladder(round):
            return (first_floor(round, gap),) * 2
        floors = opener.floor, responder.floor
        age = min(job.search.iterations for job in jobs)
        distance = 1 - opener.value - responder.value
        too_far = distance > AFFORDABLE * gap
        if self.exploring:
            if age >= self.until:
                self.exploring, self.until = False, int(MOST_SETTLING * age)
        elif age >= self.until or (too_far and opener.lag + responder.lag < SETTLED * distance):
            cost = self._cost_of_floors(age, distance)
            needed = (2 * max(distance, 0) / gap) ** 0.5 if gap else MOST_EXPLORING
            factor = min(max(needed, LEAST_EXPLORING), MOST_EXPLORING)
            self.exploring, self.until = True, int(factor * age)
            self.settled_age, self.distance = age, distance
            if max(floors) > 1 and cost > max(
                AFFORDABLE * gap, BLAME * distance, (RIPE / age) ** 2
            ):
                return self._lower(round, jobs, floors, memory)
        return floors

    def _cost_of_floors(self, age: int, distance: float) -> float:
        """Where the distance is heading, if the rest of it shrinks with the square of the age."""
        if not 0 < self.settled_age < age:
            return 0
        shrinking = (self.settled_age / age) ** 2
        return min(distance, (distance - shrinking * self.distance) / (1 - shrinking))

    def _lower(
        self, round: Round, jobs: list[SeatJob], floors: tuple[int, int], memory: int
    ) -> tuple[int, int]:
        lower = next_floors(round, *floors)
        job = jobs[lower[0] == floors[0]]
        if 2 * job.search.footprint > memory:  # a floor that falls by a bid doubles the tree
            job.full = True
            return floors
        self.until, self.settled_age = FIRST_EXPLORING, 0
        return lower
