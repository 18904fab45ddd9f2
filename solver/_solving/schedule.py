"""Whose turn it is in a solve of two, and when the floor falls. docs/method.md explains it.

A seat's new moves look better than they are, until its opponent has learnt to answer them. So its
guarantee trails its value while it explores, and catches up once it settles: that is, once only its
opponent gains moves. The seats take turns at both, each time aiming at a narrower gap.
"""

from dataclasses import dataclass

FIRST_AIM = 0.01
NARROWING = 4  # each aim is this many times narrower than the last, down to the gap asked for,
FURTHER = 0.6  # and after that this share of it
EXPLORED = 6  # exploring ends once best responses gain this many times the aim between them
SETTLED = 0.2  # and settling once the opponent's gains this share of it,
MOST_EXPLORING, MOST_SETTLING = 3, 1.8  # or once the phase has multiplied the iterations by this
LEAST_EXPLORING, FEWEST_EXPLORING = 1.1, 30  # a factor, and iterations
AFFORDABLE = 0.6  # the floor may cost this share of the gap asked for


@dataclass
class Schedule:
    seat: int = 0  # whose game the search plays
    exploring: bool = True
    began: int = 0  # the search's iterations when this phase did
    aim: float = FIRST_AIM  # or the gap asked for, if that is wider
    value: float = 0.5  # the opener's chance of late
    opener_value: float = 0.5  # that at the end of the opener's turn
    doubt: float = 0  # how far apart the seats' values may be just because the tree is young

    def note(self, value: float, gain: float, iterations: int, target: float) -> float:
        """Take in a step, after which best responses gain `gain`. `target` is the gap asked for.

        Returns what the floor costs, if that has turned out to be too much, or else 0.
        """
        self.value += (value - self.value) / 2
        aim = self.aim
        if self.exploring:
            least = max(LEAST_EXPLORING * self.began, self.began + FEWEST_EXPLORING)
            if iterations > (least if gain < EXPLORED * aim else MOST_EXPLORING * least + 300):
                self.doubt = max(self.seat * self.doubt, gain * (0.015 + 0.8 * gain))
                self.exploring, self.began, self.value = False, iterations, value
            return 0

        settled = gain < SETTLED * aim or iterations > MOST_SETTLING * self.began
        cost = self.value - self.opener_value - self.doubt
        if self.seat == 1 and cost > AFFORDABLE * max(target, aim / NARROWING):
            return cost
        if settled:
            if self.seat == 1:
                self.aim = max(target, aim / NARROWING) if aim > target else FURTHER * aim
            self.seat, self.exploring, self.began = 1 - self.seat, True, iterations
            self.opener_value = self.value
        return 0
