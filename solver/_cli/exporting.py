"""`dudo export`."""

import sys
from pathlib import Path
from typing import TextIO

import click

from dudo._bounds import fields_of
from dudo._cli.options import PATH, game_options, json_option, open_policy
from dudo._cli.output import report_saved


@click.command()
@click.argument("source", nargs=-1, required=True)
@click.option(
    "--bids",
    help='Export only the position after these bids, such as "1x6 2x3". "" is the opening.',
)
@click.option("--out", type=PATH, help="A .csv or .json file, in place of standard output.")
@game_options
@json_option
def export(
    source: tuple[str, ...],
    bids: str | None,
    out: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Write out a policy's probabilities as CSV or JSON.

    SOURCE is a policy file, or a round such as 2v2.
    """
    from dudo._files import is_stream, writing_text
    from dudo._policy import export as writer
    from dudo._policy.policy import profile_of, summarise

    ending = ".json" if as_json else ".csv"
    if out and (out.suffix or not is_stream(out)):
        ending = out.suffix.lower()
    if ending not in (".csv", ".json"):
        raise click.UsageError(f"cannot tell a format from {str(out)!r}: end it in .csv or .json")
    policy = open_policy(" ".join(source), rules, sides)
    profile, proved = profile_of(policy, tables=True), summarise(policy).certificate
    rows = writer.rows_of(profile, bids)
    head = {"matchup": policy.matchup, "rules": policy.rules, "sides": policy.sides}
    head |= {"stakes": profile.stakes_name, "gap": policy.gap}
    head |= fields_of(proved)

    def write(file: TextIO) -> None:
        if ending == ".json":
            writer.write_json(head, rows, file)
        else:
            writer.write_csv(rows, file)

    if out is None:
        write(sys.stdout)
        return
    with writing_text(out) as file:
        write(file)
    report_saved(out, as_json)
