"""The card of `dudo chart`, laid out for printing. It reads as well in black and white."""

from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from dudo._chart.layout import CHALLENGE
from dudo._chart.pocket import PocketCard
from dudo._chart.sheet import Grid, Panel, Sheet, stacked
from dudo.plots._style import GREY, LIGHT_GREY, ORANGE, RED

# In inches. With its margins, one panel is as wide as a sheet of A5, and two as one of A4.
PANEL, MARGIN, ROW, LINE, LETTER = 5.33, 0.25, 0.185, 0.125, 0.068
PLAYING_CARD = 2.5, 3.5
SIZE = 8  # of the type, in points


def draw_card(card: Sheet | PocketCard, claim: str) -> Figure:
    return _draw_sheet(card, claim) if isinstance(card, Sheet) else _draw_pocket(card, claim)


def _draw_pocket(card: PocketCard, claim: str) -> Figure:
    """The size of a playing card."""
    (width, height), edge, line = PLAYING_CARD, 0.14, 0.118
    figure = Figure(figsize=PLAYING_CARD)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.set(xlim=(0, width), ylim=(height, 0))
    border = FancyBboxPatch((0.12, 0.12), width - 0.24, height - 0.24, "round,pad=0.1")
    axes.add_patch(border).set(fill=False, edgecolor=GREY, linewidth=0.6)
    title = fill(card.title, 30)
    axes.text(edge, edge, title, size=8.5, weight="bold", va="top")
    top = edge + 0.08 + 0.14 * len(title.splitlines())
    for number, rule in enumerate(card.rules, start=1):
        text = fill(rule, 42)
        axes.text(edge, top, str(number), size=6.8, weight="bold", color=RED, va="top")
        axes.text(edge + 0.12, top, text, size=6.8, va="top")
        top += line * len(text.splitlines()) + 0.04
    axes.text(edge, height - edge, fill(claim, 60), size=4.9, style="italic", va="bottom")
    return figure


def _draw_sheet(sheet: Sheet, claim: str) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.text(MARGIN, MARGIN, sheet.title, size=13, weight="bold", va="top")
    top = max(
        _draw_panel(axes, panel, MARGIN + number * (PANEL + MARGIN), MARGIN + 0.2)
        for number, panel in enumerate(sheet.panels)
    )
    width = MARGIN + len(sheet.panels) * (PANEL + MARGIN)
    for paragraph in (*sheet.key, claim):
        text = fill(paragraph, int((width - 2 * MARGIN) / (0.83 * LETTER)))
        style = "italic" if paragraph == claim else "normal"
        axes.text(MARGIN, top + 0.04, text, size=SIZE - 0.5, va="top", style=style)
        top += LINE * (text.count("\n") + 1) + 0.03
    axes.set(xlim=(0, width), ylim=(top + MARGIN, 0))
    figure.set_size_inches(width, top + MARGIN)
    return figure


def _draw_panel(axes: Axes, panel: Panel, left: float, top: float) -> float:
    """Returns how far down the page the panel ends."""
    if panel.heading:
        axes.text(left, top + 0.08, panel.heading, size=11, weight="bold", va="top")
        top += 0.27
    for grid in panel.grids:
        axes.text(left, top + ROW, grid.caption, size=SIZE + 1, weight="bold")
        fitted = grid if sum(_widths(grid)) <= PANEL else stacked(grid)
        top = _draw_grid(axes, fitted, left, top + ROW + 0.05)
    return top + 0.06


def _widths(grid: Grid) -> list[float]:
    return [
        0.1 + LETTER * max(len(line) for cell in column for line in cell.splitlines())
        for column in zip(grid.headers, *grid.rows, strict=True)
    ]


def _draw_grid(axes: Axes, grid: Grid, left: float, top: float) -> float:
    """Returns how far down the page the grid ends."""
    needed = _widths(grid)
    widths = [each * PANEL / sum(needed) for each in needed]
    for row in (grid.headers, *grid.rows):
        height = ROW + LINE * any("\n" in cell for cell in row)
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            start, colour = left + sum(widths[:column]), (LIGHT_GREY, 0.7)
            if row is not grid.headers and column:
                colour = (RED, 0.35) if cell == CHALLENGE else (ORANGE, 0.25 * (CHALLENGE in cell))
            axes.add_patch(Rectangle((start, top), width, height, fc=colour, ec=GREY, lw=0.5))
            middle = start + width / 2, top + height / 2
            axes.text(*middle, cell, size=SIZE, ha="center", va="center")
        top += height
    return top
