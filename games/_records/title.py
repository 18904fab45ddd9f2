"""Telling the text of a record that may be passed over from text that may not."""

import re
from collections.abc import Sequence

from dudo.games._notation import BID, CALLS, quoted
from dudo.games._records.grammar import Clause, MisreadError, clauses_in
from dudo.games._records.players import ABOUT_RULES, PRONOUNS

NEW_MATCH = r"(?i)\W*(?:(?:new|next|first|second|third)\s+)?(?:re)?(?:match|game)\b"

_DATE_OR_SCORE = r"[0-9]{1,4}(?:\s?[-/.:v]\s?[0-9]{1,4})+"
_YEAR = r"\b20[0-9][0-9]\b"
_EXPLAINS_NUMBERS = (
    rf"(?i){_YEAR}|\bscores?\b|[0-9] of [0-9]|[0-9] ?[ap]m\b|"
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b"
)
_DICE = (
    r"(?i)[0-9*★\])?]\s+(?:vs?|versus|against)\b\W*(?:[0-9*★?]|$)|[0-9]{2}\s*vs?\s*[0-9]|"
    r"[0-9].*[0-9] dic?e\b"
)
_WORD_OF_A_ROUND = rf"(?i){PRONOUNS}|{'|'.join(CALLS.values())}|vs?|opened|had|bid"
_SETTINGS = {  # how a line shows that it was meant as one
    "players": r"(?:me\s*[:=]|i am|i'm)\s*[^\W\d]+\W*$",
    "sides": r".{0,12}\b(?:sides|faces|dice)\s*[:=]|.*(?:\bsided\b|\bd[2-9]\b)",
    "rules": rf".{{0,12}}{ABOUT_RULES}\s*[:=]|(?:[^:=]*[:=]\W*)?(?:no.)?{ABOUT_RULES}\W*$",
}
_HOW_TO_SET = "'rules: bluff', 'sides: 4' or 'players: Ann (me), Bob'"


def has_bid(text: str) -> bool:
    """Whether it holds a bid that can be nothing else, as 2-1 can be a score."""
    bids = re.finditer(rf"(?i)(?<![\w'])(?:{BID})", text)
    return any(not re.fullmatch(r"[0-9-]+|[0-9\s]+\*", bid[0]) for bid in bids)


def is_title(text: str) -> bool:
    """Whether a line, without its comment, can be neither a round nor a part of one."""
    if has_bid(text) or re.search(_DICE, text):
        return False
    if _is_moves(text) and text.strip(" !").lower() != "dudo":
        return False
    pairs, rest = re.findall(_DATE_OR_SCORE, text), re.sub(_DATE_OR_SCORE, "_", text)
    numbers, words = re.findall("[0-9]+", rest), re.findall(r"[^\W\d_]+", rest)
    if (pairs or numbers) and words and all(re.fullmatch(_WORD_OF_A_ROUND, w) for w in words):
        return False
    if re.search(_EXPLAINS_NUMBERS, text):
        return len(pairs) <= 3 and not re.search(r"[0-9]\W+[0-9]+\b", re.sub(_YEAR, "_", rest))
    return len(pairs) + len(numbers) <= 2 and len(numbers) < 2 and len("".join(numbers)) < 3


def doubts_of_title(title: str) -> list[MisreadError]:
    """Raises if it seems meant as a setting."""
    for setting, shape in _SETTINGS.items():
        if re.match(rf"(?i)\W*(?:{shape})", title):
            problem = f"cannot read {quoted(title)}: write a setting as in {_HOW_TO_SET}"
            raise BadSettingError(setting, problem)
    if re.search(rf"(?i){ABOUT_RULES}|\bplayers\b", title):
        return [MisreadError(f"it is passed over as a title. Write a setting as in {_HOW_TO_SET}")]
    return []


class BadSettingError(MisreadError):
    """The rounds below such a line cannot be trusted."""

    def __init__(self, setting: str, message: str, at: int = 0) -> None:
        super().__init__(message, at)
        self.setting = setting


def _is_moves(text: str) -> bool:
    """Any word can be a name, so `Sam 3-2` is left to be a score."""
    try:
        moves = [each for each in clauses_in(text, "moves_cell") if each.rule == "move"]
    except MisreadError:
        return False
    named = any("WHO" in each.words for each in moves)
    return not named or has_bid(text) or any("CALZA" in each.words for each in moves)


def check_comment(clauses: Sequence[Clause]) -> None:
    """Refuse a comment that reads as more moves of a round that has not ended."""
    moves = [clause for clause in clauses if clause.rule == "move"]
    if not moves or moves[-1].get("DUDO", "CALZA", "UNFINISHED"):
        return
    for comment in (each.words["COMMENT"] for each in clauses if each.rule == "comment"):
        if _is_moves(comment.text.lstrip("#/")):
            raise MisreadError(
                f"{quoted(comment.text)} is a comment, but looks like moves: put spaces or commas "
                "between the moves, or end them with dudo",
                comment.at,
            )


def check_stars(text: str) -> None:
    """Refuse stars that may be a chat's bold or bullet, since a star is also a wild die."""
    before_bids = re.split(rf"(?i)(?<![\w*])(?![0-9]+\s*\*(?![0-9])){BID}", text, maxsplit=1)[0]
    if stars := re.search(r"^\s*\*+\s|(?<![\w*])\*+\w(?:.*\w)?\*(?![\w*]*[0-9])", before_bids):
        raise MisreadError(
            "a star here may be a wild die, or only for emphasis: remove it, or write the die's "
            "number",
            stars.start(),
        )
