"""The public `Policy`, and the functions through which other packages see inside one."""

import os
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from dudo._bounds import format_bounds, format_gap
from dudo._display import html_table
from dudo._exact.proof import proved_value
from dudo._files import as_path, taking_turns
from dudo._policy import files
from dudo._policy.files import Method, Summary
from dudo._policy.profile import Profile
from dudo._tables import Doubles
from dudo._warnings import warn
from dudo.games._internal import DUDO, Bids, DudoError, Hand, Round, is_whole, parse_bids, quoted

if TYPE_CHECKING:
    from pandas import DataFrame

    from dudo._policy.openspiel import OpenSpielPolicy


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """A strategy for each seat of a round, which `dudo.solve`, `exploit` and `load` return.

    The two are a Nash equilibrium to within `gap`, which is their exploitability.
    """

    bounds: tuple[float, float]
    """The opener's chance of winning under perfect play lies within these."""
    method: Method
    _profile: Profile

    def __repr__(self) -> str:
        return f"<Policy for {self._profile.title}: {format_bounds(*self.bounds, 6)}>"

    def _repr_html_(self) -> str:
        headers = ["opener's chance of winning", "gap (exploitability)"]
        row = [format_bounds(*self.bounds), format_gap(self.gap)]
        return html_table(f"Policy for {self._profile.title}", headers, [row])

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
    def gap(self) -> float:
        """The exploitability: the distance between the bounds, which is 0 at an equilibrium."""
        return self.bounds[1] - self.bounds[0]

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
        if not is_whole(seat, 0, 1):
            raise DudoError(f"there is no seat {seat!r}: seat 0 opens and seat 1 responds")
        return self._profile.round.hands(seat)

    def strategy(self, bids: Bids = ()) -> dict[str, Doubles]:
        """For the seat to move after `bids`: each action's name, with its probability by hand.

        `bids` is text such as "1x6 2x3", or a list of such bids.
        This is exactly what `bounds` certify. Actions that no hand plays are left out.
        """
        names, choices = self._profile.round.action_names, self._profile.choices(self._read(bids))
        return {names[action]: chances for action, chances in choices.items()}

    def _read(self, bids: Bids) -> list[int]:
        """Like `parse_bids`, but much faster on a legal list in the output's own notation."""
        round = self._profile.round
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
        """Return the lower and the upper bound, by an exact best response to each seat."""
        return self._profile.guarantee(0), 1 - self._profile.guarantee(1)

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


def profile_of(policy: Policy) -> Profile:
    """The round, stakes and strategies of a policy. Raises if a user passed anything else."""
    if not isinstance(policy, Policy):
        raise DudoError(f"expected a policy from dudo.load or dudo.solve, not {quoted(policy)}")
    return policy._profile  # noqa: SLF001


def with_proof(policy: Policy, proof: bytes | None) -> Policy:
    """The policy with this proof of its round's value, unless it has one of its own."""
    profile = profile_of(policy)
    if proof is None or profile.proof is not None:
        return policy
    return replace(policy, _profile=replace(profile, proof=proof))


def for_round(policy: Policy, round: Round) -> Policy:
    """The policy under the name of `round`, which must be the same game as its own."""
    profile = profile_of(policy)
    if profile.round == round:
        return policy
    opener, responder = (replace(strategy, round=round) for strategy in profile.strategies)
    return replace(policy, _profile=replace(profile, round=round, strategies=(opener, responder)))


def summarise(policy: Policy) -> Summary:
    profile = profile_of(policy)
    game = profile.round, profile.stakes
    return Summary(*game, policy.bounds, policy.method, exploited=profile.exploited)


def read_policy(path: Path) -> Policy:
    """The policy in a file. `store.load` also checks its stakes against the smaller rounds."""
    summary, profile = files.read(path)
    return Policy(summary.bounds, summary.method, profile)


def save_unless_beaten(policy: Policy, path: Path) -> float | None:
    """Save the policy, unless the file holds a better one: then return the gap of that one."""
    with taking_turns(path):
        rival = files.held_gap(path, profile_of(policy).title)
        if rival < policy.gap and files.is_intact(path):
            return rival
        _write(with_proof(policy, files.held_proof(path, profile_of(policy).round)), path)
    return None


def _write(policy: Policy, path: Path) -> None:
    files.write(path, summarise(policy), profile_of(policy))
