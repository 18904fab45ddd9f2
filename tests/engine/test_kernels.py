import importlib
import os
import pkgutil
import subprocess
import sys
import threading
import weakref

import numba
import numpy as np
import pytest

import dudo
from dudo import _arrays, _engine
from dudo._arrays import round_arrays
from dudo._engine import backend, growth, jit, sweep
from dudo._engine.certificate import guarantee
from dudo._engine.cfr import Fading, Learner
from dudo._engine.growth import PROPOSAL
from dudo._engine.locks import Locked
from dudo._engine.passes import Passes
from dudo._engine.quantise import quantise
from dudo._engine.rebuild import rebuild
from dudo._engine.search import Search
from dudo._engine.simd import load, lookup, maximum, splat, store
from dudo._engine.subgame import Abstraction, Subgame
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.tree import Tree
from dudo._engine.updates import UPDATE_RULES
from dudo._solving.floors import first_floor, seat_floors
from dudo._stakes import Stakes
from dudo.games import _internal
from dudo.games._internal import parse_round

PORTABLE = """
import dudo
from dudo._engine import certificate, cfr
print(*dudo.solve("2v1", sides=7, gap=1e-3).bounds)
for kernel in cfr.iterate, certificate._walk:
    assert "%ymm" not in kernel.inspect_asm(kernel.signatures[0])
"""

CACHED = """
from dudo._engine.jit import kernel
@kernel
def double(number):
    return 2 * number
print(double(21), sum(double.stats.cache_hits.values()))
"""


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )


def searched(matchup, seat, sides=6, steps=15, threads=ONE_THREAD):
    round = parse_round(matchup, sides=sides)
    floor = seat_floors(round, first_floor(round, 1e-2))[seat]
    game = Subgame(round_arrays(round), abstraction=Abstraction(floor, merged=seat == 1))
    search = Search.start(game, UPDATE_RULES["dcfr"])
    return search, [search.step({0: 1, 1: 1}, threads=threads) for _ in range(steps)][-1]


def test_vectors_compute_what_numpy_does():
    @numba.njit
    def compute(keys, rows, out):
        found = lookup(keys, 0, 3, load(rows, 0))
        store(out, 0, maximum(found * splat(2), load(rows, (1, 1))) + found - splat(1))

    rng = np.random.default_rng(0)
    keys, rows = rng.integers(0, 512, 8, np.uint32), rng.normal(size=(2, 9)).astype(np.float32)
    compute(keys, rows, out := np.zeros(8, np.float32))
    found = rows[0, keys // 8 % 8]
    assert out == pytest.approx(np.maximum(2 * found, rows[1, 1:]) + found - 1)


def test_a_processor_without_avx2_solves_a_round(tmp_path):
    done = python("-c", PORTABLE, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(tmp_path))
    assert done.returncode == 0, done.stderr
    lower, upper = map(float, done.stdout.split())
    here = dudo.solve("2v1", sides=7, gap=1e-4).bounds
    assert lower <= here[1]
    assert here[0] <= upper <= lower + 1e-3


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("matchup", "sides"), [("3v2", 6), ("1v2", 8)])
def test_the_searchs_estimate_is_close_to_the_certificate(matchup, sides, seat):
    round = parse_round(matchup, sides=sides)
    search, estimate = searched(matchup, seat, sides)
    strategy = quantise(round, seat, search.game.abstraction.first_floor, *estimate[:3], 1e9)
    strategy.check()
    proved = guarantee(strategy, Stakes.alone(round))
    assert proved == pytest.approx(1 - estimate.best[1 - seat], abs=1e-5)
    for array in search.learner:
        assert np.abs(array[array != 0]).min() > np.finfo(np.float32).tiny


def test_neither_batches_nor_threads_change_the_result(monkeypatch):
    alone, estimate = searched("3v2", 1)
    monkeypatch.setattr(sweep, "LARGE_BATCH", 200)
    monkeypatch.setattr(sweep, "SIZE_PER_THREAD", 100)
    monkeypatch.setattr(backend, "SEQUENCES_PER_PART", 500)
    with Threads(16) as threads:
        shared, same = searched("3v2", 1, threads=threads)
    assert np.bincount(sweep.Sweep.of(shared.tree, 0, 16).after).max() > 16
    assert same.best == estimate.best
    for ours, theirs in zip(
        [*alone.tree, *alone.learner], [*shared.tree, *shared.learner], strict=True
    ):
        np.testing.assert_array_equal(ours, theirs)


def test_threads_that_are_busy_keep_nothing_of_the_work_that_they_were_asked_to_share():
    both_busy, checked = threading.Barrier(2), threading.Barrier(2)

    def share(_):
        buffer = np.zeros(1)
        kept = weakref.ref(buffer)
        both_busy.wait()
        threads.share(lambda part, total=buffer: total.__iadd__(part).item(), [1, 2])
        total = buffer[0]
        del buffer
        left = kept()
        checked.wait()
        return total, left

    with Threads(2) as threads:
        assert threads.share(share, [0, 1]) == [(3, None)] * 2


def test_proposals_that_overflow_their_room_are_made_again_at_a_higher_bar(monkeypatch):
    usual, _ = searched("3v2", 0, steps=4)
    monkeypatch.setattr(growth, "SPARE_PROPOSALS", 0)
    cramped, _ = searched("3v2", 0, steps=4)
    assert cramped.tree.deals < len(cramped.tree.hand) < len(usual.tree.hand)


@pytest.mark.parametrize(
    ("matchup", "rules", "sides"),
    [("1v1", "openspiel", 6), ("1v2", "no-wilds", 3), ("2v1", "perudo", 2)],
)
def test_the_whole_tree_has_every_bidding_and_survives_a_rebuild(matchup, rules, sides):
    round = parse_round(matchup, rules, sides)
    game = Subgame(round_arrays(round))
    tree = Tree.whole(game)
    kept = np.ones(len(tree.hand), bool)
    again, _ = rebuild(game, tree, Learner.blank(tree), np.zeros(0, PROPOSAL), kept)
    assert [array.tolist() for array in again] == [array.tolist() for array in tree]
    biddings = 1 + sum(2 ** (len(round.ladder) - opening) for opening in round.openings)
    assert len(tree.bid) - 1 == biddings


def test_kernels_run_without_a_writable_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(jit, "cache_folder", jit.cache_folder.__wrapped__)
    assert jit.cache_folder() is None
    assert jit.kernel(lambda number: number + 1)(1) == 2


def test_a_damaged_cache_is_rebuilt(tmp_path):
    (script := tmp_path / "script.py").write_text(CACHED)

    def result_and_hits():
        return python(script, NUMBA_CACHE_DIR=str(tmp_path)).stdout

    assert result_and_hits() == "42 0\n"
    for pattern, size in ("*.nbi", 0), ("*.nbc", 100):
        os.truncate(next(tmp_path.rglob(pattern)), size)
        assert result_and_hits() == "42 0\n"
    assert result_and_hits() == "42 1\n"


def test_the_caches_key_covers_every_constant_that_kernels_import(monkeypatch):
    outside = vars(_arrays) | vars(_internal)
    used = set()
    for each in pkgutil.iter_modules(_engine.__path__):
        for item in vars(importlib.import_module(f"dudo._engine.{each.name}")).values():
            if hasattr(item, "py_func"):
                used |= {
                    name for name in item.__code__.co_names if name.isupper() and name in outside
                }
    assert used == set(jit.FROZEN)
    before = jit.cache_folder.__wrapped__()
    monkeypatch.setitem(jit.FROZEN, "WIDTH", 16)
    assert jit.cache_folder.__wrapped__() != before


@pytest.mark.parametrize("setting", ["CPU_NAME", "CPU_FEATURES"])
def test_each_kind_of_processor_has_a_cache_of_its_own(setting, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    before = jit.cache_folder.__wrapped__()
    monkeypatch.setattr(numba.config, setting, "another")
    assert jit.cache_folder.__wrapped__() != before


def test_the_key_of_another_packages_kernels_covers_the_engine(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(jit, "_ENGINE", tmp_path)
    before = jit.cache_folder.__wrapped__(tmp_path / "other")
    (tmp_path / "simd.py").write_text("WIDE = 64")
    assert jit.cache_folder.__wrapped__(tmp_path / "other") != before


def test_turning_the_compiler_off_gets_one_line():
    done = python("-m", "dudo", "verify", "1v1", NUMBA_DISABLE_JIT="1")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "NUMBA_DISABLE_JIT" in done.stderr


def test_new_moves_leave_the_average_as_it_was():
    """A hand that gets its first raise at a decision has challenged there until then."""
    search = Search.start(Subgame(round_arrays(parse_round("2v2"))), UPDATE_RULES["dcfr"])
    for _ in range(6):
        estimate = search.step({0: 1, 1: 1}, hasty=True)  # which drops nothing
    tree = search.tree
    passes = Passes(search.game, tree, Locked.of(search.game, tree, (), 0), ONE_THREAD)
    nothing = Fading(1.0, 0.0, 0.0), np.zeros(len(tree.hand), np.float32)
    _, reach = passes.average(search.learner, *nothing)
    assert len(reach) > len(estimate.reach) + 100
    assert reach.sum() == pytest.approx(estimate.reach.sum(), rel=1e-5)
