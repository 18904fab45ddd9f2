import copy
import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import cfr, exploitability, get_all_states

import dudo.games
from dudo._tables import tables_of
from dudo.games._internal import RULES, parse_round, state_of
from support import plain_rules as plain
from support.players import legal_names, play, random_player


def load(**parameters):
    return pyspiel.load_game("python_dudo", parameters)


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(legal_names(state)[move])
    return state


@pytest.mark.parametrize("match", [False, True])
@pytest.mark.parametrize("rules", RULES)
def test_openspiel_conformance(rules, match):
    game = load(rules=rules, dice0=3, dice1=2, match=match)
    pyspiel.random_sim_test(game, num_sims=4, serialize=True, verbose=False)


@pytest.mark.parametrize("rules", RULES)
def test_the_tables_agree_with_a_walk_of_the_whole_game(rules):
    round = parse_round("2v1", rules, 3)
    tables, terminals = tables_of(round), 0

    def walk(state, hands, last):
        nonlocal terminals
        expected = set()
        for face, bid in enumerate(tables.next_bid[last]):
            while bid:
                expected.add(bid)
                bid = tables.next_bid[bid, face]
        assert set(state.legal_actions()) - {0} == expected
        if last:
            bidder, face = 1 - state.current_player(), tables.face[last]
            count = tables.counts[0, face, hands[0]] + tables.counts[1, face, hands[1]]
            assert state.child(0).returns()[bidder] == tables.payoff[bidder, last, count]
            dice = round.hands(0)[hands[0]] + round.hands(1)[hands[1]]
            assert count == plain.count(rules, 3, dice, face + 1)
            terminals += 1
        for bid in expected:
            walk(state.child(bid), hands, bid)

    root = load(rules=rules, dice0=2, sides=3).new_initial_state()
    for first, p in root.chance_outcomes():
        for second, q in root.child(first).chance_outcomes():
            assert (p, q) == (tables.prior[0, first], tables.prior[1, second])
            walk(root.child(first).child(second), (first, second), 0)
    assert terminals >= 18 * 63


def test_openspiels_cfr_and_nash_conv_run_on_it():
    game = load(sides=3)
    solver = cfr.CFRPlusSolver(game)
    before = exploitability.nash_conv(game, solver.average_policy())
    for _ in range(15):
        solver.evaluate_and_update_policy()
    assert exploitability.nash_conv(game, solver.average_policy()) < before / 5


def test_rl_environment_plays_a_match():
    environment = rl_environment.Environment(load(dice0=2, dice1=2, match=True))
    environment.seed(1)
    step = environment.reset()
    while not step.last():
        step = environment.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sorted(step.rewards) == [-1, 1]


def test_strings_and_tensors_tell_the_same_states_apart():
    game = load(sides=2, dice0=2, match=True)
    states = [s for s in get_all_states.get_all_states(game).values() if not s.is_terminal()]
    for recall in (True, False):
        observer = observation.make_observation(
            game, pyspiel.IIGObservationType(perfect_recall=recall)
        )
        pairs = set()
        for state in states:
            observer.set_from(state, 0)
            pairs.add((observer.string_from(state, 0), observer.tensor.tobytes()))
        assert len(pairs) == len({text for text, _ in pairs}) == len({t for _, t in pairs}) > 10


def test_the_opponents_hand_is_hidden_until_the_challenge():
    game = load(dice0=2, dice1=2, match=True)
    first, second = (after(game, "roll 1,2", other, "1x3") for other in ("roll 3,3", "roll 4,5"))
    assert first.information_state_string(0) == second.information_state_string(0)
    assert first.information_state_tensor(0) == second.information_state_tensor(0)
    assert first.child(0).information_state_string(0) != second.child(0).information_state_string(0)


@pytest.mark.parametrize(
    ("rules", "line"), [("perudo", "3v4 opened by 0"), ("bluff", "4v1 opened by 1")]
)
def test_a_match_goes_on_with_the_right_dice_and_opener(rules, line):
    game = load(dice0=4, dice1=4, match=True, rules=rules)
    state = after(game, "roll 2,2,2,2", "roll 3,3,3,4", "4x4", "dudo")
    assert str(state).splitlines()[-1].startswith(line)


def test_resampling_keeps_what_the_player_knows_and_follows_the_odds():
    game, rng = load(dice0=2, dice1=3, match=True), random.Random(0)
    state = after(game, "roll 1,2", "roll 3,3,4", "1x3", "dudo", "roll 5,6", "roll 2,2", "1x5")
    samples = [state.resample_from_infostate(0, rng.random) for _ in range(600)]
    assert {s.information_state_string(0) for s in samples} == {state.information_state_string(0)}
    pairs = np.mean([len(set(state_of(s).hands[0])) == 1 for s in samples])
    assert pairs == pytest.approx(1 / 6, abs=0.05)


def test_games_and_states_survive_copying():
    game, rng = load(dice0=3, dice1=2, rules="no-wilds", sides=4, match=True), random.Random(2)
    for duplicate in (
        pickle.loads(pickle.dumps(game)),
        copy.deepcopy(game),
        pyspiel.load_game(str(game)),
    ):
        assert isinstance(duplicate, dudo.games.DudoGame)
        assert duplicate.get_parameters() == game.get_parameters()
        assert (
            duplicate.new_initial_state().legal_actions()
            == game.new_initial_state().legal_actions()
        )

    def watch(state, _):
        for duplicate in (
            pickle.loads(pickle.dumps(state)),
            game.deserialize_state(state.serialize()),
        ):
            assert (str(duplicate), duplicate.current_player()) == (
                str(state),
                state.current_player(),
            )
            assert duplicate.legal_actions() == state.legal_actions()

    play(game, [random_player(rng)] * 2, rng, watch)


@pytest.mark.parametrize("action", [1, 3, 13, -5])
def test_illegal_actions_are_refused(action):
    state = after(load(), "roll 1", "roll 2", "1x4")
    with pytest.raises(dudo.DudoError):
        state.apply_action(action)
    assert len(state.history()) == 3
