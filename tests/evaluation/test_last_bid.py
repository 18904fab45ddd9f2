import numpy as np
import pytest

from dudo._agents.agent import TabularAgent
from dudo._evaluation.budget import Budget
from dudo._evaluation.head_to_head import seats_chance
from dudo._evaluation.last_bid import LastBidResponse, TooManyNodesError
from dudo._evaluation.response_tree import ResponseTree
from dudo.games._internal import DUDO, RULES, parse_round


def random_chances(round, seat):
    """Each hand mixes two of the lowest moves, and every hand challenges some of the bids."""
    random, size = np.random.default_rng(seat), len(round.action_names)
    hands = np.arange(len(round.hands(seat)))
    chances = np.zeros((size, size, len(hands)))
    for last in range(size):
        moves = [DUDO] if last % 5 == 4 else sorted(round.legal_actions(last))[:4]
        for share in (1 / 3, 2 / 3):
            chances[last, random.choice(moves, len(hands)), hands] += share
    return chances


def guarantee_against(response, round, seat, chances):
    return seats_chance(TabularAgent(round, [chances, chances]), seat, response)[0]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seat", [0, 1])
def test_the_response_earns_its_figure_and_no_other_does_better(rules, seat):
    round = parse_round("2v1", rules, sides=4)
    chances = random_chances(round, seat)
    response = LastBidResponse(round, seat, chances)
    assert guarantee_against(response, round, seat, chances) == pytest.approx(response.guarantee)

    tree = ResponseTree(TabularAgent(round, [chances, chances]), seat, Budget())
    tree.ask_everything()
    assert tree.best_response()[0] == pytest.approx(response.guarantee)


def test_a_narrow_response_is_smaller_and_no_better():
    round = parse_round("2v2", sides=4)
    chances = random_chances(round, 0)
    exact, narrow = LastBidResponse(round, 0, chances), LastBidResponse(round, 0, chances, width=2)
    assert narrow.nodes < exact.nodes
    assert exact.guarantee < guarantee_against(narrow, round, 0, chances) < exact.guarantee + 0.1


def test_an_exact_response_stops_at_its_limit():
    round = parse_round("2v2", sides=4)
    with pytest.raises(TooManyNodesError):
        LastBidResponse(round, 0, random_chances(round, 0), most_nodes=5)
