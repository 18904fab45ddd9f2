"""`dudo.what_if`: the search, from any position of two players, with given ranges and locks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from dudo._advice import resolve
from dudo._advice.advise import checked_effort
from dudo._advice.continuation import Choices, Continuation
from dudo._advice.position import Position
from dudo._advice.suppositions import Ranges, checked_locks, checked_ranges
from dudo._agents.turns import History
from dudo._arrays import Doubles
from dudo._bounds import Bounds, format_gap
from dudo._engine.locks import Lock
from dudo._engine.quantise import quantise
from dudo._engine.search import Estimate, Search
from dudo._engine.strategy import Strategy
from dudo._engine.subgame import Abstraction, Subgame
from dudo._engine.threads import Threads
from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES
from dudo._policy.policy import Policy, profile_of
from dudo._solving import machine
from dudo._solving.floors import FLOOR_GAP, first_floor
from dudo.games._internal import DUDO, Bids, DudoError, Round, parse_bids

SHARE = 0.7  # of a re-solve's work, which leaves time for the exact best responses
NO_FLOOR_UP_TO = 19  # legal actions
LEAST_WEIGHT = 1e-9  # the search deals every hand, so that each has a strategy
FINENESS = 1e6


@dataclass(frozen=True, eq=False, repr=False)
class WhatIf:
    """Arrays have an entry for each hand of a seat, in the order of `policy.hands(seat)`."""

    ranges: Ranges
    """By seat: the chance of each hand at the position."""
    wins: dict[str, Doubles]
    """Each legal action's chance by hand, if the mover then plays as well as the locks allow."""
    bounds: Bounds
    """On the mover's chance, by an exact best response to each seat that respects the locks."""
    _solved: Continuation

    @property
    def value(self) -> float:
        """The mover's chance, to within half the gap."""
        return sum(self.bounds) / 2

    @property
    def gap(self) -> float:
        """The distance between the bounds."""
        return self.bounds[1] - self.bounds[0]

    def strategy(self, bids: Bids | None = None) -> dict[str, Doubles]:
        """As `Policy.strategy`, after the position's bids, or after any that start with them."""
        round, start = self._solved.round, self._solved.start
        history = start if bids is None else tuple(parse_bids(round, bids))
        if history[: len(start)] != start:
            raise DudoError(
                f"this was solved from {round.spelt(start)} on, so give those bids first"
            )
        choices = self._solved.choices(history)
        return {round.action_names[action]: row.copy() for action, row in choices.items()}

    def __repr__(self) -> str:
        return f"<WhatIf: the mover wins {self.value:.4f}, gap {format_gap(self.gap)}>"


def what_if(
    policy: Policy,
    bids: Bids = (),
    *,
    ranges: Mapping[int, ArrayLike] | None = None,
    locks: Mapping[Bids, Mapping[str, ArrayLike]] | None = None,
    effort: float = 1,
) -> WhatIf:
    """Solve the rest of the policy's round, from the position after `bids`.

    `ranges` maps a seat to a weight for each of its hands. A seat that is left out holds what the
    policy would after these bids. `locks` maps a bidding, from the round's first bid on, to what
    its mover must do: each action's probability, by hand or as one number. `effort` multiplies the
    work.

    Returns a `WhatIf`, with the strategies, the chances and a proved gap.
    """
    round, effort = profile_of(policy).round, checked_effort(effort)
    position = Position(policy, tuple(parse_bids(round, bids)))
    chances = checked_ranges(position, {} if ranges is None else ranges)
    locked = checked_locks(position, chances, {} if locks is None else locks)
    searched = Continuation(
        position.bids, _strategies(position, chances, locked, effort), locked, position.arrays
    )
    # Where little is changed, the policy's own strategy beats a short search.
    candidates = searched, replace(searched, strategies=position.profile.strategies)
    guarantees = np.array([[each.guarantee(s, chances) for s in (0, 1)] for each in candidates])
    best = [candidates[row].strategies[s] for s, row in enumerate(guarantees.argmax(axis=0))]
    solved, proved = replace(searched, strategies=best), guarantees.max(axis=0).tolist()

    seat, other = position.seat, 1 - position.seat
    payoffs = solved.action_payoffs(seat, position.bids, chances[other])
    wins = {round.action_names[a]: position.as_chances(row) for a, row in payoffs.items()}
    return WhatIf(chances, wins, (proved[seat], 1 - proved[other]), solved)


def _strategies(
    position: Position, ranges: Ranges, locks: dict[History, Choices], effort: float
) -> list[Strategy]:
    """Low bids make a tree vast. So, as in a solve, each seat's own search gives it a floor."""
    round, floor = position.round, 1
    if len(position.legal_actions) > NO_FLOOR_UP_TO:
        floor = first_floor(round, FLOOR_GAP / effort)
    if floor <= position.last_bid + 1:
        both = _search(position, ranges, locks, Abstraction(), effort)
        return [_strategy(round, seat, 1, both) for seat in (0, 1)]
    opener = _search(position, ranges, locks, Abstraction(floor, False, (floor, 1)), effort / 2)
    # The responder answers all low openings alike, unless the position or a lock tells them apart.
    apart = position.bids or () in locks or any(bids[0] < floor for bids in locks)
    abstraction = (
        Abstraction(1, False, (1, floor)) if apart else Abstraction(floor, True, (1, floor))
    )
    responder = _search(position, ranges, locks, abstraction, effort / 2)
    return [_strategy(round, 0, 1, opener), _strategy(round, 1, abstraction.first_floor, responder)]


def _search(
    position: Position,
    ranges: Ranges,
    locks: dict[History, Choices],
    abstraction: Abstraction,
    effort: float,
) -> Estimate:
    """A whole round, in which every hand is locked to the bids that lead to the position."""
    bids, width = position.bids, position.arrays.prior.shape[1]
    leading = [Lock(bids[:turn], {bid: np.ones(width)}) for turn, bid in enumerate(bids)]
    given = [
        Lock(after, {bid: row for bid, row in choices.items() if bid != DUDO})
        for after, choices in locks.items()
    ]
    opener, responder = (np.maximum(each, LEAST_WEIGHT) for each in ranges)
    game = Subgame(position.arrays, ranges=(opener, responder), abstraction=abstraction)
    search = Search.start(game, UPDATE_RULES[DEFAULT_UPDATE], [*leading, *given])
    work, iterations = SHARE * effort * resolve.WORK, effort * resolve.ITERATIONS
    with Threads(machine.cores()) as threads:
        while True:
            estimate = search.step(
                {0: 1, 1: 1}, most_bytes=resolve.MOST_BYTES * effort**0.5, threads=threads
            )
            if search.work >= work or search.iterations >= iterations:
                return estimate


def _strategy(round: Round, seat: int, floor: int, estimate: Estimate) -> Strategy:
    return quantise(round, seat, floor, estimate.tree, estimate.average, estimate.reach, FINENESS)
