"""The rule check at a glance."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dudo._bounds import format_gap
from dudo._rulecheck.check import Results, shipped, widest_gap
from dudo._rulecheck.winning_verdicts import follower_wins
from dudo.games._internal import DudoError, quoted, with_sides
from dudo.plots._style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    SMALL_TYPE,
    TWO_COLUMNS,
    Canvas,
    Size,
    as_percent,
    styled,
)

Rounds = dict[str, Any]


@styled
def rule_check(
    results: Results | None = None, *, size: Size = None, ax: Axes | None = None
) -> Figure:
    """Draw the rounds with equal dice, from `dudo rule-check --json` or the shipped results."""
    refusal = f"expected the results of dudo rule-check --json, not {quoted(results)}"
    if not (results is None or isinstance(results, Mapping)):
        raise DudoError(refusal)
    try:
        return _draw(results or shipped(), Canvas(size, ax))
    except DudoError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise DudoError(refusal) from error


def _draw(results: Results, canvas: Canvas) -> Figure:
    found, sides = results["rounds"], results.get("sides", 6)
    rounds = {name: row for name, row in found.items() if name[0] == name[-1]} or found
    rules = with_sides(results.get("rules", "perudo"), sides)
    gap = format_gap(widest_gap({"rounds": rounds}))
    title = f"Bid the average: is it true, and does it win?\n{rules}, gaps up to {gap}"
    panels = canvas.in_line(title, 1.5, 3)
    for axes, draw in zip(panels, (_draw_truth, _draw_openings, _draw_follower), strict=True):
        draw(axes, rounds)
    for axes in panels[0], panels[2]:
        if canvas.width >= TWO_COLUMNS:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.1))
        else:
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), borderaxespad=0)
    return canvas.figure


def _draw_truth(axes: Axes, rounds: Rounds) -> None:
    axes.set_title("The rule's bid, in self-play")
    for key, label, colour, style in (
        ("legal", "is a legal raise", GREEN, "^:"),
        ("true", "is true, when legal", BLUE, "o-"),
    ):
        _line(axes, rounds, (row["in_play"][key] for row in rounds.values()), label, colour, style)
    _finish_chances(axes, "Turns")


def _draw_openings(axes: Axes, rounds: Rounds) -> None:
    axes.set_title("What the rule's opening gives up")
    costs = [100 * (row["opening"]["best"] - row["opening"]["rule"]) for row in rounds.values()]
    bars = axes.bar(list(rounds), costs, 0.6, color=ORANGE)
    axes.bar_label(bars, fmt="{:z.1f}", size=SMALL_TYPE)
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.set(ylim=(0, max(5, 1.3 * max(costs))), ylabel="Points")


def _draw_follower(axes: Axes, rounds: Rounds) -> None:
    axes.set_title("The rule, with dudo at +1 or +2")
    for opponent, line in ("equilibrium", "-"), ("best response", ":"):
        for threshold, colour, marker in (1, ORANGE, "s"), (2, RED, "D"):
            wins = (fmean(follower_wins(row, threshold, opponent)) for row in rounds.values())
            label = f"v {opponent}, +{threshold}"
            _line(axes, rounds, wins, label, colour, marker + line)
    _finish_chances(axes, "Wins")


def _line(
    axes: Axes, rounds: Rounds, chances: Iterable[float], label: str, colour: str, style: str
) -> None:
    axes.plot(list(rounds), list(chances), style, c=colour, label=label)


def _finish_chances(axes: Axes, label: str) -> None:
    axes.axhline(0.5, color=GREY, ls="--", lw=0.7)
    axes.set_ylim(0, 1.05)
    as_percent(axes, label)
