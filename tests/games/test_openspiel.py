import copy
import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import cfr, exploitability, get_all_states

import dudo.games
from dudo._arrays import round_arrays
from dudo.games._internal import OPTIONS, RULES, game_of, parse_round, state_of
from support import plain_rules as plain
from support.players import legal_names, play


def load(*dice, **parameters):
    seats = {f"dice{player}": number for player, number in enumerate(dice)}
    return pyspiel.load_game("python_dudo", {"players": max(len(dice), 2)} | seats | parameters)


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(legal_names(state)[move])
    return state


@pytest.mark.parametrize("rules", RULES)
def test_the_tables_agree_with_a_walk_of_the_whole_game(rules):
    round = parse_round("2v1", rules, 3)
    arrays, terminals = round_arrays(round), 0

    def walk(state, hands, last):
        nonlocal terminals
        expected = set()
        for face, bid in enumerate(arrays.next_bid[last]):
            while bid:
                expected.add(bid)
                bid = arrays.next_bid[bid, face]
        assert set(state.legal_actions()) - {0} == expected
        if last:
            bidder, face = 1 - state.current_player(), arrays.face[last]
            count = arrays.counts[0, face, hands[0]] + arrays.counts[1, face, hands[1]]
            assert state.child(0).returns()[bidder] == arrays.payoff[bidder, last, count]
            dice = round.hands(0)[hands[0]] + round.hands(1)[hands[1]]
            assert count == plain.count(rules, 3, dice, face + 1)
            terminals += 1
        for bid in expected:
            walk(state.child(bid), hands, bid)

    root = load(rules=rules, dice0=2, sides=3).new_initial_state()
    for first, p in root.chance_outcomes():
        for second, q in root.child(first).chance_outcomes():
            assert (p, q) == (arrays.prior[0, first], arrays.prior[1, second])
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


def patient_player(rng):
    """It mostly passes or raises a little, so that rounds are long."""

    def step(state):
        legal = legal_names(state)
        if "pass" in legal and rng.random() < 0.9:
            return legal["pass"]
        return rng.choice(state.legal_actions()[:5])

    return step


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ({"players": 1}, "2 to 6 players"),
        ({"players": 7}, "2 to 6 players"),
        ({"dice2": 5}, "dice2 needs players=3"),
        ({"players": 3, "dice2": 0}, "1 to 5 dice"),
        ({"players": 3, "sides": 10}, "2 to 9 sides"),
        ({"palifico": True}, "three or more players"),
        ({"players": 3, "dice0": 2, "palifico": True}, "a player with 1 die"),
        ({"players": 3, "rules": "bluff", "palifico": True}, "bluff has no palifico"),
    ],
)
def test_impossible_tables_are_refused(parameters, reason):
    with pytest.raises(dudo.DudoError, match=reason):
        pyspiel.load_game("python_dudo", parameters)


@pytest.mark.parametrize(
    ("moves", "returns"),
    [
        (["2x2", "pass", "dudo"], [0.5, -1, 0.5]),
        (["2x2", "calza"], [-0.5, -0.5, 1]),
        (["1x2", "calza"], [0.5, 0.5, -1]),
        (["2x2", "pass", "calza"], [0, 0, 0]),
    ],
)
def test_a_round_pays_for_the_die_that_changes_hands(moves, returns):
    state = after(load(1, 5, 1), "roll 1", "roll 3,3,3,3,3", "roll 2", *moves)
    assert state.returns() == returns


def test_a_match_pays_its_winner():
    first = "roll 2", "roll 3", "roll 4", "2x2", "pass", "dudo"
    state = after(load(1, 1, 1, match=True), *first, "roll 2", "roll 2", "2x2", "dudo")
    assert state.returns() == [-0.5, 1, -0.5]


def test_a_match_of_endless_calzas_is_shared():
    game = load(1, 1, 1, match=True)
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(0)  # all ones
        else:
            legal, total = legal_names(state), sum(state_of(state).table.dice)
            state.apply_action(legal.get("calza") or legal[f"{total}x2"])
    assert (len(str(state).splitlines()), state.returns()) == (60, [0, 0, 0])


@pytest.mark.parametrize("recall", [True, False])
def test_at_a_table_strings_and_tensors_tell_the_same_states_apart(recall):
    game, rng = load(2, 1, 2, 1, sides=2, match=True), random.Random(0)
    observer = observation.make_observation(game, pyspiel.IIGObservationType(perfect_recall=recall))
    pairs, histories = set(), {}

    def watch(state, _):
        observer.set_from(state, 1)
        text = observer.string_from(state, 1)
        pairs.add((text, observer.tensor.tobytes()))
        moves = [each.action for each in state.full_history() if each.player >= 0]
        assert not recall or histories.setdefault(text, moves) == moves

    for _ in range(25):
        play(game, [patient_player(rng)] * 4, rng, watch)
    assert len(pairs) == len({text for text, _ in pairs}) == len({t for _, t in pairs}) > 300


def test_resampling_keeps_what_the_player_knows_and_rolls_the_rest():
    game, rng, changed = load(2, 2, 2, 2, match=True), random.Random(1), Counter()

    def watch(state, _):
        player, record = state.current_player(), state_of(state)
        sample = state.resample_from_infostate(player, rng.random)
        assert sample.information_state_string(player) == state.information_state_string(player)
        for other in set(record.table.players) - {player}:
            changed[state_of(sample).hand(other) != record.hand(other)] += 1

    play(game, [patient_player(rng)] * 4, rng, watch)
    assert changed[True] > 4 * changed[False] > 0


@pytest.mark.parametrize("action", [0, 1, 5, 21, -5])
def test_illegal_actions_are_refused(action):
    state = after(load(1, 1, 1), "roll 1", "roll 2", "roll 2", "1x4")
    with pytest.raises(dudo.DudoError):
        state.apply_action(action)
    assert len(state.history()) == 4


ADDED_RULES = "bluff+calza+palifico", "no-ace-bids+palifico+palifico-change-face"


@pytest.mark.parametrize("rules", [*RULES, *OPTIONS, *ADDED_RULES, "no-ace-bids+last-die-no-wilds"])
@pytest.mark.parametrize("players", [2, 3, 6])
def test_openspiel_conformance(players, rules):
    for match in False, True:
        game = load(*(2, 3, 2, 1, 1, 1)[:players], rules=rules, sides=3, match=match)
        pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_a_palifico_round_can_be_a_game_by_itself():
    game = load(1, 1, 1, palifico=True)
    assert str(game) == str(game_of(parse_round("1v1v1 palifico")))
    state = after(game, "roll 1", "roll 2", "roll 3", "2x2")
    assert list(legal_names(state.resample_from_infostate(1, lambda: 0.5))) == ["dudo", "3x2"]
    assert state.child(0).returns() == [-1, 0.5, 0.5]


@pytest.mark.parametrize("rolls", [["roll 2"], ["roll 2", "roll 3"]])
def test_other_hands_are_hidden_until_the_round_ends(rolls):
    game = load(*[1] * (len(rolls) + 1), match=True)
    first, second = (after(game, *rolls, last, "1x3") for last in ("roll 3", "roll 4"))
    for player in range(len(rolls)):
        assert first.information_state_string(player) == second.information_state_string(player)
        assert first.information_state_tensor(player) == second.information_state_tensor(player)
    ended = second.child(second.legal_actions()[0])
    assert f"p{len(rolls)}=4" in ended.information_state_string(0)


@pytest.mark.parametrize(
    "parameters",
    [
        "dice0=3,dice1=2,rules=no-wilds,sides=4,match=True",
        "players=3,dice0=2,dice2=2,rules=Calza in turn,sides=4,match=True",
        "players=3,dice1=3,dice2=3,palifico=True",
        "players=4,dice1=2,palifico=True,match=True,rules=no-wilds+palifico+palifico-change-face",
    ],
)
def test_games_and_states_survive_copying(parameters):
    game, rng = pyspiel.load_game(f"python_dudo({parameters})"), random.Random(2)
    twins = pickle.loads(pickle.dumps(game)), copy.deepcopy(game), pyspiel.load_game(str(game))
    assert [str(twin) for twin in twins] == [str(game)] * 3

    def watch(state, _):
        copies = [pickle.loads(pickle.dumps(state)), copy.deepcopy(state)]
        copies.append(game.deserialize_state(state.serialize()))
        for twin in twins:
            copies.append(twin.new_initial_state())
            for action in state.history():
                copies[-1].apply_action(action)
        for each in copies:
            assert (str(each), each.legal_actions()) == (str(state), state.legal_actions())

    play(game, [patient_player(rng)] * game.num_players(), rng, watch)
