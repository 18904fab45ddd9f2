"""How commands print."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dudo._bounds import Gains, format_bounds, format_gap

if TYPE_CHECKING:
    from fractions import Fraction

    from dudo.games._internal import Round


WIDTH = 80  # of a paragraph


def note(text: str) -> None:
    click.echo(text, err=True)


def print_json(report: dict[str, Any]) -> None:
    import json

    click.echo(json.dumps(report, allow_nan=False))


def report_saved(path: Path, as_json: bool) -> None:
    if as_json:
        print_json({"path": str(path)})
    else:
        click.echo(f"Saved to {path}", err=not path.is_file())  # a pipe may be the output itself


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], tight: bool = False) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(
        box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 0 if tight else 1)
    )
    for number, header in enumerate(headers):
        table.add_column(header, justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def bounds_and_gap(lower: float, upper: float) -> str:
    return f"{format_bounds(lower, upper)} (gap {format_gap(upper - lower)})"


def print_gains(round: "Round", proved: Gains) -> None:
    rows = zip(range(round.seats), round.dice, *proved, strict=True)
    print_table(
        ["seat", "dice", "value", "gain"],
        (
            [str(seat), str(dice), f"{value:+.4f}", format_gap(gain)]
            for seat, dice, value, gain in rows
        ),
    )
    click.echo(
        "Seat 0 opens. A value is a seat's mean payoff, where losing a die pays -1.\n"
        "No one player gets more than that gain by changing alone. The gap is half their sum.\n"
        "This promises no chance of winning, and nothing against two who collude."
    )


def fraction_text(value: "Fraction | None") -> str | None:
    return None if value is None else f"{value.numerator}/{value.denominator}"


def print_value(value: "Fraction | None") -> None:
    if value is not None:
        click.echo(f"Under perfect play the opener's chance is exactly {fraction_text(value)}.")


def announce_compiling(players: int = 2) -> None:
    """A table has kernels of its own."""
    from dudo._engine import table
    from dudo._engine.jit import cache_folder

    folder = cache_folder() if players == 2 else cache_folder(Path(table.__file__).parent)
    if folder is None:
        note("Compiling the kernels. With no writable cache folder, every run must do this.")
    elif not any(folder.rglob("*.nbc")):
        note("Compiling the kernels, which takes 10 to 20 seconds, this time only.")
