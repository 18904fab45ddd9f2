"""`dudo match` and `dudo solve all`."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dudo._bounds import format_bounds
from dudo._cli.options import PATH, game_options, json_option, variant
from dudo._cli.output import announce_compiling, bounds_and_gap, note, print_json, print_table

if TYPE_CHECKING:
    from dudo._match.chain import MatchBounds
    from dudo._match.starts import BoundsByRound
    from dudo.games._internal import Round


@click.command()
@click.argument("start", nargs=-1)
@click.option("--gap", type=float, help="Solve further, until the bounds are this close.")
@click.option("--time", "seconds", type=float, help="Solve for about this many seconds at most.")
@click.option("--plot", "figure", type=PATH, help="Also draw the table, as PNG, SVG or PDF.")
@game_options
@json_option
def match(
    start: tuple[str, ...],
    gap: float | None,
    seconds: float | None,
    figure: Path | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Bound the opener's chance of winning a whole match.

    Given a START such as 2v2, it covers the match that begins with those dice. Otherwise it prints
    a table of all 25 starts. Rounds that have no stored policy are solved first.
    """
    from dudo._cli.plotting import check_figure_path
    from dudo._cli.progress import batch_progress
    from dudo._match.starts import bounds_by_round, by_name, starts_of

    starts = starts_of(" ".join(start) or None, *variant(rules, sides))
    if figure:
        check_figure_path(figure)
    with batch_progress() as report:
        table = bounds_by_round(starts, gap, report, seconds)
    if figure:
        from dudo import plots

        plots.save(plots.match(by_name(table)), figure)
        note(f"Saved to {figure}")
    first = starts[0]
    outcome = {} if gap is None else {"reached": all(table[each].gap <= gap for each in starts)}
    if not start:
        _print(table, as_json, **outcome)
    elif as_json:
        print_json(_fields(first, table[first]) | outcome)
    else:
        row = table[first]
        click.echo(f"From {first.title}, the opener wins the match {bounds_and_gap(*row.match)}")
        if row.round:
            click.echo(f"and the first round {bounds_and_gap(*row.round)}")


def _fields(round: "Round", row: "MatchBounds") -> dict[str, Any]:
    lower, upper = row.match
    alone = {"lower": row.round[0], "upper": row.round[1]} if row.round else None
    return {"matchup": str(round), "lower": lower, "upper": upper, "gap": row.gap, "round": alone}


def _print(table: "BoundsByRound", as_json: bool, **extra: Any) -> None:
    if as_json:
        print_json({"starts": [_fields(round, row) for round, row in table.items()], **extra})
        return
    dice = range(1, max(max(round.dice) for round in table) + 1)
    for title, cells in (
        ("round", {round.dice: row.round for round, row in table.items() if row.round}),
        ("match", {round.dice: row.match for round, row in table.items()}),
    ):
        if cells:
            click.echo(f"The opener's chance of winning the {title}")
            text = {place: format_bounds(*bounds, 4, "–") for place, bounds in cells.items()}
            rows = [[str(own), *(text.get((own, other), "") for other in dice)] for own in dice]
            print_table(["dice", *(f"against {other}" for other in dice)], rows, tight=True)
            click.echo()


def solve_all(
    start: "Round",
    limits: dict[str, Any],
    update: str,
    out: Path | None,
    count: int | None,
    threads: int | None,
    device: str,
    scheduler: str | None,
    as_json: bool,
) -> None:
    from dudo._cli.progress import batch_progress
    from dudo._engine.updates import update_rule
    from dudo._match.chain import every_round
    from dudo._match.starts import criteria_for, solve_match
    from dudo._policy import store
    from dudo._policy.files import read_summary
    from dudo._solving import devices, machine, workers
    from dudo._solving.slices import compile_kernels

    rounds, device = every_round(start), devices.checked_device(device, start)
    criteria_by_round, rule = criteria_for(rounds, device=device, **limits), update_rule(update)
    folder, threads = out or store.data_folder(), machine.thread_count(threads)
    store.make_folder(folder)
    note(f"Solving {len(rounds)} rounds into {folder}. After Ctrl-C, the same command goes on.")
    announce_compiling()
    compile_kernels()  # once, so that local workers find the cache warm
    memory = criteria_by_round[start].memory
    pool: AbstractContextManager[workers.Workers | workers.Here]
    if device == devices.GPU:
        pool = nullcontext(workers.Here(threads, device))
    elif scheduler:
        pool = workers.cluster(scheduler)
    else:
        pool = workers.processes(memory, count, threads)
    with pool as team, batch_progress() as report:
        table = solve_match(criteria_by_round, folder, team, report, rule)
    gaps = {r: read_summary(folder / store.file_name(r, for_match=True)).gap for r in rounds}
    reached = all(gaps[round] <= criteria.gap for round, criteria in criteria_by_round.items())
    _print(table, as_json, reached=reached, folder=str(folder))
