"""A match for two to six players: who has how many dice, and what each round does to them.

Players keep their numbers through the match, and play in that order. Seats count from the opener.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import NamedTuple, Self

from dudo.games._bidding import Bidding
from dudo.games._dice import MAX_DICE, DudoError, Hand
from dudo.games._round import Call, Move, Round, shared_round
from dudo.games._rule_sets import Rules


@dataclass(frozen=True)
class Table:
    """A match between two rounds."""

    rules: Rules
    dice: tuple[int, ...]
    """By player. It is 0 for those who are out."""
    sides: int = 6
    opener: int = 0
    palifico: bool = False
    had_palifico: frozenset[int] = frozenset()
    """The players who have triggered their palifico round, this one included."""

    @classmethod
    def starting(cls, round: Round, opener: int = 0) -> Self:
        """The table at which this player opens that round."""
        dice = tuple(round.dice[(player - opener) % round.seats] for player in range(round.seats))
        had_palifico = frozenset([opener] if round.palifico else [])
        return cls(round.rules, dice, round.sides, opener, round.palifico, had_palifico)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # immutable, and OpenSpiel deep-copies a state's attributes on every clone

    @cached_property
    def players(self) -> tuple[int, ...]:
        """Those who are still in, by seat."""
        order = (*range(self.opener, len(self.dice)), *range(self.opener))
        return tuple(player for player in order if self.dice[player])

    def seat(self, player: int) -> int:
        """That of a player who is still in."""
        return self.players.index(player)

    @cached_property
    def round(self) -> Round:
        dice = tuple(self.dice[player] for player in self.players)
        return shared_round(self.rules, dice, self.sides, self.palifico)

    @property
    def winner(self) -> int | None:
        return self.players[0] if len(self.players) == 1 else None

    def outcome(self, call: Call, bidder: int, caller: int, margin: int) -> "Outcome":
        """Of a call between those seats, if the count exceeds the bid by `margin`."""
        round, players = self.round, self.players
        if call is Call.CALZA:
            regained = min(1, MAX_DICE - round.dice[caller])
            return Outcome(players[caller], -1 if margin else regained, players[caller])
        loser = round.loser(bidder, margin)
        left, opener = round.aftermath(bidder, margin)
        return Outcome(players[loser], left[loser] - round.dice[loser], players[opener])

    def after(self, outcome: "Outcome") -> "Table":
        """The table once its round has ended so. It may have a winner."""
        player, change, opener = outcome
        dice = (*self.dice[:player], self.dice[player] + change, *self.dice[player + 1 :])
        first_drop = dice[player] == 1 and player not in self.had_palifico
        if first_drop and self.rules.palifico and len(self.players) > 2:
            return Table(self.rules, dice, self.sides, player, True, self.had_palifico | {player})
        while not dice[opener]:
            opener = (opener + 1) % len(dice)
        return Table(self.rules, dice, self.sides, opener, False, self.had_palifico)


class Outcome(NamedTuple):
    player: int
    """The player whose dice were at stake."""
    change: int
    """In that player's dice. It is 0 for a right calza by a player who has five."""
    opener: int
    """Who opens the next round, if still in and unless it is a palifico round."""

    def returns(self, players: int) -> list[float]:
        """By player, in a round by itself: -1 for losing dice, and +1 for regaining one.

        The other players share the opposite.
        """
        own = float(max(self.change, -1))
        return [own if each == self.player else 0 - own / (players - 1) for each in range(players)]


@dataclass(frozen=True)
class State:
    """A match during one of its rounds, or at the end of one. Any hand may be unknown."""

    table: Table
    bidding: Bidding
    hands: tuple[Hand, ...]
    """By seat. A hand is empty if it is unknown, or has yet to be rolled."""
    ruled_out: frozenset[int] = frozenset()
    """Counts that fit the known hands, but not how the round is said to have ended."""

    @classmethod
    def starting(cls, table: Table) -> Self:
        """Before any roll."""
        return cls(table, Bidding(table.round), ((),) * table.round.seats)

    @classmethod
    def rolled(cls, table: Table, rng: Random) -> Self:
        faces = range(1, table.sides + 1)
        hands = tuple(tuple(sorted(rng.choices(faces, k=dice))) for dice in table.round.dice)
        return cls(table, Bidding(table.round), hands)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def round(self) -> Round:
        return self.bidding.round

    @property
    def dealt(self) -> bool:
        """Whether every hand is known."""
        return all(self.hands)

    @property
    def over(self) -> bool:
        return self.bidding.call is not None

    @property
    def mover(self) -> int:
        """The player to move or, once the round is over, the player who ended it."""
        return self.table.players[self.bidding.mover]

    @property
    def moves(self) -> list[tuple[int, Move]]:
        """The bids and any call that ended them, each with its player."""
        return [(self.table.players[seat], move) for seat, move in self.bidding.moves]

    def hand(self, player: int) -> Hand:
        """It is empty if it is unknown, or the player is out."""
        return self.hands[self.table.seat(player)] if self.table.dice[player] else ()

    def with_hand(self, player: int, hand: Hand) -> Self:
        """The hand must fit the player's dice. Any stated ending is forgotten."""
        seat = self.table.seat(player)
        hands = (*self.hands[:seat], hand, *self.hands[seat + 1 :])
        return type(self)(self.table, self.bidding, hands)

    def deal(self, hand: Hand) -> Self:
        """Give this hand to the first seat that has none."""
        return self.with_hand(self.table.players[self.hands.index(())], hand)

    def seen_by(self, player: int) -> Self:
        """Without the others' hands, until the end of the round shows them."""
        if self.over:
            return self
        seated = zip(self.table.players, self.hands, strict=True)
        return replace(self, hands=tuple(hand if each == player else () for each, hand in seated))

    def play(self, move: Move) -> Self:
        """The move must be legal."""
        return type(self)(self.table, self.bidding.play(move), self.hands)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """How many dice may count for the last bid, lowest first."""
        round, face = self.round, self.bidding.bids[-1].face
        known = sum(self.hands, ())
        seen, hidden = round.count(known, face), sum(round.dice) - len(known)
        every_face_counts = round.sides_counting(face) == round.sides
        possible = range(seen + hidden if every_face_counts else seen, seen + hidden + 1)
        return tuple(count for count in possible if count not in self.ruled_out)

    @property
    def count(self) -> int:
        """How many dice count for the last bid. The hands or `with_count` must settle it."""
        if len(self.counts) > 1:
            raise DudoError("the count is not known")
        return self.counts[0]

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """The ways in which this finished round may have ended, from the lowest count up."""
        return tuple(dict.fromkeys(map(self._outcome_at, self.counts)))

    @property
    def decided(self) -> bool:
        """Whether the round is over, and its `outcome` known."""
        return self.over and len(self.outcomes) == 1

    @property
    def outcome(self) -> Outcome:
        if not self.decided:
            raise DudoError("it is not known how the round ended")
        return self.outcomes[0]

    @cached_property
    def next_table(self) -> Table:
        """The table after this decided round. It may have a winner."""
        return self.table.after(self.outcome)

    def with_count(self, count: int) -> Self:
        """This finished round, given how many dice counted for the last bid."""
        if count not in self.counts:
            least, most = self.counts[0], self.counts[-1]
            possible = f"{least}" if least == most else f"between {least} and {most}"
            raise DudoError(f"by the known dice the count is {possible}, not {count}")
        return replace(self, ruled_out=self.ruled_out | set(self.counts) - {count})

    def with_outcome(self, *outcomes: Outcome) -> Self:
        """This finished round, given that it ended in one of these ways."""
        others = {count for count in self.counts if self._outcome_at(count) not in outcomes}
        if len(others) == len(self.counts):
            raise DudoError("by the known dice the round cannot have ended so")
        return replace(self, ruled_out=self.ruled_out | others)

    def _outcome_at(self, count: int) -> Outcome:
        bidding = self.bidding
        assert bidding.call
        margin = count - bidding.bids[-1].quantity
        return self.table.outcome(bidding.call, bidding.bidder, bidding.mover, margin)
