"""The game that a search solves: a position, ranges, stakes and an action abstraction."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from math import prod
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import WIDTH, Doubles, Floats, Indices, RoundArrays
from dudo._engine.simd import WIDE
from dudo.games._internal import MAX_DICE, NO_BID

USUAL_FACES = 6  # loops over this many faces are unrolled, and dice with fewer are padded
COUNTS = MAX_DICE + 1  # a hand holds 0 to 5 of a face
TOTAL = 0  # a histogram holds a total, and then for each face an entry for the counts 1 to 5
_CACHE_LINE = 16  # floats


class KernelArrays(NamedTuple):
    """A subgame as the vector kernels read it. Player 0 is whoever moves first in the subgame."""

    face: NDArray[np.uint8]  # [bid]
    next_bid: NDArray[np.uint8]  # [player, bid, face]: the lowest raise on that face, or 0
    counts: Indices  # [player, hand]: how many of each face it holds, packed as in `RoundArrays`
    histogram: Floats  # [player, hand, entry]: 1 for the total, and for each count that it reaches
    # The bidder's payoff if a bid is challenged, by how many of its face one player holds, rises in
    # steps with the other's count. Step 0 needs none. Most stakes have just one more.
    payoff: Floats  # [bidder, bid, step, count]: what the step adds
    needed: Indices  # [bidder, bid, step, count]: how many the other player must hold for it


@dataclass(frozen=True)
class Abstraction:
    """The bids that a search leaves out. A floor is the lowest bid allowed, so 1 is no floor."""

    first_floor: int = 1  # under the first move
    merged: bool = False  # if set, the bid just under it stands for all lower ones, and is true
    later_floors: tuple[int, int] = (1, 1)  # under each player's other moves
    same_face: bool = False  # if set, a raise on the last bid's face may be lower than those
    # If set, the lowest opening stands for this lower bid. The next bid then stands for every raise
    # up to it, and is true.
    safe_opening: int = 0
    skipped: range = range(0)  # player 1 makes none of these


class FixedOpponent(Protocol):
    """Someone who does not learn, and who sometimes takes `player`'s place at the deal.

    The kernels see an opponent's reach at a node only as a histogram. So all the hands of this
    opponent act as one more `hand`, with one sequence a node and a histogram for each.
    """

    player: int
    hand: int
    weight: float  # how much a round against it counts, beside one against the player who learns
    present: Floats  # [hand]: how much of the range of the player who learns is dealt
    histogram: Floats  # [player, row, entry]: the rows of `hand_histograms`, and then its own

    def sequences(self, tree: Any) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Its sequences in a `Tree`, with its deal first, and the row of `histogram` for each."""


class AnyKernelArrays(Protocol):
    """What a tree needs of a game's kernel arrays, at any number of players."""

    @property
    def face(self) -> NDArray[np.uint8]: ...
    @property
    def next_bid(self) -> NDArray[np.unsignedinteger]: ...
    @property
    def counts(self) -> Indices: ...


class AnySubgame(Protocol):
    """What the search needs of a `Subgame` or a table's. Only its back end knows which it is."""

    @property
    def players(self) -> int: ...
    @property
    def last_bid(self) -> int: ...
    @property
    def fixed(self) -> FixedOpponent | None: ...
    @property
    def prior(self) -> Floats: ...
    @property
    def hands(self) -> NDArray[np.bool_]: ...
    @property
    def dealt(self) -> Floats: ...
    @property
    def kernel_arrays(self) -> AnyKernelArrays: ...


@dataclass(frozen=True, eq=False)
class Subgame:
    """By default, a whole round with every bid allowed."""

    players: ClassVar[int] = 2

    arrays: RoundArrays  # with the stakes
    mover: int = 0  # the seat that moves first
    last_bid: int = NO_BID
    ranges: tuple[Doubles, Doubles] | None = None  # of the mover and the opponent, by hand
    abstraction: Abstraction = field(default_factory=Abstraction)
    fixed: FixedOpponent | None = None

    def __getstate__(self) -> dict[str, object]:
        """Without the kernels' arrays, which a pickle would not keep aligned."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def prior(self) -> Floats:
        """[player, hand]: the chance of holding it. Hands are padded, with a chance of 0."""
        prior = self._by_player(self.arrays.prior).astype(np.float32)
        for row, chances in zip(prior, self.ranges or (), strict=False):
            row[: len(chances)] = chances
        return prior

    @cached_property
    def challenge_payoff(self) -> float:
        """What player 0 gets by challenging at once with every hand."""
        own, other = self.prior.astype(float)
        return float(self.arrays.showdown(self.mover, 1 - self.mover, self.last_bid, other) @ own)

    def chance(self, player: int, value: float) -> float:
        """From the kernels' `value`. Player 1's is a gain over player 0 challenging at once."""
        return float(1 + value - player * self.challenge_payoff) / 2

    @cached_property
    def hands(self) -> NDArray[np.bool_]:
        """[player, hand]: those that are dealt."""
        hands = self.prior > 0
        if self.fixed:
            hands[self.fixed.player, self.fixed.hand] = True
        return hands

    @property
    def dealt(self) -> Floats:
        """The reach of each of those hands at the deal, in the order of a tree's sequences."""
        prior = self.prior.copy()
        if self.fixed:
            prior[self.fixed.player] *= self.fixed.present
            prior[self.fixed.player, self.fixed.hand] = self.fixed.weight
        dealt: Floats = prior[self.hands]
        return dealt

    @cached_property
    def kernel_arrays(self) -> KernelArrays:
        real, floor, safe = self.arrays, self.abstraction.first_floor, self.abstraction.safe_opening
        face, payoff = real.face.copy(), self._by_player(real.payoff)
        payoff[0, 0] = 0  # the node that deals player 0's hand makes no bid
        if floor > 1 and self.abstraction.merged:
            payoff[0, floor - 1] = 1
        next_bid = np.stack([self._lowest_raises(player) for player in (0, 1)])
        if safe:
            next_bid[0, self.last_bid, face[floor]] = next_bid[0, floor, face[floor]]
            next_bid[0, self.last_bid, face[safe]] = floor
            face[floor], payoff[0, floor], payoff[1, floor + 1] = face[safe], payoff[0, safe], 1
        histogram = self.fixed.histogram if self.fixed else self.hand_histograms()
        packed = self._by_player(real.packed_counts)
        return KernelArrays(face, next_bid, packed, histogram, *_steps_of(payoff))

    def hand_histograms(self, spare_rows: int = 0) -> Floats:
        """[player, hand, entry]: as in `KernelArrays`."""
        return histograms_of(self._by_player(self.arrays.counts).mT, np.greater_equal, spare_rows)

    def _lowest_raises(self, player: int) -> NDArray[np.uint8]:
        """[bid, face]: the lowest raise that the abstraction allows a player, or 0."""
        real, abstraction = self.arrays, self.abstraction
        later_floor, skipped = abstraction.later_floors[player], abstraction.skipped
        legal = np.pad(real.next_bid, [(0, 0), (0, max(0, USUAL_FACES - real.next_bid.shape[1]))])
        lowest = legal.copy()
        if abstraction.first_floor > 1:
            allowed = legal[abstraction.first_floor - (2 if abstraction.merged else 1)]
            lowest[self.last_bid] = np.where(legal[self.last_bid], allowed, 0)
        below = np.arange(self.last_bid + 1, later_floor - 1)
        lowest[below] = legal[later_floor - 1]
        if abstraction.same_face:
            lowest[below, real.face[below]] = legal[below, real.face[below]]
        if player and skipped:
            return np.where(np.isin(lowest, skipped), legal[skipped[-1]], lowest)
        return lowest

    def _by_player(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        return by_seat[[self.mover, 1 - self.mover]]


def _steps_of(payoff: Doubles) -> tuple[Floats, Indices]:
    """`KernelArrays.payoff` and `needed`, from the payoff by [bidder, bid, count in all]."""
    by_counts = payoff[..., np.add.outer(range(COUNTS), range(WIDTH)).clip(max=2 * MAX_DICE)]
    rises = np.diff(by_counts, axis=2, prepend=0)
    flat = rises == 0
    flat[:, :, 0] = False
    steps = max(2, int((~flat).sum(axis=2).max()))
    needed = np.argsort(flat, axis=2, kind="stable")[:, :, :steps]
    aligned = aligned_empty(*needed.shape)
    aligned[:] = np.take_along_axis(rises, needed, axis=2)
    return aligned, np.ascontiguousarray(needed, np.uint32)


def histograms_of(counts: NDArray[np.integer], fits: np.ufunc, spare_rows: int = 0) -> Floats:
    """[..., hand, entry]: 1 in the total, and where `counts[..., hand, face]` `fits` the entry."""
    *leading, hands, faces = counts.shape
    entries = -(-(1 + MAX_DICE * max(faces, USUAL_FACES)) // WIDE) * WIDE
    histogram = aligned_zeros(*leading, hands + spare_rows, entries)
    histogram[..., :hands, TOTAL] = 1
    fitting = fits(counts[..., None], np.arange(1, COUNTS)).reshape(*leading, hands, -1)
    histogram[..., :hands, 1 : 1 + MAX_DICE * faces] = fitting
    return histogram


def aligned_zeros(*shape: int) -> Floats:
    array = aligned_empty(*shape)
    array.fill(0)
    return array


def aligned_empty(*shape: int) -> Floats:
    """An array that starts on a cache line, since a vector across two lines loads more slowly.

    A vector may be read from any of its places.
    """
    size = prod(shape)
    spare = np.empty(size + _CACHE_LINE + WIDTH, np.float32)
    skipped = -spare.__array_interface__["data"][0] // 4 % _CACHE_LINE
    return spare[skipped : skipped + size].reshape(shape)
