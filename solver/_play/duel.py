"""A match between a person and the solver or a built-in player, in the terminal or a browser."""

import random

from dudo._advice.advise import Advice, advise_at
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver, resolve
from dudo._agents.names import built_in, proper_name
from dudo._match.chain import rounds_from
from dudo._play.player import SolverAgent, match_policy
from dudo._play.review import Grade, grade_moves
from dudo._policy import store
from dudo.games._internal import (
    DudoError,
    Hand,
    RecordedRound,
    Round,
    State,
    Table,
    count_dice,
    hand_numbers,
    parse_move,
)

PERSON, SOLVER = 0, 1


class Duel:
    def __init__(
        self,
        start: Round,
        opener: int,
        seed: int | None = None,
        opponent: str | None = None,
        solved_in_time: bool = False,
    ) -> None:
        """`opponent` names a built-in player to take the solver's place. Hints do not change.

        Every round must have a policy, unless the caller sees that each is `solved_in_time`.
        """
        self.opponent = None if opponent is None else proper_name(opponent)
        for round in reversed(rounds_from(start)):
            if solved_in_time:
                store.find(round, for_match=True)  # refuses a wrong file now, and not in mid-match
            else:
                store.require(round, for_match=True, remedy=f"match {start}")
        # Two generators, so that the rolls do not depend on how either side plays.
        self._dice = random.Random(None if seed is None else f"dice {seed}")
        self._choices = random.Random(None if seed is None else f"choices {seed}")
        self.record = self._dealt(State.starting(Table.starting(start, opener)))
        self._earlier: tuple[State, ...] = ()

    def _dealt(self, record: State) -> State:
        for dice in record.round.dice:
            faces = (self._dice.randint(1, record.round.sides) for _ in range(dice))
            record = record.deal(tuple(sorted(faces)))
        return record

    def hand(self, player: int) -> Hand:
        return self.record.hand(player)

    @property
    def other(self) -> str:
        """What the person's opponent is called in a sentence, after "the"."""
        return "opponent" if self.opponent else "solver"

    @property
    def moves(self) -> list[tuple[int, str]]:
        """This round's moves, each with its player."""
        return [(player, str(move)) for player, move in self.record.moves]

    @property
    def rounds(self) -> list[RecordedRound]:
        """The match so far, as the person has seen it."""
        return [RecordedRound.of(record) for record in (*self._earlier, self.record)]

    @property
    def winner(self) -> int | None:
        return self.record.next_table.winner if self.record.over else None

    @property
    def outcome(self) -> str:
        """The end of this round, in words."""
        record = self.record
        bid, loser = record.bidding.bids[-1], record.outcome.player
        lost = count_dice(-record.outcome.change)
        verdict = "true" if record.count >= bid.quantity else "false"
        who = "You lose" if loser == PERSON else f"The {self.other} loses"
        return f"The count is {record.count}, so {bid} was {verdict}. {who} {lost}."

    def play(self, move: str) -> None:
        """The person's move."""
        self._expect_turn()
        self.record = self.record.play(parse_move(self.record.bidding, move))

    def reply(self, resolver: Resolver = resolve) -> None:
        """The solver's move, if it has one to make."""
        record = self.record
        if record.over or record.mover != SOLVER:
            return
        agent = (
            built_in(self.opponent, record.round)
            if self.opponent
            else SolverAgent(match_policy(record.round), resolver)
        )
        chances = agent.moves(record.bidding.actions, self._hand_number(SOLVER))
        (action,) = self._choices.choices(list(chances), list(chances.values()))
        self.record = record.play(record.round.moves[action])

    def hint(self, resolver: Resolver = resolve) -> Advice:
        self._expect_turn()
        position = Position(match_policy(self.record.round), self.record.bidding.actions)
        return advise_at(position, self._hand_number(PERSON), resolver)

    def review(self, resolver: Resolver = resolve) -> list[Grade]:
        policy, seat = match_policy(self.record.round), self.record.table.seat(PERSON)
        return grade_moves(
            policy, seat, self._hand_number(PERSON), self.record.bidding.actions, resolver
        )

    def next_round(self) -> None:
        if not self.record.over or self.winner is not None:
            raise DudoError("the match is over" if self.record.over else "this round is not over")
        following = State.starting(self.record.next_table)
        self._earlier, self.record = (*self._earlier, self.record), self._dealt(following)

    def _hand_number(self, player: int) -> int:
        hand = self.hand(player)
        return hand_numbers(len(hand), self.record.round.sides)[hand]

    def _expect_turn(self) -> None:
        if self.record.over or self.record.mover != PERSON:
            raise DudoError("the round is over" if self.record.over else "it is not your turn")
