import copy

import numpy as np
import pytest

from dudo._engine import backend, dormant, sweep
from dudo._engine.cfr import Fading
from dudo._engine.locks import Locked
from dudo._engine.passes import Passes
from dudo._engine.search import Search
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.updates import UPDATE_RULES, schedule_of
from dudo._solving.floors import seats_game
from dudo._stakes import Stakes
from dudo.games._internal import parse_round


@pytest.fixture(scope="module")
def search():
    """One that has settled for a while, and so has much that is dormant."""
    round = parse_round("3v2")
    game = seats_game(round, Stakes.alone(round), 0, round.action_ids["1x6"])
    search = Search.start(game, UPDATE_RULES["dcfr"])
    for growing in [{0: 1, 1: 1}] * 40 + [{1: 1}] * 20:
        search.step(growing)
    return search


def is_dormant(tree):
    """By sequence: whether some bid on the way to it is one that no hand makes."""
    given_up = np.diff(tree.first_sequence) == 0
    for node, parent in enumerate(tree.parent):
        given_up[node] |= given_up[parent]
    return given_up[tree.node]


def iterated(search, threads=ONE_THREAD):
    learner = copy.deepcopy(search.learner)
    passes = Passes(search.game, search.tree, Locked.of(search.game, search.tree, (), 0), threads)
    schedule, _ = schedule_of(search.rule, search.iterations, 50)
    return passes, learner, passes.iterate(learner, schedule, bool)


def test_skipping_what_is_dormant_changes_nothing_elsewhere(search, monkeypatch):
    awake = ~is_dormant(search.tree)
    assert 0.3 < awake.mean() < 0.9
    _, skipping, some = iterated(search)
    monkeypatch.setattr(dormant, "CALLS", np.inf)
    _, whole, every = iterated(search)
    assert some.value == every.value
    for ours, theirs in (
        (skipping.regret, whole.regret),
        (skipping.strategy, whole.strategy),
        (some.recent[: len(awake)], every.recent[: len(awake)]),
    ):
        np.testing.assert_array_equal(ours[awake], theirs[awake])
    np.testing.assert_array_equal(skipping.regret[~awake], search.learner.regret[~awake])
    assert np.any(whole.regret[~awake] != search.learner.regret[~awake])


def test_the_dormant_keep_their_average(search):
    passes, learner, found = iterated(search)
    fading = Fading(0.5, 0.0, 0.0)
    before, reach = passes.average(copy.deepcopy(learner), fading, np.zeros_like(found.recent))
    after, _ = passes.average(learner, fading, found.recent)
    asleep = is_dormant(search.tree)
    moved, unlike = (reach * np.abs(each - before) for each in (after, learner.strategy))
    assert moved[asleep].sum() < 0.001 * unlike[asleep].sum()
    assert moved[~asleep].sum() > 0.05 * unlike[~asleep].sum()


def test_threads_do_not_change_what_the_awake_part_learns(search, monkeypatch):
    _, alone, one = iterated(search)
    monkeypatch.setattr(sweep, "SIZE_PER_THREAD", 100)
    monkeypatch.setattr(backend, "SEQUENCES_PER_PART", 500)
    with Threads(8) as threads:
        _, shared, many = iterated(search, threads)
    size = len(search.tree.hand)
    for ours, theirs in zip(
        [*alone, one.recent[:size]], [*shared, many.recent[:size]], strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)
