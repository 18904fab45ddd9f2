"""Whatever the pages say of the shipped policies is generated, and is up to date."""

import json
import re
from importlib import import_module
from pathlib import Path

import pytest

import dudo
from dudo._match.chain import MatchBounds
from dudo._rulecheck import check

ROOT = Path(__file__).parent.parent


@pytest.fixture
def pages(monkeypatch, home):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return import_module("pages")


def test_no_page_is_stale(pages):
    texts = pages.current_texts()
    assert {"README.md", "match.md", "report.md", "bounds.md"} <= {path.name for path in texts}
    stale = [path.name for path, text in texts.items() if path.read_text("utf-8") != text]
    assert not stale, "run python scripts/make_results.py"


def test_every_passage_stands_in_one_page(pages):
    text = "".join(pages.current_texts().values())
    names = pages.passages.passages(check.shipped(), dudo.match())
    assert sorted(found[2] for found in pages.PASSAGE.finditer(text)) == sorted(names)


@pytest.mark.parametrize(
    "name", ["README.md", "docs/chart.md", "docs/match.md", "docs/rule-check.md"]
)
def test_no_percentage_is_written_by_hand(pages, name):
    written = pages.PASSAGE.sub("", (ROOT / name).read_text("utf-8"))
    written = re.sub(r"## Speed\n.*?(?=\n## )", "", written, flags=re.S)
    assert re.findall(r"[\d.]+(?:%| points)", written) == []


@pytest.mark.parametrize(
    ("round", "match", "ending"),
    [
        (
            (0.499, 0.501),
            (0.499, 0.5),
            "50.00%. Who is ahead in the round and in the match is unsettled",
        ),
        (
            (0.49901, 0.49939),
            (0.4995, 0.5001),
            "That proves that the responder is ahead in the round. Who is ahead in the match is",
        ),
        (
            (0.5001, 0.5002),
            (0.4990, 0.4999),
            "the opener is ahead in the round and that the responder is ahead in the match.",
        ),
    ],
)
def test_a_player_is_called_ahead_only_when_the_bounds_prove_it(pages, round, match, ending):
    text = " ".join(pages.passages.five_dice_each(MatchBounds(match, round)).split())
    assert ending in text


@pytest.mark.parametrize(
    ("gap", "start"),
    [(2.1e-4, "**Two-player Perudo is essentially solved"), (2.2e-4, "1 of the 2 rounds")],
)
def test_the_game_is_called_essentially_solved_only_if_every_round_is(pages, gap, start):
    starts = {"1v1": MatchBounds((0, 1), (0.4, 0.4)), "1v2": MatchBounds((0, 1), (0.4, 0.4 + gap))}
    assert pages.passages.essentially_solved(starts).startswith(start)


def test_the_table_of_gaps_holds_the_widest_rounded_up(pages):
    starts = {
        "1v1": MatchBounds((0, 1), (0.4, 0.400001234)),
        "1v2": MatchBounds((0, 1), (0.4, 0.4001)),
        "2v1": MatchBounds((0, 1), (0.6, 0.600201)),
    }
    assert pages.passages.gaps_by_dice(starts).endswith("| Widest gap | 1.3e-06 | 2.1e-04 |")


def test_the_bounds_page_gives_each_seats_floor(pages):
    results = check.shipped()
    for row in results["rounds"].values():
        row["floors"] = ["2x3", None]
    assert pages.result_pages.pages(results, dudo.match())["bounds.md"].count("| 2x3 | any |") == 25


def test_matches_played_by_other_policies_are_marked(pages, tmp_path, monkeypatch):
    record = import_module("pages.match_record")
    monkeypatch.setattr(record, "RECORD", tmp_path / "matches.json")
    record.RECORD.write_text(json.dumps({"old": {"wins": 1, "matches": 4, "policies": "0"}}))
    record.save("new", 3, 4)
    assert "| old (played by earlier policies) | 1 of 4 | 25.0% |" in record.passage()
    assert "| new | 3 of 4 | 75.0% |" in record.passage()


def test_the_table_of_advice_quality_is_not_stale(pages):
    script, remedy = import_module("measure_advice"), "run python scripts/measure_advice.py"
    text = script.PAGE.read_text("utf-8")
    assert script.stamp() in text, remedy
    # The first row stands for changes to the re-solver. Processors differ in the last digits.
    name, figures = next(script.measure_rounds())
    printed = re.search(rf"^\| {name} \|(.*)\|$", text, re.M)[1].split("|")
    assert figures == pytest.approx([float(each) for each in printed], rel=0.5, abs=2e-5), remedy


def test_the_tables_of_advice_in_play_are_of_the_shipped_policies(pages):
    script = import_module("measure_advice_in_play")
    remedy = "run python scripts/measure_advice_in_play.py"
    assert script.stamp() in script.PAGE.read_text("utf-8"), remedy


def test_a_table_is_replaced_by_its_headings(pages, tmp_path):
    page, replace = tmp_path / "page.md", import_module("pages.prose").replace_table
    page.write_text("| A |\n|---|\n| 1 |\n\n| B |\n|---|\n| 2 |\n| 3 |\n\nText\n")
    replace(page, "| B |\n|---|\n| 4 |")
    assert page.read_text() == "| A |\n|---|\n| 1 |\n\n| B |\n|---|\n| 4 |\n\nText\n"
    with pytest.raises(LookupError):
        replace(page, "| C |\n|---|\n| 5 |")
