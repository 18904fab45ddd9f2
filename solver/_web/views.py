"""Pieces of what the pages are told. They know no rules: every legal move comes from the server."""

from collections.abc import Iterable
from typing import Any

from dudo._advice.advice import Advice
from dudo._advice.grade import Grade
from dudo._advice.option import Option
from dudo._display import percent
from dudo.games._internal import Bid, Move, Round, face_name

View = dict[str, Any]


def move_view(move: Move) -> View:
    return {"action": str(move), **(move._asdict() if isinstance(move, Bid) else {})}


def moves_view(moves: Iterable[Move]) -> list[View]:
    return [*map(move_view, moves)]


def advice_view(round: Round, advice: Advice) -> View:
    """Its chances come as text, with the very digits that its reason and its grades quote."""
    rough = advice.uncertainty / (advice.stake or 1)

    def option_view(option: Option) -> View:
        rank = round.action_ids[option.action]
        return move_view(round.moves[rank]) | {
            "rank": rank,
            "probability": option.probability,
            "win": option.win,
            "wins": percent(option.win, advice.uncertainty, advice.stake),
            "loses": None if option.lose is None else percent(option.lose, rough),
        }

    truth = ""
    if advice.last_bid_true is not None:
        exact = f", and exact {percent(advice.last_bid_exact, rough)}" if round.calza else ""
        truth = f"The last bid is true {percent(advice.last_bid_true, rough)} of the time{exact}."
    return {
        "actions": [*map(option_view, advice.actions)],
        "source": advice.source,
        "reason": advice.reason,
        "notes": f"{truth} {advice.basis}",
        "prize": advice.prize,
        "against": advice.against,
    }


def grade_view(grade: Grade) -> View:
    return {"action": grade.action, "verdict": grade.verdict, "reason": grade.reason}


def wild_view(round: Round) -> str:
    return f"{face_name(round.wild_face)} are wild" if round.wild_face else "nothing is wild"
