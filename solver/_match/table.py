"""The table of match chances, from stored policies and from those solved on the way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES, UpdateRule
from dudo._match.chain import Start, every_round, rounds_from, stakes_in_match, start_of
from dudo._policy import store
from dudo._policy.policy import read_summary
from dudo._solving.goal import FINEST_GAP, Goal, usual_gap
from dudo._solving.workers import Workers, threads
from dudo.games._notation import parse_round
from dudo.games._rules import DudoError, Round

if TYPE_CHECKING:
    from dudo._solving.batch import Report

Table = dict[Round, Start]
Finder = Callable[[Round], Path | None]


def match(
    start: str | None = None, *, rules: str = "perudo", sides: int = 6, gap: float | None = None
) -> dict[str, Start]:
    """Bounds by matchup: for all 25 starts, or for the rounds that a match from `start` can reach.

    Rounds that are missing, or too rough for `gap`, are solved and kept in the data folder.
    """
    return by_name(match_table(starts_of(start, rules, sides), gap))


def starts_of(start: str | None, rules: str, sides: int) -> list[Round]:
    if start is None:
        return every_round(parse_round("1v1", rules, sides))
    return [parse_round(start, rules, sides)]


def by_name(table: Table) -> dict[str, Start]:
    return {str(round): bounds for round, bounds in table.items()}


def match_table(starts: list[Round], gap: float | None, report: "Report | None" = None) -> Table:
    too_fine = DudoError(f"the match cannot be bounded to {gap}: ask for a wider gap")
    if gap is not None and 0 <= gap < FINEST_GAP:
        raise too_fine
    rounds = rounds_from(*starts)
    goals, table = goals_for(rounds, gap), _stored_table(rounds)
    while table is None or (gap and any(table[start].gap > gap for start in starts)):
        if goals[rounds[-1]].gap < FINEST_GAP:
            raise too_fine
        if gap is None:  # solve only what is missing
            goals = {r: replace(goal, gap=1) if _stored(r) else goal for r, goal in goals.items()}
        with threads() as workers:
            table = solve_match(goals, store.data_folder(), workers, report, find=_stored)
        goals = {round: replace(goal, gap=0.7 * goal.gap) for round, goal in goals.items()}
    return table


def goals_for(
    rounds: Sequence[Round], gap: float | None = None, **limits: Any
) -> dict[Round, Goal]:
    """A goal for each round. Where stakes carry the gaps of smaller rounds, those must be finer."""
    goals, most_dice = {}, sum(rounds[-1].dice)
    for round in rounds:
        goal = Goal.of(round, gap, **limits)
        if gap and round.rules.margin_stakes:
            finer = max(gap * 0.5 ** (most_dice - sum(round.dice)), min(gap, usual_gap(round)))
            goal = replace(goal, gap=finer)
        goals[round] = goal
    return goals


def _stored(round: Round) -> Path | None:
    return store.find(round, for_match=True)


def _stored_table(rounds: Sequence[Round]) -> Table | None:
    table: Table = {}
    for round in rounds:
        if not (path := _stored(round)):
            return None
        table[round] = start_of(read_summary(path), table)
    return table


def solve_match(
    goals: dict[Round, Goal],
    folder: Path,
    workers: Workers,
    report: "Report | None" = None,
    rule: UpdateRule = UPDATE_RULES[DEFAULT_UPDATE],
    find: Finder = lambda _: None,
) -> Table:
    """Solve into `folder` each round, unless `find` has a policy for it that meets its goal.

    `goals` has the fewest dice first. Rounds whose stakes depend on smaller ones wait for them.
    """
    from dudo._solving.batch import Task, solve_tasks

    store.make_folder(folder)
    table: Table = {}
    for _, group in groupby(goals, lambda round: round.rules.margin_stakes and sum(round.dice)):
        paths, tasks = {round: folder / store.file_name(round, True) for round in group}, []
        for round, path in paths.items():
            if not (found := find(round)) or read_summary(found).gap > goals[round].gap:
                stakes = stakes_in_match(round, table)
                # The gaps that the stakes carry cannot be closed here.
                goal = replace(goals[round], gap=max(goals[round].gap, 1.25 * stakes.doubt))
                tasks.append(Task(round, stakes, goal, path))
        solve_tasks(tasks, rule, workers, report)
        for round, path in paths.items():
            table[round] = start_of(read_summary(find(round) or path), table)
    return table
