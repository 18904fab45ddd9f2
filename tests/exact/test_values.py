"""Finding a round's exact value, and what happens where that cannot be done."""

import json
import signal
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import dudo
from dudo._engine.backend import never
from dudo._engine.strategy import Strategy
from dudo._exact import search
from dudo._exact.program import Program
from dudo._exact.proof import proved_value
from dudo._exact.rational import solve_exactly
from dudo._policy.policy import profile_of
from dudo.games._internal import parse_round
from support.linear_program import exact_value
from support.slow_response import slow_bounds


@pytest.mark.parametrize(
    ("rules", "matchup", "sides", "payoff"),
    [
        ("openspiel", "1v1", 6, "-7/258"),  # Lanctot, lanctot/iioos
        ("no-ace-bids", "1v1", 6, "-7/327"),  # Ahle, thomasahle/snyd, as is the next
        ("no-wilds", "2v1", 4, "345/1696"),
    ],
)
def test_published_values(rules, matchup, sides, payoff):
    policy = dudo.solve(matchup, rules=rules, sides=sides, gap=1e-3, exact=True)
    assert policy.method.stopped == "proved"
    assert 2 * policy.value - 1 == Fraction(payoff)


@pytest.mark.parametrize("rules", ["perudo", "no-ace-bids", "no-wilds", "openspiel", "bluff"])
def test_from_a_poor_start_it_finds_the_value_of_the_whole_linear_program(rules):
    policy = dudo.solve("1v2", rules=rules, sides=3, iterations=1, exact=True)
    assert policy.value == pytest.approx(exact_value(rules, (1, 2), 3), abs=1e-9)
    assert policy.bounds[0] <= policy.value <= policy.bounds[1] < policy.bounds[0] + 1e-8
    assert policy.bounds == pytest.approx(slow_bounds(policy), abs=1e-10)


def test_the_search_can_start_from_two_strategies_of_one_bid():
    round = parse_round("1v1")
    found = search.ProofSearch(round, [Strategy.simplest(round, seat) for seat in (0, 1)], never)
    while not found.stopped:
        found.step()
    assert proved_value(round, found.proof) == Fraction(17, 36)


def test_the_command_proves_saves_and_verifies(run, tmp_path):
    path = tmp_path / "a.dudo"
    solved = json.loads(run("solve", "1v1", "--exact", "--out", path, "--json")[1])
    assert (solved["value"], solved["stopped"], solved["reached"]) == ("17/36", "proved", True)
    assert dudo.load(path).value == Fraction(17, 36)
    status, output, _ = run("verify", path)
    assert status == 0
    assert "exactly 17/36" in output


def test_an_ordinary_solve_claims_no_value(rough):
    assert rough.value is None


def test_out_of_time_it_says_so_and_gives_bounds(run):
    status, output, _ = run("solve", "3v3", "--exact", "--time", 0.05)
    assert status == 0
    assert "Ran out of time" in output
    assert "The exact value is not proved" in output
    assert "The opener wins 0." in output


def press_ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)


def test_ctrl_c_stops_the_linear_program(monkeypatch):
    solve, results = Program.solve, []
    monkeypatch.setattr(Program, "solve", lambda own: press_ctrl_c() or results.append(solve(own)))
    policy = dudo.solve("2v1", iterations=60, exact=True)
    assert results == [None]
    assert (policy.method.stopped, policy.value) == ("interrupt", None)
    assert policy.bounds == policy.verify()


@pytest.mark.parametrize("most", [10, 400], ids=["at the start", "on the way"])
def test_too_large_a_program_ends_with_true_bounds(monkeypatch, rough, most):
    monkeypatch.setattr(search, "MOST_SEQUENCES", most)
    policy = dudo.solve("2v1", iterations=60, exact=True)
    assert (policy.method.stopped, policy.value) == ("size", None)
    assert policy.bounds == pytest.approx(slow_bounds(policy), abs=1e-10)
    assert policy.gap <= rough.gap


def test_a_plan_that_only_floats_call_optimal_is_no_proof(monkeypatch):
    monkeypatch.setattr(search, "missing", lambda *_: {})
    policy = dudo.solve("2v1", iterations=60, exact=True)
    assert (policy.method.stopped, profile_of(policy).proof) == ("precision", None)


def test_linear_systems_are_solved_in_whole_numbers():
    rng = np.random.default_rng(0)
    matrix, right = rng.integers(-1, 2, (80, 80)), rng.integers(0, 7, 80)
    numerators, denominator = solve_exactly(sparse.csr_array(matrix), right)
    assert denominator > 2**100
    assert list(matrix.astype(object) @ numerators) == [denominator * int(n) for n in right]
    assert solve_exactly(sparse.csr_array(np.ones((2, 2))), np.array([1, 2])) is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("all --exact", "one small round"), ("1v1 --exact --whole-tree", "grows its own tree")],
)
def test_options_that_do_not_go_together_are_refused(run, arguments, cause):
    status, _, errors = run("solve", *arguments.split())
    assert status == 2
    assert cause in errors
