"""The rule where it was meant to be used: the report's answers for tables of three to six."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from dudo._bounds import format_gap
from dudo._display import listed
from dudo._rulecheck.check import Results, require_gap
from dudo._rulecheck.findings import Exhibit, Verdict
from dudo._rulecheck.words import MARGIN, share
from dudo.games._internal import parse_round

Row = dict[str, Any]
DISTANCES = 1, 2, 3


def lesson(results: Results) -> str:
    """The main findings at tables, in two sentences."""
    tables = _tables(results)
    rows, sizes = tables.values(), sorted({len(row["solved"]) for row in tables.values()})
    where = f"tables of {sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else listed(tables)
    follower, reader = (
        _span((fmean(row[key]) / fmean(row["solved"]) for row in rows), "{:.1f}".format)
        for key in ("follower", "best_response")
    )
    opens = _span(_opens(row)[1] for row in rows)
    at_two, at_three = (_span(_challenged(row, distance) for row in rows) for distance in (2, 3))
    return (
        f"At {where}, a follower of the rule loses {follower} times as many dice as a solved "
        f"player would, and a player who reads a table of followers {reader} times as many. "
        f"Solved players make {opens} of their openings at their own average, and (wilds aside) "
        f"challenge {at_two} of the bids that are two above it and {at_three} of those three above."
    )


def verdicts(results: Results) -> list[Verdict]:
    return [_following_it(_tables(results)), _solved_habits(_tables(results))]


def _tables(results: Results) -> dict[str, Row]:
    tables: dict[str, Row] = results["tables"]
    for name, row in tables.items():
        require_gap(parse_round(name), row["gap"])
    return tables


def _following_it(tables: dict[str, Row]) -> Verdict:
    excess = [fmean(row["follower"]) - fmean(row["solved"]) for row in tables.values()]
    behind = sum(each >= MARGIN for each in excess)
    seats = [
        follower - solved
        for row in tables.values()
        for follower, solved in zip(row["follower"], row["solved"], strict=True)
    ]
    return Verdict(
        "Does the follower hold their own at a table of three to six?",
        "No." if behind == len(tables) else "At some tables." if behind else "Yes.",
        "The rule was written for such tables. Put in the place of one solved player, the follower "
        f"loses the die more often in {sum(each > 0 for each in seats)} of the {len(seats)} seats, "
        f"by {100 * min(seats):z.1f} to {100 * max(seats):z.1f} points. Where all the others "
        "follow the rule, a best response reads their dice from their bids, and loses "
        f"{_span(loss for row in tables.values() for loss in row['best_response'])} of rounds, "
        "depending on its seat.",
        "These figures are exact sums. A table has no single value, so they describe the stored "
        "strategies, of which the gap says only that no one player gains much by changing alone. "
        "The best response depends on no solve. It may call calza, and aims only to keep its die.",
        Exhibit(
            "The chance of losing a die in one round, averaged over the seats. The follower "
            "challenges any bid two or more above the average, and never calls calza:",
            [
                *("Round", "Gap", "A solved player"),
                *("A follower among them", "A best response to followers"),
            ],
            [
                [
                    name,
                    format_gap(row["gap"]),
                    *(share(fmean(row[key]), 1) for key in ("solved", "follower", "best_response")),
                ]
                for name, row in tables.items()
            ],
        ),
    )


def _solved_habits(tables: dict[str, Row]) -> Verdict:
    rows = tables.values()
    opens = all(_opens(row)[1] > 0.5 for row in rows)
    challenges = all((_challenged(row, 1) or 0) <= 0.5 < (_challenged(row, 2) or 0) for row in rows)
    return Verdict(
        "Do solved tables open and challenge as the rule says?",
        "Yes." if opens and challenges else "In part." if opens or challenges else "No.",
        f"{_span(_opens(row)[1] for row in rows)} of their openings are exactly the opener's own "
        f"rounded-down average. They challenge {_span(_challenged(row, 2) for row in rows)} of the "
        "bids that are two above the average, where the rule challenges them all.",
        "The opener's own average counts their hand, so one and the same opening is above it for "
        "a weak hand and below it for a strong one. A stored strategy makes no bid below its "
        "floor, and another solve may open elsewhere.",
        Exhibit(
            "When the solved round plays itself. The table's average is that of all its dice, for "
            "a face that is not wild. Challenges are of bids on such faces, by the player in turn:",
            [
                *("Round", "Table's average", "Usual opening"),
                *("Below own average", "At it", "Above it"),
                *(f"Dudo at +{distance}" for distance in DISTANCES),
            ],
            [
                [
                    name,
                    f"{row['average']:.1f}",
                    _usual_opening(row),
                    *map(share, _opens(row)),
                    *(share(_challenged(row, distance)) for distance in DISTANCES),
                ]
                for name, row in tables.items()
            ],
        ),
    )


def _opens(row: Row) -> list[float]:
    """The shares of openings below, at and above the opener's rounded-down average."""
    return [row["opening"][side] for side in ("below", "at", "above")]


def _usual_opening(row: Row) -> str:
    quantity, played = max(row["opening"]["by_quantity"].items(), key=lambda item: item[1])
    return f"{quantity} of a face ({share(played)})"


def _challenged(row: Row, distance: int) -> float | None:
    rates = {each["distance"]: each["challenged"] for each in row["by_face"]["other"]["challenges"]}
    return rates.get(distance)


def _span(figures: Iterable[float | None], written: Callable[[float], str] = share) -> str:
    if not (known := [each for each in figures if each is not None]):
        return "none"
    low, high = written(min(known)), written(max(known))
    return low if low == high else f"{low} to {high}"
