"""Solving one round in this process, on two threads."""

import math
import os
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from dudo._engine.threads import Threads
from dudo._engine.updates import default_update, update_rule
from dudo._files import as_path
from dudo._policy.openspiel import round_of
from dudo._policy.policy import Policy
from dudo._solving import saving, table
from dudo._solving.exact import exact_criteria, prove
from dudo._solving.interrupts import deferring_signals
from dudo._solving.run import Progress, SeatsRun
from dudo._solving.slices import advance_here, compile_kernels
from dudo._solving.stopping import StopCriteria
from dudo._solving.whole_tree import advance_whole, check_size, chosen_iterations
from dudo._tables import Stakes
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
    update: str | None = None,
    callback: Callback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    resume: bool = False,
    exact: bool = False,
    whole_tree: bool = False,
    callback_at: Iterable[int] | None = None,
) -> Policy:
    """Solve a round, given as a matchup such as "2v1" or "2v2v2", or as an OpenSpiel game.

    It stops at the first limit met, or at Ctrl-C, and returns the best policy so far;
    `policy.method.stopped` says why. `callback` gets a `Progress` after every slice of work.
    The state is saved to `checkpoint` as it goes, and `resume` goes on from there.

    `exact` goes on to prove `policy.value`. `whole_tree` runs textbook CFR on the whole game, and
    then `callback_at` may list the iterations at which to call back.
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
    path = None if checkpoint is None else as_path(checkpoint)
    if not resume:
        saver = saving.start(path, round, stakes, rule)
    elif path:
        saver = saving.resume(path, round, stakes, rule)
    else:
        raise DudoError("resume needs a checkpoint to go on from")
    compile_kernels(round.seats > 2)
    run, before, proof = saver.run, saver.run.seconds, None
    with deferring_signals() as stop:
        stopped = drive(saver, criteria, callback, chosen)
        if exact and stopped not in ("time", "interrupt"):
            assert isinstance(run, SeatsRun)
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
) -> str:
    """Advance the saver's run until it should stop, and say why it did.

    If any iterations are `chosen`, in rising order, the callback is called only at those.
    """
    run, before = saver.run, saver.run.seconds
    with deferring_signals() as stop, Threads(2) as threads:
        while not (stopped := run.reason_to_stop(criteria, run.seconds - before, stop.is_set())):
            left, place = criteria.seconds_left(run.seconds - before), bisect(chosen, run.age)
            due = chosen[place] if place < len(chosen) else math.inf
            if run.rule.whole_tree and isinstance(run, SeatsRun):
                advance_whole(run, min(due, criteria.iterations or math.inf), left, stop)
            else:
                advance_here(run, criteria, left, threads, stop)
            saver.save_if_due()
            try:
                if callback and (not chosen or run.age == due):
                    callback(run.progress())
            except BaseException:
                saver.save()
                raise
        saver.save()
    return stopped
