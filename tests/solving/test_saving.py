"""No solve's work is lost to a later solve, a full disk, a signal or a closed pipe."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import dudo
from dudo._cli import progress
from dudo._engine.updates import UPDATE_RULES
from dudo._match.starts import solve_match
from dudo._solving import checkpoint, saving
from dudo._solving.stopping import StopCriteria
from dudo._solving.workers import Workers
from dudo.games._internal import parse_round
from support.forging import flip_byte

GAME = {"rules": "perudo", "sides": 4}


def iterations_in(path):
    return checkpoint.restore(path).progress().iterations


@pytest.fixture
def solve(run, tmp_path):
    def solve(*options):
        command = "solve", "2v1", "--sides", 4, "--gap", 0, "--out", tmp_path / "a.dudo", "--json"
        status, output, errors = run(*command, *options)
        assert status == 0, errors
        return json.loads(output), errors

    return solve


def test_a_short_solve_keeps_a_long_checkpoint_and_a_longer_one_replaces_it(solve):
    solve("--iterations", 100)
    short, errors = solve("--iterations", 1)
    assert (short["iterations"], "further on" in errors) == (1, True)
    assert solve("--iterations", 1, "--resume")[0]["iterations"] == 100
    solve("--iterations", 200)
    assert solve("--iterations", 1, "--resume")[0]["iterations"] == 200


def test_each_update_rule_keeps_its_own_checkpoint(solve, tmp_path):
    solve("--iterations", 30)
    solve("--iterations", 100, "--update", "cfr+")
    assert solve("--iterations", 1, "--resume")[0]["iterations"] == 30
    (tmp_path / "a.dudo.checkpoint").unlink()
    resumed, errors = solve("--iterations", 1, "--resume", "--update", "cfr+")
    assert (resumed["iterations"], "afresh" in errors) == (100, False)


def test_a_batch_keeps_the_checkpoint_of_another_update_rule(tmp_path):
    round = parse_round("1v1", **GAME)
    with ThreadPoolExecutor(1) as threads:
        for update, iterations in ("dcfr", 40), ("cfr", 3), ("cfr", 5):
            criteria_by_round, team = (
                {round: StopCriteria(0, iterations=iterations)},
                Workers(threads, lambda: 1),
            )
            solve_match(criteria_by_round, tmp_path, team, rule=UPDATE_RULES[update])
    states = sorted(tmp_path.glob("*.checkpoint*"))
    assert [iterations_in(path) for path in states] == [40, 5]


def test_a_batch_replaces_a_damaged_policy_and_checkpoint(tmp_path):
    criteria_by_round = {parse_round("1v1", **GAME): StopCriteria(1e-2)}
    with ThreadPoolExecutor(1) as threads:
        table = solve_match(criteria_by_round, tmp_path, Workers(threads, lambda: 1))
        for path in tmp_path.iterdir():
            flip_byte(path, 70)
        with pytest.warns(UserWarning, match="Starting 1v1 afresh"):
            assert solve_match(criteria_by_round, tmp_path, Workers(threads, lambda: 1)) == table
    assert dudo.load(tmp_path / "perudo-d4-1v1.dudo").gap <= 1e-2
    assert checkpoint.restore(tmp_path / "perudo-d4-1v1.dudo.checkpoint").gap <= 1e-2


def test_a_checkpoint_that_another_solve_writes_meanwhile_is_kept(tmp_path):
    path = tmp_path / "state"

    def overtake(_):
        if not path.exists():
            dudo.solve("2v1", **GAME, gap=0, iterations=100, checkpoint=path)

    with pytest.warns(UserWarning, match="further on"):
        dudo.solve("2v1", **GAME, iterations=5, checkpoint=path, callback=overtake)
    assert iterations_in(path) == 100


@pytest.mark.parametrize("resume", [False, True])
def test_a_checkpoint_never_replaces_another_kind_of_file(rough, tmp_path, resume):
    (tmp_path / "notes.txt").write_text("my notes")
    rough.save(tmp_path / "p.dudo")
    for path in list(tmp_path.iterdir()):
        before = path.read_bytes()
        with pytest.raises(dudo.DudoError, match="not a dudo checkpoint"):
            dudo.solve("1v1", checkpoint=path, resume=resume)
        assert path.read_bytes() == before


def test_the_policy_is_saved_though_the_checkpoint_does_not_fit(solve, tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)

    def save_on_a_small_disk(run, path):
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
        try:
            checkpoint.save(run, path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    monkeypatch.setattr(saving, "save", save_on_a_small_disk)
    solved, errors = solve("--iterations", 20)
    assert "The checkpoint was not saved" in errors
    assert list(tmp_path.iterdir()) == [tmp_path / "a.dudo"]
    assert dudo.load(tmp_path / "a.dudo").gap == solved["gap"]


def test_a_failing_callback_leaves_a_checkpoint(tmp_path):
    seen = []

    def fail(progress):
        seen.append(progress.iterations)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        dudo.solve("2v1", checkpoint=tmp_path / "state", callback=fail)
    assert [iterations_in(tmp_path / "state")] == seen


@pytest.mark.parametrize("command", ["solve", "match"])
@pytest.mark.parametrize("blow", ["SIGTERM", "SIGHUP", "closed pipe"])
def test_a_solve_that_is_ended_from_outside_is_saved(run, home, monkeypatch, command, blow):
    def strike(line):
        if not line.startswith("2v1"):
            return
        if blow == "closed pipe":
            raise BrokenPipeError
        assert callable(signal.getsignal(signal.Signals[blow]))  # or it would end the tests
        signal.raise_signal(signal.Signals[blow])

    monkeypatch.setattr(progress, "note", strike)
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # as nohup may have changed it
    status = run(command, "2v1", "--rules", "no-wilds", "--gap", 1e-6)[0]
    assert signal.signal(signal.SIGHUP, usual) == signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    as_ctrl_c = {"solve": 0, "match": 130}[command]
    assert status == {"SIGTERM": 143, "SIGHUP": 129, "closed pipe": as_ctrl_c}[blow]
    policy = dudo.load("2v1", rules="no-wilds")
    assert (policy.method.stopped, policy.gap < 0.5) == ("interrupt", True)
    assert checkpoint.restore(home / "no-wilds-d6-2v1.dudo.checkpoint").certificate == policy.bounds


def test_the_launcher_for_windows_lets_its_child_finish_after_ctrl_c():
    child = (
        "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(0.6); exit(7)"
    )
    launcher = f"import sys, project; exit(project.wait_for([sys.executable, '-c', {child!r}]))"
    scripts = Path(__file__).parents[2] / "scripts"
    assert subprocess.call([sys.executable, "-B", "-c", launcher], cwd=scripts) == 7


def test_a_checkpoint_that_another_solve_has_taken_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "state"

    def intrude(_):
        if not path.exists():
            dudo.solve("1v1", **GAME, iterations=1, checkpoint=path)

    with pytest.warns(match="now holds the checkpoint of another solve"):
        dudo.solve("2v1", **GAME, iterations=20, checkpoint=path, callback=intrude)
    assert str(checkpoint.restore(path).round) == "1v1"
