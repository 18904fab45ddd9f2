"""`python_dudo` keeps the actions, strings, tensors and payoffs that it was released with.

Each digest was made by running `digest` of this file under release 0.1.0.
"""

import hashlib
import random
from itertools import combinations

import pyspiel
import pytest

from dudo import DudoError
from dudo.games._internal import parse_rules

RELEASED = {
    "": "affe2daa659daf79",
    "dice0=5,dice1=3,sides=9,rules=openspiel": "ec2b3f57c095c294",
    "dice0=3,dice1=2,match=True": "a69d1d578565ec88",
    "dice0=2,dice1=4,match=True,rules=bluff": "8fa3506327c6cd61",
    "dice0=3,dice1=2,match=True,rules=no-ace-bids+last-die-no-wilds": "aa9c0e699aa9ad1b",
    "dice0=1,dice1=3,match=True,rules=face-first+last-die-no-wilds+no-calza": "46269c87b830ead8",
    "players=3,dice0=2,dice2=3": "125479179dda4903",
    "players=6,sides=3,rules=calza-in-turn": "37319655aaf8ac37",
    "players=3,dice0=2,dice1=2,dice2=2,match=True": "8276d607337af546",
    "players=4,dice1=3,dice3=2,match=True,rules=bluff": "5e044be1828900c9",
    "players=3,dice0=2,dice1=2,sides=2,match=True,rules=face-first+no-calza": "b01cc435b0edb60f",
    "players=3,dice0=2,match=True,rules=no-ace-bids+last-die-no-wilds": "a133956a299668f6",
}


def seen_in(state):
    yield str(state), state.current_player(), state.legal_actions(), state.returns()
    yield [state.action_to_string(action) for action in state.legal_actions()]
    if state.is_chance_node():
        yield state.chance_outcomes()
    for player in range(state.num_players()):
        yield state.information_state_string(player), state.observation_string(player)
    player = len(state.history()) % state.num_players()
    for tensor in state.information_state_tensor(player), state.observation_tensor(player):
        yield len(tensor), [(index, value) for index, value in enumerate(tensor) if value]


def digest(parameters, games=3):
    game, rng = pyspiel.load_game(f"python_dudo({parameters})"), random.Random(parameters)
    seen = [str(game), game.num_distinct_actions(), game.max_chance_outcomes()]
    seen += [game.max_game_length(), game.max_chance_nodes_in_history()]
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            legal = state.legal_actions()
            state.apply_action(rng.choice(rng.choice([legal, legal[:5], legal[-2:]])))
            seen += seen_in(state)
            seen.append(state.resample_from_infostate(1, rng.random).history())
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]


@pytest.mark.parametrize("parameters", RELEASED)
def test_seeded_games_are_as_released(parameters):
    assert digest(parameters) == RELEASED[parameters]


def names_digest():
    options = "open-ones ones-lowest ones-before-double face-first last-die-no-wilds no-calza"
    options, names = [*options.split(), "no-palifico", "calza-in-turn"], []
    for name in "perudo", "no-ace-bids", "no-wilds", "openspiel", "bluff":
        for chosen in (each for size in range(9) for each in combinations(options, size)):
            try:
                rules = parse_rules("+".join((name, *chosen)))
                names.append((rules.name, rules.for_two.name))
            except DudoError:
                names.append(None)
    return hashlib.sha256(repr(names).encode()).hexdigest()[:16]


def test_rule_sets_keep_the_names_that_their_files_were_stored_under():
    assert names_digest() == "ba4f031c6c44afd4"
