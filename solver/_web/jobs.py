"""Long work. It sends its progress as it goes, and ends when its page hangs up."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from starlette.responses import Response, StreamingResponse

from dudo._web.fields import refusal_of
from dudo._web.views import View
from dudo.games._internal import DudoError

Report = Callable[[str, float | None], None]
"""Takes words on the progress, and the share that is done. It raises once nobody is waiting."""

Job = Callable[[Report], View]

MOST_JOBS = 4
PULSE = 0.25  # seconds between two lines of progress

closing = threading.Event()
"""The server sets it as it stops, and then no job is waited for."""

_free = threading.Semaphore(MOST_JOBS)


class AbandonedError(Exception):
    """Nobody is waiting for the job any more."""


def streamed(job: Job) -> Response:
    """Lines of JSON: `progress` and `share` while the job runs, and then its answer or `error`."""
    return StreamingResponse(_lines(job), media_type="application/x-ndjson")


async def _lines(job: Job) -> AsyncIterator[str]:
    answer, abandoned = Future[View](), threading.Event()
    latest: View = {"progress": "Starting…"}

    def report(words: str, share: float | None) -> None:
        nonlocal latest
        if abandoned.is_set():
            raise AbandonedError
        latest = {"progress": words, "share": share}

    def run() -> None:
        try:
            with taking_a_turn(_free, report):
                answer.set_result(job(report))
        except DudoError as error:
            answer.set_result(refusal_of(error))
        except AbandonedError:
            answer.set_result({})
        except Exception as error:
            answer.set_exception(error)

    answer.set_running_or_notify_cancel()
    done = asyncio.wrap_future(answer)
    # An executor's threads are joined at exit, which would hold up Ctrl-C.
    threading.Thread(target=run, name="dudo job", daemon=True).start()
    try:
        while not (done.done() or closing.is_set()):
            yield f"{json.dumps(latest)}\n"
            await asyncio.wait([done], timeout=PULSE)
        last = done.result() if done.done() else {"error": "the server has been stopped"}
        yield f"{json.dumps(last)}\n"
    finally:
        abandoned.set()


@contextmanager
def taking_a_turn(turns: threading.Semaphore, report: Report) -> Iterator[None]:
    while not turns.acquire(timeout=PULSE):
        report("Waiting for other work to finish…", None)
    try:
        yield
    finally:
        turns.release()
