"""One round of a record, as a person types it: the dice, who opened, and the moves."""

import re
from dataclasses import dataclass

from dudo.games._dice import MAX_DICE, DudoError, Hand
from dudo.games._match_record import ME, THEM
from dudo.games._notation import CHALLENGES, match_bid, parse_hand, parse_moves, quoted
from dudo.games._round import Move

EXAMPLE = "12446 vs 5 dice, I opened: 2x4 3x4 dudo"

_THEM = "they them their theirs he him his she her hers opponent opp other solver bot computer"
_PLAYERS = dict.fromkeys(("i", "me", "my", "mine"), ME) | dict.fromkeys(_THEM.split(), THEM)
_FILLERS = "had has have hold holds held rolled hand the and then with bid bids said says moves"
_COUNTS = ("one", "two", "three", "four", "five")

_WHO = rf"\b({'|'.join(_PLAYERS)})\b"
_VERSUS = r"(?<![a-z])(?:vs?|versus|against)(?![a-z])\.?"
_OPENING = re.compile(
    rf"\b(?:opener|opened by|first)\s*[:=]?\s*{_WHO}(?!\W*(?:had|ha(?:s|ve)))"
    rf"|{_WHO}\s+(?:went\s+|to\s+)?(?:open(?:s|ed)?|start(?:s|ed)?|first|began)\b(?:\s+on\b)?"
)
_RESULT = re.compile(rf"\W+(?:{_WHO}\s+)?(?:won|wins?|lost|loses?)(?: (?:a|1|one) die)?\W*$")
_UNFINISHED = re.compile(r"(?:\.\.\.|\(?unfinished\)?)\W*$")
_CHALLENGE = re.compile(rf"\b(?:{'|'.join(CHALLENGES)})(?:s|d|ed)?\b(?:\s+(?:dudo|liar|it)\b)?")
_PUNCTUATION = re.compile(r'[|:=/"()\[\]→]|-*>|(?<!\w)-+|-+(?!\w)|\.(?!\d)')
_COUNT = re.compile(rf"\b([0-9]|{'|'.join(_COUNTS)})\s*(?:dice|die|d)\b(?:\s+left)?|(\?+)")
_DICE = re.compile(r"([0-9*★]+)")


@dataclass(frozen=True)
class Line:
    hand: Hand
    other_hand: Hand | None
    other_dice: int | None
    """Both this and `other_hand` are given for a bare digit, which may be a count or one die."""
    opener: int | None
    moves: list[Move]
    unfinished: bool


def has_bid(text: str) -> bool:
    spaced = _PUNCTUATION.sub(" ", text)
    return any(match_bid(spaced, word.start()) for word in re.finditer(r"(?<![\w-])\w", spaced))


def read_line(text: str, sides: int, wild_face: int | None) -> Line:
    """`text` is `plain`, with no comment and no round number."""
    text, unfinished = _UNFINISHED.subn("", _RESULT.sub("", text))
    opener = None
    if said := _OPENING.search(text):
        opener = _PLAYERS[said[1] or said[2]]
        text = f"{text[: said.start()]} | {text[said.end() :]}"
    text = re.sub(rf"\b(?:{_FILLERS.replace(' ', '|')})\b|(?<=[a-z])'s\b", " ", text)
    text = _COUNT.sub(lambda found: f"<{_number_of_dice(found)}>", text)

    start = _start_of_moves(text)
    own, other, speaker = _split_dice(text[:start])
    moves, opener = _read_moves(f"{speaker} {text[start:]}", opener, wild_face)
    if "<" in own:
        raise DudoError("give your own hand in full: the moves are judged by it")
    hand = parse_hand(own.strip("[]"), sides, wild_face)
    count = int(other.strip("<>")) if re.fullmatch(rf"<\d+>|[1-{MAX_DICE}]", other) else None
    only_count = count is not None and ("<" in other or count > sides)
    seen = None if only_count else parse_hand(other, sides, wild_face)
    return Line(hand, seen, count, opener, moves, bool(unfinished))


def _number_of_dice(found: re.Match[str]) -> int:
    if found[2] == "?":
        raise DudoError("'?' does not say how many dice they had: write a count, as in 1 die")
    if found[2]:
        return len(found[2])
    return _COUNTS.index(found[1]) + 1 if found[1] in _COUNTS else int(found[1])


def _start_of_moves(text: str) -> int:
    """The first bid that comes after two lots of dice, since a hand such as 3-4 looks like one."""
    spaced = _PUNCTUATION.sub(lambda mark: " " * len(mark[0]), text)
    for word in re.finditer(r"(?<![\w.<-])\w", spaced):
        before, start = text[: word.start()], word.start()
        bid = match_bid(spaced, start)
        if not bid and re.search(rf"(?:{_WHO}|\|)\W*$", before):
            bid = re.compile(r"\d+ \d\s*[,;]").match(spaced, start)
        if _CHALLENGE.match(spaced, start):
            return start
        if not bid:
            continue
        dice_follow = re.search(rf"{_VERSUS}\W*$|^\D*{_WHO}[^a-z]*{_WHO}\W*$", before)
        if "x" in bid[0] or (len(_DICE.findall(before)) > 1 and not dice_follow):
            return start
    return len(text)


def _split_dice(text: str) -> tuple[str, str, str]:
    """My dice, their dice, and the player who is named after them, if any."""
    for word in re.findall(r"[^\W_]+|[^\s!-~★→]", re.sub(_VERSUS, " ", text)):
        if word in ("you", "your"):
            raise DudoError("'you' could be either player: write me or them")
        if word[0].isdecimal() and not word.isdecimal():
            raise DudoError(f"cannot read {quoted(word)}: write three fours as 3x4")
        if not word.isdecimal() and word not in _PLAYERS:
            raise DudoError(
                f"cannot read {quoted(word)}: call the players me and them, and put # before a note"
            )
    parts = _DICE.split(text)
    groups, gaps = parts[1::2], parts[2:-1:2]
    if len(groups) < 2:
        raise DudoError(f"a round needs your hand and their dice, as in '{EXAMPLE}'")
    cut = _dividing_gap(groups, gaps, parts[-1])
    if cut is None:
        shown = quoted(text.strip(" |:,"))
        raise DudoError(f"cannot tell the two hands apart in {shown}: write as in '{EXAMPLE}'")

    def lot(first: int, end: int) -> str:
        """A count keeps its angle brackets, and a hand in any other brackets gets square ones."""
        digits, before = "".join(groups[first:end]), parts[2 * first].rstrip()[-1:]
        return {"<": "<{}>", "[": "[{}]", "(": "[{}]"}.get(before, "{}").format(digits)

    own, other = lot(0, cut + 1), lot(cut + 1, len(groups))
    first, second, after = (re.findall(_WHO, each) for each in (parts[0], gaps[cut], parts[-1]))
    if first and not second:
        raise DudoError(
            f"is {quoted(first[0])} the opener? Put that after the dice, or say 'opened'"
        )
    if second and _PLAYERS[second[0]] == ME:
        if not first or _PLAYERS[first[0]] == ME:
            raise DudoError(f"their dice come before who opened, as in '{EXAMPLE}'")
        own, other = other, own
    return own, other, " ".join(after)


def _dividing_gap(groups: list[str], gaps: list[str], ending: str) -> int | None:
    """Which gap between numbers parts the two hands. The others lie alike between single dice."""

    def divides(cut: int) -> bool:
        within = set(gaps[:cut] + gaps[cut + 1 :])
        lots = groups[: cut + 1], groups[cut + 1 :]
        return (
            gaps[cut] not in ("-", ".")
            and len(within) <= 1
            and all(re.fullmatch(r"\s*[,;]? *|[./-]", gap) for gap in within)
            and all(len(lot) == 1 or len(lot) == len("".join(lot)) for lot in lots)
        )

    cuts = [cut for cut in range(len(gaps)) if divides(cut)]
    if len(cuts) > 1:  # as in "1,4 2": what also ends the dice is the separator of fields
        cuts = [cut for cut in cuts if ending.startswith(gaps[cut]) and gaps.count(gaps[cut]) == 1]
        if any(gap != " " and gap.endswith(" ") for gap in gaps) and not ending[:1].strip():
            return None
    return cuts[0] if len(cuts) == 1 else None


def _read_moves(
    text: str, opener: int | None, wild_face: int | None
) -> tuple[list[Move], int | None]:
    """The moves and the opener. Any move may follow the name of its player."""
    pieces = re.split(_WHO, _PUNCTUATION.sub(",", _CHALLENGE.sub("dudo", text)))
    moves = parse_moves(pieces[0], wild_face)
    for name, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        implied = _PLAYERS[name] ^ len(moves) % 2
        if opener not in (None, implied):
            raise DudoError(
                f"move {len(moves) + 1} cannot be by {quoted(name)}, since the players take turns"
            )
        opener = implied
        moves += parse_moves(piece + ",", wild_face)
    return moves, opener
