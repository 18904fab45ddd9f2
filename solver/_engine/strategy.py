"""One seat's finished strategy: what is stored, looked up and certified. It needs no numba."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles, Indices
from dudo.games._internal import DUDO, DudoError, Round

MOST_ACTIONS = 255  # an action is stored in a byte


def lowest_bid(round: Round, seat: int, floor: int) -> int:
    """The lowest bid that a seat with this floor can make. Not every bid may open a round."""
    return floor if seat else next(bid for bid in round.openings if bid >= floor)


def floor_name(round: Round, seat: int, floor: int) -> str | None:
    """That bid as text, or None if the seat has no floor."""
    return round.action_names[lowest_bid(round, seat, floor)] if floor > 1 else None


@dataclass(frozen=True, eq=False)
class Strategy:
    """A tree of histories, level by level from the empty one, with siblings sorted by action.

    Each of the seat's own actions lists the hands that play it, with a weight. A hand's
    probabilities are its weights over their sum. With no weights, or off the tree, it challenges.
    Where the seat is asked for a calza out of turn, the challenge's action stands for passing.
    """

    ARRAYS: ClassVar = ("action", "children", "sequences", "hand", "weight")

    round: Round
    seat: int
    floor: int  # it makes no lower bid, and after seat 0 it answers all lower openings alike
    action: NDArray[np.uint8]  # [node]
    children: NDArray[np.uint8]  # [node]: how many
    sequences: NDArray[np.uint16]  # [node]: how many
    hand: NDArray[np.uint16]  # [sequence], rising within a node
    weight: Indices  # [sequence]

    @classmethod
    def simplest(cls, round: Round, seat: int) -> Self:
        """Open with the lowest bid, and challenge everything."""
        hands = len(round.hands(0)) if seat == 0 else 0
        nodes = [(0, 1, 0), (round.openings[0], 0, hands)] if hands else [(0, 0, 0)]
        action, children, sequences = np.array(nodes, np.uint16).T
        arrays = action.astype(np.uint8), children.astype(np.uint8), sequences.copy()
        every = np.arange(hands, dtype=np.uint16)
        return cls(round, seat, 1, *arrays, every, np.ones(hands, np.uint32))

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("round", "seat", "floor", *self.ARRAYS)}

    @cached_property
    def first_child(self) -> Indices:
        return np.cumsum(np.concatenate([[1], self.children])).astype(np.uint32)

    @cached_property
    def first_sequence(self) -> Indices:
        return np.cumsum(np.concatenate([[0], self.sequences])).astype(np.uint32)

    @property
    def floor_name(self) -> str | None:
        return floor_name(self.round, self.seat, self.floor)

    @property
    def merged(self) -> int:
        """Openings up to this one are all looked up as this one."""
        return self.floor - 1 if self.seat else 0

    @cached_property
    def _index(self) -> tuple[bytes, memoryview, int]:
        return self.action.tobytes(), self.first_child.data, self.merged

    def find(self, bids: list[int]) -> int | None:
        """The node of a legal history, or None if it is off the tree."""
        actions, first_child, merged = self._index
        node = 0
        for bid in bids:
            wanted = merged if node == 0 and bid < merged else bid
            node = actions.find(wanted, first_child[node], first_child[node + 1])
            if node < 0:
                return None
        return node

    def choices(self, node: int | None) -> dict[int, Doubles]:
        """Each action that some hand plays at a decision of this seat, with its probabilities."""
        hands = len(self.round.hands(self.seat))
        if node is None or not self.children[node]:
            return {DUDO: np.ones(hands)}
        first, end = self.first_child[node : node + 2].tolist()
        actions = self.action[first:end].tolist()
        skipped = int(actions[0] != DUDO)
        rows = np.arange(skipped, skipped + len(actions)).repeat(self.sequences[first:end])
        sequences = slice(self.first_sequence[first], self.first_sequence[end])
        weights = np.zeros((skipped + len(actions), hands))
        weights[rows, self.hand[sequences]] = self.weight[sequences]
        weights[0] += ~weights.any(axis=0)
        weights /= weights.sum(axis=0)
        listed = zip([DUDO] * skipped + actions, weights, np.any(weights, axis=1), strict=True)
        return {action: chances for action, chances, played in listed if played}

    def check(self) -> None:
        """Raise unless this is a complete, legal strategy. The kernels trust it from then on."""
        round, nodes, bids = self.round, len(self.action), len(self.round.ladder)
        _require(
            0 < nodes == len(self.children) == len(self.sequences), "node arrays differ in length"
        )
        _require(int(self.children.sum(dtype=np.int64)) == nodes - 1, "nodes do not form a tree")
        sequences = int(self.sequences.sum(dtype=np.int64))
        _require(
            sequences == len(self.hand) == len(self.weight), "sequence arrays differ in length"
        )
        parent = np.arange(nodes).repeat(self.children)
        _require(np.all(parent < np.arange(1, nodes)), "nodes do not form a tree")

        action, before = self.action[1:], self.action[parent]
        calls = (action == DUDO) | (action == bids + 1) & round.calza
        raises, after_bid = (action > before) & (action <= bids), (before > 0) & (before <= bids)
        legal = raises & (after_bid | (parent == 0)) | calls & after_bid
        _require(self.action[0] == 0 and np.all(legal), "illegal bid")
        _require(np.all((np.diff(parent) > 0) | (action[1:] > action[:-1])), "unsorted actions")
        openings = self.round.openings
        _require(set(action[parent == 0].tolist()) <= set(openings), "illegal opening")
        _require(self.floor - 1 in (0, *openings), "illegal floor")

        mover, first, depth = np.zeros(nodes - 1, np.int8), 1, 0  # in turn, before each action
        while first < nodes:
            end = int(self.first_child[first])
            mover[first - 1 : end - 1] = depth % round.seats
            first, depth = end, depth + 1
        place = (self.seat - mover) % round.seats
        own = (place == 0) | calls & (place <= round.asked)
        _require(np.array_equal(self.sequences > 0, np.append(False, own)), "misplaced weights")
        _require(np.all(own | ~calls), "another player's call is listed")
        if round.palifico:
            face = np.array([0, *(bid.face for bid in round.ladder)])
            bound = np.array([*map(round.keeps_face, range(round.seats))])[mover] & after_bid
            _require(np.all(~bound | calls | (face[action] == face[before])), "a face is changed")
            _require(self.floor == 1, "illegal floor")
        in_order = np.concatenate([[True], self.hand[1:] > self.hand[:-1], [True]])
        in_order[self.first_sequence] = True
        _require(np.all(in_order), "unsorted hands")
        _require(np.all(self.hand < len(self.round.hands(self.seat))), "unknown hand")
        _require(np.all(self.weight > 0), "zero weight")

        if self.seat == 0:
            _require(DUDO not in self.choices(0), "a hand has no opening")
        if self.merged:
            _require(np.all(action[parent == 0] >= self.merged), "an opening is below the floor")
            answers = self.choices(self.find([self.merged]))
            _require(bids + 1 not in answers, "merged openings get a calza")
            _require(self.seat > 1 or DUDO not in answers, "merged openings are challenged")


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise DudoError(f"the strategy is invalid: {fault}")
