"""The command line. Each command imports the library only when it runs, so that --help is quick."""

import atexit
import gc
import os
import sys
import warnings
from contextlib import suppress
from typing import Any

import click

from dudo._cli import (
    advice,
    chart,
    exploiting,
    exporting,
    grading,
    matches,
    odds,
    playing,
    plotting,
    reviewing,
    rulecheck,
    solving,
    verifying,
    what_if,
)
from dudo._cli.output import note
from dudo._cli.streams import drop_failed_streams, survive_any_encoding
from dudo._warnings import DudoWarning


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="dudo")
def commands() -> None:
    """Solve Dudo (Perudo, liar's dice) for two to six, ask for advice, or play against the solver.

    A round is written as 2v1: the opener has 2 dice, and the responder has 1. A table of three is
    written as 5v5v4. A bid is written as 3x4, for three fours. A policy is a solved round: a
    strategy for each player, with proved bounds on how far it is from a Nash equilibrium.
    """


for command in (
    solving.solve,
    verifying.verify,
    advice.query,
    reviewing.review,
    what_if.what_if,
    grading.grade,
    exploiting.exploit,
    matches.match,
    exporting.export,
    odds.odds,
    rulecheck.rule_check,
    chart.chart,
    plotting.plot,
    playing.play,
    playing.serve,
):
    commands.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    """Bad input ends with one line and exit status 2."""
    atexit.register(gc.freeze)  # a last collection of numba's objects is a fifth of a query's time
    gc.set_threshold(100_000)  # and those while it loads are a tenth
    # Our matrices are small. On a busy machine, BLAS's waiting threads make them ten times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    survive_any_encoding()
    try:
        with warnings.catch_warnings():
            _print_our_warnings()
            status = _run(arguments)
    finally:
        drop_failed_streams()
    sys.exit(status)


def _run(arguments: list[str] | None) -> int | None:
    try:
        try:
            status: int | None = commands.main(arguments, "dudo", standalone_mode=False)
        except click.exceptions.NoArgsIsHelpError as help_wanted:
            click.echo(help_wanted.format_message())
            status = 0
        if sys.stdout:
            sys.stdout.flush()
        return status
    except click.ClickException as error:
        cause = " ".join(error.format_message().split())
    except click.Abort as abort:
        if not isinstance(abort.__cause__, EOFError):  # which click takes for Ctrl-D at a prompt
            _tell("dudo: interrupted")
            return 130
        cause = f"a file ended too early: {abort.__cause__}"
    except BrokenPipeError:
        return 1
    except OSError as error:
        subject = f"cannot use {error.filename}" if error.filename else "input or output failed"
        cause = f"{subject}: {error.strerror or error}"
    except ValueError as error:
        from dudo.games._internal import DudoError

        if not isinstance(error, DudoError):
            raise
        cause = str(error)
    _tell(f"dudo: {cause}")
    return 2


def _tell(text: str) -> None:
    with suppress(OSError):  # nobody may be listening, and a save may be under way
        note(text)


def _print_our_warnings() -> None:
    usual, told = warnings.showwarning, set()

    def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
        if category is not DudoWarning:
            usual(message, category, *rest, **named)
        elif str(message) not in told:  # one command may look a file up many times
            told.add(str(message))
            _tell(str(message))

    warnings.simplefilter("always", DudoWarning)
    warnings.showwarning = show
