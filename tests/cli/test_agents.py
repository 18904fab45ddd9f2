import io
import json
import random
from pathlib import Path

import pytest

import dudo
import dudo.results
from dudo._exploit import job
from dudo.games._internal import format_record
from support.agents import simulated


def answer(run, *arguments):
    status, output, errors = run(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


@pytest.fixture
def record(tmp_path):
    me, them = dudo.player("casual", "3v3"), dudo.player("bluffs=0.8", "3v3")
    rounds = simulated(me, them, me.round, 40, random.Random(0))
    (path := tmp_path / "friday.txt").write_text("".join(format_record([r]) for r in rounds))
    return path


def test_the_average_rule_gets_the_rule_checks_figures(run):
    graded = answer(run, "grade", "Average rule")
    assert (graded["player"], graded["matchup"], graded["exact"]) == ("average-rule", "5v5", True)
    shipped = json.loads((Path(dudo.results.__file__).parent / "rule-check.json").read_text())
    opener, responder = shipped["rounds"]["5v5"]["follower"][2:]
    wins = opener["against_worst_enemy"], 1 - responder["against_worst_enemy"]
    assert graded["bounds"] == pytest.approx(wins, abs=1e-9)
    assert "Its exploitability is 0.8569." in run("grade", "average-rule", "5", "vs", "5")[1]


def test_a_policys_file_is_graded_in_its_own_round(run, rough, tmp_path):
    rough.save(path := tmp_path / "rough")
    assert answer(run, "grade", path)["exploitability"] == rough.gap
    assert "plays perudo 2v1, not perudo 5v5" in run("grade", path, "5v5")[2]


def test_a_search_that_is_cut_short_says_so(run):
    output = run("grade", "casual", "2v2", "--calls", 200)[1]
    assert "the best response found" in output
    assert "proved to lie within 0." in output


def test_a_record_is_fitted_and_the_fit_names_a_player(run, record):
    graded = answer(run, "grade", record, "1v1")
    assert graded["fit"]["bluffs"]["lower"] > 0.5
    assert dudo.best_response(graded["player"]).exploitability == graded["exploitability"]
    assert answer(run, "grade", record, "1v1", "--mine")["fit"]["bluffs"]["upper"] < 0.5
    assert graded["fit"]["description"][1] in run("grade", record, "1v1")[1]


def test_a_match_is_played_against_a_named_player_or_a_record(run, record, monkeypatch):
    def played(opponent):
        monkeypatch.setattr("sys.stdin", io.StringIO("dudo\n"))
        return run("play", "1v1", "--solver-opens", "--seed", 1, "--opponent", opponent)

    status, output, _ = played("Calls early")
    assert (status, "You are playing calls-early." in output) == (0, True)
    assert "Opponent: 1x" in output and "solver" not in output
    assert "You are playing a fitted player." in played(record)[1]
    assert "cannot play a match" in played("1v1")[2]
    assert "no player is called 'bob'" in played("bob")[2]


def test_an_exploit_is_saved_verified_and_asked_for_advice(run, record, tmp_path, monkeypatch):
    monkeypatch.setattr(job, "PATIENCE", 1000)
    found = answer(run, "exploit", record, "1v1", "--risk", 0.03, "--out", path := tmp_path / "a")
    policy, usual, name = dudo.load(path), found["equilibrium"], found["player"]
    assert found["wins"][0] == pytest.approx(dudo.head_to_head(policy, name)[0])
    for seat in (0, 1):
        assert found["wins"][seat] > usual["wins"][seat]
        assert found["guarantee"][seat] >= usual["guarantee"][seat] - 0.03
    checked = answer(run, "verify", path)
    assert (checked["agrees"], checked["exploits"]) == (True, name)
    assert answer(run, "query", "--policy", path, "--hand", 4)["against"] == name
    assert "proved risk" in run("query", "--policy", path, "--hand", 4)[1]
    assert "needs the equilibrium" in run("chart", path)[2]
    assert "exists already" in run("exploit", "honest", "--out", path)[2]
    assert "from 0 to 1" in run("exploit", "honest", "--risk", 2)[2]
    words = run("exploit", "never-calls", "1v1", "--out", path, "--overwrite")[1]
    assert "what changes as opener" in words


def test_gain_is_plotted_against_risk(run, record, tmp_path):
    path = tmp_path / "a.svg"
    answer(run, "plot", "exploit", "1v1", "--player", record, "--time", 0.05, "--out", path)
    assert "plain mixing" in path.read_text()
    assert "beating a fitted player" in path.read_text()


def test_an_exploit_at_a_table_is_refused_before_anything_is_solved(run, record, home):
    for command in ["exploit", record, "1v1v1"], ["plot", "exploit", "1v1v1", "--player", record]:
        status, _, errors = run(*command)
        assert (status, "needs a round of two" in errors) == (2, True), errors
    assert not [*home.glob("*.dudo")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bob"], "no player is called 'bob'"),
        (["friday.txt"], "there is no such file"),
        (["honest", "--mine"], "--mine is for a record"),
        (["honest", "--time", 0], "the time must be"),
        (["honest", "6v6"], "1 to 5 dice"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, cause):
    status, _, errors = run("grade", *arguments)
    assert (status, cause in errors) == (2, True), errors
