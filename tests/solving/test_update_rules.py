import math

import numpy as np
import pytest

import dudo
from dudo import UpdateRule
from dudo._arrays import round_arrays
from dudo._engine import cfr
from dudo._engine.search import Search
from dudo._engine.subgame import Subgame
from dudo.games._internal import parse_round
from support import plain_cfr

NAMED = {
    "dcfr": UpdateRule(),
    "cfr": UpdateRule(math.inf, math.inf, 0),
    "cfr+": UpdateRule(math.inf, -math.inf, 1),
    "pcfr+": UpdateRule(math.inf, -math.inf, 2, 1),
}


def textbook(update, iterations=7, **more):
    how = {"rules": "no-wilds", "sides": 3, "whole_tree": True, "gap": 0}
    return dudo.solve("1v1", update=update, iterations=iterations, **how, **more)


def searched_openings(rule, iterations):
    """[opening, hand]: the average strategy, as `plain_cfr` gives it."""
    search = Search.start_whole(Subgame(round_arrays(parse_round("1v1", "no-wilds", 3))), rule)
    tree = search.tree
    openings = slice(tree.deals, tree.first_sequence[tree.first_child[2]])
    search.learner.challenge_regret[1 : tree.first_infoset[2]] = -1e9  # the opener must bid
    return search.step({0: 1}, most_iterations=iterations).average[openings].reshape(6, 3)


@pytest.mark.parametrize("update", NAMED)
def test_each_named_rule_follows_its_textbook_form(update):
    average = searched_openings(NAMED[update], 6)
    expected = {name: plain_cfr.plain_cfr(name, sides=3, iterations=6) for name in NAMED}
    close = [name for name, own in expected.items() if np.allclose(average, own, atol=1e-4)]
    assert close == [update]


@pytest.mark.parametrize("name", NAMED)
def test_the_named_rules_are_instances(name):
    by_name, by_rule = textbook(name), textbook(NAMED[name])
    assert (by_rule.method.update, by_rule.bounds) == (name, by_name.bounds)


def test_a_rule_of_functions_follows_the_paper_with_no_new_compilation(monkeypatch):
    def stated(t):
        positive, negative = t ** (1 + 1 / t), t**0.5
        weight = math.prod((1 + 1 / s) ** min(s, 3) for s in range(1, t))
        return positive / (positive + 1), negative / (negative + 1), weight, 0.5 * (t % 2)

    rule = UpdateRule(lambda t: 1 + 1 / t, 0.5, lambda t: min(t, 3), lambda t: 0.5 * (t % 2))
    monkeypatch.setitem(plain_cfr.RULES, "stated", stated)
    textbook("dcfr")
    compiled, expected = len(cfr.iterate.signatures), plain_cfr.plain_cfr("stated", 3, 6)
    assert searched_openings(rule, 6) == pytest.approx(expected, abs=1e-4)
    assert searched_openings(UpdateRule(), 6) != pytest.approx(expected, abs=1e-2)
    assert len(cfr.iterate.signatures) == compiled


def test_a_rule_of_ones_own_solves_and_is_saved(tmp_path):
    dudo.solve("2v2", update=UpdateRule(2, gamma=3), gap=0.01).save(tmp_path / "own.dudo")
    policy = dudo.load(tmp_path / "own.dudo")
    assert policy.method.update == "alpha=2,beta=0,gamma=3,prediction=0"
    assert policy.gap <= 0.01


@pytest.mark.parametrize("other", ["dcfr", UpdateRule(alpha=lambda t: 1.5 + (t > 50))])
def test_a_checkpoint_resumes_under_its_own_rule_alone(other, tmp_path):
    def own():
        return UpdateRule(alpha=lambda t: 1.5 + (t > 5))

    state = {"checkpoint": tmp_path / "state", "resume": True}
    textbook(own(), 5, **state)
    with pytest.raises(dudo.DudoError, match=r"another solve .*alpha=f"):
        textbook(other, 20, **state)
    assert textbook(own(), 20, **state).bounds == textbook(own(), 20).bounds


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"alpha": "2"}, "alpha must be a number, or a function"),
        ({"beta": math.nan}, "beta must be a number"),
        ({"gamma": -1}, "gamma must be a number from 0"),
        ({"prediction": math.inf}, "prediction must be a number from 0"),
        ({"gamma": lambda t: 5 - t}, "at iteration 6, not .-1"),
        ({"alpha": lambda t: None}, "at iteration 1"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(dudo.DudoError, match=cause):
        textbook(UpdateRule(**settings))
