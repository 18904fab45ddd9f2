"""Grading rounds, for any page, and reading a record for the Review page."""

from collections.abc import Sequence
from functools import lru_cache

from dudo._advice.grade import Grade
from dudo._agents.names import proper_name
from dudo._display import percent
from dudo._play.match_review import (
    ReviewedRound,
    cost_of,
    decisions_in,
    review_round,
    review_rounds,
)
from dudo._play.review_words import matches_read, summary
from dudo._play.session import Session
from dudo._web.fields import Fields
from dudo._web.jobs import Job, Report
from dudo._web.solving import require_solved
from dudo._web.views import View, grade_view
from dudo.games._internal import ME, Record, State, format_hand, parse_record

_reviewed = lru_cache(maxsize=256)(review_round)  # a match is graded round by round as it goes


def read(fields: Fields) -> View:
    record = _record(fields)
    return {
        "matches": [*matches_read(record)],
        "rounds": [
            (
                f"{number} ({state.round})",
                format_hand(state.hand(ME)) or "?",
                " ".join(f"{move} (you)" if by == ME else str(move) for by, move in state.moves),
            )
            for number, state in enumerate(record.rounds, start=1)
        ],
        "skipped": [remark._asdict() for remark in record.skipped],
        "doubts": [remark._asdict() for remark in record.doubts],
    }


def review(fields: Fields) -> Job:
    opponent = fields.parsed("opponent", proper_name) if "opponent" in fields else None
    rounds = _solved(_record(fields).rounds)

    def job(report: Report) -> View:
        def tell(done: int, positions: int) -> None:
            report(f"Grading position {done + 1} of {positions}.", done / positions)

        return _view(review_rounds(rounds, opponent=opponent, progress=tell), opponent)

    return job


def _record(fields: Fields) -> Record:
    return parse_record(fields.body, skip_bad_lines=True, usual=(fields.rules, fields.sides))


def grading(session: Session, first: int) -> Job:
    """Its rounds from that number on. Unlike a long record's, each grade has its hint's figures."""
    rounds, opponent = _solved(session.rounds[first - 1 :]), session.opponent

    def job(report: Report) -> View:
        reviewed = []
        for done, state in enumerate(rounds):
            report(f"Grading round {first + done}.", done / len(rounds))
            reviewed.append(_reviewed(first + done, state, opponent=opponent))
        return _view(reviewed, opponent)

    return job


def _solved(rounds: Sequence[State]) -> Sequence[State]:
    require_solved((state.round for state in rounds if decisions_in(state)), for_match=True)
    return rounds


def _view(reviewed: Sequence[ReviewedRound], opponent: str | None) -> View:
    grades = [
        _placed(grade, each.state) | {"round": each.number}
        for each in reviewed
        for grade in each.grades
    ]
    return {"grades": grades, "summary": summary(reviewed), "against": opponent}


def _placed(grade: Grade, state: State) -> View:
    """A grade with its position, and with its chance, since it has no table of advice by it."""
    round, seat, hand = state.round, state.table.seat(ME), format_hand(state.hand(ME))
    prize = "match" if round.seats > 2 or round.rules.margin_stakes else "round"
    win = percent(grade.win, grade.uncertainty, grade.stake)
    view = grade_view(grade) | {
        "when": f"after {grade.after[-1]}" if grade.after else "to open",
        "hand": hand,
        "source": grade.source,
        "figure": f"{grade.action} wins the {prize} {win} of the time.",
        "cost": cost_of(grade),
    }
    if round.seats == 2:
        position = {"round": str(round), "seat": seat, "bids": " ".join(grade.after)}
        view["explore"] = position | {f"hand{seat}": hand, "rules": state.table.rules.name}
    return view
