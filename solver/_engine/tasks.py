"""A list of tasks that any number of threads work through from inside a kernel.

Half an iteration can take less time than Python needs to wake a thread. So each thread calls the
kernel once, and they agree among themselves, through counters, on who does what. A thread prefers
its own tasks, so that it keeps to the part of the tree that is in its cache.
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

TAKEN, DONE, BEGUN = 0, 16, 32  # in different cache lines. From `BEGUN` on, each task's rounds
NO_TICKET = -1
TRIES = 30_000  # at finding a task that is ready, before the core is offered to others
PAUSE = 2e-5  # seconds

_COUNTER = ir.IntType(64)


class Tasks(NamedTuple):
    """The list is gone through `rounds` times. A *ticket* is one task in one round."""

    after: NDArray[np.int64]  # [task]: how many of the round's tasks must be done before it starts
    owner: NDArray[np.int64]  # [task]: the thread that prefers it
    rounds: int
    counters: NDArray[np.int64]
    thread: int = 0  # the one that has this copy

    @classmethod
    def of(cls, after: NDArray[np.int64], owner: NDArray[np.int64], rounds: int = 1) -> Self:
        return cls(after, owner, rounds, np.zeros(BEGUN + len(after), np.int64))

    def run(self, call_kernel: Callable[[Self], object], threads: Threads, most: int) -> None:
        """Have up to `most` threads call a kernel that takes these tasks, until all are done."""

        def work(thread: int) -> None:
            call_kernel(own := self._replace(thread=thread))
            while self.counters[TAKEN] < self.rounds * len(self.after):
                time.sleep(PAUSE)
                call_kernel(own)

        threads.share(work, range(min(threads.count, most)))


@subroutine
def take(tasks: Tasks) -> int:
    """The next ticket, or `NO_TICKET` if the kernel should return."""
    count = len(tasks.after)
    for _ in range(TRIES):
        taken = _read(tasks.counters, TAKEN)
        if taken == tasks.rounds * count:
            break
        round, first = taken // count, tasks.after[taken % count]
        ready = _read(tasks.counters, DONE) >= round * count + first
        if ready and _replace(tasks.counters, TAKEN, taken, taken + 1):
            return int(round * count + _choose(tasks, round, first))
    return NO_TICKET


@inlined
def _choose(tasks: Tasks, round: int, first: int) -> int:
    """Begin one of the tasks that become ready with `first`. One is left for each thread that asks.

    It is the first of the thread's own, or else the last of anybody's.
    """
    task = first
    while task < len(tasks.after) and tasks.after[task] == first:
        if tasks.owner[task] == tasks.thread and _begin(tasks, round, task):
            return task
        task += 1
    while not _begin(tasks, round, task - 1):
        task -= 1
    return task - 1


@inlined
def _begin(tasks: Tasks, round: int, task: int) -> bool:
    free = _read(tasks.counters, BEGUN + task) == round
    return bool(free and _replace(tasks.counters, BEGUN + task, round, round + 1))


@inlined
def take_next(tasks: Tasks) -> int:
    """The same, for a thread that has just done a task."""
    count_up(tasks.counters, DONE, np.int64(1))
    return take(tasks)


@operation(lambda *_: types.int64)
def count_up(context: Any, builder: Any, kinds: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add an int64 to `counters[index]`, and return what it was."""
    counter = address(context, builder, kinds, counters, index, _COUNTER)
    return builder.atomic_rmw("add", counter, amount, "acq_rel")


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
