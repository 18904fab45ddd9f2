import pytest
from hypothesis import given
from hypothesis import strategies as st

from dudo import DudoError
from dudo.games._internal import (
    Bid,
    Call,
    format_hand,
    parse_bid,
    parse_bids,
    parse_hand,
    parse_moves,
    parse_round,
)
from dudo.odds import of_bid

bids = st.builds(Bid, st.integers(1, 30), st.integers(1, 9))


@given(st.lists(bids), st.sampled_from([" ", ",", ";", ", ", " ; ", "\t", "\r\n"]))
def test_bids_round_trip(bids, separator):
    assert parse_moves(separator.join(map(str, bids))) == bids


@given(st.lists(st.integers(1, 9), max_size=5))
def test_hands_round_trip(dice):
    assert parse_hand(format_hand(dice), 9) == tuple(sorted(dice))


@given(st.text())
def test_any_text_is_read_or_refused_in_one_line(text):
    for read in (parse_moves, parse_round, lambda text: parse_hand(text, 6)):
        try:
            read(text)
        except DudoError as error:
            assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize(
    "text",
    [
        "3x4",
        "3X4",
        "3×4",
        " 3 x 4 ",
        "three fours",
        "Three Fours",
        "3 4s",
        "3 4's",
        "3 fours",
        "three 4s",
        "3*4",
    ],
)
def test_ways_to_type_a_bid(text):
    assert parse_bid(text) == (3, 4)


@pytest.mark.parametrize("text", ["3d4", "3D4", "Bid: 3, 4", "[Bid: 3, 4]", "[bid 3 4]"])
def test_other_programs_bids_are_read_wherever_a_bid_is(run, text):
    assert parse_moves(f"1x2 {text} [Call]") == [(1, 2), (3, 4), Call.DUDO]
    assert parse_moves([text]) == [parse_bid(text)] == [(3, 4)]
    output = run("odds", text, "--dice", 10, "--rules", "no-wilds")[1]
    assert ("22.5%" in output, "15.5%" in output) == (True, True)


def test_spoken_quantities_reach_a_full_table():
    assert parse_moves("twenty-one fours, twenty two aces, thirty sixes, twenty ones") == [
        (21, 4),
        (22, 1),
        (30, 6),
        (20, 1),
    ]


def test_spoken_bids_in_a_list():
    assert parse_moves("one six two aces, 3 4s; sixteen sixes DUDO") == [
        (1, 6),
        (2, 1),
        (3, 4),
        (16, 6),
        Call.DUDO,
    ]


@pytest.mark.parametrize("text", ["1,4,4", "4 1 4", "144", "(4, 4, 1)", "4;1;4", [4, 1, 4]])
def test_ways_to_type_a_hand(text):
    assert parse_hand(text, 6) == (1, 4, 4)


@pytest.mark.parametrize("text", ["2v1", "2V1", "2 vs 1", " 2 VS. 1 "])
def test_ways_to_type_a_matchup(text):
    assert parse_round(text, "No_Wilds").title == "no-wilds 2v1"


@pytest.mark.parametrize(
    ("bids", "rules", "cause"),
    [
        ("7x4 3x1", "perudo", "3x1 cannot follow 7x4: ones need at least 4"),
        ("1x2 4x1 8x6", "perudo", "sixes need at least 9"),
        ("1x2 6x1 10x2", "perudo", "twos can go no higher"),
        ("1x1", "perudo", "cannot open"),
        ("2x2 2x1", "no-ace-bids", "never bid"),
        ("11x2", "perudo", "quantities are 1 to 10"),
        ("1x7", "perudo", "faces are 1 to 6"),
        ("dudo", "perudo", "opener must bid"),
        ("1x2 dudo", "perudo", "ends the round"),
        ("3 4", "perudo", "write three fours as 3x4"),
        ("1x2 Calza!", "perudo", "calza needs three or more players"),
        ("2 stars", "no-wilds", "no face is wild"),
        ("1x22x3", "perudo", "cannot read"),
        ("1x2 " * 3000, "perudo", "the limit is"),
    ],
    ids=lambda value: value[:20],
)
def test_illegal_bidding_names_its_cause(bids, rules, cause):
    with pytest.raises(DudoError, match=cause):
        parse_bids(parse_round("5v5", rules), bids)


@pytest.mark.parametrize(
    ("text", "bid"),
    [
        ("2 pacos", (2, 1)),
        ("a Paco", (1, 1)),
        ("3 x deuces", (3, 2)),
        ("4 5", (4, 5)),
        ("8-4", (8, 4)),
        ("12–4", (12, 4)),
        ("3 ⚃s", (3, 4)),
    ],
)
def test_bids_as_other_games_write_them(text, bid):
    assert parse_bid(text) == bid


@pytest.mark.parametrize("bids", ["1-2 1-6", "1 2, 1 6", ["1 2", "1 6"], "1x2; 1 6"])
def test_biddings_of_bare_numbers(bids):
    assert parse_moves(bids) == [(1, 2), (1, 6)]


@pytest.mark.parametrize("text", ["1 2 1 6", "1-2-1-6", "1 2 1, 6", "4,5", "45"])
def test_numbers_that_do_not_pair_up_are_refused(text):
    with pytest.raises(DudoError, match="cannot read a bid"):
        parse_moves([text])


@pytest.mark.parametrize("text", ["2 stars", "two wilds", "2*", "2★", "2x*", "2 ⭐"])
@pytest.mark.parametrize(("rules", "face"), [("perudo", 1), ("bluff", 6)])
def test_stars_are_the_wild_face_of_the_rules(text, rules, face):
    round = parse_round("2v2", rules)
    assert parse_bids(round, f"1x2 {text}") == parse_bids(round, f"1x2 2x{face}")
    assert of_bid(text, 6, "*3", rules=rules) == of_bid(f"2x{face}", 6, [face, 3], rules=rules)


@pytest.mark.parametrize("text", ["4.4.1", "4-1-4", "4/4/1", "⚃⚀⚃", "*44"])
def test_hands_as_other_games_write_them(text):
    assert parse_hand(text, 6) == (1, 4, 4)


@pytest.mark.parametrize("text", ["-1", "4..1", "4-"])
def test_a_stray_mark_is_no_part_of_a_hand(text):
    with pytest.raises(DudoError, match="is no hand"):
        parse_hand(text, 6)
