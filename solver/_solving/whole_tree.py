"""Textbook CFR on the whole game, iteration by iteration as OpenSpiel's solvers run it.

It has no growth, floors or forgetting, and it reports the latest average rather than the best.
"""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Floats
from dudo._engine.certificate import guarantee
from dudo._engine.cfr import Buffers, Learner
from dudo._engine.quantise import quantise
from dudo._engine.search import Search
from dudo._engine.threads import Threads
from dudo._engine.tree import Tree, realisation_plan
from dudo._engine.updates import schedule_of
from dudo._solving.stopping import StopCriteria
from dudo._solving.two_players import TwoPlayerRun
from dudo.games._internal import DudoError, Round, is_whole, quoted

MOST_SEQUENCES = 4_000_000
BYTES_PER_SEQUENCE = 350  # at the peak, which is when a checkpoint is read
SLICE_SHARE = 0.1  # the average is certified whenever the iterations have grown by this share
FINENESS = 1e30  # so that every decision is stored as finely as float32 can tell
MOST_CHOSEN = 1_000_000
TIE = 1e-6  # float32 cannot tell a smaller gain in payoff from none


def check_size(round: Round, criteria: StopCriteria) -> None:
    """Raise if the whole tree is too large. Half of an opening's biddings end with each seat."""
    biddings = sum(2 ** (len(round.ladder) - opening) for opening in round.openings)
    sequences = biddings * (len(round.hands(0)) + len(round.hands(1))) / 2
    if sequences > MOST_SEQUENCES:
        raise DudoError(
            f"the whole tree of {round.title} has about {sequences:.1e} sequences, and the limit "
            f"is {MOST_SEQUENCES:,}: choose fewer dice or sides, or solve it in the usual way"
        )
    if (needed := sequences * BYTES_PER_SEQUENCE) > criteria.memory:
        raise DudoError(
            f"the whole tree of {round.title} needs about {needed / 1e9:.2g} GB: allow more memory"
        )


def chosen_iterations(given: Any) -> list[int]:
    """A user's `callback_at`, in rising order."""
    try:
        chosen = list(islice(given, MOST_CHOSEN + 1)) if isinstance(given, Iterable) else []
    except TypeError:  # an array of no dimensions
        chosen = []
    if not 0 < len(chosen) <= MOST_CHOSEN or not all(is_whole(each, 1) for each in chosen):
        raise DudoError(
            f"callback_at must list 1 to {MOST_CHOSEN:,} whole numbers from 1, not {quoted(given)}"
        )
    return sorted(set(map(int, chosen)))


class TextbookRun(TwoPlayerRun):
    def advance(
        self, criteria: StopCriteria, interrupted: Callable[[], bool], threads: Threads
    ) -> None:
        search, left = self.search, (criteria.iterations or math.inf) - self.iterations
        count = int(min(left, 1 + SLICE_SHARE * search.iterations))
        search.iterate(count, interrupted, _Textbook(search, count).after_update)

        tree, weights = search.tree, search.learner.average
        before = weights[tree.previous[tree.infoset]]
        average = (weights / np.where(before > 0, before, 1)).astype(np.float32)
        reach = realisation_plan(tree, search.game.dealt, average)
        for seat in 0, 1:
            strategy = quantise(self.round, seat, 1, tree, average, reach, FINENESS)
            self.keep(strategy, guarantee(strategy, self.stakes))


class _Textbook:
    """What the textbook does between updates, beyond the search's own arithmetic."""

    def __init__(self, search: Search, count: int) -> None:
        rows, kept = schedule_of(search.rule, search.iterations, count)
        self._search, self._coming = search, zip(kept, rows[:, 3], strict=True)
        self._remember()

    def after_update(self, player: int, buffers: Buffers) -> None:
        tree, learner = self._search.tree, self._search.learner
        if player == 0:  # both seats count as they played at the start of the iteration
            kept, self._prediction = next(self._coming)
            learner.average[:] *= kept
            learner.average[:] += realisation_plan(tree, self._search.game.dealt, self._strategy)
        if not self._prediction:  # which plays by more than its regrets
            _keep_ties(tree, learner, buffers.reach, self._idle, self._strategy)
        self._remember()

    def _remember(self) -> None:
        self._strategy = self._search.learner.strategy.copy()
        self._idle = [regret <= 0 for regret in _regrets(self._search.learner)]


def _regrets(learner: Learner) -> tuple[Floats, Floats]:
    return learner.regret, learner.challenge_regret


def _keep_ties(
    tree: Tree, learner: Learner, reach: Floats, idle: list[NDArray[np.bool_]], before: Floats
) -> None:
    """Take back the regret that only rounding has given to actions that were `idle`.

    Regret matching leaps at the least regret above 0, and dice make many actions exactly equal.
    """
    cfreach = np.add.reduceat(reach[: len(tree.hand)], tree.first_sequence[:-1])  # [node]
    tied = np.zeros(len(tree.decision), bool)  # [infoset]
    infosets: list[NDArray[Any]] = [tree.infoset, np.arange(len(tied))]
    for regret, was_idle, infoset in zip(_regrets(learner), idle, infosets, strict=True):
        woken = np.flatnonzero(was_idle & (regret > 0))
        ties = woken[regret[woken] < TIE * cfreach[tree.decision[infoset[woken]]]]
        regret[ties], tied[infoset[ties]] = 0, True
    if tied.any():
        raises = np.flatnonzero(tied[tree.infoset])
        infoset, positive = tree.infoset[raises], np.maximum(learner.regret[raises], 0)
        total = np.bincount(infoset, positive)[infoset]
        total += np.maximum(learner.challenge_regret[infoset], 0)
        learner.strategy[raises] = np.divide(positive, total, out=before[raises], where=total > 0)
