"""Saving loses nothing."""

import errno
import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from dudo import DudoError
from dudo._play.record_file import RecordFile
from dudo.games._internal import State, Table, parse_record, parse_rules, read_record


def played(rules="perudo", dice=(3, 3), sides=6):
    rng, table, states = random.Random(0), Table(parse_rules(rules), dice, sides), []
    while table.winner is None:
        state = State.rolled(table, rng)
        while not state.over:
            state = state.play(rng.choice(state.bidding.in_turn.legal_moves[:2]))
            state = State(table, state.bidding.in_turn, state.hands)
        states.append(state)
        table = state.next_table
    return tuple(states)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.txt"


def test_matches_that_save_at_once_keep_their_own_rounds_and_rules(path):
    matches = played(), played(), played("bluff", (5, 5), 4), played("no-wilds+calza", (2, 2, 2))

    def save(states):
        file = RecordFile(path)
        for number in range(len(states)):
            file.save(states[: number + 1])

    with ThreadPoolExecutor(len(matches)) as pool:
        list(pool.map(save, matches))
    record = read_record(path)
    assert sorted(map(matches.index, record.matches)) == [0, 0, 2, 3]
    assert record.doubts == ()


def test_a_save_that_fails_changes_nothing_and_can_be_tried_again(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    states, file = played(), RecordFile(path)
    file.save(states[:1])
    with monkeypatch.context() as patch, pytest.raises(DudoError, match="No space left"):
        patch.setattr(os, "fsync", full)
        file.save(states[:2])
    assert read_record(path).matches == (states[:1],)
    file.save(states)
    assert read_record(path).matches == (states,)


@pytest.mark.skipif(os.name != "posix", reason="it needs SIGKILL")
def test_a_kill_in_mid_save_leaves_a_sound_record(path):
    code = """
import os, sys, pathlib
from dudo._play.record_file import RecordFile
from dudo.games._internal import parse_record
os.fsync = lambda descriptor: os.kill(os.getpid(), 9)
RecordFile(pathlib.Path(sys.argv[1])).save(parse_record("6 vs [6] me 1x6").rounds)
"""
    RecordFile(path).save(played())
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -signal.SIGKILL
    RecordFile(path).save(played("bluff"))
    assert read_record(path).matches == (played(), played("bluff"))
    assert list(path.parent.iterdir()) == [path]


def test_lines_that_were_edited_in_mid_match_stay_and_no_round_is_saved_twice(path):
    states, file = played(), RecordFile(path)
    file.save(states[:2])
    path.write_text(edited := path.read_text().replace("dudo\n", "dudo  # a pity\n"))
    file.save(states[:3])
    file.save(states)
    assert path.read_text().startswith(edited)
    assert read_record(path).rounds == list(states)


def test_a_file_that_was_deleted_in_mid_match_is_written_whole(path):
    states, file = played(), RecordFile(path)
    file.save(states[:2])
    path.unlink()
    file.save(states)
    assert read_record(path).matches == (states,)


def test_a_match_can_be_added_to_a_spreadsheet(path):
    path.write_text("their hand,hand,opener,bids\r\n25,66,me,2x6")
    RecordFile(path).save(states := played(dice=(2, 2, 2)))
    assert read_record(path).matches == (*parse_record("66 vs 25 me 2x6").matches, states)


def test_a_record_is_not_made_too_long_to_read(path):
    path.write_text("6 vs [6] me 1x6\n#" + "-" * 999_950)
    with pytest.raises(DudoError, match="characters at most"):
        RecordFile(path).save(played())
    assert len(read_record(path).rounds) == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_a_pipe_gets_the_match_once_at_its_end(path):
    os.mkfifo(path)
    states, file = played(), RecordFile(path)
    with ThreadPoolExecutor(1) as pool:
        sent = pool.submit(path.read_bytes)
        file.save(states[:1])
        file.save(states, ended=True)
    assert parse_record(sent.result()).matches == (states,)
