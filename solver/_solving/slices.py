"""Running one slice of a solve: all of it in this process, or one seat's on a worker."""

import pickle
import threading
import time
from functools import cache

from dudo._engine.backend import never
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES, UpdateRule
from dudo._solving.run import Run, SeatsRun
from dudo._solving.seat import Slice, advance
from dudo._solving.stopping import StopCriteria
from dudo._solving.table import TableRun
from dudo._tables import Stakes
from dudo.games._internal import RULES, Round


def advance_here(
    run: Run, criteria: StopCriteria, seconds: float, threads: Threads, ctrl_c: threading.Event
) -> None:
    def interrupted() -> bool:
        return ctrl_c.is_set() or time.perf_counter() - start > seconds

    start = time.perf_counter()
    run.advance(criteria, interrupted, threads)
    run.record(time.perf_counter() - start)


def advance_elsewhere(state: bytes, slice: Slice, seconds: float) -> tuple[bytes, float]:
    compile_kernels()
    jobs, start = pickle.loads(state), time.perf_counter()
    advance(jobs, slice, lambda: time.perf_counter() - start > seconds)
    spent = time.perf_counter() - start
    return pickle.dumps(jobs), spent


def fresh_run(round: Round, stakes: Stakes, rule: UpdateRule) -> Run:
    return SeatsRun.start(round, stakes, rule) if round.seats == 2 else TableRun.start(round, rule)


@cache
def compile_kernels(for_table: bool = False) -> None:
    """Compile every kernel, or load it from the cache, so that no solve's time includes that."""
    round = Round(RULES["perudo"], (1, 1, 1) if for_table else (1, 1), sides=3)
    run = fresh_run(round, Stakes.alone(round), UPDATE_RULES[DEFAULT_UPDATE])
    run.advance(StopCriteria(0), never, ONE_THREAD)
