"""Which player of the match each holding of a line belongs to, and how many dice it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from dudo.games._dice import MAX_DICE
from dudo.games._notation import count_dice
from dudo.games._records.grammar import Clause, MisreadError
from dudo.games._records.holdings import Holding, holdings_in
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

    @cached_property
    def sequels(self) -> list[Table]:
        """The tables that may follow the round before."""
        last = self.last
        if not last or not last.over or self.after_gap:
            return []
        return [last.table.after(outcome) for outcome in last.outcomes]

    @property
    def may_have_ended(self) -> bool:
        """The match, or my part in it."""
        ends = (each.winner is not None or not each.dice[ME] for each in self.sequels)
        return not self.sequels or any(ends)

    def between_matches(self) -> "Context":
        return Context(self.rules, self.sides, self.declared)


class Seating:
    def __init__(self, clauses: Sequence[Clause], context: Context) -> None:
        """`clauses` are those of the line's dice."""
        self.context = context
        self._names = context.names if context.last else context.declared
        self.holdings = holdings_in(clauses, self._names)
        # Those that fit the line. The most dice come first, since a bare digit is first a count.
        self.sequels = sorted(filter(self._fits, context.sequels), key=lambda each: -sum(each.dice))
        self._listed = self._by_name()
        if context.last:
            tables = *self.sequels, *context.sequels, context.last.table
            self._listed = next(filter(None, map(self._listed_at, tables)), None)

    @property
    def names(self) -> tuple[str, ...]:
        """By player."""
        known = self._listed or len(self._names) == len(self.holdings)
        return self._names if known else ("",) * len(self.holdings)

    @property
    def by_player(self) -> dict[int, Holding]:
        return dict(zip(self._listed or range(len(self.holdings)), self.holdings, strict=True))

    def dice(self) -> tuple[int, ...]:
        """By player. Raises if the line does not settle them."""
        held = self.by_player
        dice = tuple(
            self._size(player, held[player]) if player in held else 0
            for player in range(len(self.names))
        )
        if sum(map(bool, dice)) < 2:
            raise MisreadError("a round needs two players who have dice", self.holdings[0].word.at)
        return dice

    def _by_name(self) -> list[int] | None:
        named = [each.who and each.who.number_in(self._names) for each in self.holdings[1:]]
        players = [ME, *(player for player in named if player)]
        return players if len(set(players)) == len(self.holdings) else None

    def _listed_at(self, table: Table) -> list[int] | None:
        """Whose the holdings are, if they sit at this table. Those who are out need no mention."""
        everyone = list(range(len(table.dice)))
        still_in = [player for player in everyone if player == ME or table.dice[player]]
        by_order = (each for each in (everyone, still_in) if len(each) == len(self.holdings))
        return self._by_name() or next(by_order, None)

    def _fits(self, table: Table) -> bool:
        listed = self._listed_at(table)
        if not listed or table.winner is not None or set(table.players) - set(listed):
            return False
        held = zip(listed, self.holdings, strict=True)
        return all(table.dice[player] in holding.sizes for player, holding in held)

    @property
    def starts_another_match(self) -> bool:
        last, sequels = self.context.last, self.context.sequels
        if not last or self.sequels:
            return False
        if not self._listed or (sequels and all(each.winner is not None for each in sequels)):
            return True
        gained = sum(each.sizes[0] for each in self.holdings) - sum(last.table.dice)
        if not sequels:
            return gained > (1 if last.round.calza else 0)
        return gained >= 0 and self.context.may_have_ended

    def _size(self, player: int, holding: Holding) -> int:
        """A bare digit is a count, unless the round before shows that it is their last die."""
        size = self.sequels[0].dice[player] if self.sequels else holding.sizes[0]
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
        last, count = self.context.last, holding.count
        if not (last and self.sequels):
            return holding.unsure and holding.word.text != "1"
        surely_one = last.decided or last.table.dice[player] == 1
        return count is not None and size != count <= MAX_DICE and not surely_one

    def doubts(self) -> list[MisreadError]:
        """In `dudo query`, 5,4 are two players' counts. Raises unless a hand is far likelier."""
        own, other, *further = self.holdings
        one_player = other.who and not other.who.is_like("they|them|theirs?")
        if further or self.sequels or one_player or not other.could_be_a_table:
            return []
        counts = [digit for digit in other.word.text if digit.isdecimal()]
        table = " vs ".join(count_dice(int(count)) for count in counts)
        how = f"write {''.join(counts)} for a hand that you saw, or '{table}' for a table"
        if own.sizes != other.sizes or set(counts) == {str(len(counts))}:
            raise MisreadError(
                f"{other.word.text} could be one hand, or the dice of {len(counts)} players: {how}",
                other.word.at,
            )
        return [MisreadError(f"{other.word.text} is read as one hand: {how}", other.word.at)]
