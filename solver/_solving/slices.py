"""Running one slice of a solve, in this process or on a worker."""

import gc
import pickle
import time
from collections.abc import Callable
from functools import cache

from dudo._engine.backend import never
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES, Textbook, UpdateRule
from dudo._solving.devices import CPU, place
from dudo._solving.run import Run
from dudo._solving.stopping import StopCriteria
from dudo._solving.table import TableRun
from dudo._solving.two_players import TwoPlayerRun
from dudo._solving.whole_tree import TextbookRun
from dudo._stakes import Stakes
from dudo.games._internal import RULES, Round


def advance_here(
    run: Run, criteria: StopCriteria, seconds: float, threads: Threads, ctrl_c: Callable[[], bool]
) -> None:
    start = time.perf_counter()
    try:
        run.advance(criteria, lambda: ctrl_c() or time.perf_counter() - start > seconds, threads)
    finally:  # a slice that runs out of memory still counts
        run.record(time.perf_counter() - start)


def advance_elsewhere(state: bytes, criteria: StopCriteria, seconds: float, count: int) -> bytes:
    """The pickled run after one more slice, on `count` threads."""
    compile_kernels()
    run = pickle.loads(state)
    with Threads(count) as threads:
        advance_here(run, criteria, seconds, threads, never)
    return pickle.dumps(run)


def fresh_run(round: Round, stakes: Stakes, rule: UpdateRule) -> Run:
    if round.seats > 2:
        return TableRun.start(round, stakes, rule)
    return (TextbookRun if isinstance(rule, Textbook) else TwoPlayerRun).start(round, stakes, rule)


@cache
def compile_kernels(for_table: bool = False, device: str = CPU) -> None:
    """Compile every kernel, or load it from the cache, so that no solve's time includes that."""
    sides = 3 if device == CPU else 9  # CuPy compiles only what it meets, so the tree must grow
    round = Round(RULES["perudo"], (1, 1, 1) if for_table else (1, 1), sides)
    collecting = gc.isenabled()
    gc.disable()  # searching the compiler's many objects for garbage is a seventh of its time
    try:
        run = fresh_run(round, Stakes.alone(round), UPDATE_RULES[DEFAULT_UPDATE])
        run.advance(place(run, device, StopCriteria(0)), never, ONE_THREAD)
    finally:
        if collecting:
            gc.enable()
