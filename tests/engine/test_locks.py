import numpy as np
import pytest

from dudo._arrays import round_arrays
from dudo._engine.locks import Lock
from dudo._engine.search import Search
from dudo._engine.subgame import Subgame
from dudo._engine.updates import UPDATE_RULES
from dudo.games._internal import parse_round

ROUND = parse_round("1v1", "no-wilds", 3)
BID = ROUND.action_ids
ALWAYS = np.ones(3)


def settled(*locks):
    search = Search.start(Subgame(round_arrays(ROUND)), UPDATE_RULES["dcfr"], locks)
    return [search.step({0: 1, 1: 1}) for _ in range(25)][-1]


def test_a_locked_opening_is_played_and_no_best_response_escapes_it():
    """2x3 is the highest bid, so it is challenged, and it is true in one deal of nine."""
    estimate = settled(Lock((), {BID["2x3"]: ALWAYS}))
    assert estimate.value[0] == pytest.approx(1 / 9, abs=1e-6)
    assert estimate.best == pytest.approx({0: 1 / 9, 1: 8 / 9}, abs=1e-6)


def test_a_locked_reply_is_taken_advantage_of():
    """If 1x1 is always raised to 2x3, the opener wins all deals but a pair of threes that way."""
    estimate = settled(Lock((BID["1x1"],), {BID["2x3"]: ALWAYS}))
    assert estimate.value[0] >= 8 / 9 - 1e-4
    assert estimate.best[0] - (1 - estimate.best[1]) == pytest.approx(0, abs=1e-3)


def test_a_lock_with_no_raises_always_challenges():
    """Then a bid of one's own die always wins."""
    estimate = settled(*(Lock((BID[f"1x{face}"],), {}) for face in (1, 2, 3)))
    assert estimate.value[0] == pytest.approx(1, abs=1e-4)


def test_a_tremble_decides_in_its_share_of_the_deals():
    free, trembling = settled(), settled(Lock((), {BID["2x3"]: ALWAYS}, share=0.25))
    assert trembling.value[0] == pytest.approx(0.75 * free.value[0] + 0.25 / 9, abs=2e-3)
