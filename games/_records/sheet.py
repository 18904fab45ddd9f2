"""A spreadsheet's rows as the clauses of a record's lines, by its header."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dudo.games._notation import quoted
from dudo.games._records.grammar import MAX_ROUND_LINE, Clause, MisreadError, Word, clauses_in
from dudo.games._records.title import has_bid

DELIMITERS = "\t;,|"
KNOWN_HEADERS = (
    "name the columns 'hand', 'their dice' or 'their hand', 'opener', and 'bids' or 'bid 1', "
    "'bid 2', … At a table, number the others' columns, as in 'their dice 2'. 'match', 'rules', "
    "'sides' and 'palifico' are read too"
)

_DICE = r"(?:hands?|dice|rolls?|count|dice count)"
_NUMBER = r"(?: (?P<number>[0-9]{1,3}))?"
_THEM = r"(?:their|theirs|them|others?|opponents?|opp|against|vs|his|her|solver|bot)(?:'s)?"
_HEADERS = {
    "mine": rf"(?:my|your|own) {_DICE}|hand|roll|mine|me",
    "theirs": rf"{_THEM}(?: {_DICE})?{_NUMBER}(?: {_DICE})?|(?P<name>\w+)'s {_DICE}",
    "opener": r"opener|opened by|starter|first(?: player| bidder)?|(?:who )?(?:opened|started)",
    "moves": rf"(?:bids?|bidding|moves?|actions?){_NUMBER}",
    "match": r"(?:match|game)(?: no| number| id)?",
    "rules": "rules?|variant",
    "sides": "sides|faces",
    "palifico": "palifico",
    "extra": r"(?:round|rnd)(?: no| number| id)?|no|nr|n|id|index|unnamed [0-9]+|date|day|time|"
    "notes?|comments?|result|winner|loser|won|lost|score|place|venue|matchup",
}


class Column(NamedTuple):
    header: str
    kind: str
    """A key of `_HEADERS`, or `blank` or `unknown`."""
    number: int = 1
    name: str = ""

    @property
    def of_hands(self) -> bool:
        """Or else it may be one of counts."""
        return bool(re.search("(?i)hand|roll", self.header))


def cells_in(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _column(header: str) -> Column:
    words = " ".join(re.findall(r"[^\W\d_]+(?:'s)?|[0-9]+", header))
    for kind, pattern in _HEADERS.items():
        if found := re.fullmatch(pattern, words, re.IGNORECASE):
            parts = found.groupdict()
            return Column(header, kind, int(parts.get("number") or 1), parts.get("name") or "")
    return Column(header, "unknown" if words else "blank")


@dataclass(frozen=True)
class Header:
    delimiter: str
    columns: tuple[Column, ...]

    @classmethod
    def of(cls, line: str) -> "Header":
        """By whichever delimiter gives the most cells."""
        delimiter = max(DELIMITERS, key=lambda each: len(cells_in(line, each)))
        columns = [_column(cell) for cell in cells_in(line, delimiter)]
        for at in range(1, len(columns)):
            if columns[at].kind == "blank" and columns[at - 1].kind == "moves":
                columns[at] = columns[at - 1]  # one heading over many cells
        return cls(delimiter, tuple(columns))

    @property
    def complete(self) -> bool:
        return {"mine", "theirs", "moves"} <= {column.kind for column in self.columns}

    @property
    def doubts(self) -> list[MisreadError]:
        return [
            MisreadError(f"the column {quoted(column.header)} is passed over", index)
            for index, column in enumerate(self.columns)
            if column.kind == "unknown"
        ]


class Row:
    """The position of each of its words is the number of its cell, from 0."""

    def __init__(self, header: Header, cells: Sequence[str]) -> None:
        last, beyond = header.columns[-1], len(cells) - len(header.columns)
        self._columns = [*header.columns, *[last] * beyond]
        if last.kind != "moves" and any(cell.strip() for cell in cells[len(header.columns) :]):
            raise MisreadError(
                "the row has more cells than the header: put quotes around a cell that holds "
                f"{quoted(header.delimiter)}",
                len(header.columns),
            )
        # pandas writes 66.0 in a column that has an empty cell.
        self._cells = [Word(re.sub(r"\.0$", "", cell.strip()), at) for at, cell in enumerate(cells)]

    def cells(self, kind: str) -> list[Word]:
        """Those that are filled, in the order of their headers' numbers."""
        found = [cell for cell in self._cells if cell.text and self._columns[cell.at].kind == kind]
        return sorted(found, key=lambda cell: self._columns[cell.at].number)

    @property
    def holds_round(self) -> bool:
        """Or else it is a title or a setting, or a row that is only numbered."""
        own, moves = self.cells("mine"), self.cells("moves")
        filled = [*own, *self.cells("theirs"), *self.cells("opener"), *moves]
        return (
            len(filled) > 1 and any(re.match(r"\W*[0-9*★?]", cell.text) for cell in own)
        ) or any(has_bid(cell.text) for cell in moves)

    @property
    def holds_totals(self) -> bool:
        labelled = any(re.fullmatch(r"(?i)(totals?|sum):?", cell.text) for cell in self._cells)
        return labelled and not self.cells("moves")

    def clauses(self) -> list[Clause]:
        """Those of its settings and its round."""
        found = [Clause("setting", {"RULES_TEXT": cell}) for cell in self.cells("rules")]
        for cell in self.cells("sides"):
            found += _parsed(Word(f"sides: {cell.text}", cell.at), "line")
        found += [*self._holdings("mine"), *self._holdings("theirs")]
        for cell in self.cells("opener"):
            found += [Clause("opener", each.words) for each in _parsed(cell, "player_cell")]
        for cell in self.cells("palifico"):
            found.append(Clause("palifico", {"PALIFICO": _yes_or_no(cell)}))
        return found + self._moves()

    def _holdings(self, kind: str) -> list[Clause]:
        by_player: dict[tuple[int, str], list[Word]] = {}
        for cell in self.cells(kind):
            column = self._columns[cell.at]
            by_player.setdefault((column.number, column.name.casefold()), []).append(cell)
        if not by_player:
            at = next(at for at, column in enumerate(self._columns) if column.kind == kind)
            raise MisreadError(f"the cell under {quoted(self._columns[at].header)} is empty", at)
        return [clause for cells in by_player.values() for clause in self._holding(cells)]

    def _holding(self, cells: list[Word]) -> list[Clause]:
        """From any of a player's name, count and hand. One cell may also list a whole table."""
        names = [cell for cell in cells if re.fullmatch(r"(?!out$)[^\W\d_]+[^\d]*", cell.text)]
        dice = [cell for cell in cells if cell not in names] or cells
        cell, *counts = sorted(dice, key=lambda cell: not self._columns[cell.at].of_hands)
        size = len(re.findall("[0-9*★]", cell.text))
        for count in counts:
            if count.text != cell.text and not re.fullmatch(f"{size}( dice| die)?", count.text):
                raise MisreadError(
                    f"{quoted(count.text)} does not fit {quoted(cell.text)}", count.at
                )

        column, (first, *further) = self._columns[cell.at], _parsed(cell, "dice_cell")
        mine = column.kind == "mine"
        if further and mine:
            raise MisreadError(f"put only your own hand under {quoted(column.header)}", cell.at)
        words = first.words | {"VS": cell}
        if name := "me" if mine else column.name or (names and names[0].text):
            words |= {"WHO": Word(name, cell.at), "VERB": cell}
        if "HAND" in words and not further and cell.text[0] not in "[(":
            if column.of_hands and (size > 1 or counts):
                words["HAND"] = Word(f"[{words['HAND'].text}]", cell.at)
            elif size == 1 and column.of_hands != mine:  # a line would read it the other way
                words["UNSURE"] = cell
        return [Clause("holding", words), *further]

    def _moves(self) -> list[Clause]:
        cells = self.cells("moves")
        order = sorted(range(len(self._columns)), key=lambda at: self._columns[at].number)
        places = [at for at in order if self._columns[at].kind == "moves"]
        for at, cell in zip(places, cells, strict=False):
            if cell.at != at and not re.fullmatch("(?i)dudo|liar|call|challenge", cell.text):
                raise MisreadError("a move is missing here, before a later one", at)
        clauses = [clause for cell in cells for clause in _parsed(cell, "moves_cell")]
        beside = self._cells[places[-1] + 1 :][:1]
        if beside and self._columns[beside[0].at].kind in ("extra", "unknown"):
            clauses.append(Clause("comment", {"COMMENT": beside[0]}))  # moves may have spilt over
        return clauses


def _parsed(cell: Word, start: str) -> list[Clause]:
    if len(cell.text) > MAX_ROUND_LINE:
        raise MisreadError(f"it is longer than the limit of {MAX_ROUND_LINE:,} characters", cell.at)
    try:
        clauses = clauses_in(cell.text, start)
    except MisreadError as error:
        raise MisreadError(str(error), cell.at) from None
    return [
        Clause(rule, {terminal: Word(word.text, cell.at) for terminal, word in words.items()})
        for rule, words in clauses
    ]


def _yes_or_no(cell: Word) -> Word:
    if re.fullmatch("(?i)y|yes|true|1|x|palifico", cell.text):
        return Word("palifico", cell.at)
    if re.fullmatch("(?i)n|no|false|0|-", cell.text):
        return Word("no palifico", cell.at)
    raise MisreadError(f"cannot read {quoted(cell.text)}: write yes or no", cell.at)
