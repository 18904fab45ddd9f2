"""One round as it is played: an immutable record of the dice and the moves."""

from dataclasses import dataclass, replace
from typing import Self

from dudo.games._rules import DUDO, Hand, Round


@dataclass(frozen=True)
class Record:
    """Hands and moves are by seat, and `opener` is the player in seat 0."""

    round: Round
    opener: int = 0
    hands: tuple[Hand, ...] = ()
    actions: tuple[int, ...] = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def seat(self, player: int) -> int:
        """That player's seat. It is its own inverse: given a seat, it returns the player."""
        return player ^ self.opener

    @property
    def dealt(self) -> bool:
        return len(self.hands) == 2

    @property
    def over(self) -> bool:
        return self.actions[-1:] == (DUDO,)

    @property
    def bids(self) -> tuple[int, ...]:
        return self.actions[:-1] if self.over else self.actions

    @property
    def last_bid(self) -> int:
        return self.bids[-1] if self.actions else 0

    @property
    def mover(self) -> int:
        return self.seat(len(self.actions) % 2)

    @property
    def count(self) -> int:
        """How many dice on the table count for the last bid."""
        return self.round.count(sum(self.hands, ()), self.round.bid(self.last_bid).face)

    @property
    def loser(self) -> int:
        return self.seat(self.round.loser(*self._showdown))

    @property
    def dice_left(self) -> tuple[int, int]:
        """By player, after the challenge."""
        left, _ = self.round.aftermath(*self._showdown)
        return left[self.seat(0)], left[self.seat(1)]

    @property
    def _showdown(self) -> tuple[int, int]:
        return (len(self.bids) - 1) % 2, self.count - self.round.bid(self.last_bid).quantity

    def deal(self, hand: Hand) -> Self:
        return replace(self, hands=(*self.hands, hand))

    def play(self, action: int) -> Self:
        return replace(self, actions=(*self.actions, action))

    def next_round(self) -> "Record | None":
        """The round after this finished one, unless a player is out."""
        following = self.round.next(*self._showdown)
        _, seat = self.round.aftermath(*self._showdown)
        return Record(following, self.seat(seat)) if following else None
