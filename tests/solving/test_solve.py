import signal
import subprocess
import sys

import pyspiel
import pytest

import dudo
from dudo._engine.updates import UPDATE_RULES
from dudo._policy.policy import profile_of
from support.linear_program import exact_value
from support.slow_response import slow_bounds


@pytest.mark.parametrize(
    ("rules", "matchup", "sides", "value"),
    [
        ("openspiel", "1v1", 6, -7 / 258),  # Lanctot, lanctot/iioos
        ("openspiel", "2v2", 3, 5 / 81),  # a sequence-form linear program
        ("no-wilds", "1v1", 6, -1 / 9),  # Ahle, thomasahle/snyd, as are the next three
        ("no-wilds", "2v1", 4, 345 / 1696),
        ("no-ace-bids", "1v1", 6, -7 / 327),
        ("no-ace-bids", "2v1", 6, 7 / 27),
        ("perudo", "1v1", 6, -1 / 18),
        ("perudo+open-ones+ones-before-double", "1v1", 6, -7 / 258),  # Neller and Lanctot's Dudo
    ],
)
def test_known_values_lie_within_the_bounds(rules, matchup, sides, value):
    policy = dudo.solve(matchup, rules=rules, sides=sides, gap=5e-5)
    assert policy.gap <= 5e-5
    assert policy.bounds[0] <= (1 + value) / 2 <= policy.bounds[1]


@pytest.mark.parametrize("update", UPDATE_RULES)
@pytest.mark.parametrize(("rules", "dice", "sides"), [("perudo", (1, 2), 3), ("bluff", (1, 1), 5)])
def test_every_update_rule_finds_the_linear_programs_value(rules, dice, sides, update):
    policy = dudo.solve("{}v{}".format(*dice), rules=rules, sides=sides, gap=1e-3, update=update)
    assert policy.method.update == update
    assert policy.bounds[0] - 1e-9 <= exact_value(rules, dice, sides) <= policy.bounds[1] + 1e-9


def test_with_no_gap_in_reach_it_converges_to_the_exact_value():
    policy = dudo.solve("2v1", gap=0, iterations=20_000)
    assert policy.gap < 1e-5
    assert policy.bounds[0] < dudo.load("2v1").value < policy.bounds[1]


@pytest.mark.parametrize("matchup", ["3v3", "5v1"])
def test_small_gaps_do_not_stall(matchup):
    """With two sides many moves tie, so a new one is played at once."""
    policy = dudo.solve(matchup, rules="no-wilds", sides=2, iterations=300_000)
    assert (policy.method.stopped, policy.method.target) == ("gap", 1e-6)


def test_a_solve_that_has_stopped_improving_ends_and_says_so():
    policy = dudo.solve("1v1", sides=3, gap=0, iterations=10**7)
    assert policy.method.stopped == "stalled"
    assert policy.gap < 1e-7


def test_the_same_inputs_give_the_same_result():
    first, second = (dudo.solve("3v2", iterations=300) for _ in range(2))
    assert (first.method.stopped, first.method.iterations) == ("iterations", 300)
    assert first.bounds == second.bounds
    assert (
        profile_of(first).strategies[1].weight.tobytes()
        == profile_of(second).strategies[1].weight.tobytes()
    )


def test_running_out_of_time_still_gives_true_bounds():
    policy = dudo.solve("3v3", gap=1e-6, seconds=0.05)
    assert policy.method.stopped == "time"
    assert policy.bounds == pytest.approx(slow_bounds(policy), abs=1e-10)


def test_at_the_memory_limit_it_stops_growing_and_goes_on_improving():
    seen = []
    policy = dudo.solve("4v4", gap=1e-4, memory_gb=0.05, callback=seen.append)
    assert policy.method.stopped == "memory"
    most = max(progress.nodes for progress in seen)
    assert most < 5000
    assert policy.gap < next(progress.gap for progress in seen if progress.nodes > 0.8 * most)


def test_ctrl_c_keeps_the_best_so_far_and_resuming_changes_nothing(tmp_path):
    def press(progress):
        if progress.iterations > 500:
            signal.raise_signal(signal.SIGINT)

    checkpoint = tmp_path / "state"
    partial = dudo.solve("2v2", gap=1e-3, checkpoint=checkpoint, callback=press)
    assert partial.method.stopped == "interrupt"
    assert partial.gap > 1e-3
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    resumed = dudo.solve("2v2", gap=1e-3, checkpoint=checkpoint, resume=True)
    assert resumed.method.history[: len(partial.method.history)] == partial.method.history
    assert resumed.bounds == dudo.solve("2v2", gap=1e-3).bounds
    with pytest.raises(dudo.DudoError, match="another solve"):
        dudo.solve("2v1", checkpoint=checkpoint, resume=True)


def test_a_script_from_standard_input_needs_no_main_guard():
    script = "import dudo; print(dudo.solve('3v2', iterations=100).gap < 0.5)"
    done = subprocess.run(
        [sys.executable], input=script, capture_output=True, text=True, check=True
    )
    assert done.stdout == "True\n"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("python_dudo(match=True)", "match=True"),
        ("liars_dice_ir", "liars_dice_ir"),
        ("kuhn_poker", "kuhn_poker"),
    ],
)
def test_games_that_only_look_alike_are_refused_by_name(name, cause):
    with pytest.raises(dudo.DudoError, match=cause):
        dudo.solve(pyspiel.load_game(name))


@pytest.mark.parametrize(
    "wrong",
    [
        {"gap": -1},
        {"gap": float("nan")},
        {"gap": 0},
        {"seconds": 0},
        {"iterations": 1.5},
        {"memory_gb": -1},
        {"update": "sgd"},
        {"resume": True},
    ],
)
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(dudo.DudoError):
        dudo.solve("1v1", **wrong)


def test_any_number_of_threads_gives_the_same_policy():
    one, *more = (dudo.solve("4v3", iterations=130, threads=count) for count in (1, 2, 5))
    for policy in more:
        assert policy.bounds == one.bounds
        for ours, theirs in zip(*(profile_of(p).strategies for p in (one, policy)), strict=True):
            assert ours.weight.tolist() == theirs.weight.tolist()


@pytest.mark.parametrize("threads", [0, -1, 1.5, True, "2", 10**6])
def test_threads_must_be_a_small_whole_number(threads):
    with pytest.raises(dudo.DudoError, match="threads must be a whole number from 1"):
        dudo.solve("1v1", threads=threads)


def test_a_solve_that_stops_early_has_a_strategy_for_each_seat():
    lower, upper = dudo.solve("3v3", iterations=70).bounds
    assert 0.3 < lower < upper < 0.7
