"""The chance that a bid is true, from the dice alone."""

from math import floor
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dudo.odds import count
from dudo.plots._style import BLUE, GREY, ORANGE, Canvas, Size, as_percent, styled

TABLE_DICE = range(1, 31)


@styled
def odds(hidden: int = 20, *, sides: int = 6, size: Size = None, ax: Axes | None = None) -> Figure:
    """Draw the chance of each quantity among `hidden` dice, and of the rounded-down average."""
    count(2, hidden, sides=sides)  # refuses bad numbers before any drawing
    canvas = Canvas(size, ax)
    tail, rule = canvas.in_line(f"The odds before any bidding, with {sides}-sided dice", 1.6, 2)
    for wilds, colour, marker, label in (
        (True, BLUE, "o", "perudo: wild ones count too"),
        (False, ORANGE, "s", "no-wilds, or a bid on ones"),
    ):
        style: dict[str, Any] = {"color": colour, "marker": marker, "label": label}
        dice = count(2, hidden, wilds=wilds, sides=sides)
        chances = [c for q in range(1, hidden + 1) if (c := float(dice.at_least(q))) > 1e-4]
        tail.plot(range(1, len(chances) + 1), chances, **style)
        tables = [count(2, number, wilds=wilds, sides=sides) for number in TABLE_DICE]
        bids = {t.hidden: float(t.at_least(floor(t.average))) for t in tables if t.average >= 1}
        rule.plot(list(bids), list(bids.values()), **style)
    tail.set(title=f"At least this many among {hidden} hidden dice", xlabel="Quantity")
    rule.set(title="A bid of the average, rounded down", xlabel="Hidden dice")
    for axes in (tail, rule):
        axes.axhline(0.5, color=GREY, ls="--", lw=0.7)
        axes.set_ylim(0, 1.02)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        as_percent(axes, "Is true")
    rule.legend(loc="lower right", borderaxespad=0)
    return canvas.figure
