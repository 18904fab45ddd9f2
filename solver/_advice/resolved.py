"""What a re-solve gives, for any number of players."""

from typing import NamedTuple

import numpy as np

from dudo._advice.advice import WORSE
from dudo._arrays import Doubles

EARLY = 1 / 3  # the uncertainty is how far the chances move after this share of the work
CONTENDING = 0.1  # the uncertainty is that of the actions within this of a hand's best


class Resolved(NamedTuple):
    """A re-solve's probabilities and chances of winning, by action and then by hand."""

    choices: dict[int, Doubles]
    wins: dict[int, Doubles]
    belief: Doubles
    uncertainty: float
    loses: dict[int, Doubles] | None = None  # at a table: the chance that the round costs a die


def drift(earlier: Doubles, worth: Doubles) -> float:
    """The root mean square of the change in the chances that matter, which are [action, hand]."""
    contending = worth > worth.max(axis=0) - CONTENDING
    return float(np.sqrt(np.mean((worth - earlier)[contending] ** 2)))


def purified(
    mix: Doubles, worth: Doubles, uncertainty: float, worse: Doubles | float = WORSE
) -> Doubles:
    """The mix without the traces of early iterations (Ganzfried, Sandholm and Waugh 2012).

    A move keeps less of its share as it falls below the best, and none once it is `worse` below.
    """
    shortfall = (worth.max(axis=0) - worth) / np.maximum(worse, 1e-12)
    good = np.maximum(mix, 0) * np.maximum(1 - shortfall, 0)
    good[worth.argmax(axis=0), np.arange(worth.shape[1])] += ~good.any(axis=0)
    good /= good.sum(axis=0)
    good[good < np.minimum(max(uncertainty, 1e-4), good.max(axis=0) / 4)] = 0
    shares: Doubles = good / good.sum(axis=0)
    return shares
