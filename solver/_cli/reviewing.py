"""`dudo review`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dudo._cli.grades import print_grades, print_summary
from dudo._cli.options import (
    COUNTS,
    PATH,
    effort_option,
    game_options,
    json_option,
    policy_for_hand,
    policy_option,
)
from dudo._cli.output import note, print_json
from dudo._cli.quick import solve_if_needed

if TYPE_CHECKING:
    from dudo._play.match_review import ReviewedRound


@click.command()
@click.argument("file", type=PATH, required=False)
@click.option("--hand", help="Your dice, as in 1,4,4.")
@click.option("--against", "others", type=COUNTS, help="How many dice the opponent has.")
@click.option("--bids", help='The moves of both players: "1x6 2x3 dudo".')
@click.option(
    "--seat",
    type=click.Choice(["opener", "responder", "0", "1"], case_sensitive=False),
    help="Which player you were.",
)
@effort_option
@policy_option
@game_options
@json_option
def review(
    file: Path | None,
    hand: str | None,
    others: tuple[int, ...] | None,
    bids: str | None,
    seat: str | None,
    effort: float,
    policy: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Grade your moves in whole matches, or in one round.

    FILE is a record, from dudo play --save or typed from memory, with one round a line:

    \b
        12446 vs 5 dice, I opened: 2x4 3x4 dudo
        1336 vs 24456, I opened: 2x3 3x2 3x3 dudo

    For one round, give --hand, --against, --seat and --bids instead. Each move's chance of winning
    is compared with that of the best advised move, judging only by what you knew at the time.
    """
    if len(others or ()) > 1:
        raise click.UsageError("moves at a table are not graded: dudo query gives advice there")
    against = others[0] if others else None
    needed = {"--hand": hand, "--bids": bids, "--seat": seat}
    if file:
        for name, value in (needed | {"--against": against, "--policy": policy}).items():
            if value is not None:
                raise click.UsageError(f"{name} is for one round: leave out either it or {file}")
        _review_record(file, effort, rules, sides, as_json)
        return
    if hand is None or bids is None or seat is None:
        missing = ", ".join(name for name, value in needed.items() if value is None)
        raise click.UsageError(f"name a record's file, or for one round give {missing}")

    from dudo._cli.progress import announce_compiling
    from dudo._play.review import review as grade
    from dudo._policy.policy import profile_of

    number = int(seat in ("responder", "1"))
    solved = policy_for_hand(policy, hand, against, number, rules, sides)
    announce_compiling()
    profile, grades = profile_of(solved), grade(solved, number, hand, bids, effort=effort)
    if as_json:
        game = {"matchup": solved.matchup, "stakes": profile.stakes_name}
        print_json(game | {"seat": number, "moves": [*map(asdict, grades)]})
        return
    if profile.for_match:
        click.echo(f"{profile.title}: the chances are of winning the whole match.")
    print_grades(grades)


def _review_record(
    file: Path, effort: float, rules: str | None, sides: int | None, as_json: bool
) -> None:
    from dudo.games._internal import read_record

    record = read_record(file, rules, sides)

    from rich.console import Console
    from rich.progress import track

    from dudo._advice.advise import checked_effort
    from dudo._cli.progress import announce_compiling
    from dudo._play.match_review import mistakes, review_round

    checked_effort(effort)
    for doubt in record.doubts:
        note(doubt)
    for round in dict.fromkeys(each.round for each in record.rounds):
        solve_if_needed(round, for_match=True)
    announce_compiling()
    console = Console(stderr=True)
    waiting = track(
        record.rounds, "Grading", console=console, transient=True, disable=not console.is_terminal
    )
    rounds = [review_round(number, each, effort) for number, each in enumerate(waiting, start=1)]
    if not as_json:
        print_summary(rounds)
        return
    print_json(
        {
            "given_up": sum(each.given_up for each in rounds),
            "mistakes": [{"round": each.number} | asdict(move) for each, move in mistakes(rounds)],
            "rounds": [*map(_round_report, rounds)],
        }
    )


def _round_report(reviewed: "ReviewedRound") -> dict[str, Any]:
    from dudo._play.player import match_policy
    from dudo._policy.policy import profile_of

    recorded, round = reviewed.recorded, reviewed.recorded.round
    return {
        "round": reviewed.number,
        "matchup": str(round),
        "stakes": profile_of(match_policy(round)).stakes_name,
        "seat": recorded.seat,
        "hand": recorded.hand,
        "given_up": reviewed.given_up,
        "moves": [*map(asdict, reviewed.grades)],
    }
