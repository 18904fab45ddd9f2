import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dudo
from dudo._policy import store
from dudo._policy.policy import profile_of

SHIPPED_GAP = {2: 1e-7, 3: 5e-7, 4: 5e-6, 5: 5e-5} | dict.fromkeys(range(6, 11), 2e-4)


@given(st.sets(st.integers(1, 18), max_size=8))
def test_every_legal_history_has_a_legal_strategy(rough, actions):
    round, actions = profile_of(rough).round, sorted(actions)
    bids = [round.action_names[action] for action in actions]
    if actions and actions[0] not in round.openings:
        with pytest.raises(dudo.DudoError, match="cannot open"):
            rough.strategy(bids)
        return
    strategy = rough.strategy(bids)
    legal = round.legal_actions(actions[-1] if actions else 0)
    assert {round.action_ids[name] for name in strategy} <= set(legal)
    assert sum(strategy.values()) == pytest.approx(np.ones(len(rough.hands(len(bids) % 2))))


def test_bids_may_be_typed_in_any_way(rough):
    expected = rough.strategy(["1x6", "2x3"])
    for bids in ("one six, 2X3", ("1×6", "two threes"), iter(["1x6", "2x3"])):
        np.testing.assert_equal(rough.strategy(bids), expected)


@pytest.mark.parametrize("bids", [["2x3", "1x6"], ["1x6", "1x6"], ["1x6", "dudo"], ["9x9"], [3]])
def test_illegal_histories_are_refused(rough, bids):
    with pytest.raises(dudo.DudoError):
        rough.strategy(bids)


@pytest.mark.parametrize("bids", [[], ["1x6"], ["3x6"]])
def test_a_policy_pickles_and_its_answers_are_the_callers_own(rough, bids):
    before = {action: chances.copy() for action, chances in rough.strategy(bids).items()}
    for chances in rough.strategy(bids).values():
        chances[:] = 7
    np.testing.assert_equal(rough.strategy(bids), before)
    np.testing.assert_equal(pickle.loads(pickle.dumps(rough)).strategy(bids), before)


@pytest.mark.parametrize("opener", range(1, 6))
@pytest.mark.parametrize("responder", range(1, 6))
def test_every_shipped_policy_verifies(opener, responder):
    policy = dudo.load(store.SHIPPED / f"perudo-d6-{opener}v{responder}.dudo")
    assert policy.verify() == pytest.approx(policy.bounds, abs=1e-12)
    assert policy.gap <= SHIPPED_GAP[opener + responder]


def test_the_shipped_policies_fit_in_60_mb():
    assert 0 < sum(path.stat().st_size for path in store.SHIPPED.iterdir()) <= 60e6


def test_the_tighter_of_the_users_and_the_shipped_policy_is_used(
    home, rough, monkeypatch, tmp_path
):
    shipped, name = dudo.load("2v1"), store.file_name(profile_of(rough).round)
    home.mkdir()
    rough.save(home / name)
    assert dudo.load("2v1").bounds == shipped.bounds
    monkeypatch.setattr(store, "SHIPPED", tmp_path)
    rough.save(tmp_path / name)
    shipped.save(home / name)
    assert dudo.load("2v1").bounds == shipped.bounds


def test_a_missing_policy_names_the_command_that_makes_it(home):
    with pytest.raises(dudo.DudoError, match="dudo solve 2v1 --rules bluff --sides 4"):
        dudo.load("2v1", rules="bluff", sides=4)


def test_loading_and_the_odds_do_not_import_numba():
    script = (
        "import sys, dudo, dudo._cli; assert 'numpy' not in sys.modules;"
        "dudo.load('2v1').strategy([]); dudo.odds.of_bid('2x3', 5);"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
