"""The moves of a record's round, and what it says of the ending, replayed through the game."""

from collections.abc import Sequence
from dataclasses import replace

from dudo.games._dice import checked_sides
from dudo.games._legal import legal_move
from dudo.games._notation import parse_bid, parse_hand, plain, quoted
from dudo.games._records.grammar import Clause, MisreadError, Word, blaming, clauses_in
from dudo.games._records.holdings import count_in
from dudo.games._records.players import Players, Who
from dudo.games._records.record import ME
from dudo.games._round import Call, Move, Round
from dudo.games._rule_sets import Rules
from dudo.games._state import Outcome, State, Table


def parse_table_round(
    hand: str,
    against: Sequence[int],
    seat: int,
    moves: str,
    rules: Rules,
    sides: int,
    palifico: bool,
) -> State:
    """One round as `ME` saw it from that seat, with the moves written as in a record.

    `against` starts with the next player's dice. No final dudo is taken for granted.
    """
    own = parse_hand(hand, sides, rules.wild_face(checked_sides(sides)))
    dice = len(own), *against
    opener = -seat % len(dice)
    table = Table.starting(Round(rules, dice[opener:] + dice[:opener], sides, palifico), opener)
    state = State.starting(table).with_hand(ME, own)
    if not plain(moves):
        return state
    clauses = [each for each in clauses_in(plain(moves), "moves_cell") if each.rule == "move"]
    return _after(state, clauses, Players([""] * len(dice), range(len(dice)), dice))


def replayed(state: State, moves: Sequence[Clause], players: Players) -> State:
    """After these moves, and the final dudo if that was left out."""
    state = _after(state, moves, players)
    return state if state.over or moves[-1].get("UNFINISHED") else _in_turn(state).play(Call.DUDO)


def _after(state: State, moves: Sequence[Clause], players: Players) -> State:
    for clause in moves:
        word = clause.get("BID", "DUDO", "CALZA", "PASS") or clause.words["UNFINISHED"]
        who = Who.of(clause)
        if "UNFINISHED" not in clause.words:
            state = _played(state, _move_in(clause, word, state), word, who, players)
        elif clause is not moves[-1]:
            raise MisreadError(
                "earlier bids are missing: give every bid, since the later ones are judged by "
                "them. Only the end of a round may be left out",
                word.at,
            )
        elif who and not state.over:
            _check_turn(_in_turn(state), who, players)
    return state


def _move_in(clause: Clause, word: Word, state: State) -> Move:
    calls = [call for call in Call if call.name in clause.words]
    with blaming(word):
        return calls[0] if calls else parse_bid(word.text, state.round.wild_face)


def _played(state: State, move: Move, word: Word, who: Who | None, players: Players) -> State:
    """Passes may be left out, so the move itself says whose turn it was."""
    if move not in (Call.CALZA, Call.PASS) or state.over or not state.bidding.out_of_turn:
        state = _in_turn(state)
    elif who:
        player = players.require(who)
        bidding = state.table.dice[player] and state.bidding.asking(state.table.seat(player))
        if not bidding:
            raise MisreadError(f"{quoted(who.name)} has no say on this bid", who.word.at)
        state = replace(state, bidding=bidding)
    elif move is Call.CALZA and not state.bidding.passes:
        raise MisreadError("say who called it, as in 'calza (me)' or 'calza (opp2)'", word.at)
    with blaming(word):
        legal_move(state.bidding, move)
    if who:
        _check_turn(state, who, players)
    return state.play(move)


def _in_turn(state: State) -> State:
    return replace(state, bidding=state.bidding.in_turn) if state.round.asked else state


def _check_turn(state: State, who: Who, players: Players) -> None:
    if not players.fits_move(who, state.mover):
        raise MisreadError(
            f"move {len(state.bidding.bids) + 1} cannot be by {quoted(who.name)}, since the "
            f"players take turns: it falls to {players.called(state.mover)}",
            who.word.at,
        )


def with_result(state: State, result: Clause, players: Players) -> State:
    """Given the count, or who won or lost. A bare `won` does not say who, and so tells nothing."""
    who, total, lost = Who.of(result), result.get("TOTAL"), result.get("LOST")
    if state.over and total:
        return state.with_count(int("".join(filter(str.isdecimal, total.text))))
    if not (state.over and who):
        return state
    player = players.require(who)
    how_many = lost.text.split(maxsplit=1)[1:] if lost else []

    def fits(outcome: Outcome) -> bool:
        dice_lost = max(0, -outcome.change) if outcome.player == player else 0
        return dice_lost == count_in(how_many[0]) if how_many else bool(dice_lost) == bool(lost)

    return state.with_outcome(*filter(fits, state.outcomes))
