"""The chances of a match from each start, by stored policies and by those solved on the way."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dudo._bounds import format_gap
from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES, UpdateRule
from dudo._match.chain import MatchBounds, every_round, match_bounds, rounds_from, stakes_in_match
from dudo._policy import store
from dudo._policy.files import is_intact
from dudo._solving.devices import CPU, GPU, GPU_GAP
from dudo._solving.stopping import FINEST_GAP, StopCriteria, usual_gap
from dudo._solving.workers import Here, Workers
from dudo._warnings import warn
from dudo.games._internal import DudoError, Round, parse_round

if TYPE_CHECKING:
    from dudo._solving.batch import Report, Task

BoundsByRound = dict[Round, MatchBounds]

LEAST_SECONDS = 0.05  # for a round with no policy at all, however late it is


def match(
    start: str | None = None,
    *,
    rules: str = "perudo",
    sides: int = 6,
    gap: float | None = None,
    seconds: float | None = None,
) -> dict[str, MatchBounds]:
    """Bounds by matchup: for all 25 starts, or for the rounds that a match from `start` can reach.

    Rounds that are missing, or too rough for `gap`, are solved and kept in the data folder. If
    `seconds` run out or a round stops improving, it warns, and returns the bounds that it has.
    `rules` and `sides` name the game.

    Returns a dict from matchups such as "5v4" to the opener's bounds in the `round` and `match`.
    """
    return by_name(bounds_by_round(starts_of(start, rules, sides), gap, seconds=seconds))


def starts_of(start: str | None, rules: str, sides: int) -> list[Round]:
    if start is None:
        return every_round(parse_round("1v1", rules, sides))
    return [parse_round(start, rules, sides)]


def by_name(table: BoundsByRound) -> dict[str, MatchBounds]:
    return {str(round): bounds for round, bounds in table.items()}


def bounds_by_round(
    starts: list[Round],
    gap: float | None,
    report: "Report | None" = None,
    seconds: float | None = None,
) -> BoundsByRound:
    too_fine = DudoError(f"the match cannot be bounded to {gap}: ask for a wider gap")
    if isinstance(gap, Real) and 0 <= gap < FINEST_GAP:
        raise too_fine
    rounds = rounds_from(*starts)
    criteria_by_round = criteria_for(rounds, gap, seconds=seconds)
    folder = _DataFolder(report, seconds)

    def too_rough(table: BoundsByRound) -> bool:
        return gap is not None and any(table[start].gap > gap for start in starts)

    table = folder.table(rounds)
    while table is None or (too_rough(table) and not folder.setback):
        if criteria_by_round[rounds[-1]].gap < FINEST_GAP:
            raise too_fine
        if gap is None:  # solve only what is missing
            criteria_by_round = {
                r: replace(c, gap=1) if folder.find(r) else c for r, c in criteria_by_round.items()
            }
        table = folder.improve(criteria_by_round)
        criteria_by_round = {
            round: replace(criteria, gap=0.7 * criteria.gap)
            for round, criteria in criteria_by_round.items()
        }
    if folder.setback and (gap is None or too_rough(table)):
        warn(f"{folder.setback}, so the bounds are wider than planned. They still hold.")
    return table


class _DataFolder:
    """The stored policies of a match, and the solves that improve them, one round at a time."""

    def __init__(self, report: "Report | None", seconds: float | None) -> None:
        self._report, self._seconds_left = report, float(seconds or math.inf)
        self._usable: dict[Path, bool] = {}
        self.setback: str | None = None
        """Why more solving would not help, once that is so."""

    def find(self, round: Round) -> Path | None:
        return store.find(round, for_match=True, usable=self._is_usable)

    def _is_usable(self, path: Path) -> bool:
        if path not in self._usable:
            self._usable[path] = is_intact(path)
            if not self._usable[path]:
                store.warn_of_damage(path)
        return self._usable[path]

    def table(self, rounds: Sequence[Round]) -> BoundsByRound | None:
        table: BoundsByRound = {}
        for round in rounds:
            if not (path := self.find(round)):
                return None
            table[round] = _match_bounds_in(path, round, table)
        return table

    def improve(self, criteria_by_round: dict[Round, StopCriteria]) -> BoundsByRound:
        """Solve each round that misses its target gap. The fewest dice must come first."""
        due = [
            round
            for round, criteria in criteria_by_round.items()
            if self._gap(round) > criteria.gap
        ]
        table: BoundsByRound = {}
        for round, criteria in criteria_by_round.items():
            if round in due and (self._seconds_left > 0 or not self.find(round)):
                # An equal share of the time left, so large rounds get what small ones do not use.
                share = max(self._seconds_left / (len(due) - due.index(round)), LEAST_SECONDS)
                self._solve(
                    _task(round, replace(criteria, seconds=share), store.data_folder(), table)
                )
            path = self.find(round) or store.require(round, for_match=True)
            table[round] = _match_bounds_in(path, round, table)
        return table

    def _gap(self, round: Round) -> float:
        path = self.find(round)
        return store.summary_of(path, round, for_match=True).gap if path else math.inf

    def _solve(self, task: "Task") -> None:
        from dudo._solving.batch import solve_here
        from dudo._solving.slices import compile_kernels

        store.make_folder(task.path.parent)
        compile_kernels()
        start = time.monotonic()
        stopped = solve_here(task, UPDATE_RULES[DEFAULT_UPDATE], self._report)
        self._seconds_left -= time.monotonic() - start
        self._usable[task.path] = True
        if stopped in ("stalled", "memory"):
            limit = ", at the memory limit" if stopped == "memory" else ""
            gap = format_gap(self._gap(task.round))
            self.setback = f"{task.round} stopped improving at a gap of {gap}{limit}"
        elif self._seconds_left <= 0:
            self.setback = self.setback or "The time ran out"
        elif stopped == "time":
            self.setback = self.setback or f"{task.round} used up its share of the time"


def _match_bounds_in(path: Path, round: Round, smaller: BoundsByRound) -> MatchBounds:
    summary = store.summary_of(path, round, for_match=True)
    store.check_stakes(path, summary, stakes_in_match(round, smaller))
    return match_bounds(summary, smaller)


def _task(round: Round, criteria: StopCriteria, folder: Path, smaller: BoundsByRound) -> "Task":
    from dudo._solving.batch import Task

    stakes = stakes_in_match(round, smaller)
    path = folder / store.file_name(round, for_match=True)
    return Task(round, stakes, criteria.within(stakes), path)


def criteria_for(
    rounds: Sequence[Round], gap: float | None = None, device: str = CPU, **limits: Any
) -> dict[Round, StopCriteria]:
    """When each round's solve stops.

    Where a round's stakes come from the bounds of smaller rounds, those get a finer target gap.
    """
    criteria_by_round, most_dice = {}, sum(rounds[-1].dice)
    for round in rounds:
        criteria = StopCriteria.of(round, gap, **limits)
        if gap and round.rules.margin_stakes:
            finer = max(gap * 0.5 ** (most_dice - sum(round.dice)), min(gap, usual_gap(round)))
            criteria = replace(criteria, gap=finer)
        if gap is None and device == GPU:
            criteria = replace(criteria, gap=min(criteria.gap, GPU_GAP))
        criteria_by_round[round] = criteria
    return criteria_by_round


def solve_match(
    criteria_by_round: dict[Round, StopCriteria],
    folder: Path,
    workers: Workers | Here,
    report: "Report | None" = None,
    rule: UpdateRule = UPDATE_RULES[DEFAULT_UPDATE],
) -> BoundsByRound:
    """Solve into `folder` each round whose policy there does not meet its target gap.

    The fewest dice must come first. Rounds whose stakes depend on smaller ones wait for them.
    """
    from dudo._solving.batch import solve_tasks

    store.make_folder(folder)
    table: BoundsByRound = {}

    def stage(round: Round) -> int:
        return sum(round.dice) if round.rules.margin_stakes else 0

    for _, group in groupby(criteria_by_round, stage):
        tasks = [_task(round, criteria_by_round[round], folder, table) for round in group]
        solve_tasks(tasks, rule, workers, report)
        for task in tasks:
            table[task.round] = _match_bounds_in(task.path, task.round, table)
    return table
