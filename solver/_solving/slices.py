"""Running one slice of a solve: both seats in this process, or one seat on a worker."""

import pickle
import threading
import time
from functools import cache

from dudo._engine.threads import Threads
from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES
from dudo._solving.run import Run
from dudo._solving.seat import Slice, advance
from dudo._solving.stopping import StopCriteria
from dudo._tables import Stakes
from dudo.games._internal import RULES, Round

THREADS_PAY = 5000  # with smaller trees, the seats would only fight over Python's lock


def advance_here(
    run: Run, criteria: StopCriteria, seconds: float, threads: Threads, ctrl_c: threading.Event
) -> None:
    """Each seat takes a thread. The thread that is done first helps the other."""

    def interrupted() -> bool:
        return ctrl_c.is_set() or time.perf_counter() - start > seconds

    start = time.perf_counter()
    tasks = run.next_slices(criteria)
    if len(tasks) == 1 or max(job.search.size for job in run.jobs) < THREADS_PAY:
        for jobs, slice in tasks:
            advance(jobs, slice, interrupted, threads)
    else:
        threads.hand_out(lambda task: advance(*task, interrupted, threads), tasks)
    run.record(time.perf_counter() - start)


def advance_elsewhere(state: bytes, slice: Slice, seconds: float) -> tuple[bytes, float]:
    compile_kernels()
    jobs, start = pickle.loads(state), time.perf_counter()
    advance(jobs, slice, lambda: time.perf_counter() - start > seconds)
    spent = time.perf_counter() - start
    return pickle.dumps(jobs), spent


@cache
def compile_kernels() -> None:
    """Compile every kernel, or load it from the cache, so that no solve's time includes that."""
    round = Round(RULES["perudo"], (1, 1), sides=3)
    run = Run.start(round, Stakes.alone(round), UPDATE_RULES[DEFAULT_UPDATE])
    advance(*run.next_slices(StopCriteria(0))[0])
