"""The blank card of one seat: its rows and columns, and what each move means in each position.

The lowest raise is the table's average, rounded up, since slow bidding tells the opponent too much.
Under `face-first` it is rounded down, and the card bids on the highest face.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Integers
from dudo.games._internal import DUDO, NO_BID, Bid, Round

OPENING, LOW, ORDINARY, WILD = "opening", "low", "ordinary", "wild"
"""The card's tables: before any bid, after a bid below the card's floor, and after any other bid,
on an ordinary face or on wilds."""

CHALLENGE, BEST, WORST, SAME, WILDS = "dudo", "best", "worst", "same", "wilds"
"""The replies. All but the first are the lowest raise on a face."""

_COLUMNS = 4
_LEAST_FOR_LOW = 3  # under a lower floor there are too few bids to deserve a table
_OPENING_ROWS = _OPENING_QUANTITIES = 3


class Row(NamedTuple):
    """It fits if the raise `move` needs at most this many of the other player's dice."""

    move: str
    need: int


class Place(NamedTuple):
    """Where a cell stands on the card."""

    table: str
    row: int
    column: int


class Layout:
    """A bid *needs* as many of the other player's dice as must count for it to be true."""

    def __init__(self, round: Round, seat: int) -> None:
        self.round, self.seat = round, seat
        own, hidden, wild = round.dice[seat], round.dice[1 - seat], round.wild_face
        self.faces = [face for face in range(1, round.sides + 1) if face != wild]
        self.one_face = round.rules.face_first
        """Whether the card keeps to the highest face, as the equilibrium nearly always does."""
        if self.one_face:
            self.faces = [round.ladder[-1].face]
        matching = round.sides_counting(self.faces[0])  # sides of a die
        average = Fraction((own + hidden) * matching, round.sides)

        self.least_opening = max(1, int(average))
        rounded = int(average) if self.one_face else math.ceil(average)
        self.least = rounded if average >= 2 else 1
        """The card raises to no lower quantity: slow bidding would tell the opponent too much."""
        floor = round.action_ids[f"{self.least}x{self.faces[0]}"] if self.least > 1 else 1
        from_floor = () if self.one_face else round.ladder[floor - 1 :]
        wild_bids = [bid.quantity for bid in from_floor if bid.face == wild]
        self.least_wilds = min(wild_bids, default=None)
        """The same for bids on wilds, or None if there are none."""

        fewest = max(1, (own - 1) // 2)
        self.strengths = range(fewest, min(own + 1, fewest + _OPENING_ROWS))
        """The opening table's rows: dice held of the best face. The ends take in all beyond."""

        expected = min(hidden - 1, hidden * matching // round.sides)
        raises = [BEST, WILDS] if wild_bids else [BEST]
        rows = [Row(m, need) for need in range(max(0, expected - 1), expected + 2) for m in raises]
        self.rows: dict[str, list[Row]] = {}
        """Each table of replies has one more row, for when none of these fits."""
        self.needs: dict[str, range] = {}
        """The columns: what the last bid needs. A bid that needs still more is challenged."""
        if self.least >= _LEAST_FOR_LOW:
            self.rows[LOW] = rows
            self.needs[LOW] = range(
                min((hidden - 1) // 2, self.least - 1), min(hidden + 1, self.least)
            )
        self.rows[ORDINARY] = rows
        self.needs[ORDINARY] = range(expected, min(hidden + 1, expected + _COLUMNS))
        if wild_bids:
            self.rows[WILD] = [row for row in rows if row.move == BEST]
            self.needs[WILD] = range(hidden // round.sides, min(hidden + 1, _COLUMNS))

        self.places = [Place(OPENING, row, 0) for row in range(len(self.strengths))] + [
            Place(table, row, column)
            for table, rows in self.rows.items()
            for row, column in product(range(len(rows) + 1), range(len(self.needs[table])))
        ]
        self._read_positions()

    def _on_wilds(self, bid: Bid) -> bool:
        """Whether the card treats this bid apart, as one on wilds."""
        return bid.face == self.round.wild_face and self.least_wilds is not None

    def _is_low(self, bid: Bid) -> bool:
        return bid.quantity < ((self._on_wilds(bid) and self.least_wilds) or self.least)

    def _table_after(self, last: int) -> str:
        bid = self.round.bid(last)
        if self._is_low(bid) and LOW in self.rows:
            return LOW
        return WILD if self._on_wilds(bid) else ORDINARY

    def _read_positions(self) -> None:
        round, hands = self.round, self.round.hands(self.seat)
        every, bids = np.arange(len(hands)), len(round.action_names)
        held = np.array([[round.count(h, f) for h in hands] for f in range(round.sides + 1)])
        quantity, face = np.array([(0, 0), *round.ladder]).T
        need = quantity[:, None] - held[face]  # [bid, hand]
        need[DUDO] = quantity.max() + 1  # so that a raise that does not exist fits no row
        ranked = np.array(self.faces)[np.argsort(held[self.faces], axis=0, kind="stable")]
        best, worst, lowest = ranked[-1], ranked[0], self._lowest_raises()

        named = {BEST: best, WORST: worst}
        replies = {CHALLENGE: np.full((bids, 1), DUDO), BEST: lowest[:, best]}
        if round.wild_face and self.least_wilds:
            replies[WILDS] = lowest[:, [round.wild_face]]
        replies |= {SAME: lowest[np.arange(bids), face, None], WORST: lowest[:, worst]}
        openings = {
            f"{count}x{name}": np.array([round.action_ids[f"{count}x{f}"] for f in faces])
            for count in range(self.least_opening, sum(round.dice) + 1)[:_OPENING_QUANTITIES]
            for name, faces in {str(self.faces[-1]): [self.faces[-1]], **named}.items()
        }
        self.moves = [*replies, *openings]
        self.actions: Integers = np.array(
            [np.broadcast_to(each, need.shape) for each in (*replies.values(), *openings.values())]
        )
        """[move, last bid, hand]. A raise that does not exist is a challenge."""

        self.place: Integers = np.full(need.shape, len(self.places))
        """[last bid, hand]: an index into `places`, or one past the last for a plain challenge."""
        self.place[NO_BID] = np.clip(
            held[best, every] - self.strengths[0], 0, len(self.strengths) - 1
        )
        for last in range(1, bids):
            table = self._table_after(last)
            fits = [need[replies[move][last], every] <= most for move, most in self.rows[table]]
            row = np.argmax([*fits, np.ones(len(hands), bool)], axis=0)
            needs, first = self.needs[table], self.places.index(Place(table, 0, 0))
            place = first + row * len(needs) + np.maximum(need[last] - needs[0], 0)
            self.place[last] = np.where(need[last] > needs[-1], len(self.places), place)

        self.choices = [
            self._distinct(number, list(openings if place.table == OPENING else replies), need <= 0)
            for number, place in enumerate(self.places)
        ]
        """[place]: the moves that differ there. There are none if the place cannot come up."""

    def _distinct(self, place: int, moves: list[str], certain: NDArray[np.bool_]) -> list[str]:
        """`certain[last bid, hand]` marks the bids that the hand alone makes true."""
        within, distinct = self.place == place, dict[bytes, str]()
        for move in moves if within.any() else []:
            distinct.setdefault(self.actions[self.moves.index(move), within].tobytes(), move)
        # The search would let a hopeless challenge stand, where it seldom comes up.
        if len(distinct) > 1 and certain[within].any():
            return [move for move in distinct.values() if move != CHALLENGE]
        return list(distinct.values())

    def _lowest_raises(self) -> Integers:
        """[last bid, face]: the lowest raise that the card may make on it, or else `DUDO`."""
        round = self.round
        lowest = np.full((len(round.action_names), round.sides + 1), DUDO)
        for action, bid in reversed(list(enumerate(round.ladder, start=1))):
            if not self._is_low(bid):
                lowest[:action, bid.face] = action
        return lowest


@cache
def layout_of(round: Round, seat: int) -> Layout:
    return Layout(round, seat)


def sides_of(round: Round) -> list[tuple[int, ...]]:
    """The seats that each side of the card serves.

    With equal dice one side serves both, unless the dice are so few that the seats play unalike.
    """
    return [(0, 1)] if round.dice[0] == round.dice[1] > 2 else [(0,), (1,)]
