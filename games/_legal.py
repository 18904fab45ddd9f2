"""Typed moves as legal moves of a round, or the reason why they are not."""

from collections.abc import Iterable, Sequence

from dudo.games._bidding import Bidding
from dudo.games._dice import DudoError, Hand, checked_sides
from dudo.games._notation import Bids, face_name, parse_hand, parse_moves, quoted
from dudo.games._round import NO_BID, Bid, Call, Move, Round
from dudo.games._rule_sets import Rules


def parse_move(bidding: Bidding, text: str) -> Move:
    """One legal move."""
    moves = parse_moves([text], bidding.round.wild_face)
    if len(moves) != 1:
        raise DudoError(f"{quoted(text)} is not one move: give a bid such as 3x4, or dudo")
    return legal_move(bidding, moves[0])


def parse_bidding(round: Round, bids: Bids) -> Bidding:
    """The position of the player whose turn it is after these bids. Passes may be left out."""
    bidding = played_in_turn(round, parse_moves(bids, round.wild_face))
    if bidding.call:
        raise DudoError(f"nobody moves after {bidding.call}, which ends the round: leave it out")
    return bidding


def parse_table_position(
    hand: str,
    against: Sequence[int],
    bids: str,
    rules: Rules,
    sides: int,
    palifico: bool,
    before: int = 0,
) -> tuple[Bidding, Hand]:
    """The position of a player who moves once `before` others have, so that at 0 it is their turn.

    `against` starts with the dice of the player after them.
    """
    wild_face = rules.wild_face(checked_sides(sides))
    own, moves = parse_hand(hand, sides, wild_face), parse_moves(bids, wild_face)
    dice = len(own), *against
    seat = (sum(isinstance(move, Bid) for move in moves) + before) % len(dice)
    opener = -seat % len(dice)
    round = Round(rules, dice[opener:] + dice[:opener], sides, palifico)
    bidding = parse_bidding(round, map(str, moves))
    if not before:
        return bidding, own
    if not round.asked:
        raise DudoError(f"nobody may call calza out of turn in {round.title}")
    if not bidding.bids:
        raise DudoError("there is no bid yet to call calza on")
    if not 0 < before <= round.asked or not (asked := Bidding(round, bidding.bids).asking(seat)):
        raise DudoError(
            f"at most {round.asked} of the {round.seats} players can move before you, not "
            f"{before}: the last bidder may not call calza"
        )
    return asked, own


def parse_action(round: Round, text: str, last: int) -> int:
    """For two players, the action of one legal move after the bid `last`."""
    bidding = Bidding(round, () if last == NO_BID else (round.bid(last),))
    return round.action(parse_move(bidding, text))


def parse_actions(round: Round, moves: Bids) -> list[int]:
    """The actions of a legal bidding, which may end in a call."""
    return list(played_in_turn(round, parse_moves(moves, round.wild_face)).actions)


def parse_bids(round: Round, bids: Bids) -> list[int]:
    """The actions of a legal bidding that is still open."""
    return list(parse_bidding(round, bids).actions)


def played_in_turn(round: Round, moves: Iterable[Move]) -> Bidding:
    """After these moves, each by the player whose turn it is. Passes may be left out."""
    bidding = Bidding(round)
    for move in moves:
        if move is not Call.PASS or not round.asked:
            bidding = bidding.play(legal_move(bidding, move)).in_turn
    return bidding


def legal_move(bidding: Bidding, move: Move) -> Move:
    """The move, if it is legal. An illegal one raises, with its reason."""
    if move not in bidding.legal_moves:
        raise DudoError(_why_illegal(bidding, move))
    return move


def _why_illegal(bidding: Bidding, move: Move) -> str:
    round = bidding.round
    if bidding.call:
        return f"{move} cannot follow {bidding.call}, which ends the round"
    if bidding.out_of_turn:
        return "only the next player may raise or call dudo: call calza, or pass"
    if isinstance(move, Bid):
        return _why_no_raise(bidding, move)
    if move is Call.CALZA and round.seats == 2:
        return "calza needs three or more players: with two, raise or call dudo"
    if not bidding.bids:
        return f"{move} needs a bid to answer: the opener must bid"
    if move is Call.PASS:
        return "you cannot pass on your own turn: raise or call dudo"
    return f"there is no calza in {'a palifico round' if round.palifico else round.rules.name}"


def _why_no_raise(bidding: Bidding, bid: Bid) -> str:
    round, last = bidding.round, bidding.last_bid
    if not 1 <= bid.face <= round.sides:
        return f"{bid} is no bid: the faces are 1 to {round.sides}"
    if not 1 <= bid.quantity <= sum(round.dice):
        return f"{bid} is no bid: the quantities are 1 to {sum(round.dice)} in {round}"
    faces = face_name(bid.face)
    if not round.rules_in_force.may_bid(bid.face, round.sides):
        return f"{bid} is no bid: {faces} are wild, and never bid in {round.rules.name}"
    if not last:
        return f"{bid} cannot open: {faces} are wild, so open on another face"
    same_face = [each for each in round.raises(last, bidding.mover) if each.face == bid.face]
    if same_face:
        mend = f"need at least {same_face[0].quantity}"
    elif bid.face != last.face and round.keeps_face(bidding.mover):
        mend = "cannot be bid now, since only the quantity may rise in a palifico round"
    elif bid.face != last.face and round.rules.face_first:
        mend = f"rank below {face_name(last.face)} at any quantity"
    else:
        mend = "can go no higher"
    return f"{bid} cannot follow {last}: {faces} {mend}"
