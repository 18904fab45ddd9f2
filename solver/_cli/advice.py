"""`dudo query`."""

from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import click

from dudo._cli.options import (
    against_option,
    effort_option,
    game_options,
    hand_option,
    json_option,
    policy_for_hand,
    policy_option,
    round_for_hand,
    variant,
)
from dudo._cli.output import WIDTH, announce_compiling, print_json, print_table
from dudo._cli.players import choose_opponent, opponent_option

if TYPE_CHECKING:
    from dudo._advice.advice import Advice
    from dudo._policy.policy import Policy


@click.command()
@hand_option
@against_option
@click.option("--palifico", is_flag=True, help="At a table: this is a palifico round.")
@click.option("--bids", default="", help='The bids so far, the opener\'s first: "1x6 2x3".')
@click.option(
    "--next",
    "before",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="At a table: N players move before you, so you may only call calza or pass.",
)
@click.option("--all", "every", is_flag=True, help="List every legal action.")
@opponent_option
@effort_option
@policy_option
@game_options
@json_option
def query(
    hand: str,
    others: tuple[int, ...] | None,
    palifico: bool,
    bids: str,
    before: int,
    every: bool,
    opponent: str | None,
    effort: float,
    policy: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Advise the player whose turn it is, and say why.

    For each action, it shows how often to play it and how often it wins. Give every bid of the
    round: their number says who opened. At a table of three to six the advice is an estimate.
    """
    at_table = palifico or before > 0 or len(others or ()) > 1
    if at_table and policy:
        raise click.UsageError("a table takes no --policy: its advice comes from a re-solve")
    if at_table and not others:
        raise click.UsageError("say how many dice the others have, as in --against 5,5,4")
    name = None if opponent is None else choose_opponent(opponent, rules, sides).name

    from dudo.games._internal import (
        format_hand,
        parse_bidding,
        parse_rules,
        parse_seat_hand,
        parse_table_position,
    )

    if at_table and others:
        rule_set, faces = variant(rules, sides)
        bidding, dice = parse_table_position(
            hand, others, bids, parse_rules(rule_set), faces, palifico, before
        )

        from dudo._advice.advise import resolver_for
        from dudo._advice.table import advise_at_table

        round, resolver = bidding.round, resolver_for(effort)
        announce_compiling(round.seats)
        advice = advise_at_table(bidding, dice, resolver, name)
        title = f"{round.title}, {sum(round.dice)} dice"
        report = asdict(advice) | {"against": others, "opponent": name, "palifico": palifico}
    else:
        against = others[0] if others else None
        solved = _policy_for(policy, hand, against, bids, effort, rules, sides)

        from dudo._advice.advise import advise
        from dudo._policy.policy import profile_of

        profile = profile_of(solved)
        title, bidding = profile.title, parse_bidding(profile.round, bids)
        dice = parse_seat_hand(profile.round, bidding.mover, hand)
        announce_compiling()
        advice = advise(solved, dice, bids, effort=effort, opponent=name)
        report = asdict(advice)
        report |= {"matchup": solved.matchup, "stakes": profile.stakes_name, "gap": solved.gap}
        for action in report["actions"]:
            del action["lose"]

    names = [*map(str, bidding.bids)]
    if as_json:
        print_json({"seat": bidding.mover, "hand": dice, "bids": names} | report)
        return
    turn = f"after {' '.join(names)}" if names else "to open"
    click.echo(f"{title}, holding {format_hand(dice)}, {turn}")
    print_advice(advice, every)


def _policy_for(
    file: Path | None,
    hand: str,
    against: int | None,
    bids: str,
    effort: float,
    rules: str | None,
    sides: int | None,
) -> "Policy":
    from dudo._cli.quick import solve_if_needed
    from dudo.games._internal import Bid, parse_bids, parse_moves, parse_seat_hand

    seat = sum(isinstance(move, Bid) for move in parse_moves(bids)) % 2
    if not file:
        round = round_for_hand(hand, against, seat, rules, sides)
        parse_bids(round, bids)  # so that a slip is refused before any solve
        parse_seat_hand(round, seat, hand)

        from dudo._advice.advise import checked_effort

        checked_effort(effort)
        solve_if_needed(round)
    return policy_for_hand(file, hand, against, seat, rules, sides)


def print_advice(advice: "Advice", every: bool = False) -> None:
    from dudo._advice.advice import table_of

    print_table(*table_of(advice, every))
    click.echo(f"{fill(advice.reason, WIDTH)}\n{fill(advice.basis, WIDTH)}")
