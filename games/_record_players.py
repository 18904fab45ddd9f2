"""Who is who in a record: pronouns, names, and the dice that a line gives each player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from dudo.games._dice import MAX_DICE, MAX_PLAYERS
from dudo.games._notation import QUANTITIES, quoted
from dudo.games._record import ME
from dudo.games._record_grammar import EXAMPLE, GAP, Clause, MisreadError, Word

_ME = "i|me|my|mine|myself"
_OTHER = "they|them|theirs?|he|him|his|she|hers?|opponent|opp|other|solver|bot|computer"
_EITHER = "you|yours?|we|us|ours?|self|both|someone|nobody|none|yes|no|y|n|x|true|false|nan"
_NTH_OTHER = "(?:opp|opponent|bot)([1-5])"
ABOUT_RULES = (
    r"\b(?:rules?|variant|sides|sided|faces|d[2-9]|wilds?|bluff|openspiel|calza|palifico|"
    r"ace.bids|open.ones|ones.(?:lowest|before)|face.first)\b"
)


@dataclass(frozen=True)
class Who:
    """A word for a player."""

    word: Word
    surely: bool
    """Whether its place shows that it is a player, as before `opened`. Any other word might not."""

    @classmethod
    def of(cls, clause: Clause) -> "Who | None":
        """The player that a clause names, before it or in brackets after it."""
        before, after = clause.get("WHO"), clause.get("TAG")
        if before and after:
            raise MisreadError(
                "name the player once: either before, or in brackets after", after.at
            )
        surely = clause.rule not in ("holding", "both", "move") or "VERB" in clause.words
        word = before or after
        return cls(word, surely) if word else None

    @property
    def name(self) -> str:
        return re.sub(
            r"(?i)^the\s+|(?:'s)?(?:\s+(?:hand|dice|roll))?$", "", self.word.text.strip("( )")
        )

    def is_like(self, pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, self.name, re.IGNORECASE)

    def is_me(self, names: Sequence[str]) -> bool:
        return bool(self.is_like(_ME)) or self.number_in(names) == ME

    def number_in(self, names: Sequence[str]) -> int | None:
        folded = [name.casefold() for name in names]
        return folded.index(self.name.casefold()) if self.name.casefold() in folded else None


def declared_names(clauses: Sequence[Clause]) -> tuple[str, ...] | None:
    """Those of a line such as `players: Ann (me), Bob`, from mine on. None if I am not marked."""
    listed = [Who(clause.words["WHO"], True) for clause in clauses]
    tags = [Who(clause.get("TAG") or clause.words["WHO"], True) for clause in clauses]
    mine = [index for index, tag in enumerate(tags) if tag.is_like(_ME)]
    if not mine:
        return None
    names = ["" if who.is_like(f"{_ME}|{_OTHER}") else who.name for who in listed]
    named = [name.casefold() for name in names if name]
    if len(mine) > 1 or len(set(named)) < len(named) or not 2 <= len(names) <= MAX_PLAYERS:
        raise MisreadError(
            f"list 2 to {MAX_PLAYERS} players, each once and in playing order, as in "
            "'players: Ann (me), Bob, Cy'",
            clauses[0].at,
        )
    return (*names[mine[0] :], *names[: mine[0]])


class Players:
    """Tells which player a word of one line means, and learns the names that the line brings in."""

    def __init__(self, names: Sequence[str], listed: Sequence[int], dice: Sequence[int]) -> None:
        """`listed` are the players whose dice the line gives, from me on. The rest go by player."""
        self.names, self._listed = list(names), listed
        self._others = [player for player in listed[1:] if dice[player]]

    def known(self, who: Who) -> int | None:
        """The player, unless the word is a new name that could be anyone's, or no name at all."""
        if who.is_me(self.names):
            return ME
        if (player := who.number_in(self.names)) is not None:
            return player
        if who.is_like(_EITHER):
            raise _error(who, "could be any player: write me, them or a name")
        if nth := who.is_like(_NTH_OTHER):
            if int(nth[1]) >= len(self._listed):
                raise _error(who, "is not at the table: give the dice of every player")
            return self._listed[int(nth[1])]
        if who.is_like(_OTHER):
            if len(self._others) > 1:
                raise _error(who, "could be any of the others: write a name, or opp1, opp2, …")
            return self._others[0]
        unnamed = [player for player in self._others if not self.names[player]]
        return self._introduce(who, unnamed[0]) if who.surely and len(unnamed) == 1 else None

    def require(self, who: Who) -> int:
        if (player := self.known(who)) is None:
            raise self._stranger(who)
        return player

    def fits(self, who: Who, player: int) -> bool:
        """Whether the word can mean this player. A new name becomes theirs."""
        if who.is_like(_OTHER) and who.number_in(self.names) is None:
            return player != ME
        if who.is_like(f"{_ME}|{_EITHER}|{_NTH_OTHER}") or who.number_in(self.names) is not None:
            return self.known(who) == player
        return self._introduce(who, player) == player

    def called(self, player: int) -> str:
        """For a message."""
        if player == ME:
            return "you"
        if self.names[player] or len(self._others) == 1:
            return self.names[player] or "the other player"
        return f"opp{self._listed.index(player)}"

    def _introduce(self, who: Who, player: int) -> int:
        like_a_name = (who.surely or who.name[0].isupper()) and not who.is_like(ABOUT_RULES)
        if not like_a_name or player == ME or self.names[player]:
            raise self._stranger(who)
        self.names[player] = who.name
        return player

    def _stranger(self, who: Who) -> MisreadError:
        known = ", ".join(name for name in self.names if name)
        return MisreadError(
            f"cannot read {quoted(who.name)}: put # before a note. If it is a name"
            f"{f', beside {known}' if known else ''}, list the players above, as in "
            "'players: Ann (me), Bob'",
            who.word.at,
        )


def _error(who: Who, problem: str) -> MisreadError:
    return MisreadError(f"{quoted(who.name)} {problem}", who.word.at)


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
            return cls(word, who, int(word.text) if word.text in _DIGITS else None, word.text)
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


_DIGITS = set("0123456789")


def count_in(text: str) -> int:
    """The number in a text such as `3 dice`, `a die`, `???` or `out`."""
    if number := re.match(r"(?i)[0-9]|(?a:a\b|one|two|three|four|five)", text):
        return int(number[0]) if number[0].isdecimal() else QUANTITIES[number[0].lower()]
    return text.count("?")


def holdings_in(clauses: Sequence[Clause], names: Sequence[str]) -> list[Holding]:
    """Every player's dice, in the order of play from mine on."""
    holdings = [holding for clause in clauses for holding in _holdings_of(clause)]
    for before, clause in pairwise(clauses):
        bare_name = "WHO" in clause.words and not clause.get("VS", "VERB")
        if bare_name and not before.get("WHO", "TAG"):
            raise MisreadError("whose dice are these? Name every hand, or write vs", clause.at)
    versus = [clause.get("VS") for clause in clauses]
    for one, other in pairwise(holdings[1:]):
        if one.count and other.count and Word("v", one.word.at + 1) in versus:
            raise MisreadError(
                "this may be the matchup, or the dice of two more players: write each other "
                "player's dice, as in 'vs 5 dice vs 4 dice'",
                one.word.at,
            )
    if len(holdings) > MAX_PLAYERS:
        raise MisreadError(f"a table has at most {MAX_PLAYERS} players", holdings[-1].word.at)
    mine = [index for index, each in enumerate(holdings) if each.who and each.who.is_me(names)]
    first = holdings[0]
    if len(mine) > 1:
        raise MisreadError(
            "your dice are given twice: if these are bids, write three fours as 3x4",
            holdings[mine[1]].word.at,
        )
    if (mine or [0]) != [0] and not all(each.who for each in holdings):
        raise MisreadError(
            f"which hand is yours? Put it first, and who opened after the dice, as in '{EXAMPLE}'",
            holdings[mine[0]].word.at,
        )
    if not mine and first.who:
        raise _error(
            first.who,
            "stands before your hand. If that is you, write me, or 'players: Ann (me), Bob' above",
        )
    if first.hand is None and first.count and not first.who:
        raise MisreadError(
            "give your own hand first. If it is unknown, write as in 'I had 5 dice'", first.word.at
        )
    own, *others = holdings[mine[0] :] + holdings[: mine[0]] if mine else holdings
    return [replace(own, count=None) if own.hand else own, *others]


def _holdings_of(clause: Clause) -> list[Holding]:
    if clause.rule == "both":
        own, other = _two_hands(clause.words["HANDS"], clause.get("SEP"))
        return [Holding.of(own, Who.of(clause), False), Holding.of(other, None, False)]
    word = clause.get("HAND") or clause.words["COUNT"]
    holding = Holding.of(word, Who.of(clause), "COUNT" in clause.words)
    return [replace(holding, unsure="UNSURE" in clause.words)]


def _two_hands(word: Word, after: Word | None) -> tuple[Word, Word]:
    """Part a run of numbers, such as `1 2 4, 3`, at the one gap that differs from the others."""
    gaps = list(re.finditer(GAP, word.text))
    cuts = [gap for gap in gaps if _parts_two_hands(word.text, gap)]
    if len(cuts) > 1 and after:  # as in `1 4, 2, me`: the mark that ends the dice also parts them
        following = f"{after.text} " if len(after.text) == 1 else after.text
        cuts = [gap for gap in cuts if gap[0].strip() and following.startswith(gap[0])]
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
