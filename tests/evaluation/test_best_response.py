import pyspiel
import pytest
from open_spiel.python import policy as openspiel_policy
from open_spiel.python.algorithms import expected_game_score, exploitability

import dudo
from support import plain_rules as plain
from support.players import legal_names, view


def uniform(hand, bids):
    last = tuple(map(int, bids[-1].split("x"))) if bids else None
    raises = [
        bid for bid in plain.all_bids("perudo", 3, 2) if plain.may_follow("perudo", 3, last, bid)
    ]
    actions = [*map(plain.name, raises), *(["dudo"] if bids else [])]
    return dict.fromkeys(actions, 1 / len(actions))


class AsOpenSpiel(openspiel_policy.Policy):
    def __init__(self, game, agent):
        super().__init__(game, [0, 1])
        self.agent = agent

    def action_probabilities(self, state, player_id=None):
        hand, _, bids = view(state)
        return {legal_names(state)[name]: p for name, p in self.agent(hand, tuple(bids)).items()}


def test_the_exploitability_is_openspiels_and_the_counter_strategy_earns_it():
    game = pyspiel.load_game("python_dudo(sides=3)")
    graded = dudo.best_response(uniform, "1v1", sides=3)
    agent, counter = AsOpenSpiel(game, uniform), AsOpenSpiel(game, graded.counter)
    assert graded.exploitability == pytest.approx(exploitability.exploitability(game, agent))
    for bound, players in zip(graded.bounds, ([agent, counter], [counter, agent]), strict=True):
        value = expected_game_score.policy_value(game.new_initial_state(), players)[0]
        assert (1 + value) / 2 == pytest.approx(bound)


def test_a_policy_gets_its_own_bounds(rough):
    def agent(hand, bids):
        number = rough.hands(len(bids) % 2).index(hand)
        return {name: row[number] for name, row in rough.strategy(bids).items()}

    assert dudo.best_response(agent, "2v1").bounds == pytest.approx(rough.bounds)


def test_a_large_round_is_refused_before_any_call():
    with pytest.raises(dudo.DudoError, match="24 bids, and the limit is 18"):
        dudo.best_response(lambda *_: pytest.fail("called"), "2v2")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("dudo", "opener must bid"),
        ("1x2", "cannot follow"),
        ({"1x2": 0.5}, "sum to 0.5"),
        ({"1x2": 2, "1x3": -1}, "from 0 to 1"),
        ({"1x2": float("nan")}, "from 0 to 1"),
        (None, "must return"),
    ],
)
def test_a_faulty_strategy_is_told_where_and_why(answer, cause):
    with pytest.raises(dudo.DudoError, match=rf"wrong with \(1,\) after .*{cause}"):
        dudo.best_response(lambda *_: answer)
