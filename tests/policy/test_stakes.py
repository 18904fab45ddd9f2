"""A bound belongs to one game: its rules, dice, sides and stakes."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import dudo
from dudo._bounds import format_bounds, format_gap
from dudo._policy import store
from dudo._policy.policy import profile_of, read_policy
from dudo._policy.stakes import in_match
from dudo._solving.stopping import StopCriteria
from dudo.games._internal import parse_round
from support.forging import forge, parts_of

FIXTURES = Path(__file__).parent.parent / "fixtures"
BLUFF = {"rules": "bluff", "sides": 3}
FLAGS = "--rules", "bluff", "--sides", 3
NAME = "bluff-d3-2v1-match.dudo"


def with_open_stakes(source, target, lower, upper):
    """Another guess at the outcomes that do not end the match, with bounds that are true for it."""
    stakes = np.array(parts_of(source)[0]["stakes"])
    undecided = (stakes[0] > 0) & (stakes[0] < 1)
    stakes[0][undecided], stakes[1][undecided] = lower, upper
    forge(source, target, stakes=stakes.tolist())
    return forge(target, target, bounds=read_policy(target).verify())


@pytest.mark.parametrize("stake", [0.9, "0.9"])
def test_stakes_that_the_rules_do_not_have_are_refused(run, home, stake):
    honest = run("match", "2v2")[1]
    path = home / "perudo-d6-2v2.dudo"
    forge(store.SHIPPED / path.name, path, stakes=[[[stake] * 21] * 2] * 2, bounds=[0.9, 0.9])
    status, output, errors = run("verify", path)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert str(path) in errors
    told = f"Ignoring {path}, which is damaged: delete it, or solve that round again.\n"
    assert run("match", "2v2") == (0, honest, told)
    assert run("query", "--hand", 12, "--against", 2)[::2] == (0, told)


def test_stakes_must_pay_all_or_nothing_where_the_match_ends(home, tmp_path):
    forge(FIXTURES / "v1-stakes.dudo", tmp_path / "p", stakes=[[[0.9] * 21] * 2] * 2)
    with pytest.raises(dudo.DudoError, match="stakes are impossible"):
        dudo.load(tmp_path / "p")


def test_a_round_by_itself_never_passes_for_the_round_in_a_match(run, home):
    before = run("match", "2v1", *FLAGS)[1]
    solve = "solve", "2v1", *FLAGS, "--gap", 1e-3, "--out", home / NAME
    status, _, errors = run(*solve)
    assert (status, "another game (bluff 2v1 with 3 sides at match stakes" in errors) == (2, True)
    assert run("match", "2v1", *FLAGS)[1] == before

    assert run(*solve, "--overwrite")[0] == 0
    for command in "match", "play":
        status, output, errors = run(command, "2v1", *FLAGS)
        assert (status, output, "move it away" in errors) == (2, "", True)


def test_the_round_in_a_match_never_passes_for_the_round_by_itself(home):
    home.mkdir()
    path = shutil.copy(FIXTURES / "v1-stakes.dudo", home / "bluff-d3-2v1.dudo")
    with pytest.raises(dudo.DudoError, match="at match stakes, not"):
        dudo.load("2v1", **BLUFF)
    with pytest.raises(dudo.DudoError, match="another game"):
        dudo.solve("2v1", **BLUFF, gap=1e-4).save(path)


@pytest.mark.parametrize("stake", [0.1, 0.9])
def test_stakes_that_the_smaller_rounds_contradict_are_refused(run, home, stake):
    dudo.match("2v1", **BLUFF, gap=1e-3)
    with_open_stakes(home / NAME, home / NAME, stake, stake)
    for command in ("verify", home / NAME), ("match", "2v1", *FLAGS):
        status, output, errors = run(*command)
        assert (status, output, "are not those of a match" in errors) == (2, "", True)
    with pytest.raises(dudo.DudoError, match="are not those of a match"):
        store.stored(profile_of(read_policy(home / NAME)).round, for_match=True)


def test_stakes_that_are_possible_but_unproven_widen_the_bounds(home):
    true = dudo.match("2v1", **BLUFF, gap=1e-4)["2v1"].match
    smaller = home / "bluff-d3-1v1-match.dudo"
    forge(smaller, smaller, bounds=[0.3, 0.7])
    claimed = dudo.load(with_open_stakes(home / NAME, home / NAME, 0.65, 0.65)).bounds
    assert claimed[0] > true[1]
    lower, upper = dudo.match("2v1", **BLUFF)["2v1"].match
    assert (lower, upper) == pytest.approx((claimed[0] - 0.35, claimed[1] + 0.05))
    assert lower < true[0] < true[1] < upper


def test_a_solve_aims_no_finer_than_its_stakes_are_known():
    stakes = in_match(parse_round("2v1", **BLUFF), lambda smaller: (0.4, 0.5))
    assert 0.1 <= StopCriteria(1e-4).within(stakes).gap < 0.2


def test_a_released_file_with_rougher_stakes_still_counts(run, home):
    dudo.match("1v1", **BLUFF, gap=1e-6)
    shutil.copy(FIXTURES / "v1-stakes.dudo", home / NAME)
    bounds = dudo.load(home / NAME).bounds
    assert dudo.match("2v1", **BLUFF)["2v1"].match == pytest.approx(bounds, abs=1e-6)
    verified = json.loads(run("verify", home / NAME, "--json")[1])
    assert (verified["agrees"], verified["stakes"]) == (True, "match")
    assert tuple(verified["match"].values()) == pytest.approx(bounds, abs=1e-6)


def test_match_stakes_are_named_and_so_is_a_lack_of_proof(run):
    path, title = FIXTURES / "v1-stakes.dudo", "bluff 2v1 with 3 sides at match stakes"
    status, output, _ = run("verify", path)
    assert (status, output.startswith(title)) == (0, True)
    assert "proves only 0.3186 to 1.0000" in output
    assert title in repr(dudo.load(path))
    assert title in run("query", "--policy", path, "--hand", 12)[1]
    assert title in run("review", "--policy", path, "--hand", 12, "--seat", 0, "--bids", "1x2")[1]
    assert json.loads(run("export", path, "--json")[1])["stakes"] == "match"
    assert json.loads(run("verify", "1v1", "--json")[1])["stakes"] == "winner-takes-all"


def test_printed_bounds_hold_the_value():
    policy = replace(dudo.load("1v1"), _certificate=(17 / 36 - 1e-9, 17 / 36 + 1e-9))
    assert repr(policy) == "<Policy for perudo 1v1: 0.472222 to 0.472223>"
    for value in Fraction(17, 36), Fraction(2, 3):  # to the nearest, one rounds down and one up
        for digits in None, 1, 6:
            lower, upper = format_bounds(float(value), float(value), digits).split(" to ")
            assert Fraction(lower) < value < Fraction(upper)
    assert [format_gap(gap) for gap in (1.01e-5, 1e-5, 0.0)] == ["1.1e-05", "1.0e-05", "0.0e+00"]
