"""The one protocol by which a player is asked for its moves, and the kinds that answer fastest."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from dudo._agents.lookup import Lookup
from dudo._agents.moves import Moves
from dudo._agents.turns import (
    Biddings,
    History,
    as_biddings,
    histories,
    history_of,
    last_bid,
    last_bids,
    mover,
    out_of_turn,
    seat_after,
)
from dudo._arrays import Doubles, Mask
from dudo._hands import every_hand, prior
from dudo._policy.profile import Profile
from dudo.games._internal import (
    DUDO,
    Bids,
    Call,
    Dice,
    Round,
    parse_bidding,
    parse_seat_hand,
)

BATCH = 512  # positions at a time: few enough for their reach probabilities to stay in cache
MOVES = 300_000  # and at most about this many moves

Allow = Callable[[int], int]
"""Is told how many calls an agent is about to make, and says how many of them it may."""


def unlimited(calls: int) -> int:
    return calls


class Agent(ABC):
    """A strategy for every seat of one round. A subclass need only give `probabilities`."""

    def __init__(self, round: Round) -> None:
        self.round = round

    @abstractmethod
    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        """[action, hand]: what the seat to move does after these legal actions. Do not change it.

        Only the columns of the `wanted` hands need be filled, which spares an agent that must be
        asked about one hand at a time.
        """

    def moves_after(self, biddings: Biddings, wanted: Mask, allow: Allow = unlimited) -> Moves:
        """The same after many biddings, for at least the hands that are `wanted[position, hand]`.

        It answers in order, and leaves out the rest once `allow` refuses a call.
        """
        tables = np.zeros((len(biddings), len(self.round.moves), wanted.shape[1]))
        for table, bids, hands in zip(tables, histories(biddings), wanted, strict=True):
            if not allow(1):
                break
            table[:] = self.probabilities(bids, hands)
        return Moves.of(tables, wanted)

    def batch_size(self, seat: int) -> int:
        """How many biddings `moves_after` should be given at most."""
        most = len(self.round.moves) * len(self.round.hands(seat))
        return min(BATCH, 1 + MOVES // most)

    def reach(self, seat: int, bids: History) -> Doubles:
        """[hand]: the chance that the seat holds it and takes its part of these actions."""
        reach = prior(self.round, seat)
        for turn, action in enumerate(bids):
            if mover(self.round, bids[:turn]) == seat:
                reach = reach * self.probabilities(bids[:turn], reach > 0)[action]
        return reach

    def moves(self, bids: History, hand: int) -> dict[int, float]:
        """The actions that one hand plays, each with its probability."""
        wanted = np.arange(len(self.round.hands(mover(self.round, bids)))) == hand
        column = self.probabilities(bids, wanted)[:, hand]
        return {int(action): float(column[action]) for action in np.flatnonzero(column)}

    def strategy(self, bids: Bids = ()) -> dict[str, Doubles]:
        """As `Policy.strategy`: each action that some hand plays, with its probability by hand."""
        bidding = parse_bidding(self.round, bids)
        table = self.probabilities(history_of(bidding), every_hand(self.round, bidding.mover))
        played = np.flatnonzero(table.any(axis=1))
        return {self.round.action_names[action]: table[action].copy() for action in played}

    def __call__(self, hand: Dice, bids: Bids = ()) -> dict[str, float]:
        """The actions that this hand plays after these bids, each with its probability."""
        round, bidding = self.round, parse_bidding(self.round, bids)
        dice = parse_seat_hand(round, bidding.mover, hand)
        moves = self.moves(history_of(bidding), round.hand_number(dice))
        return {round.action_names[action]: chance for action, chance in moves.items()}


class LastBidAgent(Agent):
    """An agent that looks only at its hand and the last bid. Out of turn, it passes."""

    @abstractmethod
    def answer(self, seat: int, last: int) -> Doubles:
        """[action, hand]: what the seat does on its turn after that bid, or after `NO_BID`."""

    def table(self, seat: int) -> Doubles:
        """[last bid, action, hand]: all of its answers."""
        return np.array([self.answer(seat, last) for last in range(len(self.round.ladder) + 1)])

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        if out_of_turn(self.round, bids):
            return pure(self.round, np.full(len(wanted), self.round.action(Call.PASS)))
        return self.answer(mover(self.round, bids), last_bid(self.round, bids))

    def moves_after(self, biddings: Biddings, wanted: Mask, allow: Allow = unlimited) -> Moves:
        round, allowed = self.round, allow(len(biddings))
        if out_of_turn(round, *histories(biddings[:1])):
            return Moves.sure(wanted[:allowed], round.action(Call.PASS))
        seat = seat_after(self.round, biddings)
        last = last_bids(round, biddings[:allowed])
        parts = []
        for bid in np.unique(last).tolist():
            facing, answer = np.flatnonzero(last == bid), self.answer(seat, bid)
            row, hand = np.nonzero(wanted[facing])
            entry, action = np.nonzero((answer > 0).T[hand])
            hand = hand[entry]
            parts.append(Moves(facing[row[entry]], hand, action, answer[action, hand]))
        return Moves.joined(parts)


class TabularAgent(LastBidAgent):
    def __init__(self, round: Round, tables: Sequence[Doubles]) -> None:
        """`tables[seat]` is [last bid, action, hand]."""
        super().__init__(round)
        self._tables = tables

    def answer(self, seat: int, last: int) -> Doubles:
        found: Doubles = self._tables[seat][last]
        return found

    def table(self, seat: int) -> Doubles:
        return self._tables[seat]


class StoredAgent(Agent):
    """A policy, exactly as it is stored."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile.round)
        self.profile, self._lookups = profile, dict[int, Lookup]()

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        table = np.zeros((len(self.round.moves), len(wanted)))
        made = [action for action in bids if action <= len(self.round.ladder)]
        for action, chances in self.profile.choices(made, mover(self.round, bids)).items():
            table[action] = chances
        return table

    def moves_after(self, biddings: Biddings, wanted: Mask, allow: Allow = unlimited) -> Moves:
        if (seat := seat_after(self.round, biddings)) not in self._lookups:
            self._lookups[seat] = Lookup(self.profile.strategies[seat])
        lookup, allowed = self._lookups[seat], allow(len(biddings))
        moves = lookup.moves(lookup.nodes(biddings[:allowed]), wanted[:allowed])
        if out_of_turn(self.round, *histories(biddings[:1])):  # a pass is stored as a challenge
            moves.action[moves.action == DUDO] = self.round.action(Call.PASS)
        return moves

    def batch_size(self, seat: int) -> int:
        return BATCH


class PureAgent(Agent):
    """An agent that never mixes."""

    @abstractmethod
    def actions(self, biddings: Biddings) -> NDArray[np.integer]:
        """[position, hand]: the one action that each hand takes."""

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        return pure(self.round, self.actions(as_biddings(bids))[0])

    def moves_after(self, biddings: Biddings, wanted: Mask, allow: Allow = unlimited) -> Moves:
        allowed = allow(len(biddings))
        return Moves.sure(wanted[:allowed], self.actions(biddings[:allowed]))

    def batch_size(self, seat: int) -> int:
        return BATCH


class BySeat(Agent):
    """Each seat plays as an agent of its own."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        super().__init__(agents[0].round)
        self._agents = agents

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        return self._agents[mover(self.round, bids)].probabilities(bids, wanted)

    def moves_after(self, biddings: Biddings, wanted: Mask, allow: Allow = unlimited) -> Moves:
        return self._agents[seat_after(self.round, biddings)].moves_after(biddings, wanted, allow)

    def batch_size(self, seat: int) -> int:
        return self._agents[seat].batch_size(seat)


def pure(round: Round, actions: NDArray[np.integer]) -> Doubles:
    """[action, hand]: the probabilities of always taking `actions[hand]`."""
    return np.asarray(actions == np.arange(len(round.moves))[:, None], float)
