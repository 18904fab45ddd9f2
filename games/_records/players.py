"""Who is who in a record: pronouns and names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dudo.games._dice import MAX_PLAYERS
from dudo.games._notation import quoted
from dudo.games._records.grammar import Clause, MisreadError, Word
from dudo.games._records.record import ME

_ME = "i|me|my|mine|myself"
_OTHER = "they|them|theirs?|he|him|his|she|hers?|opponent|opp|other|solver|bot|computer"
_EITHER = "you|yours?|we|us|ours?|self|both|someone|nobody|none|yes|no|y|n|x|true|false|nan"
_NTH_OTHER = "(?:opp|opponent|bot)([1-5])"
PRONOUNS = f"{_ME}|{_OTHER}"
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
    names = ["" if who.is_like(PRONOUNS) else who.name for who in listed]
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
        self.doubts: list[MisreadError] = []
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

    def fits_move(self, who: Who, player: int) -> bool:
        """`fits`, where a stray word could stand as well as a name."""
        name_before, fits = self.names[player], self.fits(who, player)
        if self.names[player] != name_before and not who.surely:
            self.doubts.append(_error(who, "is read as a player's name"))
        return fits

    def called(self, player: int) -> str:
        """For a message."""
        if player == ME:
            return "you"
        if self.names[player] or len(self._others) == 1:
            return self.names[player] or "the other player"
        return f"opp{self._listed.index(player)}"

    def _introduce(self, who: Who, player: int) -> int:
        like_a_name = (who.surely or not who.name[0].islower()) and not who.is_like(ABOUT_RULES)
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
