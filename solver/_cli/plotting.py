"""`dudo plot`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dudo._cli.options import PATH, game_options, json_option, open_policy, round_from, variant
from dudo._cli.output import note, report_saved
from dudo._cli.rulecheck import results_for

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from dudo._policy.policy import Policy

AFRESH_SECONDS = 10
EXPLOIT_SECONDS = 30

# The arguments that each kind of plot takes, besides --out, --rules and --sides.
_KINDS = {
    "bids": {"source", "bids"},
    "challenges": {"source"},
    "beliefs": {"source", "bids"},
    "convergence": {"source", "compare", "by", "whole_tree"},
    "odds": {"dice"},
    "rule-check": {"source"},
    "match": {"source"},
    "exploit": {"source", "player", "time"},
}


def _read_size(_context: object, _option: object, text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else tuple(map(float, re.split("[x×]", text.lower())))
    except ValueError:
        raise click.BadParameter(f"write 3.4, or 7x3, not {text!r}") from None


@click.command()
@click.argument("kind", type=click.Choice(list(_KINDS), case_sensitive=False))
@click.argument("source", nargs=-1)
@click.option("--out", type=PATH, help="A .png, .svg or .pdf file. The default is KIND.png.")
@click.option(
    "--size",
    metavar="INCHES",
    callback=_read_size,
    help="A width, or a width and a height as in 7x3. The default is 3.4, a column of a paper.",
)
@click.option("--bids", help="For bids and beliefs: the bids made so far, such as 3x6,4x2.")
@click.option("--dice", type=int, help="For odds: how many dice are hidden. The default is 20.")
@click.option(
    "--compare",
    type=float,
    metavar="SECONDS",
    help="For convergence: solve the round again with each update rule, for this long each.",
)
@click.option(
    "--by",
    type=click.Choice(["seconds", "iterations"], case_sensitive=False),
    help="For convergence: what runs along the bottom. The default is seconds.",
)
@click.option(
    "--whole-tree",
    is_flag=True,
    default=None,
    help="With --compare: run textbook CFR on the whole game, as 'dudo solve' can.",
)
@click.option("--player", help="For exploit: whom to beat. The default is average-rule.")
@click.option(
    "--time",
    type=float,
    metavar="SECONDS",
    help=f"For exploit: the search at each of four risks. The default is {EXPLOIT_SECONDS}.",
)
@game_options
@json_option
def plot(
    kind: str,
    out: Path | None,
    size: Any,
    rules: str | None,
    sides: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Draw one kind of figure, and save it to a file.

    \b
    bids         how often each hand takes each action
    challenges   the chance of dudo in self-play, by the last bid and the dice held
    beliefs      what the bidding says of the last bidder's dice
    convergence  the bounds and the gap, as a solve went on
    odds         the chance that a bid is true, by its quantity and the hidden dice
    rule-check   the average rule against the equilibria
    match        the opener's chance in each round, and in the match
    exploit      the gain from beating a player, against the risk

    SOURCE is a policy file, or a round such as 2v2. The default is 5v5. The rule-check plot takes
    several, as 'dudo rule-check' does.
    """
    sources = given["source"]
    given["source"] = " ".join(given["source"]) or None
    for name, value in given.items():
        if value is not None and name not in _KINDS[kind]:
            option = name.replace("source", "round or file").replace("_", " ")
            raise click.UsageError(f"the {kind} plot takes no {'--by' if name == 'by' else option}")
    if given["whole_tree"] and given["compare"] is None:
        raise click.UsageError("--whole-tree solves the round again, so it needs --compare SECONDS")
    path = out or Path(f"{kind}.png")
    check_figure_path(path)

    from dudo import plots
    from dudo.plots._style import checked_size

    checked_size(size)
    if kind == "rule-check":
        results = results_for(sources, rules, sides, second_opinions=False)
        if not results["rounds"]:
            raise click.UsageError("this plot shows rounds of two: see dudo rule-check for a table")
        plots.save(plots.rule_check(results, size=size), path)
    else:
        plots.save(_draw(kind, size, rules, sides, **given), path)
    report_saved(path, as_json)


def check_figure_path(path: Path) -> None:
    from dudo._files import check_writable
    from dudo.plots._style import format_of

    format_of(path)
    check_writable(path)


def _draw(
    kind: str,
    size: Any,
    rules: str | None,
    sides: int | None,
    source: str | None,
    bids: str | None,
    dice: int | None,
    compare: float | None,
    by: str | None,
    whole_tree: bool | None,
    player: str | None,
    time: float | None,
) -> "Figure":
    from dudo import plots

    if kind == "odds":
        return plots.odds(
            20 if dice is None else dice, sides=round_from("1v1", rules, sides).sides, size=size
        )
    if kind == "match":
        from dudo._cli.progress import batch_progress
        from dudo._match.starts import bounds_by_round, by_name, starts_of

        with batch_progress() as report:
            table = bounds_by_round(starts_of(source, *variant(rules, sides)), None, report)
        return plots.match(by_name(table), size=size)
    if kind == "exploit":
        from dudo._cli.players import choose_player
        from dudo._exploit.frontier import frontiers
        from dudo._policy.store import stored
        from dudo.plots._exploit import gain_against_risk

        chosen = choose_player(player or "average-rule", source or "", rules, sides)
        curves = frontiers(chosen.agent, EXPLOIT_SECONDS if time is None else time, note)
        return gain_against_risk(curves, chosen.title, stored(chosen.agent.round), size)
    source = source or "5v5"
    if kind == "convergence":
        by = by or "seconds"
        if compare is None:
            return plots.convergence(_with_history(source, rules, sides, by), by=by, size=size)
        solves = _by_each_update(source, *variant(rules, sides), compare, bool(whole_tree))
        return plots.convergence(*solves, by=by, size=size)
    policy = open_policy(source, rules, sides)
    if kind == "bids":
        return plots.bids(policy, bids or "", size=size)
    if kind == "beliefs":
        return plots.beliefs(policy, bids, size=size)
    return plots.challenges(policy, size=size)


def _with_history(source: str, rules: str | None, sides: int | None, by: str) -> "Policy":
    """That policy, or a fresh one for a round whose stored policy is too old to draw that way."""
    policy = open_policy(source, rules, sides)
    if by == "seconds" or policy.method.history_iterations or Path(source).is_file():
        return policy
    from dudo._solving.solve import solve

    note(f"The stored policy has no record by iterations: solving for up to {AFRESH_SECONDS} s.")
    return solve(source, rules=rules, sides=sides, seconds=AFRESH_SECONDS)


def _by_each_update(
    matchup: str, rules: str, sides: int, seconds: float, whole_tree: bool
) -> list["Policy"]:
    from dudo._engine.updates import UPDATE_RULES
    from dudo._solving.solve import solve

    policies = []
    for update in UPDATE_RULES:
        note(f"Solving by {update}")
        how: dict[str, Any] = {"seconds": seconds, "update": update, "whole_tree": whole_tree}
        policies.append(solve(matchup, rules=rules, sides=sides, gap=0, **how))
        if policies[-1].method.stopped == "interrupt":
            break
    return policies
