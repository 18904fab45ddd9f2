"""The whole rule check, as plain data, and the copy of it that ships."""

import json
from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import Any

from dudo._policy.policy import Policy, profile_of

Results = dict[str, Any]

SHIPPED = "rule-check.json"
SECOND_OPINIONS = {"2v2": 1e-4, "3v3": 3e-3}
"""The rounds that are solved again by another update rule, each with the gap to reach."""


def shipped() -> Results:
    """The results for the shipped policies, as `scripts/make_results.py` last wrote them."""
    results: Results = json.loads(files("dudo.results").joinpath(SHIPPED).read_text("utf-8"))
    return results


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


def check_all(policies: Iterable[Policy], announce: Callable[[str], object]) -> Results:
    """Check each policy.

    A game has many equilibria. To show which figures depend on the choice among them, a few
    rounds are solved a second time and checked again.
    """
    from dudo._rulecheck.before import check_odds
    from dudo._solving.solve import solve

    results: Results = {"odds": check_odds(), "rounds": {}, "second_opinions": {}}
    for policy in policies:
        announce(f"Checking {policy.matchup}")
        results |= {"rules": policy.rules, "sides": policy.sides}
        results["rounds"][policy.matchup] = check_round(policy)
        if policy.sides <= 6 and (gap := SECOND_OPINIONS.get(policy.matchup)):
            announce(f"Solving {policy.matchup} again, for a second equilibrium")
            other = solve(
                policy.matchup, rules=policy.rules, sides=policy.sides, gap=gap, update="pcfr+"
            )
            if other.method.stopped == "interrupt":
                raise KeyboardInterrupt
            results["second_opinions"][policy.matchup] = check_round(other)
    plain: Results = json.loads(json.dumps(results), parse_float=lambda x: round(float(x), 9))
    return plain
