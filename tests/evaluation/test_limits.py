"""Limits on time, by a clock that only the agent moves."""

from types import SimpleNamespace

import pytest

import dudo
from dudo._evaluation import budget
from support.agents import Batched

ANSWER = 0.02  # seconds


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(budget, "clock", lambda: clock.now)
    return clock


def slow(clock, kind, matchup):
    player = dudo.player("casual", matchup)

    def function(hand, bids):
        clock.now += ANSWER
        return player(hand, bids)

    def strategy(bids):
        clock.now += ANSWER
        return player.strategy(bids)

    agent = SimpleNamespace(strategy=strategy) if "batched" in kind else function
    agent.last_bid_only = "last bid" in kind
    return agent


KINDS = ["function", "batched", "function, last bid", "batched, last bid"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("matchup", "seconds"), [("2v2", 0.3), ("1v1", 0.5)])
def test_a_limit_covers_a_grade_and_what_is_unknown_widens_it(clock, kind, matchup, seconds):
    known = dudo.best_response("casual", matchup, calls=100)
    graded = dudo.best_response(slow(clock, kind, matchup), matchup, seconds=seconds)
    assert clock.now <= seconds + ANSWER + 1e-9
    assert graded.exploitability <= known.exploitability < graded.exploitability_at_most


@pytest.mark.parametrize("kind", KINDS)
def test_a_limit_covers_a_meeting(clock, kind):
    exact, _ = dudo.head_to_head("casual", "casual", "3v3")
    agent = slow(clock, kind, "3v3")
    lower, upper = dudo.head_to_head(agent, agent, "3v3", seconds=0.5)
    assert clock.now <= 0.5 + ANSWER + 1e-9
    assert lower <= exact <= upper and lower < upper


@pytest.mark.parametrize("kind", KINDS)
def test_a_limit_covers_an_exploit(clock, kind):
    policy = dudo.exploit(slow(clock, kind, "2v2"), "2v2", seconds=0.3)
    assert clock.now <= 0.3 + ANSWER + 1e-9
    assert policy.method.stopped == "time"
    assert policy.bounds[0] >= dudo.load("2v2").bounds[0] - 0.02


def test_a_shortcut_that_runs_out_of_time_still_bounds_the_result(monkeypatch):
    policy = dudo.load("2v2")
    exact, _ = dudo.head_to_head(policy, "casual")
    ticks = iter(range(1000))
    monkeypatch.setattr(budget, "clock", lambda: next(ticks))
    lower, upper = dudo.head_to_head(policy, "casual", seconds=6)
    assert lower < exact < upper < lower + 1


def test_too_few_calls_for_one_question_are_not_exceeded():
    asked = []
    agent = dudo.player("casual", "2v2", sides=5)
    graded = dudo.best_response(
        lambda *seen: asked.append(seen) or agent(*seen), "2v2", sides=5, calls=9
    )
    assert len(asked) == graded.calls == 9
    assert (graded.exploitability, graded.exploitability_at_most) == (0, 1)
    assert dudo.head_to_head(graded.counter, Batched(agent), calls=999)[1] > 0
