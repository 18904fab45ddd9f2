"""The command line. Each command imports the library only when it runs, so that --help is quick."""

import sys

import click

from dudo._cli import advice, exporting, matches, odds, playing, plotting, rulecheck, solving
from dudo._cli.output import note


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="dudo")
def commands() -> None:
    """Certified equilibria of two-player Dudo (Perudo, liar's dice)."""


for command in (
    solving.solve,
    solving.verify,
    advice.query,
    advice.review,
    matches.match,
    exporting.export,
    odds.odds,
    rulecheck.rule_check,
    plotting.plot,
    playing.play,
    playing.serve,
):
    commands.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    """Bad input ends with one line and exit status 2."""
    try:
        status = commands.main(arguments, "dudo", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as help_wanted:
        click.echo(help_wanted.format_message())
        status = 0
    except click.ClickException as error:
        note(f"dudo: {' '.join(error.format_message().split())}")
        status = 2
    except click.Abort:
        note("dudo: interrupted")
        status = 130
    except ValueError as error:
        from dudo.games._rules import DudoError

        if not isinstance(error, DudoError):
            raise
        note(f"dudo: {error}")
        status = 2
    sys.exit(status)
