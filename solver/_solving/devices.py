"""The device on which a solve's search runs. Its certificate is always the CPU's."""

from dataclasses import replace
from typing import TYPE_CHECKING

from dudo._solving.stopping import StopCriteria
from dudo.games._internal import DudoError, Round, quoted

if TYPE_CHECKING:
    from dudo._solving.run import Run

CPU, GPU = DEVICES = "cpu", "gpu"
GPU_GAP = 1e-4  # the widest that a solve of every round aims at there, unless told otherwise
CARD_FOOTPRINT = 2.5  # a search gets this many times its footprint there, for sorting and the pool


def checked_device(given: str, round: Round, exact: bool = False, whole_tree: bool = False) -> str:
    """A user's `device`. Raises unless it can run that solve, on this machine."""
    device = str(given).strip().lower()
    if device not in DEVICES:
        raise DudoError(f"no device is called {quoted(given)}: choose from {', '.join(DEVICES)}")
    if device == GPU:
        if round.seats > 2:
            raise DudoError(f"the GPU solves rounds of two players: solve {round} on the CPU")
        if exact or whole_tree:
            raise DudoError("exact and whole-tree solves run only on the CPU")
        _require_card()
    return device


def _require_card() -> None:
    try:
        import cupy
        import numba_cuda  # noqa: F401 (without it, numba offers an older target of its own)
        from numba import cuda
    except ImportError as error:
        raise DudoError("a solve on a GPU needs the gpu extra: install 'dudo[gpu]'") from error
    if not (cupy.cuda.is_available() and cuda.is_available()):
        raise DudoError("no GPU was found: it takes an NVIDIA card, with a driver for CUDA 13")


def place(run: "Run", device: str, criteria: StopCriteria) -> StopCriteria:
    """Move a fresh or restored run's search to the device. Returns the limits that hold there."""
    if device == CPU:
        return criteria
    from dudo._engine.gpu.card import free_bytes, to_card
    from dudo._engine.gpu.passes import GpuPasses

    search, memory = run.search, min(criteria.memory, free_bytes() / CARD_FOOTPRINT)
    try:
        search.tree, search.learner = to_card((search.tree, search.learner))
    except MemoryError as error:
        raise DudoError("the GPU has no room for this search: free it, or use the CPU") from error
    search.backend = GpuPasses
    return replace(criteria, memory=memory)
