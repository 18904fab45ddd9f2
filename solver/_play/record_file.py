"""Saving a match to a record as it is played."""

import os
from collections.abc import Sequence
from pathlib import Path

from dudo._files import holds_nothing
from dudo._solving.interrupts import deferring_signals
from dudo.games._internal import (
    DEFAULT_VARIANT,
    DudoError,
    RecordedRound,
    format_match,
    read_record,
)

HEADER = "# My hand vs theirs, who opened, and the moves of both. Grade it with: dudo review FILE"


class RecordFile:
    """Adds one match to a record. It only ever appends, so nothing that was there can be lost."""

    def __init__(self, path: Path) -> None:
        self._path, self._written = path, 0
        self._variant, self._start = DEFAULT_VARIANT, [HEADER]
        if not holds_nothing(path):
            if not path.is_file():
                raise DudoError(f"cannot write {path}: it is not a file")
            try:
                self._variant = read_record(path).final_variant
            except DudoError as error:
                raise DudoError(
                    f"will not add to a file that is no sound record: {error}"
                ) from None
            self._start = ["", "new match"]  # the first also ends a last line that was left open
        path.open("a").close()  # a fault shows now, and not after the first round

    def save(self, rounds: Sequence[RecordedRound]) -> None:
        """Write those of the match's rounds that are not yet in the file."""
        lines = self._start + format_match(rounds, self._variant)
        with deferring_signals() as interrupted, self._path.open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines[self._written :])
            file.flush()
            os.fsync(file.fileno())
            self._written = len(lines)
        if interrupted.is_set():
            raise KeyboardInterrupt
