"""`dudo verify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dudo._bounds import Bounds, Gains, format_bounds, format_gap
from dudo._cli.options import game_options, json_option, open_policy
from dudo._cli.output import (
    announce_compiling,
    bounds_and_gap,
    fraction_text,
    note,
    print_gains,
    print_json,
    print_value,
)

if TYPE_CHECKING:
    from dudo._policy.files import Summary

AGREEMENT = 1e-9  # between recorded and recomputed bounds


@click.command()
@click.argument("source", nargs=-1, required=True)
@game_options
@json_option
def verify(source: tuple[str, ...], rules: str | None, sides: int | None, as_json: bool) -> int:
    """Check a policy's bounds with exact best responses, and any proof of its exact value.

    SOURCE is a policy file, or a round such as 2v2 or 5v5v5. The exit status is 1 if the file
    claims figures other than the true ones, or holds a false proof.
    """
    from dudo._policy.policy import profile_of, summarise

    name = " ".join(source)
    policy = open_policy(name, rules, sides)
    summary = summarise(policy)
    announce_compiling(summary.round.seats)
    if isinstance(proved := policy.verify(), Gains):
        return _report_table(summary, proved, as_json)
    lower, upper = proved
    agrees = max(abs(lower - policy.bounds[0]), abs(upper - policy.bounds[1])) < AGREEMENT
    value, mark = policy.value, summary.exploited
    false_proof = value is None and profile_of(policy).proof is not None
    in_match = _proven_in_match(summary, (lower, upper), Path(name)) if summary.for_match else None
    if as_json:
        print_json(
            {"matchup": policy.matchup, "lower": lower, "upper": upper, "gap": upper - lower}
            | {"agrees": agrees and not false_proof, "stakes": summary.stakes_name}
            | {"value": fraction_text(value), "exploits": mark and mark.player}
            | {"match": in_match and {"lower": in_match[0], "upper": in_match[1]}}
        )
    else:
        verdict = "as the file says" if agrees else "NOT what the file says"
        click.echo(f"{summary.title}: the opener wins {bounds_and_gap(lower, upper)}, {verdict}.")
        print_value(value)
        if mark:
            click.echo("It is made to beat that player, and is no equilibrium of the round.")
        if in_match == (lower, upper):
            click.echo("The stored smaller rounds prove the stakes that the file assumes.")
        elif in_match:
            click.echo(
                "The stored smaller rounds are missing or too rough to prove the stakes that the "
                f"file assumes, so for the match it proves only {bounds_and_gap(*in_match)}."
            )
    if not agrees:
        note(f"dudo: the file claims {format_bounds(*policy.bounds)}, which is not its true bound")
    if false_proof:
        note("dudo: the file holds a proof of an exact value, which proves nothing of its game")
    return 0 if agrees and not false_proof else 1


def _report_table(summary: "Summary", proved: Gains, as_json: bool) -> int:
    import numpy as np

    agrees = bool(np.allclose(proved, summary.certificate, rtol=0, atol=AGREEMENT))
    if as_json:
        report = {"matchup": str(summary.round), **proved._asdict(), "gap": proved.gap}
        print_json(report | {"agrees": agrees})
    else:
        verdict = "as the file says" if agrees else "NOT what the file says"
        click.echo(f"{summary.title}: the gap is {format_gap(proved.gap)}, {verdict}.")
        print_gains(summary.round, proved)
    if not agrees:
        note("dudo: the values and gains that the file claims are not its true ones")
    return 0 if agrees else 1


def _proven_in_match(summary: "Summary", bounds: Bounds, file: Path) -> Bounds:
    from dudo._policy.stakes import proven_bounds
    from dudo._policy.store import implied_stakes

    return proven_bounds(bounds, summary.stakes, implied_stakes(summary.round, file.parent))
