"""Estimated advice at a table: the bot's own mix, and what each move is likely to cost.

The costs come from rollouts, in which everyone plays as the bot does. The hidden hands are drawn by
Bayes' rule, from how likely the bot would have been to make each player's bids with each hand.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Literal

import numpy as np

from dudo._multiplayer.kernels.layout import Numbers, counts_of, counts_of_every_hand, layout_of
from dudo._multiplayer.kernels.rollouts import AT_STAKE, CHANGE
from dudo._multiplayer.players import chances_by_hand, endings, estimated_chances
from dudo._tables import Doubles
from dudo.games._internal import Bid, Bidding, Call, Hand, Move, hand_chance, hand_numbers

DEALS = 625  # which keeps the standard error within 0.02

# People make bids that the bot would not. Beside the bot's own chance of a bid, its likelihood has
# these two parts.
SAME_FACE = 0.1  # times the bot's chance of any bid on that face
ANY_HAND = 0.01


@dataclass(frozen=True)
class TableOption:
    action: str
    probability: float
    lose: float
    """The chance that this round costs the player a die (in `bluff`, one or more)."""


@dataclass(frozen=True)
class TableAdvice:
    actions: tuple[TableOption, ...]
    """Every legal action: the likeliest first, and then the safest."""
    last_bid_true: float | None
    last_bid_exact: float | None
    """These two are given the hand and the bidding."""
    uncertainty: float
    """The largest standard error of a `lose`. It is sampling error only, not that of the model."""
    source: Literal["estimated"] = "estimated"


def estimate(bidding: Bidding, hand: Hand, effort: float = 1) -> TableAdvice:
    """Advise the mover, who holds `hand`. The same question always gets the same answer."""
    round, seat = bidding.round, bidding.mover
    beliefs = [
        (counts_of(round, [hand]), np.ones(1)) if each == seat else belief(bidding, each)
        for each in range(round.seats)
    ]
    rng, size = np.random.default_rng(0), max(int(DEALS * effort), 1)
    deals = np.stack([rng.choice(counts, size, p=chances) for counts, chances in beliefs], axis=1)
    true, exact = _truth(bidding.last_bid, beliefs) if bidding.last_bid else (None, None)

    def lose(move: Move) -> float:
        if move in (Call.DUDO, Call.CALZA):
            assert true is not None and exact is not None
            return true if move is Call.DUDO else 1 - exact
        found, _ = endings([None] * round.seats, bidding, deals, 0, move)
        return float(np.mean((found[:, AT_STAKE] == seat) & (found[:, CHANGE] < 0)))

    chances = estimated_chances(None, bidding, hand)
    options = [TableOption(str(m), chances.get(m, 0.0), lose(m)) for m in bidding.legal_moves]
    options.sort(key=lambda option: (-option.probability, option.lose))
    return TableAdvice(tuple(options), true, exact, 0.5 / size**0.5)


def belief(bidding: Bidding, seat: int) -> tuple[Numbers, Doubles]:
    """Every hand of the seat, as [hand, face], and the chance of each given its bids."""
    round = bidding.round
    dice, faces = round.dice[seat], layout_of(round).face[1:]
    counts = counts_of_every_hand(round, dice)
    weights = np.array([hand_chance(each, round.sides) for each in hand_numbers(dice, round.sides)])
    weights = weights.astype(float)
    for turn in range(seat, len(bidding.bids), round.seats):
        bid, before = bidding.bids[turn], Bidding(round, bidding.bids[:turn]).in_turn
        chances = chances_by_hand(None, before, counts)
        same_face = chances[1 : len(faces) + 1][faces == bid.face - 1].sum(axis=0)
        weights *= chances[round.action(bid)] + SAME_FACE * same_face + ANY_HAND
        weights /= weights.sum()
    return counts, weights


def _truth(bid: Bid, beliefs: list[tuple[Numbers, Doubles]]) -> tuple[float, float]:
    """The chances that the bid is true, and that it is exact."""
    held = [np.bincount(counts[:, bid.face - 1], chances) for counts, chances in beliefs]
    by_count = reduce(np.convolve, held)
    true = 1 - by_count[: bid.quantity].sum() if bid.quantity < len(by_count) else 0
    return max(float(true), 0.0), float(by_count[bid.quantity : bid.quantity + 1].sum())
