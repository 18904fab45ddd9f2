"""Grading one player's moves over whole matches."""

from collections.abc import Iterable
from dataclasses import dataclass

from dudo._advice.grade import Grade
from dudo._play.player import match_policy
from dudo._play.review import review
from dudo.games._internal import RecordedRound


@dataclass(frozen=True)
class ReviewedRound:
    number: int
    """Counted from 1, through all the matches of a record."""
    recorded: RecordedRound
    grades: list[Grade]

    @property
    def given_up(self) -> float:
        return sum(grade.given_up for grade in self.grades)


def review_round(number: int, recorded: RecordedRound, effort: float = 1) -> ReviewedRound:
    policy = match_policy(recorded.round)
    grades = review(policy, recorded.seat, recorded.hand, recorded.moves, effort=effort)
    return ReviewedRound(number, recorded, grades)


def is_mistake(grade: Grade) -> bool:
    return grade.verdict in ("inaccurate", "blunder")


def mistakes(rounds: Iterable[ReviewedRound]) -> list[tuple[ReviewedRound, Grade]]:
    """The worst first."""
    found = [(each, grade) for each in rounds for grade in each.grades if is_mistake(grade)]
    return sorted(found, key=lambda mistake: -mistake[1].given_up)
