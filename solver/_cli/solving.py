"""`dudo solve`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dudo._bounds import Gains, fields_of, format_gap
from dudo._cli.options import PATH, game_options, json_option, round_from, variant
from dudo._cli.output import (
    announce_compiling,
    bounds_and_gap,
    fraction_text,
    note,
    print_gains,
    print_json,
    print_value,
)
from dudo._display import SEATS, floor_in_words

if TYPE_CHECKING:
    from dudo._policy.policy import Policy
    from dudo.games._internal import Round

_REASONS = {
    "gap": "Reached the gap",
    "time": "Ran out of time",
    "iterations": "Ran all the iterations",
    "memory": "Stopped improving at the memory limit",
    "stalled": "Stopped improving",
    "interrupt": "Interrupted",
    "proved": "Proved the exact value",
    "size": "Found the linear program too large",
    "precision": "Reached the limit of floating-point precision",
}


@click.command()
@click.argument("matchup", nargs=-1, required=True)
@click.option(
    "--gap",
    type=float,
    help="Stop once the bounds are this close. The default depends on the round's size.",
)
@click.option("--time", "seconds", type=float, help="Stop after this many seconds of solving.")
@click.option("--iterations", type=int, help="Stop after this many CFR iterations.")
@click.option(
    "--memory",
    "memory_gb",
    type=float,
    help="Gigabytes of memory that one round may use. The default is 4, or half the machine's.",
)
@click.option(
    "--update",
    help="The variant of CFR: dcfr, cfr, cfr+ or pcfr+. The default is dcfr, and at a table pcfr+.",
)
@click.option(
    "--threads", type=int, help="How many cores to use. The default is all; the result is the same."
)
@click.option(
    "--device",
    type=click.Choice(["cpu", "gpu"], case_sensitive=False),
    default="cpu",
    help="Where a search for two players runs: gpu needs dudo[gpu] and an NVIDIA card.",
)
@click.option("--palifico", is_flag=True, help="At a table: solve a palifico round.")
@click.option(
    "--exact",
    is_flag=True,
    help="Go on to prove the value as a fraction, for up to 10 minutes or --time. "
    "This suits rounds of up to four dice.",
)
@click.option(
    "--whole-tree",
    is_flag=True,
    help="Run textbook CFR on the whole game, for iteration counts that compare with papers'. "
    "This fits rounds of up to three dice.",
)
@click.option("--out", type=PATH, help="Where to save the policy: a file, or for 'all' a folder.")
@click.option(
    "--resume",
    is_flag=True,
    help="Continue an earlier solve, from the checkpoint beside its policy.",
)
@click.option(
    "--overwrite", is_flag=True, help="Replace the file, even if it holds a better policy."
)
@click.option("--workers", type=click.IntRange(1, 256), help="For 'all': how many processes.")
@click.option("--scheduler", metavar="ADDRESS", help="For 'all': run on this Dask cluster.")
@game_options
@json_option
def solve(
    matchup: tuple[str, ...],
    update: str | None,
    threads: int | None,
    device: str,
    palifico: bool,
    exact: bool,
    whole_tree: bool,
    out: Path | None,
    resume: bool,
    overwrite: bool,
    workers: int | None,
    scheduler: str | None,
    rules: str | None,
    sides: int | None,
    as_json: bool,
    **limits: Any,
) -> None:
    """Solve a round such as 2v1 or 2v2v2, or 'all' rounds of the match for two.

    The result is a policy, with a lower and an upper bound on the opener's chance of winning.
    The gap between the bounds is the policy's exploitability: 0 at a Nash equilibrium.
    For three to six players, it gives each seat's value, and the most it gains by changing alone.
    """
    from dudo._engine.updates import default_update
    from dudo.games._internal import parse_round

    name = " ".join(matchup)
    if name.strip().lower() == "all":
        from dudo._cli.matches import solve_all

        if overwrite:
            raise click.UsageError("--overwrite is for one round: 'all' keeps the better policy")
        if exact or whole_tree:
            raise click.UsageError("--exact and --whole-tree are for one small round, not 'all'")
        if palifico:
            raise click.UsageError("--palifico is for one round of three or more players")
        if device == "gpu" and (workers or scheduler):
            raise click.UsageError("--workers and --scheduler are for the CPU, not --device gpu")
        start = round_from("5v5", rules, sides)
        solve_all(
            start,
            limits,
            default_update(2) if update is None else update,
            out,
            workers,
            threads,
            device,
            scheduler,
            as_json,
        )
    elif workers or scheduler:
        raise click.UsageError("--workers and --scheduler are for 'dudo solve all'")
    else:
        round = parse_round(name, *variant(rules, sides), palifico)
        update = default_update(round.seats) if update is None else update
        _solve_one(
            round,
            limits,
            update,
            threads,
            device,
            exact,
            whole_tree,
            out,
            resume,
            overwrite,
            as_json,
        )


def _solve_one(
    round: "Round",
    limits: dict[str, Any],
    update: str,
    threads: int | None,
    device: str,
    exact: bool,
    whole_tree: bool,
    out: Path | None,
    resume: bool,
    overwrite: bool,
    as_json: bool,
) -> None:
    from dudo._cli.progress import round_progress
    from dudo._engine.updates import update_rule
    from dudo._files import check_writable
    from dudo._policy import store
    from dudo._policy.files import held_gap
    from dudo._policy.policy import save_unless_beaten
    from dudo._solving.devices import checked_device
    from dudo._solving.machine import thread_count
    from dudo._solving.solve import checked_criteria

    criteria = checked_criteria(round, limits, exact, whole_tree)
    rule, threads = update_rule(update, whole_tree), thread_count(threads)
    device = checked_device(device, round, exact, whole_tree)
    if out is None:
        store.make_folder(store.data_folder())
    path = out or store.data_folder() / store.file_name(round)
    check_writable(path)
    if not overwrite:
        held_gap(path, round.title)  # refuses now what could not be replaced later

    from dudo._solving import saving
    from dudo._solving.interrupts import deferring_signals
    from dudo._solving.slices import compile_kernels
    from dudo._solving.solve import solve as solve_round
    from dudo._stakes import Stakes

    if state := saving.beside(path):
        place = saving.place_for(state, round, Stakes.alone(round), rule)  # refuses early too
        if resume and not (state.exists() or place.exists()):
            note(f"There is no checkpoint at {state}, so this starts afresh.")
    aim = f"to a gap of {criteria.gap:g}{', and then exactly' if exact else ''}"
    note(f"Solving {round.title} {aim}. Ctrl-C keeps the best so far.")
    announce_compiling(round.seats)
    compile_kernels(round.seats > 2, device)
    with deferring_signals():
        with round_progress(round) as callback:
            policy = solve_round(
                str(round),
                rules=round.rules.name,
                sides=round.sides,
                update=rule.name,
                threads=threads,
                device=device,
                callback=callback,
                checkpoint=state,
                resume=resume,
                exact=exact,
                whole_tree=whole_tree,
                **limits,
            )
        if overwrite:
            policy.save(path, overwrite=True)
        rival = None if overwrite else save_unless_beaten(policy, path)
        if rival is not None:
            gap = format_gap(rival)
            note(f"Not saved: {path} holds a better policy (gap {gap}). See --overwrite.")
        _print_solved(policy, path, rival is None, exact, as_json)


def _print_solved(policy: "Policy", path: Path, saved: bool, exact: bool, as_json: bool) -> None:
    from dudo._policy.policy import profile_of, summarise

    method, summary = policy.method, summarise(policy)
    proved = summary.certificate
    if as_json:
        print_json(
            {"matchup": policy.matchup, **fields_of(proved), "gap": policy.gap}
            | {"target": method.target, "reached": method.stopped in ("gap", "proved")}
            | {
                "stopped": method.stopped,
                "seconds": method.seconds,
                "iterations": method.iterations,
            }
            | {"path": str(path), "saved": saved, "value": fraction_text(policy.value)}
        )
        return
    click.echo(f"{_REASONS[method.stopped]} after {method.seconds:.1f} s.")
    if exact and policy.value is None:
        click.echo("The exact value is not proved, but these bounds are.")
    if isinstance(proved, Gains):
        click.echo(f"The gap is {format_gap(proved.gap)}.")
        print_gains(summary.round, proved)
    else:
        click.echo(f"The opener wins {bounds_and_gap(*proved)}.")
        print_value(policy.value)
        strategies = profile_of(policy).strategies
        for player, strategy in zip(SEATS, strategies, strict=True):
            click.echo(f"The {player}'s strategy {floor_in_words(strategy.floor_name)}.")
    if saved:
        click.echo(f"Saved to {path}")
