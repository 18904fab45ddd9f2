"""Reading a record of whole matches, typed or from a spreadsheet (docs/records.md)."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dudo.games._dice import DudoError
from dudo.games._notation import quoted, without_look_alikes
from dudo.games._records.grammar import (
    EXAMPLE,
    MAX_ROUND_LINE,
    MisreadError,
    clauses_in,
)
from dudo.games._records.matches import Matches
from dudo.games._records.record import Record, Remark
from dudo.games._records.sheet import DELIMITERS, KNOWN_HEADERS, Header, Row, cells_in
from dudo.games._records.title import (
    NEW_MATCH,
    check_stars,
    doubts_of_title,
    has_bid,
    is_title,
)
from dudo.games._rule_sets import RULES, Rules

MAX_RECORD = 1_000_000  # characters

_LABEL = r"#|[^\d:=]*[^\W\d][^\d:=]*[0-9]{0,2}"  # of a column, as in bid 1
_COMMENT = r"(?:(?<!^)(?<![a-zA-Z] )#|#(?![0-9])|//).*"  # but not the # of Round #1


class BadLinesError(DudoError):
    """Its message has a line for each bad line of a record."""

    def __str__(self) -> str:
        return str(self.args[0])


def read_record(
    path: Path, rules: str | None = None, sides: int | None = None, skip_bad_lines: bool = False
) -> Record:
    """`parse_record`, for a file."""
    with path.open("rb") as file:
        content = file.read(4 * MAX_RECORD + 4)  # a character has up to four bytes
    return parse_record(content, rules, sides, str(path), skip_bad_lines)


def parse_record(
    content: str | bytes,
    rules: str | None = None,
    sides: int | None = None,
    name: str = "the record",
    skip_bad_lines: bool = False,
    usual: tuple[Rules, int] = (RULES["perudo"], 6),
) -> Record:
    """The matches in a text, which messages call `name`.

    `rules` and `sides` are for a record that names none. It may not name others, as it may in
    place of the `usual` ones. Bad lines raise one error that lists them all, unless they are to be
    skipped: then there may be no round left.
    """
    text = content.decode("utf-8-sig", errors="replace") if isinstance(content, bytes) else content
    if "\0" in text:
        raise DudoError(f"{name} is not plain text: save it as UTF-8 text or CSV")
    if len(text) > MAX_RECORD:
        raise DudoError(f"{name} is too long: the limit is {MAX_RECORD:,} characters")
    matches = Matches(rules, sides, skip_bad_lines, usual)
    record = _Lines(re.split(r"\r\n?|\n", text), matches, name).read()
    if record.skipped and not skip_bad_lines:
        raise BadLinesError("\n".join(f"{name}, {remark}" for remark in record.skipped))
    if not record.matches and not record.skipped:
        raise DudoError(f"{name} holds no rounds: write one a line, as in '{EXAMPLE}'")
    return record


class _Lines:
    """Tells rounds, settings, titles, headers and rows apart, and notes where each remark is."""

    def __init__(self, lines: list[str], matches: Matches, name: str) -> None:
        self._lines, self._matches, self._name = lines, matches, name
        self._next = 0  # the index of the first line that has not been read
        self._header: Header | None = None
        self._match_cell = ""
        self._doubts: list[Remark] = []
        self._skipped: list[Remark] = []

    def read(self) -> Record:
        while self._next < len(self._lines):
            line = self._lines[self._next]
            self._next += 1
            if line.strip(f' "{DELIMITERS}'):
                self._read(line)
        matches, doubts, skipped = self._matches, tuple(self._doubts), tuple(self._skipped)
        return Record(tuple(map(tuple, matches.states)), tuple(matches.names), doubts, skipped)

    def _read(self, line: str) -> None:
        text = without_look_alikes(line)
        if header := self._header_in(text):
            self._header = header
            with self._remarking(None) as doubts:
                doubts += header.doubts
        elif self._header and self._header.delimiter in text and not _stands_alone(text):
            with self._remarking(None) as doubts:
                doubts += self._read_row(self._header)
        else:
            with self._remarking(line) as doubts:
                doubts += self._read_text(text)

    @contextmanager
    def _remarking(self, line: str | None) -> Iterator[list[MisreadError]]:
        """Note the block's doubts or its error. With no `line`, their positions are cells."""
        number = self._next

        def remark(error: MisreadError) -> Remark:
            at = error.at if line is None else _position_in(line, error.at)
            return Remark(number, at + 1, str(error))

        doubts: list[MisreadError] = []
        try:
            yield doubts
        except MisreadError as error:
            self._skipped.append(remark(error))
            self._matches.leave_gap(error)
        self._doubts += map(remark, doubts)

    def _read_text(self, text: str) -> list[MisreadError]:
        bare = re.sub(_COMMENT, "", text.lstrip())
        commented_out = re.match(r"\s*#[^\s#]", text) and has_bid(text[:MAX_ROUND_LINE])
        if len(bare) > MAX_ROUND_LINE and not text.lstrip().startswith("#"):
            raise MisreadError(f"it is longer than the limit of {MAX_ROUND_LINE:,} characters")
        text, bare = text[: 2 * MAX_ROUND_LINE], bare[:MAX_ROUND_LINE]
        if re.match(NEW_MATCH, text):  # even if the rest of the line is bad
            self._matches.end_match()
        try:
            clauses = clauses_in(text)
        except MisreadError:
            if not is_title(bare):
                check_stars(bare)
                raise
            return doubts_of_title(bare)
        rules = {clause.rule for clause in clauses}
        if rules & {"holding", "both"}:
            if "move" not in rules and is_title(bare):
                return doubts_of_title(bare)
            check_stars(bare)
        if commented_out and rules == {"comment"}:  # as #1, or a spreadsheet's #N/A
            return [MisreadError("it is passed over as a comment. If it is a round, remove the #")]
        return self._matches.take(clauses)

    def _header_in(self, text: str) -> Header | None:
        """Raises if the line heads a spreadsheet, but does not say what its columns are."""
        if len(text) > MAX_ROUND_LINE or re.match(r"\s*(?:#\s|//)", text) or has_bid(text):
            return None
        header = Header.of(text)
        if not header.complete and self._heads_rows(header):
            raise DudoError(
                f"{self._name}, line {self._next}: cannot tell the columns apart in "
                f"{quoted(text)}: {KNOWN_HEADERS}"
            )
        return header if header.complete else None

    def _heads_rows(self, header: Header) -> bool:
        """Whether these are labels, with as many cells in the next line that has a bid."""
        labels = [column.header for column in header.columns if column.header.strip()]
        if len(labels) < 3 or not all(re.fullmatch(_LABEL, label.strip()) for label in labels):
            return False
        below = (line[:MAX_ROUND_LINE] for line in self._lines[self._next : self._next + 9])
        row = next(filter(has_bid, below), "")
        return len(cells_in(row, header.delimiter)) >= len(labels) and not _stands_alone(row)

    def _read_row(self, header: Header) -> list[MisreadError]:
        first = self._next - 1
        below = (
            without_look_alikes(self._lines[at]) + "\n" for at in range(first, len(self._lines))
        )
        reader = csv.reader(below, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [" ".join(cell.split()) for cell in next(reader)]
        except csv.Error as error:
            raise MisreadError(f"cannot read the row, so check its quotes: {error}") from None
        self._next = first + reader.line_num
        row = Row(header, cells)
        if row.holds_totals:
            return []
        if not row.holds_round:
            try:
                return self._read_text(" ".join(filter(None, cells)))
            except MisreadError as error:
                raise MisreadError(str(error), [*map(bool, cells), True].index(True)) from None
        for cell in row.cells("match"):
            if cell.text != self._match_cell:
                self._matches.end_match()
            self._match_cell = cell.text
        return self._matches.take(row.clauses())


def _stands_alone(text: str) -> bool:
    """Whether a line is a comment, or a round in the usual words, even below a header."""
    return bool(re.match(r"(?i)\s*(?:#\s|//|[^,;|\t]*\svs?\s)", text))


def _position_in(line: str, at: int) -> int:
    """Where a line has the character that is at `at` once its look-alikes are replaced."""
    return bisect_right(
        range(len(line)), at, key=lambda end: len(without_look_alikes(line[: end + 1]))
    )
