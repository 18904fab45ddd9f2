"""A live match between a person and one to five others, in the terminal or a browser.

Against the computer, the session rolls the dice and makes the others' moves. At a real table it
only follows: the person enters their own hand, everyone's bids, and how each round ended.
"""

import random
import secrets
from dataclasses import replace

from dudo._advice.advice import Advice
from dudo._advice.resolve import Resolver, resolve
from dudo._agents.names import proper_name
from dudo._play.endings import Ending, ended
from dudo._play.seat import advice_for, chances_for
from dudo.games._internal import (
    Bid,
    Bidding,
    DudoError,
    Hand,
    Move,
    Outcome,
    State,
    Table,
    count_dice,
    parse_bidding,
    parse_move,
)

PERSON = 0


class Computer:
    """Rolls for everyone, and moves for the others. Its seed and the moves fix a whole match."""

    def __init__(self, seed: int | None = None, opponent: str | None = None) -> None:
        """`opponent` names a built-in player to take the solver's place."""
        self.opponent = None if opponent is None else proper_name(opponent)
        self._seed = secrets.randbits(64) if seed is None else seed
        self._dice = random.Random(f"dice {self._seed}")

    def roll(self, table: Table) -> State:
        state = State.starting(table)
        for dice in table.round.dice:
            faces = (self._dice.randint(1, table.sides) for _ in range(dice))
            state = state.deal(tuple(sorted(faces)))
        return state

    def move(self, state: State, number: int, resolver: Resolver) -> Move:
        """The mover's move in the round of that number."""
        bidding = state.bidding
        chances = chances_for(bidding, state.hand(state.mover), self.opponent, resolver)
        # Each turn has a generator of its own, so that a replayed match goes on as it would have.
        rng = random.Random(f"choice {self._seed} {number} {len(bidding.bids)} {bidding.passes}")
        return rng.choices(list(chances), list(chances.values()))[0]


class Session:
    """The person is player 0. With no `computer`, the match is at a real table."""

    def __init__(self, start: Table, computer: Computer | None) -> None:
        self.computer = computer
        self._rounds = [self._begun(start)]
        self.outcomes: list[Outcome] = []
        """One for each round that has ended."""

    def _begun(self, table: Table) -> State:
        return self.computer.roll(table) if self.computer else State.starting(table)

    @property
    def opponent(self) -> str | None:
        return self.computer.opponent if self.computer else None

    @property
    def state(self) -> State:
        """The latest round, as the person has seen it."""
        return self._rounds[-1].seen_by(PERSON)

    @property
    def rounds(self) -> list[State]:
        """The match so far, as the person has seen it."""
        return [state.seen_by(PERSON) for state in self._rounds]

    @property
    def round_over(self) -> bool:
        return len(self.outcomes) == len(self._rounds)

    @property
    def table(self) -> Table:
        """Everyone's dice now, which is after the round if that is over."""
        table = self._rounds[-1].table
        return table.after(self.outcomes[-1]) if self.round_over else table

    @property
    def place(self) -> int | None:
        """Where the person finished, from 1 for the winner, once they have won or are out."""
        if PERSON not in self.table.players:
            return len(self.table.players) + 1
        return 1 if self.table.winner == PERSON else None

    @property
    def reply_due(self) -> bool:
        return bool(self.computer) and not self.round_over and self.state.mover != PERSON

    @property
    def turn(self) -> Bidding | None:
        """The position in which the person may move now, if only by a calza out of turn."""
        if self.round_over or self.reply_due:
            return None
        return self.state.bidding.asking(self.table.seat(PERSON))

    @property
    def awaited(self) -> Bidding:
        """The position that `play` adds to. At a real table, nobody is asked for a calza."""
        return self.state.bidding if self.computer else self.state.bidding.in_turn

    def play(self, text: str) -> None:
        """Make a move for the player whose move is `awaited`."""
        self._expect_open_round()
        move = parse_move(self.awaited, text)
        if not (self.computer or isinstance(move, Bid)):
            raise DudoError("the others' dice are unknown, so say how the round ended")
        self._make(move)

    def reply(self, resolver: Resolver = resolve) -> Move:
        """Let the computer make one move, and return it."""
        if not (self.computer and self.reply_due):
            raise DudoError("it is not the computer's turn")
        move = self.computer.move(self._rounds[-1], len(self._rounds), resolver)
        self._make(move)
        return move

    def _make(self, move: Move) -> None:
        state = self._rounds[-1] = self._rounds[-1].play(move)
        if state.over:
            self.outcomes.append(state.outcome)

    def hint(self, resolver: Resolver = resolve) -> Advice:
        self._expect_open_round()
        if not (turn := self.turn):
            raise DudoError("it is not your turn")
        if not (hand := self.state.hand(PERSON)):
            raise DudoError("your hand is not known")
        return advice_for(turn, hand, self.opponent, resolver)

    def next_round(self) -> None:
        if self.place or not self.round_over:
            raise DudoError("the match is over" if self.place else "this round is not over")
        self._rounds.append(self._begun(self.table))

    def enter_hand(self, hand: Hand) -> None:
        """At a real table: the person's dice. An empty hand takes them back."""
        self._expect_real_round()
        if hand and len(hand) != self.table.dice[PERSON]:
            raise DudoError(f"you have {count_dice(self.table.dice[PERSON])}, not {len(hand)}")
        self._rounds[-1] = self.state.with_hand(PERSON, hand)

    def end_round(self, ending: Ending) -> None:
        """At a real table: end the round in one of the ways of `endings_at`."""
        self._expect_real_round()
        self._rounds[-1] = ended(self.state, ending)
        self.outcomes.append(ending.outcome)

    def correct(self, table: Table) -> None:
        """At a real table: this round is really at that one. It keeps its bids, or is refused."""
        self._expect_real_round()
        # Whoever is down to one die has had their palifico round, or is having it.
        had = {player for player, dice in enumerate(table.dice) if dice == 1}
        had.update(*(state.table.had_palifico for state in self._rounds[-2:-1]))
        table = replace(table, had_palifico=frozenset(had))
        hand, bids, round = self.state.hand(PERSON), self.state.bidding.bids, table.round
        try:
            parse_bidding(round, map(str, bids))
        except DudoError as error:
            raise DudoError(f"nothing was changed, because of the bids so far: {error}") from None
        state = replace(State.starting(table), bidding=Bidding(round, bids))
        self._rounds[-1] = state.with_hand(PERSON, hand if len(hand) == table.dice[PERSON] else ())

    def _expect_open_round(self) -> None:
        if self.round_over:
            raise DudoError("the match is over" if self.place else "the round is over")

    def _expect_real_round(self) -> None:
        self._expect_open_round()
        if self.computer:
            raise DudoError("that is for a real table: here the computer rolls the dice")
