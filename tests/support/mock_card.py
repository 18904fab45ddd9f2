"""CuPy and numba's CUDA target, as far as the GPU back end uses them, with no card.

It is stricter than they are. Its arrays never mix with numpy's, `empty` is full of rubbish, and a
kernel runs as a CPU loop over its items in a new random order at each launch.
"""

import sys
from contextlib import contextmanager
from types import ModuleType, SimpleNamespace

import numba
import numpy as np
import pytest
from numpy.lib.mixins import NDArrayOperatorsMixin

FUNCTIONS = [
    *("arange", "argsort", "concatenate", "count_nonzero", "cumsum"),
    *("flatnonzero", "ones", "partition", "searchsorted", "unique", "where", "zeros"),
]


class Card:
    """What a test may set or read."""

    present = True
    free_bytes = 80e9  # as the card reports it
    largest_array = np.inf  # in bytes: any more is out of memory
    order = np.random.default_rng(0)
    kernels = {}  # noqa: RUF012 (each one's Python function, and the types of its arguments)


class Array(NDArrayOperatorsMixin):
    def __init__(self, data):
        self.data = np.asarray(data)
        assert self.data.dtype.kind in "biuf"
        if self.data.nbytes > Card.largest_array:
            raise MemoryError("out of memory on the card")

    shape = property(lambda self: self.data.shape)
    dtype = property(lambda self: self.data.dtype)

    def __array__(self, *_, **__):
        raise TypeError("an array on the card was taken for one of numpy's")

    def __array_ufunc__(self, ufunc, method, *operands, **options):
        assert method == "__call__"
        return on_card(ufunc)(*operands, **options)

    def __array_function__(self, function, _, arguments, options):
        return getattr(cupy, function.__name__)(*arguments, **options)

    def __getitem__(self, index):
        return Array(self.data[unwrapped(index)])

    def __setitem__(self, index, value):
        self.data[unwrapped(index)] = unwrapped(value)

    def __len__(self):
        return len(self.data)

    def __int__(self):
        return int(self.data)

    def __iter__(self):
        raise TypeError("a loop over an array on the card waits for it at every element")

    def __bool__(self):
        raise TypeError("an array on the card was taken for a truth value")

    def astype(self, kind):
        return Array(self.data.astype(kind))

    def copy(self):
        return Array(self.data.copy())


def unwrapped(value):
    if isinstance(value, np.ndarray):
        raise TypeError("one of numpy's arrays was mixed with those on the card")
    if isinstance(value, tuple | list):
        return tuple(map(unwrapped, value))
    return value.data if isinstance(value, Array) else value


def on_card(function):
    def call(*arguments, **options):
        options = {name: unwrapped(value) for name, value in options.items()}
        result = function(*map(unwrapped, arguments), **options)
        return tuple(map(Array, result)) if isinstance(result, tuple) else Array(result)

    return call


def empty(shape, kind=float):
    return Array(np.full(shape, np.nan if np.dtype(kind).kind == "f" else 255, kind))


class View(np.ndarray):
    """What `as_cuda_array` gives. Only kernels may use it."""

    __array_ufunc__ = __getitem__ = __setitem__ = None


def as_cuda_array(array, sync):
    assert array.data.size and array.data.flags.c_contiguous
    return array.data.view(View)


def kernel_argument(value):
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(kernel_argument, value))
    assert type(value) in (View, int, float), f"a kernel was given {type(value)}"
    return value.view(np.ndarray) if isinstance(value, View) else value


class Kernel:
    def __init__(self, function):
        self._function, self._types = function, None
        as_thread = numba.njit(inline="always")(function)

        @numba.njit(_nrt=False, no_cfunc_wrapper=True)
        def loop(items, end, arguments):
            for item in items:
                as_thread(item, end, arguments)

        self._loop = loop

    def specialize(self, *arguments):
        types = tuple(map(numba.typeof, kernel_argument(arguments)))
        assert Card.kernels.setdefault(self._function, types) == types, "it would compile again"
        return self

    def __getitem__(self, _):
        return self._launch

    def _launch(self, first, end, arguments):
        assert type(first) is type(end) is int
        self._loop(first + Card.order.permutation(end - first), end, kernel_argument(arguments))


pool = SimpleNamespace(free_bytes=lambda: 0, free_all_blocks=lambda: None)
cupy = ModuleType("cupy")
vars(cupy).update(
    {name: on_card(getattr(np, name)) for name in FUNCTIONS},
    ndarray=Array,
    empty=empty,
    asarray=lambda array: Array(array.copy()),
    asnumpy=lambda array: array.data.copy(),
    get_default_memory_pool=lambda: pool,
    cuda=SimpleNamespace(
        is_available=lambda: Card.present,
        runtime=SimpleNamespace(memGetInfo=lambda: (Card.free_bytes, 80e9)),
    ),
)
cuda = ModuleType("numba.cuda")
vars(cuda).update(  # each thread's grid starts at its item, and is too wide to reach another
    grid=numba.njit(inline="always")(lambda _: 0),
    gridsize=numba.njit(inline="always")(lambda _: 2**40),
    jit=Kernel,
    as_cuda_array=as_cuda_array,
    is_available=lambda: Card.present,
)
_imported = {}


@contextmanager
def plugged_in():
    """Inside, `device="gpu"` runs on the mock. Its kernels are compiled only once in a process."""

    def taken_out():
        names = [name for name in sys.modules if name.startswith("dudo._engine.gpu")]
        return {name: sys.modules.pop(name) for name in names}

    real = taken_out()
    sys.modules.update(_imported)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(sys.modules, "cupy", cupy)
            patch.setitem(sys.modules, "numba_cuda", ModuleType("numba_cuda"))
            patch.setitem(vars(numba), "cuda", cuda)
            yield Card
    finally:
        _imported.update(taken_out())
        sys.modules.update(real)
