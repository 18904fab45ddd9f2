"""The card itself: moving arrays to and from it, launching kernels on it, and its memory."""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import cupy as cp
import numpy as np
from numba import cuda

from dudo._engine.backend import Arrays

BLOCKS, THREADS = 2048, 128  # enough to fill any card. Each thread takes many items, if need be


def to_card(arrays: Arrays) -> Arrays:
    return _converted(arrays, np.ndarray, cp.asarray)


def to_host(arrays: Arrays) -> Arrays:
    return _converted(arrays, cp.ndarray, cp.asnumpy)


def viewed(arrays: Arrays) -> Arrays:
    """As numba sees them. It would otherwise wrap each one, and wait for it, at every launch.

    Both libraries queue their work on the default stream, which keeps it in order.
    """
    return _converted(arrays, cp.ndarray, lambda array: cuda.as_cuda_array(array, sync=False))


def _converted(value: Arrays, kind: type, convert: Callable[[Any], Arrays]) -> Arrays:
    if isinstance(value, tuple):
        make = getattr(value, "_make", tuple)
        return cast(Arrays, make(_converted(each, kind, convert) for each in value))
    return convert(value) if isinstance(value, kind) else value


class Launch:
    """`work(item, *arguments)`, ready to run on the card for any range of items."""

    def __init__(self, work: Callable[..., None], *arguments: Any) -> None:
        self._arguments = viewed(arguments)
        self._run = _kernel(work).specialize(0, 0, self._arguments)[BLOCKS, THREADS]

    def over(self, items: range) -> None:
        if items:
            self._run(items.start, items.stop, self._arguments)


@cache
def _kernel(work: Callable[..., None]) -> Any:
    def over_items(first: int, end: int, arguments: tuple[Any, ...]) -> None:
        for item in range(first + cuda.grid(1), end, cuda.gridsize(1)):
            work(item, *arguments)

    return cuda.jit(over_items)


def free_bytes() -> int:
    cp.get_default_memory_pool().free_all_blocks()
    return int(cp.cuda.runtime.memGetInfo()[0])


def trim_pool() -> None:
    """CuPy keeps each block that it frees, and a growing tree would fill the card with them."""
    pool = cp.get_default_memory_pool()
    if pool.free_bytes() > cp.cuda.runtime.memGetInfo()[0]:
        pool.free_all_blocks()
