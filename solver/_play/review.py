"""Grading one player's moves in a round."""

from dudo._advice.advise import advise_at, resolver_for
from dudo._advice.grade import Grade
from dudo._advice.position import Position
from dudo._agents.adapters import AnyAgent
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import Bids, Dice, parse_actions, parse_seat_hand


def review(
    policy: Policy,
    seat: int,
    hand: Dice,
    moves: Bids,
    *,
    effort: float = 1,
    opponent: AnyAgent | None = None,
) -> list[Grade]:
    """Grade each of `seat`'s moves by what it knew then. `moves` are both players', in order.

    `effort` and `opponent` are as for `advise`. Returns a grade for each of those moves.
    """
    round = profile_of(policy).round
    policy.hands(seat)  # refuses an unknown seat
    number = round.hand_number(parse_seat_hand(round, seat, hand))
    actions, resolver = parse_actions(round, moves), resolver_for(effort)
    grades = []
    for turn in range(seat, len(actions), 2):
        advice = advise_at(Position(policy, tuple(actions[:turn])), number, resolver, opponent)
        grades.append(advice.grade(round.action_names[actions[turn]]))
    return grades
