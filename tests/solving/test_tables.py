"""Rounds of three to six: the certificate against two other best responses, files and limits."""

import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability

import dudo
from dudo._engine.table.arrays import arrays_of
from dudo._engine.updates import UPDATE_RULES
from dudo._policy import store
from dudo._policy.policy import profile_of
from dudo._solving import checkpoint, table
from dudo._stakes import Stakes
from dudo.games._internal import parse_round
from support import forging
from support.slow_table import slow_values_and_gains

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def solved():
    return dudo.solve("2v1v1", sides=3, iterations=60)


@pytest.mark.parametrize(
    "parameters",
    [
        "players=3,sides=2,dice0=2",
        "players=4,sides=2,rules=no-wilds+calza",
        "players=3,sides=3,palifico=True",
    ],
)
def test_the_gains_are_openspiels(parameters):
    game = pyspiel.load_game(f"python_dudo({parameters})")
    policy = dudo.solve(game, iterations=20)
    found = exploitability.nash_conv(game, policy.to_openspiel(), return_only_nash_conv=False)
    assert policy.gap > 1e-3
    assert policy.gains == pytest.approx(found.player_improvements, abs=1e-9)
    assert policy.gap == pytest.approx(found.nash_conv / 2, abs=1e-9)


@pytest.mark.parametrize(
    ("matchup", "rules", "sides"),
    [
        ("2v1v1", "perudo", 4),
        ("1v1v1v1v1", "perudo", 3),
        ("1v1v1v1v1v1", "no-wilds+calza", 2),
        ("5v1v2", "perudo", 3),  # with merged openings, and a calza that regains nothing
        ("2v2v2", "perudo+calza-in-turn+face-first", 3),
        ("3v2v2", "bluff", 3),
        ("2v1v2", "no-ace-bids", 4),
        ("1v2v2 palifico", "perudo", 3),
        ("1v2v1 palifico", "perudo+palifico-change-face", 3),
    ],
)
def test_the_slow_best_response_agrees(matchup, rules, sides):
    policy = dudo.solve(matchup, rules=rules, sides=sides, iterations=36)
    values, gains = slow_values_and_gains(policy)
    assert policy.values == pytest.approx(values, abs=1e-10)
    assert policy.gains == pytest.approx(gains, abs=1e-10)
    assert 1e-4 < policy.gap < 0.9


def test_a_small_round_is_solved_with_calza_in_and_out_of_turn():
    policy = dudo.solve("2v1v1", sides=4)
    assert policy.method.stopped == "gap" and policy.gap <= 1e-3
    assert policy.method.update == "pcfr+"
    history = [gap for _, _, gap in policy.method.history]
    assert history == sorted(history, reverse=True) and history[-1] == policy.gap
    biddings = [[a, b] for a in policy.strategy() for b in policy.strategy([a]) if "x" in b]
    assert any("calza" in policy.strategy(bids) for bids in biddings)
    assert any("calza" in policy.strategy(bids, seat=0) for bids in biddings)
    assert set(policy.strategy("4x4", seat=2)) <= {"calza", "pass"}
    with pytest.raises(dudo.DudoError, match="seat 0 has no move"):
        policy.strategy("4x4", seat=0)


def test_two_players_have_values_and_gains_too(rough):
    """The table's certificate shares no walk with that of two players."""
    (lower, upper), (value, other), gains = rough.bounds, rough.values, rough.gains
    assert other == pytest.approx(-value)
    assert gains == pytest.approx([2 * upper - 1 - value, value - 2 * lower + 1], abs=1e-10)


def test_a_floor_that_costs_too_much_falls(monkeypatch):
    round = parse_round("2v2v2", sides=3)
    bold = round.action_ids["5x3"] + 1
    run = table.TableRun.start(round, Stakes.alone(round), UPDATE_RULES["pcfr+"])
    run.floor, run.search = bold, table.table_search(table.table_game(round, bold), run.rule)
    monkeypatch.setattr(table.TableRun, "start", lambda *_: run)
    assert dudo.solve("2v2v2", sides=3, gap=0.02, iterations=3000).gap <= 0.02
    assert run.floor < bold


def test_a_table_is_saved_loaded_and_verified(solved, tmp_path, run):
    solved.save(path := tmp_path / "table.dudo")
    for each in dudo.load(path), pickle.loads(pickle.dumps(solved)), copy.deepcopy(solved):
        assert (each.values, each.gains) == (solved.values, solved.gains) == each.verify()
    status, out, _ = run("verify", path, "--json")
    assert status == 0 and json.loads(out)["gains"] == list(solved.gains)
    forging.forge(path, path, gains=[0, 0, 0])
    status, out, _ = run("verify", path)
    assert status == 1 and "NOT what the file says" in out


def test_the_command_solves_and_stores_a_palifico_round(run, home):
    status, out, _ = run("solve", "1v2v2", "--palifico", "--sides", 3, "--json")
    report, policy = json.loads(out), dudo.load("1v2v2 palifico", sides=3)
    assert status == 0 and report["reached"] and report["values"] == list(policy.values)
    assert Path(report["path"]) == home / "perudo-d3-1v2v2-palifico.dudo"
    assert "collude" in run("solve", "1v1v1", "--sides", 2)[1]


def test_a_resumed_solve_goes_on_as_if_it_had_never_stopped(tmp_path):
    def stop_early(progress):
        if progress.iterations > 60:
            raise KeyboardInterrupt

    asked = {"sides": 3, "iterations": 200, "gap": 0, "checkpoint": tmp_path / "state"}
    with pytest.raises(KeyboardInterrupt):
        dudo.solve("3v2v2", callback=stop_early, **asked)
    assert checkpoint.restore(tmp_path / "state").iterations < 200
    resumed = dudo.solve("3v2v2", resume=True, **asked)
    assert resumed.gains == dudo.solve("3v2v2", **asked | {"checkpoint": None}).gains


def test_the_first_files_of_a_table_still_open(tmp_path):
    policy = dudo.load(FIXTURES / "v2-table.dudo")
    assert np.allclose(policy.verify(), (policy.values, policy.gains), rtol=0, atol=1e-12)
    (state := tmp_path / "state").write_bytes((FIXTURES / "v3-table.dudo.checkpoint").read_bytes())
    resumed = dudo.solve("2v2v2", sides=3, iterations=400, checkpoint=state, resume=True)
    assert resumed.method.history[0] == policy.method.history[0] and resumed.gap < policy.gap


def test_no_edit_of_a_tables_files_does_more_than_raise(tmp_path):
    rng, refused = random.Random(0), 0
    for number in range(120):
        name = "v2-table.dudo" if number % 2 else "v3-table.dudo.checkpoint"
        manifest, blocks = forging.parts_of(FIXTURES / name)
        rng.choice([forging.edit_field, forging.edit_array])(rng, manifest, blocks)
        path = forging.write_forged(tmp_path / name, manifest, blocks)
        try:
            if number % 2:
                policy = dudo.load(path)
                assert sum(policy.verify().values) == pytest.approx(0, abs=1e-9)
            else:
                dudo.solve("2v2v2", sides=3, iterations=70, checkpoint=path, resume=True)
        except dudo.DudoError:
            refused += 1
    assert refused > 40


def test_a_table_stops_at_the_memory_limit_with_its_best():
    policy = dudo.solve("2v2v2", gap=1e-4, memory_gb=0.01)
    assert policy.method.stopped == "memory"
    assert policy.verify().gap == policy.gap < 1


def test_payoffs_sum_to_nothing_and_a_regained_die_is_capped():
    payoff = arrays_of(parse_round("5v4v1")).payoff
    assert np.abs(payoff.sum(axis=0)).max() < 1e-15
    assert payoff.max(axis=(1, 2, 3)).tolist() == [0.5, 1, 1]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda _: dudo.solve("1v1v1v1v1v1v1"), "2 to 6 players"),
        (lambda _: dudo.solve("2v0v2"), "1 to 5 dice"),
        (lambda _: dudo.solve("2v2v2 palifico"), "palifico"),
        (lambda _: dudo.solve("1v1v1", exact=True), "for two players"),
        (lambda _: dudo.solve("1v1v1", whole_tree=True), "for two players"),
        (lambda _: dudo.solve("5v5v5v5v5v5", sides=9), "fewer dice or sides"),
        (lambda policy: policy.bounds, "values and gains"),
        (lambda policy: policy.hands(3), "no seat 3"),
        (lambda policy: profile_of(policy), "a round of two"),
    ],
)
def test_what_cannot_be_done_says_why(solved, call, words):
    with pytest.raises(dudo.DudoError, match=words):
        call(solved)


def test_the_first_rounds_ship_and_the_largest_verifies():
    assert sum(path.stat().st_size for path in store.SHIPPED_TABLES.iterdir()) <= 15e6
    policies = [dudo.load("v".join("5" * seats)) for seats in range(3, 7)]
    assert max(policy.gap for policy in policies) <= 0.005
    assert np.allclose(policies[-1].verify().gains, policies[-1].gains, rtol=0, atol=1e-12)
