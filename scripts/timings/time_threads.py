"""THREADS: the seconds of a solve of 5v5, and the share of them that only one thread could use."""

import json
import sys
import time
from typing import Any

import dudo
from dudo._engine.threads import ONE_THREAD, Threads

GAP = 3e-3

share, shared = Threads.share, 0.0


def timed_share(threads: Threads, work: Any, parts: Any) -> Any:
    global shared
    start, results = time.perf_counter(), share(threads, work, parts)
    if threads is not ONE_THREAD and len(parts) > 1:
        shared += time.perf_counter() - start
    return results


dudo.solve("2v2", iterations=20)
setattr(Threads, "share", timed_share)  # noqa: B010 (mypy refuses the plain assignment)
seconds = dudo.solve("5v5", gap=GAP, threads=int(sys.argv[1])).method.seconds
print(json.dumps([seconds, 1 - shared / seconds]))
