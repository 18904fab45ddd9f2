import json
import math
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest

import dudo
from dudo._agents.rule import follower
from dudo._policy.policy import profile_of
from dudo._rulecheck import check
from dudo._rulecheck.before import check_odds
from dudo.games._internal import state_of
from support import plain_rules as plain
from support.players import average_player, legal_names, play, policy_player, view

ROUNDS = 3000


@pytest.fixture(scope="module")
def policy():
    return dudo.load("3v2")


@pytest.fixture(scope="module")
def exact(policy):
    return check.check_round(policy)


@pytest.fixture(scope="module")
def game():
    return pyspiel.load_game("python_dudo(dice0=3,dice1=2)")


def sampled(chance, trials):
    return pytest.approx(chance, abs=4 * math.sqrt(chance * (1 - chance) / trials) + 1e-9)


@pytest.mark.parametrize("case", range(4))
def test_the_followers_chances_match_seeded_play(policy, exact, game, case):
    row, rng = exact["follower"][case], random.Random(case)
    players = [policy_player(policy, rng)] * 2
    players[row["seat"]] = average_player(row["threshold"])
    wins = [play(game, players, rng).returns()[row["seat"]] > 0 for _ in range(ROUNDS)]
    assert np.mean(wins) == sampled(row["against_equilibrium"], ROUNDS)


def test_the_equilibriums_habits_match_seeded_play(policy, exact, game):
    rng, seen = random.Random(0), Counter()

    def watch(state, action):
        hand, hidden, bids = view(state)

        def distance(name):
            quantity, face = map(int, name.split("x"))
            return (
                quantity - plain.count("perudo", 6, hand, face) - hidden // (6 if face == 1 else 3)
            )

        if (name := state.action_to_string(action)) != "dudo":
            seen.update(["bids", ("below", "at", "above")[1 + np.sign(distance(name))]])
            seen["bluffs"] += plain.count("perudo", 6, hand, int(name[-1])) == 0
        if bids:
            seen["turns"] += 1
            seen["faced", distance(bids[-1])] += 1
            seen["challenged", distance(bids[-1])] += name == "dudo"
            held, face = max((plain.count("perudo", 6, hand, face), face) for face in range(2, 7))
            if f"{held + hidden // 3}x{face}" in legal_names(state):
                table = sum(state_of(state).hands, ())
                seen["legal"] += 1
                seen["true"] += plain.count("perudo", 6, table, face) >= held + hidden // 3

    for _ in range(ROUNDS):
        play(game, [policy_player(policy, rng)] * 2, rng, watch)
    for name, share in exact["habits"].items():
        assert seen[name] / seen["bids"] == sampled(share, ROUNDS)
    assert seen["legal"] / seen["turns"] == sampled(exact["in_play"]["legal"], ROUNDS)
    assert seen["true"] / seen["legal"] == sampled(exact["in_play"]["true"], seen["legal"])
    for row in exact["challenges"]:
        if row["distance"] in (1, 2):
            faced = seen["faced", row["distance"]]
            assert seen["challenged", row["distance"]] / faced == sampled(row["challenged"], faced)


def test_the_best_opening_is_worth_the_upper_bound(policy, exact):
    assert exact["opening"]["best"] == pytest.approx(policy.bounds[1])
    assert exact["opening"]["rule"] < exact["opening"]["best"]


def test_the_best_response_to_the_follower_is_the_same_with_full_memory():
    policy = dudo.load("2v1")
    rule = follower(profile_of(policy).round, 2)
    lower, upper = dudo.best_response(lambda hand, bids: rule(hand, bids), "2v1").bounds
    found = [row["against_worst_enemy"] for row in check.check_round(policy)["follower"][2:]]
    assert found == pytest.approx([lower, 1 - upper])


def test_the_shipped_results_are_those_of_the_shipped_policies(exact):
    def rounded(results):
        return json.loads(json.dumps(results), parse_float=lambda text: round(float(text), 5))

    shipped = check.shipped()
    assert rounded(shipped["rounds"]["3v2"]) == rounded(exact)
    assert rounded(shipped["odds"]) == rounded(check_odds())
    for name, start in dudo.match().items():
        assert shipped["rounds"][name]["bounds"] == pytest.approx(start.round, abs=1e-8)
