"""`dudo review`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dudo._cli.grades import print_grades, print_reading, print_summary
from dudo._cli.options import (
    PATH,
    against_option,
    effort_option,
    game_options,
    json_option,
    policy_for_hand,
    policy_option,
    variant,
)
from dudo._cli.output import announce_compiling, note, print_json
from dudo._cli.players import choose_opponent, opponent_option
from dudo._cli.quick import solve_if_needed

if TYPE_CHECKING:
    from dudo._play.match_review import ReviewedRound
    from dudo.games._internal import Record, State

SEAT_NUMBERS = {"opener": 0, "responder": 1} | {str(seat): seat for seat in range(6)}


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option(
    "--skip-bad-lines", is_flag=True, help="List a record's bad lines, and grade the rest."
)
@click.option("--hand", help="Your dice, as in 1,4,4.")
@against_option
@click.option("--palifico", is_flag=True, help="At a table: it was a palifico round.")
@click.option("--bids", help='The moves of all the players: "1x6 2x3 dudo".')
@click.option(
    "--seat",
    type=click.Choice([*SEAT_NUMBERS], case_sensitive=False),
    help="How many players bid before your first turn: 0 for the opener.",
)
@opponent_option
@effort_option
@policy_option
@game_options
@json_option
def review(
    file: Path | None,
    skip_bad_lines: bool,
    hand: str | None,
    others: tuple[int, ...] | None,
    palifico: bool,
    bids: str | None,
    seat: str | None,
    opponent: str | None,
    effort: float,
    policy: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Grade your moves in whole matches, or in one round.

    FILE is a record, from dudo play --save, typed from memory or kept in a spreadsheet, with one
    round a line:

    \b
        12446 vs 5 dice, I opened: 2x4 3x4 dudo
        1336 vs 24456, I opened: 2x3 3x2 3x3 dudo

    For one round, give --hand, --against, --seat and --bids instead. Each move's chance of winning
    is compared with that of the advised move, judging only by what you knew at the time.
    """
    needed = {"--hand": hand, "--bids": bids, "--seat": seat}
    against = None if opponent is None else choose_opponent(opponent, rules, sides).name
    if file:
        optional = {"--against": others, "--policy": policy, "--palifico": palifico or None}
        for name, value in (needed | optional).items():
            if value is not None:
                raise click.UsageError(f"{name} is for one round: leave out either it or {file}")
        _review_record(file, skip_bad_lines, against, effort, rules, sides, as_json)
        return
    if hand is None or bids is None or seat is None:
        missing = ", ".join(name for name, value in needed.items() if value is None)
        raise click.UsageError(f"name a record's file, or for one round give {missing}")
    if skip_bad_lines:
        raise click.UsageError("--skip-bad-lines is for a record's file")
    number, players = SEAT_NUMBERS[seat], 1 + len(others or [1])
    if number >= players:
        raise click.UsageError(f"{players} players have the seats 0 to {players - 1}, not {seat}")

    if others and (players > 2 or palifico):
        from dudo.games._internal import parse_rules, parse_table_round

        if policy:
            raise click.UsageError("a table takes no --policy: its moves are graded by a re-solve")
        name, faces = variant(rules, sides)
        state = parse_table_round(hand, others, number, bids, parse_rules(name), faces, palifico)
        (reviewed,) = _reviewed([state], against, effort)
        grades = reviewed.grades
        title = f"{state.round.title}: the chances are of winning the match."
        game = {"matchup": str(state.round), "stakes": "match"}
    elif palifico:
        raise click.UsageError("say how many dice the others have, as in --against 5,5,4")
    else:
        from dudo._play.review import review as grade
        from dudo._policy.policy import profile_of

        solved = policy_for_hand(policy, hand, others[0] if others else None, number, rules, sides)
        announce_compiling()
        profile = profile_of(solved)
        grades = grade(solved, number, hand, bids, effort=effort, opponent=against)
        title = (
            f"{profile.title}: the chances are of winning the whole match."
            if profile.for_match
            else ""
        )
        game = {"matchup": solved.matchup, "stakes": profile.stakes_name}
    if as_json:
        print_json(game | {"seat": number, "against": against, "moves": [*map(asdict, grades)]})
        return
    if title:
        click.echo(title)
    _print_opponent(against)
    print_grades(grades)


def _print_opponent(name: str | None) -> None:
    from dudo._policy.exploited import title_of

    if name:
        click.echo(f"The grades are for play against {title_of(name)}.")


def _review_record(
    file: Path,
    skipping: bool,
    against: str | None,
    effort: float,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    from dudo.games._internal import DudoError, read_record

    record = read_record(file, rules, sides, skipping)
    for remark in record.skipped:
        note(f"Skipped {file}, {remark}")
    for remark in record.doubts:
        note(f"{file}, {remark}")
    if not record.matches:
        raise DudoError(f"{file} has no round that can be read")
    rounds = _reviewed(record.rounds, against, effort)
    if as_json:
        print_json({"against": against} | _report(record, rounds))
    else:
        print_reading(record)
        _print_opponent(against)
        print_summary(rounds)


def _reviewed(
    states: Sequence["State"], against: str | None, effort: float
) -> list["ReviewedRound"]:
    from dudo._advice.advise import checked_effort
    from dudo._cli.progress import status_line
    from dudo._play.match_review import decisions_in, review_rounds

    checked_effort(effort)
    for round in dict.fromkeys(state.round for state in states if decisions_in(state)):
        if round.seats == 2:
            solve_if_needed(round, for_match=True)
    announce_compiling(max(state.round.seats for state in states))
    with status_line() as show:
        return review_rounds(
            states,
            effort,
            against,
            lambda done, total: show(f"Graded {done} of {total} positions."),
        )


def _report(record: "Record", rounds: Sequence["ReviewedRound"]) -> dict[str, Any]:
    from dudo._play.match_review import mistakes

    return {
        "given_up": sum(each.given_up for each in rounds),
        "mistakes": [{"round": each.number} | asdict(move) for each, move in mistakes(rounds)],
        "rounds": [*map(_round_report, rounds)],
        "skipped": [remark._asdict() for remark in record.skipped],
    }


def _round_report(reviewed: "ReviewedRound") -> dict[str, Any]:
    from dudo.games._internal import ME

    state, round = reviewed.state, reviewed.state.round
    return {
        "round": reviewed.number,
        "matchup": str(round),
        "stakes": "match" if round.seats > 2 or round.rules.margin_stakes else "winner-takes-all",
        "seat": state.table.seat(ME) if state.table.dice[ME] else None,
        "hand": state.hand(ME),
        "given_up": reviewed.given_up,
        "moves": [*map(asdict, reviewed.grades)],
    }
