"""Records that come from a spreadsheet."""

import re

import pytest

from dudo import DudoError
from dudo.games._internal import parse_record

COUNTED = "66 vs 2 dice, I opened: 2x6 3x6 4x6 dudo"
SEEN = "66 vs 25, I opened: 2x6 3x6 4x6 dudo"
MOVES = "2x6 3x6 4x6 dudo"


@pytest.mark.parametrize(
    ("sheet", "clean"),
    [
        (f"hand,their dice,bids,opener\n66,2,{MOVES},me", COUNTED),
        (f"their hand,my hand,opener,bids\n25,66,me,{MOVES}", SEEN),
        (f"round;hand;their dice;opener;bids\n1;6,6;2;me;{MOVES}", COUNTED),
        (f"round\thand\ttheir dice\topener\tbids\n1\t6,6\t2\tme\t{MOVES}", COUNTED),
        (f"Date,MY_HAND,Their Dice,Opened by,Moves\n12/10/2026,66,2,Me,{MOVES}", COUNTED),
        (f",hand,their dice,opener,bids\n0,66.0,2.0,me,{MOVES}", COUNTED),
        (f"#,hand,their dice,opener,bids\n#1,66,2,me,{MOVES}\n2,,,,", COUNTED),
        ("hand,their dice,opener,bid1,bid2,bid3,bid4\n66,2,me,2x6,3 6,4x6,", COUNTED),
        (f"date,hand,other,opener,bids\nFriday,66,2,me,{MOVES}\nTotal,66,2,,", COUNTED),
        ("bid 2,hand,bid 3,their dice,bid 1,opener\n3x6,66,4x6,2,2x6,me", COUNTED),
        ("hand,their dice,opener,bids,,\n66,2,me,2x6,3x6,4x6,dudo", COUNTED),
        (f"Friday 12/10,,,\n,,,\nhand,their dice,opener,bids\n,,,\n66,2,me,{MOVES}\n,,,", COUNTED),
        (f'hand,their hand,opener,bids,notes\n"6,6","2,5",me,{MOVES},"Oh.\n2x6, really"', SEEN),
        (f"my dice,my hand,their dice,their hand,opener,bids\n2,66,2,25,me,{MOVES}", SEEN),
        (f"hand,their dice,their hand,opener,bids\n66,2,,me,{MOVES}\nFinal score,2-1,,,", COUNTED),
        (
            f"| hand | other | opener | bids |\n|---|---|---|---|\n| 66 | 2 | me | {MOVES} |",
            COUNTED,
        ),
        (f"hand,opponent,their dice,opener,bids\n66,Sam,2,Sam,{MOVES}", COUNTED.replace("I", "he")),
        (f"hand,Sam's hand,opener,bids\n66,25,sam,{MOVES}", SEEN.replace("I", "he")),
        (f"rules:,bluff\nhand,other,opener,bids\n66,2,me,{MOVES}", f"bluff\n{COUNTED}"),
        (f"hand,other,opener,bids,rules,sides\n66,2,me,{MOVES},bluff,8", f"bluff, d8\n{COUNTED}"),
        (f"hand,other,opener,bids\n66,2,me,{MOVES}\nmatch 2\n{SEEN}", f"{COUNTED}\ngame\n{SEEN}"),
        (
            f"game,hand,other,opener,bids\n1,66,2,me,{MOVES}\n2,66,25,me,{MOVES}",
            f"{COUNTED}\nnew match\n{SEEN}",
        ),
        (
            "opp 2,hand,opp 1,opener,palifico,bids\n3,6,25,me,yes,1x1 2x1",
            "6 vs 25 vs 3 dice, palifico, I opened: 1x1 2x1",
        ),
        (
            "hand,their dice,opener,bids\n66,2 vs 3,opp2,1x2 calza (me)",
            "66 vs 2 dice vs 3 dice, opp2 opened: 1x2 calza (me)",
        ),
    ],
    ids=lambda value: value[:32],
)
def test_a_sheet_is_read_by_its_header(sheet, clean):
    record = parse_record(sheet)
    assert (record.matches, record.doubts) == (parse_record(clean).matches, ())


def test_a_column_that_is_not_known_is_reported():
    record = parse_record(f"hand,other,third player,opener,bids\n66,2,5,me,{MOVES}")
    assert [str(doubt) for doubt in record.doubts] == [
        "line 1, column 3: the column 'third player' is passed over"
    ]


@pytest.mark.parametrize("header", ["a,b,c,d", "hand,dice,who,bids", "col 1,col 2,col 3,col 4"])
def test_columns_that_cannot_be_told_apart(header):
    with pytest.raises(DudoError, match=r"line 1: cannot tell the columns apart.*'their dice'"):
        parse_record(f"{header}\n25,66,me,{MOVES}", skip_bad_lines=True)


@pytest.mark.parametrize(
    ("header", "row", "column", "cause"),
    [
        ("hand;their dice;opener;bids", "12446;5,5;me;4x4", 2, "the dice of 2 players"),
        ("hand,their hand,opener,bids", "66,2,me,2x6", 2, "'2 dice' or '[2]'"),
        ("my dice,their dice,opener,bids", "5,5,me,2x6", 1, "'5 dice' or '[5]'"),
        ("hand,their dice,their hand,bids", "66,3,25,me 2x6", 2, "does not fit '25'"),
        ("hand,their dice,opened,bids", "66,2,yes,2x6", 3, "write me, them or a name"),
        ("hand,their dice,opener,bids", "6,6,2,me,2x6", 3, "write me, them or a name"),
        ("hand,their dice,opener,bids", "66,,me,2x6", 2, "'their dice' is empty"),
        ("hand,their dice,opener,bids", "66,2,me,2-Jun", 4, "write three fours as 3x4"),
        ("hand,their dice,opener,bids", '66,2,me,"2x6', 1, "check its quotes"),
        ("hand,their dice,bids,opener", "66,2,2x6,3x6,me", 5, "more cells than the header"),
        ("hand,their dice,opener,bids,notes", "66,2,me,2x6,3x6", 5, "looks like moves"),
        ("hand,their dice,opener,bid1,bid2,bid3", "66,2,me,2x6,,4x6", 5, "a move is missing"),
    ],
)
def test_a_bad_row_names_its_cell(header, row, column, cause):
    with pytest.raises(DudoError, match=f"line 2, column {column}: .*{re.escape(cause)}"):
        parse_record(f"{header}\n{row}")
