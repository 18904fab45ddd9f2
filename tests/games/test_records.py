import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dudo import DudoError
from dudo.games._internal import (
    ME,
    RULES,
    State,
    Table,
    format_record,
    parse_record,
    parse_rules,
    read_record,
)
from support.spellings import HOUSE_RULES

CLEAN = """\
124 vs 3 dice, I opened: 1x4 2x4 3x4 dudo
36 vs 255, I opened: 1x3 3x5 dudo
36 vs 2 dice, they opened: 1x2 2x2 dudo
"""
SIXES = "66 vs 2 dice, I opened: 2x6 3x6 4x6 dudo"
TABLE = "12 vs 34 vs 2 dice, opp1 opened: 1x3 2x3 3x3 calza (opp2)"


def rounds(text, **variant):
    return parse_record(text, **variant).rounds


def facts(state):
    """Its round, its hands by player, and each move with its player."""
    hands = ["".join(map(str, state.hand(player))) for player in range(len(state.table.dice))]
    return str(state.round), hands, " ".join(f"{player}:{move}" for player, move in state.moves)


def test_a_clean_record_is_read_as_it_stands():
    record = parse_record(CLEAN)
    assert [*map(facts, record.rounds)] == [
        ("3v3", ["124", ""], "0:1x4 1:2x4 0:3x4 1:dudo"),
        ("2v3", ["36", "255"], "0:1x3 1:3x5 0:dudo"),
        ("2v2", ["36", ""], "1:1x2 0:2x2 1:dudo"),
    ]
    assert (len(record.matches), record.doubts) == (1, ())
    assert facts(*rounds(SIXES)) == ("2v2", ["66", ""], "0:2x6 1:3x6 0:4x6 1:dudo")
    assert facts(*rounds(TABLE)) == ("2v2v2", ["12", "34", ""], "1:1x3 2:2x3 0:3x3 2:calza")


def test_the_first_format_of_a_saved_match():
    record = read_record(Path(__file__).parents[1] / "fixtures" / "saved-match-1.txt")
    assert [[facts(state) for state in match] for match in record.matches] == [
        [
            ("3v2", ["456", "16"], "0:1x6 1:1x1 0:dudo"),
            ("2v2", ["56", "56"], "0:1x6 1:1x1 0:dudo"),
            ("1v2", ["16", "2"], "1:1x6 0:dudo"),
            ("1v1", ["2", "6"], "0:1x6 1:2x6 0:dudo"),
        ],
        [
            ("2v2", ["34", "12"], "0:1x3 1:1x4 0:dudo"),
            ("1v2", ["2", "11"], "0:1x2 1:dudo"),
            ("1v1", ["1", ""], "1:1x4"),
        ],
        [("1v2", ["4", ""], "")],
    ]
    titles = [match[0].round.title for match in record.matches]
    assert titles == ["perudo 3v2", "no-wilds+face-first 2v2 with 4 sides", "perudo 1v2"]
    assert record.doubts == ()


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
        "1 2 4 three dice, me: 1x4 2x4",
        "124 | opponent: 3 | me | 1x4 2x4",
        "124v3 me first: 1 4, 2 4, dudo",
        "124 / 3 / me / 1x4 - 2x4 - dudo.",
        "Round 1: I had 1 2 4, he had three dice. I opened with a four, he said two 4s, I called.",
        "1) me: 124  them: 3  opener: me  bids: 1x4 2x4 dudo (lost)",
        "#1 them 3 dice, me 124; me 1x4, them 2x4, me dudo  # too soon?",
        "1. I started, 124 against 3: 1x4 2x4 dudo - lost a die",
        "R1 124 vs 3 1x4 Solver: 2x4",
        "- ⚀⚁⚃ vs 3, I opened: 1×4 2×4 ¡dudo!",
        "*24 vs 3 dice: 1x4 (me) 2x4 (her) dudo (me)",
        "3 dice (her) vs 124 (me), I opened: 1d4 2d4",
        "My hand: 124, their dice: 3. I opened: [Bid: 1, 4] [Bid: 2, 4] [Call]",
        "Game 2: 124 vs 3, me: 1 4, 2 4, dudo",
        "124 vs Sam 3 dice, I opened: 1x4, Sam 2x4, I called it // a pity",
        "Match 1, round 1: 124 vs 3, me 1x4 2x4",
        "124 vs 3 dice: 1x4, then Zoë bid 2x4 # 2x5 was better",
        "players: Ann (me), Sam\nSam had 3 dice, Ann had 124. Ann opened 1x4, Sam 2x4",
        "players: Sam, Ann (me)\n124 | 3 | ann | 1x4 2x4",
    ],
)
def test_ways_to_type_a_round(line):
    record = parse_record(line)
    assert (record.rounds, record.doubts) == (rounds("124 vs 3 dice, I opened: 1x4 2x4 dudo"), ())


@pytest.mark.parametrize(
    "line",
    [
        "12 vs 34 vs 2, opp1 opened: 1x3 2x3 3x3 opp2 calza",
        "12 vs Ann 34 vs Bob 2 dice, Ann opened: 1x3 2x3 3x3 Bob called calza",
        "I had 1 2, Ann had 3 4, Bob had 2 dice. Ann bid 1x3, Bob 2x3, I bid 3x3, Bob: spot on!",
        "Bob 2 dice, me 12, Ann 34: 1x3 (Ann) 2x3 3x3 calza (Bob)",
        "players: me, Ann, Bob\nme 12, Bob 2 dice, Ann 34: 1x3 Bob 2x3 3x3 Bob calza",
        "players: Bob, me, Ann\n12 vs 34, 2 dice | Ann | 1x3 pass 2x3 pass 3x3 calza (Bob)",
    ],
)
def test_ways_to_type_a_round_at_a_table(line):
    assert rounds(line) == rounds(TABLE)


def test_a_match_at_a_table_follows_the_games_own_rules():
    record = parse_record(
        "12 vs Ann 2 dice vs Bob 2 dice vs Cy 1 die, Ann opened: 1x3 2x3 5x3 dudo, Cy lost\n"
        "34 vs 2 vs 2: 1x3 6x3 dudo, count 2\n"  # Cy is out, so I open
        "34 vs 1 vs 2: 1x1 2x1 dudo, Bob lost\n"  # Ann's palifico
        "34 vs 1 vs 1: 1x2 dudo (I lost)\n"  # Bob's
    )
    tables = [state.table for state in record.rounds]
    assert [(each.dice, each.opener, each.palifico) for each in tables] == [
        ((2, 2, 2, 1), 1, False),
        ((2, 2, 2, 0), 0, False),
        ((2, 1, 2, 0), 1, True),
        ((2, 1, 1, 0), 2, True),
    ]
    assert (record.names, record.doubts) == ((("", "Ann", "Bob", "Cy"),), ())


def test_a_player_who_is_forgotten_in_mid_match_is_doubted():
    record = parse_record(f"{TABLE}\n{SIXES}")
    assert [*map(str, record.doubts)] == [
        "line 2, column 1: it is read as a new match, since it has 2 players"
    ]


def test_the_other_player_may_have_a_name_throughout():
    record = parse_record("66 vs 2 dice, Sam opened: 2x6 3x6\n6 | 2 | Sam | 1x6\nMatch 2\n" + SIXES)
    assert [state.table.opener for state in record.rounds] == [1, 1, 0]
    assert record.names == (("", "Sam"), ("", ""))


@pytest.mark.parametrize(
    "title",
    [
        "Friday 12/10",
        "Final score 2-1",
        "Score: me 2, Sam 1",
        "2026-03-12 19:30",
        "Dudo",
        "Ann vs Bob",
        "Me vs Sam, 5v5",
        "Date: 12.10.26",
        "Round 1 (3v3)",
        "Friday, at the pub, with Ann",
        "Sam won 3-2!",
        "Sat 12 Oct, 8pm",
        "Match 3 of 5",
        "=====",
        "#1 tip: never blink",
    ],
)
def test_titles_are_passed_over(title):
    assert parse_record(f"{title}\n{SIXES}\n{title}") == parse_record(SIXES)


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


def test_a_new_word_beside_a_move_is_reported_as_a_name():
    record = parse_record("66 vs 2 dice, I opened: 2x6, Sam 3x6\n6 vs 2 dice: 1x6 Sam 2x6")
    assert [*map(str, record.doubts)] == ["line 1, column 30: 'Sam' is read as a player's name"]


def test_a_hand_that_looks_like_a_bid():
    assert rounds("1-2 vs 3-6 them 1-5 2-5") == rounds("12 vs 36 them 1x5 2x5")


@pytest.mark.parametrize(
    ("line", "doubted"),
    [("66 vs 2,5", True), ("66 vs [2,5]", False), ("I had 66, she had 2 5", False)],
)
def test_a_hand_that_looks_like_a_table(line, doubted):
    record = parse_record(f"{line}, I opened: 2x6")
    assert (record.rounds[0].hand(1), bool(record.doubts)) == ((2, 5), doubted)


def random_match(rng, rules, sides):
    """With hands that were not seen, endings that were only told, and rounds left unfinished."""
    dice = tuple(rng.randint(1, 3) for _ in range(rng.choice([2, 2, 3, 4, 6])))
    table = Table(parse_rules(rules), dice, sides, rng.randrange(len(dice)))
    while table.winner is None and rng.random() < 0.95:
        state = State.rolled(table, rng)
        while not state.over and rng.random() < 0.97:
            legal = state.bidding.legal_moves
            state = state.play(rng.choice([*legal[:4], legal[-1], legal[-1]]))
        seen = state.seen_by(ME)
        for player in table.players:
            seen = seen.with_hand(player, ()) if rng.random() < 0.3 else seen
        if not state.over:
            yield seen
            return
        yield rng.choice([seen, seen.with_count(state.count), seen.with_outcome(state.outcome)])
        table = state.next_table


TABLE_RULES = "bluff+calza+palifico", "calza-in-turn+palifico-change-face", "no-wilds+calza"


@settings(max_examples=200)
@given(st.sampled_from([*RULES, *HOUSE_RULES, *TABLE_RULES]), st.integers(2, 9), st.integers(0))
def test_what_is_written_is_read_back(rules, sides, seed):
    rng = random.Random(seed)
    matches = [tuple(random_match(rng, each, sides)) for each in (rules, "perudo")]
    if matches := tuple(filter(None, matches)):
        read = parse_record("".join(map(format_record, matches)))
        assert (read.matches, read.doubts) == (matches, ())


def test_a_match_with_corrected_dice_and_a_lost_round_is_read_back():
    first, second = rounds("123 vs 3 vs 3 me 1x2 ...\n123 vs 2 vs 3 me 1x2 dudo")
    third = State.starting(replace(second.table, dice=(3, 1, 2), opener=1))
    read = parse_record(format_record([first, second, third]))
    assert (read.matches, [doubt.line for doubt in read.doubts]) == (((first, second, third),), [6])


def test_an_unfinished_round_is_written_without_the_hidden_dice():
    state = State.rolled(Table(RULES["perudo"], (2, 3)), random.Random(0))
    assert rounds(format_record([state]))[0].hands == (state.hand(ME), ())


@pytest.mark.parametrize(
    "header",
    [
        "rules: bluff\nsides: 4",
        "Rules = Bluff, 4 sides",
        "bluff\n4-sided dice",
        "Bluff rules\nfaces: 4",
        "rules,bluff,,\nd4  # small dice",
    ],
)
def test_rules_and_sides(header):
    (read,) = rounds(f"{header}\n*2 vs 2 me 1x2 2 stars")
    assert (read.round.title, read.hand(ME)) == ("bluff 2v2 with 4 sides", (2, 4))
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


@pytest.mark.parametrize(
    "title", ["Friday, with no wilds", "Friday, face first", "Players: Ann and Bob"]
)
def test_a_title_that_speaks_of_settings_is_doubted(title):
    (doubt,) = parse_record(f"{title}\n{CLEAN}").doubts
    assert (doubt.line, "passed over as a title" in doubt.message) == (1, True)


@pytest.mark.parametrize(
    ("text", "asked", "cause"),
    [
        ("rules: bluff\n12 vs 2 me 1x2", {"rules": "perudo"}, "line 1.*the rules are bluff"),
        (f"rules: perudo\n{TABLE}", {"rules": "no-palifico"}, "line 2.*the rules are perudo"),
        ("sides: 4\n12 vs 2 me 1x2", {"sides": 6}, "line 1.*there are 4 sides"),
    ],
)
def test_a_record_may_not_contradict_the_rules_asked_for(text, asked, cause):
    with pytest.raises(DudoError, match=cause):
        rounds(text, **asked)


def test_a_bare_digit_is_their_last_die_once_the_showdown_says_so():
    assert rounds("12 vs 34 me 1x2 dudo\n55 vs 4 them 1x4")[1].hand(1) == (4,)
    assert rounds("55 vs 4 them 1x4")[0].table.dice == (2, 4)


@pytest.mark.parametrize(
    ("second", "doubt"),
    [
        ("124 vs 3 me 1x4", "3 against 3 does not follow .* 2 against 3 or 3 against 2"),
        ("24 vs 3 them 1x4", "you should open"),
        ("24 vs 345 me 1x4 dudo, I lost", "cannot have ended so"),
    ],
)
def test_a_round_that_does_not_follow_is_kept_and_doubted(second, doubt):
    record = parse_record(f"124 vs 3 me 3x4\n\n{second}")
    assert [len(match) for match in record.matches] == [2]
    assert [bool(re.search(f"line 3, .*{doubt}", str(each))) for each in record.doubts] == [True]


@pytest.mark.parametrize(
    "first",
    [
        "4 vs 3 dice me 2x5",
        "44 vs 3 me 2x5 ...",
        "44 vs 3 me 2x5\nGame 2 (3v3)",
        "44 vs 3 me 2x5\nRematch, with Sam",
    ],
)
def test_where_a_new_match_begins(first):
    record = parse_record(f"{first}\n124 vs 3 me 1x4")
    assert ([len(match) for match in record.matches], record.doubts) == ([1, 1], ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [  # ^ stands before the word at fault
        ("1 2 4 3 me ^1x4", "your hand and their dice"),
        ("^1 2, 4 me 1x4", "cannot tell the two hands apart"),
        ("^6,6 5, me, 1x4", "cannot tell the two hands apart"),
        ("25 ^her 66 me 1x4", "whose dice are these"),
        ("^1,124,3,me,1x4", "cannot tell the two hands apart"),
        ("1 | 124 | ^3 | me | 1x4", "put vs before each other player's dice"),
        ("12446 vs ^5,5, I opened: 4x4", "write 55 for a hand that you saw, or '5 dice vs 5 dice'"),
        ("12446 vs ^5 5 5 5 5 me 4x4", "the dice of 5 players"),
        ("12446 vs ^5v5 me 4x4", "matchup"),
        ("124 vs 3 me ^14 24 dudo", "write three fours as 3x4"),
        ("124 vs ^3 1x4", "say who opened"),
        ("124 vs 3 ^Bob 1x4", "list the players"),
        ("124 vs 3 ^you 1x4", "any player"),
        ("124 vs 3 me 1x4 ^maybe 2x4", "cannot read 'maybe'"),
        ("124 vs 3 me 1x4 ^oops", "cannot read 'oops'"),
        ("124 vs 3 me 1x4 … ^1y4", "cannot read '1y4'"),
        ("124 vs 3 me 2x4 ^1x4", "1x4 cannot follow 2x4"),
        ("124 vs 3 me 1x4 ^me 2x4", "move 2 cannot be by 'me'"),
        ("124 vs 3, I opened: 1x4 ^(her) 2x4", "move 1 cannot be by 'her'"),
        ("124 vs 3: 1x4 ^me, 2x4 her, dudo", "before its move"),
        ("124 vs 3 (her) ^1x4 (me) 2x4", "colon between"),
        ("124 vs ^35 (me): 1x4", "which hand is yours"),
        ("Ann ^124 vs Bob 356, Ann opened: 1x4", "To go by your name"),
        ("^2 124 vs 3 dice, I opened: 1x4", "the round's number"),
        ("^2 | 124 | 3 dice | me | 1x4", "the round's number"),
        ("124 vs ^10 dice me 1x4", "not 10"),
        ("she 4-6^", "your hand and their dice"),
        ("^Sam calza", "your hand and their dice"),
        ("^no wilds", "write a setting"),
        ("^We used eight-sided dice", "write a setting"),
        ("^I am Ann", "write a setting"),
        ("124 vs Ann 356, ^Bob opened: 1x4", "beside Ann"),
        ("124 vs 3 me 1x4 ^calza", "three or more players"),
        ("124 vs 3 me 1x4 dudo ^2x4", "ends the round"),
        ("124 vs 3, they opened: ^... 2x4 3x4", "earlier bids are missing"),
        ("124 vs 3 me 1x4 ^// 2x4 // dudo", "looks like moves"),
        ("^*66* vs 2 dice, I opened: 2x6", "emphasis"),
        ("^*66 vs 25*, I opened: 2x6", "emphasis"),
        ("^* 6 6 vs 2 dice, I opened: 2x6", "emphasis"),
        ("^* 66 vs 2 dice, I opened: 2x6", "emphasis"),
        ("124 vs ^3, I opened", "bids are missing"),
        ("124 me ^1x4", "your hand and their dice"),
        ("^3x4 dudo", "your hand and their dice"),
        ("3-4^", "your hand and their dice"),
        ("^calza", "your hand and their dice"),
        ("^3 dice vs 124 me 1x4", "your own hand"),
        ("^127 vs 3 me 1x4", "faces are 1 to 6"),
        ("^124456 vs 3 me 1x4", "1 to 5 dice, not 6"),
        ("124 vs ^6 me 1x4", "a single die as [6]"),
        ("12 vs ^2 them 1x4", "write '2 dice' or '[2]'"),
        ("1 vs 1 vs 1 vs 1 vs 1 vs 1 vs ^1 me 1x2", "at most 6 players"),
        ("12 vs 2 vs 2, ^they opened: 1x2", "any of the others"),
        ("12 vs 2 vs 2, I opened: 1x2 ^calza", "say who called it"),
        ("12 vs 2 vs 2, I opened: 1x2 calza ^(me)", "no say on this bid"),
        ("12 vs 2 vs 2, I opened: 1x2 ^opp2 dudo", "it falls to opp1"),
        ("12 vs 2 vs 2, ^palifico, I opened: 1x2", "a player with 1 die"),
        ("^1 vs 2 vs 2, I opened: 1x2", "say palifico or no palifico"),
        ("rules: ^poker", "choose from"),
        ("^sides: many", "'sides: 4'"),
        ("^wilds: no", "write a setting"),
        ("^Variant = bluff", "write a setting"),
        ("players: ^me, Ann, ann", "each once"),
        ("^" + "1 " * 501, "limit"),
    ],
    ids=lambda value: value[:32],
)
def test_a_fault_names_its_line_column_and_cause(line, cause):
    place = f"line 3, column {line.index('^') + 1}"
    with pytest.raises(DudoError, match=f"^the record, {place}: .*{re.escape(cause)}"):
        parse_record(f"# Friday\n12 vs 2 me 3x2\n{line.replace('^', '')}")


def test_every_bad_line_is_listed_or_skipped():
    text = f"66 vs 2 me 9x9\n{CLEAN}66 vs 2 me 2y6\nnew match\n{SIXES}"
    with pytest.raises(DudoError) as refusal:
        parse_record(text)
    assert re.findall(r"(?m)^the record, line (\d)", str(refusal.value)) == ["1", "5"]
    record = parse_record(text, skip_bad_lines=True)
    assert record.rounds == rounds(CLEAN) + rounds(SIXES)
    assert [remark.line for remark in record.skipped] == [1, 5]


def test_nothing_is_inferred_from_before_a_skipped_line():
    record = parse_record("12 vs 34 me 4x2\n1 vs 2 me 9x9\n1 vs 2 dice 1x2", skip_bad_lines=True)
    assert "say who opened" in record.skipped[1].message


@pytest.mark.parametrize(("bad", "good"), [("rules: bluf", "rules: bluff"), ("sides: 44", "d6")])
def test_rounds_below_a_bad_setting_are_skipped_with_it(bad, good):
    record = parse_record(f"{bad}\n{SIXES}\n{good}\n{SIXES}", skip_bad_lines=True)
    assert ([remark.line for remark in record.skipped], len(record.rounds)) == ([1, 2], 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# none\n", "no rounds"),
        (SIXES.encode("utf-16"), "UTF-8"),
        (SIXES.replace("x", "×").encode("cp1252"), "UTF-8"),
        ("\n" * 1_000_001, "too long"),
    ],
    ids=["empty", "utf-16", "cp1252", "long"],
)
def test_a_file_that_is_no_record(content, cause):
    with pytest.raises(DudoError, match=cause):
        parse_record(content)


PIECES = [
    *re.findall(r"\w+|\W", CLEAN + TABLE),
    *'[]()?*,;.-|#\n\t" ٣²ıſ…',
    *("sides:", "rules:", "players:", "me", "Ann", "out", "pass", "lost", "count", "palifico"),
    *("match", "hand,their dice,opener,bids\n", "twenty one", "0", "9999999999", "//"),
]


@settings(max_examples=400)
@given(st.sampled_from([CLEAN, TABLE, "hand;other;opener;bids\n66;2;me;2x6"]), st.data())
def test_any_change_to_a_record_is_read_or_refused(text, data):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(data.draw(st.integers(1, 4))):
        at, length = data.draw(st.integers(0, len(pieces))), data.draw(st.integers(0, 2))
        pieces[at : at + length] = data.draw(st.lists(st.sampled_from(PIECES), max_size=3))
    try:
        record = parse_record("".join(pieces), skip_bad_lines=True)
    except DudoError as error:
        assert re.search("holds no rounds|cannot tell the columns apart", str(error))
        return
    assert all(len(str(remark).splitlines()) == 1 for remark in record.skipped)
    for match in record.matches:
        (again,) = parse_record(format_record(match)).matches
        assert [*map(facts, again)] == [facts(state.seen_by(ME)) for state in match]


def test_the_manuals_records_are_sound():
    page = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
    records = [parse_record(text) for text in re.findall(r"```(?:text|csv)\n(.*?)```", page, re.S)]
    assert not any(record.doubts for record in records)
    assert records[0].matches == records[1].matches
    assert [state.table.palifico for state in records[2].rounds] == [False, True, False]
    assert records[3].rounds == records[0].rounds[:1]
