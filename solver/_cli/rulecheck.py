"""`dudo rule-check`."""

from textwrap import fill

import click

from dudo._cli.options import game_options, json_option, round_from
from dudo._cli.output import note, print_json, print_table


@click.command("rule-check")
@click.argument("matchups", nargs=-1)
@click.option("--recompute", is_flag=True, help="Work it out afresh from the stored policies.")
@game_options
@json_option
def rule_check(
    matchups: tuple[str, ...], recompute: bool, rules: str | None, sides: int | None, as_json: bool
) -> None:
    """Put the rule "bid the average" to the test.

    It covers every solved round, or the MATCHUPS given.
    """
    from dudo._match.chain import every_round
    from dudo._policy import store
    from dudo._rulecheck import check, report

    largest = round_from("5v5", rules, sides)
    rounds = [round_from(matchup, rules, sides) for matchup in matchups]
    if recompute or largest != round_from("5v5", None, None):
        rounds = (
            rounds
            or [r for r in every_round(largest) if store.find(r)]
            or [largest.with_dice(1, 1)]
        )
        results = check.check_all([store.stored(round) for round in rounds], note)
    else:
        results = check.shipped()
        if rounds:
            results["rounds"] = {str(round): results["rounds"][str(round)] for round in rounds}
    verdicts = report.verdicts(results)
    if as_json:
        print_json(results | {"verdicts": [verdict._asdict() for verdict in verdicts]})
        return
    for number, verdict in enumerate(verdicts, start=1):
        click.secho(f"{number}. {verdict.question} {verdict.answer}", bold=True)
        click.echo(
            fill(
                f"{verdict.evidence} {verdict.caveat}",
                96,
                initial_indent="   ",
                subsequent_indent="   ",
            )
        )
        click.echo()
    print_table(*report.table(results), tight=True)
    click.echo("\n" + fill(report.LEGEND, 96))
