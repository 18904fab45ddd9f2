import io
import json
import re

import pytest

import dudo

QUERY = "query", "--hand", "1,3,4,4,6", "--effort", 0.05


def test_query_at_a_table(run):
    status, text, _ = run(*QUERY, "--against", "5,5,4", "--bids", "6x4 8x4")
    assert status == 0
    assert all(words in text for words in ("19 dice", "costs a die", "calza", "Estimated"))
    assert "ertif" not in text


@pytest.mark.parametrize("against", ["5,1,4", "5 1 4", "5v1v4", "[5, 1, 4]", "5-1-4", "5.1.4"])
def test_the_bids_say_who_opened(run, against):
    _, text, _ = run(*QUERY, "--against", against, "--bids", "1x1 2x1", "--palifico", "--json")
    found = json.loads(text)
    assert (found["source"], found["seat"], found["against"]) == ("estimated", 2, [5, 1, 4])
    assert {each["action"] for each in found["actions"]} == {"dudo"} | {
        f"{quantity}x1" for quantity in range(3, 16)
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("query --hand 12 --against 5,6", "1 to 5 dice"),
        ("query --hand 12 --against 5,x", "not a valid integer"),
        ("query --hand 12 --against 1,1,1,1,1,1", "2 to 6 players"),
        ("query --hand 1 --against 5 --palifico", "three or more"),
        ("query --hand 1 --palifico", "--against 5,5,4"),
        ("query --hand 12 --against 1,1 --palifico", "1 die, not 2"),
        ("query --hand 1 --against 1,1 --palifico --rules bluff", "no palifico"),
        ("query --hand 12 --against 1,1 --bids 1x2,calza", "ends the round"),
        ("query --hand 12 --against 1,1 --policy a.dudo", "no --policy"),
        ("query --hand 12 --against 1,1 --effort 0", "effort must be"),
        ("query --hand 12 --against 1 --effort 0 --rules open-ones", "effort must be"),
        ("query --hand 12 --against 2,-1", "not -1"),
        ("review --hand 1 --against 2,2 --seat 3 --bids 1x2", "seats 0 to 2"),
        ("review --hand 1 --against 2,2 --seat 0 --bids 1x2,calza", "say who called it"),
        ("solve 2v2v2 --palifico", "a player with 1 die"),
        ("chart 2v2v2", "a table of 3 players"),
        ("play 4", "--players 4"),
        ("play --players 7", "2 to 6 players"),
        ("play 2v2 --players 3", "5v5v5"),
        ("play 2v0v2", "1 to 5 dice"),
        ("odds --hand 1,2", "--dice"),
    ],
)
def test_bad_input_gets_one_line(run, line, cause):
    status, text, errors = run(*line.split())
    assert (status, text, len(errors.splitlines())) == (2, "", 1)
    assert cause in errors


def test_play_at_a_table(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\n" + "\ndudo\n1x2\n" * 60))
    status, text, _ = run("play", "2v1v2", "--solver-opens", "--seed", 1)
    assert status == 0
    assert "5 dice are in play (You: 1, Bot 1: 2, Bot 2: 2)." in text
    assert re.search(r"You hold \d\.\n(Bot 2: \dx\d)\n", text)
    assert "Estimated" in text
    assert re.search(r"You (win the match|finish \w+ of 3)\.\nIn \d+ moves? over", text)


@pytest.mark.parametrize("start", ["2,1,3", "2 1 3", "2-1-3", "[2, 1, 3]", "2 vs 1 vs 3"])
def test_play_reads_the_dice_of_a_table_as_query_does(run, monkeypatch, start):
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    assert "(You: 2, Bot 1: 1, Bot 2: 3)" in run("play", *start.split())[1]


def test_odds_with_a_hand_lists_the_sensible_bids(run):
    rows = json.loads(run("odds", "--dice", 16, "--hand", "4,4,1,3", "--json")[1])["rows"]
    assert [row["bid"] for row in rows[:4]] == ["6x4", "7x4", "8x4", "5x3"]
    assert len(rows) == 18
    for row in rows:
        assert row["at_least"] == float(dudo.odds.of_bid(row["bid"], 16, "4413").at_least)
    assert "x1" not in run("odds", "--dice", 16, "--hand", "4413", "--rules", "no-ace-bids")[1]
