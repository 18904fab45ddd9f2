"""The PLAYER that several commands take: a name, a policy's file or a record."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from dudo._cli.options import PATH, open_policy, round_from
from dudo._cli.output import note, print_table
from dudo._display import counted

if TYPE_CHECKING:
    from dudo._agents.agent import Agent
    from dudo._agents.fitting import Fit

PLAYER_HELP = """PLAYER is a built-in player (average-rule, casual, honest, bluffer, calls-early or
never-calls), a person's habits (opens-below=2,bluffs=0.15,calls-at=1.25), a policy's file, or a
record of matches, whose other player is then modelled. ROUND is 5v5 by default, or a policy's own.
"""

mine_option = click.option(
    "--mine", is_flag=True, help="From a record, model your own play and not the other player's."
)
opponent_option = click.option(
    "--opponent",
    metavar="PLAYER",
    help="Lean on the habits of a built-in player, such as casual, or of the other player in a "
    "record of matches. dudo grade --help lists the players.",
)


class ChosenPlayer(NamedTuple):
    name: str
    agent: "Agent"
    fit: "Fit | None" = None

    @property
    def title(self) -> str:
        """The name, for people to read."""
        return str(getattr(self.agent, "title", self.name))

    def report(self) -> dict[str, Any]:
        """The fields that both commands put in their JSON, which has no infinity."""
        found: dict[str, Any] = {"player": self.name, "matchup": str(self.agent.round)}
        if fit := self.fit:
            fields = "moves", "unexplained", "description"
            found["fit"] = {name: getattr(fit, name) for name in fields}
            for name, (value, lower, upper, _) in fit.habits.items():
                figures = {"value": value, "lower": lower, "upper": upper}
                found["fit"][name] = {k: v if v < math.inf else None for k, v in figures.items()}
        return found


def choose_player(
    player: str, matchup: str, rules: str | None, sides: int | None, mine: bool = False
) -> ChosenPlayer:
    from dudo._agents.adapters import agents_for
    from dudo._agents.names import built_in
    from dudo._agents.players import fitted_player, is_record
    from dudo.games._internal import DudoError, is_matchup

    path = PATH.convert(player, None, None)
    is_file = is_record(str(path) if player.startswith("~") else player)
    if is_file and not _is_policy(path):
        agent, found = fitted_player(path, matchup or "5v5", rules, sides, mine, note)
        return ChosenPlayer(agent.name, agent, found)
    if mine:
        raise DudoError(f"--mine is for a record of matches, which {player} is not")
    if is_file or is_matchup(player):
        policy = open_policy(player if is_matchup(player) else path, rules, sides)
        return ChosenPlayer(path.name, agents_for([policy], matchup or None, rules, sides)[0])
    agent = built_in(player, round_from(matchup or "5v5", rules, sides))
    return ChosenPlayer(agent.name, agent)


def choose_opponent(player: str, rules: str | None, sides: int | None) -> ChosenPlayer:
    """A player whose name serves for every round of a match."""
    from dudo._agents.agent import StoredAgent

    chosen = choose_player(player, "", rules, sides)
    if isinstance(chosen.agent, StoredAgent):
        raise click.UsageError(
            f"{player} is a policy for one round, and cannot play a match: name a built-in "
            "player or a record"
        )
    return chosen


def _is_policy(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4" or path.suffix == ".dudo"


def print_fit(player: ChosenPlayer) -> None:
    if not (fit := player.fit):
        return
    labels = {
        "opens_below": ("opens this many dice below the average", "{:.1f}"),
        "bluffs": ("bluffs in this share of bids", "{:.0%}"),
        "calls_at": ("challenges from this many dice above it", "{:.1f}"),
        "jumps": ("jumps in this share of raises", "{:.0%}"),
    }
    rows = []
    for habit, (label, form) in labels.items():
        figures = fit.habits[habit][:3]
        value, lower, upper = (form.format(f) if f < math.inf else "never" for f in figures)
        rows.append([label, value, f"{lower} to {upper}"])
    click.echo(f"A model of the player, from {counted(fit.moves, 'move')}:")
    for sentence in fit.description:
        click.echo(f"  {sentence}")
    click.echo()
    print_table(["habit", "fit", "90% sure within"], rows)
    if fit.unexplained:
        click.echo(
            f"The model never calls calza, so it leaves out {fit.unexplained:,} of the moves."
        )
    click.echo("What follows holds for the model. The person may play otherwise.\n")
