import copy
import pickle
import random
from collections import Counter

import pyspiel
import pytest
from open_spiel.python import observation

import dudo.games
from dudo.games._internal import RULES, Round, game_of, state_of
from dudo.games._rule_sets import OPTIONS
from support.players import legal_names, play


def load(*dice, **parameters):
    seats = {f"dice{player}": number for player, number in enumerate(dice)}
    return pyspiel.load_game("python_dudo", {"players": len(dice)} | seats | parameters)


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(legal_names(state)[move])
    return state


def patient_player(rng):
    """It mostly passes or raises a little, so that rounds are long."""

    def step(state):
        legal = legal_names(state)
        if "pass" in legal and rng.random() < 0.9:
            return legal["pass"]
        return rng.choice(state.legal_actions()[:5])

    return step


@pytest.mark.parametrize("rules", [*RULES, *OPTIONS, "no-ace-bids+last-die-no-wilds"])
@pytest.mark.parametrize("players", range(3, 7))
def test_openspiel_conformance(players, rules):
    dice = (2, 1, 2, 1, 1, 1)[:players]
    for match in (False, True):
        game = load(*dice, rules=rules, sides=3, match=match)
        pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_two_players_keep_their_parameters_and_their_class():
    game = load(2, 1)
    assert str(game) == "python_dudo(dice0=2,dice1=1,match=False,rules=perudo,sides=6)"
    assert type(game) is dudo.games.DudoGame


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ({"players": 1}, "2 to 6 players"),
        ({"players": 7}, "2 to 6 players"),
        ({"dice2": 5}, "dice2 needs players=3"),
        ({"players": 3, "dice2": 0}, "1 to 5 dice"),
        ({"players": 3, "sides": 10}, "2 to 9 sides"),
    ],
)
def test_impossible_tables_are_refused(parameters, reason):
    with pytest.raises(dudo.DudoError, match=reason):
        pyspiel.load_game("python_dudo", parameters)


def test_the_solver_refuses_a_table():
    with pytest.raises(dudo.DudoError, match="only two-player rounds are solved"):
        dudo.solve(load(1, 1, 1))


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


def test_a_palifico_round_can_be_a_game_by_itself():
    game = game_of(Round(RULES["perudo"], (1, 1, 1), palifico=True))
    state = after(game, "roll 1", "roll 2", "roll 3", "2x2")
    assert list(legal_names(state.resample_from_infostate(1, lambda: 0.5))) == ["dudo", "3x2"]
    assert state.child(0).returns() == [-1, 0.5, 0.5]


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
def test_strings_and_tensors_tell_the_same_states_apart(recall):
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


def test_other_hands_are_hidden_until_the_round_ends():
    game = load(1, 1, 1, match=True)
    first, second = (
        after(game, "roll 2", "roll 3", other, "1x3") for other in ("roll 3", "roll 4")
    )
    for player in (0, 1):
        assert first.information_state_string(player) == second.information_state_string(player)
        assert first.information_state_tensor(player) == second.information_state_tensor(player)
    calza = legal_names(first)["calza"]
    assert "p2=4" in second.child(calza).information_state_string(0)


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


def test_games_and_states_survive_copying():
    game, rng = load(2, 1, 2, rules="Calza in turn", sides=4, match=True), random.Random(2)
    for twin in (
        pickle.loads(pickle.dumps(game)),
        copy.deepcopy(game),
        pyspiel.load_game(str(game)),
    ):
        assert twin.get_parameters() == game.get_parameters()
        assert twin.new_initial_state().legal_actions() == game.new_initial_state().legal_actions()

    def watch(state, _):
        for twin in (pickle.loads(pickle.dumps(state)), game.deserialize_state(state.serialize())):
            assert (str(twin), twin.legal_actions()) == (str(state), state.legal_actions())

    play(game, [patient_player(rng)] * 3, rng, watch)


@pytest.mark.parametrize("action", [0, 1, 5, 21, -5])
def test_illegal_actions_are_refused(action):
    state = after(load(1, 1, 1), "roll 1", "roll 2", "roll 2", "1x4")
    with pytest.raises(dudo.DudoError):
        state.apply_action(action)
    assert len(state.history()) == 4
