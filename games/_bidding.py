"""The moves of a round so far, which is all that everyone can see of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from dudo.games._round import Bid, Call, Move, Round


@dataclass(frozen=True)
class Bidding:
    round: Round
    bids: tuple[Bid, ...] = ()
    passes: int = 0
    """Since the last bid. Everyone who was asked after an earlier bid has passed."""
    call: Call | None = None
    """The dudo or calza that ended the round."""

    @classmethod
    def of(cls, round: Round, actions: Iterable[int]) -> Self:
        """After these legal actions, each made in turn: nobody has called calza out of turn."""
        bidding = cls(round)
        for action in actions:
            bidding = bidding.play(round.moves[action]).in_turn
        return bidding

    @property
    def last_bid(self) -> Bid | None:
        return self.bids[-1] if self.bids else None

    @property
    def bidder(self) -> int:
        """The seat that made the last bid."""
        return (len(self.bids) - 1) % self.round.seats

    @property
    def out_of_turn(self) -> bool:
        """Whether the mover is only asked for a calza."""
        return bool(self.bids) and self.passes < self.round.asked

    @property
    def in_turn(self) -> Self:
        """The position once nobody has called calza out of turn."""
        if self.call or not self.out_of_turn:
            return self
        return type(self)(self.round, self.bids, self.round.asked)

    @property
    def mover(self) -> int:
        """The seat to move or, once the round is over, the seat that ended it."""
        after_next = 1 + self.passes if self.out_of_turn else 0
        return (len(self.bids) + after_next) % self.round.seats

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """In the order of their actions."""
        if self.call:
            return ()
        if self.out_of_turn:
            return Call.CALZA, Call.PASS
        raises = self.round.raises(self.last_bid, self.mover)
        if not self.bids:
            return raises
        return (Call.DUDO, *raises, Call.CALZA) if self.round.calza else (Call.DUDO, *raises)

    @property
    def moves(self) -> list[tuple[int, Move]]:
        """The bids and any call that ended them, each with its seat. Passes are left out."""
        bids = [(turn % self.round.seats, bid) for turn, bid in enumerate(self.bids)]
        return [*bids, (self.mover, self.call)] if self.call else [*bids]

    @property
    def actions(self) -> tuple[int, ...]:
        """Those of `moves`."""
        return tuple(self.round.action(move) for _, move in self.moves)

    def asking(self, seat: int) -> Self | None:
        """The position in which this seat moves, once those asked before it have passed.

        It is None if the seat has no say before the next bid.
        """
        bidding = self
        while bidding.out_of_turn and bidding.mover != seat:
            bidding = bidding.play(Call.PASS)
        return bidding if bidding.mover == seat else None

    def play(self, move: Move) -> Self:
        """The move must be legal."""
        if isinstance(move, Bid):
            return type(self)(self.round, (*self.bids, move))
        if move is Call.PASS:
            return type(self)(self.round, self.bids, self.passes + 1)
        return type(self)(self.round, self.bids, self.passes, move)
