"""Reading bids, hands, matchups and rule names as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from dudo.games._dice import DudoError, Hand, checked_sides, is_whole
from dudo.games._round import Bid, Call, Move, Round
from dudo.games._rule_sets import OPTIONS, RULES, Rules, compose, contradiction

MAX_TEXT = 10_000

T = TypeVar("T")

Bids = str | Iterable[str]
Dice = str | Iterable[int]

_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty twenty-one twenty-two twenty-three "
    "twenty-four twenty-five twenty-six twenty-seven twenty-eight twenty-nine thirty"
)
QUANTITIES = {word: number for number, word in enumerate(_NUMBERS.split())} | {"a": 1, "an": 1}
_FACES = {word: face for face, word in enumerate(_NUMBERS.split()[:10]) if face}
_FACES |= {"ace": 1, "paco": 1, "toucan": 1, "deuce": 2, "trey": 3}
_FACES |= {word + ("es" if word == "six" else "s"): face for word, face in _FACES.items()}
_WILDS = ("star", "stars", "wild", "wilds", "joker", "jokers", "★", "*")

_DIGITS = "[0-9]{1,9}"
_SPOKEN = "|".join(reversed(QUANTITIES)).replace("-", r"[\s-]")  # twenty one before twenty
_QUANTITY = f"{_DIGITS}|{_SPOKEN}"
_FACE_NAME = "|".join(map(re.escape, [*_FACES, *_WILDS]))
_BID_FORMS = (
    rf"({_QUANTITY})\s*[x*]\s*({_DIGITS}(?:'?s)?|{_FACE_NAME})",  # 3x4
    rf"({_QUANTITY})[\s-]+([0-9]'?s|{_FACE_NAME})",  # three fours, 3 4s
    rf"({_SPOKEN})[\s-]+([0-9])",  # three 4
    rf"({_DIGITS})({_FACE_NAME})",  # 2★
    rf"({_DIGITS})d([0-9])",  # 3d4
    rf"(?<![0-9][-.])({_DIGITS})-([0-9])(?![-.][0-9])",  # 3-4, as OpenSpiel writes it
    rf"bid\s*:?\s*({_DIGITS})[\s,]+([0-9])",  # Bid: 3, 4, as TextArena does
)
BID = rf"(?:{'|'.join(_BID_FORMS)})(?![\w*★'])"
"""A pattern for a bid in any notation. It captures the quantity and the face."""
CALLS = {
    Call.DUDO: "dudo|challenge|liar|call|doubt",
    Call.CALZA: r"calza|calzo|jonti|exactly|exact|spot[\s-]?on",
    Call.PASS: "pass",
}

_TWO_NUMBERS = re.compile(rf"(^|[,;])\s*({_DIGITS})\s+([0-9])\s*(?=[,;]|$)")
_PALIFICO = re.compile(r"[\s+-]+palifico$")
_SEPARATORS = re.compile(r"[\s,;\[\]()]*")
_RULES_WORD = re.compile(rf"\b(?:{'|'.join(sorted([*RULES, *OPTIONS], key=len, reverse=True))})\b")
_LOOK_ALIKES = str.maketrans(
    {"×": "x", "✕": "x", "\u2019": "'", "\ufeff": None, "\u200b": None, "\ufe0f": None}
    | dict.fromkeys("\u2010–—−", "-")
    | dict.fromkeys("☆⭐", "★")
    | dict(zip("⚀⚁⚂⚃⚄⚅", "123456", strict=True))
)


def quoted(text: object) -> str:
    """A user's text, short and with control characters escaped, for an error message."""
    shown = str(text)
    return repr(shown if len(shown) <= 40 else shown[:40] + "…")


def plain(text: str) -> str:
    if not isinstance(text, str):
        raise DudoError(f"expected text, not {quoted(text)}")
    if len(text) > MAX_TEXT:
        raise DudoError(f"that is {len(text):,} characters long: the limit is {MAX_TEXT:,}")
    return without_look_alikes(text).lower().strip()


def without_look_alikes(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)


def _listed(items: Iterable[T], wanted: str) -> list[T]:
    try:
        iterator = iter(items)
    except TypeError:
        raise DudoError(f"{quoted(items)} is no {wanted}") from None
    return list(iterator)


def parse_rules(name: str) -> Rules:
    """A name and any options, in any order. Options by themselves are added to `perudo`."""
    return _rules_spelt(re.sub(r"[\s_-]+", "-", plain(name)), name)


@lru_cache(maxsize=64)
def _rules_spelt(text: str, typed: str) -> Rules:
    words = dict.fromkeys(_RULES_WORD.findall(text))
    names, options = [word for word in words if word in RULES], words.keys() - RULES.keys()
    unknown = [rest for part in _RULES_WORD.split(text) if (rest := part.strip("+,-"))]
    if not words or (unknown and not names):
        raise DudoError(
            f"no rules are called {quoted(typed)}: choose from {', '.join(RULES)}, "
            f"and add any of +{', +'.join(OPTIONS)}"
        )
    if unknown:
        raise DudoError(
            f"no option is called {quoted(unknown[0])}: choose from {', '.join(OPTIONS)}"
        )
    if len(names) > 1:
        raise DudoError(f"{names[0]} and {names[1]} are two rule sets: choose one of them")
    if reason := contradiction(words):
        raise DudoError(reason)
    return compose(names[0] if names else "perudo", options)


def check_variant(round: Round, rules: str | None, sides: int | None) -> None:
    """Raise if rules or sides were asked for that this round does not have."""
    if (sides is not None and checked_sides(sides) != round.sides) or (
        rules is not None and replace(round, rules=parse_rules(rules)) != round
    ):
        raise DudoError(f"that is {round.title}, not the rules or sides asked for: leave them out")


def is_matchup(text: str) -> bool:
    return len(_dice_counts(_PALIFICO.sub("", plain(text)))) >= 2


def _dice_counts(text: str) -> tuple[int, ...]:
    counts = re.split(r"\s*-?\s*(?:versus|vs|v)\.?\s*-?\s*", " ".join(plain(text).split()))
    return tuple(map(int, counts)) if all(re.fullmatch("[0-9]{1,9}", c) for c in counts) else ()


def parse_dice_counts(matchup: str) -> tuple[int, ...]:
    """Each player's dice, as in 5v4 or 5v4v3. A table's may also be listed, as in 5,4,3."""
    listed = re.split(r"[\s,;./-]+", plain(matchup).strip("[]()"))
    is_list = len(listed) > 2 and all(map(str.isdecimal, listed))
    if len(dice := _dice_counts("v".join(listed) if is_list else matchup)) < 2:
        raise DudoError(
            f"{quoted(matchup)} is no matchup: write the opener's dice first, as in 2v1"
        )
    return dice


def parse_round(
    matchup: str, rules: str = "perudo", sides: int = 6, palifico: bool = False
) -> Round:
    """A round as `str` writes it, such as 5v4, 2v2v2 or 1v3v3 palifico."""
    dice, named = _PALIFICO.subn("", plain(matchup))
    counts = parse_dice_counts(dice if named else matchup)
    return Round(parse_rules(rules), counts, sides, palifico or bool(named))


def _wild(wild_face: int | None, text: str) -> int:
    if wild_face is None:
        raise DudoError(f"no face is wild under these rules: name the face in {quoted(text)}")
    return wild_face


def parse_hand(dice: Dice, sides: int, wild_face: int | None = 1) -> Hand:
    """A star stands for `wild_face`."""
    if isinstance(dice, str):
        text = re.sub("[*★]", lambda _: str(_wild(wild_face, dice)), plain(dice).strip("[]()"))
        digits = re.sub(r"(?<=[0-9])[./-](?=[0-9])", "", re.sub(r"[\s,;]", "", text))
        if not re.fullmatch(r"[0-9]*", digits):
            raise DudoError(f"{quoted(dice)} is no hand: write one digit a die, as in 1,4,4")
        faces = [int(digit) for digit in digits]
    else:
        faces = _listed(dice, "hand: give the faces, as in '1,4,4' or [1, 4, 4]")
    for face in faces:
        if not is_whole(face, 1, sides):
            raise DudoError(f"no die shows {quoted(face)}: the faces are 1 to {sides}")
    return tuple(sorted(map(int, faces)))


def parse_seat_hand(round: Round, seat: int, dice: Dice) -> Hand:
    hand = parse_hand(dice, round.sides, round.wild_face)
    if len(hand) != round.dice[seat]:
        who = ("the opener", "the responder")[seat] if round.seats == 2 else f"seat {seat}"
        raise DudoError(f"{who} in {round} has {count_dice(round.dice[seat])}, not {len(hand)}")
    return hand


def parse_moves(moves: Bids, wild_face: int | None = 1) -> list[Move]:
    """The moves in a text or a list of texts. Stars are `wild_face`."""
    if isinstance(moves, str):
        return list(_moves_in(plain(moves), wild_face, one_expected=False))
    texts = map(plain, _listed(moves, "bidding: give the bids, as in '1x6 2x3' or ['1x6', '2x3']"))
    return [move for text in texts for move in _moves_in(text, wild_face, one_expected=True)]


@lru_cache(maxsize=1024)  # agents and policies are asked about the same bids again and again
def _moves_in(text: str, wild_face: int | None, one_expected: bool) -> tuple[Move, ...]:
    text = text.strip("[]()")
    if one_expected or re.search("[,;]", text):  # only then is it clear how numbers pair up
        text = _TWO_NUMBERS.sub(r"\1\2x\3", text)
    found: list[Move] = []
    while text := _SEPARATORS.sub("", text, count=1):
        move, end = _first_move(text, wild_face)
        found.append(move)
        text = text[end:]
    return tuple(found)


def _first_move(text: str, wild_face: int | None) -> tuple[Move, int]:
    """The move that a `plain` text begins with, and where it ends."""
    for call, words in CALLS.items():
        if match := re.match(rf"¡*(?:{words})\b!*", text):
            return call, match.end()
    if not (match := re.match(BID, text)):
        raise DudoError(f"cannot read a bid at {quoted(text)}: write three fours as 3x4")
    many, kind = filter(None, match.groups())
    face = _wild(wild_face, match[0]) if kind in _WILDS else _FACES.get(kind)
    quantity = int(many) if many.isdecimal() else QUANTITIES[re.sub(r"\s", "-", many)]
    return Bid(quantity, face or int(kind.rstrip("'s"))), match.end()


def parse_bid(text: str, wild_face: int | None = 1) -> Bid:
    moves = parse_moves([text] if isinstance(text, str) else text, wild_face)
    if len(moves) != 1 or not isinstance(moves[0], Bid):
        raise DudoError(f"{quoted(text)} is not one bid: write three fours as 3x4")
    return moves[0]


def format_hand(hand: Hand) -> str:
    return ",".join(map(str, hand))


def count_dice(number: int) -> str:
    return "1 die" if number == 1 else f"{number} dice"


def face_name(face: int) -> str:
    return f"{_NUMBERS.split()[face]}{'es' if face == 6 else 's'}"


def count_in_words(number: int, face: int) -> str:
    return f"{number} {_NUMBERS.split()[face] if number == 1 else face_name(face)}"
