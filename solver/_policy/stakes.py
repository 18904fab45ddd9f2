"""What a round's stakes must be, given its rules and the bounds of the smaller rounds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np

from dudo._bounds import Bounds
from dudo._policy.exploited import Exploited, title_of
from dudo._stakes import Stakes
from dudo.games._internal import Round

Known = Callable[[Round], Bounds]
"""Bounds on the opener's chance in the match, from the start of a smaller round."""

UNKNOWN: Bounds = (0.0, 1.0)


def after(round: Round, bidder: int, margin: int, known: Known) -> Bounds:
    """The opener's chance in the match, once a challenge has ended this round."""
    left, next_opener = round.aftermath(bidder, margin)
    following = round.next(bidder, margin)
    if following is None:
        return (1.0, 1.0) if left[0] else (0.0, 0.0)
    lower, upper = known(following)
    return (lower, upper) if next_opener == 0 else (1 - upper, 1 - lower)


def differ_in_match(round: Round) -> bool:
    """Whether this round is another game within a match than when it is played by itself."""
    return round.seats > 2 or (round.rules.margin_stakes and round.dice != (1, 1))


def in_match(round: Round, known: Known) -> Stakes:
    if not differ_in_match(round):
        return Stakes.alone(round)
    known = cache(known)
    return Stakes.within(lambda bidder, margin: after(round, bidder, margin, known))


def are_for_match(round: Round, stakes: Stakes) -> bool:
    return stakes != Stakes.alone(round)


def game_title(round: Round, for_match: bool) -> str:
    """Names the game that a bound belongs to. Two games with one title have one value."""
    return round.title + (" at match stakes" if for_match and differ_in_match(round) else "")


@dataclass(frozen=True, eq=False)
class RoundWithStakes:
    """The game that a policy was solved for."""

    round: Round
    stakes: Stakes
    exploited: Exploited | None = field(default=None, kw_only=True)
    """Set if the opponent was partly a fixed player. No such policy stands for the equilibrium."""

    @cached_property
    def for_match(self) -> bool:
        return are_for_match(self.round, self.stakes)

    @property
    def stakes_name(self) -> str:
        return "match" if self.for_match else "winner-takes-all"

    @property
    def title(self) -> str:
        against = f" against {title_of(self.exploited.player)}" if self.exploited else ""
        return game_title(self.round, self.for_match) + against


def contradict(stakes: Stakes, implied: Stakes) -> bool:
    """Whether `stakes` must be wrong, given that the true stakes lie within `implied`."""
    (lower, upper), (least, most) = np.array(stakes.chances), np.array(implied.chances)
    return bool(np.any((lower > upper) | (lower > most) | (upper < least)))


def proven_bounds(bounds: Bounds, stakes: Stakes, implied: Stakes) -> Bounds:
    """What bounds that were certified for `stakes` prove, if the true stakes lie within `implied`.

    A seat may have assumed that some outcome is worth more than `implied` proves. Its bound is
    widened by the largest such excess, which is the most that the assumption can have gained it.
    """
    (lower, upper), (least, most) = np.array(stakes.chances), np.array(implied.chances)
    too_high, too_low = float((lower - least).max(initial=0)), float((most - upper).max(initial=0))
    return max(0.0, bounds[0] - too_high), min(1.0, bounds[1] + too_low)
