"""Saving a match to a record as it is played."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from dudo._files import check_writable, holds_nothing, is_stream, taking_turns, writing
from dudo._solving.interrupts import deferring_signals
from dudo.games._internal import MAX_RECORD, DudoError, State, format_record, read_record


class RecordFile:
    """Keeps one match up to date in a record, which may hold others and be getting more.

    The match is one block of lines, with its own heading and rules. A save writes the whole file
    anew, with that block changed, and so either happens or leaves the file as it was.
    """

    def __init__(self, path: Path) -> None:
        """Raises unless the file can be written, and is new, empty or a sound record."""
        check_writable(path)
        if not holds_nothing(path):
            try:
                read_record(path)
            except DudoError as error:
                cause = str(error).splitlines()[0]
                raise DudoError(
                    f"will not add to a file that is no sound record: {cause}"
                ) from None
        self.path = path
        self._block, self._number = b"", 0
        self._first = self._finished = 0  # the rounds before the block, and before its open one

    def save(self, states: Sequence[State], ended: bool = False) -> None:
        """Write all the match's rounds so far. If it raises, a later call can still succeed.

        A pipe cannot be rewritten, so it is sent nothing until the match has `ended`.
        """
        if is_stream(self.path):
            if ended:
                with writing(self.path) as pipe:
                    pipe.write(format_record(states).encode())
            return
        with taking_turns(self.path), deferring_signals() as interrupted:
            self._rewrite(states)
        if interrupted.is_set():
            raise KeyboardInterrupt

    def _rewrite(self, states: Sequence[State]) -> None:
        held = self.path.read_bytes() if self.path.exists() else b""
        first, number = self._first, self._number
        if self._block and self._block in held:
            before, _, after = held.rpartition(self._block)
        else:  # the match is new here, or someone has edited its lines, which then stay as they are
            first = self._finished if held else 0
            number = next(each for each in count(1) if b"match %d" % each not in held)
            before, after = held + b"\n" if held else b"", b""
        if not states[first:]:
            return
        block = format_record(states[first:], number).encode()
        if len(content := before + block + after) > MAX_RECORD:
            raise DudoError(
                f"cannot add to {self.path}: a record has {MAX_RECORD:,} characters at most"
            )
        if content != held:
            with writing(self.path) as draft:
                draft.write(content)
        self._block, self._number, self._first = block, number, first
        self._finished = len(states) if states[-1].over else len(states) - 1
