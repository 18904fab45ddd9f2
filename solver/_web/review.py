"""Grading rounds, for any page."""

from collections.abc import Sequence
from dataclasses import asdict

from dudo._play.match_review import review_round
from dudo._play.session import PERSON
from dudo._web.jobs import Job, Report
from dudo._web.solving import require_solved
from dudo._web.views import View
from dudo.games._internal import RecordedRound, State, format_hand


def grading(rounds: Sequence[State], opponent: str | None) -> Job:
    require_solved((state.round for state in rounds), for_match=True)

    def job(report: Report) -> View:
        grades = []
        for done, state in enumerate(rounds):
            report(f"Grading round {done + 1} of {len(rounds)}.", done / len(rounds))
            if state.round.seats == 2 and state.hand(PERSON):
                found = review_round(done + 1, RecordedRound.of(state)).grades
                place = {"round": done + 1, "hand": format_hand(state.hand(PERSON))}
                grades += [asdict(grade) | place | {"prize": "round"} for grade in found]
        return {"grades": grades, "summary": f"{len(grades)} moves were graded."}

    return job
