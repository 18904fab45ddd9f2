import io
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import dudo
from dudo import plots
from dudo._bounds import format_gap
from dudo._match.chain import MatchBounds
from dudo._policy.policy import profile_of
from dudo._rulecheck import check
from support.altering import with_strategies
from support.plain_play import deals, distance, held, parsed, prior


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


def test_grouped_hands_show_the_number_of_ones():
    policy = dudo.load("5v5")
    rows, columns, table = shown(plots.bids(policy))
    hands, strategy = policy.hands(0), policy.strategy([])
    group = [
        h.count(1) == 2 and max(range(2, 7), key=lambda f: (h.count(f), f)) == 4 for h in hands
    ]
    weights = prior(policy, 0) * group
    row = table[rows.index("2 ones, best in fours")]
    for name in set(columns) - {"other"}:
        assert row[columns.index(name)] == pytest.approx(weights @ strategy[name] / weights.sum())
    assert "2 ones, 1 six" in shown(plots.bids(policy, "3x6"))[0]


@pytest.mark.parametrize(
    ("floor", "ending"),
    [
        (1, f"gap {format_gap(dudo.load('1v1').gap)}"),
        (3, "This strategy never bids below 1x4"),
    ],
)
def test_the_bids_plot_says_what_a_floor_means(floor, ending):
    policy = dudo.load("1v1")
    opener, responder = profile_of(policy).strategies
    limited = with_strategies(policy, (replace(opener, floor=floor), responder))
    assert " ".join(plots.bids(limited).get_suptitle().split()).endswith(ending)


def test_the_challenges_plot_matches_a_sum_over_every_deal():
    policy, (faced, challenged) = dudo.load("2v2"), (Counter(), Counter())
    for bids, joint, strategy in deals(policy):
        if len(bids) % 2:
            for number in np.flatnonzero(joint.any(axis=1)):
                cell, weight = (
                    (held(policy.hands(1)[number], bids[-1]), bids[-1]),
                    joint[number].sum(),
                )
                faced[cell] += weight
                challenged[cell] += weight * strategy["dudo"][number] if "dudo" in strategy else 0
    figure = plots.challenges(policy)
    rows, table = shown(figure)[0], shown(figure, panel=1)[2]
    drawn = {(c, rows[r]): table[r, c] for r, c in zip(*np.nonzero(~table.mask), strict=True)}
    common = {cell: challenged[cell] / faced[cell] for cell in faced if faced[cell] >= 1e-4}
    assert drawn == pytest.approx(common)


def test_beliefs_follow_bayes_rule_and_both_averages_are_named():
    policy = dudo.load("3v3")
    dealt = prior(policy, 0)
    opening, chances = max(policy.strategy([]).items(), key=lambda item: item[1] @ dealt)
    counts = [held(hand, opening) for hand in policy.hands(0)]
    before, after = (np.bincount(counts, w) / w.sum() for w in (dealt, dealt * chances))
    axes = plots.beliefs(policy).axes[parsed(opening)[1] - 1]
    plain, informed = axes.containers
    assert (plain.datavalues, informed.datavalues) == (pytest.approx(before), pytest.approx(after))
    assert axes.get_title() == f"mean 1.0 → {after @ range(4):.1f}"


def test_the_rule_check_plot_shows_rounds_won_and_claims_no_victory():
    follower = plots.rule_check().axes[2]
    lines = {line.get_label(): line.get_ydata() for line in follower.lines}
    seats = [row for row in check.shipped()["rounds"]["5v5"]["follower"] if row["threshold"] == 2]
    wins = np.mean([row["against_equilibrium"] for row in seats])
    assert lines["v equilibrium, +2"][-1] == pytest.approx(wins)
    assert not [label for label in lines if "beats" in label]


def test_the_rules_lines_part_the_hands_that_challenge_from_the_others():
    figure = plots.challenges(dudo.load("3v2"))
    bids = shown(figure)[0]
    for axes, hidden in zip(figure.axes, (2, 3), strict=True):
        for threshold, line in enumerate(axes.patches, start=1):
            for bid, edge in zip(bids, line.get_data().values, strict=True):
                for count in range(3):
                    hand = (parsed(bid)[1],) * count
                    assert (count < edge) == (distance(bid, hand, hidden) >= threshold)


def test_the_match_plot_shows_both_kinds_of_bounds():
    figure = plots.match({"2v1": MatchBounds((0.8049, 0.8051), (0.63, 0.64), "no-wilds")})
    assert "no-wilds" in figure.get_suptitle()
    cells = {axes.get_title(): axes.texts[0] for axes in figure.axes}
    assert {title: (cell.get_position(), cell.get_text()) for title, cell in cells.items()} == {
        "Winning the round": ((1, 2), "63.0–64.0"),
        "Winning the match": ((1, 2), "80.4–80.6"),
    }


def test_the_odds_plot_shows_the_binomial_tails():
    tail, rule = (dict(axes.lines[0].get_xydata()) for axes in plots.odds(3).axes)
    assert tail == pytest.approx({1: 19 / 27, 2: 7 / 27, 3: 1 / 27})
    assert (rule[3], rule[4]) == pytest.approx((19 / 27, 65 / 81))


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


def test_titles_name_match_stakes(home):
    dudo.match("2v1", rules="bluff", sides=2, gap=0.1, seconds=10)
    policy = dudo.load(home / "bluff-d2-2v1-match.dudo")
    for plot in (plots.bids, plots.beliefs, plots.challenges, plots.convergence):
        title = " ".join(plot(policy).get_suptitle().split())
        assert "bluff 2v1 with 2 sides at match stakes" in title


PLOTS = "bids", "beliefs", "challenges", "convergence", "odds", "rule_check", "match"


def drawing(kind):
    given = {"odds": [], "rule_check": [], "match": [dudo.match()]}.get(kind, [dudo.load("3v3")])
    return partial(getattr(plots, kind), *given)


def drawn_texts(figure, monkeypatch):
    """Each piece of text that reaches the page, with its size and its box."""
    drawn, draw = {}, Text.draw

    def note(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = text.get_text(), text.get_size(), text.get_window_extent(renderer)

    figure.draw_without_rendering()
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", note)
        figure.draw_without_rendering()
    return list(drawn.values())


@pytest.mark.parametrize("kind", PLOTS)
def test_a_figure_is_fit_for_a_column_of_a_paper(kind, monkeypatch):
    figure = drawing(kind)()
    assert figure.get_figwidth() == 3.4
    texts = drawn_texts(figure, monkeypatch)
    assert "perudo" in " ".join(text for text, *_ in texts)
    for text, size, box in texts:
        assert size >= 6, text
        assert all(figure.bbox.padded(1).contains(*corner) for corner in box.corners()), text
    for (one, _, box), (other, _, other_box) in combinations(texts, 2):
        assert not box.padded(-1.5).overlaps(other_box.padded(-1.5)), (one, other)
    figure.savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Type3" not in pdf.getvalue() and b"/FontFile2" in pdf.getvalue()


@pytest.mark.parametrize("kind", PLOTS)
def test_a_plot_keeps_to_the_place_of_the_axes_that_it_is_given(kind):
    mine = Figure((8, 5))
    left, right = mine.subplots(1, 2)
    place = right.get_position().padded(1e-9)
    assert drawing(kind)(ax=right) is mine
    assert right.has_data() and not left.has_data() and not mine.get_suptitle()
    for axes in set(mine.axes) - {left}:
        assert all(place.contains(*corner) for corner in axes.get_position().corners())


def test_a_small_heat_map_gets_a_scale_in_place_of_its_numbers(tmp_path):
    figure = plots.bids(dudo.load("5v5"), size=(3, 2))
    assert tuple(figure.get_size_inches()) == (3, 2)
    (axes,) = figure.axes
    assert axes.images[0].colorbar and not axes.texts
    assert 3 < len(axes.get_yticklabels()) < 26


def test_the_callers_own_figure_is_saved_without_type_3_fonts(tmp_path):
    plots.save(plots.odds(ax=Figure().subplots()), tmp_path / "a.pdf")
    assert b"/Type3" not in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.parametrize("size", [0, (3, 1e9), (3, 3, 3), "3", (3, float("nan"))])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(dudo.DudoError, match="2 to 50 inches"):
        plots.odds(size=size)


@pytest.mark.parametrize("plot", [plots.bids, plots.beliefs, plots.challenges, plots.convergence])
def test_a_figure_of_a_poor_policy_shows_its_gap(plot):
    policy = dudo.solve("2v2", rules="no-ace-bids", iterations=1)
    title = " ".join(plot(policy).get_suptitle().split())
    assert f"gap {format_gap(policy.gap)}" in title and "no-ace-bids" in title
    assert "equilibrium" not in title.lower()
