from functools import partial

import pytest

import dudo
from dudo._advice.grade import verdict_of
from dudo._advice.resolve import resolve
from dudo._play import match_review
from dudo.games._internal import parse_record


@pytest.mark.parametrize("bids", ["", "1x6", "1x2", "1x2 1x3", "1x4 2x2 2x3"])
def test_every_move_that_a_hint_plays_is_reviewed_as_the_best(bids):
    policy, seat = dudo.load("2v2"), len(bids.split()) % 2
    for hand in policy.hands(seat):
        for option in dudo.advise(policy, hand, bids, effort=0.05).actions:
            if option.probability >= 0.01:
                grade = dudo.review(policy, seat, hand, f"{bids} {option.action}", effort=0.05)[-1]
                assert (grade.best, grade.win) == (option.action, option.win)
                assert (grade.verdict, grade.given_up) == ("best", 0)


@pytest.mark.parametrize(
    ("matchup", "hand", "bids", "move"),
    [("5v5", "14466", "4x4", "6x2"), ("5v5", "12446", "", "1x3"), ("3v3", "125", "1x2", "2x6")],
)
def test_a_grade_names_the_most_played_move_with_the_figures_of_the_advice(
    matchup, hand, bids, move
):
    policy = dudo.load(matchup)
    advice = dudo.advise(policy, hand, bids, effort=0.1)
    grade = dudo.review(policy, len(bids.split()), hand, f"{bids} {move}", effort=0.1)[-1]
    wins, main = {option.action: option.win for option in advice.actions}, advice.actions[0]
    assert (grade.best, grade.best_win, grade.win) == (main.action, main.win, wins[move])
    assert (grade.source, grade.uncertainty) == (advice.source, advice.uncertainty)
    assert grade.mix == advice.actions[: len(grade.mix)]
    assert sum(option.probability for option in grade.mix) > 0.98


def test_an_opening_on_a_low_face_that_is_not_held_is_a_mistake_under_face_first():
    policy = dudo.solve("1v3", rules="no-wilds+face-first", gap=1e-3)
    (grade,) = dudo.review(policy, 0, "3", "1x1", effort=0.1)
    assert grade.verdict in ("inaccurate", "blunder")
    assert grade.best_win == dudo.advise(policy, "3", effort=0.1).actions[0].win


@pytest.mark.parametrize(
    ("given_up", "uncertainty", "verdict"),
    [
        (0.005, 0, "fine"),
        (0.02, 0, "inaccurate"),
        (0.02, 0.015, "fine"),
        (0.11, 0, "blunder"),
        (0.11, 0.02, "inaccurate"),
    ],
)
def test_a_verdict_counts_only_the_loss_beyond_the_uncertainty(given_up, uncertainty, verdict):
    assert verdict_of(given_up, uncertainty) == verdict
    assert verdict_of(given_up / 50, uncertainty / 50, stake=1 / 50) == verdict


def record_of_2v2(hands, moves):
    lines = [f"match\n{hand} vs 2 dice, they opened: {each}" for hand in hands for each in moves]
    return parse_record("\n".join(lines)).rounds


def test_equal_positions_share_one_re_solve(monkeypatch):
    asked = []
    monkeypatch.setattr(
        match_review, "resolve", lambda *a, **k: asked.append(a[0]) or resolve(*a, **k)
    )
    states = record_of_2v2(["12", "66", "12"], ["1x2 1x3 ...", "1x2 1x3 1x4 dudo", "1x2 2x5 ..."])
    told = []
    reviewed = match_review.review_rounds(states, 0.05, progress=lambda *done: told.append(done))
    assert told == [(0, 2), (1, 2)]
    assert [len(each.bids) for each in asked] == [1, 1, 1, 1, 3, 3]  # together, and so remembered
    one_by_one = partial(match_review.review_round, resolver=partial(resolve, effort=0.05))
    assert reviewed == [one_by_one(number, state) for number, state in enumerate(states, start=1)]


def test_a_long_review_in_workers_has_the_verdicts_of_a_short_one(monkeypatch):
    states = record_of_2v2(
        ["12", "45", "66"], ["1x2 1x3", "1x3 2x6", "1x4 dudo", "1x5 2x2 2x3 3x3"]
    )
    short = match_review.review_rounds(states)
    monkeypatch.setattr(match_review, "FEW_POSITIONS", 1)
    monkeypatch.setattr(match_review, "WORST_SHOWN", 2)
    monkeypatch.setattr("dudo._solving.machine.cores", lambda: 2)
    long = match_review.review_rounds(states)
    pairs = [
        pair
        for a, b in zip(short, long, strict=True)
        for pair in zip(a.grades, b.grades, strict=True)
    ]
    assert len({one.verdict for one, _ in pairs}) > 2
    assert any(one.uncertainty != other.uncertainty for one, other in pairs)
    for one, other in pairs:
        assert (one.action, match_review.is_mistake(one)) == (
            other.action,
            match_review.is_mistake(other),
        )
        assert one.given_up == pytest.approx(other.given_up, abs=0.02)


@pytest.mark.parametrize(
    ("uncertainty", "worst_shown", "efforts"),
    [(0.01, 0, [0.3]), (0.01, 1, [0.3, 1]), (0.5, 0, [0.3, 1])],
)
def test_only_a_borderline_or_shown_move_gets_a_whole_re_solve(
    monkeypatch, uncertainty, worst_shown, efforts
):
    asked = []

    def rough(position, effort):
        asked.append(effort)
        return resolve(position, 0.05)._replace(uncertainty=uncertainty if effort < 1 else 0.001)

    monkeypatch.setattr(match_review, "resolve", rough)
    monkeypatch.setattr(match_review, "WORST_SHOWN", worst_shown)
    monkeypatch.setattr(match_review, "FEW_POSITIONS", 0)
    monkeypatch.setattr("dudo._solving.machine.cores", lambda: 1)
    (reviewed,) = match_review.review_rounds(record_of_2v2(["12"], ["1x2 4x6"]))
    assert ([grade.verdict for grade in reviewed.grades], asked) == (["blunder"], efforts)


def test_a_calza_out_of_turn_is_a_decision_and_a_pass_is_none():
    (state,) = parse_record("12 vs 2 vs 2, opp1 opened: 1x2 1x3 1x4 2x2 calza (me)").rounds
    found = [
        (str(each.move), each.bidding.out_of_turn) for each in match_review.decisions_in(state)
    ]
    assert found == [("1x4", False), ("calza", True)]
