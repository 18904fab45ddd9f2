"""The second part of an exact solve, which goes on from where CFR has stopped.

The time limit covers both parts, and the other limits only CFR. On resuming, the linear program
starts afresh.
"""

import threading
import time
from collections.abc import Callable

from dudo._engine.certificate import guarantee
from dudo._solving.run import Progress
from dudo._solving.stopping import StopCriteria, usual_gap
from dudo._solving.two_players import TwoPlayerRun
from dudo.games._internal import Round

HANDOVER_GAP, HANDOVER_BIDS = 1e-5, 30  # a longer ladder takes CFR too long to that gap
USUAL_SECONDS = 600


def exact_criteria(
    round: Round,
    gap: float | None = None,
    seconds: float | None = None,
    iterations: int | None = None,
    memory_gb: float | None = None,
) -> StopCriteria:
    """The gap and the iterations say when CFR hands over. The time is for both parts."""
    if gap is None:
        gap = HANDOVER_GAP if len(round.ladder) <= HANDOVER_BIDS else usual_gap(round)
    seconds = USUAL_SECONDS if seconds is None else seconds
    return StopCriteria.of(round, gap, seconds, iterations, memory_gb)


def prove(
    run: TwoPlayerRun,
    seconds: float,
    callback: Callable[[Progress], object] | None,
    ctrl_c: threading.Event,
) -> tuple[str, bytes | None]:
    """Search for a proof, and give `run` any better strategy. Returns why it stopped, and it."""
    from dudo._exact.search import ProofSearch  # HiGHS and scipy are slow to import

    def interrupted() -> bool:
        return ctrl_c.is_set() or time.perf_counter() - start > seconds

    start = time.perf_counter()
    search = ProofSearch(run.round, list(run.strategies), interrupted)
    while not (search.stopped or interrupted()):
        search.step()
        if callback:
            callback(run.progress()._replace(seconds=run.seconds + time.perf_counter() - start))
    for strategy in search.strategies():
        run.keep_if_better(strategy, guarantee(strategy, run.stakes))
    run.record(time.perf_counter() - start)
    return search.stopped or ("interrupt" if ctrl_c.is_set() else "time"), search.proof
