"""The rule check at a glance."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dudo._rulecheck.check import Results, shipped
from dudo.plots._style import BLUE, GREEN, GREY, ORANGE, RED, as_percent, new_figure


def rule_check(results: Results | None = None) -> Figure:
    """The rounds with equal dice, from the shipped results or from `dudo rule-check --json`."""
    found = (results or shipped())["rounds"]
    rounds = {name: row for name, row in found.items() if name[0] == name[-1]} or found
    title = "Bid the average, rounded down: is it true, and does it win?"
    figure, (true, opens, follows) = new_figure(title, 12, 4.8, 1, 3, sharey=True)

    def draw(axes: Axes, read: Callable[[Any], float], label: str, colour: str, style: str) -> None:
        axes.plot(
            list(rounds), [read(row) for row in rounds.values()], style, c=colour, label=label
        )

    def follower(threshold: int, key: str) -> Callable[[Any], float]:
        return lambda row: float(
            sum(r[key] for r in row["follower"] if r["threshold"] == threshold) / 2
        )

    true.set_title("Raising to it, in play", size=10)
    draw(true, lambda row: row["in_play"]["true"], "The bid is true", BLUE, "o-")
    draw(true, lambda row: row["in_play"]["legal"], "It is a legal raise at all", GREEN, "^:")
    opens.set_title("Opening with it, then playing best", size=10)
    draw(opens, lambda row: row["opening"]["best"], "The best opening wins", BLUE, "o-")
    draw(opens, lambda row: row["opening"]["rule"], "The rule's opening wins", ORANGE, "s--")
    follows.set_title("Following the rule throughout (mean of both seats)", size=10)
    for threshold, colour, marker in (1, ORANGE, "s"), (2, RED, "D"):
        name = f"Challenging at +{threshold}"
        for key, line, rival in (
            ("equilibrium", "-", "the equilibrium"),
            ("worst_enemy", ":", "its worst enemy"),
        ):
            read = follower(threshold, f"against_{key}")
            draw(follows, read, f"{name}, beats {rival}", colour, marker + line)
    for axes in (true, opens, follows):
        axes.axhline(0.5, color=GREY, ls="--", lw=1)
        axes.set(ylim=(0, 1.02), xlabel="Round")
        axes.legend(frameon=False, fontsize=8.5, loc="lower left" if axes is true else "upper left")
    as_percent(true, "Chance")
    return figure
