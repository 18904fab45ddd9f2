"""Whatever the output goes to, a command ends without a traceback."""

import io
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "dudo", "export", "1v1", "--bids", ""]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "dudo: input or output failed: No space left on device\n"


@pytest.mark.parametrize("encoding", ["latin-1", "cp932", "ascii"])
def test_the_bounds_by_round_prints_in_any_encoding(run, monkeypatch, encoding):
    dashed = next(word for word in run("match")[1].split() if "–" in word)
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr("sys.stdout", stream)
    assert run("match")[0] == 0
    assert dashed.replace("–", "-") in stream.buffer.getvalue().decode(encoding)


def test_a_file_name_prints_in_any_encoding(run, monkeypatch, tmp_path):
    stream = io.TextIOWrapper(io.BytesIO(), "latin-1")
    monkeypatch.setattr("sys.stdout", stream)
    assert run("export", "1v1", "--out", tmp_path / "é骰.csv")[0] == 0
    assert stream.buffer.getvalue().endswith(b"\xe9\\u9ab0.csv\n")


def test_bytes_that_are_no_text_are_a_bad_move(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xff\nquit\n"), "utf-8"))
    status, output, _ = run("play", "1v1")
    assert (status, "cannot read a bid" in output) == (0, True)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["solve", "1v1", "--out", "x" * 250], "too long"),
        (["solve", "1v1", "--out", "x" * 300], "too long"),
        (["solve", "all", "--out", "x" * 300], "too long"),
        (["export", "1v1", "--out", "x" * 300 + ".csv"], "too long"),
        (["verify", "x" * 300], "too long"),
        (["solve", "1v1", "--out", "~no-such-user/p.dudo"], "No such file"),
        (["match", "--time", "0"], "the time must be"),
    ],
)
def test_impossible_names_get_one_line_and_leave_nothing(
    run, monkeypatch, tmp_path, command, cause
):
    monkeypatch.chdir(tmp_path)
    status, output, errors = run(*command)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert cause in errors
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_ends_early_is_not_taken_for_ctrl_c(run, monkeypatch):
    def cut_short(_):
        raise EOFError("Ran out of input")

    monkeypatch.setattr("dudo.Policy.verify", cut_short)
    status, _, errors = run("verify", "1v1")
    assert (status, errors.strip()) == (2, "dudo: a file ended too early: Ran out of input")
