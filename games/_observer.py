"""What a player of `python_dudo` can see, as a string and as a tensor."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
import pyspiel

from dudo.games._dice import MAX_DICE
from dudo.games._notation import format_hand
from dudo.games._round import Move, Round
from dudo.games._state import State


class DudoObserver:
    """With perfect recall it shows every round and bid so far; without, only the last of each.

    The end of a round makes every hand public. Passes are not listed, since they follow from the
    bids and from whose move it is. The pieces of the tensor hold zeros and ones, and go by player.
    A table shows more than a game of two, in which the moves say who is to move.
    """

    def __init__(
        self, first: Round, actions: Mapping[Move, int], most_rounds: int, kind: Any
    ) -> None:
        self._actions, self._kind, self._for_two = actions, kind, first.seats == 2
        shapes = _shapes(first, len(actions), most_rounds if kind.perfect_recall else 1)
        sizes = [prod(shape) for shape in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        pieces = zip(shapes.items(), np.split(self.tensor, np.cumsum(sizes)[:-1]), strict=True)
        self.dict = {name: piece.reshape(shape) for (name, shape), piece in pieces}

    def set_from(self, state: Any, player: int) -> None:
        self.tensor.fill(0)
        self.dict["player"][player] = 1
        for index, each in enumerate(self._rounds(state)):
            for owner in self._visible_players(each, player):
                for die, face in enumerate(each.hand(owner)):
                    self.dict["hands"][index, owner, die, face - 1] = 1
            if self._kind.public_info:
                self._set_public(index, each)

    def _set_public(self, index: int, state: State) -> None:
        table = state.table
        self.dict["opener"][index, table.opener] = 1
        for player in table.players:
            self.dict["dice"][index, player, table.dice[player] - 1] = 1
        if self._for_two:
            for mover, move in self._moves(state):
                self.dict["actions"][index, mover, self._actions[move]] = 1
            return
        for _, move in self._moves(state):
            self.dict["actions"][index, self._actions[move]] = 1
        self.dict["had_palifico"][list(table.had_palifico)] = 1
        self.dict["palifico"][index] = table.palifico
        self.dict["mover"][index, state.mover] = 1
        if state.bidding.bids:
            self.dict["bidder"][index, table.players[state.bidding.bidder]] = 1

    def string_from(self, state: Any, player: int) -> str:
        lines = (" ".join(self._words(each, player)) for each in self._rounds(state))
        return f"p{player} sees " + " | ".join(lines)

    def _words(self, state: State, player: int) -> list[str]:
        table, owners = state.table, self._visible_players(state, player)
        hands = [f"p{owner}={format_hand(state.hand(owner))}" for owner in owners]
        if not self._kind.public_info:
            return hands
        opens = f"p{table.opener}-opens-palifico" if table.palifico else f"p{table.opener}-opens"
        words = [opens, *hands, *(f"p{mover}:{move}" for mover, move in self._moves(state))]
        if self._for_two:
            return [str(state.round), *words]
        had_palifico = (f"p{each}-had-palifico" for each in sorted(table.had_palifico))
        to_move = [] if state.over else [f"p{state.mover}-to-move"]
        return [f"dice={format_hand(table.dice)}", *had_palifico, *words, *to_move]

    def _rounds(self, state: Any) -> tuple[State, ...]:
        return (*state._earlier, state._now) if self._kind.perfect_recall else (state._now,)

    def _visible_players(self, state: State, player: int) -> list[int]:
        private = self._kind.private_info
        rolled = [each for each, hand in zip(state.table.players, state.hands, strict=True) if hand]
        if private == pyspiel.PrivateInfoType.ALL_PLAYERS or (
            state.over and self._kind.public_info
        ):
            return rolled
        own = private == pyspiel.PrivateInfoType.SINGLE_PLAYER and player in rolled
        return [player] if own else []

    def _moves(self, state: State) -> list[tuple[int, Move]]:
        first = 0 if self._kind.perfect_recall else max(len(state.bidding.bids) - 1, 0)
        return state.moves[first:]


def _shapes(first: Round, actions: int, rounds: int) -> dict[str, tuple[int, ...]]:
    players = first.seats
    if players == 2:
        return {
            "player": (players,),
            "opener": (rounds, players),
            "dice": (rounds, players, max(first.dice)),
            "hands": (rounds, players, max(first.dice), first.sides),
            "actions": (rounds, players, actions),
        }
    return {
        "player": (players,),
        "had_palifico": (players,),
        "opener": (rounds, players),
        "palifico": (rounds,),
        "dice": (rounds, players, MAX_DICE),
        "hands": (rounds, players, MAX_DICE, first.sides),
        "actions": (rounds, actions),
        "bidder": (rounds, players),  # of the last bid: the others follow from the order
        "mover": (rounds, players),  # or, in a finished round, the caller
    }
