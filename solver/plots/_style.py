"""What the figures share: sizes and type fit for a paper, colours for the colour-blind, saving."""

import io
import math
import os
from collections.abc import Callable, Sequence
from functools import wraps
from numbers import Real
from pathlib import Path
from textwrap import fill
from typing import Any, ParamSpec

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dudo._arrays import Doubles
from dudo._files import as_path, writing
from dudo.games._internal import DudoError, quoted

P = ParamSpec("P")
Size = float | tuple[float, float] | None
"""In inches: a width and a height, or only a width. The default is a column's width."""

BLUE, ORANGE, GREEN, PINK, RED = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"  # Okabe-Ito
GREY, LIGHT_GREY = "#777777", "#D4D4D4"
FORMATS = ("png", "svg", "pdf")

COLUMN, TWO_COLUMNS = 3.4, 6.0  # inches. From the second on, panels stand side by side
SMALLEST, LARGEST = 2, 50  # inches
TYPE, SMALL_TYPE = 7.5, 6.5  # points
LETTER = 0.56  # of the type's size, on average

_DRAWING: dict[Any, Any] = {
    "font.size": TYPE,
    "axes.titlesize": TYPE,
    "axes.labelsize": TYPE,
    "axes.titlepad": 3,
    "axes.labelpad": 2,
    "legend.fontsize": SMALL_TYPE,
    "legend.frameon": False,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 1.1,
    "lines.markersize": 2.5,
}
_SAVING: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "dudo"}


class PaperFigure(Figure):
    """It embeds TrueType fonts, where matplotlib would embed Type 3, which publishers refuse."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context(_SAVING):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """A notebook draws a plain `Figure` only after `%matplotlib` or a use of pyplot."""
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def styled(plot: Callable[P, Figure]) -> Callable[P, Figure]:
    @wraps(plot)
    def draw(*arguments: P.args, **options: P.kwargs) -> Figure:
        with rc_context(_DRAWING):
            return plot(*arguments, **options)

    return draw


class Canvas:
    """Where a plot goes: a new figure of some size, or the place of the caller's axes."""

    def __init__(self, size: Size, ax: Axes | None) -> None:
        self._ax, self._height = ax, None
        if ax is None:
            self.figure: Figure = PaperFigure(dpi=200, layout="constrained")
            self.width, self._height = checked_size(size)
        elif not isinstance(ax, Axes):
            raise DudoError(f"ax must be one matplotlib Axes, not {quoted(ax)}")
        elif size is not None:
            raise DudoError("a plot takes the size of its ax: give only one of them")
        else:
            self.figure = ax.figure.figure  # the whole one, of any subfigure
            self.width = ax.bbox.width / self.figure.dpi

    def in_line(self, title: str, height: float, count: int, sharey: bool = False) -> list[Axes]:
        """Panels that are each `height` high: side by side if there is room, and else stacked."""
        if self.width >= TWO_COLUMNS:
            return self.panels(title, 1.25 * height, 1, count, sharey)
        return self.panels(title, height * count, count, 1, sharey)

    def panels(
        self, title: str, height: float, rows: int = 1, columns: int = 1, sharey: bool = False
    ) -> list[Axes]:
        """A grid of panels under a title. `height` suits them, and holds unless one was given."""
        letters = int((self.width - 0.1) * 72 / (LETTER * TYPE))
        title = "\n".join(fill(line, max(letters, 20)) for line in title.splitlines())
        if self._ax is None:
            height += len(title.splitlines()) * 1.2 * TYPE / 72
            self.figure.set_size_inches(self.width, self._height or height)
            self.figure.suptitle(title, size=TYPE)
            panels = list(self.figure.subplots(rows, columns, squeeze=False).flat)
        elif rows * columns == 1:
            self._ax.set_title(title)
            panels = [self._ax]
        else:
            panels = _divide(self._ax, title, rows, columns)
        for axes in panels:
            axes.spines[["top", "right"]].set_visible(False)
            axes.xaxis.label.set_size(TYPE)
            axes.yaxis.label.set_size(TYPE)
            axes.tick_params(which="both", labelsize=SMALL_TYPE, length=2, pad=1.5)
            if sharey and axes is not panels[0]:
                axes.sharey(panels[0])
                axes.tick_params(labelleft=panels.index(axes) % columns == 0)
        return panels


def checked_size(size: Size) -> tuple[float, float | None]:
    if size is None:
        return COLUMN, None
    inches = list(size) if isinstance(size, tuple | list) else [size]
    if len(inches) not in (1, 2) or not all(
        isinstance(each, Real) and SMALLEST <= each <= LARGEST for each in inches
    ):
        raise DudoError(
            f"a size is a width, or a width and a height, of {SMALLEST} to {LARGEST} inches, "
            f"not {quoted(size)}"
        )
    return float(inches[0]), float(inches[1]) if len(inches) == 2 else None


def _divide(ax: Axes, title: str, rows: int, columns: int) -> list[Axes]:
    """Share out the place of `ax`, which becomes the first panel."""
    if (place := ax.get_subplotspec()) is None:
        raise DudoError("this plot has several panels, so its ax must come from subplots")
    # A constrained layout makes room for labels by itself, and would add this to it.
    spacing: dict[str, Any] = {} if ax.figure.get_constrained_layout() else {"hspace": 0.5}
    grid = place.subgridspec(rows + 1, columns, height_ratios=[1e-3] + [1] * rows, **spacing)
    first, *cells = (grid[row + 1, column] for row in range(rows) for column in range(columns))
    ax.set_subplotspec(first)
    panels = [ax, *map(ax.figure.add_subplot, cells)]
    ax.figure.add_subplot(grid[0, :], title=title).set_axis_off()
    return panels


def as_percent(axes: Axes, label: str) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_ylabel(label)


def heat_map(axes: Axes, chances: Doubles, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Draw chances from 0 to 1, with NaN in grey. `fit_heat_maps` completes it."""
    colours = colormaps["Blues"].with_extremes(bad=LIGHT_GREY)
    axes.imshow(chances, colours, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def fit_heat_maps(figure: Figure, panels: Sequence[Axes]) -> None:
    """Write each cell's percentage if there is room, and else add a scale and thin the labels."""
    figure.draw_without_rendering()
    cells = [_cell_size(axes) for axes in panels]
    if all(width >= 2 * SMALL_TYPE and height >= SMALL_TYPE for width, height in cells):
        for axes in panels:
            _write_percentages(axes)
    else:
        scale = panels[-1].inset_axes((1 + 0.03 * len(panels), 0, 0.05 * len(panels), 1))
        scale.tick_params(labelsize=SMALL_TYPE, length=2, pad=1.5)
        figure.colorbar(panels[-1].images[0], cax=scale, format=PercentFormatter(1))
        figure.draw_without_rendering()
    for axes, (width, height) in zip(panels, list(map(_cell_size, panels)), strict=True):
        longest = max(len(label.get_text()) for label in axes.get_xticklabels())
        if longest > 1 and width < (longest + 1) * LETTER * SMALL_TYPE:
            axes.tick_params("x", labelrotation=90)
        for axis, room in (axes.xaxis, width), (axes.yaxis, height):
            step = math.ceil(SMALL_TYPE / room)
            if step > 1 and (labels := [label.get_text() for label in axis.get_ticklabels()]):
                axis.set_ticks(axis.get_ticklocs()[::step], labels[::step])


def _cell_size(axes: Axes) -> tuple[float, float]:
    """In points."""
    rows, columns = axes.images[0].get_size()
    points = 72 / axes.figure.dpi
    return points * axes.bbox.width / columns, points * axes.bbox.height / rows


def _write_percentages(axes: Axes) -> None:
    for (row, column), chance in np.ndenumerate(np.asarray(axes.images[0].get_array())):
        if chance >= 0.005:
            ink = "white" if chance > 0.55 else "black"
            style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
            axes.text(column, row, f"{100 * chance:.0f}", c=ink, size=SMALL_TYPE - 0.5, **style)


def format_of(path: Path) -> str:
    ending = path.suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise DudoError(f"cannot tell a format from {path.name!r}: end it in .png, .svg or .pdf")
    return ending


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write `figure` to `path` as PNG, SVG or PDF, by the file's ending, with no Type 3 fonts."""
    if not isinstance(figure, Figure):
        raise DudoError(f"expected a figure, such as dudo.plots.bids returns, not {quoted(figure)}")
    path = as_path(path)
    ending = format_of(path)
    undated = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[ending]
    with writing(path) as file, rc_context(_SAVING):
        figure.savefig(file, format=ending, dpi=300, metadata=undated)
