"""Pieces of what the pages are told. They know no rules: every legal move comes from the server."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from dudo._advice.advise import Advice
from dudo._multiplayer.advice import TableAdvice
from dudo.games._internal import (
    DUDO,
    Bid,
    Hand,
    Move,
    Round,
    count_face,
    count_in_words,
)

View = dict[str, Any]


def move_view(move: object) -> View:
    """A bid, or a call such as "dudo"."""
    return {"action": str(move), **(move._asdict() if isinstance(move, Bid) else {})}


def action_view(round: Round, action: int) -> View:
    return move_view("dudo" if action == DUDO else round.bid(action))


def ladder_view(bids: Iterable[Bid]) -> list[View]:
    return [*map(move_view, bids)]


def advice_view(moves: Iterable[Move], advice: Advice | TableAdvice) -> View:
    """`moves` must include every bid that the advice names."""
    named = {str(move): move for move in moves}
    actions = [move_view(named.get(o.action, o.action)) | asdict(o) for o in advice.actions]
    return asdict(advice) | {"actions": actions}


def count_in_full(dice: Hand, face: int, wild_face: int | None) -> str:
    """How the dice add up at a showdown, as in "1 four + 3 wild ones = 4"."""
    plain = count_in_words(dice.count(face), face)
    if wild_face is None or wild_face == face:
        return plain
    wild = count_in_words(dice.count(wild_face), wild_face).replace(" ", " wild ")
    return f"{plain} + {wild} = {count_face(dice, face, wild_face)}"


def verdict_on(bid: Bid, dice: Hand, wild_face: int | None) -> str:
    true = count_face(dice, bid.face, wild_face) >= bid.quantity
    return f"{count_in_full(dice, bid.face, wild_face)}, so {bid} was {str(true).lower()}."


def round_notice(round: Round) -> str:
    """What a player must know of this round before bidding."""
    dice = f"{sum(round.dice)} dice"
    if round.palifico:
        return f"Palifico, with {dice}: nothing is wild, and only the quantity rises."
    if round.rules_in_force.wild != round.rules.wild:
        return f"{dice}, and nothing is wild."
    return f"{dice} in play."
