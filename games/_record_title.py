"""Telling the text of a record that may be passed over from text that may not."""

import re

from dudo.games._notation import BID, quoted
from dudo.games._record_grammar import Clause, MisreadError, clauses_in
from dudo.games._record_players import ABOUT_RULES

_DATE_OR_SCORE = r"[0-9]{1,4}(?:\s?[-/.:v]\s?[0-9]{1,4})+"
_DICE_AGAINST_DICE = (
    r"[0-9*★\])?]\s+(?:vs?|versus|against)\b\W*[0-9*★?]|[0-9]{2}\s*vs?\s*[0-9]|[0-9].*[0-9] dic?e\b"
)
_SETTING = (
    rf"\W*(?:[^:=]{{0,12}}(?:{ABOUT_RULES}|\bdice\b)\s*[:=]|[^:=]*[:=]\W*(?:no.)?{ABOUT_RULES})"
)


def has_bid(text: str) -> bool:
    """Whether it holds a bid that can be nothing else, as 2-1 can be a score."""
    bids = re.finditer(rf"(?i)(?<![\w'])(?:{BID})", text)
    return any(not re.fullmatch(r"[0-9-]+|[0-9\s]+\*", bid[0]) for bid in bids)


def is_title(text: str) -> bool:
    """Whether a line, without its comment, can be neither a round nor a part of one."""
    if has_bid(text) or re.search(_DICE_AGAINST_DICE, text, re.IGNORECASE):
        return False
    if is_moves(text) and text.strip(" !").lower() != "dudo":
        return False
    pairs = re.findall(_DATE_OR_SCORE, text)
    numbers = re.findall("[0-9]+", re.sub(_DATE_OR_SCORE, " ", text))
    if re.search(r"(?i)\b(?:20[0-9][0-9]|scores?)\b", text):
        return len(pairs) <= 3
    return len(pairs) + len(numbers) <= 2 and len(numbers) < 2 and len("".join(numbers)) < 3


def doubts_of_title(text: str) -> list[MisreadError]:
    """Raises if the title looks like a setting that could not be read."""
    how = "'rules: bluff', 'sides: 4' or 'players: Ann (me), Bob'"
    if re.match(_SETTING, text, re.IGNORECASE):
        raise MisreadError(f"cannot read {quoted(text)}: write a setting as in {how}")
    if re.search(rf"{ABOUT_RULES}|\bplayers\b", text, re.IGNORECASE):
        return [MisreadError(f"it is passed over as a title. Write a setting as in {how}")]
    return []


def is_moves(text: str) -> bool:
    try:
        moves = [each for each in clauses_in(text, "moves_cell") if each.rule == "move"]
    except MisreadError:
        return False
    return not any("WHO" in each.words for each in moves) or has_bid(text)


def check_comment(clauses: list[Clause]) -> None:
    """Refuse a comment that reads as more moves of a round that has not ended."""
    moves = [clause for clause in clauses if clause.rule == "move"]
    if not moves or moves[-1].get("DUDO", "CALZA", "UNFINISHED"):
        return
    for comment in (each.words["COMMENT"] for each in clauses if each.rule == "comment"):
        if is_moves(comment.text.lstrip("#/")):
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
