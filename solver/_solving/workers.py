"""Where the jobs of a batch run: on threads, on local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import psutil

from dudo.games._notation import quoted
from dudo.games._rules import DudoError

CONNECT_SECONDS = 10


class Workers(NamedTuple):
    executor: Executor
    size: int


@contextmanager
def threads() -> Iterator[Workers]:
    with ThreadPoolExecutor(2) as executor:
        yield Workers(executor, 2)


@contextmanager
def processes(round_bytes: float, count: int | None = None) -> Iterator[Workers]:
    """One for each core, as far as memory allows. Only a script with a main guard may call this."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = count or max(1, min(cores or 1, int(psutil.virtual_memory().available / round_bytes)))
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(count, spawn, _follow_parent) as executor:
        try:
            yield Workers(executor, count)
        except BrokenExecutor as error:
            raise DudoError(
                "a worker was killed, perhaps for lack of memory: run the command again to go on"
            ) from error


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise DudoError("a scheduler needs the dask extra: install 'dudo[dask]'") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DudoError(f"no Dask scheduler answers at {quoted(address)}") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # the state travels by design
        yield Workers(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))
