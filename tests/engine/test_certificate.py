from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms import exploitability

import dudo
from dudo._arrays import round_arrays
from dudo._engine.certificate import guarantee
from dudo._engine.quantise import quantise
from dudo._engine.search import Search
from dudo._engine.subgame import Abstraction, Subgame
from dudo._engine.updates import UPDATE_RULES
from dudo._policy.policy import profile_of
from dudo._stakes import Stakes
from dudo.games._internal import RULES, parse_round
from support import plain_rules as plain
from support.altering import with_strategies
from support.forging import parts_of
from support.slow_response import slow_bounds


@settings(max_examples=40)
@given(
    st.sampled_from(list(RULES)),
    st.sampled_from(
        [("1v1", 9), ("2v1", 5), ("1v2", 6), ("2v2", 4), ("3v1", 3), ("5v1", 2), ("2v1", 7)]
    ),
    st.integers(1, 120),
)
def test_the_slow_best_response_agrees(rules, size, iterations):
    policy = dudo.solve(size[0], rules=rules, sides=size[1], iterations=iterations)
    assert slow_bounds(policy) == pytest.approx(policy.bounds, abs=1e-10)


def test_it_agrees_under_floors_and_merged_openings():
    policy = dudo.solve("3v4", gap=1e-2, iterations=150)
    for seat in profile_of(policy).strategies:
        assert seat.floor > 6
    assert profile_of(policy).strategies[1].merged
    assert slow_bounds(policy) == pytest.approx(policy.bounds, abs=1e-10)


@pytest.mark.parametrize("iterations", [1, 10, 400])
@pytest.mark.parametrize(
    "name",
    [
        "python_dudo(sides=3)",
        "python_dudo(dice0=3,sides=2,rules=bluff)",
        "liars_dice(dice_sides=4)",
        "liars_dice(numdice=2,dice_sides=2)",
    ],
)
def test_the_gap_is_openspiels_exploitability(name, iterations):
    game = pyspiel.load_game(name)
    policy = dudo.solve(game, iterations=iterations)
    found = exploitability.exploitability(game, policy.to_openspiel())
    assert found == pytest.approx(policy.gap, abs=1e-10)


@pytest.mark.parametrize("iterations", [1, 3, 8])
@pytest.mark.parametrize("rules", ["perudo", "no-wilds"])
def test_the_lower_bound_is_that_of_the_best_pure_strategy(rules, iterations):
    policy = dudo.solve("1v1", rules=rules, sides=2, iterations=iterations)
    bids = plain.all_bids(rules, 2, 2)

    def moves(history):
        last = history[-1] if history else None
        return [bid for bid in bids if plain.may_follow(rules, 2, last, bid)]

    def histories(history):
        return [history, *(later for bid in moves(history) for later in histories((*history, bid)))]

    def opener_wins(history, dice, plan):
        if len(history) % 2:
            chances = {plan[history]: 1}
        else:
            strategy = policy.strategy([plain.name(bid) for bid in history])
            names = {plain.name(bid): bid for bid in bids}
            chances = {names.get(name): row[dice[0] - 1] for name, row in strategy.items()}
        total = 0
        for move, chance in chances.items():
            if move:
                total += chance * opener_wins((*history, move), dice, plan)
            else:
                true = plain.count(rules, 2, dice, history[-1][1]) >= history[-1][0]
                total += chance * (true == len(history) % 2)
        return total

    turns = [history for history in histories(()) if len(history) % 2]
    plans = [
        dict(zip(turns, plan, strict=True)) for plan in product(*([None, *moves(t)] for t in turns))
    ]
    worst = [
        min(np.mean([opener_wins((), (a, b), plan) for a in (1, 2)]) for plan in plans)
        for b in (1, 2)
    ]
    assert np.mean(worst) == pytest.approx(policy.bounds[0], abs=1e-10)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_spoiled_strategy_has_a_wider_gap(seat):
    policy = dudo.load("2v2")
    seats = list(profile_of(policy).strategies)
    seats[seat] = replace(seats[seat], weight=np.ones_like(seats[seat].weight))
    spoiled = with_strategies(policy, seats)
    lower, upper = spoiled.verify()
    assert upper - lower > 50 * policy.gap
    assert slow_bounds(spoiled) == pytest.approx((lower, upper), abs=1e-10)


def test_the_best_response_is_not_bound_by_the_seats_floor():
    """This responder is sound only if the opener keeps to the floor: it challenges a lower bid."""
    round = parse_round("2v2")
    game = Subgame(round_arrays(round), abstraction=Abstraction(round.action_ids["1x5"]))
    search = Search.start(game, UPDATE_RULES["dcfr"])
    estimate = [search.step({0: 1, 1: 1}) for _ in range(40)][-1]
    strategy = quantise(round, 1, 1, *estimate[:3], 1e6)
    assert 1 - estimate.best[0] > 0.45
    assert guarantee(strategy, Stakes.alone(round)) < 0.3


def test_the_best_response_is_not_bound_by_a_released_policys_cap():
    path = Path(__file__).parent.parent / "fixtures" / "v1.dudo"
    assert all(limits["cap"] for limits in parts_of(path)[0]["limits"])
    policy = dudo.load(path)
    assert policy.verify() == pytest.approx(slow_bounds(policy), abs=1e-10)
