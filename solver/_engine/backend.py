"""What the search asks of a back end: the array work of one step, on one tree."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from dudo._arrays import Floats, Mask
from dudo._engine.cfr import Buffers, Fading, Learner, extend_average
from dudo._engine.growth import PROPOSAL
from dudo._engine.locks import Locked
from dudo._engine.rebuild import rebuild
from dudo._engine.subgame import AnySubgame
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.tree import START, Tree, realisation_plan

SEQUENCES_PER_PART = 60_000  # averaging or copying fewer is not worth a thread

Game = TypeVar("Game", bound=AnySubgame)
Arrays = TypeVar("Arrays")
"""An array, or a tuple that may hold arrays and further tuples."""

AfterUpdate = Callable[[int, Buffers], object]
"""It gets the player who was just updated, and may change the reach of the deals."""


def never() -> bool:
    return False


class Iterated(NamedTuple):
    done: int  # iterations
    value: tuple[float, ...]  # each player's mean chance in them
    recent: Floats  # [sequence]: the weighted sum of its reach


def evened(first: float, second: float) -> tuple[float, float]:
    """Two players' chances. Each is measured just after the other's update, and so is too low."""
    spare = (1 - first - second) / 2
    return first + spare, second + spare


class Backend(ABC, Generic[Game]):
    """A step calls `iterate` and `average`, then `respond` and `propose` for each player that
    grows, and last `rebuild`."""

    def __init__(self, game: Game, tree: Tree, locked: Locked, threads: Threads) -> None:
        self.game, self.tree, self.locked, self.threads = game, tree, locked, threads
        self._parts = 1 + len(tree.hand) // SEQUENCES_PER_PART
        self._bulk_threads = threads if self._parts > 1 else ONE_THREAD
        self.proposals = np.zeros(1, PROPOSAL)
        self.followed = np.zeros(len(tree.hand), np.bool_)
        """[sequence]: whether a best response within the tree plays it."""

    @staticmethod
    def fetched(arrays: Arrays) -> Arrays:
        """This back end's arrays as numpy's."""
        return arrays

    @abstractmethod
    def iterate(
        self,
        learner: Learner,
        schedule: Floats,
        interrupted: Callable[[], bool],
        after_update: AfterUpdate | None = None,
    ) -> Iterated:
        """Update each player in turn for each row of `schedule`, or for fewer if interrupted."""

    @abstractmethod
    def respond(self, player: int, reach: Floats) -> float:
        """The chance of `player`'s best response to the others' `reach[sequence]`."""

    @abstractmethod
    def propose(self, player: int, prior: Floats, reach: Floats, bar: float) -> None:
        """Follow that best response: mark `followed`, and add to `proposals` each sequence that
        the tree lacks and that gains over `bar`. Gains are weighed by `prior[hand]` and `reach`."""

    def average(self, learner: Learner, fading: Fading, recent: Floats) -> tuple[Floats, Floats]:
        """Apply `fading`, and add `recent` to the average. Returns its probabilities and reach."""
        tree, locked = self.tree, self.locked
        average, total = np.empty(len(tree.hand), np.float32), np.empty(len(tree.decision))
        average[: tree.deals] = 0
        edges = [*range(START, len(tree.bid), 1 + len(tree.bid) // self._parts), len(tree.bid)]
        self._bulk_threads.share(
            lambda nodes: extend_average(tree, learner, fading, recent, *nodes, average, total),
            list(pairwise(edges)),
        )
        whole = locked.share == 1
        average[locked.sequence[whole]] = locked.given[whole]
        return average, realisation_plan(tree, self.game.dealt, average)

    def rebuild(self, learner: Learner, used: Mask, room: int) -> tuple[Tree, Learner, int]:
        """Add up to `room` proposals that gain most. Drop the sequences that are not `used`,
        followed or locked. Also returns how many were added."""
        needed = used | self.followed | self.locked.pinned
        kept, added = to_keep(needed, self.proposals["gain"], room)
        rebuilt = rebuild(self.game, self.tree, learner, self.proposals, kept, self._bulk_threads)
        return *rebuilt, added


def to_keep(needed: Mask, gains: Floats, room: int) -> tuple[Mask, int]:
    """Marks the sequences and then the proposals to keep, and counts the latter.

    numpy hands arrays on a card to CuPy, so this serves both devices.
    """
    taken = _largest(gains, room)
    return np.concatenate([needed, taken]), int(np.count_nonzero(taken))


def _largest(gains: Floats, count: int) -> Mask:
    """Marks at most `count` gains above 0."""
    left_out = len(gains) - count
    return gains > (np.partition(gains, left_out - 1)[left_out - 1] if left_out > 0 else 0)
