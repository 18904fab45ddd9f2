"""Advice at a real table. The user is player 0, and enters everyone's bids as they are made."""

from dataclasses import replace

from dudo._advice.resolve import Resolver
from dudo._play.table_player import table_advice
from dudo._web.fields import FieldError, Fields
from dudo._web.guards import count_as_resolve
from dudo._web.solving import gap_view
from dudo._web.views import View, advice_view, ladder_view, move_view, round_notice
from dudo.games._internal import (
    MAX_DICE,
    MAX_PLAYERS,
    Bidding,
    DudoError,
    Hand,
    Table,
    count_dice,
    parse_bidding,
    parse_dice_counts,
    parse_hand,
)

USER = 0


def position(fields: Fields) -> View:
    """It needs no rollouts, so that the next bid can be entered at once."""
    table, bidding, hand = _read(fields)
    return {
        "notice": round_notice(table.round),
        "estimated": table.round.seats > 2,
        "moves": [move_view(bid) | {"player": table.players[seat]} for seat, bid in bidding.moves],
        "mover": table.players[bidding.mover],
        "ladder": ladder_view(table.round.ladder),
        "legal": ladder_view(table.round.raises(bidding.last_bid, bidding.mover)),
        "advisable": bool(hand and _users_turn(table, bidding)),
    }


def advice(fields: Fields, resolver: Resolver) -> View:
    table, bidding, hand = _read(fields)
    if not hand:
        raise FieldError("hand", "hand is missing")
    if not (turn := _users_turn(table, bidding)):
        raise DudoError("it is not your turn")
    if table.round.seats > 2:
        count_as_resolve(resolver)
    gap = gap_view(table.round, for_match=True) if table.round.seats == 2 else {}
    return gap | advice_view(turn.legal_moves, table_advice(turn, hand, resolver))


def _users_turn(table: Table, bidding: Bidding) -> Bidding | None:
    """The position in which the user is to move, if only by calling calza out of turn."""
    return Bidding(bidding.round, bidding.bids).asking(table.seat(USER))


def _read(fields: Fields) -> tuple[Table, Bidding, Hand]:
    dice = fields.parsed("dice", _counts)
    table = Table(fields.rules, dice, fields.sides, fields.number("opener", range(len(dice)), USER))
    if "palifico" in fields:
        table = replace(table, palifico=True)
        fields.parsed("palifico", lambda _: table.round)  # which refuses a palifico that cannot be
    wild_face = fields.rules.wild_face(fields.sides)
    bidding = fields.parsed("bids", lambda text: parse_bidding(table.round, text), "")
    hand = fields.parsed("hand", lambda text: parse_hand(text, fields.sides, wild_face), "")
    if hand and len(hand) != dice[USER]:
        raise FieldError("hand", f"you have {count_dice(dice[USER])}, not {len(hand)}")
    return table, bidding, hand


def _counts(text: str) -> tuple[int, ...]:
    """By player, with 0 for one who is out."""
    dice = parse_dice_counts(text)
    if len(dice) > MAX_PLAYERS or max(dice) > MAX_DICE:
        raise DudoError(f"a table has up to {MAX_PLAYERS} players, with up to {MAX_DICE} dice each")
    if not (dice[USER] and any(dice[1:])):
        raise DudoError("you and at least one other player must have dice")
    return dice
