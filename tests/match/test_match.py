from dataclasses import replace
from functools import cache

import pytest

import dudo
from dudo._match.chain import MatchBounds, match_bounds
from dudo._policy import store
from dudo._policy.files import read_summary
from dudo._stakes import MARGINS, Stakes
from dudo.games._internal import parse_round
from support.slow_response import slow_bounds


def test_the_shipped_match_follows_the_recursion():
    assert len(list(store.SHIPPED.glob("*.dudo"))) == 25  # or it would solve them
    table = dudo.match()

    @cache
    def chance(a, b):
        if a == 0:
            return 0
        p = sum(table[f"{a}v{b}"].round) / 2
        return p * (1 - chance(b - 1, a)) + (1 - p) * chance(a - 1, b)

    assert len(table) == 25
    assert table["5v5"].gap <= 0.02
    for name, start in table.items():
        assert start.match[0] <= chance(int(name[0]), int(name[2])) <= start.match[1]


def test_where_winning_is_not_proven_better_the_bounds_cover_both_outcomes():
    round = parse_round("2v2")
    summary = replace(read_summary(store.find(round)), certificate=(0.5, 0.5))
    known = {round.with_dice(1, 2): MatchBounds((0.45, 0.6), None)}
    assert match_bounds(summary, known).match == pytest.approx((0.4, 0.6))


def test_bluff_overlaps_lanctots_intervals_and_is_kept(home):
    table = dudo.match("2v2", rules="bluff", gap=1e-3)
    assert table["2v2"].gap <= 1e-3
    for name, value, error in ("2v1", 0.61891, 0.00011), ("2v2", 0.01265, 0.0015):
        lower, upper = table[name].match
        assert lower <= (1 + value + error) / 2
        assert upper >= (1 + value - error) / 2

    def stakes(end):
        def opener_chance(bidder, margin):
            left = 2 - max(1, abs(margin))
            if (margin >= 0) == (bidder == 0):
                return table[f"2v{left}"].match[end] if left > 0 else 1
            return 1 - table[f"2v{left}"].match[1 - end] if left > 0 else 0

        return opener_chance

    policy = dudo.load(home / "bluff-d6-2v2-match.dudo")
    assert slow_bounds(policy, (stakes(0), stakes(1))) == pytest.approx(policy.bounds, abs=1e-10)
    written = {path: path.stat().st_mtime_ns for path in home.iterdir()}
    assert dudo.match("2v2", rules="bluff") == table
    assert written == {path: path.stat().st_mtime_ns for path in home.iterdir()}


def test_a_finer_gap_solves_further(home):
    coarse = dudo.match("2v1", rules="no-wilds", sides=4, gap=0.05)["2v1"]
    fine = dudo.match("2v1", rules="no-wilds", sides=4, gap=coarse.gap / 10)["2v1"]
    assert fine.gap <= coarse.gap / 10


def test_stakes_out_of_order_are_widened_on_the_safe_side():
    def bounds(bidder, margin):
        middle = 0.5 + (0.01 * margin + 0.03 * (margin % 2)) * (1 if bidder == 0 else -1)
        return middle - 0.001, middle + 0.001

    lower, upper = Stakes.within(bounds).chances
    for bidder in (0, 1):
        for index, margin in enumerate(MARGINS):
            assert lower[bidder][index] <= bounds(bidder, margin)[0]
            assert upper[bidder][index] >= bounds(bidder, margin)[1]
    with pytest.raises(dudo.DudoError, match="never pay a bidder less"):
        Stakes((lower[::-1], upper[::-1]))
