"""Leaks, and the counter's start from the stored policy."""

import json
import pickle

import pytest

import dudo
from support.agents import Batched, Erratic


def as_function(agent, matchup):
    hands = [dudo.player("casual", matchup).round.hands(seat) for seat in (0, 1)]

    def function(hand, bids):
        number = hands[len(bids) % 2].index(hand)
        return {name: row[number] for name, row in agent.strategy(bids).items()}

    return function


def patched(function, bids, hand, change):
    return lambda *asked: change(function(*asked)) if asked == (hand, bids) else function(*asked)


def test_a_leak_that_is_planted_in_the_equilibrium_comes_first():
    sound = as_function(policy := dudo.load("1v2"), "1v2")
    agent = patched(sound, ("1x6",), (6, 6), lambda _: "dudo")
    leaks = dudo.best_response(agent, "1v2", calls=3000).leaks
    assert leaks[0][:3] == (("1x6",), (6, 6), "dudo")
    assert all(leak.cost < leaks[0].cost / 5 for leak in leaks[1:])
    assert policy.strategy("1x6")[leaks[0].better][-1] > 0
    assert all(leak.cost <= 2.001 * policy.gap for leak in dudo.best_response(policy).leaks)


@pytest.mark.parametrize("kind", ["average-rule", "never-calls", "erratic"])
def test_mending_a_leak_gains_its_cost_against_the_counter(kind):
    agent = Erratic((6, 6)) if kind == "erratic" else dudo.player(kind, "1v1")
    graded, function = dudo.best_response(agent), as_function(agent, "1v1")
    costs = [leak.cost for leak in graded.leaks]
    assert costs == sorted(costs, reverse=True) and len(costs) > 5
    for bids, hand, action, better, cost in graded.leaks[:4]:

        def mend(mix, action=action, better=better):
            return mix | {action: 0, better: mix.get(better, 0) + mix[action]}

        pair, seat = [patched(function, bids, hand, mend), graded.counter], len(bids) % 2
        wins, _ = dudo.head_to_head(*(pair[::-1] if seat else pair))
        assert (graded.bounds[1] - wins if seat else wins - graded.bounds[0]) == pytest.approx(cost)


def test_leaks_cost_no_calls_and_travel_without_the_agent():
    agent = Batched(dudo.player("calls-early", "2v2"))
    graded = dudo.best_response(agent, "2v2", calls=200)
    agent.unpicklable = lambda: None
    copy = pickle.loads(pickle.dumps(graded))
    assert copy.leaks == graded.leaks != []
    assert agent.calls == 200


def test_the_command_prints_the_worst_five(run):
    leaks = json.loads(run("grade", "never-calls", "1v1", "--json")[1])["leaks"]
    lines = [
        line for line in run("grade", "never-calls", "1v1")[1].splitlines() if "Holding" in line
    ]
    assert len(lines) == 5
    assert f"after {' '.join(leaks[0]['bids'])}, it bids {leaks[0]['action']}. A chall" in lines[0]


@pytest.mark.parametrize("calls", [1, 2, 10, 60])
@pytest.mark.parametrize("name", ["policy", "casual"])
def test_the_counter_is_proved_to_win_what_the_stored_policy_guarantees(name, calls):
    policy = dudo.load("2v2")
    agent = policy if name == "policy" else dudo.player(name, "2v2")
    graded = dudo.best_response(Batched(agent), "2v2", calls=calls)
    assert graded.bounds[0] <= policy.bounds[1] and graded.bounds[1] >= policy.bounds[0] - 1e-15
    assert dudo.head_to_head(agent, graded.counter)[1] <= graded.bounds[0] + 1e-9
    assert dudo.head_to_head(graded.counter, agent)[0] >= graded.bounds[1] - 1e-9
    assert graded.policy_gap == (None if (name, calls) == ("casual", 60) else policy.gap)


def test_a_built_in_player_loses_at_least_what_the_stored_policy_wins_from_it():
    policy, graded = dudo.load("3v3"), dudo.best_response("casual", "3v3", calls=2)
    pairs = ("casual", policy), (policy, "casual")
    assert graded.bounds == pytest.approx([dudo.head_to_head(*pair)[0] for pair in pairs])


def test_a_grade_that_rests_on_a_rough_policy_says_so(run, home):
    home.mkdir()
    (rough := dudo.solve("3v3", sides=5, iterations=20)).save(home / "perudo-d5-3v3.dudo")
    assert dudo.best_response("casual", "3v3", sides=5, calls=1).policy_gap == rough.gap > 0.01
    output = run("grade", "casual", "3v3", "--sides", 5, "--calls", 1)[1]
    assert "a rough policy (gap" in output and "equilibrium" not in output
    output = run("exploit", "casual", "3v3", "--sides", 5, "--time", 1e-6)[1]
    assert "a rough policy (gap" in output and "equilibrium" not in output
