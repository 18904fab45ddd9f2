"""Sharing array work between threads. The kernels release Python's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


class Threads:
    """At most `count` threads, the caller's among them.

    Results are in the order of their parts, whoever ran them.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(max(1, count - 1))  # it starts a thread only once needed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def share(self, work: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
        """Work through the parts, with the help of whichever threads are free."""
        if min(self.count, len(parts)) < 2:
            return [work(part) for part in parts]
        results: list[Any] = [None] * len(parts)
        # A cancelled call stays in a busy pool's queue, where it must not keep a tree alive.
        task = [(work, parts, iter(range(len(parts))), results)]
        others = [
            self._pool.submit(lambda: _take(*task[0]))
            for _ in range(min(self.count, len(parts)) - 1)
        ]
        try:
            _take(*task[0])
        finally:
            for other in others:
                if not other.cancel():
                    other.result()
            task.clear()
        return results


def _take(
    work: Callable[[Part], Any], parts: Sequence[Part], left: Iterator[int], results: list[Any]
) -> None:
    for number in left:
        results[number] = work(parts[number])


ONE_THREAD = Threads(1)
