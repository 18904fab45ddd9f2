import io
import json

import pytest

import dudo
from dudo._cli.quick import solve_if_needed
from dudo._match import quick
from dudo._match.chain import every_round
from dudo._solving.interrupts import request_stop
from dudo.games._internal import parse_round

GAME = "--rules", "perudo+ones-lowest", "--sides", 3
QUERY = "query", "--hand", "3", "--against", 2, *GAME


def test_query_solves_once_and_says_the_gap(run):
    status, output, errors = run(*QUERY, "--bids", "1x1", "--json")
    policy = dudo.load("2v1", rules="perudo+ones-lowest", sides=3)
    assert (status, json.loads(output)["gap"]) == (0, policy.gap)
    assert policy.gap <= quick.GAP
    assert "not solved yet" in errors
    assert "has a gap of" in errors
    assert "not solved yet" not in run(*QUERY, "--bids", "1x1")[2]

    tighter = errors.split("run dudo ")[1].split()
    assert run(*tighter)[0] == 0
    assert dudo.load("2v1", rules="perudo+ones-lowest", sides=3).gap < policy.gap / 2


def test_a_slip_is_refused_before_any_solve(run, home):
    status, _, errors = run(*QUERY, "--bids", "9x1")
    assert (status, errors.count("\n")) == (2, 1)
    assert not home.exists()


@pytest.mark.parametrize("rules", ["no-ace-bids+last-die-no-wilds", "bluff+face-first"])
def test_play_solves_each_round_that_it_gets_to(run, monkeypatch, rules):
    monkeypatch.setattr("sys.stdin", io.StringIO("dudo\n1x2\n" * 9))
    status, output, errors = run("play", "2v2", "--seed", 1, "--rules", rules, "--sides", 2)
    assert status == 0, errors
    assert "the match." in output
    assert "You left" not in output
    assert ("nothing is wild" in output) == ("last-die" in rules)
    assert f"{rules} 2v2 with 2 sides has a gap of" in errors


def test_a_round_at_match_stakes_brings_the_smaller_ones(home):
    round, done = parse_round("2v1", "bluff", 3), []
    assert quick.unsolved([round], for_match=False) == [round]
    gap = quick.quick_solve([round], True, lambda r, _, stopped: stopped and done.append(str(r)))
    assert done == ["1v1", "2v1"]
    assert dudo.match("2v1", rules="bluff", sides=3)["2v1"].gap == pytest.approx(gap)
    assert quick.unsolved([round], for_match=True) == []


def test_an_interrupted_quick_solve_goes_on_next_time(home):
    rounds = [parse_round("2v2", "no-wilds", 4)]
    with pytest.raises(KeyboardInterrupt):
        quick.quick_solve(rounds, False, lambda *_: request_stop())
    assert quick.stored_gap(rounds[0], False) > quick.GAP
    assert quick.quick_solve(rounds, False) <= quick.GAP


def test_no_shipped_policy_is_called_rough(home, capsys):
    for round in every_round(parse_round("1v1")):
        solve_if_needed(round, for_match=True)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("command", [["chart", "--pocket"], ["what-if", "--lock", "1x2: dudo"]])
def test_a_card_and_a_what_if_solve_the_round_that_they_need(run, command):
    status, _, errors = run(*command, "1v1", "--rules", "no-wilds", "--sides", 3)
    assert status == 0
    assert "A quick solve takes" in errors
