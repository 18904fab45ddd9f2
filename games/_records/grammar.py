"""The grammar of a record's line, which lark runs. What a line means is settled elsewhere."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dudo.games._dice import DudoError
from dudo.games._notation import BID, CALLS, quoted
from dudo.games._round import Call
from dudo.games._rule_sets import OPTIONS, RULES

if TYPE_CHECKING:
    from lark import Lark

EXAMPLE = "12446 vs 5 dice, I opened: 2x4 3x4 dudo"
MAX_ROUND_LINE = 1_000  # characters, without the comment

GAP = r" *[,;.\/-] *| +"
"""Between the dice of a hand."""
_DIE = "[0-9*★]"
_COUNT = r"(?:[0-9][0-9]?|one|two|three|four|five)\s*(?:dice|die|d)\b(?:\s+left\b)?"
# A gap leads on to another die, unless a count or a bid begins there. A star is then a die.
_MORE = rf"(?!{_COUNT}|(?![0-9]+\s*[*★](?![0-9])){BID}(?!\s+dic?e\b)){_DIE}"
_LAST_DIE = rf"(?![*★']|[^\Wv]|(?:{GAP}){_MORE})"
_BRACKETED = rf"[\[(] *{_DIE}(?:(?:{GAP})?{_DIE})* *[\])]"
_WHO = r"(?:the\s+)?[^\W\d_]\w*(?:['-][^\W\d_]+)*(?:\s+(?:hand|dice|roll)\b)?"
_SIDED = r"[0-9]{1,9}[\s-](?:side[sd]|faces)\b(?:\s+dice\b)?|d[0-9]\b"
_SIDES = r"(?:sides|faces)\b"
_RULE_WORD = "|".join([*RULES, *OPTIONS])
_RULE_WORDS = rf"(?:{_RULE_WORD})(?:\s*\+\s*(?:{_RULE_WORD}))*"
_RULES_END = rf'[\s,;"]*(?:{_SIDES}|{_SIDED}|#|\/\/|$)'
_MARK = rf'[,;:|=")\]!→•>-]|(?!{_BRACKETED})[(\[]|\.(?!\.\.)|\/(?!\/)'
_LINK = r"(?:and|then)\b|(?:bids|moves|bidding)\s*[:=]"
_ASIDE = "|".join(["won", "lost", "unfinished", "palifico", *CALLS.values()])
_MATCHUP = r"(?:\s*\([0-9](?:v[0-9])+\))?"

# A word is matched only against the terminals that may come next, highest priority first. So 3-4 is
# a hand after `vs` and a bid after the dice, and any word that is nothing else is taken for a WHO.
GRAMMAR = rf"""
line: SEP? (MATCH SEP?)? (NUMBERING SEP?)? (round | setting+ | players)? comment?
round: _aside* (both | mine _aside* theirs) (further | _aside)* play?
play: move+ result*

comment: COMMENT

both: (WHO VERB? SEP?)? HANDS SEP?
mine: (WHO VERB? SEP?)? (HAND | COUNT) TAG? SEP?                    -> holding
theirs: (VS SEP?)? (WHO VERB? SEP?)? (HAND | COUNT) TAG? SEP?       -> holding
further: VS SEP? (WHO VERB? SEP?)? (HAND | COUNT) TAG? SEP?         -> holding
    | WHO VERB? SEP? (HAND | COUNT) SEP?                            -> holding
    | COUNT TAG? SEP?                                               -> holding
_aside: opener | palifico
opener: (WHO OPENED | OPENER SEP? WHO) SEP?
palifico: PALIFICO SEP?
move: (WHO VERB? SEP?)? (BID | DUDO | CALZA | PASS | UNFINISHED) TAG? SEP?
result: (WHO? (WON | LOST) | TOTAL) SEP?

setting: (RULES SEP? RULES_TEXT | RULE_NAMES | SIDES SEP? NUMBER | SIDED) SEP?
players: PLAYERS SEP? player+
player: WHO TAG? SEP?

dice_cell: SEP? theirs further*
moves_cell: SEP? play comment?
player_cell: SEP? player

MATCH.9: /(?:(?:new|next|first|second|third)\s+)?(?:re)?(?:match|game)\b/i MATCH_NUMBER?
MATCH_NUMBER: /\s*#?[0-9]{{1,9}}{_MATCHUP}(?=\s*(?:[:)#]|[.-]\s|,\s*r|$)|\s+[0-9][0-9])/i
NUMBERING.9: /(?:round|rnd|rd|r)\.?\s*#?[0-9]+\b{_MATCHUP}|\(?[0-9]+(?:\)|[.:]\s)/i
    | /#[0-9][0-9]?(?:[.):]\s|\s+(?=[0-9][0-9]|[a-uw-z]))/i
COMMENT.8: /(?:#|\/\/).*/

RULES.7: /rules?\b/i
RULES_TEXT: /(?!\s)(?:(?!{_RULES_END}).)+/i
RULE_NAMES.7: /(?!(?:calza|palifico){_RULES_END}){_RULE_WORDS}(?:\s+rules)?(?={_RULES_END})/i
SIDES.7: /{_SIDES}/i
SIDED.7: /{_SIDED}/i
NUMBER: /[0-9]{{1,9}}\b/
PLAYERS.7: /players\s*[:=]/i

BID.6: /{BID}|[0-9]{{1,9}} +[0-9](?=\s*(?:[,;|"#]|$))/i
CALZA.6: /(?:call(?:s|ed)?\s+)?¡*(?:{CALLS[Call.CALZA]})\b/i
DUDO.5: /¡*(?:{CALLS[Call.DUDO]})(?:s|d|ed)?\b(?:\s+(?:dudo|liar|it)\b)?/i
PASS.5: /pass(?:es|ed)?\b/i
UNFINISHED.5: /\.\.\.+|unfinished\b/i

COUNT.5: /{_COUNT}|\?\?+|out\b/i
HAND.4: /{_BRACKETED}|(?:{_DIE}(?P<gap>{GAP}){_MORE}(?:(?P=gap){_MORE})*|{_DIE}+){_LAST_DIE}/i
HANDS.3: /{_DIE}+(?:(?:{GAP}){_MORE}+)+{_LAST_DIE}/i
VS.4: /(?:versus|against|vs|v)(?![^\W\d])/i

PALIFICO.4: /(?:no\s+)?palifico\b/i
OPENER.4: /(?:opener|opened\s+by|first)\b/i
OPENED.5: /(?:went\s+|to\s+)?(?:open(?:s|ed)?|start(?:s|ed)?|first|began)\b(?:\s+(?:on|with)\b)?/i
VERB.4: /(?:ha(?:d|s|ve)|holds?|held|rolled|bids?|said|says?)\b/i
WON.4: /(?:won|wins?)\b(?:\s+(?:a|1|one)\s+die\b)?/i
LOST.4: /(?:lost|loses?)\b(?:\s+(?:a\s+die\b|{_COUNT}))?/i
TOTAL.4: /count\s*[:=]?\s*[0-9]{{1,9}}\b/i
TAG.4: /\(\s*(?!(?:{_ASIDE})\b){_WHO}\s*\)/i

SEP.2: /(?:{_MARK}|{_LINK})(?:\s*(?:{_MARK}|{_LINK}))*/i
WHO.1: /{_WHO}/i
%ignore /\s+/
"""


class Word(NamedTuple):
    text: str
    at: int
    """Where it begins, counted from 0."""


class Clause(NamedTuple):
    """One rule of the grammar, such as a `move`, with its words by the names of their terminals."""

    rule: str
    words: dict[str, Word]

    def get(self, *terminals: str) -> Word | None:
        return next((self.words[each] for each in terminals if each in self.words), None)

    @property
    def at(self) -> int:
        return min(word.at for word in self.words.values())


class MisreadError(DudoError):
    """What is wrong with a line, and where."""

    def __init__(self, message: str, at: int = 0) -> None:
        super().__init__(message)
        self.at = at


@contextmanager
def blaming(word: Word) -> Iterator[None]:
    """Put any error in the block down to this word."""
    try:
        yield
    except DudoError as error:
        raise MisreadError(str(error), word.at) from None


@cache
def _parser() -> "Lark":
    from lark import Lark  # slow to import and to set up, and most commands read no record

    return Lark(GRAMMAR, parser="lalr", start=["line", "dice_cell", "moves_cell", "player_cell"])


def clauses_in(text: str, start: str = "line") -> list[Clause]:
    """The clauses of a text that has no look-alikes, in order. A comment is the last of them."""
    from lark import UnexpectedInput

    try:
        return list(_clauses(_parser().parse(text, start)))
    except UnexpectedInput:
        raise _misread(text, start) from None


def _clauses(tree: Any) -> Iterator[Clause]:
    words: dict[str, Word] = {}
    for child in tree.children:
        if hasattr(child, "children"):
            yield from _clauses(child)
        else:
            # Punctuation after a name is kept apart from that at the end of the clause.
            after_name = child.type == "SEP" and list(words)[-1:] in (["WHO"], ["VERB"])
            words["WHO_SEP" if after_name else child.type] = Word(child.value, child.start_pos)
    if words.keys() - {"SEP", "MATCH", "NUMBERING"}:
        yield Clause(str(tree.data), words)


def _misread(text: str, start: str) -> MisreadError:
    """Where the grammar gave up, and how to write what it wanted there."""
    from lark import UnexpectedInput

    parser, read, at = _parser().parse_interactive(text, start), [], len(text)
    try:
        for token in parser.iter_parse():
            read.append(token)
    except UnexpectedInput as error:
        at = error.pos_in_stream or 0
    words = [token for token in read if token.type != "SEP" and (token.start_pos or 0) < at]
    if words and words[-1].type == "WHO" and (at == len(text) or not text[at].isdecimal()):
        at = words.pop().start_pos or 0  # any word could have been a name
    found = re.match(r"[^\s:|]+|.?", text[at:])
    word = found[0].rstrip(",;") or found[0] if found else ""
    kinds = [token.type for token in words]
    advice = _advice(word, kinds, start)
    return MisreadError(f"cannot read {quoted(word)}: {advice}" if word else advice, at)


def _advice(word: str, before: list[str], start: str) -> str:
    """`before` are the terminals that were read."""
    if "\ufffd" in word:
        return "save the file as UTF-8"
    if start == "player_cell":
        return "write me, them or a name"
    if {"RULES", "RULE_NAMES", "SIDES", "SIDED", "PLAYERS"}.intersection(before):
        return "write a setting as in 'rules: bluff', 'sides: 4' or 'players: me, Ann, Bob'"
    if start == "dice_cell" or before[-1:] == ["VS"]:
        return "write a hand as 12446, a count as 5 dice, and a table as 5 dice vs 4 dice"
    holdings = before.count("HAND") + before.count("COUNT") + 2 * before.count("HANDS")
    if holdings < 2 and start == "line":
        return f"a round begins with your hand and their dice, as in '{EXAMPLE}'"
    if not word[:1].isdecimal() and "BID" not in before and start == "line":
        return f"the dice are followed by who opened and the bids, as in '{EXAMPLE}'"
    if word[:1].isdecimal() and not {"BID", "OPENED"}.intersection(before) and start == "line":
        return "write three fours as 3x4, and put vs before each other player's dice"
    return "write three fours as 3x4 and a challenge as dudo, and put # before a note"
