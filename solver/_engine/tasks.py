"""A list of tasks that any number of threads work through from inside a kernel.

Half an iteration can take less time than Python needs to wake a thread. So each thread calls the
kernel once, and they agree among themselves, through two counters, on who does what.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from dudo._engine.jit import inlined, subroutine
from dudo._engine.simd import address, operation
from dudo._engine.threads import Threads

TAKEN, DONE = 0, 16  # the counters, in different cache lines
NO_TICKET = -1
TRIES = 30_000  # at finding a task that is ready, before the core is offered to others
PAUSE = 2e-5  # seconds

_COUNTER = ir.IntType(64)


class Tasks(NamedTuple):
    """The list is gone through `rounds` times. A *ticket* is one task in one round."""

    after: NDArray[np.int64]  # [task]: how many of the round's tasks must be done before it starts
    rounds: int
    counters: NDArray[np.int64]

    @classmethod
    def of(cls, after: NDArray[np.int64], rounds: int = 1) -> Self:
        return cls(after, rounds, np.zeros(DONE + 1, np.int64))

    def run(self, call_kernel: Callable[[], object], threads: Threads, most: int) -> None:
        """Have up to `most` threads call a kernel that takes these tasks, until all are done."""

        def work(_: int) -> None:
            call_kernel()
            while self.counters[TAKEN] < self.rounds * len(self.after):
                time.sleep(PAUSE)
                call_kernel()

        threads.share(work, range(min(threads.count, most)))


@subroutine
def take(tasks: Tasks) -> int:
    """The next ticket, or `NO_TICKET` if the kernel should return."""
    for _ in range(TRIES):
        ticket = _read(tasks.counters, TAKEN)
        if ticket == tasks.rounds * len(tasks.after):
            break
        task = ticket % len(tasks.after)
        ready = _read(tasks.counters, DONE) >= ticket - task + tasks.after[task]
        if ready and _replace(tasks.counters, TAKEN, ticket, ticket + 1):
            return int(ticket)
    return NO_TICKET


@inlined
def take_next(tasks: Tasks) -> int:
    """The same, for a thread that has just done a task."""
    count_up(tasks.counters, DONE)
    return take(tasks)


@operation(lambda *_: types.int64)
def count_up(context: Any, builder: Any, kinds: Any, counters: Any, index: Any) -> Any:
    """Add 1 to `counters[index]`, and return what it was."""
    counter = address(context, builder, kinds, counters, index, _COUNTER)
    return builder.atomic_rmw("add", counter, _COUNTER(1), "acq_rel")


@operation(lambda *_: types.int64)
def _read(context: Any, builder: Any, kinds: Any, counters: Any, index: Any) -> Any:
    counter = address(context, builder, kinds, counters, index, _COUNTER)
    return builder.load_atomic(counter, "acquire", align=8)


@operation(lambda *_: types.boolean)
def _replace(
    context: Any, builder: Any, kinds: Any, counters: Any, index: Any, old: Any, new: Any
) -> Any:
    """Set `counters[index]` to `new` if it still is `old`, and return whether it was."""
    counter = address(context, builder, kinds, counters, index, _COUNTER)
    return builder.extract_value(builder.cmpxchg(counter, old, new, "acq_rel", "acquire"), 1)
