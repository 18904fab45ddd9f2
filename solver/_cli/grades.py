"""How graded moves are printed: for one round, and as the summary of whole matches."""

from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING

import click

from dudo._cli.output import WIDTH, print_table
from dudo._display import counted, percent

if TYPE_CHECKING:
    from dudo._advice.grade import Grade
    from dudo._play.match_review import ReviewedRound
    from dudo.games._internal import Record

_MOVE_HEADERS = ["after", "you", "wins", "advised", "wins", "given up", "grade", "source"]


def _move_cells(grade: "Grade") -> list[str]:
    win, best_win, given_up = (
        percent(chance, grade.uncertainty, grade.stake)
        for chance in (grade.win, grade.best_win, grade.given_up)
    )
    after = grade.after[-1] if grade.after else "(opening)"
    return [after, grade.action, win, grade.best, best_win, given_up, grade.verdict, grade.source]


def print_grades(grades: "Sequence[Grade]") -> None:
    from dudo._play.review_words import doubt_of

    if not grades:
        click.echo("You made no move.")
        return
    print_table(_MOVE_HEADERS, map(_move_cells, grades), tight=True)
    for grade in grades:
        _print_reason(_move(grade), grade)
    if doubt := doubt_of(grades):
        click.echo(doubt)


def _move(grade: "Grade") -> str:
    return f"{grade.action} after {grade.after[-1]}" if grade.after else f"{grade.action} to open"


def _print_reason(label: str, grade: "Grade") -> None:
    click.echo(fill(f"{label}: {grade.reason}", WIDTH, subsequent_indent="  "))


def print_summary(rounds: "Sequence[ReviewedRound]") -> None:
    from dudo._play.match_review import WORST_SHOWN, mistakes
    from dudo._play.review_words import summary
    from dudo.games._internal import ME, format_hand

    click.echo(summary(rounds))
    if not (found := mistakes(rounds)):
        return
    shown = f", the worst {WORST_SHOWN}" if len(found) > WORST_SHOWN else ", the worst first"
    click.echo(f"You made {counted(len(found), 'mistake')}{shown if len(found) > 1 else ''}:")
    rows = [
        [
            f"{each.number} ({each.state.round})",
            format_hand(each.state.hand(ME)),
            *_move_cells(grade),
        ]
        for each, grade in found[:WORST_SHOWN]
    ]
    print_table(["round", "hand", *_MOVE_HEADERS], rows, tight=True)
    for each, grade in found[:WORST_SHOWN]:
        _print_reason(f"Round {each.number}, {_move(grade)}", grade)


def print_reading(record: "Record") -> None:
    """What was read of a record, so that a slip shows."""
    from dudo._play.review_words import matches_read

    for words in matches_read(record):
        click.echo(fill(words, WIDTH, subsequent_indent="  "))
    if record.skipped:
        click.echo(f"{counted(len(record.skipped), 'bad line')} skipped.")
    click.echo()
