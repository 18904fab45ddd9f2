"""What a save may replace, when saves collide, and what a killed save leaves."""

import signal
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import dudo
from dudo import _files
from dudo._policy import archive
from support.forging import flip_byte, forge


def test_a_damaged_policy_never_blocks_its_replacement(rough, tmp_path):
    path = tmp_path / "p.dudo"
    dudo.load("2v1").save(path)
    whole, damaged = path.read_bytes(), 0
    for spot in 0, 31, *range(40, len(whole), len(whole) // 25), *range(-140, 0, 7):
        path.write_bytes(whole)
        flip_byte(path, spot)
        try:
            dudo.load(path)
        except dudo.DudoError:
            damaged += 1
            rough.save(path)
            assert dudo.load(path).bounds == rough.bounds
    assert damaged >= 25


def test_files_that_may_be_sound_are_not_taken_for_damaged_ones(rough, tmp_path):
    rough.save(tmp_path / "p")
    forge(tmp_path / "p", tmp_path / "newer", version=99)
    forge(tmp_path / "p", tmp_path / "checkpoint", format="dudo checkpoint")
    with zipfile.ZipFile(tmp_path / "zip", "w") as foreign:
        foreign.writestr("manifest.json", "[]")
    (tmp_path / "cut zip").write_bytes((tmp_path / "zip").read_bytes()[:50])
    for name in "newer", "checkpoint", "zip", "cut zip":
        before = (tmp_path / name).read_bytes()
        with pytest.raises(dudo.DudoError, match="choose another name"):
            dudo.load("2v1").save(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_of_two_saves_at_once_the_better_stays(rough, tmp_path, monkeypatch):
    path, better, write = tmp_path / "p.dudo", dudo.load("2v1"), archive.write
    writing, overtaken = threading.Event(), threading.Event()

    def slow_if_first(*arguments):
        if not writing.is_set():
            writing.set()
            overtaken.wait(0.3)  # which happens only if the second save does not wait its turn
        write(*arguments)

    monkeypatch.setattr(archive, "write", slow_if_first)
    with ThreadPoolExecutor(1) as other:
        first = other.submit(rough.save, path)
        writing.wait()
        better.save(path)
        overtaken.set()
        first.result()
    assert dudo.load(path).bounds == better.bounds
    assert list(tmp_path.iterdir()) == [path]


def test_a_draft_outlives_its_writer_only_until_the_next_save(rough, tmp_path, monkeypatch):
    script = (
        "import pathlib, sys; from dudo._files import writing\n"
        "with writing(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, tmp_path / "killed.dudo"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        rough.save(tmp_path / "p.dudo")
        assert len(list(tmp_path.glob(".*.tmp"))) == 1
        monkeypatch.setattr(_files, "PATIENCE_SECONDS", 0)
        with pytest.raises(dudo.DudoError, match="another program is still writing it"):
            rough.save(tmp_path / "killed.dudo")
        writer.send_signal(signal.SIGKILL)
    assert len(list(tmp_path.glob(".*.tmp"))) == 1
    rough.save(tmp_path / "p.dudo")
    assert list(tmp_path.iterdir()) == [tmp_path / "p.dudo"]
