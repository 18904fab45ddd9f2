"""Each sentence of the rules for three to six in docs/rules.md."""

from dataclasses import replace

import pytest

from dudo import DudoError
from dudo.games._internal import (
    NO_BID,
    RULES,
    Bid,
    Bidding,
    Call,
    Round,
    State,
    Table,
    parse_bidding,
    parse_move,
    parse_round,
    parse_rules,
)


def table(*dice, rules="perudo", **fields):
    return Table(parse_rules(rules), dice, **fields)


def played(table, hands, moves=""):
    """`hands` go by seat, from the opener."""
    record = State.starting(table)
    for hand in hands.split():
        record = record.deal(tuple(sorted(map(int, hand))))
    assert tuple(map(len, record.hands)) == table.round.dice
    for move in moves.split():
        record = record.play(parse_move(record.bidding, move))
    return record


def legal(record):
    return [str(move) for move in record.bidding.legal_moves]


def test_play_passes_in_seat_order_among_those_still_in():
    start = table(1, 0, 1, 1, rules="no-wilds", opener=2)
    record = played(start, "2 3 4", "1x2 1x3 1x4 1x5")
    assert [player for player, _ in record.moves] == [2, 3, 0, 2]
    assert record.mover == 3


def test_only_the_next_player_may_raise_or_challenge():
    record = played(table(1, 1, 1), "2 3 4", "1x2")
    assert (record.mover, legal(record)) == (2, ["calza", "pass"])
    for move in ("dudo", "1x3"):
        with pytest.raises(DudoError, match="only the next player"):
            parse_move(record.bidding, move)


@pytest.mark.parametrize(("bid", "dice", "opener"), [("3x2", (3, 2, 3), 1), ("4x2", (2, 3, 3), 0)])
def test_the_loser_of_a_die_opens_the_next_round(bid, dice, opener):
    following = played(table(3, 3, 3), "122 334 556", f"{bid} pass dudo").next_table
    assert (following.dice, following.opener) == (dice, opener)


def test_after_a_last_die_the_next_player_still_in_opens():
    following = played(table(0, 2, 2, 1, opener=3), "2 33 44", "2x2 pass dudo").next_table
    assert (following.dice, following.opener, following.winner) == ((0, 2, 2, 0), 1, None)


def test_the_last_player_with_dice_wins():
    assert played(table(1, 0, 2), "2 33", "2x2 dudo").next_table.winner == 2


@pytest.mark.parametrize(("bid", "left"), [("2x2", 2), ("3x2", 4), ("4x2", 2)])
def test_a_calza_regains_a_die_if_exact_or_else_loses_one_and_the_caller_opens(bid, left):
    following = played(table(3, 3, 3), "122 334 556", f"{bid} calza").next_table
    assert (following.dice, following.opener) == ((3, 3, left), 2)


def test_a_calza_regains_no_sixth_die():
    following = played(table(2, 5, 2), "22 33333 44", "2x2 pass calza").next_table
    assert (following.dice, following.opener) == ((2, 5, 2), 1)


def test_all_but_the_bidder_are_asked_in_seat_order_and_the_next_player_last():
    record = played(table(1, 1, 1, 1, 1, opener=2), "2 3 4 5 6", "1x2")
    for player in (4, 0, 1):
        assert (record.mover, legal(record)) == (player, ["calza", "pass"])
        record = record.play(Call.PASS)
    assert record.mover == 3
    assert {"dudo", "1x3", "calza"} <= set(legal(record))
    assert "pass" not in legal(record)


@pytest.mark.parametrize(
    ("start", "hands", "reason"),
    [
        (table(1, 2, 2, palifico=True), "2 33 44", "no calza in a palifico round"),
        (table(2, 0, 2), "22 33", "three or more players"),
        (table(1, 1, 1, rules="perudo+no-calza"), "2 3 4", r"no calza in perudo\+no-calza"),
        *((table(1, 1, 1, rules=name), "2 3 4", "no calza") for name in RULES if name != "perudo"),
    ],
)
def test_where_there_is_no_calza_nobody_is_asked_and_nobody_may_call_it(start, hands, reason):
    record = played(start, hands, "1x2")
    assert record.mover == start.players[1]
    with pytest.raises(DudoError, match=reason):
        parse_move(record.bidding, "calza")


def test_calza_in_turn_is_for_the_next_player_only():
    record = played(table(1, 1, 1, 1, rules="perudo+calza-in-turn"), "2 3 4 5", "1x2")
    assert record.mover == 1
    assert {"dudo", "calza"} <= set(legal(record))


@pytest.mark.parametrize(("moves", "player"), [("5x2 pass dudo", 0), ("5x2 calza", 2)])
def test_palifico_follows_a_first_drop_to_one_die_and_that_player_opens(moves, player):
    following = played(table(2, 2, 2), "22 33 44", moves).next_table
    assert (following.palifico, following.opener) == (True, player)


def test_a_palifico_opens_on_any_face_and_then_only_the_quantity_rises():
    start = table(1, 2, 1, palifico=True)
    assert set(legal(played(start, "1 12 3"))) == {
        f"{q}x{f}" for q in range(1, 5) for f in range(1, 7)
    }
    assert legal(played(start, "1 12 3", "1x1 2x1")) == ["dudo", "3x1", "4x1"]
    with pytest.raises(DudoError, match="only the quantity may rise"):
        played(start, "1 12 3", "1x2 2x3")


def test_nothing_is_wild_in_a_palifico_round_and_it_lasts_one_round():
    record = played(table(1, 3, 1, palifico=True), "1 112 3", "1x2 dudo")
    assert (record.count, record.next_table.palifico) == (1, False)


def test_each_player_triggers_palifico_once_a_match():
    first = played(table(2, 2, 2), "22 33 44", "5x2 pass dudo").next_table
    again = replace(first, dice=(2, 2, 2), palifico=False)
    assert not played(again, "22 33 44", "5x2 pass dudo").next_table.palifico
    assert played(again, "22 33 44", "1x2 pass dudo").next_table.palifico


@pytest.mark.parametrize(
    ("start", "hands"),
    [
        (table(2, 0, 2), "22 33"),
        (table(2, 2, 2, rules="perudo+no-palifico+no-calza"), "22 33 44"),
        *((table(2, 2, 2, rules=name), "22 33 44") for name in RULES if name != "perudo"),
    ],
)
def test_there_is_no_palifico_with_two_left_or_under_other_rules(start, hands):
    following = played(start, hands, "3x2 dudo").next_table
    assert (following.dice[0], following.palifico) == (1, False)


def test_starting_with_one_die_triggers_no_palifico():
    record = played(table(1, 3, 3), "2 333 444", "1x2 pass dudo")
    assert not record.table.palifico
    assert not record.next_table.palifico


def test_in_bluff_the_margin_is_lost_and_the_winner_opens():
    following = played(table(5, 2, 2, rules="bluff"), "22233 33 44", "6x2 dudo").next_table
    assert (following.dice, following.opener) == ((2, 2, 2), 1)


def test_last_die_no_wilds_waits_until_two_are_left():
    rules = "perudo+last-die-no-wilds"
    assert played(table(1, 1, 1, rules=rules), "1 1 2", "1x2 pass dudo").count == 3
    assert played(table(1, 0, 2, rules=rules), "1 12", "1x2 dudo").count == 1


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *((word, Call.CALZA) for word in ("calza", "¡Calza!", "spot on", "exact", " JONTI ")),
        *((word, Bid(11, 4)) for word in ("11x4", "11 4", "eleven fours")),
        ("liar", Call.DUDO),
    ],
)
def test_moves_are_read_as_people_type_them(text, move):
    round = Round(RULES["perudo"], (5, 5, 5))
    assert parse_move(parse_bidding(round, "2x3, pass, 3 4"), text) == move


@pytest.mark.parametrize(
    ("bids", "text", "reason"),
    [
        ("", "calza", "opener must bid"),
        ("", "2x1", "cannot open"),
        ("2x3", "pass", "cannot pass"),
        ("2x3", "16x3", "1 to 15"),
        ("6x3", "2x1", "need at least 3"),
        ("2x3", "3x3 calza", "not one move"),
        ("2x3", "", "not one move"),
        ("2x3 calza", "dudo", "ends the round"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(bids, text, reason):
    round = Round(RULES["perudo"], (5, 5, 5))
    with pytest.raises(DudoError, match=reason):
        parse_move(parse_bidding(round, bids), text)


def test_a_finished_round_has_no_moves():
    assert Bidding(table(1, 1, 1).round, (Bid(1, 2),), call=Call.CALZA).legal_moves == ()


def test_only_a_player_with_one_die_may_change_a_palificos_face():
    start, hands = table(1, 1, 2, rules="palifico-change-face", palifico=True), "1 2 34"
    assert legal(played(start, hands, "3x5"))[:3] == ["dudo", "3x6", "4x1"]
    assert legal(played(start, hands, "1x5 2x6")) == ["dudo", "3x6", "4x6"]
    assert "4x1" in legal(played(start, hands, "1x5 2x6 3x6"))
    with pytest.raises(DudoError, match="only the quantity may rise"):
        played(start, hands, "1x5 2x6 3x5")


def test_calza_and_palifico_can_be_added_to_other_rules():
    start = table(2, 2, 2, rules="no-wilds+calza")
    assert played(start, "12 33 44", "1x2 calza").next_table.dice == (2, 2, 3)
    following = played(table(3, 2, 2, rules="bluff+palifico"), "222 33 44", "5x2 dudo").next_table
    assert (following.dice, following.palifico, following.opener) == ((1, 2, 2), True, 0)


@pytest.mark.parametrize("rules", ["perudo", "calza-in-turn", "bluff", "palifico-change-face"])
@pytest.mark.parametrize("matchup", ["2v1", "1v2v1", "1v2v1 palifico"])
def test_a_rounds_actions_are_its_moves(matchup, rules):
    round = parse_round(matchup, rules + "+palifico", sides=3)
    for last in (), *([bid] for bid in round.ladder):
        for seat in range(round.seats if last else 1):
            bids = (*last,) * (seat or round.seats)
            bidding = Bidding(round, bids).in_turn
            actions = round.legal_actions(bidding.actions[-1] if last else NO_BID, bidding.mover)
            assert tuple(round.moves[action] for action in actions) == bidding.legal_moves


def test_a_round_with_unknown_hands_is_settled_by_its_count_or_its_outcome():
    state = played(table(3, 3, rules="bluff"), "226 333", "4x2 dudo").with_hand(1, ())
    assert (state.counts, state.decided) == ((3, 4, 5, 6), False)
    assert [outcome[:2] for outcome in state.outcomes] == [(0, -1), (1, -1), (1, -2)]
    assert state.with_count(6).next_table.dice == (3, 1)
    assert state.with_outcome(state.outcomes[1]).counts == (4, 5)
    for unknown in lambda: state.count, lambda: state.next_table, lambda: state.with_count(2):
        with pytest.raises(DudoError):
            unknown()


def test_with_two_sides_every_hidden_die_may_have_to_count():
    state = played(table(1, 2, sides=2), "1 12", "3x2 dudo").with_hand(1, ())
    assert (state.count, state.outcome.player) == (3, 1)
