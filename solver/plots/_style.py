"""What the figures share: colours that colour-blind readers can tell apart, and saving."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import PercentFormatter

from dudo._advice.position import Position
from dudo._files import as_path, writing
from dudo._tables import Doubles
from dudo.games._internal import DudoError, quoted

BLUE, ORANGE, GREEN, PINK, RED = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"  # Okabe-Ito
GREY, LIGHT_GREY = "#777777", "#D4D4D4"
FORMATS = ("png", "svg", "pdf")


class NotebookFigure(Figure):
    """A notebook draws a plain `Figure` only after `%matplotlib` or a use of pyplot."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def new_figure(
    title: str, width: float, height: float, rows: int = 1, columns: int = 1, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    figure = NotebookFigure(figsize=(width, height), layout="constrained")
    figure.suptitle("\n".join(fill(line, int(width * 10.5)) for line in title.splitlines()))
    panels = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def as_percent(axes: Axes, label: str) -> None:
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_ylabel(label)


def heat_map(
    axes: Axes, chances: Doubles, rows: Sequence[str], columns: Sequence[str]
) -> AxesImage:
    """Draw chances from 0 to 1, each written into its cell in percent. NaN is drawn grey."""
    colours = colormaps["Blues"].with_extremes(bad=LIGHT_GREY)
    image = axes.imshow(chances, colours, vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(columns)), columns, rotation=90 if len(columns) > 16 else 0)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (row, column), chance in np.ndenumerate(chances):
        if chance >= 0.005:
            ink = "white" if chance > 0.55 else "black"
            axes.text(column, row, f"{100 * chance:.0f}", ha="center", va="center", c=ink, size=7.5)
    return image


def where(position: Position) -> str:
    """The round, its stakes and the bids so far, for a title."""
    names = " ".join(position.round.action_names[bid] for bid in position.bids)
    return f"{position.profile.title}, {f'after {names}' if names else 'before any bid'}"


def format_of(path: Path) -> str:
    ending = path.suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise DudoError(f"cannot tell a format from {path.name!r}: end it in .png, .svg or .pdf")
    return ending


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure as PNG, SVG or PDF, by the file's ending."""
    if not isinstance(figure, Figure):
        raise DudoError(f"expected a figure, such as dudo.plots.bids returns, not {quoted(figure)}")
    path = as_path(path)
    ending = format_of(path)
    undated = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[ending]
    with writing(path) as file, rc_context({"svg.hashsalt": "dudo"}):
        figure.savefig(file, format=ending, dpi=130, metadata=undated)
