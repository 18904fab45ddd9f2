"""A strategy for each seat of a round, with the bounds that they certify."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from dudo._engine.strategy import Strategy
from dudo._policy import archive, codec
from dudo._tables import Doubles, Stakes
from dudo.games._notation import Bids, parse_bids
from dudo.games._rules import DUDO, DudoError, Hand, Round

if TYPE_CHECKING:
    from dudo._policy.openspiel import OpenSpielPolicy


@dataclass(frozen=True)
class Method:
    """How a policy was found."""

    update: str  # the update rule
    iterations: int  # of the seat that ran more
    seconds: float  # spent solving, over all resumed runs
    target: float  # the gap asked for
    stopped: str  # by "gap", "time", "iterations", "memory" or "interrupt"
    history: tuple[tuple[float, float, float], ...]  # seconds, lower, upper


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """What `dudo.solve` and `dudo.load` return."""

    bounds: tuple[float, float]
    """The opener's chance of winning under perfect play lies within these."""
    method: Method
    _stakes: Stakes
    _seats: tuple[Strategy, Strategy]
    _game: Any = field(default=None)  # the OpenSpiel game that was solved, if one was given

    def __repr__(self) -> str:
        lower, upper = self.bounds
        return f"<Policy for {self.rules} {self.matchup}: {lower:.6f} to {upper:.6f}>"

    @property
    def _round(self) -> Round:
        return self._seats[0].round

    @property
    def matchup(self) -> str:
        return str(self._round)

    @property
    def rules(self) -> str:
        return self._round.rules.name

    @property
    def sides(self) -> int:
        return self._round.sides

    @property
    def gap(self) -> float:
        return self.bounds[1] - self.bounds[0]

    def hands(self, seat: int) -> tuple[Hand, ...]:
        if seat not in (0, 1):
            raise DudoError(f"there is no seat {seat!r}: seat 0 opens and seat 1 responds")
        return self._round.hands(seat)

    def strategy(self, bids: Bids = ()) -> dict[str, Doubles]:
        """For the seat to move after `bids`: each action's probability, by hand.

        This is exactly what `bounds` certify. Actions that no hand plays are left out.
        """
        names = self._round.action_names
        return {names[a]: chances for a, chances in self._choices(self._read(bids)).items()}

    def _choices(self, bids: list[int]) -> dict[int, Doubles]:
        seat = self._seats[len(bids) % 2]
        return seat.choices(seat.find(bids))

    def _read(self, bids: Bids) -> list[int]:
        """Like `parse_bids`, but much faster on a legal list in the output's own notation."""
        round = self._round
        if not isinstance(bids, list | tuple):
            return parse_bids(round, bids)
        ids, actions, last = round.action_ids, [], DUDO
        for bid in bids:
            action = ids.get(bid, DUDO) if isinstance(bid, str) else DUDO
            if action <= last or not (last or action in round.openings):
                return parse_bids(round, bids)
            actions.append(last := action)
        return actions

    def verify(self) -> tuple[float, float]:
        """Recompute the bounds, by an exact best response to each seat."""
        from dudo._engine.certificate import guarantee

        opener, responder = (guarantee(seat, self._stakes) for seat in self._seats)
        return opener, 1 - responder

    def to_openspiel(self) -> "OpenSpielPolicy":
        """This policy for the game that was solved, or else for `python_dudo`."""
        from dudo._policy.openspiel import OpenSpielPolicy

        return OpenSpielPolicy(self)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the policy, atomically.

        Without `overwrite`, the only file that it replaces is a policy for the same game whose gap
        is no smaller.
        """
        path = Path(path)
        if not overwrite and (rival := replaceable_gap(path, self._round)) < self.gap:
            raise DudoError(
                f"{path} holds a better policy (gap {rival:.2g}, against {self.gap:.2g}): "
                "choose another name, or overwrite it"
            )
        fields = codec.encode_game(self._round, self._stakes) | {
            "bounds": self.bounds,
            "method": asdict(self.method),
            "limits": [codec.encode_limits(seat.limits) for seat in self._seats],
        }
        blocks = codec.encode_strategy(self._seats[0]) | codec.encode_strategy(self._seats[1])
        archive.write(path, "policy", fields, blocks)

    @classmethod
    def _open(cls, path: Path) -> Self:
        with archive.reading(path, "policy") as reader:
            summary = _summarise(reader)
            opener, responder = (codec.decode_strategy(reader, summary.round, s) for s in (0, 1))
            return cls(summary.bounds, summary.method, summary.stakes, (opener, responder))


@dataclass(frozen=True)
class Summary:
    """What a policy's file says of it, without its strategies."""

    round: Round
    stakes: Stakes
    bounds: tuple[float, float]
    method: Method

    @property
    def gap(self) -> float:
        return self.bounds[1] - self.bounds[0]


def read_summary(path: Path) -> Summary:
    with archive.reading(path, "policy") as reader:
        return _summarise(reader)


def _summarise(reader: archive.Reader) -> Summary:
    lower, upper = map(float, reader.fields["bounds"])
    if not 0 <= lower <= upper <= 1:
        raise DudoError("it is damaged: its bounds are impossible")
    fields = reader.fields["method"]
    method = Method(
        str(fields["update"]),
        int(fields["iterations"]),
        float(fields["seconds"]),
        float(fields["target"]),
        str(fields["stopped"]),
        tuple((float(time), float(low), float(high)) for time, low, high in fields["history"]),
    )
    return Summary(*codec.decode_game(reader.fields), (lower, upper), method)


def replaceable_gap(path: Path, round: Round) -> float:
    """The gap of the policy at `path`, or 1 if there is none. Raises if it holds anything else."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return 1
    try:
        held = read_summary(path)
    except DudoError as error:
        raise DudoError(f"{error}; choose another name, or overwrite it") from error
    if held.round != round:
        raise DudoError(
            f"{path} holds a policy for another game ({held.round.title}): "
            "choose another name, or overwrite it"
        )
    return held.gap
