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
from dudo._engine.backend import never
from dudo._engine.cfr import Fading
from dudo._engine.locks import Locked
from dudo._engine.passes import Passes
from dudo._engine.threads import ONE_THREAD
from dudo._solving import checkpoint
from dudo._solving.stopping import StopCriteria
from support.forging import edit_array, edit_field, npy, parts_of, write_forged

FIXTURES = Path(__file__).parent.parent / "fixtures"
V1, TRIAL, V2, V3 = (
    FIXTURES / f"{name}.dudo.checkpoint" for name in ("v1", "v1-trial", "v2", "v3")
)


@pytest.mark.parametrize("fixture", [V1, TRIAL, V2, V3], ids=lambda path: path.name)
def test_every_format_resumes_with_its_bounds_and_counters(fixture, tmp_path):
    manifest, _ = parts_of(fixture)
    _, lower, upper = manifest["history"][-1]
    run = checkpoint.restore(fixture)
    assert run.certificate == pytest.approx((lower, upper), abs=1e-12)
    assert run.seconds == manifest["seconds"]
    assert run.iterations == max(
        each["iterations"] for each in manifest.get("seats") or [manifest["search"]]
    )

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
    search = run.search
    assert run.floors[1] - 1 == trial["low"] < fallback["low"]
    assert search.iterations == trial["iterations"]
    np.testing.assert_array_equal(search.tree.bid, old["bid"])
    for name in ("average", "regret"):
        kept = [getattr(search.learner, name), getattr(search.learner, f"challenge_{name}")[1:]]
        np.testing.assert_array_equal(np.sort(np.concatenate(kept)), np.sort(old[name]))

    tree = search.tree
    passes = Passes(search.game, tree, Locked.of(search.game, tree, (), 0), ONE_THREAD)
    nothing = Fading(1.0, 0.0, 0.0), np.zeros(len(tree.hand), np.float32)
    _, reach = passes.average(search.learner, *nothing)
    assert passes.respond(0, reach) == pytest.approx(0.609754, abs=2e-6)  # as its release finds it


def test_a_solve_ends_the_same_wherever_it_was_interrupted(tmp_path):
    """In each phase, and under each floor."""

    def press(_):
        signal.raise_signal(signal.SIGINT)

    solve = partial(dudo.solve, "2v4", gap=1e-2)
    resume, states = partial(solve, checkpoint=tmp_path / "state", resume=True), set()
    while (resumed := resume(callback=press)).method.stopped == "interrupt":
        run = checkpoint.restore(tmp_path / "state")
        states.add((run.floor, run.schedule.seat, run.schedule.phase))
    assert len(states) > 6
    assert (resumed.bounds, resumed.method.iterations) == (
        solve().bounds,
        solve().method.iterations,
    )


def test_overlapping_ranges_never_reach_a_kernel(tmp_path):
    manifest, blocks = parts_of(V1)
    first = np.load(io.BytesIO(blocks["seat1/stage0/first_cell.npy"]))
    first[2:] = first[2]
    write_forged(tmp_path / "bad", manifest, blocks | {"seat1/stage0/first_cell.npy": npy(first)})
    with pytest.raises(dudo.DudoError, match="damaged"):
        checkpoint.restore(tmp_path / "bad")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # numpy's, about the edits' own casts
@pytest.mark.parametrize("edit", [edit_field, edit_array])
@pytest.mark.parametrize("fixture", [V1, V2, V3], ids=lambda path: path.name)
def test_an_edited_checkpoint_is_refused_in_one_line_or_gives_true_bounds(fixture, edit, tmp_path):
    rng, parts, true, refusals = random.Random(0), parts_of(fixture), dudo.load("2v1").bounds, []
    parts[0]["history"] = parts[0]["history"][-1:]
    for name in [name for name in parts[1] if name.startswith(("seat0/stage", "seat0/search"))]:
        del parts[1][name]  # these files go on from the responder's search
    checkpoint.restore(write_forged(tmp_path / "unedited", *parts))
    for _ in range(100):
        manifest, blocks = copy.deepcopy(parts)
        edit(rng, manifest, blocks)
        try:
            run = checkpoint.restore(write_forged(tmp_path / "edited", manifest, blocks))
        except dudo.DudoError as error:
            refusals.append(str(error))
            continue
        run.advance(StopCriteria(0, iterations=run.iterations + 10), never, ONE_THREAD)
        for strategy in run.strategies:
            strategy.check()
        assert run.certificate[0] <= true[1]
        assert run.certificate[1] >= true[0]
    assert 33 < len(refusals) < 97
    assert {len(refusal.splitlines()) for refusal in refusals} == {1}
