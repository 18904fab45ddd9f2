"""`dudo play` and `dudo serve`."""

import re
from pathlib import Path

import click

from dudo._cli.options import PATH, game_options, variant
from dudo._cli.output import announce_compiling
from dudo._cli.players import choose_opponent, print_fit


@click.command()
@click.argument("start", nargs=-1)
@click.option("--players", type=int, help="Play at a table of this many, you included: 2 to 6.")
@click.option(
    "--solver-opens",
    is_flag=True,
    help="Let the solver open. It then has the first number of dice in START.",
)
@click.option(
    "--seed", type=int, help="The same seed gives the same rolls, and the same play by the solver."
)
@click.option(
    "--save", type=PATH, help="Write the match to this record, after any that it holds already."
)
@click.option(
    "--opponent",
    metavar="PLAYER",
    help="Practise against a built-in player, such as bluffer, or a model of the other player in "
    "a record of matches. dudo grade --help lists the players.",
)
@game_options
def play(
    start: tuple[str, ...],
    players: int | None,
    solver_opens: bool,
    seed: int | None,
    save: Path | None,
    opponent: str | None,
    rules: str | None,
    sides: int | None,
) -> None:
    """Play a match against the solver, or against a built-in player.

    START gives the dice that the players begin with, the opener's first. The default is 5v5.
    Three or more numbers, as in 5v5v4, make a table. There the bot's play is only an estimate.
    """
    from dudo._cli.terminal import play_match
    from dudo._match.chain import rounds_from
    from dudo._play.record_file import RecordFile
    from dudo._play.session import Computer, Session
    from dudo._policy import store
    from dudo.games._internal import Round, Table, parse_rules

    dice = _starting_dice(" ".join(start), players)
    chosen = None if opponent is None else choose_opponent(opponent, rules, sides)
    rule_set, faces = variant(rules, sides)
    first = Round(parse_rules(rule_set), dice, faces)
    if first.seats == 2:
        for round in rounds_from(first):
            store.find(round, for_match=True)  # refuses a wrong file now, and not in mid-match
    # The person is player 0, and moves second if the solver opens.
    table = Table.starting(first, first.seats - 1 if solver_opens else 0)
    file = RecordFile(save) if save else None
    if chosen:
        print_fit(chosen)
        click.echo(f"You are playing {chosen.title}. Hints and grades are for that player.")
    play_match(Session(table, Computer(seed, chosen.name if chosen else None)), file)


def _starting_dice(start: str, players: int | None) -> tuple[int, ...]:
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


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--allow-host",
    multiple=True,
    help="A further host name by which browsers may reach the server.",
)
@game_options
def serve(
    port: int, host: str, allow_host: tuple[str, ...], rules: str | None, sides: int | None
) -> None:
    """Learn, play, train and get advice in the browser."""
    from dudo.games._internal import checked_sides, parse_rules

    rule_set, faces = variant(rules, sides)
    game = parse_rules(rule_set), checked_sides(faces)
    try:
        from dudo._web.server import listen, run
    except ModuleNotFoundError as error:
        raise click.UsageError("dudo serve needs the web extra: install 'dudo[web]'") from error
    from dudo._solving.slices import compile_kernels

    with listen(host, port) as socket:
        for players in 2, 3:  # now, so that no page waits for it in silence
            announce_compiling(players)
            compile_kernels(for_table=players > 2)
        name = f"[{host}]" if ":" in host else host
        click.echo(f"Serving on http://{name}:{socket.getsockname()[1]}/ until Ctrl-C")
        run(socket, *game, [host, *allow_host])
