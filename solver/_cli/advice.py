"""`dudo query`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dudo._cli.options import (
    effort_option,
    game_options,
    hand_option,
    json_option,
    policy_for_hand,
    policy_option,
    round_for_hand,
)
from dudo._cli.output import percent, print_json, print_table
from dudo._cli.table_advice import ALTERNATIVES, COUNTS, query_table
from dudo._display import points

if TYPE_CHECKING:
    from dudo._advice.advise import Advice


@click.command()
@hand_option
@click.option(
    "--against",
    "others",
    type=COUNTS,
    help="How many dice the opponent has. At a table, each player's from the next on: 5,5,4.",
)
@click.option("--palifico", is_flag=True, help="At a table: this is a palifico round.")
@click.option("--bids", default="", help='The bids so far, the opener\'s first: "1x6 2x3".')
@click.option("--all", "every", is_flag=True, help="List every legal action.")
@effort_option
@policy_option
@game_options
@json_option
def query(
    hand: str,
    others: tuple[int, ...] | None,
    palifico: bool,
    bids: str,
    every: bool,
    effort: float,
    policy: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Advise the player whose turn it is.

    That is the opener after an even number of bids, and the responder after an odd number. For
    each action, it shows how often to play it and how often it wins. At a table of three to six
    the advice is an estimate, and shows each action's chance of costing a die.
    """
    if palifico or len(others or ()) > 1:
        if policy:
            raise click.UsageError("a table takes no --policy, since a policy is for two players")
        if not others:
            raise click.UsageError("say how many dice the others have, as in --against 5,5,4")
        query_table(hand, others, bids, palifico, every, effort, rules, sides, as_json)
        return
    from dudo._cli.progress import announce_compiling
    from dudo._cli.quick import solve_if_needed
    from dudo._policy.policy import profile_of
    from dudo.games._internal import Bid, format_hand, parse_bids, parse_moves, parse_seat_hand

    against = others[0] if others else None
    seat = sum(isinstance(move, Bid) for move in parse_moves(bids)) % 2
    if not policy:
        round = round_for_hand(hand, against, seat, rules, sides)
        parse_bids(round, bids)  # so that a slip is refused before any solve
        parse_seat_hand(round, seat, hand)

        from dudo._advice.advise import checked_effort

        checked_effort(effort)
        solve_if_needed(round)
    solved = policy_for_hand(policy, hand, against, seat, rules, sides)
    profile = profile_of(solved)
    round = profile.round
    names = [round.action_names[bid] for bid in parse_bids(round, bids)]
    dice = parse_seat_hand(round, seat, hand)

    from dudo._advice.advise import advise

    announce_compiling()
    advice = advise(solved, dice, names, effort=effort)
    if as_json:
        position = {"matchup": solved.matchup, "seat": seat, "hand": dice, "bids": names}
        position |= {"stakes": profile.stakes_name, "gap": solved.gap}
        print_json(position | asdict(advice))
        return
    turn = f"after {' '.join(names)}" if names else "to open"
    click.echo(f"{profile.title}, holding {format_hand(dice)}, {turn}")
    print_advice(advice, every, exploiting=bool(profile.exploited))


def print_advice(advice: "Advice", every: bool = False, exploiting: bool = False) -> None:
    played = sum(option.probability > 0 for option in advice.actions)
    shown = [
        option
        for rank, option in enumerate(advice.actions)
        if every or rank < played + ALTERNATIVES or option.action == "dudo"
    ]
    rough = advice.uncertainty
    rows = [[o.action, percent(o.probability, rough), percent(o.win, rough)] for o in shown]
    print_table(["action", "play it", "wins"], rows)
    if advice.last_bid_true is not None:
        click.echo(f"The last bid is true {percent(advice.last_bid_true, rough)} of the time.")
    if advice.source == "resolved":
        click.echo("Re-solved from this position: the certificate does not cover it.")
    elif exploiting:
        click.echo("Certified: this exploits one player, within its risk. It is no equilibrium.")
    elif rough:
        click.echo("Certified: this is the stored equilibrium, which is safe against any bidding.")
    else:
        click.echo("Certified: this is the stored equilibrium.")
    if advice.against:
        click.echo(f"The chances are against {advice.against}, if you go on following the advice.")
    elif exploiting:
        click.echo("The chances are not against that player: they assume perfect play from here.")
    if rough:
        click.echo(f"The chances are from a re-solve, and may be off by about {points(rough)}.")
