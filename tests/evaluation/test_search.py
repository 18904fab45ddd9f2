import os
import signal

import pyspiel
import pytest
from open_spiel.python.algorithms import expected_game_score

import dudo
from dudo._agents.names import built_in
from dudo._evaluation import response_tree, walk
from dudo.games._internal import parse_round
from support.agents import Batched, Erratic

SMALL = {"matchup": "2v1", "sides": 3}


def erratic(rules="perudo"):
    return Erratic((6, 3), rules, 3, 3)


def earned(agent, graded, **game):
    """The counter's results against the agent, by another walk of the game."""
    pairs = (agent, graded.counter), (graded.counter, agent)
    return tuple(dudo.head_to_head(*pair, **game)[0] for pair in pairs)


@pytest.mark.parametrize("rules", ["perudo", "no-ace-bids", "bluff"])
def test_bounds_hold_at_every_limit_and_meet_at_last(rules):
    game, last = SMALL | {"rules": rules}, (-1, 2)
    exact = dudo.best_response(erratic(rules), **game)
    for calls in (2, 10, exact.calls // 2, exact.calls - 3, exact.calls):
        graded = dudo.best_response(agent := erratic(rules), calls=calls, **game)
        assert agent.calls == graded.calls == calls
        assert earned(agent, graded, **game) == pytest.approx(graded.bounds)
        ends = graded.exploitability, graded.exploitability_at_most
        assert ends[0] - 1e-12 <= exact.exploitability <= ends[1] + 1e-12
        assert last[0] <= ends[0] + 1e-12 and ends[1] <= last[1] + 1e-12
        assert graded.exact == (ends[0] == ends[1])
        last = ends
    assert graded.exact


def test_bounds_hold_when_memory_runs_out(monkeypatch):
    exact = dudo.best_response(erratic(), **SMALL).exploitability
    monkeypatch.setattr(response_tree, "MEMORY", 50_000)
    graded = dudo.best_response(erratic(), calls=10_000, **SMALL)
    assert not graded.exact
    assert 0.9 * exact < graded.exploitability <= exact < graded.exploitability_at_most
    assert earned(erratic(), graded, **SMALL) == pytest.approx(graded.bounds)


def test_a_tenth_of_the_calls_finds_most_of_the_exploitability():
    agent, game = Batched(built_in("casual", parse_round("2v2", sides=4))), {"sides": 4}
    exact = dudo.best_response("casual", "2v2", **game)
    graded = dudo.best_response(agent, "2v2", calls=500, **game)
    assert 0.95 * exact.exploitability < graded.exploitability < exact.exploitability


def test_a_function_is_charged_for_each_hand_and_progress_is_reported():
    rule, asked_about, seen = built_in("honest", parse_round("2v2")), [], []

    def agent(hand, bids):
        asked_about.append(hand)
        return rule(hand, bids)

    graded = dudo.best_response(agent, "2v2", calls=900, callback=seen.append)
    assert 900 - 21 < len(asked_about) == graded.calls <= 900
    assert seen[0].exploitability < graded.exploitability


def test_ctrl_c_keeps_what_was_found():
    def interrupt(_):
        os.kill(os.getpid(), signal.SIGINT)

    graded = dudo.best_response(erratic(), callback=interrupt, **SMALL)
    assert not graded.exact
    assert earned(erratic(), graded, **SMALL) == pytest.approx(graded.bounds)


def test_seeded_play_of_the_counter_confirms_a_bound_at_five_dice():
    agent = built_in("calls-early", parse_round("5v5"))
    graded = dudo.best_response(Batched(agent), "5v5", calls=600)
    wins = (dudo.sample(graded.counter, agent, rounds=20_000).winner == 0).mean()
    assert wins == pytest.approx(graded.bounds[1], abs=0.01)
    assert graded.bounds[1] > 0.58


@pytest.mark.parametrize("name", ["policy", "average-rule", "bluffer"])
def test_the_counter_from_a_shortcut_earns_its_bounds(name, rough):
    agent = rough if name == "policy" else name
    graded = dudo.best_response(agent, "2v1")
    assert graded.exact
    assert earned(agent, graded, matchup="2v1") == pytest.approx(graded.bounds)


def test_head_to_head_is_openspiels_expected_score():
    game = pyspiel.load_game("python_dudo(sides=3)")
    agents = Erratic((3, 3), sides=3), "bluffer"

    class Played:
        def __init__(self, agent):
            self.bot = dudo.Bot(game, agent=agent)

        def action_probabilities(self, state):
            return dict(self.bot.get_policy(state))

    score = expected_game_score.policy_value(game.new_initial_state(), [*map(Played, agents)])[0]
    assert dudo.head_to_head(*agents, game) == pytest.approx([(1 + score) / 2] * 2)


@pytest.mark.parametrize(
    "names", [("calls-early", "average-rule"), ("policy", "bluffer"), ("honest", "policy")]
)
def test_every_way_to_play_two_agents_agrees(names, rough):
    agents = [rough if name == "policy" else built_in(name, parse_round("2v1")) for name in names]
    lower, upper = dudo.head_to_head(*agents)
    assert lower == upper
    assert dudo.head_to_head(*map(Batched, agents), "2v1") == pytest.approx((lower, upper))


def test_head_to_head_within_limits_still_bounds_the_result(monkeypatch):
    exact, _ = dudo.head_to_head(erratic(), erratic(), **SMALL)
    lower, upper = dudo.head_to_head(agent := erratic(), agent, calls=100, **SMALL)
    assert agent.calls == 100
    assert lower < exact < upper < lower + 0.2
    monkeypatch.setattr(walk, "MEMORY", 20_000)
    lower, upper = dudo.head_to_head(erratic(), erratic(), seconds=60, **SMALL)
    assert lower < exact < upper
