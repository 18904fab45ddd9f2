"""Regenerate results/ and the generated passages of the README and docs/.

Run it whenever a shipped policy changes. With --reuse it solves nothing and keeps the saved rule
check and the convergence figure, which is enough after a change of wording.
"""

import argparse
import json

import dudo
from dudo import plots
from dudo._engine.updates import UPDATE_RULES
from dudo._rulecheck import check
from dudo.plots._chart import draw_card
from pages import chart, write_pages
from project import RESULTS, use_shipped_policies_only

FIGURES = RESULTS / "figures"
SECONDS_PER_UPDATE_RULE = 5
WIDE = 7  # inches, for a screen


def draw_policies() -> None:
    largest = dudo.load("5v5")
    figures = {
        "bids": plots.bids(largest, size=5),
        "challenges": plots.challenges(largest, size=5),
        "beliefs": plots.beliefs(largest, size=WIDE),
        "odds": plots.odds(size=WIDE),
        "rule-check": plots.rule_check(size=WIDE),
        "match": plots.match(dudo.match(), size=WIDE),
        "chart": draw_card(chart.evaluated()[0], chart.claim()),
        "pocket": draw_card(chart.pocket()[0], chart.pocket_claim()),
    }
    for name, figure in figures.items():
        plots.save(figure, FIGURES / f"{name}.png")


def draw_convergence() -> None:
    print("Solving 2v2 with each update rule, for the convergence figure")
    solves = (
        dudo.solve("2v2", gap=0, seconds=SECONDS_PER_UPDATE_RULE, update=update)
        for update in UPDATE_RULES
    )
    plots.save(plots.convergence(*solves, size=WIDE), FIGURES / "convergence.png")


def check_the_rule() -> check.Results:
    """A table takes minutes, so it keeps its figures while its policy has the same gap."""
    saved = check.shipped()["tables"]
    tables = [dudo.load(name) for name in check.FIRST_TABLES]
    changed = [p for p in tables if saved.get(p.matchup, {}).get("gap") != round(p.gap, 9)]
    results = check.check_all([*map(dudo.load, dudo.match()), *changed], print)
    return results | {"tables": saved | results["tables"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reuse", action="store_true")
    reuse = parser.parse_args().reuse
    use_shipped_policies_only()
    FIGURES.mkdir(exist_ok=True)
    if not reuse:
        results = check_the_rule()
        (RESULTS / check.SHIPPED).write_text(json.dumps(results) + "\n", "utf-8")
    draw_policies()
    write_pages()  # after those figures, so that the test for stale pages vouches for them too
    if not reuse:
        draw_convergence()


if __name__ == "__main__":
    main()
