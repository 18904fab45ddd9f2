"""Reading and writing a policy's file, without ever replacing a better policy by accident."""

import math
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from dudo._bounds import Bounds, Certificate, Gains, gap_of
from dudo._exact.proof import proved_value
from dudo._files import check_writable, holds_nothing
from dudo._policy import archive, codec
from dudo._policy.archive import Count, Number, checked
from dudo._policy.exploited import A_POLICY, Exploited
from dudo._policy.profile import Profile
from dudo._policy.stakes import RoundWithStakes
from dudo.games._internal import DudoError, Round, is_matchup

STORED_NAME = re.compile(r".+-d\d-\d(v\d)+(-match|-palifico)?\.dudo", re.I)
"""As `store.file_name` makes them."""


@dataclass(frozen=True)
class Method:
    """How a policy was found."""

    update: str  # the update rule
    iterations: Count  # of CFR, each of which updates every seat
    seconds: Number  # spent solving, over all resumed runs
    target: Number  # the gap asked for
    stopped: str  # why: docs/solving.md lists the reasons
    history: tuple[tuple[Number, Number, Number], ...]  # seconds, lower, upper. A table's: 0, gap
    history_iterations: tuple[Count, ...] = ()  # at its last entries: an older file has none
    whole_tree: bool = False


@dataclass(frozen=True)
class Summary(RoundWithStakes):
    """What a policy's file says of it, without its strategies."""

    certificate: Certificate
    method: Method

    @property
    def bounds(self) -> Bounds:
        if isinstance(self.certificate, Gains):
            raise DudoError(
                f"{self.title} has no bounds, since only a round of two has one value: "
                "use its values and gains"
            )
        return self.certificate

    @property
    def gap(self) -> float:
        return gap_of(self.certificate)


def write(path: Path, summary: Summary, profile: Profile) -> None:
    proved = summary.certificate
    fields = codec.encode_game(summary.round, summary.stakes) | {
        **(proved._asdict() if isinstance(proved, Gains) else {"bounds": proved}),
        "method": asdict(summary.method),
        "limits": [codec.encode_floor(strategy.floor) for strategy in profile.strategies],
    }
    blocks: codec.Blocks = {}
    for strategy in profile.strategies:
        blocks |= codec.encode_strategy(strategy)
    blocks |= codec.encode_proof(profile.proof)
    for strategy in profile.exploited.strategies if profile.exploited else ():
        blocks |= codec.encode_strategy(strategy, codec.EXPLOITED)
    archive.write(path, "policy", fields | codec.encode_exploited(profile.exploited), blocks)


def read(path: Path) -> tuple[Summary, Profile]:
    with archive.reading(path, "policy") as reader:
        summary = _summarise(reader)
        strategies = codec.decode_strategies(reader, summary.round)
        proof = codec.decode_proof(reader) if summary.round.seats == 2 else None
        profile = Profile(summary.round, summary.stakes, strategies, proof=proof)
        return summary, replace(profile, exploited=_read_exploited(reader, summary))


def _read_exploited(reader: archive.Reader, summary: Summary) -> Exploited | None:
    if not (mark := summary.exploited) or mark.player != A_POLICY:
        return mark
    return replace(mark, strategies=codec.decode_strategies(reader, summary.round, codec.EXPLOITED))


def read_summary(path: Path) -> Summary:
    with archive.reading(path, "policy") as reader:
        return _summarise(reader)


def _summarise(reader: archive.Reader) -> Summary:
    method = checked(reader.fields["method"], Method)
    game, mark = codec.decode_game(reader.fields), codec.decode_exploited(reader.fields)
    return Summary(*game, _certificate(reader.fields, game[0]), method, exploited=mark)


def _certificate(fields: dict[str, Any], round: Round) -> Certificate:
    if round.seats == 2:
        lower, upper = checked(fields["bounds"], tuple[Number, Number])
        if not lower <= upper <= 1:
            raise DudoError("it is damaged: its bounds are impossible")
        return lower, upper
    values = checked(fields["values"], tuple[float, ...])
    gains = checked(fields["gains"], tuple[Number, ...])
    if not (len(values) == len(gains) == round.seats and all(abs(v) < 2 for v in values)):
        raise DudoError("it is damaged: its values and gains are impossible")
    return Gains(values, gains)


def held_gap(path: Path, title: str) -> float:
    """The gap that the file at `path` claims, which is infinite if it holds nothing worth keeping.

    Raises if it holds anything but a policy for the game with that title.
    """
    if holds_nothing(path):
        return math.inf
    try:
        held = read_summary(path)
    except archive.DamagedError:
        return math.inf
    except DudoError as error:
        raise DudoError(f"{error}; choose another name, or overwrite it") from error
    if held.title != title:
        raise DudoError(
            f"{path} holds a policy for another game ({held.title}, not {title}): "
            "choose another name, or overwrite it"
        )
    return held.gap


def held_proof(path: Path, round: Round) -> bytes | None:
    """The proof in a policy's file, if it has one that does prove the round's value."""
    with suppress(DudoError), archive.reading(path, "policy") as reader:
        if proof := codec.decode_proof(reader):
            proved_value(round, proof)
            return proof
    return None


def check_free_for_exploit(path: Path, overwrite: bool) -> None:
    """Raise unless an exploiting policy may go there. No gap says which of two is the better."""
    if STORED_NAME.fullmatch(path.name) or is_matchup(path.name):
        raise DudoError(
            f"a name such as {path.name} stands for a round's equilibrium, and this policy "
            "exploits one player: choose another name"
        )
    check_writable(path)
    if not (overwrite or holds_nothing(path)):
        raise DudoError(f"{path} exists already: choose another name, or overwrite it")


def is_intact(path: Path) -> bool:
    """Whether a policy's file opens. This unpacks all of it, so look at its manifest first."""
    try:
        read(path)
    except archive.DamagedError:
        return False
    return True
