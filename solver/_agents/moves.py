"""What an agent does in many positions, as a list of the moves that it makes."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles, Integers, Mask


class Moves(NamedTuple):
    """Entry i: at `position[i]`, `hand[i]` takes `action[i]` with `probability[i]`."""

    position: Integers
    hand: Integers
    action: Integers
    probability: Doubles

    @classmethod
    def of(cls, tables: Doubles, wanted: Mask) -> Self:
        """From probabilities [position, action, hand], for the `wanted[position, hand]`."""
        made = np.flatnonzero((tables > 0) & wanted[:, None])
        row, hand = np.divmod(made, tables.shape[2])
        position, action = np.divmod(row, tables.shape[1])
        return cls(position, hand, action, tables.ravel()[made])

    @classmethod
    def sure(cls, wanted: Mask, actions: NDArray[np.integer] | int) -> Self:
        """Each hand that is `wanted[position, hand]` always takes `actions[position, hand]`."""
        position, hand = np.divmod(entry := np.flatnonzero(wanted), wanted.shape[1])
        action = np.broadcast_to(actions, wanted.shape)[position, hand].astype(np.int64)
        return cls(position, hand, action, np.ones(len(entry)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if not parts:
            return cls.sure(np.zeros((0, 1), np.bool_), 0)
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def where(self, kept: Mask) -> "Moves":
        entries = np.flatnonzero(kept)
        return Moves._make(column[entries] for column in self)

    def table(self, actions: int, hands: int) -> Doubles:
        """[action, hand]: the probabilities of one position."""
        found = np.bincount(self.action * hands + self.hand, self.probability, actions * hands)
        return found.astype(float, copy=False).reshape(actions, hands)

    def onward(self, reach: Doubles, followed: Mask) -> tuple[Integers, Integers, Doubles]:
        """Each position and action that `reach[position, hand]` leads to, with the reach after it.

        They come in that order, and only for the actions that are `followed[action]`.
        """
        size, hands = len(followed), reach.shape[1]
        after = reach.ravel()[self.position * hands + self.hand] * self.probability
        keys = self.position * size + self.action
        chances = np.bincount(keys, after, len(reach) * size).reshape(-1, size)
        made = np.flatnonzero((chances > 0) & followed)
        row = np.full(len(reach) * size, len(made))  # a spare last row takes the other moves
        row[made] = np.arange(len(made))
        onward = np.zeros((len(made) + 1, hands))
        onward.ravel()[row[keys] * hands + self.hand] = after
        position, action = np.divmod(made, size)
        return position, action, onward[:-1]


def spans(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> tuple[Integers, Integers]:
    """For every index within these spans: the number of its span, and the index itself."""
    span = np.arange(len(starts)).repeat(lengths)
    offsets = starts - (np.cumsum(lengths, dtype=np.int64) - lengths)
    return span, offsets[span] + np.arange(len(span))
