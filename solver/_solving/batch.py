"""Many rounds at once. Each slice of each round is a job of its own, for any executor.

A job carries its whole state there and back, so workers share no disk and any of them may die.
"""

import math
import pickle
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dudo._engine.updates import UpdateRule
from dudo._files import check_writable
from dudo._policy.files import held_gap, is_intact
from dudo._policy.policy import save_unless_beaten
from dudo._policy.stakes import are_for_match, game_title
from dudo._solving import saving
from dudo._solving.devices import CPU
from dudo._solving.interrupts import deferring_signals
from dudo._solving.run import Progress, Run
from dudo._solving.slices import advance_elsewhere, compile_kernels
from dudo._solving.solve import drive
from dudo._solving.stopping import StopCriteria
from dudo._solving.workers import POLL_SECONDS, Here, Workers, explaining_failures
from dudo._stakes import Stakes
from dudo._warnings import warn
from dudo.games._internal import DudoError, Round

GRACE_SECONDS = 2  # after Ctrl-C, slices that take longer than this are abandoned

Report = Callable[[Round, Progress, str | None], object]
"""Called after each slice, with the reason to stop once the round is done."""


class Task(NamedTuple):
    round: Round
    stakes: Stakes
    criteria: StopCriteria
    path: Path

    def is_done(self) -> bool:
        """Whether its file meets the target gap. Raises if it could not be replaced later."""
        title = game_title(self.round, are_for_match(self.round, self.stakes))
        if held_gap(self.path, title) <= self.criteria.gap and is_intact(self.path):
            return True
        check_writable(self.path)
        return False

    def begin(self, rule: UpdateRule) -> saving.Saver:
        return saving.resume_if_possible(saving.beside(self.path), self.round, self.stakes, rule)

    def finish(self, run: Run, stopped: str, report: Report | None) -> None:
        save_unless_beaten(run.policy(self.criteria, stopped), self.path)
        if report:
            report(self.round, run.progress(), stopped)


def solve_here(
    task: Task,
    rule: UpdateRule,
    report: Report | None = None,
    threads: int | None = None,
    device: str = CPU,
) -> str:
    """Solve one task in this process, going on from its checkpoint, and say why it stopped.

    Ctrl-C raises KeyboardInterrupt as usual, but only once the work so far is saved.
    """
    if task.is_done():
        return "gap"
    compile_kernels(task.round.seats > 2, device)
    saver = task.begin(rule)

    def callback(progress: Progress) -> None:
        if report:
            report(task.round, progress, None)

    with deferring_signals() as stop:
        stopped = drive(saver, task.criteria, callback, threads=threads, device=device)
        task.finish(saver.run, stopped, report)
    if stop.is_set():
        raise KeyboardInterrupt
    return stopped


@dataclass(eq=False)
class _Active:
    """A round at work. Its run is that of its last finished slice, and so can always be saved."""

    task: Task
    saver: saving.Saver
    seconds_before: float
    slice: Future[bytes] | None = None

    @property
    def ready(self) -> bool:
        return self.slice is None or self.slice.done()

    @property
    def seconds(self) -> float:
        return self.saver.run.seconds - self.seconds_before

    def submit(self, executor: Executor, threads: int) -> None:
        state, criteria = pickle.dumps(self.saver.run), self.task.criteria
        left = criteria.seconds_left(self.seconds)
        with explaining_failures():
            self.slice = executor.submit(advance_elsewhere, state, criteria, left, threads)

    def collect(self) -> None:
        if self.slice:
            with explaining_failures():
                self.saver.run, self.slice = pickle.loads(self.slice.result()), None
            self.saver.save_if_due()

    def finish(self, stopped: str, report: Report | None) -> None:
        self.saver.save()
        self.task.finish(self.saver.run, stopped, report)


def solve_tasks(
    tasks: Iterable[Task], rule: UpdateRule, workers: Workers | Here, report: Report | None = None
) -> None:
    """Solve each task whose file misses its target gap, going on from its checkpoint.

    Ctrl-C raises KeyboardInterrupt, and lost workers DudoError, once the work so far is saved.
    """
    if isinstance(workers, Here):
        for task in tasks:
            solve_here(task, rule, report, workers.threads, workers.device)
        return
    dispatcher = _Dispatcher([task for task in tasks if not task.is_done()], rule, workers, report)
    with deferring_signals() as stop, ExitStack() as last_saves:
        try:
            dispatcher.work(stop)
        except DudoError:
            if not stop.is_set():  # or else the same signal has killed a worker
                raise
        finally:
            for each in dispatcher.active:  # a stack, so that one failure does not skip the others
                last_saves.callback(each.finish, "interrupt", report)
    if stop.is_set():
        raise KeyboardInterrupt


@dataclass
class _Dispatcher:
    waiting: list[Task]
    rule: UpdateRule
    workers: Workers
    report: Report | None
    active: list[_Active] = field(default_factory=list)

    def work(self, stop: threading.Event) -> None:
        size, deadline = None, math.inf
        while (self.active or (self.waiting and not stop.is_set())) and time.monotonic() < deadline:
            before, size = size, self.workers.size()
            if size == 0 and before != 0:
                warn("Waiting for a worker to join the cluster. Ctrl-C keeps the work so far.")
            while self.waiting and len(self.active) < size and not stop.is_set():
                task = self.waiting.pop(0)
                saver = task.begin(self.rule)
                self.active.append(_Active(task, saver, saver.run.seconds))
            for each in [each for each in self.active if each.ready]:
                self._tend(each, stop)
            if stop.is_set():
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            if size == 0:
                time.sleep(POLL_SECONDS)
            elif not any(each.ready for each in self.active):
                running = [each.slice for each in self.active if each.slice]
                wait(running, POLL_SECONDS, FIRST_COMPLETED)

    def _tend(self, each: _Active, stop: threading.Event) -> None:
        """Take a round's finished slice, and start its next or finish it."""
        each.collect()
        run = each.saver.run
        if stopped := run.reason_to_stop(each.task.criteria, each.seconds, stop.is_set()):
            self.active.remove(each)
            each.finish(stopped, self.report)
            return
        # The rounds that wait count too: one is about to take the place of any that has finished.
        at_once = min(self.workers.size(), len(self.active) + len(self.waiting))
        each.submit(self.workers.executor, max(1, self.workers.cores // max(at_once, 1)))
        if self.report:
            self.report(each.task.round, run.progress(), None)
