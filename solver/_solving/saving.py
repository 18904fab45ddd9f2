"""Where and when a solve's checkpoint is written, and when it is taken up again.

If its name is taken by the checkpoint of another game or update rule, it gets a longer one, such as
`a.dudo.checkpoint.perudo-2v1-cfr+`, where resuming finds it. If it cannot be written, the solve
warns and goes on.
"""

import os
import time
from pathlib import Path
from typing import NamedTuple, Self

from dudo._bounds import format_gap
from dudo._engine.updates import UpdateRule, title_of
from dudo._files import check_writable, holds_nothing, is_stream, taking_turns
from dudo._policy import archive, codec
from dudo._policy.stakes import are_for_match, game_title
from dudo._solving.checkpoint import restore, save
from dudo._solving.run import Run
from dudo._solving.slices import fresh_run
from dudo._stakes import Stakes
from dudo._warnings import warn
from dudo.games._internal import DudoError, Round

FEWEST_SECONDS = 2
SAVING_SHARE = 0.02  # of the time, at most: a large search takes a second to write

Standing = tuple[float, int]
"""How far on a run is, by its gap and then by its iterations. Lower is further."""


def beside(policy: Path) -> Path | None:
    """The checkpoint of a policy's file. A policy that goes down a pipe has none."""
    return None if is_stream(policy) else policy.with_name(policy.name + ".checkpoint")


class Problem(NamedTuple):
    """What is being solved, and how. A solve resumes only a checkpoint of the same problem."""

    round: Round
    stakes: Stakes
    update: str

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.round, run.stakes, title_of(run.rule))

    @classmethod
    def at(cls, path: Path) -> Self | None:
        """The problem of the checkpoint at `path`, or None if it is missing, empty or damaged.

        Raises if the file is not a checkpoint.
        """
        check_writable(path)
        if is_stream(path):
            raise DudoError(f"a checkpoint must be read again, so {path} must be a plain file")
        if holds_nothing(path):
            return None
        try:
            with archive.reading(path, "checkpoint") as reader:
                return cls(*codec.decode_game(reader.fields), str(reader.fields["update"]))
        except archive.DamagedError:
            return None
        except DudoError as error:
            raise DudoError(f"{error}; move it away, or choose another name") from error

    @property
    def title(self) -> str:
        """The same for all match stakes of a round, since newer stakes supersede older ones."""
        return f"{game_title(self.round, are_for_match(self.round, self.stakes))}, {self.update}"

    def spare_name(self, path: Path) -> Path:
        """Where its checkpoint goes while `path` holds that of another solve."""
        return path.with_name(f"{path.name}.{'-'.join(self.title.replace(',', '').split())}")


class Saver:
    """Saves a run as it goes: at first every few seconds, later after each tenth of its time.

    It leaves in place a checkpoint that is further on, and a failure to save does not end the run.
    """

    def __init__(self, run: Run, path: Path | None, resumed: bool = False) -> None:
        self.run, self._path, self._saved_at = run, path, run.seconds
        self._seen = _version_of(path) if path and resumed else None
        self._rival: Standing | None = None  # of the file, unless it is this run's own
        self._pause: float = FEWEST_SECONDS
        self._told: str | None = None

    def save_if_due(self) -> None:
        if self.run.seconds - self._saved_at > max(self._pause, self.run.seconds / 10):
            start = time.perf_counter()
            self.save()
            self._pause = max(FEWEST_SECONDS, (time.perf_counter() - start) / SAVING_SHARE)

    def save(self) -> None:
        self._saved_at = self.run.seconds
        if not self._path:
            return
        try:
            with taking_turns(self._path):
                self._save_unless_beaten(self._path)
        except DudoError as error:
            self._tell(f"The checkpoint was not saved: {error}")

    def _save_unless_beaten(self, path: Path) -> None:
        if (version := _version_of(path)) != self._seen:
            self._rival, self._seen = self._standing_at(path), version
        if self._rival and self._rival < _standing(self.run):
            gap = format_gap(self._rival[0])
            self._tell(f"Keeping {path}, which is further on (gap {gap}): resume to go on from it.")
            return
        save(self.run, path)
        self._rival, self._seen = None, _version_of(path)

    def _standing_at(self, path: Path) -> Standing | None:
        """How far on another run's checkpoint is, or None if it could never be resumed."""
        own, held = Problem.of(self.run), Problem.at(path)
        if held and held.title != own.title:
            raise DudoError(f"{path} now holds the checkpoint of another solve ({held.title})")
        try:
            return _standing(restore(path, self.run.rule)) if held == own else None
        except DudoError:
            return None

    def _tell(self, text: str) -> None:
        if text != self._told:
            self._told = text
            warn(text)


def _standing(run: Run) -> Standing:
    return run.gap, -run.iterations


def _version_of(path: Path) -> tuple[int, int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def place_for(path: Path, round: Round, stakes: Stakes, rule: UpdateRule) -> Path:
    """The file for a solve's checkpoint: `path`, unless another solve's is or was there."""
    own = Problem(round, stakes, title_of(rule))
    spare = own.spare_name(path)
    for each in [spare] if os.path.lexists(spare) else [path, spare]:
        held = Problem.at(each)
        if held is None or held.title == own.title:
            return each
    raise DudoError(f"{each} holds the checkpoint of another solve: move it away")


def start(path: Path | None, round: Round, stakes: Stakes, rule: UpdateRule) -> Saver:
    """A fresh run."""
    place = place_for(path, round, stakes, rule) if path else None
    if place != path:
        warn(f"This checkpoint goes to {place}, to keep it apart from that of another solve.")
    return Saver(fresh_run(round, stakes, rule), place)


def resume(path: Path, round: Round, stakes: Stakes, rule: UpdateRule) -> Saver:
    """Go on from the checkpoint, if there is one. Raises if it is damaged, or another solve's."""
    place = place_for(path, round, stakes, rule)
    source = place if place.exists() else path
    if not source.exists():
        return start(path, round, stakes, rule)
    held = Problem.at(source)
    if held and held != Problem(round, stakes, title_of(rule)):
        raise DudoError(
            f"{source} is the checkpoint of another solve ({held.title}): "
            "ask for the same, or start afresh"
        )
    return Saver(restore(source, rule), place, resumed=True)


def resume_if_possible(path: Path | None, round: Round, stakes: Stakes, rule: UpdateRule) -> Saver:
    if path is None:
        return start(path, round, stakes, rule)
    place = place_for(path, round, stakes, rule)
    if Problem.at(place) == Problem(round, stakes, title_of(rule)):
        try:
            return Saver(restore(place, rule), place, resumed=True)
        except DudoError as error:
            warn(f"Starting {round} afresh: {error}")
    return Saver(fresh_run(round, stakes, rule), place)
