import io
import json
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import dudo
from dudo._bounds import format_bounds
from dudo._rulecheck import check


def report(run, *arguments):
    status, output, errors = run(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def test_solve_verify_and_query_a_new_game(run, home):
    game = "--rules", "No-Wilds", "--sides", 4
    solved = report(run, "solve", "2", "vs", "1", "--gap", 1e-3, *game)
    assert solved["reached"]
    assert solved["gap"] == solved["upper"] - solved["lower"] <= 1e-3
    assert solved["path"].startswith(str(home))
    for source in (["2v1", *game], [solved["path"]]):
        assert report(run, "verify", *source)["gap"] == solved["gap"]
    advice = report(run, "query", "--hand", "3", "--against", 2, "--bids", "one four", *game)
    assert (advice["matchup"], advice["seat"]) == ("2v1", 1)
    assert set(advice["actions"][0]) == {"action", "probability", "win"}


def test_running_out_of_time_is_no_error(run):
    solved = report(run, "solve", "5v5", "--time", 0.1)
    assert (solved["reached"], solved["stopped"], solved["target"]) == (False, "time", 0.01)


def test_a_worse_policy_is_not_saved_over_a_better_one(run, tmp_path):
    path = tmp_path / "p.dudo"
    dudo.load("2v1").save(path)
    status, output, errors = run("solve", "2v1", "--iterations", 5, "--out", path, "--json")
    assert (status, json.loads(output)["saved"]) == (0, False)
    assert "better policy" in errors
    assert dudo.load(path).gap < 1e-4
    assert report(run, "solve", "2v1", "--iterations", 5, "--out", path, "--overwrite")["saved"]


@pytest.mark.parametrize("boast", [(1e-8, 0), (0, -1e-8)])
def test_verify_catches_bounds_that_the_strategy_does_not_earn(run, rough, tmp_path, boast):
    claimed = rough.bounds[0] + boast[0], rough.bounds[1] + boast[1]
    replace(rough, _certificate=claimed).save(tmp_path / "boast.dudo")
    status, output, _ = run("verify", tmp_path / "boast.dudo", "--json")
    assert (status, json.loads(output)["lower"]) == (1, rough.bounds[0])


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_solve_resumes(run, tmp_path, blow):
    path = tmp_path / "p.dudo"
    command = [sys.executable, "-m", "dudo", "solve", "4v4", "--gap", "1e-6", "--out", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "p.dudo.checkpoint").exists():
            time.sleep(0.05)
        process.send_signal(blow)
        assert b"Traceback" not in process.communicate()[1]
    assert path.exists() == (blow == signal.SIGINT)
    assert (
        report(run, "solve", "4v4", "--iterations", 1, "--out", path, "--resume")["iterations"] > 20
    )


def test_solve_all_fills_a_folder(run, tmp_path):
    found = report(
        run, "solve", "all", "--sides", 2, "--rules", "bluff", "--gap", 0.05, "--out", tmp_path
    )
    assert found["reached"]
    assert len(found["starts"]) == len(list(tmp_path.glob("*.dudo"))) == 25


def test_match_reports_the_table_or_one_start(run):
    starts = {row["matchup"]: row for row in report(run, "match")["starts"]}
    assert report(run, "match", "2v2") == starts["2v2"]
    assert format_bounds(starts["5v5"]["lower"], starts["5v5"]["upper"], 4, "–") in run("match")[1]


def test_printed_bounds_are_rounded_outwards():
    assert format_bounds(0.49999, 0.60001) == "0.4999 to 0.6001"


def test_odds(run):
    found = report(run, "odds", "eight", "fours", "--dice", 25, "--hand", "44136")
    assert (round(found["at_least"], 3), round(found["average"], 2)) == (0.848, 9.67)
    assert report(run, "odds")["rows"][29]["wild_highest_even"] == 10
    assert "52.1%" in run("odds", "--dice", 20)[1]


def test_export_takes_its_format_from_the_ending(run, tmp_path):
    report(run, "export", "2v1", "--bids", "one six", "--out", tmp_path / "p.json")
    assert {row["bids"] for row in json.loads((tmp_path / "p.json").read_text())["rows"]} == {"1x6"}


def test_rule_check_prints_six_verdicts_and_recomputes(run, monkeypatch):
    assert "6. Is opening" in run("rule-check")[1]
    true, stale = report(run, "rule-check", "2v1"), check.shipped()
    stale["rounds"]["2v1"]["opening"]["rule"] = 0
    monkeypatch.setattr(check, "shipped", lambda: stale)
    read, fresh = (report(run, "rule-check", "2v1", *more) for more in ([], ["--recompute"]))
    assert fresh["verdicts"] == true["verdicts"] != read["verdicts"]


@pytest.mark.parametrize(
    "arguments",
    [
        "bids 2v2 --bids 1x6",
        "challenges 1v1",
        "beliefs 2v1",
        "convergence 5v5",
        "convergence 1v1 --compare 0.02",
        "convergence 1v1 --sides 3 --compare 0.02 --whole-tree --by iterations",
        "odds --dice 1000",
        "rule-check",
        "match 2v3",
    ],
)
def test_plots(run, tmp_path, arguments):
    report(run, "plot", *arguments.split(), "--out", tmp_path / "a.svg")
    assert (tmp_path / "a.svg").stat().st_size > 10_000


def test_review(run):
    arguments = "--hand", "16", "--against", 2, "--seat", "Responder", "--bids", "1x6 dudo"
    assert report(run, "review", *arguments)["moves"][0]["given_up"] > 0.2


def test_a_seeded_match_in_the_terminal(run, monkeypatch):
    outputs = []
    for _ in range(2):
        monkeypatch.setattr("sys.stdin", io.StringIO("banana\nhint\n" + "dudo\n1x6\n" * 30))
        status, output, _ = run("play", "2v2", "--seed", 3)
        outputs.append(output)
    assert (status, outputs[0]) == (0, outputs[1])
    for expected in ("cannot read a bid at 'banana'", "play it", "given up", "the match."):
        assert expected in output
    assert "left the match" not in output


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve 6v1", "1 to 5 dice"),
        ("solve 2v1 --gap fine", "not a valid float"),
        ("solve 2v1 --rules poker", "choose from"),
        ("solve 5v5 --gap 1e-6 --out /no/such/folder/p.dudo", "cannot write"),
        ("solve 5v5 --gap 1e-6 --out .", "a folder"),
        ("solve 2v1 --workers 2", "solve all"),
        ("verify nothing.dudo", "no such file"),
        ("query --hand 12345 --against 5 --bids '7x4 3x1'", "ones need at least 4"),
        ("query --hand 1,7 --against 2", "faces are 1 to 6"),
        ("query --hand 1,4", "--against"),
        ("query --hand 1,4 --against 2 --bids '1x6 dudo'", "ends the round"),
        ("verify 2v2 --rules bluff", "dudo solve 2v2 --rules bluff"),
        ("play 2v2 --rules no-ace-bids+open-ones", "no-ace-bids and open-ones contradict"),
        ("match 2v2 --gap 0", "wider gap"),
        ("match 2v2 --gap -1", "gap must be"),
        ("odds 1x2 --dice 1001", "1,000"),
        ("plot bids 1v1 --out a.bmp", ".png, .svg or .pdf"),
        ("plot odds --bids 1x2", "takes no bids"),
        ("export 1v1 --out a.xls", ".csv or .json"),
        ("frobnicate", "No such command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, command, cause):
    status, output, errors = run(*shlex.split(command))
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert cause in errors
