"""The policies that the pages use, and a quick solve of rounds that have none."""

import threading
from collections.abc import Iterable
from functools import lru_cache

from dudo._display import points
from dudo._match import quick
from dudo._play.player import match_policy
from dudo._policy import stakes, store
from dudo._policy.policy import Policy
from dudo._solving.run import Progress
from dudo._web.fields import Fields, NeedsWorkError
from dudo._web.jobs import Job, Report, taking_a_turn
from dudo._web.views import View
from dudo.games._internal import Round

_for_one_round = lru_cache(maxsize=25)(store.stored)
_solver = threading.Semaphore()  # two solves of one round would share its checkpoint


def require_solved(rounds: Iterable[Round], for_match: bool) -> None:
    """Offer to solve those that are for two and have no policy, one set of rules at a time."""
    if not (missing := quick.unsolved([each for each in rounds if each.seats == 2], for_match)):
        return
    rules, sides = missing[0].rules, missing[0].sides
    missing = [each for each in missing if (each.rules, each.sides) == (rules, sides)]
    seconds = min(quick.ROUND_SECONDS * len(missing), quick.MOST_SECONDS)
    what = f"the round {missing[0]}" if len(missing) == 1 else f"{len(missing)} rounds"
    raise NeedsWorkError(
        f"under {rules.name}, good play in {what} has yet to be worked out. That takes up to "
        f"{seconds} seconds, and is kept for next time",
        "Work it out",
        "solve",
        rounds=" ".join(map(str, missing)),
        rules=rules.name,
        sides=sides,
        match=for_match,
    )


def policy_for(round: Round) -> Policy:
    """For winning that one round."""
    require_solved([round], for_match=False)
    return _for_one_round(round) if stakes.differ_in_match(round) else match_policy(round)


def solve(fields: Fields) -> Job:
    rounds = fields.parsed("rounds", lambda text: [*map(fields.round_of, text.split())])
    for_match = "match" in fields

    def job(report: Report) -> View:
        def tell(round: Round, progress: Progress, stopped: str | None) -> None:
            done = missing.index(round) + min(progress.seconds / quick.ROUND_SECONDS, 1)
            words = f"Solving {round}: within {points(progress.gap)} of perfect play so far."
            report(words, done / len(missing))

        with taking_a_turn(_solver, report):
            if missing := quick.unsolved(rounds, for_match):
                quick.quick_solve(rounds, for_match, tell)
        return {}

    return job
