"""A user's own agents. Every answer is checked, and a wrong one is reported with its position."""

import math
from collections.abc import Callable, Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from dudo._agents.agent import Agent, Allow, pure, unlimited
from dudo._agents.moves import Moves
from dudo._agents.turns import (
    Biddings,
    History,
    as_biddings,
    bidding_after,
    histories,
    last_bid,
    mover,
    out_of_turn,
    seat_after,
)
from dudo._arrays import Doubles, Mask
from dudo.games._internal import Call, DudoError, Hand, Round, parse_move

TOLERANCE = 1e-5  # of a sum of probabilities, which may have been float32


class ForeignAgent(Agent):
    """It is asked only on its own turns, and is told the bids by name. Out of turn, it passes."""

    last_bid_only = False
    """Whether the user says that it looks only at its hand and the last bid."""

    def __init__(self, round: Round) -> None:
        super().__init__(round)
        self._legal: dict[tuple[int, int], dict[str, int]] = {}

    def _names(self, bids: History) -> tuple[str, ...]:
        names, highest = self.round.action_names, len(self.round.ladder)
        return tuple([names[action] for action in bids if action <= highest])

    def _actions(self, bids: History) -> dict[str, int]:
        """The legal ones, by name."""
        round, key = self.round, (mover(self.round, bids), last_bid(self.round, bids))
        if key not in self._legal:
            seat, last = key
            self._legal[key] = {round.action_names[a]: a for a in round.legal_actions(last, seat)}
        return self._legal[key]

    def _read(self, name: Any, bids: History) -> int:
        """An action that is spelt in another way. An illegal one raises."""
        return self.round.action(parse_move(bidding_after(self.round, bids), name))

    def _fault(self, bids: History, hand: int | None, cause: object) -> DudoError:
        holding = "" if hand is None else f"with {self.round.hands(mover(self.round, bids))[hand]} "
        place = f"{holding}after {' '.join(self._names(bids)) or 'no bids'}"
        return DudoError(f"the strategy is wrong {place}: {cause}")


class FunctionAgent(ForeignAgent):
    """`function(hand, bids)` returns an action, or a probability for each."""

    def __init__(self, round: Round, function: Callable[[Hand, tuple[str, ...]], Any]) -> None:
        super().__init__(round)
        self._function = function

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        moves = self.moves_after(as_biddings(bids), wanted[None])
        return moves.table(len(self.round.moves), len(wanted))

    def moves_after(self, biddings: Biddings, wanted: Mask, allow: Allow = unlimited) -> Moves:
        if out_of_turn(self.round, *histories(biddings[:1])):
            return Moves.sure(wanted, self.round.action(Call.PASS))
        entries = np.fromiter(self._entries(biddings, wanted, allow), _ENTRY)
        return Moves._make(entries[field] for field in Moves._fields)

    def _entries(
        self, biddings: Biddings, wanted: Mask, allow: Allow
    ) -> Iterator[tuple[int, int, int, float]]:
        hands = self.round.hands(seat_after(self.round, biddings))
        for position, bids in enumerate(histories(biddings)):
            names, legal = self._names(bids), self._actions(bids)
            for hand in np.flatnonzero(wanted[position]).tolist():
                if not allow(1):
                    return
                answer, chances = self._function(hands[hand], names), dict[int, float]()
                try:
                    for name, chance in _checked(answer).items():
                        action = legal[name] if name in legal else self._read(name, bids)
                        chances[action] = chances.get(action, 0) + chance
                except DudoError as error:
                    raise self._fault(bids, hand, error) from None
                for action, chance in chances.items():
                    yield position, hand, action, chance


_ENTRY = np.dtype({"names": Moves._fields, "formats": [np.int64, np.int64, np.int64, float]})


def _checked(answer: object) -> dict[str, float]:
    if isinstance(answer, str):
        return {answer: 1}
    if not isinstance(answer, Mapping):
        raise DudoError(f"it must return an action or a dict of probabilities, not {type(answer)}")
    if not all(isinstance(p, float | Real) and float(p) >= 0 for p in answer.values()):
        raise DudoError("its probabilities must be numbers from 0 to 1")
    total = math.fsum(answer.values())
    if abs(total - 1) > TOLERANCE:
        raise DudoError(f"its probabilities sum to {total:g}, not 1")
    return {name: float(chance) / total for name, chance in answer.items() if chance}


class BatchedAgent(ForeignAgent):
    """`strategy(bids)` returns each action's probability by hand, as `Policy.strategy` does.

    Hands that cannot get to a position may have any answer there, such as NaN.
    """

    def __init__(self, round: Round, strategy: Callable[[tuple[str, ...]], Any]) -> None:
        super().__init__(round)
        self._strategy = strategy

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        if out_of_turn(self.round, bids):
            return pure(self.round, np.full(len(wanted), self.round.action(Call.PASS)))
        answer, legal = self._strategy(self._names(bids)), self._actions(bids)
        rows = np.where(wanted, self._as_rows(answer, bids, len(wanted)), 0)
        if not rows.min() >= 0:
            hand = int(np.argmin((rows >= 0).all(axis=0)))
            raise self._fault(bids, hand, "its probabilities must be numbers from 0 to 1")
        total = rows.sum(axis=0) + ~wanted
        if abs(total[hand := int(np.argmax(abs(total - 1)))] - 1) > TOLERANCE:
            raise self._fault(bids, hand, f"its probabilities sum to {total[hand]:g}, not 1")
        rows /= total

        table = np.zeros((len(self.round.action_names), len(wanted)))
        for name, row, played in zip(answer, rows, rows.max(axis=1).tolist(), strict=True):
            try:
                if played:
                    table[legal[name] if name in legal else self._read(name, bids)] += row
            except DudoError as error:
                raise self._fault(bids, int(row.argmax()), error) from None
        return table

    def _as_rows(self, answer: object, bids: History, hands: int) -> Doubles:
        if not isinstance(answer, Mapping) or not answer:
            given = "an empty one" if isinstance(answer, Mapping) else type(answer)
            raise self._fault(
                bids, None, f"it must return a dict from actions to arrays, not {given}"
            )
        try:
            rows = np.array(list(answer.values()))
        except ValueError:
            given = "arrays of different shapes"
        else:
            if rows.shape[1:] == (hands,) and rows.dtype.kind in "biuf":
                return rows.astype(float, copy=False)
            given = f"shape {rows.shape[1:]} and type {rows.dtype}"
        needed = f"{hands} numbers, one for each hand of the seat to move in {self.round.title}"
        raise self._fault(bids, None, f"each action needs {needed}, not {given}")
