import random

import numpy as np
import pytest

import dudo
from dudo._advice import resolve
from dudo._advice.advise import advise_at
from dudo._advice.position import Position
from dudo._advice.values import stored_wins
from dudo._display import percent
from dudo._policy.policy import profile_of
from dudo.games._internal import parse_bids
from support.advice_quality import measure


def wins(advice):
    return {option.action: option.win for option in advice.actions}


def test_certified_advice_is_the_stored_strategy():
    policy = dudo.load("2v2")
    for number, hand in enumerate(policy.hands(0)):
        advice = dudo.advise(policy, hand)
        stored = {name: row[number] for name, row in policy.strategy([]).items() if row[number]}
        assert (advice.source, advice.last_bid_true) == ("certified", None)
        assert {o.action: o.probability for o in advice.actions if o.probability} == stored


def test_the_best_wins_average_to_the_upper_bound(rough):
    start = Position(rough)
    best = np.max(list(stored_wins(start).values()), axis=0)
    assert best @ start.prior(0) == pytest.approx(rough.bounds[1], abs=1e-10)


def test_the_last_bids_truth_follows_bayes_rule():
    policy = dudo.load("1v1")
    opening = max(policy.strategy([]).items(), key=lambda item: item[1].sum())
    face = int(opening[0][-1])
    advice = dudo.advise(policy, [2 if face != 2 else 3], [opening[0]])
    assert advice.last_bid_true == pytest.approx(opening[1][[0, face - 1]].sum() / opening[1].sum())
    assert wins(advice)["dudo"] == pytest.approx(1 - advice.last_bid_true)


@pytest.mark.parametrize("matchup", ["1v1", "2v1", "1v3", "3v3", "2v5", "5v5"])
def test_any_legal_bidding_gets_sound_advice(matchup, monkeypatch):
    monkeypatch.setattr(resolve, "WORK", 10**6)
    policy, rng = dudo.load(matchup), random.Random(0)
    round = profile_of(policy).round
    for _ in range(25):
        first = rng.choice(round.openings[: rng.choice([8, 99])])
        later = range(first + 1, len(round.ladder) + 1)
        actions = [first, *sorted(rng.sample(later, min(len(later), rng.randrange(5))))]
        hand = rng.choice(policy.hands(len(actions) % 2))
        advice = dudo.advise(policy, hand, [round.action_names[action] for action in actions])
        chances = {option.action: option.probability for option in advice.actions}
        assert sorted(map(round.action_ids.get, chances)) == round.legal_actions(actions[-1])
        assert sum(chances.values()) == pytest.approx(1)
        assert all(0 <= win <= 1 for win in wins(advice).values())
        quantity, face = round.bid(actions[-1])
        if round.count(hand, face) >= quantity and len(chances) > 1:
            assert (chances["dudo"], advice.last_bid_true) == (0, 1)


def test_a_certified_challenge_of_a_bid_in_hand_moves_to_the_best_raise():
    policy = dudo.load("2v2")
    position = Position(policy, tuple(parse_bids(profile_of(policy).round, "1x6")))
    hand, worth = policy.hands(1).index((6, 6)), stored_wins(position)
    raised = max(worth, key=lambda action: worth[action][hand])
    position.__dict__["choices"] = {0: np.full(21, 0.01), raised: np.full(21, 0.99)}
    advice = advise_at(position, hand)
    assert advice.source == "certified"
    assert [(o.probability, o.win) for o in advice.actions if o.probability] == [
        (1, worth[raised][hand])
    ]


@pytest.mark.parametrize(("rules", "kept"), [("bluff", 0.01), ("perudo", 0)])
def test_a_challenge_that_must_lose_stays_only_where_the_margin_counts(rules, kept):
    policy = dudo.solve("1v1", rules=rules, gap=1e-3)
    round = profile_of(policy).round
    position = Position(policy, (min(Position(policy).choices),))
    hand = int(np.flatnonzero(position.holds_last_bid)[0])
    mixed = {action: 0.99 * chances for action, chances in position.choices.items()}
    position.__dict__["choices"] = mixed | {0: mixed.get(0, np.zeros(round.sides)) + 0.01}
    advice = advise_at(position, hand)
    assert advice.source == "certified"
    challenge = next(option for option in advice.actions if option.action == "dudo")
    assert challenge.probability == pytest.approx(kept, abs=1e-3)


def test_a_stored_mix_that_is_clearly_worse_is_not_advised():
    policy = dudo.load("2v2")
    position = Position(policy, tuple(parse_bids(profile_of(policy).round, "1x6")))
    position.__dict__["choices"] = {position.legal_actions[-1]: np.ones(21)}
    advice = advise_at(position, policy.hands(1).index((6, 6)))
    assert advice.source == "resolved"
    assert advice.actions[0].action == "2x6"


@pytest.mark.parametrize(("below", "source"), [(0.005, "certified"), (0.015, "resolved")])
def test_a_stored_mix_is_advised_only_within_a_point_of_the_best(below, source):
    policy = dudo.load("2v2")
    position, hand = Position(policy, ()), policy.hands(0).index((6, 6))
    worth = {action: win[hand] for action, win in stored_wins(position).items()}
    best, worst = max(worth, key=worth.get), min(worth, key=worth.get)
    share = below / (worth[best] - worth[worst])
    position.__dict__["choices"] = {best: np.full(21, 1 - share), worst: np.full(21, share)}
    assert advise_at(position, hand).source == source


def test_a_raise_does_not_look_good_for_being_challenged_blindly():
    policy = dudo.solve("2v2", iterations=1)
    start = Position(policy)
    blind = [a for a, win in stored_wins(start).items() if win[1] == 1 and start.after(a).off_tree]
    shown = wins(dudo.advise(policy, policy.hands(0)[1]))
    assert blind
    assert all(shown[profile_of(policy).round.action_names[action]] < 0.9 for action in blind)


def test_a_rough_resolve_advises_no_move_that_it_shows_to_be_worse(monkeypatch):
    monkeypatch.setattr(resolve, "WORK", 10**7)
    advice = dudo.advise(dudo.load("5v5"), "12446", "1x2 1x3 1x4")
    played = [option.win for option in advice.actions if option.probability]
    assert advice.source == "resolved"
    assert played[0] - min(played) <= 0.02


@pytest.mark.parametrize(
    ("matchup", "bids", "hand", "least"),
    [
        ("5v3", "2x4 3x3", "66666", 0.9),
        ("4v4", "2x4 3x3", "6666", 0.9),
        ("3v5", "2x4 3x3", "222", 0.6),
        ("5v5", "3x2 3x4", "33334", 0.5),
        ("5v5", "2x5", "12556", 0.3),
    ],
)
def test_after_a_low_opening_every_hand_is_advised_its_best_moves(matchup, bids, hand, least):
    policy = dudo.load(matchup)
    for each in policy.hands(len(bids.split()) % 2):
        options = dudo.advise(policy, each, bids, effort=0.25).actions
        assert max(o.win for o in options) - sum(o.probability * o.win for o in options) <= 0.02
    top = dudo.advise(policy, hand, bids, effort=0.25).actions[0]
    assert top.win > least
    if len(set(hand)) == 1:  # such a hand has a raise that is surely true
        assert top.action.endswith(hand[0])


def test_the_uncertainty_covers_what_more_effort_changes():
    policy, bids = dudo.load("3v2"), "1x2 1x4"
    quick, long = (
        [dudo.advise(policy, hand, bids, effort=e) for hand in policy.hands(0)] for e in (0.05, 0.8)
    )
    errors = [
        a.actions[0].win - wins(b)[a.actions[0].action] for a, b in zip(quick, long, strict=True)
    ]
    assert 0 < long[0].uncertainty < quick[0].uncertainty < 0.1
    assert np.mean(np.abs(errors) <= quick[0].uncertainty) > 0.8


def test_the_stored_reply_to_a_low_opening_is_preferred_where_it_is_as_good():
    policy = dudo.load("3v3")
    stored, sources = policy.strategy(["1x2"]), set()
    assert "1x2" not in policy.strategy([])
    for number, hand in enumerate(policy.hands(1)):
        advice = dudo.advise(policy, hand, "1x2", effort=0.25)
        mix = {o.action: o.probability for o in advice.actions if o.probability}
        is_stored = mix == {name: row[number] for name, row in stored.items() if row[number]}
        assert advice.uncertainty > 0
        assert is_stored or advice.source == "resolved"
        sources.add(advice.source)
    assert "certified" in sources


@pytest.mark.parametrize("effort", [0, -1, 101, float("nan"), "8", None])
def test_an_effort_out_of_range_is_refused(effort):
    with pytest.raises(dudo.DudoError, match=r"effort must be a number from 0\.01 to 100"):
        dudo.advise(dudo.load("1v1"), "4", effort=effort)


@pytest.mark.parametrize(
    ("chance", "uncertainty", "shown"),
    [(0.4567, 0, "45.7%"), (0.4567, 0.01, "46%"), (0.003, 0.01, "<1%"), (0.9996, 0.001, ">99.9%")],
)
def test_a_chance_has_no_more_digits_than_its_uncertainty_supports(chance, uncertainty, shown):
    assert percent(chance, uncertainty) == shown


def test_the_same_question_gets_the_same_answer():
    first, second = (dudo.advise(dudo.load("2v1"), "4", "1x2 1x3 1x4 2x2 2x3") for _ in range(2))
    assert first.source == "resolved"
    assert first == second


def test_softened_beliefs_rule_out_no_hand():
    policy = dudo.load("5v5")
    position = Position(policy, tuple(parse_bids(profile_of(policy).round, "3x6 4x2 9x5")))
    for seat in (0, 1):
        assert position.softened(seat).min() > 0
        assert position.softened(seat).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("matchup", "bids"), [("1v1", "1x2 1x5"), ("2v1", "1x2 1x3 2x5"), ("1v2", "2x4")]
)
def test_resolved_advice_is_close_to_the_exact_solution(matchup, bids):
    loss, error = measure(dudo.load(matchup), bids)
    assert -1e-6 < loss < 1e-3
    assert error < 1e-3


def test_a_high_opening_is_read_as_more_of_the_face_than_a_low_one():
    policy = dudo.load("5v5")
    round = profile_of(policy).round
    held = []
    for bid in "1x4", "6x4":  # the stored opener makes neither
        position = Position(policy, (round.action_ids[bid],))
        held.append(position.softened(0) @ position.counts(0, 4))
    assert 2 < held[0] < 2.2 and held[1] > 2.7
