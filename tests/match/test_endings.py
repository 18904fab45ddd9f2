"""Solves and matches end, and say why, when more work would not help."""

import json

import pytest

import dudo
from dudo._solving.run import Run
from support.forging import flip_byte

FLAGS = "--rules", "no-wilds", "--sides", 4


@pytest.fixture
def stalling(monkeypatch):
    """2v1 stops improving after ten iterations."""
    usual = Run.reason_to_stop

    def reason_to_stop(run, *arguments):
        stalled = str(run.round) == "2v1" and run.progress().iterations >= 10
        return "stalled" if stalled else usual(run, *arguments)

    monkeypatch.setattr(Run, "reason_to_stop", reason_to_stop)


def test_a_stalled_solve_says_so_and_is_saved(run, stalling):
    status, output, _ = run("solve", "2v1", *FLAGS)
    assert (status, output.startswith("Stopped improving after")) == (0, True)
    assert dudo.load("2v1", rules="no-wilds", sides=4).method.stopped == "stalled"


@pytest.mark.parametrize("rules", ["no-wilds", "bluff"])
def test_a_match_ends_when_a_round_stalls(run, stalling, rules):
    command = "match", "2v1", "--rules", rules, "--sides", 4, "--gap", 1e-6, "--json"
    status, output, errors = run(*command)
    assert (status, json.loads(output)["reached"]) == (0, False)
    assert errors.splitlines()[-1].startswith("2v1 stopped improving at a gap of")
    assert errors.count("  stopped improving") == 1


def test_a_match_ends_when_its_time_is_up_and_can_go_on(run):
    status, output, errors = run("match", "2v2", *FLAGS, "--gap", 1e-7, "--time", 0.01, "--json")
    hurried = json.loads(output)
    assert (status, hurried["reached"]) == (0, False)
    assert "time" in errors.splitlines()[-1]
    later = json.loads(run("match", "2v2", *FLAGS, "--gap", hurried["gap"] / 2, "--json")[1])
    assert later["reached"]
    assert hurried["lower"] <= later["lower"] <= later["upper"] <= hurried["upper"]


def test_a_match_solves_a_damaged_round_again(home):
    game = {"rules": "no-wilds", "sides": 3}
    table = dudo.match("1v1", **game, gap=1e-3)
    flip_byte(home / "no-wilds-d3-1v1.dudo", 70)
    with pytest.warns(UserWarning, match="which is damaged"):
        assert dudo.match("1v1", **game, gap=1e-3) == table
    assert dudo.load("1v1", **game).bounds == table["1v1"].round
