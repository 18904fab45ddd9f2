"""`dudo grade`."""

from typing import TYPE_CHECKING

import click

from dudo._bounds import format_bounds, name_by_gap
from dudo._cli.options import game_options, json_option, time_option
from dudo._cli.output import announce_compiling, print_json, print_table
from dudo._cli.players import PLAYER_HELP, choose_player, mine_option, print_fit
from dudo._display import percent

if TYPE_CHECKING:
    from dudo._evaluation.leaks import Leak

SHOWN_LEAKS = 5


@click.command(epilog=PLAYER_HELP)
@click.argument("player")
@click.argument("matchup", metavar="[ROUND]", nargs=-1)
@time_option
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
    gives proved bounds. It also lists the decisions that cost the player most.
    """
    from dudo._agents.agent import StoredAgent
    from dudo._cli.progress import status_line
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
        report = chosen.report() | {name: getattr(graded, name) for name in fields}
        leaks = [leak._asdict() for leak in graded.leaks]
        print_json(report | {"policy_gap": graded.policy_gap, "leaks": leaks})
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
    if graded.policy_gap is not None:
        click.echo(
            "Where no better counter was found, the figure is the most that the player can win "
            f"against {name_by_gap(graded.policy_gap)}."
        )
    if graded.leaks:
        click.echo("\nIts worst leaks, in percentage points of its chance in that seat:")
    for leak in graded.leaks[:SHOWN_LEAKS]:
        click.echo(f"  {_in_words(leak)}")


def _in_words(leak: "Leak") -> str:
    hand, cost = ",".join(map(str, leak.hand)), f"{100 * leak.cost:.2g}"
    better = "A challenge" if leak.better == "dudo" else leak.better
    if not leak.bids:
        return f"Holding {hand}, it opens {leak.action}. {better} would gain {cost}."
    action = "challenges" if leak.action == "dudo" else f"bids {leak.action}"
    return f"Holding {hand} after {' '.join(leak.bids)}, it {action}. {better} would gain {cost}."
