"""Whole matches as one player saw them, and the text that records them (docs/records.md)."""

from collections.abc import Iterable
from dataclasses import dataclass

from dudo.games._dice import Hand
from dudo.games._notation import count_dice
from dudo.games._round import DUDO, Round
from dudo.games._rule_sets import RULES, Rules
from dudo.games._state import State

ME, THEM = 0, 1
"""The player whose record it is, and the other."""

Variant = tuple[Rules, int]
DEFAULT_VARIANT: Variant = RULES["perudo"], 6


@dataclass(frozen=True)
class RecordedRound:
    round: Round
    opener: int
    """`ME` or `THEM`. It is also the seat of `ME`."""
    hand: Hand
    other_hand: Hand | None
    """None if it was not seen."""
    actions: tuple[int, ...]
    """Both players', in order. They end in the challenge, unless the round was left unfinished."""

    @classmethod
    def of(cls, record: State) -> "RecordedRound":
        """What player 0 has seen of a round that is dealt."""
        own, other = (record.hand(player) for player in (ME, THEM))
        seen = other if record.over else None
        return cls(record.round, record.table.opener, own, seen, record.bidding.actions)

    @property
    def seat(self) -> int:
        return self.opener

    @property
    def other_dice(self) -> int:
        return self.round.dice[1 - self.seat]

    @property
    def variant(self) -> Variant:
        return self.round.rules, self.round.sides

    @property
    def over(self) -> bool:
        return self.actions[-1:] == (DUDO,)

    @property
    def moves(self) -> list[str]:
        return [self.round.action_names[action] for action in self.actions]

    def sequels(self) -> set[tuple[int, int, int]]:
        """My dice, their dice and the next opener, for each way that this round may have ended."""
        if not self.over:
            return set()
        others = [self.other_hand] if self.other_hand else self.round.hands(1 - self.seat)
        quantity, face = self.round.bid(self.actions[-2])
        margins = {self.round.count(self.hand + other, face) - quantity for other in others}
        endings = (self.round.aftermath(len(self.actions) % 2, margin) for margin in margins)
        return {
            (left[self.seat], left[1 - self.seat], seat ^ self.opener) for left, seat in endings
        }

    def __str__(self) -> str:
        own, other = ("".join(map(str, hand)) for hand in (self.hand, self.other_hand or ()))
        if len(other) < 2:  # a bare digit would be read as a count
            other = f"[{other}]" if other else count_dice(self.other_dice)
        moves = " ".join(self.moves + ["..."] * (not self.over))
        return f"{own} vs {other}, {'I' if self.opener == ME else 'they'} opened: {moves}"


@dataclass(frozen=True)
class MatchRecord:
    matches: tuple[tuple[RecordedRound, ...], ...]
    final_variant: Variant
    """The rules and sides that are in force after the last line."""
    doubts: tuple[str, ...]
    """What could be read but may be a slip, each with its line."""

    @property
    def rounds(self) -> list[RecordedRound]:
        return [each for match in self.matches for each in match]


def format_match(rounds: Iterable[RecordedRound], variant: Variant = DEFAULT_VARIANT) -> list[str]:
    """The lines of one match. `variant` is in force where they are to be written."""
    lines, (rules, sides) = [], variant
    for each in rounds:
        if each.round.rules != rules:
            lines.append(f"rules: {each.round.rules.name}")
        if each.round.sides != sides:
            lines.append(f"sides: {each.round.sides}")
        rules, sides = each.variant
        lines.append(str(each))
    return lines
