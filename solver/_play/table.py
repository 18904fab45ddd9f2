"""A match between a person and one to five other players, in the terminal or a browser."""

import random
from collections.abc import Sequence

from dudo._advice.advise import Advice
from dudo._advice.resolve import Resolver, resolve
from dudo._agents.names import proper_name
from dudo._multiplayer.advice import TableAdvice
from dudo._multiplayer.players import Name
from dudo._play.table_player import table_advice, table_chances
from dudo.games._internal import (
    MAX_DICE,
    Call,
    DudoError,
    Move,
    State,
    Table,
    count_dice,
    parse_move,
)

PERSON = 0
PLACES = "first", "second", "third", "fourth", "fifth", "sixth"


class LiveTable:
    """`record` is the round being played. Until it is over, show only the person's hand."""

    def __init__(self, start: Table, opponents: Sequence[Name], seed: int | None = None) -> None:
        """`opponents` are players 1 and up: each a built-in player's name, or None for the bot."""
        if len(opponents) != start.round.seats - 1:
            raise DudoError(
                f"a table of {start.round.seats} cannot seat {len(opponents)} opponents"
            )
        self.opponents = [None if name is None else proper_name(name) for name in opponents]
        # Two generators, so that the rolls do not depend on how anyone plays.
        self._dice = random.Random(None if seed is None else f"dice {seed}")
        self._choices = random.Random(None if seed is None else f"choices {seed}")
        self.record = State.rolled(start, self._dice)

    def name(self, player: int) -> str:
        if player == PERSON:
            return "You"
        return f"{'Player' if self.opponents[player - 1] else 'Bot'} {player}"

    @property
    def persons_turn(self) -> bool:
        """It includes being asked for a calza, when `record.bidding.out_of_turn` holds."""
        return not self.record.over and self.record.mover == PERSON

    @property
    def place(self) -> int | None:
        """Where the person finished, from 1 for the winner, once they have won or are out."""
        if not self.record.over:
            return None
        left = self.record.next_table.players
        return len(left) + 1 if PERSON not in left else 1 if len(left) == 1 else None

    @property
    def ending(self) -> str | None:
        """The person's `place`, in words."""
        if self.place is None:
            return None
        if self.place == 1:
            return "You win the match."
        return f"You finish {PLACES[self.place - 1]} of {len(self.record.table.dice)}."

    @property
    def outcome(self) -> str:
        """The end of this round, in words."""
        record = self.record
        bid, (player, change, _) = record.bidding.bids[-1], record.outcome
        if record.bidding.call is Call.CALZA:
            verdict = "exact" if record.count == bid.quantity else "not exact"
        else:
            verdict = "true" if record.count >= bid.quantity else "false"
        verb = "lose" if change < 0 else "regain" if change else "keep"
        fate = f"{verb}{'s' * (player != PERSON)} {count_dice(abs(change) or MAX_DICE)}"
        if not record.next_table.dice[player]:
            fate += f", and {'are' if player == PERSON else 'is'} out"
        return f"The count is {record.count}, so {bid} was {verdict}. {self.name(player)} {fate}."

    def play(self, move: str) -> None:
        """The person's move."""
        self._expect_turn()
        self.record = self.record.play(parse_move(self.record.bidding, move))

    def reply(self, resolver: Resolver = resolve) -> tuple[int, Move] | None:
        """Let one opponent move, if it is an opponent's turn. Returns the player and the move."""
        record, player = self.record, self.record.mover
        if record.over or player == PERSON:
            return None
        name = self.opponents[player - 1]
        chances = table_chances(name, record.bidding, record.hand(player), resolver)
        (move,) = self._choices.choices(list(chances), list(chances.values()))
        self.record = record.play(move)
        return player, move

    def hint(self, resolver: Resolver = resolve) -> Advice | TableAdvice:
        """An estimate, unless two players are left and their round has a stored policy."""
        self._expect_turn()
        return table_advice(self.record.bidding, self.record.hand(PERSON), resolver)

    def next_round(self) -> None:
        if self.place or not self.record.over:
            raise DudoError("the match is over" if self.place else "this round is not over")
        self.record = State.rolled(self.record.next_table, self._dice)

    def _expect_turn(self) -> None:
        if not self.persons_turn:
            raise DudoError("the round is over" if self.record.over else "it is not your turn")
