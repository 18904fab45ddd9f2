"""Reading a record of whole matches, typed or from a spreadsheet (docs/records.md)."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dudo.games._dice import DudoError, checked_sides
from dudo.games._notation import parse_rules, quoted, without_look_alikes
from dudo.games._record import Record, Remark
from dudo.games._record_grammar import (
    EXAMPLE,
    MAX_ROUND_LINE,
    Clause,
    MisreadError,
    blaming,
    clauses_in,
)
from dudo.games._record_players import declared_names
from dudo.games._record_round import Context, read_round
from dudo.games._record_sheet import DELIMITERS, KNOWN_HEADERS, Header, Row
from dudo.games._record_title import (
    check_comment,
    check_stars,
    doubts_of_title,
    has_bid,
    is_title,
)
from dudo.games._rule_sets import RULES, Rules
from dudo.games._state import State

MAX_RECORD = 1_000_000  # characters

_COMMENT = r"(?:(?<!^)(?<![a-zA-Z] )#|#(?![0-9])|//).*"  # but not the # of Round #1
_NEW_MATCH = r"\W*(?:(?:new|next|first|second|third)\s+)?(?:re)?(?:match|game)\b"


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
    matches = _Matches(rules, sides, skip_bad_lines, usual)
    record = _Lines(re.split(r"\r\n?|\n", text), matches, name).read()
    if record.skipped and not skip_bad_lines:
        raise BadLinesError("\n".join(f"{name}, {remark}" for remark in record.skipped))
    if not record.matches and not record.skipped:
        raise DudoError(f"{name} holds no rounds: write one a line, as in '{EXAMPLE}'")
    return record


class _Matches:
    """Takes in the clauses of each line, and keeps the rounds."""

    def __init__(
        self, rules: str | None, sides: int | None, skipping: bool, usual: tuple[Rules, int]
    ) -> None:
        self._asked_rules = None if rules is None else parse_rules(rules)
        self._asked_sides = None if sides is None else checked_sides(sides)
        self._context = Context(self._asked_rules or usual[0], self._asked_sides or usual[1])
        self._skipping = skipping
        self._bad_settings: set[str] = set()
        self.states: list[list[State]] = []
        self.names: list[tuple[str, ...]] = []

    def take(self, clauses: Sequence[Clause]) -> list[MisreadError]:
        """Returns any doubts about the line."""
        rules = {clause.rule for clause in clauses}
        if "heading" in rules:
            self.end_match()
        for clause in clauses:
            if clause.rule == "setting":
                self._set(clause)
        if "players" in rules:
            if not (names := declared_names([each for each in clauses if each.rule == "player"])):
                return doubts_of_title("players")
            self._change(declared=names)
        return self._add(clauses) if rules & {"holding", "both"} else []

    def end_match(self) -> None:
        context = self._context
        self._context = Context(context.rules, context.sides, context.declared)

    def leave_gap(self, text: str) -> None:
        """After a line that could not be read."""
        self._context = replace(self._context, after_gap=True)
        if re.match(_NEW_MATCH, text, re.IGNORECASE):
            self.end_match()
        if is_title(text):  # so it was meant as a setting
            self._bad_settings.add("sides" if re.search("(?i)side|face|dice", text) else "rules")

    def _change(self, **settings: object) -> None:
        changed = replace(self._context, **settings)  # type: ignore[arg-type]
        if changed != self._context:
            self._context = changed
            self.end_match()

    def _set(self, clause: Clause) -> None:
        if word := clause.get("NUMBER", "SIDED"):
            with blaming(word):
                sides = checked_sides(int(re.sub("[^0-9]", "", word.text)))
            if self._asked_sides not in (None, sides):
                problem = f"there are {sides} sides, not those asked for: leave them out"
                raise MisreadError(problem, word.at)
            self._change(sides=sides)
            self._bad_settings.discard("sides")
        elif word := clause.get("RULES_TEXT", "RULE_NAMES"):
            with blaming(word):
                rules = parse_rules(re.sub(r"(?i)\s+rules$", "", word.text))
            if self._asked_rules and self._asked_rules.for_two != rules.for_two:
                raise self._other_rules(rules.name, word.at)
            self._change(rules=rules)
            self._bad_settings.discard("rules")

    def _other_rules(self, name: str, at: int) -> MisreadError:
        return MisreadError(f"the rules are {name}, not those asked for: leave them out", at)

    def _add(self, clauses: Sequence[Clause]) -> list[MisreadError]:
        if self._bad_settings and self._skipping:
            unknown = " and ".join(sorted(self._bad_settings))
            raise MisreadError(f"its {unknown} are unknown, since a setting above is a bad line")
        check_comment(list(clauses))
        state, names, starts_match, doubts = read_round(clauses, self._context)
        if state.round.seats > 2 and self._asked_rules not in (None, state.table.rules):
            raise self._other_rules(state.table.rules.name, 0)
        if starts_match:
            self.states.append([])
            self.names.append(names)
        self.states[-1].append(state)
        self.names[-1] = names
        self._context = replace(self._context, names=names, last=state, after_gap=False)
        return doubts


class _Lines:
    """Tells rounds, settings, titles, headers and rows apart, and notes where each remark is."""

    def __init__(self, lines: list[str], matches: _Matches, name: str) -> None:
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
            with self._remarking(text, None) as doubts:
                doubts += header.doubts
        elif self._header and self._header.delimiter in text and not _stands_alone(text):
            with self._remarking(text, None) as doubts:
                doubts += self._read_row(self._header)
        else:
            with self._remarking(text, line) as doubts:
                doubts += self._read_text(text)

    @contextmanager
    def _remarking(self, text: str, line: str | None) -> Iterator[list[MisreadError]]:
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
            self._matches.leave_gap(text[:MAX_ROUND_LINE])
        self._doubts += map(remark, doubts)

    def _read_text(self, text: str) -> list[MisreadError]:
        bare = re.sub(_COMMENT, "", text.lstrip())
        commented_out = re.match(r"\s*#[^\s#]", text) and has_bid(text[:MAX_ROUND_LINE])
        if len(bare) > MAX_ROUND_LINE and not text.lstrip().startswith("#"):
            raise MisreadError(f"it is longer than the limit of {MAX_ROUND_LINE:,} characters")
        text = text[: 2 * MAX_ROUND_LINE]
        try:
            clauses = clauses_in(text)
        except MisreadError:
            if not is_title(bare[:MAX_ROUND_LINE]):
                check_stars(bare)
                raise
            return self._read_title(bare)
        rules = {clause.rule for clause in clauses}
        if rules & {"holding", "both"}:
            if "move" not in rules and is_title(bare):
                return self._read_title(bare)
            check_stars(bare)
        if commented_out and rules == {"comment"}:  # as #1, or a spreadsheet's #N/A
            return [MisreadError("it is passed over as a comment. If it is a round, remove the #")]
        return self._matches.take(clauses)

    def _read_title(self, text: str) -> list[MisreadError]:
        doubts = doubts_of_title(text)
        if re.match(_NEW_MATCH, text, re.IGNORECASE):
            self._matches.end_match()
        return doubts

    def _header_in(self, text: str) -> Header | None:
        """Raises if the line heads a spreadsheet, but does not say what its columns are."""
        if len(text) > MAX_ROUND_LINE or re.match(r"\s*(?:#\s|//)", text) or has_bid(text):
            return None
        cells = {delimiter: _cells(text, delimiter) for delimiter in DELIMITERS}
        delimiter = max(cells, key=lambda delimiter: len(cells[delimiter]))
        header = Header.of(cells[delimiter], delimiter)
        if header.complete:
            return header
        filled = [cell for cell in cells[delimiter] if cell.strip()]
        if (
            len(filled) > 2
            and ":" not in filled[0]
            and all(re.search(r"[^\W\d]|#", cell) for cell in filled)
        ):
            below = next(
                (line for line in self._lines[self._next :][:9] if has_bid(line[:MAX_ROUND_LINE])),
                "",
            )
            if (
                len(_cells(below, delimiter)) >= len(filled)
                and not _stands_alone(below)
                and is_title(re.sub("[0-9]", "", text))
            ):
                raise DudoError(
                    f"{self._name}, line {self._next}: cannot tell the columns apart in "
                    f"{quoted(text)}: {KNOWN_HEADERS}"
                )
        return None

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


def _cells(text: str, delimiter: str) -> list[str]:
    return next(csv.reader([text[:MAX_ROUND_LINE]], delimiter=delimiter, skipinitialspace=True), [])


def _stands_alone(text: str) -> bool:
    """Whether a line is a comment, or a round in the usual words, even below a header."""
    return bool(re.match(r"(?i)\s*(?:#\s|//|[^,;|\t]*\svs?\s)", text))


def _position_in(line: str, at: int) -> int:
    """Where a line has the character that is at `at` once its look-alikes are replaced."""
    return bisect_right(
        range(len(line)), at, key=lambda end: len(without_look_alikes(line[: end + 1]))
    )
