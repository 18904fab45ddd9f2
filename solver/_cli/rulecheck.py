"""`dudo rule-check`."""

from collections.abc import Sequence
from shlex import quote
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

from dudo._cli.options import game_options, json_option, open_policy, variant
from dudo._cli.output import announce_compiling, note, print_json, print_table

if TYPE_CHECKING:
    from dudo._policy.policy import Policy
    from dudo._rulecheck.check import Results
    from dudo._rulecheck.findings import Exhibit, Verdict
    from dudo.games._internal import Round


FIRST_ROUNDS = "1v1", "2v2", "3v3"  # checked where nothing is solved yet: they take seconds


@click.command("rule-check")
@click.argument("sources", nargs=-1)
@click.option(
    "--recompute",
    is_flag=True,
    help="Compute the results from the stored policies, instead of reading those that ship.",
)
@game_options
@json_option
def rule_check(
    sources: tuple[str, ...], recompute: bool, rules: str | None, sides: int | None, as_json: bool
) -> None:
    """Test the advice "bid the average".

    The report compares it with the odds and with the Nash equilibria. It covers every solved
    round, or only the SOURCES given: rounds such as 2v2 or 3v3v3, or policy files. A round whose
    policy is missing, or too rough for a verdict, is solved first.

    In --json, "verdicts" answers questions 1 to 6 in words, and "further_verdicts" the rest.
    "odds" has the figures of question 1, and "tables" those of 9 and 10. The others stand under
    "rounds", once for each round:

    \b
    in_play             2: how often the rule's bid is true in self-play
    opening, strongest  3, 6: each opening, followed by a best response
    follower            4: against_worst_enemy is against a best response
    habits              5: what the equilibrium bids in self-play
    challenges, forced  7: when it challenges
    by_face             5, 7: the same, for the wild face and for any other
    wilds               8: each first reply, followed by a best response
    """
    from dudo._rulecheck import check, report

    results = results_for(sources, rules, sides, recompute)
    verdicts, further = report.verdicts(results), report.further_verdicts(results)
    if as_json:
        fields = {"verdicts": verdicts, "further_verdicts": further}
        results["gap"] = check.widest_gap(results) if results["rounds"] else None
        print_json(results | {name: list(map(_as_json, each)) for name, each in fields.items()})
        return
    for paragraph in (*report.summary(results), report.terms(results)):
        _print_paragraph(paragraph)
    for number, verdict in enumerate([*verdicts, *further], start=1):
        click.secho(f"{number}. {verdict.question} {verdict.answer}\n", bold=True)
        _print_paragraph(verdict.evidence)
        if verdict.table:
            _print_table(verdict.table)
        _print_paragraph(verdict.caveat)
    for heading, table in report.tables_by_round(results).items():
        click.secho(f"{heading}, by round\n", bold=True)
        _print_table(table)


def results_for(
    sources: Sequence[str],
    rules: str | None,
    sides: int | None,
    recompute: bool = False,
    second_opinions: bool = True,
) -> "Results":
    """The shipped results if they serve, and otherwise fresh ones."""
    from dudo._match.chain import every_round
    from dudo._policy import store
    from dudo._policy.policy import profile_of
    from dudo._rulecheck import check
    from dudo.games._internal import parse_round

    given = [_from_file(each, rules, sides) for each in sources if not store.names_round(each)]
    game = (given[0].rules, given[0].sides) if given else variant(rules, sides)
    rounds = list(dict.fromkeys(parse_round(s, *game) for s in sources if store.names_round(s)))
    largest, shipped = parse_round("5v5", *game), check.shipped()
    as_shipped = largest == parse_round("5v5")
    known = shipped["rounds"] | shipped["tables"]
    if as_shipped and not (given or recompute) and all(str(round) in known for round in rounds):
        for part in ("rounds", "tables") if rounds else ():
            shipped[part] = {str(r): known[str(r)] for r in rounds if str(r) in shipped[part]}
        return shipped
    if not sources:
        rounds = [round for round in every_round(largest) if store.find(round)]
        rounds = rounds or [parse_round(matchup, *game) for matchup in FIRST_ROUNDS]
    checked = [*rounds, *(profile_of(policy, tables=True).round for policy in given)]
    if len(set(map(str, checked))) < len(checked) or any(
        each != parse_round(str(each), *game) for each in checked
    ):
        raise click.UsageError("one report takes one policy for each round, under the same rules")
    return check.check_all([*map(_solved, rounds), *given], note, second_opinions)


def _from_file(source: str, rules: str | None, sides: int | None) -> "Policy":
    from dudo._policy.policy import profile_of
    from dudo._policy.store import command
    from dudo._rulecheck.check import gap_for_verdict, require_gap

    profile = profile_of(policy := open_policy(source, rules, sides), tables=True)
    if profile.exploited or profile.for_match:
        raise click.UsageError(
            f"the rule is checked against a round's own equilibrium, not {profile.title}"
        )
    round = profile.round
    words = f"solve {round} --gap {gap_for_verdict(round):g} --resume --out {quote(source)}"
    require_gap(round, policy.gap, f"run {command(words, round)}")
    return policy


def _solved(round: "Round") -> "Policy":
    from dudo._cli.progress import batch_progress
    from dudo._policy import store
    from dudo._rulecheck import check

    if not check.is_solved(round):
        note(
            f"A verdict needs a gap of {check.gap_for_verdict(round):g} or less, so "
            f"{round.title} is solved first. Ctrl-C keeps the work so far."
        )
        announce_compiling(round.seats)
        with batch_progress() as report:
            check.solve_for_verdict(round, report)
    return store.stored(round)


def _as_json(verdict: "Verdict") -> dict[str, Any]:
    return verdict._asdict() | {"table": verdict.table and verdict.table._asdict()}


def _print_paragraph(text: str) -> None:
    if text:
        click.echo(fill(text, 96) + "\n")


def _print_table(table: "Exhibit") -> None:
    _print_paragraph(table.caption)
    print_table(table.headers, table.rows)
    click.echo()
