"""Solving afresh from a position, on softened beliefs. No certificate covers the result."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dudo._advice.against import PositionAgainst
from dudo._advice.first_move import FirstMove
from dudo._advice.position import Position
from dudo._advice.resolve_against import resolve_against
from dudo._advice.resolved import EARLY, Resolved, drift, purified
from dudo._advice.table_position import TablePosition
from dudo._advice.table_resolve import resolve_table
from dudo._arrays import Doubles
from dudo._engine.subgame import Abstraction, Subgame
from dudo._solving.floors import fixed_floor
from dudo.games._internal import DUDO

WORK = 95_000_000  # counted, not timed, so that the same question always gets the same answer
GROWING = 0.5  # of that work. Moves that came later would have too little time to be learnt
ITERATIONS = 3000  # a small position ends sooner, after this many
LEAST = 0.1  # and this share of the work, in which a tiny one gets many more
MOST_BYTES = 400e6  # at the usual effort
EVEN_SHARE = 0.05  # of the mover's range is spread evenly, so that rare hands get solved too


def ranges(position: Position) -> tuple[Doubles, Doubles]:
    """The chances of the mover's hands and of the opponent's, in the game that is re-solved."""
    own = position.softened(position.seat)
    return (1 - EVEN_SHARE) * own + EVEN_SHARE / len(own), position.softened(1 - position.seat)


AnyPosition = Position | TablePosition
Resolver = Callable[[AnyPosition], Resolved]
"""Where advice gets a re-solve from: `resolve`, or `recall` for a caller who cannot wait."""


class NotResolvedError(Exception):
    """`recall` was asked for a position that has not been re-solved lately."""


def resolve(position: AnyPosition, effort: float = 1) -> Resolved:
    """Re-solve the position, which can take seconds. The latest results are remembered."""
    if not (known := _remembered(position, effort)):
        known.append(_solve(position, effort))
    return known[0]


def recall(position: AnyPosition) -> Resolved:
    """Like `resolve`, but it raises `NotResolvedError` rather than start solving."""
    if not (known := _remembered(position, 1)):
        raise NotResolvedError
    return known[0]


@lru_cache(maxsize=64)
def _remembered(position: AnyPosition, effort: float) -> list[Resolved]:
    """The position's place in the cache, which is empty until its re-solve has finished."""
    return []


def _solve(position: AnyPosition, effort: float) -> Resolved:
    if isinstance(position, TablePosition):
        return resolve_table(position, effort)
    own, other = ranges(position)
    belief = other
    if isinstance(position, PositionAgainst):  # the perfect opponent chooses among all hands
        belief, other = position.belief(), position.prior(1 - position.seat)
    raises = [action for action in position.legal_actions if action != DUDO]
    choices = {DUDO: np.ones(len(own))}
    wins = {action: position.ending(action, belief) for action in position.legal_actions}
    if not raises:
        return Resolved(choices, wins, belief, 0.0)

    round = position.round
    floor = fixed_floor(round)
    # Under `face-first`, a bid on a lower face must not seem safe from a raise on that face.
    abstraction = Abstraction(later_floors=(floor, floor), same_face=round.rules.face_first)
    game = Subgame(position.arrays, position.seat, position.last_bid, (own, other), abstraction)
    work, iterations, most_bytes = effort * WORK, effort * ITERATIONS, MOST_BYTES * effort**0.5
    if isinstance(position, PositionAgainst):
        return resolve_against(position, game, work, iterations, most_bytes)
    first_move = FirstMove(game, raises, GROWING * work)
    if_ended = np.array(list(wins.values()))

    def chances_after(share: float) -> Doubles:
        first_move.search_until(share * work, share * iterations, most_bytes, share * LEAST * work)
        later = np.pad(first_move.later, [(len(wins) - len(raises), 0), (0, 0)])
        chances: Doubles = np.clip(if_ended + later / 2, 0, 1)
        return chances

    earlier, worth = chances_after(EARLY), chances_after(1)
    uncertainty = drift(earlier, worth)
    mix = np.vstack([1 - first_move.mix.sum(axis=0), first_move.mix])[-len(wins) :]
    choices = dict(zip(wins, purified(mix, worth, uncertainty), strict=True))
    return Resolved(choices, dict(zip(wins, worth, strict=True)), belief, uncertainty)
