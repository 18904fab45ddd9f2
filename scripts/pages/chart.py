"""What the pages say of the card for 5v5. Its figures are computed from the shipped policy."""

from functools import cache

import dudo
from dudo._bounds import format_guarantee
from dudo._chart import card, sheet
from dudo._chart.figures import Figures, figures_of, pocket_figures
from dudo._chart.pocket import PocketCard, pocket_card
from dudo._display import SEATS
from dudo._rulecheck.check import Results
from dudo._rulecheck.findings import Exhibit
from dudo._rulecheck.winning_verdicts import follower_wins
from dudo._rulecheck.words import share
from dudo.games._internal import parse_round

ROUND = "5v5"


@cache
def evaluated() -> tuple[sheet.Sheet, Figures]:
    found = card.shipped(parse_round(ROUND))
    assert found, "run python scripts/find_charts.py"
    return sheet.sheet_of(found), figures_of(found, dudo.load(ROUND))


@cache
def pocket() -> tuple[PocketCard, Figures]:
    return pocket_card(parse_round(ROUND)), pocket_figures(dudo.load(ROUND))


def pocket_claim() -> str:
    return sheet.claim(pocket()[1])


def pocket_text() -> str:
    return f"```text\n{pocket()[0].text}\n```"


def claim() -> str:
    return sheet.claim(evaluated()[1])


def report_section(results: Results) -> list[str | Exhibit]:
    rule = results["rounds"][ROUND]
    rows = [
        [
            f"the average rule, challenging at {threshold} above",
            *(
                share(chance, 1)
                for opponent in ("equilibrium", "best response")
                for chance in follower_wins(rule, threshold, opponent)
            ),
        ]
        for threshold in (1, 2)
    ]
    for name, (_, figures) in {"the pocket card": pocket(), "the full card": evaluated()}.items():
        against_equilibrium = (share(chance, 1) for chance in figures.against_equilibrium)
        rows.append([name, *against_equilibrium, *map(format_guarantee, figures.guarantee)])
    return [
        "## A better rule of thumb",
        "`dudo chart` prints [two strategies that fit on a card](../docs/chart.md). Like the "
        "average rule, they look only at your hand and the last bid. The pocket card is six rules. "
        "The full card sometimes rolls a die, so that its bids give less away.",
        Exhibit(
            f"The chance of winning a round of {ROUND}, over all deals. Every figure is an exact "
            "sum. No opponent can hold a player below its figure against a best response:",
            [
                "Player",
                *(
                    f"{seat.capitalize()} v {opponent}"
                    for opponent in ("equilibrium", "best response")
                    for seat in SEATS
                ),
            ],
            rows,
        ),
        f"![The full card for {ROUND}](figures/chart.png)",
    ]
