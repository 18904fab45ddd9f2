"""How kernels are compiled and cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import numba
import platformdirs

P = ParamSpec("P")
R = TypeVar("R")

# Kernels allocate nothing, so numba's reference counts, which are slow in inner calls, can go.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


@cache
def cache_folder() -> Path | None:
    """A writable folder for this version of the engine, if there is one.

    numba's own cache misses an edit to a callee in another file, so the name covers all of them.
    """
    sources = sorted(Path(__file__).parent.glob("*.py"))
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("dudo"), version)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, at its first call."""
    folder = cache_folder()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        return cast(Callable[P, R], numba.njit(cache=folder is not None, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function into the kernels that call it."""
    compile_it = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Callable[P, R], compile_it(function))
