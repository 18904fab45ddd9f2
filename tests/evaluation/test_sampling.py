from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.policy import UniformRandomPolicy

import dudo
from dudo.games._dice import hand_numbers
from dudo.games._internal import game_of, parse_round
from support.agents import Batched, Erratic


def replayed(game, hands, actions):
    state, sides = game.new_initial_state(), game.get_parameters().get("sides")
    for hand in hands.tolist():
        dice = tuple(filter(None, hand))
        for roll in [hand_numbers(len(dice), sides)[dice]] if sides else [die - 1 for die in dice]:
            state.apply_action(roll)
    for action in actions[actions >= 0].tolist():
        assert action in state.legal_actions()
        state.apply_action(action)
    assert state.is_terminal()
    return np.array(state.returns())


@pytest.mark.parametrize(
    "names", [("policy", "policy"), ("casual", "policy"), ("erratic", "honest")]
)
def test_rounds_replay_and_are_won_as_often_as_they_should_be(names):
    known = {"policy": dudo.load("2v1"), "erratic": Erratic((21, 6), dice=3)}
    agents = [known.get(name, name) for name in names]
    played = dudo.sample(*agents, "2v1", rounds=40_000)
    assert played.hands.shape == (40_000, 2, 2) and not played.hands[:, 1, 1].any()
    chance = np.mean(dudo.head_to_head(*agents, "2v1", calls=3000))
    assert np.mean(played.winner == 0) == pytest.approx(chance, abs=0.008)
    for hands, actions, winner, loser in zip(*(each[:100] for each in played), strict=True):
        returns = replayed(game_of(parse_round("2v1")), hands, actions)
        assert (returns[winner], returns[loser]) == (1, -1)


def test_each_hand_mixes_as_its_strategy_says():
    played, mix = dudo.sample("bluffer", "casual"), dudo.player("bluffer", "1v1")("3")
    openings = played.actions[played.hands[:, 0, 0] == 3, 0]
    names = parse_round("1v1").action_names
    shares = {names[action]: n / len(openings) for action, n in Counter(openings.tolist()).items()}
    assert shares == pytest.approx(mix, abs=0.01)


def test_a_seed_repeats_and_another_differs():
    first, again, other = (
        dudo.sample("casual", "bluffer", "3v2", rounds=50, seed=s) for s in (4, 4, 5)
    )
    np.testing.assert_equal(first, again)
    assert not np.array_equal(first.hands, other.hands)


def test_an_agent_is_asked_once_about_each_bidding():
    player, asked = dudo.player("bluffer", "2v2"), []
    played = dudo.sample(agent := Batched(player), agent, "2v2", rounds=500)
    rows = [tuple(row[row >= 0]) for row in played.actions]
    assert agent.calls == len({row[:turn] for row in rows for turn in range(len(row))})
    dudo.sample(lambda *seen: asked.append(seen) or player(*seen), player, rounds=200)
    assert len(asked) == len(set(asked))


def test_the_ids_are_those_of_the_game_that_is_given():
    game = pyspiel.load_game("liars_dice(numdice=2)")
    for hands, actions, winner, _ in zip(
        *dudo.sample("casual", "honest", game, rounds=30), strict=True
    ):
        assert replayed(game, hands, actions)[winner] == 1


def test_a_table_is_played_with_calza_out_of_turn():
    policy = dudo.solve("1v2v1", sides=3, iterations=100)
    game, calza = game_of(round := parse_round("1v2v1", sides=3)), round.action_ids["calza"]
    played = dudo.sample(policy, policy, rounds=40_000)
    kinds, counts = np.unique(
        np.c_[played.hands.reshape(40_000, -1), played.actions], axis=0, return_counts=True
    )
    returns = np.array([replayed(game, row[:6].reshape(3, 2), row[6:]) for row in kinds])
    assert counts @ returns / 40_000 == pytest.approx(policy.values, abs=0.015)
    assert (played.actions == calza).any()

    uniform = dudo.sample(policy, UniformRandomPolicy(game), rounds=20)
    for hands, actions, _, _ in zip(*uniform, strict=True):
        replayed(game, hands, actions)
    others = [Batched(dudo.player("casual", "1v2v1", sides=3)), lambda hand, bids: "calza"]
    for hands, actions, winner, loser in zip(*dudo.sample(policy, others, rounds=60), strict=True):
        returns = replayed(game, hands, actions)
        assert returns[loser] == returns.min() < 0 if loser >= 0 else returns[winner] > 0


@pytest.mark.parametrize(
    ("responder", "options", "cause"),
    [
        ("casual", {"rounds": 0}, "rounds must be"),
        ("casual", {"rounds": 10**9}, "rounds must be"),
        ("casual", {"rounds": 1.5}, "rounds must be"),
        ("casual", {"seed": -1}, "a seed is"),
        (["casual", "casual"], {}, "2 seats, and 3 agents"),
        (lambda hand, bids: "1x2", {}, "strategy is wrong"),
    ],
)
def test_bad_input_names_its_cause(responder, options, cause):
    with pytest.raises(dudo.DudoError, match=cause):
        dudo.sample("casual", responder, **options)
