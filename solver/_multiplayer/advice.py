"""Estimated advice at a table: the bot's own mix, and what each move is likely to cost.

The costs come from rollouts, in which everyone plays as the bot does. The hidden hands are drawn by
Bayes' rule, from how likely the bot would have been to make each player's bids with each hand.
"""

import numpy as np

from dudo._advice.advice import Advice
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._multiplayer.kernels.layout import Numbers, counts_of, counts_of_every_hand, layout_of
from dudo._multiplayer.kernels.rollouts import AT_STAKE, CHANGE
from dudo._multiplayer.players import chances_by_hand, endings, estimated_chances
from dudo._tables import Doubles
from dudo.games._internal import Bidding, Call, Hand, Move, hand_chance, hand_numbers

DEALS = 625  # which keeps the standard error within 0.02

# People make bids that the bot would not. Beside the bot's own chance of a bid, its likelihood has
# these two parts.
SAME_FACE = 0.1  # times the bot's chance of any bid on that face
ANY_HAND = 0.01


def estimate(bidding: Bidding, hand: Hand, effort: float = 1) -> Advice:
    """Advise the mover, who holds `hand`. The same question always gets the same answer."""
    round, seat = bidding.round, bidding.mover
    beliefs = [
        (counts_of(round, [hand]), np.ones(1)) if each == seat else belief(bidding, each)
        for each in range(round.seats)
    ]
    rng, size = np.random.default_rng(0), max(int(DEALS * effort), 1)
    deals = np.stack([rng.choice(counts, size, p=chances) for counts, chances in beliefs], axis=1)
    outlook = Outlook(bidding, hand, [chances for _, chances in beliefs])

    def lose(move: Move) -> float:
        if move in (Call.DUDO, Call.CALZA):
            last = bidding.bids[-1]
            return outlook.true(last) if move is Call.DUDO else 1 - outlook.exact(last)
        found, _ = endings([None] * round.seats, bidding, deals, 0, move)
        return float(np.mean((found[:, AT_STAKE] == seat) & (found[:, CHANGE] < 0)))

    chances = estimated_chances(None, bidding, hand)
    loses = {move: lose(move) for move in bidding.legal_moves}
    options = (Option(str(m), chances.get(m, 0.0), 1 - each, each) for m, each in loses.items())
    return Advice(outlook, tuple(options), "estimated", 0.5 / size**0.5)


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
