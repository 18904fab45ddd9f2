"""Everything in the public interface survives the way to a worker."""

import copy
import dataclasses
import inspect
import math
import pickle
from functools import cache

import numpy as np
import pyspiel
import pytest

import dudo

MODULES = dudo, dudo.games, dudo.odds, dudo.plots
PUBLIC = {name: getattr(module, name) for module in MODULES for name in module.__all__}
TABLE = "python_dudo(players=3,dice0=1,dice1=2,dice2=2,palifico=True)"


@cache
def policy():
    return dudo.load("2v1")


def dealt(game="python_dudo(dice0=2)"):
    state = pyspiel.load_game(game).new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[1][0])
    return state


def bot(game="python_dudo(dice0=2)", **options):
    made = dudo.Bot(pyspiel.load_game(game), seed=1, **options)
    made.step(dealt(game))  # so that starting again from the seed would show
    return made, game


def progress():
    seen = []
    dudo.solve("1v1", iterations=2, callback=seen.append)
    return seen[-1]


def moves_of(pair):
    return [pair[0].step(dealt(pair[1])) for _ in range(12)]


def plain(value):
    """A value as lists and dicts, which can be compared."""
    if dataclasses.is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def of_policy(policy):
    return repr(policy), policy.method, policy.value, policy.strategy("1x6"), policy.verify()


def of_agent(agent):
    return agent.strategy([]), agent.strategy(["1x6"])


def of_figure(figure):
    return figure.get_suptitle(), [len(axes.get_children()) for axes in figure.axes]


def of_state(state):
    return str(state), state.legal_actions(), state.information_state_string(0)


# What each public name is or returns: how to make one, and what must be the same in its copy.
EXAMPLES = {
    "load Policy": (policy, of_policy),
    "solve": (lambda: dudo.solve(dealt().get_game(), iterations=5), of_policy),
    "exploit": (lambda: dudo.exploit("casual", "1v1", seconds=0.05), of_policy),
    "Policy.to_openspiel": (
        lambda: policy().to_openspiel(),
        lambda table: table.action_probabilities(dealt()),
    ),
    "Progress": (progress, plain),
    "UpdateRule": (lambda: dudo.UpdateRule(alpha=math.sqrt), lambda rule: rule.name),
    "advise Advice": (lambda: dudo.advise(policy(), "4", "1x6"), plain),
    "review": (lambda: dudo.review(policy(), 0, "1,4", "1x6 2x3 dudo"), plain),
    "what_if WhatIf": (
        lambda: dudo.what_if(policy(), "1x6", locks={"1x6 2x3": {"dudo": 1}}, effort=0.05),
        lambda found: (found.bounds, found.wins, found.strategy(), found.strategy("1x6 2x3")),
    ),
    "match": (lambda: dudo.match("2v1"), plain),
    "head_to_head": (lambda: dudo.head_to_head(policy(), "casual"), plain),
    "best_response BestResponse": (
        lambda: dudo.best_response("average-rule", "1v1"),
        lambda found: (found.bounds, found.exact, found.leaks, of_agent(found.counter)),
    ),
    "sample": (lambda: dudo.sample(policy(), "casual", rounds=9), tuple),
    "player": (lambda: dudo.player("casual", "2v1"), of_agent),
    "Bot": (bot, moves_of),
    "Bot.match": (lambda: bot("python_dudo(dice0=2,match=True)"), moves_of),
    "Bot.agent": (lambda: bot(agent="casual"), moves_of),
    "Bot.table": (lambda: bot(TABLE, agent="casual"), moves_of),
    "Bot.cached_tree": (lambda: bot("cached_tree(game=python_dudo(dice0=2))"), moves_of),
    "DudoError": (lambda: dudo.DudoError("why"), repr),
    "DudoGame": (
        lambda: pyspiel.load_game(TABLE),
        lambda game: (str(game), game.max_game_length()),
    ),
    "DudoState": (lambda: dealt(TABLE), of_state),
    "count Count": (lambda: dudo.odds.count(2, 9), lambda count: count.at_least(3)),
    "of_bid Odds": (lambda: dudo.odds.of_bid("3x2", 9), plain),
    "bids": (lambda: dudo.plots.bids(policy()), of_figure),
    "beliefs": (lambda: dudo.plots.beliefs(policy()), of_figure),
    "challenges": (lambda: dudo.plots.challenges(policy()), of_figure),
    "convergence": (lambda: dudo.plots.convergence(policy()), of_figure),
    "odds": (dudo.plots.odds, of_figure),
    "rule_check": (dudo.plots.rule_check, of_figure),
    "plots.match": (lambda: dudo.plots.match(dudo.match("2v1")), of_figure),
}


def test_every_public_name_has_an_example():
    returns_nothing = {"save"}
    named = {name for name, value in PUBLIC.items() if callable(value)} - returns_nothing
    assert named - {word for names in EXAMPLES for word in names.split()} == set()


def test_functions_and_classes_travel_by_name():
    for module in MODULES:
        for value in (getattr(module, name) for name in module.__all__):
            if inspect.isfunction(value) or inspect.isclass(value):
                assert pickle.loads(pickle.dumps(value)) is value


@pytest.mark.parametrize(("make", "look"), EXAMPLES.values(), ids=EXAMPLES)
def test_a_copy_is_as_good_as_the_original(make, look):
    original = make()
    copies = pickle.loads(pickle.dumps(original)), copy.deepcopy(original)
    expected = look(original)
    for each in copies:
        np.testing.assert_equal(look(each), expected)


@pytest.mark.parametrize("inner", ["python_dudo(dice0=2,sides=3)", "liars_dice(dice_sides=3)"])
def test_a_cached_tree_is_solved_and_played_as_the_game_within(inner):
    game, cached = pyspiel.load_game(inner), pyspiel.load_game(f"cached_tree(game={inner})")
    solved = dudo.solve(cached, iterations=50)
    assert solved.bounds == dudo.solve(game, iterations=50).bounds
    bots = [(dudo.Bot(each, seed=0, policy=solved), str(each)) for each in (game, cached)]
    assert moves_of(bots[0]) == moves_of(bots[1])
