"""The walk for expected values: every position that agents get to, with its exact probability.

A large round has hundreds of thousands of them, so they are visited many at a time, as arrays.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from dudo._agents.agent import BATCH, Agent, StoredAgent
from dudo._agents.moves import Moves
from dudo._agents.turns import Biddings, goes_on, last_bids, seat_after
from dudo._arrays import Doubles, Integers, Mask
from dudo._evaluation.budget import Budget
from dudo._hands import held, prior, quantities_and_faces
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import DUDO, Round

MEMORY = 500e6  # bytes for the positions that wait, where the likeliest go first


@dataclass(frozen=True)
class Positions:
    """Biddings of the same length, and so with the same seat to move."""

    round: Round
    bids: Biddings
    reaches: tuple[Doubles, ...]
    """By seat, [position, hand]: its chance of holding the hand and bidding like this."""

    @classmethod
    def start(cls, round: Round) -> Self:
        priors = (prior(round, seat)[None] for seat in range(round.seats))
        return cls(round, np.zeros((1, 0), np.int64), tuple(priors))

    def __len__(self) -> int:
        return len(self.bids)

    def __getitem__(self, rows: Integers | Mask | slice) -> "Positions":
        return Positions(self.round, self.bids[rows], tuple(each[rows] for each in self.reaches))

    @property
    def turn(self) -> int:
        """How many actions have been taken."""
        return int(self.bids.shape[1])

    @cached_property
    def seat(self) -> int:
        return seat_after(self.round, self.bids)

    @cached_property
    def last_bids(self) -> Integers:
        return last_bids(self.round, self.bids)

    @property
    def chances(self) -> Doubles:
        """[position]: the share of all rounds that get there."""
        chances: Doubles = np.prod([each.sum(axis=1) for each in self.reaches], axis=0)
        return chances

    def hidden_at_least(self, seat: int) -> Doubles:
        """[position, face, count]: the other seats' chance of getting there with that many or more.

        The last count is more than they can hold.
        """
        exactly: Doubles = np.ones((len(self), self.round.sides, 1))
        for other, reach in enumerate(self.reaches):
            if other != seat:
                counts = (reach @ _holds(self.round, other)).reshape(*exactly.shape[:2], -1)
                exactly = _added(exactly, counts) if exactly.shape[2] > 1 else counts
        size = exactly.shape[2]
        at_least: Doubles = exactly.reshape(-1, size) @ np.tri(size, size + 1)
        return at_least.reshape(*exactly.shape[:2], -1)


@dataclass(frozen=True)
class Visit(Positions):
    """Positions, with what their mover does there."""

    moves: Moves

    @cached_property
    def frequencies(self) -> Doubles:
        """For each of `moves`, the share of all rounds in which it is made."""
        position, hand, _, probability = self.moves
        others = self._hidden[:, 0, 0]
        shares: Doubles = self.reaches[self.seat][position, hand] * probability * others[position]
        return shares

    def truth(self, bids: Integers) -> Doubles:
        """For each of `moves`, the chance that `bids[i]` is true, as the mover sees it."""
        quantity, face = (each[bids] for each in quantities_and_faces(self.round))
        needed = quantity - held(self.round, self.seat)[face, self.moves.hand]
        hidden, position = self._hidden, self.moves.position
        true = hidden[position, face, needed.clip(0, hidden.shape[2] - 1)]
        chances: Doubles = true / hidden[position, face, 0]
        return chances

    def wins(self) -> Doubles:
        """[seat], in a round of two: the share of all rounds that it wins by a challenge here."""
        ends = replace(self, moves=self.moves.where(self.moves.action == DUDO))
        true = ends.truth(self.last_bids[ends.moves.position])
        return np.roll([ends.frequencies @ (1 - true), ends.frequencies @ true], self.seat)

    def following(self, followed: Mask) -> Positions:
        """The positions after the actions that are `followed[action]`."""
        parent, action, onward = self.moves.onward(self.reaches[self.seat], followed)
        reaches = (
            onward if s == self.seat else each[parent] for s, each in enumerate(self.reaches)
        )
        return Positions(self.round, np.column_stack([self.bids[parent], action]), tuple(reaches))

    @cached_property
    def _hidden(self) -> Doubles:
        return self.hidden_at_least(self.seat)


class Walk:
    """Iterate over it for the visits. With a limited budget, the likeliest positions come first."""

    def __init__(
        self, agents: Sequence[Agent], budget: Budget | None = None, start: Positions | None = None
    ) -> None:
        """There is an agent for each seat."""
        self._agents, self._budget = agents, budget or Budget()
        # By the order of magnitude of their chance, if that matters, and then by their turn.
        self._waiting: dict[tuple[float, int], list[Positions]] = defaultdict(list)
        start = Positions.start(agents[0].round) if start is None else start
        self._room = int(MEMORY / (8 * sum(each.shape[1] for each in start.reaches) + 200))
        self._count, self._dropped = 0, False
        self._put(start)

    @property
    def complete(self) -> bool:
        """Whether it has visited every position, with every hand."""
        return not (self._waiting or self._dropped or self._budget.refused)

    def __iter__(self) -> Iterator[Visit]:
        while self._waiting and not self._budget.spent:
            positions = self._take()
            agent, wanted = self._agents[positions.seat], positions.reaches[positions.seat] > 0
            moves = agent.moves_after(positions.bids, wanted, self._budget.allow)
            yield (visit := Visit(agent.round, positions.bids, positions.reaches, moves))
            self._put(visit.following(goes_on(agent.round)))

    def _put(self, positions: Positions) -> None:
        if not len(positions):
            return
        self._count += len(positions)
        if not self._budget.limited:
            self._waiting[0, positions.turn].append(positions)
            return
        ranks = np.frexp(np.maximum(positions.chances, 1e-300))[1]
        for rank in np.unique(ranks).tolist():
            self._waiting[rank, positions.turn].append(positions[ranks == rank])
        while self._count > self._room:
            self._count -= sum(map(len, self._waiting.pop(min(self._waiting))))
            self._dropped = True

    def _next(self) -> tuple[float, int]:
        """With no limit, the deepest full batch, so that few wait. Failing that, some fill up."""
        if self._budget.limited:
            return max(self._waiting)
        full = [key for key, parts in self._waiting.items() if sum(map(len, parts)) >= BATCH]
        return max(full, default=min(self._waiting))

    def _take(self) -> Positions:
        parts = self._waiting[key := self._next()]
        seat, taken = parts[-1].seat, list[Positions]()
        room = self._agents[seat].batch_size(seat)
        while parts and room:
            if len(part := parts.pop()) > room:
                parts.append(part[room:])
            taken.append(part[:room])
            room -= len(taken[-1])
        if not parts:
            del self._waiting[key]
        self._count -= sum(map(len, taken))
        return taken[0] if len(taken) == 1 else _joined(taken)


def self_play(policy: Policy) -> Walk:
    """Every position that comes up when a policy plays itself."""
    agent = StoredAgent(profile_of(policy, tables=True))
    return Walk([agent] * agent.round.seats)


def _joined(parts: Sequence[Positions]) -> Positions:
    reaches = map(np.concatenate, zip(*(part.reaches for part in parts), strict=True))
    return Positions(parts[0].round, np.concatenate([part.bids for part in parts]), tuple(reaches))


@cache
def _holds(round: Round, seat: int) -> Doubles:
    """[hand, (face, count)]: 1 where the hand has exactly that many dice that count."""
    counts: Mask = held(round, seat).T[:, :, None] == np.arange(round.dice[seat] + 1)
    return counts.reshape(len(counts), -1).astype(float)


def _added(first: Doubles, second: Doubles) -> Doubles:
    """[..., count]: the distribution of the sum of two independent counts."""
    total = np.zeros((*first.shape[:2], first.shape[2] + second.shape[2] - 1))
    for count in range(second.shape[2]):
        total[:, :, count : count + first.shape[2]] += first * second[:, :, count, None]
    return total
