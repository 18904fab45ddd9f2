"""The passages of the README and docs/ that come from the shipped policies, each with a name."""

import math
from collections import defaultdict
from collections.abc import Mapping
from statistics import NormalDist
from typing import Any

from dudo._bounds import Bounds, Gains, format_bounds, format_gap
from dudo._display import listed
from dudo._match.chain import MatchBounds
from dudo._policy import store
from dudo._rulecheck import report
from dudo._rulecheck.check import FIRST_TABLES, Results
from dudo._rulecheck.findings import Exhibit
from dudo._rulecheck.words import points, share
from dudo.games._internal import parse_round
from pages import chart, match_record
from pages.prose import paragraphs

Starts = Mapping[str, MatchBounds]

LIFETIME, CONFIDENCE = 60_000_000, 0.95  # in rounds; one-sided


def passages(results: Results, starts: Starts) -> dict[str, str]:
    largest = results["rounds"]["5v5"]
    return {
        "five-dice-each": five_dice_each(starts["5v5"]),
        "essentially-solved": essentially_solved(starts),
        "gaps-by-dice": gaps_by_dice(starts),
        "first-tables": first_tables(),
        "average-rule": average_rule(results),
        "pocket-wins": paragraphs(chart.pocket_claim()),
        "pocket": chart.pocket_text(),
        "opening-or-responding": opening_or_responding(starts),
        "worth-of-a-die": worth_of_a_die(starts),
        "what-to-open-with": what_to_open_with(largest),
        "good-hands": good_hands(largest),
        "against-other-players": match_record.passage(),
    }


def _round_bounds(start: MatchBounds) -> Bounds:
    assert start.round  # only rules with stakes that depend on the margin have none
    return start.round


def _percent(bounds: Bounds, joint: str = " to ") -> str:
    """Rounded outwards, with enough digits to show the gap."""
    lower, upper = (100 * bound for bound in bounds)
    digits = min(4, max(2, 1 - math.floor(math.log10(max(upper - lower, 1e-9)))))
    return format_bounds(lower, upper, digits, f"%{joint}") + "%"


def _ahead(bounds: Bounds) -> str | None:
    """The seat that the bounds prove to win more often than not, if they prove it of either."""
    return "the opener" if bounds[0] > 0.5 else "the responder" if bounds[1] < 0.5 else None


def five_dice_each(start: MatchBounds) -> str:
    round, match = _round_bounds(start), start.match
    ahead = {"the round": _ahead(round), "the match": _ahead(match)}
    proven = [f"{seat} is ahead in {game}" for game, seat in ahead.items() if seat]
    if len(proven) == 2 and len(set(ahead.values())) == 1:
        proven = [f"{_ahead(match)} is slightly ahead, in both"]
    unsettled = [game for game, seat in ahead.items() if not seat]
    return paragraphs(
        "With five dice each and perfect play, the opener wins the round between "
        f"{_percent(round, ' and ')} of the time, and the whole match between "
        f"{_percent(match, ' and ')}."
        + (f" That proves that {listed(proven, 'and that')}." if proven else "")
        + (
            f" Who is ahead in {listed(unsettled, 'and in')} is unsettled, since 50% lies within "
            "the bounds."
            if unsettled
            else ""
        )
    )


def essentially_solved(starts: Starts) -> str:
    """A round is won or lost, so its standard deviation is at most a half."""
    gaps = [upper - lower for lower, upper in map(_round_bounds, starts.values())]
    errors = NormalDist().inv_cdf(CONFIDENCE)
    noticed = errors * 0.5 / math.sqrt(LIFETIME)
    solved = sum(gap < 2 * noticed for gap in gaps)
    return paragraphs(
        (
            "**Two-player Perudo is essentially solved, round by round:**"
            if solved == len(gaps)
            else f"{solved} of the {len(gaps)} rounds of two are essentially solved:"
        )
        + " a lifetime of play could not tell the stored strategies from perfect ones (Bowling, "
        f"Burch, Johanson and Tammelin, 2015). In {LIFETIME // 10**6} million rounds, a one-sided "
        f"test at {CONFIDENCE:.0%} notices a shortfall in the chance of winning of {errors:.3f} × "
        f"0.5 / √{LIFETIME:,} = {noticed:.2e}. A policy that takes each seat in turn falls short "
        f"by at most half its gap, so the gap must be under {2 * noticed:.2e}. The widest is "
        f"{format_gap(max(gaps))}."
    )


def average_rule(results: Results) -> str:
    """The report's findings, less those on when to challenge with two players."""
    for_two, _, *at_tables = report.summary(results)
    return paragraphs(for_two, *at_tables)


def gaps_by_dice(starts: Starts) -> str:
    widest: defaultdict[int, float] = defaultdict(float)
    for name, start in starts.items():
        dice, (lower, upper) = sum(parse_round(name).dice), _round_bounds(start)
        widest[dice] = max(widest[dice], upper - lower)
    return paragraphs(
        Exhibit(
            "The gap between a round's two bounds is the exploitability of its strategies. Here "
            "it is as a chance from 0 to 1, rounded up:",
            ["Dice in all", *map(str, sorted(widest))],
            [["Widest gap", *(format_gap(widest[dice]) for dice in sorted(widest))]],
        )
    )


def first_tables() -> str:
    rows = []
    for round in map(parse_round, FIRST_TABLES):
        held = store.summary_of(store.require(round), round)
        assert isinstance(held.certificate, Gains)
        values = ", ".join(f"{value:+.3f}" for value in held.certificate.values)
        rows.append([str(round), format_gap(held.gap), values])
    return paragraphs(
        Exhibit(
            "`solve_tables.py` makes the first rounds of three to six, and `dudo verify 5v5v5` "
            "checks one:",
            ["Round", "Gap", "Each seat's value, from the opener on"],
            rows,
        )
    )


def opening_or_responding(starts: Starts) -> str:
    counts: defaultdict[str | None, list[str]] = defaultdict(list)
    for dice in range(1, 6):
        counts[_ahead(starts[f"{dice}v{dice}"].match)].append(str(dice))
    answers = (
        f"With {listed(dice, 'or')} dice each, "
        + (f"{seat} is ahead in the match." if seat else "it is unsettled who is ahead.")
        for seat, dice in counts.items()
    )
    edge = max(abs(bound - 0.5) for bound in starts["5v5"].match)
    return paragraphs(
        f"{' '.join(answers)} With five, neither player's chance is more than "
        f"{math.ceil(1e4 * edge) / 100:.2f} percentage points from even."
    )


def worth_of_a_die(starts: Starts) -> str:
    dice = {name: parse_round(name).dice for name in starts}
    favoured = [
        _ahead(_round_bounds(starts[name])) == ("the opener" if own > other else "the responder")
        for name, (own, other) in dice.items()
        if own != other
    ]
    behind = {own: starts[f"{own}v5"] for own in range(4, 0, -1)}
    return paragraphs(
        "More dice are more lives, and also show you more of the table. The player with more dice "
        f"is the proven favourite in {sum(favoured)} of the {len(favoured)} rounds with unequal "
        "dice.",
        Exhibit(
            "Your chance under perfect play, if you have just lost a die and so open, against an "
            "opponent who still has five:",
            ["Your dice", "You win the round", "You win the match"],
            [
                [str(own), _percent(_round_bounds(start)), _percent(start.match)]
                for own, start in behind.items()
            ],
        ),
    )


def what_to_open_with(found: Mapping[str, Any]) -> str:
    opening, floor = found["opening"], found["floors"][0]
    commonest = sorted(opening["played"].items(), key=lambda item: -item[1])[:3]
    lowest = int(floor.partition("x")[0]) if floor else 1
    return paragraphs(
        "With five dice each, the stored strategy's commonest openings are "
        f"{listed(f'`{bid}` ({share(part)})' for bid, part in commonest)}. It names its "
        f"[strongest face](rule-check.md#terms) {share(found['strongest']['played'])} of the time."
        + (
            f" It never opens below `{floor}`. That floor keeps the strategy small, and does not "
            "show that lower openings are bad."
            if floor
            else ""
        ),
        Exhibit(
            "The cost of a quantity is the chance of winning that you give up by opening with it, "
            "on the best face for your hand, instead of with your best opening. Both columns are "
            "averaged over hands:",
            ["Quantity", "The stored strategy opens with it", "Cost"],
            [
                [str(row["quantity"]), share(row["played"]), points(row["loss"])]
                for row in opening["by_quantity"]
                if lowest <= row["quantity"] <= 7
            ],
        ),
    )


def good_hands(found: Mapping[str, Any]) -> str:
    rows = found["opening"]["by_wilds"]
    worst = min(rows, key=lambda row: row["win"])
    return paragraphs(
        Exhibit(
            "This is the opener's chance with five dice each, by the number of ones in hand, "
            f"averaged over the other dice. The worst number to hold is {worst['held']}.",
            ["Ones in hand", "Share of hands", "Wins the round"],
            [[str(row["held"]), share(row["dealt"], 2), share(row["win"], 1)] for row in rows],
        )
    )
