"""Pieces of what the pages are told. They know no rules: every legal move comes from the server."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from dudo._advice.advice import Advice
from dudo.games._internal import Bid, Move, Round, face_name

View = dict[str, Any]


def move_view(move: Move) -> View:
    return {"action": str(move), **(move._asdict() if isinstance(move, Bid) else {})}


def moves_view(moves: Iterable[Move]) -> list[View]:
    return [*map(move_view, moves)]


def advice_view(round: Round, advice: Advice) -> View:
    ranks = [round.action_ids[option.action] for option in advice.actions]
    actions = [
        move_view(round.moves[rank]) | asdict(option) | {"rank": rank}
        for rank, option in zip(ranks, advice.actions, strict=True)
    ]
    return asdict(advice) | {"actions": actions, "prize": "round"}


def wild_view(round: Round) -> str:
    return f"{face_name(round.wild_face)} are wild" if round.wild_face else "nothing is wild"
