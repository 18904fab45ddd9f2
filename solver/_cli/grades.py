"""How graded moves are printed: for one round, and as the summary of whole matches."""

from collections.abc import Iterable, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

import click

from dudo._bounds import ROUGH_GAP, name_by_gap
from dudo._cli.advice import WIDTH
from dudo._cli.output import percent, print_table
from dudo._display import ROUGH

if TYPE_CHECKING:
    from dudo._advice.grade import Grade
    from dudo._play.match_review import ReviewedRound
    from dudo.games._internal import Record

WORST_SHOWN = 10

_MOVE_HEADERS = ["after", "you", "wins", "advised", "wins", "given up", "grade", "source"]


def _move_cells(grade: "Grade") -> list[str]:
    win, best_win, given_up = (
        percent(chance, grade.uncertainty, grade.stake)
        for chance in (grade.win, grade.best_win, grade.given_up)
    )
    after = grade.after[-1] if grade.after else "(opening)"
    return [after, grade.action, win, grade.best, best_win, given_up, grade.verdict, grade.source]


def print_grades(grades: "Sequence[Grade]") -> None:
    if not grades:
        click.echo("You made no move.")
        return
    print_table(_MOVE_HEADERS, map(_move_cells, grades), tight=True)
    for grade in grades:
        _print_reason(_move(grade), grade)
    _note_rough(grades)


def _move(grade: "Grade") -> str:
    return f"{grade.action} after {grade.after[-1]}" if grade.after else f"{grade.action} to open"


def _print_reason(label: str, grade: "Grade") -> None:
    click.echo(fill(f"{label}: {grade.reason}", WIDTH, subsequent_indent="  "))


def _note_rough(grades: "Iterable[Grade]") -> None:
    if (gap := max(grade.gap or 0 for grade in grades)) > ROUGH_GAP:
        click.echo(f"These grades rest on {name_by_gap(gap)}, so they may be wrong.")


def print_summary(rounds: "Sequence[ReviewedRound]") -> None:
    from dudo._play.match_review import mistakes
    from dudo.games._internal import ME, format_hand

    moves = sum(len(each.grades) for each in rounds)
    if not moves:
        click.echo("You made no move.")
        return
    digits = int(all(grade.uncertainty < ROUGH for each in rounds for grade in each.grades))
    click.echo(
        f"In {_counted(moves, 'move')} over {_counted(len(rounds), 'round')} you gave up "
        f"{100 * sum(each.given_up for each in rounds):.{digits}f} points in all.\n"
        f"{_what_a_point_is(rounds)}"
    )
    _note_rough(grade for each in rounds for grade in each.grades)
    found = mistakes(rounds)
    if not found:
        click.echo("You made no mistake.")
        return
    shown = f", the worst {WORST_SHOWN}" if len(found) > WORST_SHOWN else ", the worst first"
    click.echo(f"You made {_counted(len(found), 'mistake')}{shown if len(found) > 1 else ''}:")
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


def _what_a_point_is(rounds: "Sequence[ReviewedRound]") -> str:
    played = {each.state.round for each in rounds if each.grades}
    prizes = {
        "match" if each.rules.margin_stakes else "round" for each in played if each.seats == 2
    }
    for_two = f"a 1% chance of winning a {' or '.join(sorted(prizes))}"
    if all(each.seats == 2 for each in played):
        return f"A point is {for_two}."
    at_table = "At a table, a point is as bad as a 1% chance of losing a die"
    chances = "The chances shown there are of winning the match."
    return (
        f"{at_table}. {chances}\nWith two left, it is {for_two}."
        if prizes
        else f"{at_table}. {chances}"
    )


def print_reading(record: "Record") -> None:
    """What was read of a record, so that a slip shows."""
    from dudo.games._internal import ME

    number = 1
    for states, names in zip(record.matches, record.names, strict=True):
        first, last = states[0].table, number + len(states) - 1
        rounds = f"Round {number}" if last == number else f"Rounds {number} to {last}"
        sides = "" if first.sides == 6 else f" with {first.sides} sides"
        hands = ("".join(map(str, state.hand(ME))) or "?" for state in states)
        text = (
            f"{rounds}: {_players(names)}, {first.rules.name}{sides}. Your hands: {' '.join(hands)}"
        )
        click.echo(fill(text, WIDTH, subsequent_indent="  "))
        number = last + 1
    if record.skipped:
        click.echo(f"{_counted(len(record.skipped), 'bad line')} skipped.")
    click.echo()


def _players(names: Sequence[str]) -> str:
    own, *others = names
    you, named = f"you ({own})" if own else "you", [name for name in others if name]
    if unnamed := len(others) - len(named):
        named.append(_counted(unnamed, "other player"))
    return f"{you} against {', '.join(named)}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
