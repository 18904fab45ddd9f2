"""A quick solve of the rounds that a player needs now, so that other rules are no dead end."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES
from dudo._match.chain import rounds_from
from dudo._policy import stakes, store
from dudo._solving.stopping import StopCriteria, usual_gap
from dudo._stakes import Stakes
from dudo.games._internal import Round

if TYPE_CHECKING:
    from dudo._solving.batch import Report

GAP = 2e-3  # or the round's usual gap, if that is wider
ROUND_SECONDS, MOST_SECONDS = 10, 60  # for one round, and for all those of one call
LEAST_SECONDS = 0.5  # for a round, however late it is


def unsolved(rounds: Sequence[Round], for_match: bool) -> list[Round]:
    """What `quick_solve` would solve, fewest dice first. It reads only manifests."""
    if for_match and any(map(stakes.differ_in_match, rounds)):
        rounds = rounds_from(*rounds)  # their stakes come from the smaller rounds
    missing = (round for round in set(rounds) if not _is_solved(round, for_match))
    return sorted(missing, key=lambda round: (sum(round.dice), round.dice))


def _is_solved(round: Round, for_match: bool) -> bool:
    if not (path := store.find(round, for_match)):
        return False
    held = store.summary_of(path, round, for_match)
    cut_short = held.method.stopped == "interrupt" and held.method.seconds < ROUND_SECONDS
    return not cut_short or held.gap <= _target(round)


def _target(round: Round) -> float:
    return max(GAP, usual_gap(round))


def quick_solve(rounds: Sequence[Round], for_match: bool, report: "Report | None" = None) -> float:
    """Store a policy for each round that has none. Returns the widest gap among `rounds`.

    `report(round, progress, stopped)` is called after each slice of work, and `stopped` is None
    until that round is done. An exception from it ends the solve, which the next call resumes.
    """
    if missing := unsolved(rounds, for_match):
        _solve(missing, for_match, report)
    return max(stored_gap(round, for_match) for round in rounds)


def stored_gap(round: Round, for_match: bool) -> float:
    return store.summary_of(store.require(round, for_match), round, for_match).gap


def _solve(rounds: list[Round], for_match: bool, report: "Report | None") -> None:
    from dudo._solving.batch import Task, solve_here
    from dudo._solving.slices import compile_kernels

    store.make_folder(folder := store.data_folder())
    compile_kernels()
    deadline = time.monotonic() + MOST_SECONDS
    for done, round in enumerate(rounds):
        share = (deadline - time.monotonic()) / (len(rounds) - done)
        worth = store.implied_stakes(round, folder) if for_match else Stakes.alone(round)
        seconds = min(max(share, LEAST_SECONDS), ROUND_SECONDS)
        criteria = StopCriteria.of(round, _target(round), seconds).within(worth)
        task = Task(round, worth, criteria, folder / store.file_name(round, for_match))
        solve_here(task, UPDATE_RULES[DEFAULT_UPDATE], report)
