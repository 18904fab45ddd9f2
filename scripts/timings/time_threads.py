"""THREADS GAP [ITERATIONS]: the seconds of a solve of 5v5, and the share of them on one thread."""

import json
import sys
import time
from typing import Any

import dudo
from dudo._engine.threads import Threads

share, shared = Threads.share, 0.0


def timed_share(threads: Threads, work: Any, parts: Any) -> Any:
    global shared
    start, results = time.perf_counter(), share(threads, work, parts)
    if threads.count > 1 and len(parts) > 1:
        shared += time.perf_counter() - start
    return results


threads, gap, iterations = int(sys.argv[1]), float(sys.argv[2]), next(map(int, sys.argv[3:]), None)
dudo.solve("2v2", iterations=20)
setattr(Threads, "share", timed_share)  # noqa: B010 (mypy refuses the plain assignment)
seconds = dudo.solve("5v5", gap=gap, iterations=iterations, threads=threads).method.seconds
print(json.dumps([seconds, 1 - shared / seconds]))
