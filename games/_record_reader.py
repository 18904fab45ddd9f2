"""Reading a record of whole matches (docs/records.md)."""

import re
from pathlib import Path

from dudo.games._dice import MAX_DICE, DudoError, checked_sides
from dudo.games._legal import played_in_turn
from dudo.games._match_record import DEFAULT_VARIANT, ME, MatchRecord, RecordedRound
from dudo.games._notation import count_dice, names_rules, parse_rules, plain
from dudo.games._record_line import EXAMPLE, Line, has_bid, read_line
from dudo.games._round import Call, Round

MAX_RECORD = 1_000_000  # characters
MAX_ROUND_LINE = 1_000  # characters, without the comment

_COMMENT = re.compile(r"(?:#|//).*")
_NUMBERING = re.compile(
    r"(?:round|rnd|rd|r)\.?\s*#?\d+\b[.):]?(?:\s*\(\dv\d\))?"  # Round 1 (5v5)
    r"|\(?\d+(?:\)|[.:]\s)|[-•]\s"
    r"|#\d\d?(?:[.):]\s|\s+(?=\d\d|[a-uw-z]))"  # #1, unless a commented-out hand might start so
)
_NUMBER_COLUMN = re.compile(r'1[\s,;|]+"?\d\d+\W+(?:vs?\W+)?\d+\b(?!\s*[x*-])')
_RULES = re.compile(r"rules?\b\s*[:=,;]?\s*(.*)|(.*) rules")
_SIDES = re.compile(r"(?:^|[\s,;]+)(?:sides\W*(\w+)|(\d+)[\s-]side[sd](?: dice)?)[\s,;]*")
_NEW_MATCH = re.compile(r"\W*(?:(?:new|next|first|second|third)\s+)?(?:re)?(?:match|game)\b")
_ABOUT_RULES = re.compile(
    r"\b(?:rules|bluff|wilds?|ace.bids|openspiel|open.ones|ones.(?:lowest|before)|face.first)\b"
)
_YEAR = re.compile(r"\b20\d\d\b")


def read_record(path: Path, rules: str | None = None, sides: int | None = None) -> MatchRecord:
    """`rules` and `sides` are for a record that names none. It may not name others."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_RECORD + 1)
    return parse_record(text, rules, sides, str(path))


def parse_record(
    text: str, rules: str | None = None, sides: int | None = None, name: str = "the record"
) -> MatchRecord:
    if len(text) > MAX_RECORD:
        raise DudoError(f"{name} is too long: the limit is {MAX_RECORD:,} characters")
    if "\0" in text:
        raise DudoError(f"{name} is not plain text: save it as UTF-8")
    reader, doubts = _Reader(rules, sides), []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        try:
            doubts += [f"{name}, line {number}: {doubt}" for doubt in reader.read(line)]
        except DudoError as error:
            raise DudoError(f"{name}, line {number}: {error}") from None
    if not reader.matches:
        raise DudoError(f"{name} holds no rounds: write one a line, as in '{EXAMPLE}'")
    return MatchRecord(
        tuple(map(tuple, reader.matches)), (reader.rules, reader.sides), tuple(doubts)
    )


class _Reader:
    def __init__(self, rules: str | None, sides: int | None) -> None:
        self._asked_rules = None if rules is None else parse_rules(rules).for_two
        self._asked_sides = None if sides is None else checked_sides(sides)
        self.rules = self._asked_rules or DEFAULT_VARIANT[0]
        self.sides = self._asked_sides or DEFAULT_VARIANT[1]
        self._previous: RecordedRound | None = None  # in this match
        self._number_column = False
        self.matches: list[list[RecordedRound]] = []

    def read(self, line: str) -> list[str]:
        """Take in one line, and return any doubts about it."""
        text = plain(line).strip(',;|" \t')
        if numbered := _NUMBERING.match(text):
            text = text[numbered.end() :]
        elif re.match(r"#[^\s#]", text) and has_bid(text):  # as #1, or a spreadsheet's #N/A
            return ["it is passed over as a comment. If it is a round, remove the #"]
        text = _COMMENT.sub("", text).strip()
        if len(text) > MAX_ROUND_LINE:
            raise DudoError(f"it is longer than the limit of {MAX_ROUND_LINE:,} characters")
        if not has_bid(text):
            if self._read_setting(text):
                return []
            if self._read_heading(text):
                doubt = "it is passed over as a title. To name the rules, write 'rules: NAME'"
                return [doubt] if _ABOUT_RULES.search(text) else []
        if not self.matches:
            self._number_column = not numbered and bool(_NUMBER_COLUMN.match(text))
        if self._number_column:
            text = re.sub(r"^\d+[\s,;|]+", "", text)
        return self._add(read_line(text, self.sides, self.rules.wild_face(self.sides)))

    def _read_setting(self, text: str) -> bool:
        before = self.rules, self.sides
        if sides := _SIDES.search(text):
            number = sides[1] or sides[2]
            if not number.isdecimal():
                raise DudoError("give the sides as a number, as in 'sides: 4'")
            self.sides = checked_sides(int(number))
            text = _SIDES.sub("", text)
        if rules := _RULES.fullmatch(f"rules {text}" if names_rules(text) else text):
            self.rules = parse_rules((rules[1] or rules[2] or "").strip('"')).for_two
        if self._asked_rules not in (None, self.rules):
            raise DudoError(f"the rules are {self.rules.name}, not those asked for: leave them out")
        if self._asked_sides not in (None, self.sides):
            raise DudoError(f"there are {self.sides} sides, not those asked for: leave them out")
        if (self.rules, self.sides) != before:
            self._previous = None
        return bool(sides or rules)

    def _read_heading(self, text: str) -> bool:
        """Whether a line with no bid is a title, rather than a round with its bids mistyped."""
        if _NEW_MATCH.match(text):
            self._previous = None
            return True
        numbers = re.findall(r"\d+", text)
        return bool(_YEAR.search(text)) or (len(numbers) < 2 and len("".join(numbers)) < 3)

    def _add(self, line: Line) -> list[str]:
        sequels = self._previous.sequels() if self._previous else set()
        own = len(line.hand)
        other = self._other_dice(line, sequels)
        openers = {opener for *dice, opener in sequels if dice == [own, other]}
        opener = line.opener
        if opener is None:
            if len(openers) != 1:
                raise DudoError("say who opened, me or them: no earlier line settles it")
            (opener,) = openers
        for dice in own, other:
            if not 1 <= dice <= MAX_DICE:
                raise DudoError(f"a player has 1 to {MAX_DICE} dice, not {dice}")

        round = Round(self.rules, (own, other) if opener == ME else (other, own), self.sides)
        round = round.with_dice(*round.dice)  # shares its ladder with the like rounds
        ended = line.moves[-1:] == [Call.DUDO]
        if not line.moves and not line.unfinished:
            raise DudoError(f"the bids are missing: write as in '{EXAMPLE}'")
        moves = line.moves if ended or line.unfinished else [*line.moves, Call.DUDO]
        actions = played_in_turn(round, moves).actions
        seen = None if other == line.other_dice else line.other_hand
        recorded = RecordedRound(round, opener, line.hand, seen, tuple(actions))

        doubts = []
        if not sequels or (not openers and any(0 in sequel[:2] for sequel in sequels)):
            self.matches.append([])
        elif not openers:
            expected = " or ".join(
                sorted({f"{mine} against {theirs}" for mine, theirs, _ in sequels})
            )
            doubts.append(
                f"{count_dice(own)} against {other} does not follow from the round before, which "
                f"leaves {expected}. It is read as written"
            )
        elif opener not in openers:
            who = "they" if opener == ME else "you"
            doubts.append(f"by the round before, {who} should open. It is read as written")
        self.matches[-1].append(recorded)
        self._previous = recorded
        return doubts

    def _other_dice(self, line: Line, sequels: set[tuple[int, int, int]]) -> int:
        """A bare digit is a count, unless the round before shows that it is their last die."""
        if line.other_dice is None:
            return len(line.other_hand or ())
        following = {theirs for mine, theirs, _ in sequels if mine == len(line.hand)}
        if line.other_hand is None or line.other_dice in following or 1 not in following:
            return line.other_dice
        if self._previous and (self._previous.other_hand or self._previous.other_dice == 1):
            return 1
        digit = line.other_dice
        raise DudoError(
            f"{digit} may be their count or their last die: write '{digit} dice' or '[{digit}]'"
        )
