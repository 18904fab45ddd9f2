"""The whole rule check, as plain data, and the copy of it that ships."""

import json
from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from dudo._bounds import format_gap
from dudo._policy import store
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import DudoError, Round, parse_round

if TYPE_CHECKING:
    from dudo._solving.batch import Report

Results = dict[str, Any]

SHIPPED = "rule-check.json"
FIRST_TABLES = "5v5v5", "5v5v5v5", "5v5v5v5v5", "5v5v5v5v5v5"
"""The tables whose results ship."""
SECOND_OPINIONS = {"2v2": 1e-4, "3v3": 3e-3}
"""The rounds that are solved again by another update rule, each with the gap to reach."""


def shipped() -> Results:
    """The results for the shipped policies, as `scripts/make_results.py` last wrote them."""
    results: Results = json.loads(files("dudo.results").joinpath(SHIPPED).read_text("utf-8"))
    return results


def gap_for_verdict(round: Round) -> float:
    """The widest gap that supports a verdict.

    It is at most half of the least difference that a verdict counts. Where a round is quick to
    solve it is finer, since the answer on rare situations settles last. The verdicts on a table
    claim no equilibrium, and allow each seat to gain a point or two on average.
    """
    if round.seats > 2:
        return 0.01 * round.seats
    return 2e-3 if sum(round.dice) <= 6 else 5e-3


def require_gap(round: Round, gap: float, remedy: str = "solve it further") -> None:
    if gap > gap_for_verdict(round):
        raise DudoError(
            f"the policy for {round} has a gap of {format_gap(gap)}, and a verdict needs "
            f"{gap_for_verdict(round):g} or less: {remedy}"
        )


def widest_gap(results: Results) -> float:
    """Of the policies that the results rest on. Raises if one is too wide for a verdict."""
    gaps = {name: row["bounds"][1] - row["bounds"][0] for name, row in results["rounds"].items()}
    for name, gap in gaps.items():
        require_gap(parse_round(name), gap)
    return float(max(gaps.values()))


def is_solved(round: Round) -> bool:
    """Whether a stored policy supports a verdict on the round."""
    path = store.find(round)
    return path is not None and store.summary_of(path, round).gap <= gap_for_verdict(round)


def solve_for_verdict(round: Round, report: "Report") -> None:
    """Solve the round into the data folder, going on from any checkpoint there."""
    from dudo._engine.updates import UPDATE_RULES, default_update
    from dudo._solving.batch import Task, solve_here
    from dudo._solving.stopping import StopCriteria, usual_gap
    from dudo._stakes import Stakes

    store.make_folder(folder := store.data_folder())
    criteria = StopCriteria.of(round, min(usual_gap(round), gap_for_verdict(round)))
    task = Task(round, Stakes.alone(round), criteria, folder / store.file_name(round))
    solve_here(task, UPDATE_RULES[default_update(round.seats)], report)


def check_round(policy: Policy) -> Results:
    # Imported here, so that reading the shipped results does not load numba.
    from dudo._rulecheck.follower import check_follower
    from dudo._rulecheck.habits import check_habits
    from dudo._rulecheck.openings import check_openings

    strategies = profile_of(policy).strategies
    return {
        "bounds": policy.bounds,
        "limits": [
            f"floor {seat.floor_name}" if seat.floor > 1 else "no floor" for seat in strategies
        ],
        "floors": [seat.floor_name for seat in strategies],
        **check_habits(policy),
        **check_openings(policy),
        "follower": check_follower(policy),
    }


def check_all(
    policies: Iterable[Policy], announce: Callable[[str], object], second_opinions: bool = True
) -> Results:
    """Check each policy.

    A game has many equilibria. To show which figures depend on the choice among them, a few
    rounds are solved a second time and checked again, unless `second_opinions` is off.
    """
    from dudo._rulecheck.before import check_odds
    from dudo._rulecheck.table_check import check_table
    from dudo._solving.solve import solve

    results: Results = {"odds": check_odds(), "rounds": {}, "second_opinions": {}, "tables": {}}
    for policy in policies:
        announce(f"Checking {policy.matchup}")
        results |= {"rules": policy.rules, "sides": policy.sides}
        if profile_of(policy, tables=True).round.seats > 2:
            results["tables"][policy.matchup] = check_table(policy)
            continue
        results["rounds"][policy.matchup] = check_round(policy)
        if second_opinions and policy.sides <= 6 and (gap := SECOND_OPINIONS.get(policy.matchup)):
            announce(f"Solving {policy.matchup} again, for a second equilibrium")
            other = solve(
                policy.matchup, rules=policy.rules, sides=policy.sides, gap=gap, update="pcfr+"
            )
            if other.method.stopped == "interrupt":
                raise KeyboardInterrupt
            results["second_opinions"][policy.matchup] = check_round(other)
    plain: Results = json.loads(json.dumps(results), parse_float=lambda x: round(float(x), 9))
    return plain
