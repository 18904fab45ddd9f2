"""A line of a record as a state of the game, by replaying it after the round before."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from dudo.games._dice import DudoError
from dudo.games._notation import parse_hand, quoted
from dudo.games._records.grammar import EXAMPLE, Clause, MisreadError, blaming
from dudo.games._records.moves import replayed, with_result
from dudo.games._records.players import Players, Who
from dudo.games._records.seating import Context, Seating
from dudo.games._state import State, Table


class Reading(NamedTuple):
    state: State
    names: tuple[str, ...]
    starts_match: bool
    doubts: list[MisreadError]


def read_round(clauses: Sequence[Clause], context: Context) -> Reading:
    """The state in which these clauses leave a round. Raises unless they have one legal meaning."""
    dice = [clause for clause in clauses if clause.rule in ("both", "holding")]
    seating, doubts = Seating(dice, context), []
    if seating.starts_another_match:
        seating = Seating(dice, context.between_matches())
        if not context.may_have_ended:
            doubt = f"it is read as a new match, since it has {len(seating.holdings)} players"
            doubts.append(MisreadError(doubt, dice[0].at))
    return _Round(clauses, seating, doubts).read()


class _Round:
    def __init__(
        self, clauses: Sequence[Clause], seating: Seating, doubts: list[MisreadError]
    ) -> None:
        self._clauses, self._seating, self._context = clauses, seating, seating.context
        self._doubts = doubts

    def _all(self, *rules: str) -> list[Clause]:
        return [clause for clause in self._clauses if clause.rule in rules]

    def _one(self, rule: str) -> Clause | None:
        found = self._all(rule)
        if len(found) > 1:
            raise MisreadError(f"the {rule} is given twice", found[1].at)
        return found[0] if found else None

    def read(self) -> Reading:
        dice, held = self._seating.dice(), self._seating.by_player
        players = Players(self._seating.names, list(held), dice)
        for player, holding in held.items():
            if holding.who and not players.fits(holding.who, player):
                raise MisreadError(
                    f"by the order of play these dice belong to {players.called(player)}",
                    holding.word.at,
                )
        self._doubts += self._seating.doubts()
        self._check_names_are_plain()

        state = self._dealt(self._table(dice, players))
        if not (moves := self._all("move")):
            raise MisreadError(f"the bids are missing: write as in '{EXAMPLE}'", self._last_dice)
        state = replayed(state, moves, players)
        for result in self._all("result"):
            try:
                state = with_result(state, result, players)
            except DudoError as error:
                self._doubts.append(MisreadError(f"{error}. It is passed over", result.at))
        doubts = players.doubts + self._doubts
        return Reading(state, tuple(players.names), not self._context.last, doubts)

    def _dealt(self, table: Table) -> State:
        state, wild_face = State.starting(table), table.rules.wild_face(table.sides)
        for player, holding in self._seating.by_player.items():
            if holding.hand and holding.count != table.dice[player]:
                with blaming(holding.word):
                    state = state.with_hand(
                        player, parse_hand(holding.hand, table.sides, wild_face)
                    )
        return state

    def _check_names_are_plain(self) -> None:
        """Refuse a name that could go with either the words before it or those after it."""
        moves = self._all("move")
        for before, clause in pairwise(self._clauses):
            ends_in_name = "TAG" in before.words and "SEP" not in before.words
            if ends_in_name and (before.rule, clause.rule) == ("holding", "move"):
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
        sequels = [table for table in self._seating.sequels if table.dice == dice]
        opener = self._opener(dice, players, sequels)
        following = next((table for table in sequels if table.opener == opener), None)
        had_palifico = context.last.table.had_palifico if context.last else frozenset()
        table = Table(context.rules, dice, context.sides, opener, False, had_palifico)
        if self._is_palifico(table, following):
            table = replace(table, palifico=True, had_palifico=had_palifico | {opener})
        if context.sequels and table not in context.sequels:
            self._doubt_table(table, sequels, players)
        return table

    def _is_palifico(self, table: Table, following: Table | None) -> bool:
        if clause := self._one("palifico"):
            word = clause.words["PALIFICO"]
            with blaming(word):
                return replace(table.round, palifico=word.text.lower() == "palifico").palifico
        if not following and table.round.may_be_palifico:
            raise MisreadError(
                "the opener has one die: after the dice, say palifico or no palifico"
            )
        return bool(following and following.palifico)

    def _doubt_table(self, table: Table, sequels: list[Table], players: Players) -> None:
        def counts(each: Table) -> str:
            return " against ".join(map(str, each.dice))

        if not sequels:
            left = " or ".join(sorted(set(map(counts, self._context.sequels))))
            doubt = f"{counts(table)} does not follow from the round before, which leaves {left}"
        elif sequels[0].opener != table.opener:
            doubt = f"by the round before, {players.called(sequels[0].opener)} should open"
        else:
            doubt = f"by the round before, this is {'no' if table.palifico else 'a'} palifico round"
        self._doubts.append(MisreadError(f"{doubt}. It is read as written", self._clauses[0].at))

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
            f"say who opened, as in '{EXAMPLE}': no earlier line settles it", self._last_dice
        )

    @property
    def _last_dice(self) -> int:
        return max(each.word.at for each in self._seating.holdings)
