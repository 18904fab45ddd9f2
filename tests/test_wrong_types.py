"""Every argument of the library: numpy's integers count, and nonsense raises DudoError."""

import numpy as np
import pyspiel
import pytest
from matplotlib.figure import Figure

import dudo
import dudo.games

POLICY = dudo.load("1v1")
GAME = {"rules": "perudo", "sides": 6}
LIMITS = {"gap": 0.5, "seconds": 60, "iterations": 2, "memory_gb": 1}
CALLS = [
    (
        dudo.solve,
        {"game": "1v1", "update": "cfr", "callback": None, "checkpoint": None} | GAME | LIMITS,
    ),
    (dudo.load, {"source": "1v1"} | GAME),
    (dudo.match, {"start": "1v1", "gap": 0.5, "seconds": 60} | GAME),
    (dudo.advise, {"policy": POLICY, "hand": "4", "bids": "", "opponent": None}),
    (dudo.advise(POLICY, "4").grade, {"move": "1x4"}),
    (dudo.what_if, {"policy": POLICY, "bids": "", "ranges": None, "locks": None, "effort": 1}),
    (dudo.review, {"policy": POLICY, "seat": 0, "hand": "4", "moves": "1x4"}),
    (
        dudo.best_response,
        {"strategy": lambda _, bids: "dudo" if bids else "1x2", "matchup": "1v1", "max_bids": 18}
        | GAME,
    ),
    (dudo.best_response, {"strategy": "honest", "seconds": 60, "calls": 9, "callback": None}),
    (
        dudo.head_to_head,
        {"opener": POLICY, "responder": "honest", "matchup": "1v1", "seconds": 60, "calls": 9}
        | GAME,
    ),
    (dudo.exploit, {"agent": "honest", "matchup": "1v1", "risk": 0.1, "seconds": 1} | GAME),
    (dudo.Bot, {"game": pyspiel.load_game("python_dudo"), "agent": "honest"}),
    (dudo.Bot, {"game": pyspiel.load_game("python_dudo"), "seed": 1, "policy": POLICY}),
    (dudo.odds.count, {"face": 2, "dice": 100, "hand": "4"} | GAME),
    (dudo.odds.of_bid, {"bid": "3x2", "dice": 100, "hand": "4"} | GAME),
    (dudo.odds.count(2, 100).exactly, {"quantity": 3}),
    (POLICY.hands, {"seat": 1}),
    (POLICY.strategy, {"bids": ""}),
    (POLICY.save, {"path": "p.dudo"}),
    (POLICY.to_openspiel().action_probabilities, {"state": None}),
    (dudo.plots.bids, {"policy": POLICY, "after": ""}),
    (dudo.plots.beliefs, {"policy": POLICY, "after": None}),
    (dudo.plots.challenges, {"policy": POLICY}),
    (dudo.plots.convergence, {"policy": POLICY}),
    (dudo.plots.match, {"table": None}),
    (dudo.plots.odds, {"hidden": 20, "sides": 6, "size": 3, "ax": None}),
    (dudo.plots.rule_check, {"results": None}),
    (dudo.plots.save, {"figure": Figure(), "path": "p.png"}),
]
ARGUMENTS = [
    pytest.param(call, given, name, id=f"{call.__name__}-{name}")
    for call, given in CALLS
    for name in given
]


@pytest.mark.parametrize(("call", "given", "name"), ARGUMENTS)
def test_nonsense_raises_dudo_error(call, given, name):
    nonsense = [object(), [[1]], np.zeros((2, 2))]
    if name != "seed":
        nonsense += ["\0", 1j]
    if not isinstance(given[name], int | float):
        nonsense += [14]
    for wrong in nonsense:
        with pytest.raises(dudo.DudoError) as refusal:
            call(**given | {name: wrong})
        assert len(str(refusal.value).splitlines()) == 1


@pytest.mark.parametrize("plot", [dudo.plots.match, dudo.plots.rule_check])
@pytest.mark.parametrize("table", [{"1v1": 0.5}, {"rounds": {}}, {"rounds": {"1v1": {}}}])
def test_a_plot_refuses_a_dict_of_something_else(plot, table):
    with pytest.raises(dudo.DudoError, match="expected the"):
        plot(table)


def test_numpys_integers_count(tmp_path):
    four, two = np.int64(4), np.uint8(2)
    dudo.solve("1v1", sides=four, iterations=two, checkpoint=tmp_path / "c").save(tmp_path / "p")
    assert dudo.load(tmp_path / "p").bounds == dudo.solve("1v1", sides=4, iterations=2).bounds
    assert dudo.odds.count(two, np.int8(100), sides=four) == dudo.odds.count(2, 100, sides=4)
    assert dudo.odds.of_bid("50x2", 100, sides=four) == dudo.odds.of_bid("50x2", 100, sides=4)
    state = pyspiel.load_game("python_dudo").new_initial_state().child(0).child(0)
    bots = [dudo.Bot(state.get_game(), seed=seed) for seed in (four, 4)]
    assert [bots[0].step(state) for _ in range(9)] == [bots[1].step(state) for _ in range(9)]
