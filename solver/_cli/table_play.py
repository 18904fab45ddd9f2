"""`dudo play` at a table of three to six."""

import re
from typing import TYPE_CHECKING

import click

from dudo._cli.advice import print_advice
from dudo._cli.options import variant
from dudo._cli.prompt import ask_for_move
from dudo._cli.table_advice import announce_compiling_table, print_table_advice

if TYPE_CHECKING:
    from dudo._play.table import LiveTable


def starting_dice(start: str, players: int | None) -> tuple[int, ...]:
    """Each player's, from the opener on."""
    from dudo.games._internal import MAX_DICE, checked_players, parse_dice_counts

    if re.fullmatch("[0-9]", start):
        raise click.UsageError(
            f"{start!r} is no matchup: write the dice as in 2v1, or the players as in --players 4"
        )
    seats = 2 if players is None else checked_players(players)
    dice = parse_dice_counts(start) if start else (MAX_DICE,) * seats
    if players not in (None, len(dice)):
        example = "v".join([str(MAX_DICE)] * seats)
        raise click.UsageError(f"give the dice of all {players} players, as in {example}, or none")
    return dice


def play_at_table(
    dice: tuple[int, ...],
    bot_opens: bool,
    opponent: str | None,
    seed: int | None,
    rules: str | None,
    sides: int | None,
) -> None:
    """`dice` start with the opener's. The person opens, or else moves second."""
    from dudo._play.table import LiveTable
    from dudo.games._internal import Round, Table, parse_rules

    name, faces = variant(rules, sides)
    start = Table.starting(Round(parse_rules(name), dice, faces), -bot_opens % len(dice))
    table = LiveTable(start, [opponent] * (len(dice) - 1), seed)
    announce_compiling_table()
    if opponent:
        click.echo(f"The others play as {opponent}. Hints assume that they play as the bot does.")
    click.echo(f"Type a bid such as 3x4, or dudo, {'calza, ' * start.rules.calza}hint or quit.")
    while _play_round(table):
        if table.ending:
            click.echo(f"\n{table.ending}")
            return
        table.next_round()
    click.echo("You left the match.")


def _play_round(table: "LiveTable") -> bool:
    """Returns whether the round was played out."""
    from dudo.games._internal import Call, format_hand

    _introduce(table)
    while not table.record.over:
        if reply := table.reply():
            if reply[1] is not Call.PASS:
                click.echo(f"{table.name(reply[0])}: {reply[1]}")
        elif not _ask(table):
            return False
    players = sorted(table.record.table.players)
    hands = (f"{table.name(each)} had {format_hand(table.record.hand(each))}." for each in players)
    click.echo(f"{' '.join(hands)}\n{table.outcome}")
    return True


def _introduce(table: "LiveTable") -> None:
    from dudo._cli.progress import announce_compiling
    from dudo._cli.quick import solve_if_needed
    from dudo._play.table import PERSON
    from dudo.games._internal import format_hand

    now = table.record.table
    if now.round.seats == 2:
        solve_if_needed(now.round, for_match=True)
        announce_compiling()
    counts = ", ".join(f"{table.name(each)}: {now.dice[each]}" for each in sorted(now.players))
    click.echo(f"\n{sum(now.dice)} dice are in play ({counts}).")
    click.echo(f"You hold {format_hand(table.record.hand(PERSON))}.")
    if now.palifico:
        click.echo("Palifico: nothing is wild, and only the quantity may rise.")
    elif now.round.rules_in_force.wild != now.rules.wild:
        click.echo("A player is down to one die, so nothing is wild.")


def _ask(table: "LiveTable") -> bool:
    from dudo._multiplayer.advice import TableAdvice

    def hint() -> None:
        advice = table.hint()
        print_table_advice(advice) if isinstance(advice, TableAdvice) else print_advice(advice)

    if table.record.bidding.out_of_turn:
        prompt = "You (calza, or Enter to pass): "
        return ask_for_move(prompt, lambda text: table.play(text or "pass"), hint)
    return ask_for_move("You: ", table.play, hint)
