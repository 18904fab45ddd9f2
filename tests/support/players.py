"""Simple players of `python_dudo`, which read only their information state, and a referee."""

import math
import re
from fractions import Fraction

from support import plain_rules as plain


def view(state):
    """The mover's hand, the opponent's number of dice, and this round's bids."""
    player = state.current_player()
    words = state.information_state_string(player).split(" | ")[-1]
    hand = tuple(map(int, re.search(rf"p{player}=([\d,]+)", words)[1].split(",")))
    hidden = sum(map(int, re.search(r"(\d)v(\d)", words).groups())) - len(hand)
    return hand, hidden, re.findall(r"p\d:(\S+)", words)


def legal_names(state):
    return {state.action_to_string(action): action for action in state.legal_actions()}


def random_player(rng):
    return lambda state: rng.choice(state.legal_actions())


def average_player(threshold):
    """The follower of docs/rule-check.md, for perudo with six sides."""

    def step(state):
        (hand, hidden, bids), legal = view(state), legal_names(state)
        held = {face: plain.count("perudo", 6, hand, face) for face in range(1, 7)}
        average = {f: held[f] + Fraction(hidden, 6 if f == 1 else 3) for f in held}

        def excess(name):
            quantity, face = map(int, name.split("x"))
            return quantity - average[face]

        if bids and (math.ceil(excess(bids[-1])) >= threshold or len(legal) == 1):
            return legal["dudo"]
        face = max(range(2, 7), key=lambda face: (held[face], face))
        wanted = f"{max(math.floor(average[face]), 0 if bids else 1)}x{face}"
        return legal[wanted if wanted in legal else min(list(legal)[1:], key=excess)]

    return step


def policy_player(policy, rng):
    table = policy.to_openspiel()

    def step(state):
        chances = table.action_probabilities(state)
        return rng.choices(list(chances), list(chances.values()))[0]

    return step


def play(game, players, rng, watch=None):
    """The finished state. `watch(state, action)` sees each move before it is made."""
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choices(outcomes, chances)[0])
            continue
        action = players[state.current_player()](state)
        if watch:
            watch(state, action)
        state.apply_action(action)
    return state
