"""The pages and tables in results/."""

from collections.abc import Mapping

from dudo._bounds import format_bounds, format_gap
from dudo._display import listed
from dudo._match.chain import MatchBounds
from dudo._rulecheck import report
from dudo._rulecheck.check import Results
from dudo._rulecheck.findings import Exhibit
from pages import chart
from pages.prose import paragraphs


def pages(results: Results, starts: Mapping[str, MatchBounds]) -> dict[str, str]:
    return {
        "bounds.csv": _bounds_csv(starts),
        "bounds.md": _bounds(results, starts),
        "report.md": _report(results),
        "rule-check.md": _rule_check_by_round(results),
    }


def _page(*parts: str | Exhibit | None) -> str:
    return paragraphs(*parts, "`python scripts/make_results.py` makes this page.") + "\n"


def _bounds_csv(starts: Mapping[str, MatchBounds]) -> str:
    rows = [[name, *(start.round or ()), *start.match] for name, start in sorted(starts.items())]
    lines = ["round,lower,upper,match_lower,match_upper", *(",".join(map(str, r)) for r in rows)]
    return "\n".join(lines) + "\n"


def _bounds(results: Results, starts: Mapping[str, MatchBounds]) -> str:
    rows = []
    for name, start in sorted(starts.items()):
        assert start.round  # only rules with stakes that depend on the margin have none
        lower, upper = start.round
        floors = (floor or "any" for floor in results["rounds"][name]["floors"])
        bounds = format_bounds(lower, upper), format_gap(upper - lower), format_bounds(*start.match)
        rows.append([name, *bounds, *floors])
    return _page(
        "# Certified bounds for `perudo`",
        "The opener's chance of winning under perfect play lies within these bounds, which are "
        "rounded outwards. In `5v3` the opener has five dice and the responder three. The *gap* "
        "is the distance between a round's bounds: the exploitability of its stored strategies.",
        Exhibit(
            "The last two columns give each seat's *floor*: the lowest bid that its stored "
            "strategy ever makes. Leaving out lower bids keeps the strategy small, and does not "
            "mean that they are bad. The bounds hold against an opponent who may make any legal "
            "bid, so whatever a floor costs is already in the gap.",
            [
                "Round",
                "Wins the round",
                "Gap",
                "Wins the match",
                "Opener's lowest bid",
                "Responder's lowest bid",
            ],
            rows,
        ),
        "![The same bounds as a table](figures/match.png)",
    )


def _report(results: Results) -> str:
    verdicts = [*report.verdicts(results), *report.further_verdicts(results)]
    second_solves = (
        f"{name} to a gap of {format_gap(row['bounds'][1] - row['bounds'][0])}"
        for name, row in results["second_opinions"].items()
    )
    questions: list[str | Exhibit | None] = []
    for number, verdict in enumerate(verdicts, start=1):
        questions += [
            f"## {number}. {verdict.question}",
            f"**{verdict.answer}** {verdict.evidence}",
            verdict.table,
            verdict.caveat,
        ]
    return _page(
        "# Should you bid the average?",
        "Players of Dudo are often told to bid the average, rounded down, on their strongest "
        "face, and to challenge a bid that is two or more above it. This page tests that advice "
        "with ones wild: for two players, and then at tables of three to six.",
        "## The verdict",
        *report.summary(results),
        "![How often the rule's bid is true, and what it wins](figures/rule-check.png)",
        "## The words used here",
        report.terms(results),
        "A strategy's *floor* is the lowest bid that it ever makes. A game has many equilibria, "
        f"so some small rounds were solved a second time ({listed(second_solves)}), and each "
        "answer says how much that changed. "
        "[The method](../docs/rule-check.md) defines the rule exactly, and "
        "[another page](rule-check.md) has the figures for every round.",
        *questions,
        *chart.report_section(results),
    )


def _rule_check_by_round(results: Results) -> str:
    tables = report.tables_by_round(results).items()
    return _page(
        "# The average rule, round by round",
        "These are the figures behind [the report](report.md), which explains the words. In "
        "`5v3` the opener has five dice and the responder three.",
        *(part for heading, table in tables for part in (f"## {heading}", table)),
    )
