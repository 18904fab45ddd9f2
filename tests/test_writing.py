"""Every way to save a file leaves the user's own arrangements as they were."""

import os
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import dudo
from dudo._cli import main
from dudo._files import writing, writing_text


def command(*words):
    def save(path):
        with pytest.raises(SystemExit) as stop:
            main([*words, "--out", str(path)])
        if stop.value.code:
            raise dudo.DudoError(f"status {stop.value.code}")

    return save


def blank_figure(path):
    from matplotlib.figure import Figure

    dudo.plots.save(Figure((1, 1)), path)


WRITERS = {  # the file's name, how it is saved, and how it then starts
    "export": ("a.csv", command("export", "1v1"), b"seat,"),
    "solve": ("a.dudo", command("solve", "1v1", "--iterations", "1", "--overwrite"), b"PK"),
    "policy.save": ("a.dudo", lambda path: dudo.load("1v1").save(path), b"PK"),
    "overwrite": ("a.dudo", lambda path: dudo.load("1v1").save(path, overwrite=True), b"PK"),
    "plots.save": ("a.pdf", blank_figure, b"%PDF"),
}
every_writer = pytest.mark.parametrize(("name", "save", "start"), WRITERS.values(), ids=WRITERS)


@every_writer
def test_a_read_only_file_is_refused(tmp_path, capsys, name, save, start):
    (path := tmp_path / name).touch(0o444)
    with pytest.raises(dudo.DudoError) as refusal:
        save(path)
    assert "it is protected" in str(refusal.value) + capsys.readouterr().err
    assert path.read_bytes() == b""
    assert list(tmp_path.iterdir()) == [path]


@every_writer
def test_a_link_is_written_through_and_the_file_keeps_its_mode(tmp_path, name, save, start):
    (tmp_path / "elsewhere").mkdir()
    target, link = tmp_path / "elsewhere" / "target", tmp_path / name
    link.symlink_to("elsewhere/target")
    save(link)  # to a target that is not there yet
    for mode in 0o600, 0o664:
        target.write_bytes(b"")
        target.chmod(mode)
        os.utime(target, (0, 0))
        save(link)
        assert link.is_symlink()
        assert target.read_bytes().startswith(start)
        assert stat.S_IMODE(target.stat().st_mode) == mode
        assert target.stat().st_mtime > 0
    assert list(target.parent.iterdir()) == [target]


@every_writer
def test_a_pipe_is_sent_the_whole_file(tmp_path, name, save, start):
    os.mkfifo(pipe := tmp_path / name)
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit(pipe.read_bytes)
        keep_open = pipe.open("wb")  # so that the reader ends even if nothing is saved
        with keep_open:
            save(pipe)
    assert received.result().startswith(start)
    assert pipe.is_fifo()
    assert list(tmp_path.iterdir()) == [pipe]
    if name.endswith(".dudo"):
        (copy := tmp_path / "copy").write_bytes(received.result())
        assert dudo.load(copy).matchup == "1v1"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_users_file_is_refused_though_its_folder_is_open():
    script = (
        "import os, sys, filelock, dudo; policy = dudo.load('1v1'); os.setuid(65534)\n"
        "for name in sys.argv[1:]: policy.save(name, overwrite=True)"
    )
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to others
        (folder := Path(name)).chmod(0o777)
        (theirs := folder / "theirs").touch(0o644)
        command = [sys.executable, "-c", script, folder / "own", theirs]
        ended = subprocess.run(command, capture_output=True, text=True)
        assert ended.stderr.endswith("theirs: it is protected\n")
        assert (folder / "own").stat().st_size > theirs.stat().st_size == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(tmp_path):
    (path := tmp_path / "a").touch()
    os.chown(path, 1234, 5678)
    with writing_text(path) as file:
        file.write("new")
    assert (path.stat().st_uid, path.stat().st_gid, path.read_text()) == (1234, 5678, "new")


@pytest.mark.parametrize("append", [False, True])
def test_a_private_file_is_never_exposed_nor_half_written(tmp_path, append):
    (path := tmp_path / "a").write_text("old ")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), writing_text(path, append) as file:
        file.write("half")
        (draft,) = tmp_path.glob(".*.tmp")
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old ", [path])
    with writing_text(path, append) as file:
        file.write("né")
    assert path.read_text("utf-8") == ("old né" if append else "né")


def test_what_cannot_be_written_is_named(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "astray").symlink_to("missing/a")
    causes = {"loop": "symbolic links", "astray": "No such file", ".": "it is a folder"}
    for name, cause in causes.items():
        with pytest.raises(dudo.DudoError, match=cause), writing(tmp_path / name):
            pass
    assert sorted(path.name for path in tmp_path.iterdir()) == ["astray", "loop"]


def test_a_checkpoint_cannot_go_to_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(dudo.DudoError, match="must be a plain file"):
        dudo.solve("1v1", checkpoint=tmp_path / "pipe")
