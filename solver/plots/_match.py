"""The table of round and match chances."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dudo._bounds import Bounds, format_bounds
from dudo._match.chain import MatchBounds
from dudo.games._internal import DudoError, parse_round, quoted
from dudo.plots._style import SMALL_TYPE, Canvas, Size, styled


@styled
def match(table: Mapping[str, MatchBounds], *, size: Size = None, ax: Axes | None = None) -> Figure:
    """Draw the opener's chances by the dice of each player, from what `dudo.match` returns."""
    rows = list(table.values()) if isinstance(table, Mapping) else []
    if not rows or not all(isinstance(row, MatchBounds) for row in rows):
        raise DudoError(f"expected the table that dudo.match returns, not {quoted(table)}")
    kinds = {
        "Winning the round": {name: row.round for name, row in table.items() if row.round},
        "Winning the match": {name: row.match for name, row in table.items()},
    }
    kinds = {name: cells for name, cells in kinds.items() if cells}
    rules = ", ".join(dict.fromkeys(row.rules for row in rows))
    title = f"The opener's chance under perfect play, in %\n{rules}, certified bounds"
    if len(kinds) == 1:
        title += f" on {next(iter(kinds)).lower()}"
    canvas = Canvas(size, ax)
    panels = canvas.in_line(title, 1.5, len(kinds))
    for axes, (name, cells) in zip(panels, kinds.items(), strict=True):
        _draw(axes, {parse_round(matchup).dice: bounds for matchup, bounds in cells.items()})
        if len(kinds) > 1:
            axes.set_title(name)
    return canvas.figure


def _draw(axes: Axes, cells: dict[tuple[int, ...], Bounds]) -> None:
    most = max(map(max, cells))
    middles = np.full((most, most), np.nan)
    for (opener, responder), (lower, upper) in cells.items():
        middles[opener - 1, responder - 1] = middle = (lower + upper) / 2
        text = format_bounds(100 * lower, 100 * upper, 1, "–")
        ink = "white" if abs(middle - 0.5) > 0.3 else "black"
        axes.text(
            responder, opener, text, ha="center", va="center_baseline", size=SMALL_TYPE, color=ink
        )
    extent = (0.5, most + 0.5, most + 0.5, 0.5)
    axes.imshow(middles, "PuOr", vmin=0, vmax=1, extent=extent, aspect="auto")
    dice = range(1, most + 1)
    axes.set(xticks=dice, yticks=dice, xlabel="Responder's dice", ylabel="Opener's dice")
    axes.spines[:].set_visible(False)
