"""Grading the moves of the player who kept a record, at a table of any size."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from heapq import nlargest
from typing import Any, NamedTuple

from dudo._advice.grade import Grade, verdict_of
from dudo._advice.resolve import MOST_BYTES, Resolver, resolve
from dudo._play.seat import advice_for
from dudo._solving import machine, workers
from dudo.games._internal import ME, Bidding, DudoError, Hand, Move, State

FEW_POSITIONS = 30  # about a match
FIRST_LOOK = 0.3  # of a re-solve's work. It settles most verdicts, and a tenth gets too many wrong
WORST_SHOWN = 10  # mistakes, in a summary
WORKER_BYTES = 400e6  # of a process with its kernels and policies


@dataclass(frozen=True)
class ReviewedRound:
    number: int
    """Counted from 1, through all the matches of a record."""
    state: State
    grades: list[Grade]

    @property
    def given_up(self) -> float:
        """In rounds: 1 is as bad as losing a die, or under `bluff` the match of two."""
        return sum(map(cost_of, self.grades))


class Decision(NamedTuple):
    bidding: Bidding
    hand: Hand
    move: Move


def decisions_in(state: State) -> list[Decision]:
    """Those of `ME`, if the hand is known. Letting a bid pass out of turn is not counted."""
    hand, bids = state.hand(ME), state.bidding.bids
    before = [Bidding(state.round, bids[:turn]).in_turn for turn in range(len(bids))]
    before.append(replace(state.bidding, call=None))
    return [
        Decision(bidding, hand, move)
        for bidding, (player, move) in zip(before, state.moves, strict=False)
        if player == ME and hand
    ]


def review_round(
    number: int, state: State, resolver: Resolver = resolve, opponent: str | None = None
) -> ReviewedRound:
    """Grade each move by the advice that its player could have had, against that `opponent`."""
    grades = [_grade(decision, resolver, opponent) for decision in decisions_in(state)]
    return ReviewedRound(number, state, grades)


def review_rounds(
    states: Sequence[State],
    effort: float = 1,
    opponent: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[ReviewedRound]:
    """`review_round` for many. `progress` is told how many positions are graded, of how many.

    Moves from one position share its re-solve. A long record is graded on all the cores, and gets
    the whole of a re-solve only for its worst moves, and where a verdict hangs on it.
    """
    decisions = [decisions_in(state) for state in states]
    by_position: dict[Bidding, list[Decision]] = defaultdict(list)
    for decision in dict.fromkeys(each for round in decisions for each in round):
        by_position[decision.bidding].append(decision)
    positions = sorted(by_position.values(), key=_largest_first)

    long = len(positions) > FEW_POSITIONS
    efforts = [FIRST_LOOK * effort, effort] if long else [effort]
    grades: dict[Decision, Grade] = {}
    with _mapping(in_workers=long, effort=effort) as map_in_order:
        results = map_in_order(partial(_grades_at, efforts, opponent), positions)
        for done in range(len(positions)):
            if progress:
                progress(done, len(positions))
            grades |= next(results)
        worst = nlargest(WORST_SHOWN, grades, key=lambda each: cost_of(grades[each]))
        rough = [[each] for each in worst if long and grades[each].uncertainty]
        for regraded in map_in_order(partial(_grades_at, [effort], opponent), rough):
            grades |= regraded
    return [
        ReviewedRound(number, state, [grades[each] for each in made])
        for number, (state, made) in enumerate(zip(states, decisions, strict=True), start=1)
    ]


def _largest_first(alike: Sequence[Decision]) -> tuple[int, str]:
    """So that the cores finish together, and a round's policy is opened once."""
    round = alike[0].bidding.round
    return -sum(round.dice), round.title


@contextmanager
def _mapping(in_workers: bool, effort: float) -> Iterator[Callable[..., Iterator[Any]]]:
    """Processes, since a small re-solve spends most of its time in Python."""
    worker_bytes = WORKER_BYTES + MOST_BYTES * effort**0.5
    if not in_workers or workers.process_count(worker_bytes) == 1:
        yield map
        return
    with workers.processes(worker_bytes) as pool:
        cores = max(1, machine.cores() // pool.size())

        def map_in_order(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
            # An executor's own `map` cancels what is left, and loky then fails to kill its workers.
            futures = [pool.executor.submit(_on_cores, cores, work, item) for item in items]
            return (future.result() for future in futures)

        try:
            yield map_in_order
        except BrokenExecutor:
            raise DudoError("a worker was killed, perhaps for lack of memory") from None


def _on_cores(cores: int, work: Callable[[Any], Any], item: Any) -> Any:
    os.environ["LOKY_MAX_CPU_COUNT"] = str(cores)  # which limits `machine.cores` in this worker
    return work(item)


def _grades_at(
    efforts: Sequence[float], opponent: str | None, alike: Sequence[Decision]
) -> dict[Decision, Grade]:
    """Each by the least of the efforts at which its verdict is not borderline."""
    grades = {}
    for decision in alike:
        for effort in efforts:
            grades[decision] = grade = _grade(decision, partial(resolve, effort=effort), opponent)
            if not _is_borderline(grade):
                break
    return grades


def _is_borderline(grade: Grade) -> bool:
    """Whether the verdict would change if the loss were off by half of its uncertainty."""
    loss, off = grade.given_up, grade.uncertainty
    kind, harsh = (verdict_of(loss + error, off, grade.stake) for error in (-off / 2, off / 2))
    return grade.verdict != "best" and kind != harsh


def _grade(decision: Decision, resolver: Resolver, opponent: str | None) -> Grade:
    bidding, hand, move = decision
    return advice_for(bidding, hand, opponent, resolver).grade(str(move))


def cost_of(grade: Grade) -> float:
    """What a move gave up, as a share of what its round had at stake."""
    return grade.given_up / grade.stake if grade.stake else 0.0


def is_mistake(grade: Grade) -> bool:
    return grade.verdict in ("inaccurate", "blunder")


def mistakes(rounds: Iterable[ReviewedRound]) -> list[tuple[ReviewedRound, Grade]]:
    """The worst first."""
    found = [(each, grade) for each in rounds for grade in each.grades if is_mistake(grade)]
    return sorted(found, key=lambda mistake: -cost_of(mistake[1]))
