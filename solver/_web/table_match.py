"""A match at a table of three to six, as the Play page sees it."""

from collections.abc import Sequence

from dudo._advice.resolve import Resolver, resolve
from dudo._multiplayer.players import Name
from dudo._play.table import PERSON, LiveTable
from dudo._web.guards import count_as_resolve
from dudo._web.solving import gap_view, policy_for
from dudo._web.views import View, advice_view, count_in_full, ladder_view, move_view, round_notice
from dudo.games._internal import Call, Move, Table, format_hand


class TableMatch(LiveTable):
    def __init__(self, start: Table, opponents: Sequence[Name], seed: int | None) -> None:
        super().__init__(start, opponents, seed)
        self.at = 0
        """It grows with every move and every deal, so it names the position."""
        self._calls = ["calza"] * start.round.calza + ["pass"] * bool(start.round.asked)
        self._earlier: tuple[str, ...] = ()  # each round in words

    def play(self, move: str) -> None:
        super().play(move)
        self.at += 1

    def reply(self, resolver: Resolver = resolve) -> tuple[int, Move] | None:
        """The opponents move until one does something that the page would show."""
        while made := super().reply(resolver):
            self.at += 1
            if made[1] is not Call.PASS:
                break
        return made

    def next_round(self) -> None:
        """If the round has yet to be solved, it raises and deals nothing."""
        if self.record.over and not self.place and self.record.next_table.round.seats == 2:
            policy_for(self.record.next_table.round, for_match=True)
        earlier = *self._earlier, self._in_words()
        super().next_round()
        self.at, self._earlier = self.at + 1, earlier

    def view(self) -> View:
        """The others' dice appear only once the round is over."""
        record, table = self.record, self.record.table
        view: View = {
            "at": self.at,
            "begun": bool(self._earlier) or any(by == PERSON for by, _ in record.moves),
            "rules": table.rules.name,
            "estimated": table.round.seats > 2,
            "notice": round_notice(table.round),
            "hand": record.hand(PERSON),
            "others": [
                {"name": self.name(player), "dice": table.dice[player]}
                | ({"hand": record.hand(player)} if record.over else {})
                for player in range(1, len(table.dice))
            ],
            "moves": [
                move_view(move) | {"by": _side(by), "name": self.name(by)}
                for by, move in record.moves
            ],
            "turn": None if record.over else _side(record.mover),
            "mover": None if record.over else self.name(record.mover),
            "calls": self._calls,
            "ladder": ladder_view(table.round.ladder),
            "legal": [move_view(move) for move in record.bidding.legal_moves if self.persons_turn],
        }
        if table.round.seats == 2:
            view |= gap_view(table.round, for_match=True)
        return view | ({"showdown": self._showdown()} if record.over else {})

    def _showdown(self) -> View:
        round, face = self.record.round, self.record.bidding.bids[-1].face
        return {
            "counting": [die for die in range(1, round.sides + 1) if round.count((die,), face)],
            "outcome": self._outcome(),
            "ending": self.ending,
        }

    def _outcome(self) -> str:
        record = self.record
        bid, wild_face = record.bidding.bids[-1], record.table.round.wild_face
        count = count_in_full(sum(record.hands, ()), bid.face, wild_face)
        return self.outcome.replace(f"The count is {record.count}", count)

    def _in_words(self) -> str:
        """This round, as far as the person has seen it."""
        record = self.record
        seen = sorted(record.table.players) if record.over else [PERSON]
        hands = (f"{self.name(each)} had {format_hand(record.hand(each))}." for each in seen)
        moves = (f"{self.name(by)}: {move}." for by, move in record.moves)
        return " ".join([*hands, *moves, self._outcome() if record.over else "..."])

    def hint_view(self, resolver: Resolver) -> View:
        if self.record.round.seats > 2:
            count_as_resolve(resolver)
        return advice_view(self.record.bidding.legal_moves, self.hint(resolver))

    def review_view(self, resolver: Resolver) -> View:
        return {"moves": []}  # there is no proved strategy to grade by

    def summary_view(self, resolver: Resolver) -> View:
        return {"rounds": len(self._earlier) + 1, "ending": self.ending}

    def record_text(self) -> str:
        rounds = enumerate([*self._earlier, self._in_words()], start=1)
        title = f"A table of {len(self.record.table.dice)}, under {self.record.table.rules.name}."
        lines = [title, *(f"{number}. {words}" for number, words in rounds), self.ending]
        return "".join(f"{line}\n" for line in lines if line)


def _side(player: int) -> str:
    return "you" if player == PERSON else "solver"
