import errno
import io
import json
import os
import re

import pytest

import dudo
from dudo.games._internal import ME, parse_record, read_record


class Typing(io.StringIO):
    """Standard input that ends with Ctrl-C."""

    def readline(self):
        if line := super().readline():
            return line
        raise KeyboardInterrupt


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.txt"


@pytest.fixture
def play(run, monkeypatch, path):
    def play(typed, *more, stdin=io.StringIO):
        monkeypatch.setattr("sys.stdin", stdin(typed))
        return run("play", "--seed", 3, "--save", path, *more)

    return play


def test_a_record_is_graded_as_its_rounds_are(run, path):
    path.write_text("6 vs 1 die them 1x5 dudo\nnew match\n4 vs 1 die them 1x4 dudo\n")
    found = json.loads(run("review", path, "--json")[1])
    policy = dudo.load("1v1")
    losses = [
        dudo.review(policy, 1, *each)[0].given_up for each in (("6", "1x5 dudo"), ("4", "1x4 dudo"))
    ]
    assert [each["given_up"] for each in found["rounds"]] == pytest.approx(losses)
    assert found["given_up"] == pytest.approx(sum(losses))
    assert (found["mistakes"][0]["round"], found["mistakes"][0]["action"]) == (2, "dudo")
    assert f"gave up {100 * sum(losses):.1f} points" in run("review", path)[1]


def test_a_record_under_other_rules_has_its_rounds_solved_once(run, path):
    path.write_text("rules: bluff+face-first\nsides: 3\n12 vs 1 die me 1x2 dudo\n")
    first, second = (run("review", path, "--json", "--effort", 0.05) for _ in range(2))
    assert json.loads(first[1])["rounds"][0]["stakes"] == "match"
    assert first[:2] == second[:2]
    assert ["quick solve" in each[2] for each in (first, second)] == [True, False]


def test_play_ends_with_the_review_of_its_record(run, play, path):
    status, output, _ = play("dudo\n1x6\n" * 9, "2v1")
    summary = run("review", path)[1]
    assert (status, "left the match" in output, "gave up" in summary) == (0, False, True)
    reading, summary = summary.split("\n\n")
    assert re.fullmatch(r"Rounds? .*: you against 1 other player, perudo. Your hands: .*", reading)
    assert output.endswith(summary)
    assert all(each.dealt for each in read_record(path).rounds)


@pytest.mark.parametrize(("stdin", "status"), [(io.StringIO, 0), (Typing, 130)])
def test_leaving_saves_the_open_round_but_not_the_hidden_dice(play, path, stdin, status):
    found, output, _ = play("", "1v1", "--solver-opens", stdin=stdin)
    (saved,) = read_record(path).rounds
    assert (found, saved.over, saved.hand(1)) == (status, False, ())
    assert (
        f"You hold {saved.hand(ME)[0]}. The solver has 1 die.\nSolver: {saved.bidding.bids[0]}\n"
        in output
    )


def test_ctrl_c_while_grading_keeps_the_finished_round_once(play, path, monkeypatch):
    monkeypatch.setattr("dudo._play.match_review.advice_for", lambda *_, **__: Typing().readline())
    assert play("dudo\n", "1v1", "--solver-opens")[0] == 130
    assert [each.over for each in read_record(path).rounds] == [True]


def test_saving_adds_to_a_record_and_names_its_own_rules(play, path):
    before = "rules: bluff\nsides: 4\n12 vs 2 me 1x2 dudo # no line end"
    path.write_text(before)
    play("quit\n", "1v1")
    assert path.read_text().startswith(before)
    titles = [[each.round.title for each in match] for match in read_record(path).matches]
    assert titles == [["bluff 2v2 with 4 sides"], ["perudo 1v1"]]


@pytest.mark.parametrize("held", [b"Dear diary\n", b"PK\x03\x04\0\0", b"12 vs 2 me 9x9\n"])
def test_saving_leaves_any_other_file_alone(play, path, held):
    path.write_bytes(held)
    status, output, errors = play("quit\n", "1v1")
    assert (status, output, path.read_bytes()) == (2, "", held)
    assert "no sound record" in errors


def test_a_file_that_cannot_be_written_is_refused_before_play(run, tmp_path):
    for wrong in tmp_path, tmp_path / "no" / "m.txt":
        assert run("play", "1v1", "--save", wrong)[:2] == (2, "")


@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        ("\n4 vs 1 me 3x4", [], "match.txt, line 2, column 11: 3x4 is no bid"),
        ("rules: bluff\n4 vs 1 me 1x4", ["--effort", 0], "effort must be"),
        ("4 vs 1 me 1x4", ["--hand", "4"], "--hand is for one round"),
    ],
)
def test_a_fault_gets_one_line(run, path, text, more, cause):
    path.write_text(text)
    status, output, errors = run("review", path, *more)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert cause in errors


def test_review_says_what_it_needs(run):
    assert "for one round give --bids, --seat" in run("review", "--hand", "4")[2]


def test_bad_lines_are_all_listed_or_else_skipped(run, path):
    path.write_text("4 vs 1 me 3x4\nnew match\n4 vs 1 die them 1x4 dudo\n4 vs 1 me 1y4\n")
    status, output, errors = run("review", path)
    assert (status, output, re.findall(r"line (\d), column", errors)) == (2, "", ["1", "4"])
    status, output, errors = run("review", path, "--skip-bad-lines", "--json")
    found = json.loads(output)
    assert (status, len(found["rounds"]), errors.count("Skipped")) == (0, 1, 2)
    assert [(each["line"], each["column"]) for each in found["skipped"]] == [(1, 11), (4, 11)]
    path.write_text("4 vs 1 me 3x4\n")
    assert run("review", path, "--skip-bad-lines")[:2] == (2, "")


def test_a_failed_save_is_reported_and_the_match_goes_on(play, path, monkeypatch):
    failures = iter([True])

    def fsync(descriptor):
        if next(failures, False):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    status, output, errors = play("dudo\n1x6\n" * 9, "2v2")
    assert (status, errors.count("No space left"), "Saved to" in errors) == (0, 1, True)
    assert len(read_record(path).rounds) == output.count("You hold") > 1


def test_a_match_that_cannot_be_saved_at_all_is_printed(play, path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: os.close(-1))
    _, output, errors = play("dudo\n", "1v1", "--solver-opens")
    assert ("Saved to" in errors, path.exists()) == (False, False)
    assert parse_record(re.search(r"(?s)match 1\n.*?\n\n", output)[0]).rounds[0].over
