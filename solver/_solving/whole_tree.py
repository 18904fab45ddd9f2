"""Textbook CFR on the whole game, iteration by iteration as OpenSpiel's solvers run it.

It has no growth, floors or forgetting, and it reports the latest average rather than the best.
"""

import threading
import time
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._engine.certificate import guarantee
from dudo._engine.cfr import Learner
from dudo._engine.quantise import quantise
from dudo._engine.search import Search
from dudo._engine.tree import Tree, realisation_plan
from dudo._solving.run import SeatsRun
from dudo._solving.stopping import StopCriteria
from dudo._tables import Floats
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


def advance_whole(run: SeatsRun, most: float, seconds: float, ctrl_c: threading.Event) -> None:
    """Do one slice, up to `most` iterations in all, and certify the average strategies."""
    start, search = time.perf_counter(), run.jobs[0].search
    if not search.iterations:
        search = Search.start_whole(search.game, search.rule)
    tree, learner, dealt = search.tree, search.learner, search.game.dealt

    def interrupted() -> bool:
        return ctrl_c.is_set() or time.perf_counter() - start > seconds

    count = int(min(most - search.iterations, 1 + SLICE_SHARE * search.iterations))
    search.iterate(count, interrupted, _Textbook(search).after_update)

    before = learner.average[tree.previous[tree.infoset]]
    average = (learner.average / np.where(before > 0, before, 1)).astype(np.float32)
    reach = realisation_plan(tree, dealt, average)
    for job in run.jobs:
        job.search, job.iterations = search, search.iterations
        job.work = search.size * search.iterations
        job.best = quantise(run.round, job.seat, 1, tree, average, reach, FINENESS)
        job.guarantee = guarantee(job.best, run.stakes)
    run.record(time.perf_counter() - start)


class _Textbook:
    """What the textbook does between updates, beyond the search's own arithmetic."""

    def __init__(self, search: Search) -> None:
        self._search, self._iteration = search, search.iterations
        self._remember()

    def after_update(self, player: int, reach: Floats) -> None:
        search = self._search
        if player == 0:  # both seats count as they played at the start of the iteration
            self._iteration += 1
            search.learner.average[:] *= search.rule.kept(self._iteration - 1, self._iteration)
            search.learner.average[:] += realisation_plan(
                search.tree, search.game.dealt, self._strategy
            )
        if not search.rule.prediction:  # which plays by more than its regrets
            _keep_ties(search.tree, search.learner, reach, self._idle, self._strategy)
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
