"""Regenerate the tables, figures and report in results/ from the shipped policies.

With --reuse, the rule check is read from results/, not worked out again.
"""

import csv
import json
import sys
from collections.abc import Iterable
from textwrap import fill

import dudo
from dudo import plots
from dudo._cli.output import format_bounds
from dudo._engine.updates import UPDATE_RULES
from dudo._rulecheck import check, report
from project import RESULTS, markdown, use_shipped_policies_only


def write_csv(name: str, headers: list[str], rows: Iterable[Iterable[object]]) -> None:
    with (RESULTS / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([headers, *rows])


def write_page(name: str, *paragraphs: str) -> None:
    ending = "`python scripts/make_results.py` makes this page."
    (RESULTS / name).write_text("\n\n".join([*paragraphs, ending]) + "\n", "utf-8")


def write_bounds() -> None:
    table = sorted(dudo.match().items())
    ends = [[name, *(start.round or ()), *start.match] for name, start in table]
    write_csv("bounds.csv", ["round", "lower", "upper", "match_lower", "match_upper"], ends)
    rows = []
    for name, start in table:
        policy = dudo.load(name)
        limits = (seat.limits.describe(policy._round, seat.seat) for seat in policy._seats)
        bounds = format_bounds(*policy.bounds), f"{policy.gap:.2e}", format_bounds(*start.match)
        rows.append([name, *bounds, *limits])
    headers = ["Round", "Wins the round", "Gap", "Wins the match", "Opener", "Responder"]
    write_page(
        "bounds.md",
        "# Certified bounds for `perudo`",
        "The opener's chance under perfect play, rounded outwards. In `AvB` the opener has A dice."
        "\nThe last two columns are the limits that each stored strategy puts on its own bids.",
        markdown(headers, rows),
        "![The same bounds as a table](figures/match.png)",
    )


def write_rule_check(results: check.Results) -> None:
    findings = [
        fill(f"**{number}. {v.question} {v.answer}** {v.evidence} *{v.caveat}*", 100)
        for number, v in enumerate(report.verdicts(results), start=1)
    ]
    write_page(
        "report.md",
        "# The average rule, put to the test",
        "[The terms](../docs/rule-check.md) and [every round's figures](rule-check.md) are apart.",
        *findings,
        "![The rule check](figures/rule-check.png)",
    )
    write_page(
        "rule-check.md",
        "# The rule check by round, in percent",
        markdown(*report.table(results)),
        fill(report.LEGEND, 100),
    )


def draw_figures(results: check.Results) -> None:
    largest = dudo.load("5v5")
    solves = (dudo.solve("2v2", gap=0, seconds=5, update=update) for update in UPDATE_RULES)
    figures = {
        "bids": plots.bids(largest),
        "challenges": plots.challenges(largest),
        "beliefs": plots.beliefs(largest),
        "convergence": plots.convergence(*solves),
        "odds": plots.odds(),
        "rule-check": plots.rule_check(results),
        "match": plots.match(dudo.match()),
    }
    (RESULTS / "figures").mkdir(exist_ok=True)
    for name, figure in figures.items():
        plots.save(figure, RESULTS / "figures" / f"{name}.png")


def main() -> None:
    use_shipped_policies_only()
    if "--reuse" not in sys.argv:
        fresh = check.check_all(map(dudo.load, dudo.match()), print)
        (RESULTS / check.SHIPPED).write_text(json.dumps(fresh) + "\n", "utf-8")
    results = check.shipped()
    write_bounds()
    write_rule_check(results)
    draw_figures(results)


if __name__ == "__main__":
    main()
