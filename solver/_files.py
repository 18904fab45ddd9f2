"""The one way to write a file, for every command and for Python.

A writer keeps a hidden lock file and a hidden draft beside its file, and removes both when done.
The next writer in that folder clears up after one that was killed.

Two writers of one name take turns. A file keeps its mode and, where the system allows, its owner
and group. A symbolic link's target is written, and a pipe is sent the finished file. A read-only
file is refused, even for root.
"""

import hashlib
import io
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from dudo.games._internal import DudoError, quoted

PATIENCE_SECONDS = 300
_LOCK_FILES = f".dudo-{'[0-9a-f]' * 16}.lock"
_ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def as_path(name: str | os.PathLike[str]) -> Path:
    text = os.fspath(name) if isinstance(name, os.PathLike) else name
    if not isinstance(text, str) or "\0" in text:
        raise DudoError(f"{quoted(name)} is no file name")
    return Path(text)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device such as a terminal, which keeps nothing that it is sent."""
    return path.is_fifo() or path.is_char_device()


def holds_nothing(path: Path) -> bool:
    return not path.exists() or is_stream(path) or (path.is_file() and path.stat().st_size == 0)


def check_writable(path: Path) -> None:
    """Raise now if `path` could not be written later."""
    with taking_turns(path), suppress(FileNotFoundError):
        mode = path.stat().st_mode
        if not (stat.S_ISREG(mode) or is_stream(path)):
            cause = "a folder" if stat.S_ISDIR(mode) else "neither a file nor a pipe"
            raise DudoError(f"cannot write {path}: it is {cause}")
        # The mode counts even for root, whom the system lets write to anything.
        if not (mode & _ANY_WRITER and os.access(path, os.W_OK)):
            raise DudoError(f"cannot write {path}: it is protected")


@contextmanager
def writing(path: Path, append: bool = False) -> Iterator[BinaryIO]:
    """Yield a draft, which reaches `path` whole once the block ends, or not at all if it fails.

    A protected file is refused. A link's target is written, and a file keeps its mode and its
    owner. With `append`, the draft starts with what the file holds.
    """
    with taking_turns(path):
        check_writable(path)
        with _sending(path) if is_stream(path) else _replacing(_target(path), append) as draft:
            yield draft


@contextmanager
def writing_text(path: Path, append: bool = False) -> Iterator[TextIO]:
    """Like `writing`, in UTF-8."""
    with writing(path, append) as draft:
        text = io.TextIOWrapper(draft, "utf-8", newline="")
        yield text
        text.detach()  # flushes, and leaves the draft open


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Keep other writers away from `path`, so as to look before writing. It may be nested."""
    try:
        if is_stream(path):
            yield
            return
        lock_file = _lock_file(_target(path))
        for stale in lock_file.parent.glob(_LOCK_FILES):
            with suppress(OSError), _holding(stale, 0):
                pass
        with _holding(lock_file, PATIENCE_SECONDS):
            yield
    except OSError as error:
        cause = error.strerror or "another program is still writing it"
        raise DudoError(f"cannot write {path}: {cause}") from error


@contextmanager
def _sending(stream: Path) -> Iterator[BinaryIO]:
    with tempfile.TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        with stream.open("wb") as file:
            shutil.copyfileobj(draft, file)


@contextmanager
def _replacing(target: Path, append: bool) -> Iterator[BinaryIO]:
    name = _draft_of(_lock_file(target))
    name.unlink(missing_ok=True)
    mode = 0o600 if target.exists() else 0o666  # nobody else may open a private file's draft
    with open(name, "xb", opener=lambda file, flags: os.open(file, flags, mode)) as draft:
        if append and target.exists():
            draft.write(target.read_bytes())
        yield draft
        draft.flush()
        if target.exists():
            _copy_permissions(target, name)
        os.fsync(draft.fileno())
    name.replace(target)


def _copy_permissions(source: Path, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # anyone may keep a group of theirs, but only root another owner
            os.chown(draft, -1, source.stat().st_gid)
            os.chown(draft, source.stat().st_uid, -1)
    shutil.copystat(source, draft)  # with any access list, but also with the old times
    os.utime(draft)


def _target(path: Path) -> Path:
    """Where any links lead. Raises if that folder is missing, which filelock would make."""
    target = Path(os.path.realpath(path))
    return target.parent.resolve(strict=True) / target.name


def _lock_file(target: Path) -> Path:
    # A digest, since the file's own name may leave no room for an ending.
    digest = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:16]
    return target.parent / f".dudo-{digest}.lock"


def _draft_of(lock_file: Path) -> Path:
    return lock_file.with_suffix(".tmp")


@contextmanager
def _holding(lock_file: Path, seconds: float) -> Iterator[None]:
    from filelock import FileLock  # slow to import, and most commands only read

    lock = FileLock(lock_file, is_singleton=True)
    with lock.acquire(seconds):
        try:
            yield
        finally:
            if lock.lock_counter == 1:
                _draft_of(lock_file).unlink(missing_ok=True)
                with suppress(OSError):  # Windows refuses, and there filelock removes it
                    lock_file.unlink()
