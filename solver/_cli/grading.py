"""`dudo grade`."""

import click

from dudo._cli.options import game_options, json_option
from dudo._cli.output import format_bounds, percent, print_json, print_table
from dudo._cli.players import PLAYER_HELP, choose_player, mine_option, print_fit


@click.command(epilog=PLAYER_HELP)
@click.argument("player")
@click.argument("matchup", metavar="[ROUND]", nargs=-1)
@click.option(
    "--time",
    "seconds",
    type=float,
    default=60,
    show_default=True,
    help="Search for at most this many seconds.",
)
@click.option("--calls", type=int, help="Ask the player about at most this many positions.")
@mine_option
@game_options
@json_option
def grade(
    player: str,
    matchup: tuple[str, ...],
    seconds: float,
    calls: int | None,
    mine: bool,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Measure how much a player loses to an opponent who knows its habits.

    That is its exploitability, which is 0 for perfect play. Where the search cannot finish, it
    gives proved bounds.
    """
    from dudo._agents.agent import StoredAgent
    from dudo._cli.progress import announce_compiling, status_line
    from dudo._evaluation.best_response import BestResponse, best_response

    chosen = choose_player(player, " ".join(matchup), rules, sides, mine)
    if not as_json:
        print_fit(chosen)
    if isinstance(chosen.agent, StoredAgent):
        announce_compiling()

    def progress(found: BestResponse) -> None:
        show(f"{found.calls:,} positions  exploitability {ends(found)}")

    def ends(found: BestResponse) -> str:
        return format_bounds(found.exploitability, found.exploitability_at_most, 4)

    with status_line() as show:
        graded = best_response(chosen.agent, seconds=seconds, calls=calls, callback=progress)
    if as_json:
        fields = "bounds", "exploitability", "exploitability_at_most", "exact", "calls"
        print_json(chosen.report() | {name: getattr(graded, name) for name in fields})
        return
    click.echo(f"{chosen.title} in {chosen.agent.round.title}")
    against = "a best response" if graded.exact else "the best response found"
    rows = [["opener", percent(graded.bounds[0])], ["responder", percent(1 - graded.bounds[1])]]
    print_table(["as", f"wins against {against}"], rows)
    if graded.exact:
        click.echo(f"Its exploitability is {graded.exploitability:.4g}.")
    else:
        click.echo(
            f"Its exploitability is proved to lie within {ends(graded)}, after "
            f"{graded.calls:,} positions. More --time may narrow that."
        )
