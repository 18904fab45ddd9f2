import numpy as np
import pytest

import dudo
from dudo import plots


def shown(figure, panel=0):
    axes = figure.axes[panel]
    labels = (
        [t.get_text() for t in ticks] for ticks in (axes.get_yticklabels(), axes.get_xticklabels())
    )
    return *labels, axes.images[0].get_array()


def test_the_bids_plot_shows_the_strategy():
    policy = dudo.load("1v1")
    rows, columns, table = shown(plots.bids(policy))
    assert rows == list("123456")
    for name, column in zip(columns, table.T, strict=True):
        assert column.data == pytest.approx(policy.strategy([])[name])


def test_many_hands_are_grouped():
    policy = dudo.load("5v5")
    for after in ("", "3x6"):
        rows, _, table = shown(plots.bids(policy, after))
        assert 10 < len(rows) <= 30
        assert table.sum(axis=1).data == pytest.approx(1, abs=0.01)


def test_hands_that_never_get_there_are_grey():
    policy = dudo.load("2v2")
    opening, chances = min(policy.strategy([]).items(), key=lambda item: np.count_nonzero(item[1]))
    _, _, table = shown(plots.bids(policy, [opening, "3x6"]))
    assert list(table.mask[:, 0]) == list(chances == 0) != [False] * 21


def test_a_bid_in_hand_is_not_challenged_in_the_challenges_plot():
    _, columns, table = shown(plots.challenges(dudo.load("2v2")), panel=1)
    assert table[2, columns.index("2x4")] == 0
    assert table[0, columns.index("3x6")] == 1


def test_beliefs_shift_towards_the_face_that_was_bid():
    plain, informed = plots.beliefs(dudo.load("3v3"), "3x5").axes[4].containers
    assert plain.datavalues.sum() == pytest.approx(informed.datavalues.sum())
    assert informed.datavalues @ range(4) > plain.datavalues @ range(4)


def test_convergence_puts_update_rules_side_by_side():
    policies = [dudo.solve("1v1", iterations=200, update=update) for update in ("dcfr", "cfr")]
    lines = plots.convergence(*policies).axes[1].lines
    assert [(line.get_label(), line.get_ydata()[-1]) for line in lines] == [
        ("DCFR", policies[0].gap),
        ("CFR", policies[1].gap),
    ]


@pytest.mark.parametrize(
    ("name", "mark"), [("a.png", b"PNG"), ("a.SVG", b"<svg"), ("a.pdf", b"%PDF")]
)
def test_the_ending_picks_the_format(tmp_path, name, mark):
    plots.save(plots.odds(), tmp_path / name)
    assert mark in (tmp_path / name).read_bytes()[:400]
