import pytest

import dudo
from dudo._advice.grade import verdict_of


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
