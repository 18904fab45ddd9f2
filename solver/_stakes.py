"""What a round of two is worth, by how it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from dudo.games._internal import MAX_DICE, DudoError, Round

MARGINS = range(-2 * MAX_DICE, 2 * MAX_DICE + 1)


@dataclass(frozen=True)
class Stakes:
    """What a round is worth to its opener, from 0 to 1, by how it ends.

    `chances[seat][bidder][i]` is the worth when that bidder is challenged and the count exceeds the
    bid by `MARGINS[i]`. Within a match, the worth comes from smaller rounds, whose values are known
    only within bounds. The opener's certificate uses the lower ones, and the responder's the upper.

    A table is solved only as a round by itself, and has no `chances`.
    """

    chances: tuple[tuple[tuple[float, ...], ...], ...]

    def __post_init__(self) -> None:
        if self.chances == ():
            return
        table = np.array(self.chances, float)
        if table.shape != (2, 2, len(MARGINS)) or not np.all((table >= 0) & (table <= 1)):
            raise DudoError("stakes need a chance from 0 to 1 for each seat, bidder and margin")
        # The best response relies on this, to try only the lowest unanswered bid of each face.
        if np.any(np.diff(table[:, 0]) < 0) or np.any(np.diff(table[:, 1]) > 0):
            raise DudoError("stakes must never pay a bidder less for a higher count")

    @property
    def interval_width(self) -> float:
        """The widest interval within which an outcome's worth is known. 0 if all are exact."""
        return float(np.ptp(self.chances, axis=0).max()) if self.chances else 0

    @classmethod
    def within(cls, bounds: Callable[[int, int], tuple[float, float]]) -> Self:
        """From `bounds(bidder, margin)`, widened so that a higher count never hurts a bidder."""
        table = np.array([[bounds(bidder, margin) for margin in MARGINS] for bidder in (0, 1)])
        lower, upper = table[..., 0], table[..., 1]
        least, most = np.minimum.accumulate, np.maximum.accumulate
        views = [
            [least(lower[0, ::-1])[::-1], least(lower[1])],
            [most(upper[0]), most(upper[1, ::-1])[::-1]],
        ]
        return cls(tuple(tuple(tuple(row.tolist()) for row in view) for view in views))

    @classmethod
    def alone(cls, round: Round) -> Self:
        """A round played by itself: the winner takes all."""
        if round.seats > 2:
            return cls(())
        return cls.within(lambda bidder, margin: (float(round.loser(bidder, margin)),) * 2)
