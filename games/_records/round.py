"""A line of a record as a state of the game, by replaying it after the round before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from dudo.games._dice import MAX_DICE, DudoError
from dudo.games._notation import count_dice, parse_hand, quoted
from dudo.games._records.grammar import EXAMPLE, Clause, MisreadError, blaming
from dudo.games._records.holdings import Holding, holdings_in
from dudo.games._records.moves import replayed, with_result
from dudo.games._records.players import Players, Who
from dudo.games._records.record import ME
from dudo.games._rule_sets import Rules
from dudo.games._state import State, Table


@dataclass(frozen=True)
class Context:
    """What the lines above say of a round."""

    rules: Rules
    sides: int
    declared: tuple[str, ...] = ()
    """The names of a `players:` line, by player."""
    names: tuple[str, ...] = ()
    """Those of this match so far."""
    last: State | None = None
    """The last round of this match that could be read."""
    after_gap: bool = False
    """Whether a line since then could not."""

    @property
    def sequels(self) -> list[Table]:
        """The tables that may follow the round before."""
        last = self.last
        if not last or not last.over or self.after_gap:
            return []
        return [last.table.after(outcome) for outcome in last.outcomes]


class Reading(NamedTuple):
    state: State
    names: tuple[str, ...]
    starts_match: bool
    doubts: list[MisreadError]


def read_round(clauses: Sequence[Clause], context: Context) -> Reading:
    """The state in which these clauses leave a round. Raises unless they have one legal meaning."""
    reading = _Round(clauses, context)
    if reading.starts_another_match():
        reading = _Round(clauses, Context(context.rules, context.sides, context.declared))
    return reading.read()


class _Round:
    def __init__(self, clauses: Sequence[Clause], context: Context) -> None:
        self._clauses, self._context = clauses, context
        self._names = context.names if context.last else context.declared
        self._holdings = holdings_in(self._all("both", "holding"), self._names)
        self._sequels = [table for table in context.sequels if self._fits(table)]
        self._sequels.sort(key=lambda table: -sum(table.dice))  # a bare digit is first a count
        self._doubts: list[MisreadError] = []

    def _all(self, *rules: str) -> list[Clause]:
        return [clause for clause in self._clauses if clause.rule in rules]

    def _one(self, rule: str) -> Clause | None:
        found = self._all(rule)
        if len(found) > 1:
            raise MisreadError(f"the {rule} is given twice", found[1].at)
        return found[0] if found else None

    def _by_name(self) -> list[int] | None:
        named = [each.who and each.who.number_in(self._names) for each in self._holdings[1:]]
        players = [ME, *(player for player in named if player)]
        return players if len(set(players)) == len(self._holdings) else None

    def _listed_at(self, table: Table) -> list[int] | None:
        """Whose the holdings are, if they sit at this table. Those who are out need no mention."""
        everyone = list(range(len(table.dice)))
        still_in = [player for player in everyone if player == ME or table.dice[player]]
        by_order = (each for each in (everyone, still_in) if len(each) == len(self._holdings))
        return self._by_name() or next(by_order, None)

    def _fits(self, table: Table) -> bool:
        listed = self._listed_at(table)
        if not listed or table.winner is not None or set(table.players) - set(listed):
            return False
        held = zip(listed, self._holdings, strict=True)
        return all(table.dice[player] in holding.sizes for player, holding in held)

    def _listed_in_match(self) -> list[int] | None:
        assert self._context.last
        tables = *self._sequels, *self._context.sequels, self._context.last.table
        return next(filter(None, map(self._listed_at, tables)), None)

    def starts_another_match(self) -> bool:
        last, sequels = self._context.last, self._context.sequels
        if not last or self._sequels:
            return False
        if not self._listed_in_match():
            return True
        gained = sum(each.sizes[0] for each in self._holdings) - sum(last.table.dice)
        if not sequels:
            return gained > (1 if last.round.calza else 0)
        if all(table.winner is not None for table in sequels):
            return True
        return gained >= 0 and any(each.winner is not None or not each.dice[ME] for each in sequels)

    def read(self) -> Reading:
        context, holdings = self._context, self._holdings
        listed = self._listed_in_match() if context.last else self._by_name()
        names = (
            self._names if listed or len(self._names) == len(holdings) else ("",) * len(holdings)
        )
        held = dict(zip(listed or range(len(holdings)), holdings, strict=True))
        dice = tuple(self._size(player, held.get(player)) for player in range(len(names)))
        if sum(map(bool, dice)) < 2:
            raise MisreadError("a round needs two players who have dice", holdings[0].word.at)
        players = Players(names, list(held), dice)
        for player, holding in held.items():
            if holding.who and not players.fits(holding.who, player):
                raise MisreadError(
                    f"by the order of play these dice belong to {players.called(player)}",
                    holding.word.at,
                )
        self._check_not_a_table()
        self._check_names_are_plain()

        state = State.starting(self._table(dice, players))
        for player, holding in held.items():
            if holding.hand and holding.count != dice[player]:
                with blaming(holding.word):
                    hand = parse_hand(holding.hand, context.sides, self._wild_face)
                state = state.with_hand(player, hand)
        if not (moves := self._all("move")):
            raise MisreadError(f"the bids are missing: write as in '{EXAMPLE}'", self._end_of_dice)
        state = replayed(state, moves, players)
        for result in self._all("result"):
            try:
                state = with_result(state, result, players)
            except DudoError as error:
                self._doubts.append(MisreadError(f"{error}. It is passed over", result.at))
        return Reading(state, tuple(players.names), not context.last, players.doubts + self._doubts)

    @property
    def _wild_face(self) -> int | None:
        return self._context.rules.wild_face(self._context.sides)

    def _size(self, player: int, holding: Holding | None) -> int:
        """A bare digit is a count, unless the round before shows that it is their last die."""
        if not holding:
            return 0
        size = self._sequels[0].dice[player] if self._sequels else holding.sizes[0]
        if self._could_be_either(player, holding, size):
            digit = holding.word.text
            raise MisreadError(
                f"{digit} may be a count or a last die: write '{digit} dice' or '[{digit}]'",
                holding.word.at,
            )
        if size > MAX_DICE:
            one_die = f". Write a single die as [{size}]" if len(holding.sizes) > 1 else ""
            raise MisreadError(
                f"a player has 1 to {MAX_DICE} dice, not {size}{one_die}", holding.word.at
            )
        return size

    def _could_be_either(self, player: int, holding: Holding, size: int) -> bool:
        last, count = self._context.last, holding.count
        if not (last and self._sequels):
            return holding.unsure and holding.word.text != "1"
        surely_one = last.decided or last.table.dice[player] == 1
        return count is not None and size != count <= MAX_DICE and not surely_one

    def _check_not_a_table(self) -> None:
        """In `dudo query`, 5,4 are the counts of two players. In a record they are a hand."""
        own, other, *further = self._holdings
        one_player = other.who and not other.who.is_like("they|them|theirs?")
        if further or self._sequels or one_player or not other.could_be_a_table:
            return
        counts = [digit for digit in other.word.text if digit.isdecimal()]
        table = " vs ".join(count_dice(int(count)) for count in counts)
        how = f"write {''.join(counts)} for a hand that you saw, or '{table}' for a table"
        if own.sizes != other.sizes or set(counts) == {str(len(counts))}:
            raise MisreadError(
                f"{other.word.text} could be one hand, or the dice of {len(counts)} players: {how}",
                other.word.at,
            )
        self._doubts.append(
            MisreadError(f"{other.word.text} is read as one hand: {how}", other.word.at)
        )

    def _check_names_are_plain(self) -> None:
        """Refuse a name that could go with either the words before it or those after it."""
        moves = self._all("move")
        for before, clause in pairwise(self._clauses):
            between = (
                before.rule == "holding" and "TAG" in before.words and "SEP" not in before.words
            )
            if between and clause.rule == "move":
                raise MisreadError("put a colon between the dice and the moves", clause.at)
        if moves and not self._all("opener") and not Who.of(moves[0]):
            for clause in moves:
                if "WHO_SEP" in clause.words and ":" not in clause.words["WHO_SEP"].text:
                    raise MisreadError(
                        "whose move is it? Put a name before its move, or in brackets after it",
                        clause.at,
                    )

    def _table(self, dice: tuple[int, ...], players: Players) -> Table:
        context = self._context
        sequels = [table for table in self._sequels if table.dice == dice]
        opener = self._opener(dice, players, sequels)
        following = next((table for table in sequels if table.opener == opener), None)
        had_palifico = context.last.table.had_palifico if context.last else frozenset()
        table = Table(context.rules, dice, context.sides, opener, False, had_palifico)
        if stated := self._one("palifico"):
            palifico = not stated.words["PALIFICO"].text.lower().startswith("no")
        elif not following and table.round.may_be_palifico:
            raise MisreadError(
                "the opener has one die: after the dice, say palifico or no palifico"
            )
        else:
            palifico = bool(following and following.palifico)
        if palifico:
            table = replace(table, palifico=True, had_palifico=had_palifico | {opener})
            with blaming(stated.words["PALIFICO"] if stated else self._holdings[0].word):
                _ = table.round  # refuses a palifico that cannot be
        if context.sequels and table not in context.sequels:
            self._doubt_table(table, sequels, players)
        return table

    def _doubt_table(self, table: Table, sequels: list[Table], players: Players) -> None:
        def counts(each: Table) -> str:
            return " against ".join(map(str, each.dice))

        if not sequels:
            expected = " or ".join(sorted(set(map(counts, self._context.sequels))))
            doubt = (
                f"{counts(table)} does not follow from the round before, which leaves {expected}"
            )
        elif sequels[0].opener != table.opener:
            doubt = f"by the round before, {players.called(sequels[0].opener)} should open"
        else:
            doubt = (
                f"by the round before, this {'is no' if table.palifico else 'is a'} palifico round"
            )
        self._doubts.append(
            MisreadError(f"{doubt}. It is read as written", self._holdings[0].word.at)
        )

    def _opener(self, dice: tuple[int, ...], players: Players, sequels: list[Table]) -> int:
        """As stated, or else by the first name beside a move, or else by the round before."""
        still_in = [player for player, count in enumerate(dice) if count]

        def seated(who: Who, player: int) -> int:
            if not dice[player]:
                raise MisreadError(f"{quoted(who.name)} has no dice in this round", who.word.at)
            return still_in.index(player)

        if (stated := self._one("opener")) and (who := Who.of(stated)):
            return still_in[seated(who, players.require(who))]
        turns = [each for each in self._all("move") if not each.get("CALZA", "PASS")]
        named = [(turn, who) for turn, each in enumerate(turns) if (who := Who.of(each))]
        for turn, who in named:
            if (player := players.known(who)) is not None:
                return still_in[(seated(who, player) - turn) % len(still_in)]
        if len({table.opener for table in sequels}) == 1:
            return sequels[0].opener
        if named:
            players.require(named[0][1])
        raise MisreadError(
            f"say who opened, as in '{EXAMPLE}': no earlier line settles it", self._end_of_dice
        )

    @property
    def _end_of_dice(self) -> int:
        return max(each.word.at for each in self._holdings)
