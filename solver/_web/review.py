"""Grading rounds, for any page."""

from collections.abc import Sequence

from dudo._advice.grade import Grade
from dudo._display import percent
from dudo._play.match_review import review_round
from dudo._play.session import PERSON
from dudo._web.jobs import Job, Report
from dudo._web.solving import require_solved
from dudo._web.views import View, grade_view
from dudo.games._internal import RecordedRound, State, format_hand


def grading(rounds: Sequence[State], opponent: str | None) -> Job:
    require_solved((state.round for state in rounds), for_match=True)

    def job(report: Report) -> View:
        grades = []
        for done, state in enumerate(rounds):
            report(f"Grading round {done + 1} of {len(rounds)}.", done / len(rounds))
            if state.round.seats == 2 and state.hand(PERSON):
                found = review_round(done + 1, RecordedRound.of(state)).grades
                grades += [_placed(grade, state) | {"round": done + 1} for grade in found]
        return {"grades": grades, "summary": f"{len(grades)} moves were graded."}

    return job


def _placed(grade: Grade, state: State) -> View:
    """A grade with its position, and with its figures, since it has no table of advice by it."""
    round, seat, hand = state.round, state.table.seat(PERSON), format_hand(state.hand(PERSON))
    prize = "match" if round.seats > 2 or round.rules.margin_stakes else "round"
    win, best = (percent(p, grade.uncertainty, grade.stake) for p in (grade.win, grade.best_win))
    figures = f"It wins the {prize} {win} of the time."
    if grade.best != grade.action:
        figures += f" The advised {grade.best} wins {best}."
    view = grade_view(grade) | {
        "when": f"after {grade.after[-1]}" if grade.after else "to open",
        "hand": hand,
        "source": grade.source,
        "figures": figures,
        "cost": grade.given_up / (grade.stake or 1),
    }
    if round.seats == 2:
        position = {"round": str(round), "seat": seat, "bids": " ".join(grade.after)}
        view["explore"] = position | {f"hand{seat}": hand, "rules": state.table.rules.name}
    return view
