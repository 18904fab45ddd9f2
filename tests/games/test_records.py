import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dudo import DudoError
from dudo.games._internal import (
    RULES,
    RecordedRound,
    State,
    Table,
    format_match,
    parse_record,
    parse_round,
    read_record,
)
from support.spellings import HOUSE_RULES

CLEAN = """\
124 vs 3 dice, I opened: 1x4 2x4 3x4 dudo
36 vs 255, I opened: 1x3 3x5 dudo
36 vs 2 dice, they opened: 1x2 2x2 dudo
"""


def rounds(text, **variant):
    return parse_record(text, **variant).rounds


def test_a_clean_record_is_read_as_it_stands():
    record = parse_record(CLEAN)
    assert [(str(r.round), r.seat, r.hand, r.other_hand, r.moves) for r in record.rounds] == [
        ("3v3", 0, (1, 2, 4), None, ["1x4", "2x4", "3x4", "dudo"]),
        ("2v3", 0, (3, 6), (2, 5, 5), ["1x3", "3x5", "dudo"]),
        ("2v2", 1, (3, 6), None, ["1x2", "2x2", "dudo"]),
    ]
    assert (len(record.matches), record.doubts) == (1, ())


@pytest.mark.parametrize(
    "line",
    [
        "124 3 me 1x4 2x4 dudo",
        "1,2,4 3 me 1x4 2x4",
        "1 2 4, 3, me, 1x4, 2x4, dudo",
        "1 2 4,3,me,1x4 2x4 dudo",
        '"1,2,4",3,"me","1x4 2x4 dudo",,',
        "4.2.1\t3\tME\t1X4 2X4 DUDO!",
        "| 1-2-4 | 3 | me | 1-4 2-4 Liar |",
        "[1, 2, 4] v ??? I open 1x4 -> 2x4 -> call",
        "124v3 me first: 1 4, 2 4, dudo",
        "124 / 3 / me / 1x4 - 2x4 - dudo.",
        "Round 1: I had 1 2 4, he had three dice. I opened with a four, he said two 4s, I called.",
        "1) me: 124  them: 3  opener: me  bids: 1x4 2x4 dudo (I lost)",
        "#1 them 3 dice, me 124; me 1x4, them 2x4, me dudo  # too soon?",
        "1. I started, 124 against 3: 1x4 2x4 dudo - lost a die",
        "R1 124 vs 3 1x4 Solver: 2x4",
        "1,124,3,me,1x4 2x4 dudo",
        "- ⚀⚁⚃ vs 3, I opened: 1×4 2×4 ¡dudo!",
    ],
)
def test_ways_to_type_a_round(line):
    assert rounds(line) == rounds("124 vs 3 dice, I opened: 1x4 2x4 dudo")


def test_a_file_typed_from_memory_equals_the_clean_one(tmp_path):
    typed = (
        "\ufeffDudo with Zoë, 12 March 2026\n\nhand | other | opener | bids\n-----\n"
        "Round 1\n1 2 4 vs 3, me: 1x4 2x4 3x4\n\n// then\n"
        "2. 63 vs 5 5 2: 1x3 3x5 liar\n3. 3-6 vs 2 1x2 2x2"
    )
    (tmp_path / "m.txt").write_text(typed, "utf-8", newline="\r\n")
    assert read_record(tmp_path / "m.txt") == parse_record(CLEAN)


@pytest.mark.parametrize(
    ("comment", "doubted"),
    [("# 124 vs", False), ("#124 vs", True), ("#1 2 4 vs", True), ("#N/A,", True)],
)
def test_a_round_that_is_commented_out(comment, doubted):
    record = parse_record(f"Round 1 (3v3)\n{comment} 3 me 1x4\n{CLEAN}")
    assert (record.rounds, bool(record.doubts)) == (rounds(CLEAN), doubted)


def test_a_hand_that_looks_like_a_bid():
    assert rounds("1-2 vs 3-4 them 1-5 2-5") == rounds("12 vs 34 them 1x5 2x5")


@given(
    st.sampled_from([*RULES, *HOUSE_RULES]), st.integers(2, 9), st.integers(0, 999), st.booleans()
)
def test_what_is_written_is_read_back(rules, sides, seed, finished):
    rng, played = random.Random(seed), []
    record = State.starting(
        Table.starting(parse_round(f"{rng.randint(1, 5)}v3", rules, sides), rng.randint(0, 1))
    )
    while record:
        for seat in 0, 1:
            record = record.deal(rng.choice(record.round.hands(seat)))
        while not record.over and (finished or rng.random() < 0.9):
            record = record.play(rng.choice(record.bidding.legal_moves[:4]))
        played.append(RecordedRound.of(record))
        record = (
            record.over and record.next_table.winner is None and State.starting(record.next_table)
        )
    lines = format_match(played)
    read = parse_record("\n".join(lines))
    assert (read.matches, read.doubts) == ((tuple(played),), ())
    assert len(lines) - len(played) == (rules != "perudo") + (sides != 6)


@pytest.mark.parametrize(
    "header", ["rules: bluff\nsides: 4", "Rules = Bluff, 4 sides", "bluff\n4-sided dice"]
)
def test_rules_and_sides(header):
    (read,) = rounds(f"{header}\n*2 vs 2 me 1x2 2 stars")
    assert (read.round.title, read.hand) == ("bluff 2v2 with 4 sides", (2, 4))
    assert [read] == rounds("24 vs 2 me 1x2 2x4", rules="bluff", sides=4)


@pytest.mark.parametrize(
    "header",
    [
        "rules: perudo+open-ones+face-first",
        "face-first + ones-lowest",
        "Rules: open ones, face first",
    ],
)
def test_house_rules(header):
    (read,) = rounds(f"{header}\n12 vs 2 me 3x1 1x2", rules="open-ones+face-first+no-calza")
    assert read.round.title == "perudo+open-ones+face-first 2v2"
    assert [read] == rounds(f"{header}\n12 vs 2 me 3x1 1x2")


@pytest.mark.parametrize("title", ["Friday, with no wilds", "Friday, face first"])
def test_a_title_that_speaks_of_rules_is_doubted(title):
    (doubt,) = parse_record(f"{title}\n{CLEAN}").doubts
    assert "line 1: it is passed over as a title" in doubt


def test_a_record_may_not_contradict_the_rules_asked_for():
    with pytest.raises(DudoError, match="line 1: the rules are bluff"):
        rounds("rules: bluff\n12 vs 2 me 1x2", rules="perudo")


def test_a_bare_digit_is_their_last_die_once_the_showdown_says_so():
    assert rounds("12 vs 34 me 1x2 dudo\n55 vs 4 them 1x4")[1].other_hand == (4,)
    assert rounds("55 vs 4 them 1x4")[0].other_dice == 4


@pytest.mark.parametrize(
    ("second", "doubt"),
    [
        ("124 vs 3 me 1x4", "3 dice against 3 does not follow .* 2 against 3 or 3 against 2"),
        ("24 vs 3 them 1x4", "you should open"),
    ],
)
def test_a_round_that_does_not_follow_is_kept_and_doubted(second, doubt):
    record = parse_record(f"124 vs 3 me 3x4\n\n{second}")
    assert len(record.rounds) == 2
    assert [bool(re.search(f"line 3: .*{doubt}", each)) for each in record.doubts] == [True]


@pytest.mark.parametrize(
    "first", ["4 vs 3 dice me 2x5", "44 vs 3 me 2x5 ...", "44 vs 3 me 2x5\nGame 2 (3v3)"]
)
def test_where_a_new_match_begins(first):
    record = parse_record(f"{first}\n124 vs 3 me 1x4")
    assert ([len(match) for match in record.matches], record.doubts) == ([1, 1], ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2 4 3 me 1x4", "cannot tell the two hands apart"),
        ("1 2, 4 me 1x4", "cannot tell the two hands apart"),
        ("124 vs 3 me 14 24 dudo", "cannot tell the two hands apart"),
        ("124 vs 3 1x4", "say who opened"),
        ("124 vs 3 Bob 1x4", "cannot read 'bob'"),
        ("124 vs 3 you 1x4", "either player"),
        ("124 vs 3 me 1y4 2x4", "cannot read '1y4'"),
        ("124 vs 3 me 2x4 1x4", "1x4 cannot follow 2x4"),
        ("124 vs 3 me 1x4 me 2x4", "move 2 cannot be by 'me'"),
        ("124 vs 3 me 1x4 calza", "three or more players"),
        ("124 vs 3 me 1x4 dudo 2x4", "ends the round"),
        ("124 vs 3 me", "bids are missing"),
        ("124 me 1x4", "your hand and their dice"),
        ("124 me dudo", "your hand and their dice"),
        ("3x4 dudo", "your hand and their dice"),
        ("3 dice vs 124 me 1x4", "your own hand"),
        ("127 vs 3 me 1x4", "faces are 1 to 6"),
        ("124456 vs 3 me 1x4", "1 to 5 dice, not 6"),
        ("12 vs 2 them 1x4", "write '2 dice' or '[2]'"),
        ("rules: poker", "choose from"),
        ("sides: many", "as a number"),
        ("1 " * 501, "limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_names_its_line_and_cause(line, cause):
    with pytest.raises(DudoError, match=f"line 3: .*{re.escape(cause)}"):
        parse_record(f"# Friday\n12 vs 2 me 3x2\n{line}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("# none\n", "no rounds"), ("1\x002\x00", "UTF-8"), ("\n" * 1_000_001, "too long")],
    ids=["empty", "binary", "long"],
)
def test_a_file_that_is_no_record(text, cause):
    with pytest.raises(DudoError, match=cause):
        parse_record(text)


@given(st.lists(st.sampled_from([*CLEAN.split(), *"[]<>?*,.-|#\n ٣²", "sides", "me"])).map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        assert parse_record(text).rounds
    except DudoError as error:
        assert len(str(error).splitlines()) == 1


def test_the_manuals_records_are_sound():
    page = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
    records = [parse_record(text) for text in re.findall(r"```text\n(.*?)```", page, re.S)]
    assert [record.doubts for record in records] == [(), ()]
    assert records[0] == records[1]
