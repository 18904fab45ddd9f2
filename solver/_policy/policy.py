"""The public `Policy`, and the functions through which other packages see inside one."""

import os
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from dudo._arrays import Doubles
from dudo._bounds import Bounds, Certificate, Gains, format_bounds, format_gap, gap_of
from dudo._display import html_table
from dudo._engine.threads import Threads
from dudo._exact.proof import proved_value
from dudo._files import as_path, taking_turns
from dudo._policy import files
from dudo._policy.files import Method, Summary
from dudo._policy.profile import Profile
from dudo._warnings import warn
from dudo.games._internal import (
    DUDO,
    NO_BID,
    Bidding,
    Bids,
    DudoError,
    Hand,
    Round,
    is_whole,
    parse_bids,
    quoted,
    two_only,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from dudo._policy.openspiel import OpenSpielPolicy


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """A strategy for each seat of a round, which `dudo.solve`, `exploit` and `load` return.

    They are a Nash equilibrium to within `gap`. For two players that is their exploitability.
    """

    _certificate: Certificate
    method: Method
    _profile: Profile

    def __repr__(self) -> str:
        if isinstance(self._certificate, Gains):
            return f"<Policy for {self._profile.title}: gap {format_gap(self.gap)}>"
        return f"<Policy for {self._profile.title}: {format_bounds(*self.bounds, 6)}>"

    def _repr_html_(self) -> str:
        title = f"Policy for {self._profile.title}"
        if isinstance(self._certificate, Gains):
            seats = enumerate(zip(self.values, self.gains, strict=True))
            rows = [[str(seat), f"{value:+.4f}", format_gap(gain)] for seat, (value, gain) in seats]
            return html_table(title, ["seat", "value", "gain by changing alone"], rows)
        headers = ["opener's chance of winning", "gap (exploitability)"]
        return html_table(title, headers, [[format_bounds(*self.bounds), format_gap(self.gap)]])

    @property
    def matchup(self) -> str:
        """Each seat's dice, the opener's first, as in "2v1"."""
        return str(self._profile.round)

    @property
    def rules(self) -> str:
        """The name of the rule set, with any house rules."""
        return self._profile.round.rules.name

    @property
    def sides(self) -> int:
        """Of each die."""
        return self._profile.round.sides

    @property
    def bounds(self) -> Bounds:
        """For two players: the opener's chance of winning under perfect play lies within these."""
        return summarise(self).bounds

    @property
    def values(self) -> tuple[float, ...]:
        """By seat: its expected payoff if all follow the policy. Losing a die pays -1."""
        return self._gains().values

    @property
    def gains(self) -> tuple[float, ...]:
        """By seat: how much more than its value an exact best response to the others gets."""
        return self._gains().gains

    def _gains(self) -> Gains:
        return self._certificate if isinstance(self._certificate, Gains) else self._profile.gains

    @property
    def gap(self) -> float:
        """Half the sum of the gains, which for two players is the distance between the bounds."""
        return gap_of(self._certificate)

    @property
    def value(self) -> Fraction | None:
        """The opener's exact chance under perfect play, or None where it is not proved.

        It is worked out from the policy's proof, so a file cannot merely claim it.
        """
        profile = self._profile
        if profile.proof is None or profile.for_match:
            return None
        try:
            return proved_value(profile.round, profile.proof)
        except DudoError as error:
            warn(f"For {profile.title}, {error}.")
            return None

    def hands(self, seat: int) -> tuple[Hand, ...]:
        """Every hand of `seat`, as sorted dice, in the order that `strategy` uses. Seat 0 opens."""
        return self._profile.round.hands(self._checked(seat))

    def _checked(self, seat: int) -> int:
        if not is_whole(seat, 0, last := self._profile.round.seats - 1):
            raise DudoError(f"there is no seat {seat!r}: seat 0 opens, and the last is {last}")
        return int(seat)

    def strategy(self, bids: Bids = (), *, seat: int | None = None) -> dict[str, Doubles]:
        """For the seat in turn after `bids`: each action's name, with its probability by hand.

        `bids` is text such as "1x6 2x3", or a list of such bids. At a table, `seat` may name a
        player who is asked out of turn, and whose actions are calza and pass.
        This is exactly what is certified. Actions that no hand plays are left out.
        """
        round, actions = self._profile.round, self._read(bids)
        if seat is not None:
            seat = self._checked(seat)
            if not Bidding(round, tuple(map(round.bid, actions))).asking(seat):
                raise DudoError(f"seat {seat} has no move after {quoted(bids)}")
        choices = self._profile.choices(actions, seat)
        return {round.action_names[action]: chances for action, chances in choices.items()}

    def _read(self, bids: Bids) -> list[int]:
        """Like `parse_bids`, but much faster on a legal list in the output's own notation."""
        round = self._profile.round
        if not isinstance(bids, list | tuple) or round.seats > 2:
            return parse_bids(round, bids)
        ids, actions, last = round.action_ids, [], NO_BID
        for bid in bids:
            action = ids.get(bid, DUDO) if isinstance(bid, str) else DUDO
            if action <= last or (last == NO_BID and action not in round.openings):
                return parse_bids(round, bids)
            actions.append(last := action)
        return actions

    def verify(self) -> Certificate:
        """Return the bounds, or a table's values and gains, by exact best responses."""
        if isinstance(self._certificate, Gains):
            return self._profile.gains
        with Threads(2) as threads:
            opener, responder = threads.share(self._profile.guarantee, (0, 1))
        return opener, 1 - responder

    def to_openspiel(self) -> "OpenSpielPolicy":
        """An OpenSpiel policy, for the game that `solve` was given or else for `python_dudo`."""
        from dudo._policy.openspiel import OpenSpielPolicy

        return OpenSpielPolicy(self._profile)

    def to_frame(self, bids: Bids | None = None) -> "DataFrame":
        """The rows of `dudo export`, for pandas: all of them, or the position after `bids`."""
        from dudo._policy import export

        return export.as_frame(export.rows_of(self._profile, bids))

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the policy to the file `path`, atomically.

        Without `overwrite`, the only files that it replaces are a policy for the same game whose
        gap is no smaller, and a damaged policy. An exploiting policy then replaces nothing.
        """
        path = as_path(path)
        if self._profile.exploited:
            with taking_turns(path):
                files.check_free_for_exploit(path, overwrite)
                _write(self, path)
        elif overwrite:
            _write(self, path)
        elif (rival := save_unless_beaten(self, path)) is not None:
            raise DudoError(
                f"{path} holds a better policy (gap {format_gap(rival)}, against "
                f"{format_gap(self.gap)}): choose another name, or overwrite it"
            )


def profile_of(policy: Policy, *, tables: bool = False) -> Profile:
    """The round, stakes and strategies of a policy. Raises if a user passed anything else.

    It also refuses a policy of three or more players, unless the caller can take `tables`.
    """
    if not isinstance(policy, Policy):
        raise DudoError(f"expected a policy from dudo.load or dudo.solve, not {quoted(policy)}")
    profile = policy._profile  # noqa: SLF001
    if not tables:
        two_only(profile.round)
    return profile


def with_proof(policy: Policy, proof: bytes | None) -> Policy:
    """The policy with this proof of its round's value, unless it has one of its own."""
    profile = profile_of(policy, tables=True)
    if proof is None or profile.proof is not None:
        return policy
    return replace(policy, _profile=replace(profile, proof=proof))


def for_round(policy: Policy, round: Round) -> Policy:
    """The policy under the name of `round`, which must be the same game as its own."""
    profile = profile_of(policy, tables=True)
    if profile.round == round:
        return policy
    strategies = tuple(replace(strategy, round=round) for strategy in profile.strategies)
    return replace(policy, _profile=replace(profile, round=round, strategies=strategies))


def summarise(policy: Policy) -> Summary:
    profile = profile_of(policy, tables=True)
    game = profile.round, profile.stakes
    return Summary(*game, policy._certificate, policy.method, exploited=profile.exploited)  # noqa: SLF001


def read_policy(path: Path) -> Policy:
    """The policy in a file. `store.load` also checks its stakes against the smaller rounds."""
    summary, profile = files.read(path)
    return Policy(summary.certificate, summary.method, profile)


def save_unless_beaten(policy: Policy, path: Path) -> float | None:
    """Save the policy, unless the file holds a better one: then return the gap of that one."""
    profile = profile_of(policy, tables=True)
    with taking_turns(path):
        rival = files.held_gap(path, profile.title)
        if rival < policy.gap and files.is_intact(path):
            return rival
        _write(with_proof(policy, files.held_proof(path, profile.round)), path)
    return None


def _write(policy: Policy, path: Path) -> None:
    files.write(path, summarise(policy), profile_of(policy, tables=True))
