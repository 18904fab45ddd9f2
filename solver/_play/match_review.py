"""Grading the moves of the player who kept a record, at a table of any size."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dudo._advice.advise import resolver_for
from dudo._advice.grade import Grade
from dudo._advice.resolve import Resolver, resolve
from dudo._play.seat import advice_for
from dudo.games._internal import ME, Bidding, Hand, Move, State


@dataclass(frozen=True)
class ReviewedRound:
    number: int
    """Counted from 1, through all the matches of a record."""
    state: State
    grades: list[Grade]

    @property
    def given_up(self) -> float:
        """In rounds: 1 is as bad as losing a die, or under `bluff` the match of two."""
        return sum(map(cost_of, self.grades))


class Decision(NamedTuple):
    bidding: Bidding
    hand: Hand
    move: Move


def decisions_in(state: State) -> list[Decision]:
    """Those of `ME`, if the hand is known. Letting a bid pass out of turn is not counted."""
    hand, bids = state.hand(ME), state.bidding.bids
    return [
        Decision(
            _before(state.bidding, turn) if turn < len(bids) else replace(state.bidding, call=None),
            hand,
            move,
        )
        for turn, (player, move) in enumerate(state.moves)
        if player == ME and hand
    ]


def _before(bidding: Bidding, turn: int) -> Bidding:
    return Bidding(bidding.round, bidding.bids[:turn]).in_turn


def review_round(
    number: int, state: State, resolver: Resolver = resolve, opponent: str | None = None
) -> ReviewedRound:
    """Grade each move by the advice that its player could have had, against that `opponent`."""
    return ReviewedRound(number, state, _grades(decisions_in(state), resolver, opponent))


def review_rounds(
    states: Sequence[State],
    effort: float = 1,
    opponent: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[ReviewedRound]:
    """`review_round` for many. `progress` is told how many positions are graded, of how many."""
    decisions, resolver = [decisions_in(state) for state in states], resolver_for(effort)
    by_position: dict[Bidding, list[Decision]] = defaultdict(list)
    for decision in dict.fromkeys(each for round in decisions for each in round):
        by_position[decision.bidding].append(decision)
    grades: dict[Decision, Grade] = {}
    for done, alike in enumerate(by_position.values()):
        if progress:
            progress(done, len(by_position))
        grades.update(zip(alike, _grades(alike, resolver, opponent), strict=True))
    return [
        ReviewedRound(number, state, [grades[each] for each in made])
        for number, (state, made) in enumerate(zip(states, decisions, strict=True), start=1)
    ]


def _grades(decisions: Iterable[Decision], resolver: Resolver, opponent: str | None) -> list[Grade]:
    return [
        advice_for(bidding, hand, opponent, resolver).grade(str(move))
        for bidding, hand, move in decisions
    ]


def cost_of(grade: Grade) -> float:
    """What a move gave up, as a share of what its round had at stake."""
    return grade.given_up / grade.stake if grade.stake else 0.0


def is_mistake(grade: Grade) -> bool:
    return grade.verdict in ("inaccurate", "blunder")


def mistakes(rounds: Iterable[ReviewedRound]) -> list[tuple[ReviewedRound, Grade]]:
    """The worst first."""
    found = [(each, grade) for each in rounds for grade in each.grades if is_mistake(grade)]
    return sorted(found, key=lambda mistake: -cost_of(mistake[1]))
