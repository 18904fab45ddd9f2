import random

import numpy as np
import pyspiel
import pytest

import dudo
from dudo._advice import resolve
from dudo._advice.position import Position
from dudo._play.player import SolverAgent
from dudo._policy.policy import profile_of
from dudo.games._internal import parse_bids
from support.players import play, random_player


@pytest.fixture(autouse=True)
def _brief_resolves(monkeypatch):
    monkeypatch.setattr(resolve, "WORK", 10**5)


@pytest.mark.parametrize("iterations", [2, 30, 2000])
def test_the_player_keeps_the_guarantee_and_never_challenges_a_bid_in_hand(iterations):
    policy = dudo.solve("2v1", sides=4, iterations=iterations)
    round = profile_of(policy).round

    def player(hand, bids):
        position = Position(policy, tuple(parse_bids(round, bids)))
        chances = SolverAgent(policy)(hand, bids)
        if bids and len(position.legal_actions) > 1:
            quantity, face = round.bid(position.last_bid)
            assert round.count(hand, face) < quantity or "dudo" not in chances
        return chances

    lower, upper = dudo.best_response(player, "2v1", sides=4).bounds
    assert policy.bounds[0] <= lower
    assert upper <= policy.bounds[1]


def test_the_bot_beats_a_random_player_over_matches():
    game, rng = pyspiel.load_game("python_dudo(dice0=2,dice1=2,match=True)"), random.Random(0)
    players = [random_player(rng), dudo.Bot(game, seed=0).step]
    assert np.mean([play(game, players, rng).returns()[1] > 0 for _ in range(60)]) > 0.8


def test_the_bot_runs_under_openspiels_own_referee():
    game = pyspiel.load_game("liars_dice")
    policy = dudo.solve(game, gap=1e-3)
    bots = [dudo.Bot(game, seed=0, policy=policy), pyspiel.make_uniform_random_bot(1, 0)]
    returns = [
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[0] for seed in range(200)
    ]
    assert np.mean(returns) > 0.2


def test_a_review_charges_a_blunder_and_not_the_advised_move():
    policy = dudo.load("2v2")
    advised = dudo.advise(policy, "4,4").actions[0].action
    assert dudo.review(policy, 0, "4,4", [advised, "dudo"])[0].given_up < 0.005
    (blunder,) = dudo.review(policy, 1, "1,6", "1x6 dudo")
    assert (blunder.action, blunder.win) == ("dudo", pytest.approx(0))
    assert blunder.given_up == pytest.approx(blunder.best_win) != 0
