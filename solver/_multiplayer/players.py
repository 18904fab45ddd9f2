"""The bot and the built-in players, by name. Each is told its own dice and the bidding, no more."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path

import numpy as np

from dudo._agents.agent import Agent, History, Mask
from dudo._agents.names import AVERAGE_RULE, RULE_THRESHOLD, person_named, proper_name
from dudo._agents.person import DOUBT, LEAST_SHARE, TASTE
from dudo._multiplayer.kernels.layout import (
    Numbers,
    bid_numbers,
    counts_of,
    counts_of_every_hand,
    layout_of,
    move_of,
    number_of,
)
from dudo._multiplayer.kernels.network import shipped_networks
from dudo._multiplayer.kernels.rollouts import BOT, ENDING, PERSON, RULE, UNDECIDED, ask, play_out
from dudo._multiplayer.kernels.scratch import new_scratch
from dudo._tables import Doubles
from dudo.games._internal import Bidding, Hand, Move, Round

KERNELS = Path(__file__).parent / "kernels"

Name = str | None
"""Of a built-in player, or None for the bot."""

RAREST = 0.05
"""The bot drops a move that is this much rarer than its favourite: training alone needs those."""


def _row(*numbers: float) -> Doubles:
    return np.pad(np.array(numbers, float), (0, 7 - len(numbers)))


LEARNER = _row(BOT, 0)
"""The bot in training, which drops no move."""


@lru_cache(maxsize=64)
def player_row(name: Name) -> Doubles:
    """The player as the kernels take it."""
    if name is None:
        return _row(BOT, RAREST)
    if (name := proper_name(name)) == AVERAGE_RULE:
        return _row(RULE, RULE_THRESHOLD)
    return _row(PERSON, *astuple(person_named(name)), DOUBT, TASTE, LEAST_SHARE)


def chances_by_hand(name: Name, bidding: Bidding, hands: Numbers) -> Doubles:
    """[move, hand]: what the mover does with each of `hands[hand, face]`. See `layout` for both."""
    round = bidding.round
    chances = np.zeros((len(round.ladder) + 3, len(hands)))
    position = bidding.mover, hands, bid_numbers(bidding), len(bidding.bids)
    player, scratch = player_row(name), new_scratch(round.sides)
    ask(layout_of(round), shipped_networks(), player, *position, scratch, chances)
    return chances


def estimated_chances(name: Name, bidding: Bidding, hand: Hand) -> dict[Move, float]:
    """The moves that the mover plays with this hand, each with its probability."""
    round = bidding.round
    chances = chances_by_hand(name, bidding, counts_of(round, [hand]))[:, 0]
    return {
        move: float(chance)
        for move in bidding.legal_moves
        if (chance := chances[number_of(round, move)])
    }


def endings(
    names: Sequence[Name], bidding: Bidding, deals: Numbers, seed: int, move: Move | None = None
) -> tuple[Numbers, Numbers]:
    """Play the round out with each of `deals[deal, seat, face]`, starting with `move` if given.

    `names` go by seat. It returns each deal's row of `rollouts.ENDING`, and the last deal's bids.
    """
    round, bids = bidding.round, bid_numbers(bidding)
    players = np.array([player_row(name) for name in names])
    first = UNDECIDED if move is None else number_of(round, move)
    found, scratch = np.zeros((len(deals), len(ENDING)), np.int64), new_scratch(round.sides)
    position = bids, len(bidding.bids), bidding.passes, first
    play_out(layout_of(round), shipped_networks(), players, deals, *position, seed, scratch, found)
    return found, bids


def played_round(names: Sequence[Name], round: Round, hands: Sequence[Hand], seed: int) -> Bidding:
    """A whole round between these players, by seat."""
    found, bids = endings(names, Bidding(round), counts_of(round, hands)[None], seed)
    made, passes, call, _, _ = found[0].tolist()
    bidding = Bidding(round, tuple(round.ladder[bid - 1] for bid in bids[:made]), passes)
    return bidding.play(move_of(round, call))


class EstimatedAgent(Agent):
    """The bot in a two-player round, without the certified strategy."""

    def __init__(self, round: Round) -> None:
        super().__init__(round)
        self._hands = [counts_of_every_hand(self.round, dice) for dice in round.dice]

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        bidding = Bidding(self.round, tuple(map(self.round.bid, bids)))
        table = np.zeros((len(self.round.action_names), len(wanted)))
        hands = self._hands[bidding.mover][wanted]
        table[:, wanted] = chances_by_hand(None, bidding, hands)[: len(table)]
        return table
