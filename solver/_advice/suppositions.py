"""Checking the ranges and the locks that a user gives to `what_if`."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from dudo._advice.continuation import Choices
from dudo._advice.position import Position
from dudo._agents.turns import History
from dudo._arrays import Doubles
from dudo.games._internal import (
    Bidding,
    Bids,
    DudoError,
    Round,
    format_hand,
    is_whole,
    parse_bids,
    parse_move,
    quoted,
)

Ranges = tuple[Doubles, Doubles]
"""By seat: the chance of each hand."""

TOLERANCE = 1e-6  # of the sum of a hand's probabilities


def usual_range(position: Position, seat: int) -> Doubles:
    """What the policy holds after these bids, or the softened belief if it never makes them."""
    reach = position.reach[seat]
    return reach / reach.sum() if reach.any() else position.softened(seat)


def checked_ranges(position: Position, ranges: Mapping[int, ArrayLike]) -> Ranges:
    """Each seat's chance of each hand."""
    _expect_mapping(ranges, "ranges", "a seat to a weight for each hand")
    chances = [usual_range(position, seat) for seat in (0, 1)]
    for seat, given in ranges.items():
        if not is_whole(seat, 0, 1):
            raise DudoError(f"ranges has the seat {quoted(seat)}: the seats are 0 and 1")
        weights = _by_hand(given, len(chances[seat]), f"the weights of seat {seat}")
        if not weights.any():
            raise DudoError(f"the weights of seat {seat} are all zero")
        weights /= weights.max()  # so that the sum cannot overflow
        chances[seat] = weights / weights.sum()
    return chances[0], chances[1]


def checked_locks(
    position: Position,
    ranges: Ranges,
    locks: Mapping[Bids, Mapping[str, ArrayLike]],
) -> dict[History, Choices]:
    _expect_mapping(locks, "locks", "a bidding to what its mover must do")
    round, checked = position.round, dict[History, Choices]()
    for bids, given in locks.items():
        if (history := tuple(parse_bids(round, bids))) in checked:
            raise DudoError(f"{_lock(round, history)} is given twice")
        checked[history] = _choices(round, history, given)
    for history in checked:
        _check_reached(position, ranges, checked, history)
    return checked


def _choices(round: Round, bids: History, given: Mapping[str, ArrayLike]) -> Choices:
    lock, hands = _lock(round, bids), round.hands(len(bids) % 2)
    _expect_mapping(given, lock, "each action to its probability")
    choices = Choices()
    for name, chances in given.items():
        try:
            action = round.action(parse_move(Bidding.of(round, bids), name))
        except DudoError as error:
            raise DudoError(f"{lock} has an illegal action: {error}") from None
        row = _by_hand(chances, len(hands), f"the probabilities of {name} in {lock}")
        choices[action] = choices.get(action, 0) + row
    totals = sum(choices.values(), np.zeros(len(hands)))
    if abs(totals[worst := abs(totals - 1).argmax()] - 1) > TOLERANCE:
        raise DudoError(
            f"the probabilities in {lock} add up to {totals[worst]:.7g}, not 1, "
            f"for the hand {format_hand(hands[worst])}"
        )
    return {action: row / totals for action, row in sorted(choices.items()) if row.any()}


def _check_reached(
    position: Position,
    ranges: Ranges,
    locks: dict[History, Choices],
    bids: History,
) -> None:
    round, start, reach = position.round, position.bids, list(ranges)
    unreached = f"{_lock(round, bids)} cannot be reached"
    if bids[: len(start)] != start:
        raise DudoError(f"{unreached}: its bidding must start with {round.spelt(start)}")
    for turn in range(len(start), len(bids)):
        if earlier := locks.get(bids[:turn]):
            reach[turn % 2] = reach[turn % 2] * earlier.get(bids[turn], 0)
            if not reach[turn % 2].any():
                raise DudoError(
                    f"{unreached}: by {_lock(round, bids[:turn])}, no hand in the range bids "
                    f"{round.action_names[bids[turn]]}"
                )


def _by_hand(given: ArrayLike, hands: int, what: str) -> Doubles:
    """A plain number holds for every hand."""
    try:
        numbers = np.asarray(given).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise DudoError(f"{what} must be numbers, not {quoted(given)}") from None
    if numbers.shape not in ((), (hands,)):
        size = "x".join(map(str, numbers.shape))
        raise DudoError(f"{what} have the wrong length: {size}, for {hands} hands")
    if not np.isfinite(numbers).all():
        raise DudoError(f"{what} must be finite")
    if (numbers < 0).any():
        raise DudoError(f"{what} must not be negative")
    return np.full(hands, numbers)


def _expect_mapping(given: object, name: str, what: str) -> None:
    if not isinstance(given, Mapping):
        raise DudoError(f"{name} must map {what}, which {quoted(given)} does not")


def _lock(round: Round, bids: History) -> str:
    return f"the lock after {round.spelt(bids)}" if bids else "the lock on the opening"
