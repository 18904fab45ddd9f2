"""The table of round and match chances."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dudo._match.chain import Bounds, MatchBounds
from dudo.games._internal import DudoError, parse_round, quoted
from dudo.plots._style import new_figure


def match(table: Mapping[str, MatchBounds]) -> Figure:
    """The opener's chances by the dice of each player, from what `dudo.match` returns."""
    rows = list(table.values()) if isinstance(table, Mapping) else []
    if not rows or not all(isinstance(row, MatchBounds) for row in rows):
        raise DudoError(f"expected the table that dudo.match returns, not {quoted(table)}")
    panels = {
        "Winning the round": {name: row.round for name, row in table.items() if row.round},
        "Winning the match": {name: row.match for name, row in table.items()},
    }
    panels = {title: cells for title, cells in panels.items() if cells}
    title = "The opener's chance under perfect play, in percent: certified bounds"
    figure, axes = new_figure(title, 1.5 + 4.7 * len(panels), 5, 1, len(panels))
    for each, (name, cells) in zip(axes, panels.items(), strict=True):
        _draw(each, {parse_round(matchup).dice: bounds for matchup, bounds in cells.items()})
        each.set_title(name, size=11)
    return figure


def _draw(axes: Axes, cells: dict[tuple[int, ...], Bounds]) -> None:
    most = max(map(max, cells))
    middles = np.full((most, most), np.nan)
    for (opener, responder), (lower, upper) in cells.items():
        middles[opener - 1, responder - 1] = middle = (lower + upper) / 2
        text = f"{np.floor(1e4 * lower) / 100:.2f}\nto {np.ceil(1e4 * upper) / 100:.2f}"
        ink = "white" if abs(middle - 0.5) > 0.3 else "black"
        axes.text(responder, opener, text, ha="center", va="center", size=9, color=ink)
    extent = (0.5, most + 0.5, most + 0.5, 0.5)
    axes.imshow(middles, "PuOr", vmin=0, vmax=1, extent=extent, aspect="auto")
    dice = range(1, most + 1)
    axes.set(xticks=dice, yticks=dice, xlabel="The responder's dice", ylabel="The opener's dice")
    axes.spines[:].set_visible(False)
