"""Solving one round in this process."""

import os
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dudo._engine.threads import Threads
from dudo._engine.updates import UpdateRule, default_update, update_rule
from dudo._files import as_path
from dudo._policy.openspiel import round_of
from dudo._policy.policy import Policy
from dudo._solving import devices, machine, saving, table
from dudo._solving.exact import exact_criteria, prove
from dudo._solving.interrupts import deferring_signals
from dudo._solving.run import Progress
from dudo._solving.slices import advance_here, compile_kernels
from dudo._solving.stopping import StopCriteria
from dudo._solving.two_players import TwoPlayerRun
from dudo._solving.whole_tree import check_size, chosen_iterations
from dudo._stakes import Stakes
from dudo.games._internal import DudoError, Round, check_variant, parse_round, quoted

Callback = Callable[[Progress], object]


def solve(
    game: Any,
    *,
    rules: str | None = None,
    sides: int | None = None,
    gap: float | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    memory_gb: float | None = None,
    update: str | UpdateRule | None = None,
    threads: int | None = None,
    device: str = devices.CPU,
    callback: Callback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    resume: bool = False,
    exact: bool = False,
    whole_tree: bool = False,
    callback_at: Iterable[int] | None = None,
) -> Policy:
    """Solve a round until the first limit is met, or until Ctrl-C.

    Args:
        game: a matchup such as "2v1" or "2v2v2", or an OpenSpiel game.
        rules, sides: those of a matchup. By default `perudo` and 6.
        gap: the exploitability to reach. The default depends on the round's size.
        seconds, iterations, memory_gb: further limits. The memory is 4 GB by default.
        update: the variant of CFR, by name or as an `UpdateRule`.
        threads: by default, one for each core that the process may use. The result is the same.
        device: "cpu", or "gpu" to run a two-player search on an NVIDIA card.
        callback: gets a `Progress` after every slice of work.
        checkpoint: a file to which the state is saved as it goes.
        resume: whether to go on from that file.
        exact: whether to go on and prove `policy.value`.
        whole_tree: whether to run textbook CFR on the whole game.
        callback_at: with `whole_tree`, the iterations at which to call back.

    Returns:
        The best certified policy. `policy.method.stopped` says why the solve stopped.
    """
    if isinstance(game, str):
        round = parse_round(
            game, "perudo" if rules is None else rules, 6 if sides is None else sides
        )
    else:
        round = round_of(game)
        check_variant(round, rules, sides)
    chosen = [] if callback_at is None else chosen_iterations(callback_at)
    if chosen:  # go on to the last of them, unless told otherwise
        gap = 0 if gap is None else gap
        iterations = chosen[-1] if iterations is None else iterations
    limits = {"gap": gap, "seconds": seconds, "iterations": iterations, "memory_gb": memory_gb}
    criteria = checked_criteria(round, limits, exact, whole_tree)
    update = default_update(round.seats) if update is None else update
    rule, stakes = update_rule(update, bool(whole_tree)), Stakes.alone(round)
    if chosen and not (whole_tree and callback is not None):
        raise DudoError("callback_at needs a callback, and whole_tree=True")
    if not (callback is None or callable(callback)):
        raise DudoError(f"the callback must be a function, not {quoted(callback)}")
    threads = machine.thread_count(threads)
    device = devices.checked_device(device, round, exact, whole_tree)
    path = None if checkpoint is None else as_path(checkpoint)
    if not resume:
        saver = saving.start(path, round, stakes, rule)
    elif path:
        saver = saving.resume(path, round, stakes, rule)
    else:
        raise DudoError("resume needs a checkpoint to go on from")
    compile_kernels(round.seats > 2, device)
    run, before, proof = saver.run, saver.run.seconds, None
    with deferring_signals() as stop:
        stopped = drive(saver, criteria, callback, chosen, threads, device)
        if exact and stopped not in ("time", "interrupt"):
            assert isinstance(run, TwoPlayerRun)
            stopped, proof = prove(run, criteria.seconds_left(run.seconds - before), callback, stop)
    return run.policy(criteria, stopped, None if isinstance(game, str) else game, proof)


def checked_criteria(
    round: Round, limits: dict[str, Any], exact: bool, whole_tree: bool
) -> StopCriteria:
    """When that kind of solve stops. Raises if it cannot be done at all."""
    for name, flag in ("exact", exact), ("whole_tree", whole_tree):
        if not isinstance(flag, bool | np.bool_):
            raise DudoError(f"{name} must be True or False, not {quoted(flag)}")
    if exact and whole_tree:
        raise DudoError("an exact solve grows its own tree: ask for it or for the whole tree")
    if round.seats > 2:
        if exact or whole_tree:
            raise DudoError(f"exact and whole-tree solves are for two players, not for {round}")
        table.check_size(round)
    criteria = exact_criteria(round, **limits) if exact else StopCriteria.of(round, **limits)
    if whole_tree:
        check_size(round, criteria)
    return criteria


def drive(
    saver: saving.Saver,
    criteria: StopCriteria,
    callback: Callback | None,
    chosen: Sequence[int] = (),
    threads: int | None = None,
    device: str = devices.CPU,
) -> str:
    """Advance the saver's run until it should stop, and say why it did.

    If any iterations are `chosen`, in rising order, the callback is called only at those.
    """
    run, before = saver.run, saver.run.seconds
    criteria = devices.place(run, device, criteria)
    with deferring_signals() as stop, Threads(machine.thread_count(threads)) as crew:
        while not (stopped := run.reason_to_stop(criteria, run.seconds - before, stop.is_set())):
            left, due = criteria.seconds_left(run.seconds - before), criteria.iterations
            if (place := bisect(chosen, run.iterations)) < len(chosen):
                due = min(chosen[place], due or chosen[place])
            try:
                advance_here(run, replace(criteria, iterations=due), left, crew, stop.is_set)
            except MemoryError:  # a step replaces the tree only once the next one is whole
                stopped = "memory"
                break
            saver.save_if_due()
            try:
                if callback and (not chosen or run.iterations in chosen[place : place + 1]):
                    callback(run.progress())
            except BaseException:
                saver.save()
                raise
        saver.save()
    return stopped
