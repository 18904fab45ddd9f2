"""How kernels are compiled and cached."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import llvmlite.binding as llvm
import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary, get_host_cpu_features
from numba.core.compiler import Compiler

from dudo._arrays import BLOCK, COUNT_BITS, WIDTH
from dudo.games._internal import DUDO, MAX_DICE, DudoError

P = ParamSpec("P")
R = TypeVar("R")

if numba.config.DISABLE_JIT:
    raise DudoError("dudo's kernels run only when compiled: unset NUMBA_DISABLE_JIT")

# Kernels allocate nothing, so numba's reference counts, which are slow in inner calls, can go.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_ENGINE = Path(__file__).parent

FROZEN = {
    "BLOCK": BLOCK,
    "COUNT_BITS": COUNT_BITS,
    "DUDO": DUDO,
    "MAX_DICE": MAX_DICE,
    "WIDTH": WIDTH,
}
"""The constants from outside the engine that are compiled into kernels."""


@cache
def cache_folder(package: Path = _ENGINE) -> Path | None:
    """A writable folder for this version of a package's kernels, if there is one.

    numba's own cache misses an edit to a callee or a constant in another file, so the folder's
    name covers all of them: the package, and the engine that it builds on. It also covers the
    processor, since two kinds that compile into one folder at once can swap their machine code.
    """
    files = {*package.glob("*.py"), *_ENGINE.glob("*.py")}
    sources = b"".join(path.read_bytes() for path in sorted(files))
    processor = (
        numba.config.CPU_NAME or llvm.get_host_cpu_name(),
        numba.config.CPU_FEATURES or get_host_cpu_features(),
    )
    version = hashlib.sha256(sources + repr((FROZEN, processor)).encode()).hexdigest()[:16]
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("dudo"), version)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


class _MendingCache(FunctionCache):  # type: ignore[misc]
    """numba does not sync its cache to disk, so a crash or a full disk can cut a file short."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Unlike numba's own, this does not import the compiler: a quarter of a query's time."""
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, at its first call."""
    compiled = numba.njit(**_OPTIONS)(function)
    if folder := cache_folder(Path(function.__code__.co_filename).parent):
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = _MendingCache(function)  # noqa: SLF001 (numba has no public way)
        finally:
            numba.config.CACHE_DIR = usual
    return cast(Callable[P, R], compiled)


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever linked into a kernel, which optimises it and makes its machine code.

    numba would also do both for each function by itself, which is a fifth of compiling.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # numba keeps this copy
        for function in self._final_module.functions:
            if not function.is_declaration:  # LLVM makes no code for this linkage
                function.linkage = "available_externally"
        super()._finalize_specific()


class _CalleeCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


_CALLEE = {"no_cpython_wrapper": True, "pipeline_class": _CalleeCompiler}


def subroutine(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that kernels call. Its loops then have the registers to themselves."""
    return cast(Callable[P, R], numba.njit(**_CALLEE, **_OPTIONS)(function))


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function into the kernels that call it."""
    return cast(Callable[P, R], numba.njit(forceinline=True, **_CALLEE, **_OPTIONS)(function))
