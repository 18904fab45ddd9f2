"""Where the jobs of a batch run: on local processes, or on a Dask cluster."""

import logging
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil

from dudo._solving import machine
from dudo.games._internal import DudoError, quoted

CONNECT_SECONDS = 10
SILENCE_SECONDS = 60  # a scheduler that does not answer for this long is lost
POLL_SECONDS = 0.25

_GO_ON = "run the command again to go on"


class Workers(NamedTuple):
    executor: Executor
    size: Callable[[], int]
    """How many jobs can run at once just now. It raises once the workers are gone for good."""
    cores: int = 0
    """How many the jobs may share out. With fewer, as on a cluster, each job has one thread."""


class Here(NamedTuple):
    """No workers: this process solves one round after another, so each can stay on its device."""

    threads: int
    device: str


@contextmanager
def explaining_failures() -> Iterator[None]:
    """Turn any failure to submit a job, or to fetch its result, into a one-line `DudoError`."""
    try:
        yield
    except BrokenExecutor as error:
        raise DudoError(f"a worker was killed, perhaps for lack of memory: {_GO_ON}") from error
    except CancelledError as error:
        raise DudoError(f"the scheduler was lost, or it cancelled a job: {_GO_ON}") from error
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise DudoError(f"a job failed ({cause}): {_GO_ON}") from error


def process_count(round_bytes: float) -> int:
    """One for each core, as far as memory allows."""
    return max(1, min(machine.cores(), int(machine.available_memory() / round_bytes)))


@contextmanager
def processes(
    round_bytes: float, count: int | None = None, threads: int | None = None
) -> Iterator[Workers]:
    """Leaving the block kills the workers, so that no abandoned job is waited for."""
    from loky import ProcessPoolExecutor

    cores = machine.thread_count(threads)
    size = count or min(cores, process_count(round_bytes))
    executor = ProcessPoolExecutor(size, initializer=_serve, initargs=(os.getpid(),))
    try:
        yield Workers(executor, lambda: size, cores)
    finally:
        executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed, which loky's workers do not notice."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise DudoError("a scheduler needs the dask extra: install 'dudo[dask]'") from error
    with _quiet_dask():
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise DudoError(f"no Dask scheduler answers at {quoted(address)}") from error
        counter = _ThreadCounter(client)
        try:
            yield Workers(client.get_executor(pure=False), counter.threads)
        finally:
            counter.finished.set()
            with suppress(OSError):  # a lost scheduler does not answer
                client.close(timeout=2)


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask's client logs tracebacks for the failures that are reported here in one line."""
    logger = logging.getLogger("distributed")
    clients = logging.getLogger("distributed.client")
    levels = {each: each.level for each in (logger, clients)}
    try:
        for each in levels:
            each.setLevel(logging.CRITICAL + 1)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")  # the state travels by design
            yield
    finally:
        for each, level in levels.items():
            each.setLevel(level)


class _ThreadCounter:
    """Counts a cluster's threads in the background, so that a silent scheduler blocks nobody."""

    def __init__(self, client: Any) -> None:
        self._client, self.finished = client, threading.Event()
        self._threads = self._count()
        threading.Thread(target=self._keep_counting, daemon=True).start()

    def threads(self) -> int:
        if self._threads is None:
            raise DudoError(f"the scheduler was lost: {_GO_ON}")
        return self._threads

    def _keep_counting(self) -> None:
        while self._threads is not None and not self.finished.wait(POLL_SECONDS):
            self._threads = self._count()

    def _count(self) -> int | None:
        try:
            ask = self._client.scheduler.ncores_running  # a paused worker takes no jobs
            return sum(self._client.sync(ask, callback_timeout=SILENCE_SECONDS).values())
        except Exception:  # Dask has many ways to say that its scheduler is gone
            return None
