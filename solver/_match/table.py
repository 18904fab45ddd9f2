"""The table of match chances, from stored policies and from those solved on the way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from dudo._engine.updates import DEFAULT_UPDATE, update_rule
from dudo._match.chain import Start, rounds_from, stakes_in_match, start_of
from dudo._policy import store
from dudo._policy.policy import read_summary
from dudo._solving.goal import FINEST_GAP, Goal, usual_gap
from dudo._solving.workers import Workers, threads
from dudo.games._notation import parse_round
from dudo.games._rules import DudoError, Round

if TYPE_CHECKING:
    from dudo._solving.batch import Report

Table = dict[Round, Start]


def match(
    start: str = "5v5", *, rules: str = "perudo", sides: int = 6, gap: float | None = None
) -> dict[str, Start]:
    """Bounds for every round that a match from `start` can reach, by matchup.

    Rounds that are missing, or too rough for `gap`, are solved and kept in the data folder.
    """
    table = match_table(parse_round(start, rules, sides), gap)
    return {str(round): bounds for round, bounds in table.items()}


def match_table(start: Round, gap: float | None, report: "Report | None" = None) -> Table:
    """With a `gap`, every start in the table is that tight, as far as memory allows."""
    rounds = rounds_from(start)
    if gap is not None:
        Goal.of(start, gap)
    table = _stored_table(rounds)
    scale = 1.0
    while table is None or (gap and max(each.gap for each in table.values()) > gap):
        if gap and scale * gap < FINEST_GAP:
            raise DudoError(f"the match cannot be bounded to {gap:g}: ask for a wider gap")
        goals = {round: Goal.of(round, _round_gap(round, start, gap, scale)) for round in rounds}
        with threads() as workers:
            table = solve_match(goals, store.data_folder(), _best_stored, workers, report)
        scale /= 2
    return table


def _round_gap(round: Round, start: Round, gap: float | None, scale: float) -> float:
    if gap is None:
        path = _best_stored(round)
        return max(read_summary(path).gap, usual_gap(round)) if path else usual_gap(round)
    return cumulative_gap(round, start, gap * scale)


def cumulative_gap(round: Round, start: Round, gap: float) -> float:
    """Where stakes carry the gaps of smaller rounds, each die fewer must halve the gap."""
    smaller_by = sum(start.dice) - sum(round.dice) if round.rules.margin_stakes else 0
    return max(gap * 0.5**smaller_by, FINEST_GAP)


def _best_stored(round: Round) -> Path | None:
    return store.find(round, for_match=True)


def _stored_table(rounds: Sequence[Round]) -> Table | None:
    table: Table = {}
    for round in rounds:
        if not (path := _best_stored(round)):
            return None
        table[round] = start_of(read_summary(path), table)
    return table


def solve_match(
    goals: dict[Round, Goal],
    folder: Path,
    find: Callable[[Round], Path | None],
    workers: Workers,
    report: "Report | None" = None,
    update: str = DEFAULT_UPDATE,
) -> Table:
    """Solve into `folder` each round for which `find` has no policy that meets its goal.

    `goals` has the fewest dice first. Rounds whose stakes depend on smaller ones wait for them.
    """
    from dudo._solving.batch import Task, solve_tasks

    store.make_folder(folder)
    table: Table = {}
    for _, group in groupby(goals, lambda round: round.rules.margin_stakes and sum(round.dice)):
        rounds, tasks = list(group), []
        for round in rounds:
            if not (path := find(round)) or read_summary(path).gap > goals[round].gap:
                stakes = stakes_in_match(round, table)
                # The gaps that the stakes carry cannot be closed here.
                goal = replace(goals[round], gap=max(goals[round].gap, 1.25 * stakes.doubt))
                tasks.append(Task(round, stakes, goal, folder / store.file_name(round, True)))
        solve_tasks(tasks, update_rule(update), workers, report)
        for round in rounds:
            path = find(round) or folder / store.file_name(round, True)
            table[round] = start_of(read_summary(path), table)
    return table
