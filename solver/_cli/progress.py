"""Live progress, on standard error."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from dudo._bounds import format_bounds, format_gap
from dudo._cli.output import note

if TYPE_CHECKING:
    from dudo._solving.batch import Report
    from dudo._solving.run import Progress
    from dudo.games._internal import Round

LOG_SECONDS = 5


def _line(name: object, progress: "Progress") -> str:
    lower, upper = progress.lower, progress.upper
    bounds = "" if math.isnan(lower) else f"  {format_bounds(lower, upper)}"
    return (
        f"{name}  {progress.seconds:6.1f} s{bounds}"
        f"  gap {format_gap(progress.gap)}  {progress.nodes:,} nodes"
    )


@contextmanager
def batch_progress() -> Iterator["Report"]:
    """Show a live line for each round on a terminal. In a log, write one when a gap halves."""
    from dudo._solving.interrupts import request_stop

    console = Console(stderr=True)
    lines: dict[Round, str] = {}
    logged: dict[Round, float] = {}
    spinner = Spinner("line" if console.options.ascii_only else "dots")
    live = Live(spinner, console=console, transient=True, redirect_stdout=False)

    def log(line: str) -> None:
        try:
            if console.is_terminal:
                console.out(line, highlight=False)
            else:
                note(line)
        except OSError:  # the pipe or the terminal is closed, so save and end
            request_stop()

    def report(round: "Round", progress: "Progress", stopped: str | None) -> None:
        lines[round] = _line(round, progress)
        if stopped:
            reason = "stopped improving" if stopped == "stalled" else f"stopped by {stopped}"
            log(f"{lines.pop(round)}  {reason}")
        elif not console.is_terminal and progress.gap < logged.get(round, 1) / 2:
            logged[round] = progress.gap
            log(lines[round])
        spinner.update(text=Text("\n  ".join(lines.values())))

    if console.is_terminal:
        live.start()
    try:
        yield report
    finally:
        with suppress(OSError):
            live.stop()


@contextmanager
def round_progress(round: "Round") -> Iterator[Callable[["Progress"], object]]:
    with batch_progress() as report:
        yield lambda progress: report(round, progress, None)


@contextmanager
def status_line() -> Iterator[Callable[[str], object]]:
    """Show one changing line on a terminal. In a log, write it every few seconds."""
    console, due = Console(stderr=True), time.monotonic() + LOG_SECONDS

    def log(line: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_SECONDS
            with suppress(OSError):
                note(line)

    if not console.is_terminal:
        yield log
        return
    with console.status("", spinner="line" if console.options.ascii_only else "dots") as status:
        yield lambda line: status.update(Text(line))
