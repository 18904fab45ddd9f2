"""The dice that a line of a record gives each player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from dudo.games._dice import MAX_DICE, MAX_PLAYERS
from dudo.games._notation import QUANTITIES, quoted
from dudo.games._records.grammar import EXAMPLE, GAP, Clause, MisreadError, Word
from dudo.games._records.players import Who


@dataclass(frozen=True)
class Holding:
    """One player's dice, as written: a count, a hand, or a bare digit that could be either."""

    word: Word
    who: Who | None
    count: int | None
    hand: str | None
    unsure: bool = False
    """Whether only the round before can say what a bare digit is."""

    @classmethod
    def of(cls, word: Word, who: Who | None, counted: bool) -> "Holding":
        if not counted:
            return cls(
                word, who, int(word.text) if re.fullmatch("[0-9]", word.text) else None, word.text
            )
        return cls(word, who, count_in(word.text), None)

    @property
    def sizes(self) -> list[int]:
        """How many dice it may be, the likelier first."""
        counted = [] if self.count is None else [self.count]
        return [*counted, len(re.findall("[0-9*★]", self.hand))] if self.hand else counted

    @property
    def could_be_a_table(self) -> bool:
        """As 5,4 could be two players' counts."""
        counts = rf"[1-{MAX_DICE}](?:(?:{GAP})[1-{MAX_DICE}])+"
        return bool(self.hand and re.fullmatch(counts, self.hand))


def count_in(text: str) -> int:
    """The number in a text such as `3 dice`, `a die`, `???` or `out`."""
    if number := re.match(r"(?i)[0-9]+|(?a:a\b|one|two|three|four|five)", text):
        return int(number[0]) if number[0].isdecimal() else QUANTITIES[number[0].lower()]
    return text.count("?")


def holdings_in(clauses: Sequence[Clause], names: Sequence[str]) -> list[Holding]:
    """Every player's dice, in the order of play from mine on."""
    holdings = [holding for clause in clauses for holding in _holdings_of(clause)]
    for before, clause in pairwise(clauses):
        bare_name = "WHO" in clause.words and not clause.get("VS", "VERB", "COUNT")
        if bare_name and not before.get("WHO", "TAG", "SEP"):  # as in `25 her 66 me`
            raise MisreadError("whose dice are these? Name every hand, or write vs", clause.at)
    if len(holdings) > 2:
        _check_table(clauses, holdings)
    mine = _place_of_mine(holdings, names)
    own, *others = holdings[mine:] + holdings[:mine]
    if own.count and not own.hand and not own.who:
        raise MisreadError(
            "give your own hand first. If it is unknown, write as in 'I had 5 dice'", own.word.at
        )
    return [replace(own, count=None) if own.hand else own, *others]


def _check_table(clauses: Sequence[Clause], holdings: Sequence[Holding]) -> None:
    """Refuse a round of two that only looks like a table, by its number or its matchup."""
    if len(holdings) > MAX_PLAYERS:
        raise MisreadError(f"a table has at most {MAX_PLAYERS} players", holdings[-1].word.at)
    if clauses[0].rule == "both" or not clauses[1].get("VS", "WHO", "COUNT"):
        raise MisreadError(
            "is this the round's number, or your hand? Put a full stop after a number, and vs "
            "before each other player's dice",
            holdings[0].word.at,
        )
    versus = [clause.get("VS") for clause in clauses]
    for one, other in pairwise(holdings[1:]):
        if one.count and other.count and Word("v", one.word.at + 1) in versus:
            raise MisreadError(
                "this may be the matchup, or the dice of two more players: write each other "
                "player's dice, as in 'vs 5 dice vs 4 dice'",
                one.word.at,
            )


def _place_of_mine(holdings: Sequence[Holding], names: Sequence[str]) -> int:
    """It is the first, unless every holding says whose it is."""
    mine = [place for place, each in enumerate(holdings) if each.who and each.who.is_me(names)]
    if len(mine) > 1:
        raise MisreadError(
            "your dice are given twice: if these are bids, write three fours as 3x4",
            holdings[mine[1]].word.at,
        )
    if mine and (mine == [0] or all(each.who for each in holdings)):
        return mine[0]
    if mine or holdings[0].who:
        raise MisreadError(
            f"which hand is yours? Put it first, and who opened after the dice, as in '{EXAMPLE}'. "
            "To go by your name, write 'players: Ann (me), Bob' above",
            holdings[mine[0] if mine else 0].word.at,
        )
    return 0


def _holdings_of(clause: Clause) -> list[Holding]:
    if clause.rule == "both":
        own, other = _two_hands(clause.words["HANDS"])
        return [Holding.of(own, Who.of(clause), False), Holding.of(other, None, False)]
    word = clause.get("HAND") or clause.words["COUNT"]
    holding = Holding.of(word, Who.of(clause), "COUNT" in clause.words)
    return [replace(holding, unsure="UNSURE" in clause.words)]


def _two_hands(word: Word) -> tuple[Word, Word]:
    """Part a run of numbers, such as `1 2 4, 3`, at the one gap that differs from the others."""
    gaps = list(re.finditer(GAP, word.text))
    cuts = [gap for gap in gaps if _parts_two_hands(word.text, gap)]
    if len(cuts) > 1:  # as in `1,4 2`. Only a mark that stands free, as in `1,4 / 2`, settles it
        cuts = [gap for gap in cuts if re.fullmatch(r" +\S +", gap[0])]
    if len(cuts) != 1:
        raise MisreadError(
            f"cannot tell the two hands apart in {quoted(word.text)}: write as in '{EXAMPLE}'",
            word.at,
        )
    start, end = cuts[0].span()
    return Word(word.text[:start], word.at), Word(word.text[end:], word.at + end)


def _parts_two_hands(text: str, cut: re.Match[str]) -> bool:
    hands = text[: cut.start()], text[cut.end() :]
    within = {gap for hand in hands for gap in re.findall(GAP, hand)}
    dice = [re.split(GAP, hand) for hand in hands]
    return (
        cut[0] not in {"-", ".", *within}
        and len(within) <= 1
        and all(len(each) == 1 or len(each) == len("".join(each)) for each in dice)
    )
