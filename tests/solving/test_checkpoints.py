import copy
import io
import random
import shutil
import signal
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import dudo
from dudo._engine.cfr import extend_average
from dudo._engine.locks import Locked
from dudo._engine.passes import Passes
from dudo._engine.threads import ONE_THREAD
from dudo._engine.tree import realisation_plan
from dudo._solving import checkpoint
from dudo._solving.seat import advance
from dudo._solving.stopping import StopCriteria
from support.forging import edit_array, edit_field, npy, parts_of, write_forged

FIXTURES = Path(__file__).parent.parent / "fixtures"
V1, TRIAL, V2 = (FIXTURES / f"{name}.dudo.checkpoint" for name in ("v1", "v1-trial", "v2"))


@pytest.mark.parametrize("fixture", [V1, TRIAL, V2], ids=lambda path: path.name)
def test_every_format_resumes_with_its_bounds_and_counters(fixture, tmp_path):
    manifest, _ = parts_of(fixture)
    _, lower, upper = manifest["history"][-1]
    run = checkpoint.restore(fixture)
    assert run.bounds == pytest.approx((lower, upper), abs=1e-12)
    assert run.seconds == manifest["seconds"]
    for job, seat in zip(run.jobs, manifest["seats"], strict=True):
        assert (job.iterations, job.work) == (seat["iterations"], seat["work"])

    state, gap = shutil.copy(fixture, tmp_path), (upper - lower) / 2
    new = dudo.solve("2v1", sides=manifest["sides"], gap=gap, checkpoint=state, resume=True)
    assert new.method.history[: len(manifest["history"])] == tuple(map(tuple, manifest["history"]))
    assert new.gap <= gap
    assert parts_of(state)[0]["version"] == 3


def test_a_checkpoint_stored_in_a_trial_goes_on_from_the_trials_search():
    manifest, blocks = parts_of(TRIAL)
    trial, fallback = manifest["seats"][1]["stages"]
    old = {
        name: np.load(io.BytesIO(blocks[f"seat1/stage0/{name}.npy"]))
        for name in ("bid", "average", "regret")
    }
    run = checkpoint.restore(TRIAL)
    search = run.jobs[1].search
    assert run.jobs[1].floor - 1 == trial["low"] < fallback["low"]
    assert search.iterations == trial["iterations"]
    np.testing.assert_array_equal(search.tree.bid, old["bid"])
    for name in ("average", "regret"):
        kept = [getattr(search.learner, name), getattr(search.learner, f"challenge_{name}")[1:]]
        np.testing.assert_array_equal(np.sort(np.concatenate(kept)), np.sort(old[name]))

    tree, average = search.tree, np.zeros(len(search.tree.hand), np.float32)
    extend_average(tree, search.learner, 1.0, average.copy(), average, np.empty(len(tree.decision)))
    passes = Passes(search.game, tree, Locked.of(search.game, tree, (), 0), ONE_THREAD)
    best = passes.respond(0, realisation_plan(tree, search.game.dealt, average))
    assert best == pytest.approx(0.609754, abs=2e-6)  # as the release that wrote the file finds it
    advance(*run.next_slices(StopCriteria(1e-6))[1])
    assert run.jobs[1].search is search


def test_with_no_floors_one_search_serves_both_seats_and_resumes(tmp_path):
    def press(progress):
        if progress.limits == ("no floor",) * 2:
            signal.raise_signal(signal.SIGINT)

    solve = partial(dudo.solve, "2v1", rules="no-wilds", gap=0, iterations=4000)
    assert solve(checkpoint=tmp_path / "state", callback=press).method.stopped == "interrupt"
    ((jobs, _),) = checkpoint.restore(tmp_path / "state").next_slices(StopCriteria(0))
    assert jobs[0].search is jobs[1].search
    assert jobs[0].iterations == jobs[1].iterations
    resumed = solve(checkpoint=tmp_path / "state", resume=True)
    assert (resumed.method.stopped, resumed.method.iterations) == ("iterations", 4000)
    assert resumed.bounds == solve().bounds


def test_overlapping_ranges_never_reach_a_kernel(tmp_path):
    manifest, blocks = parts_of(V1)
    first = np.load(io.BytesIO(blocks["seat0/stage0/first_cell.npy"]))
    first[2:] = first[2]
    write_forged(tmp_path / "bad", manifest, blocks | {"seat0/stage0/first_cell.npy": npy(first)})
    with pytest.raises(dudo.DudoError, match="damaged"):
        checkpoint.restore(tmp_path / "bad")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # numpy's, about the edits' own casts
@pytest.mark.parametrize("edit", [edit_field, edit_array])
@pytest.mark.parametrize("fixture", [V1, V2], ids=lambda path: path.name)
def test_an_edited_checkpoint_is_refused_in_one_line_or_gives_true_bounds(fixture, edit, tmp_path):
    rng, parts, true, refusals = random.Random(0), parts_of(fixture), dudo.load("2v1").bounds, []
    parts[0]["history"] = parts[0]["history"][-1:]
    for _ in range(150):
        manifest, blocks = copy.deepcopy(parts)
        edit(rng, manifest, blocks)
        try:
            run = checkpoint.restore(write_forged(tmp_path / "edited", manifest, blocks))
        except dudo.DudoError as error:
            refusals.append(str(error))
            continue
        for (job,), slice in run.next_slices(StopCriteria(0)):
            advance([job], slice._replace(until=job.search.iterations + 10))
            job.best.check()
        assert run.bounds[0] <= true[1]
        assert run.bounds[1] >= true[0]
    assert 50 < len(refusals) < 145
    assert {len(refusal.splitlines()) for refusal in refusals} == {1}
