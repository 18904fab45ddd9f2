import signal

import numpy as np
import pytest

import dudo
from dudo._engine.certificate import guarantee
from dudo._engine.quantise import quantise
from dudo._engine.safe_opening import with_safe_opening
from dudo._engine.search import Search
from dudo._engine.strategy import floor_name, lowest_bid
from dudo._engine.updates import UPDATE_RULES
from dudo._solving.checkpoint import restore
from dudo._solving.floors import safe_floor, seats_game, shared_floor, start_floor
from dudo._solving.schedule import Schedule
from dudo._stakes import Stakes
from dudo.games._internal import RULES, parse_round
from support.slow_response import slow_bounds


def test_floors_fall_until_the_gap_is_reached():
    seen = []
    policy = dudo.solve("2v4", gap=3e-3, callback=seen.append)
    assert policy.method.stopped == "gap"
    ladder = parse_round("2v4").action_ids
    floors = [ladder[progress.limits[0].removeprefix("floor ")] for progress in seen]
    assert floors == sorted(floors, reverse=True)
    assert (floors[0], floors[-1]) == (ladder["2x4"], ladder["1x6"])
    assert [p.gap for p in seen] == sorted((p.gap for p in seen), reverse=True)
    assert (seen[-1].lower, seen[-1].upper) == policy.bounds


@pytest.mark.parametrize("matchup", ["2v4", "4v2", "5v5"])
def test_a_floor_that_costs_about_the_gap_is_judged_soon(matchup):
    """A value that is out of date could keep the turn with one seat, or lower the floor in vain."""
    seen = []
    policy = dudo.solve(matchup, rules="face-first", iterations=6000, callback=seen.append)
    assert policy.method.stopped == "gap"
    assert max(progress.nodes for progress in seen) < 5000


def test_a_swing_above_where_the_responder_settled_is_no_cost():
    schedule = Schedule("settling", 1, values=[0.5, 0.5001], doubts=[1e-5, 1e-5])
    schedule.go_on(100, (0.5, 0.6), 1e-4)
    schedule.note(200, 0.51, 1e-4)
    assert (schedule.seat, schedule.cost) == (1, pytest.approx(0.01))
    assert schedule.least_cost == pytest.approx(1e-4, abs=2e-5)


@pytest.mark.parametrize(
    ("matchup", "gap", "opener", "responder"),
    [("5v5", 1e-2, "3x6", "3x6"), ("5v5", 1e-3, "3x3", "2x6"), ("3v3", 2e-4, "1x6", "1x6")],
)
def test_the_responder_skips_the_lowest_faces_of_a_quantity(matchup, gap, opener, responder):
    round = parse_round(matchup)
    floors = start_floor(round, gap), shared_floor(round, start_floor(round, gap))
    assert [str(round.bid(lowest_bid(round, 0, each))) for each in floors] == [opener, responder]


@pytest.mark.parametrize("lowest", ["2x1", "3x1"])
def test_the_responder_does_not_skip_to_a_wild_bid(lowest):
    round = parse_round("4v5", "openspiel")
    floor = round.action_ids[lowest]
    assert shared_floor(round, floor) == floor


@pytest.mark.parametrize(
    ("rules", "lowest", "safe"),
    [
        ("perudo", "2x5", "1x6"),
        ("perudo", "2x6", "2x6"),  # the raise over it is wild
        ("perudo", "3x4", "3x4"),  # a wild bid lies between
        ("perudo", "1x5", "1x5"),  # no quantity is lower
        ("no-wilds", "2x3", "1x6"),
        ("no-wilds", "2x6", "2x6"),  # the raise over it has another quantity
        ("openspiel", "2x3", "2x3"),  # the last bid of the quantity below is wild
    ],
)
def test_which_floors_have_a_safe_opening(rules, lowest, safe):
    round = parse_round("4v4", rules)
    assert floor_name(round, 0, safe_floor(round, round.action_ids[lowest])) == safe


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("sides", [2, 4])
def test_under_any_safe_opening_the_search_never_hopes_for_more_than_is_proved(rules, sides):
    round = parse_round("3v2", rules, sides)
    stakes = Stakes.alone(round)
    for floor in (bid + 1 for bid in round.openings[:-1]):
        safe = safe_floor(round, floor)
        search = Search.start(seats_game(round, stakes, 0, floor), UPDATE_RULES["dcfr"])
        estimate = [search.step({0: 1, 1: 1}) for _ in range(8)][-1]
        strategy = quantise(round, 0, floor, *estimate[:3], 1e9)
        strategy = with_safe_opening(strategy, safe) if safe < floor else strategy
        strategy.check()
        assert guarantee(strategy, stakes) > 1 - estimate.best[1] - 1e-5


def test_every_raise_that_a_safe_opening_allows_gets_the_same_answer():
    policy = dudo.solve("4v2", gap=1e-2)
    assert list(policy.strategy())[:2] == ["1x6", "2x6"]
    assert policy.bounds == pytest.approx(slow_bounds(policy), abs=1e-10)
    for later in [], ["1x1", "3x4"]:
        searched = policy.strategy(["1x6", "2x6", *later])
        assert len(searched) > 1
        for bid in "2x2", "2x3", "2x4", "2x5":
            np.testing.assert_equal(policy.strategy(["1x6", bid, *later]), searched)


def test_a_responder_who_is_given_a_wild_bid_skips_the_next_even_after_resuming(tmp_path):
    def press(progress):
        if progress.limits[1] == "floor 1x1":
            signal.raise_signal(signal.SIGINT)

    game, path = {"sides": 4, "gap": 1e-3}, tmp_path / "state"
    assert dudo.solve("4v3", **game, checkpoint=path, callback=press).gap > 1e-3
    run = restore(path)
    assert [str(run.round.bid(bid)) for bid in run.skipped] == ["3x2", "3x3"]
    resumed = dudo.solve("4v3", **game, checkpoint=path, resume=True)
    assert resumed.bounds == dudo.solve("4v3", **game).bounds
    assert resumed.gap <= 1e-3
