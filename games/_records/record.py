"""A record: the states in which the rounds of matches ended, and their text (docs/records.md)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from dudo.games._notation import count_dice
from dudo.games._round import Call
from dudo.games._state import State

ME = 0
"""The player whose record it is."""


class Remark(NamedTuple):
    """Lines and columns count from 1. In a spreadsheet's row, a column is a cell."""

    line: int
    column: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"


@dataclass(frozen=True)
class Record:
    matches: tuple[tuple[State, ...], ...]
    names: tuple[tuple[str, ...], ...]
    """By match and player. It is empty for a player who is not named."""
    doubts: tuple[Remark, ...]
    """What was read, but may be a slip."""
    skipped: tuple[Remark, ...]
    """The lines that could not be read."""

    @property
    def rounds(self) -> list[State]:
        return [state for match in self.matches for state in match]


def format_record(states: Iterable[State], number: int = 1) -> str:
    """One match as `ME` saw it, which reads the same whatever lines stand above it.

    `number` goes into its heading.
    """
    lines, rules, sides = [f"match {number}"], None, None
    for state in states:
        if state.table.rules != rules:
            lines.append(f"rules: {state.table.rules.name}")
        if state.table.sides != sides:
            lines.append(f"sides: {state.table.sides}")
        rules, sides = state.table.rules, state.table.sides
        lines.append(_format_round(state.seen_by(ME)))
    return "".join(f"{line}\n" for line in lines)


def _format_round(state: State) -> str:
    table = state.table
    parts = [" vs ".join(_format_dice(state, player) for player in range(len(table.dice)))]
    if table.palifico:
        parts.append("palifico")
    elif state.round.may_be_palifico:
        parts.append("no palifico")
    parts.append(f"{_name(state, table.opener)} opened: {_format_moves(state)}")
    if state.ruled_out:
        parts.append(_format_result(state))
    return ", ".join(parts)


def _format_dice(state: State, player: int) -> str:
    hand, dice = "".join(map(str, state.hand(player))), state.table.dice[player]
    if not dice:
        return "out"
    if not hand:
        return f"I had {count_dice(dice)}" if player == ME else count_dice(dice)
    return f"[{hand}]" if dice == 1 and player != ME else hand  # a bare digit is a count


def _format_moves(state: State) -> str:
    bidding = state.bidding
    if bidding.call is Call.CALZA:
        ending = [f"calza ({'me' if state.mover == ME else _name(state, state.mover)})"]
    else:
        ending = ["dudo"] if bidding.call else [*["pass"] * bidding.passes, "..."]
    return " ".join([*map(str, bidding.bids), *ending])


def _format_result(state: State) -> str:
    """What was said of an ending that the hands do not settle."""
    if len(state.counts) == 1:
        return f"count {state.count}"
    player, change, _ = state.outcomes[0]
    lost = f"lost {count_dice(-change)}" if state.decided else "lost"
    return f"{_name(state, player)} {lost if change < 0 else 'won'}"


def _name(state: State, player: int) -> str:
    if player == ME:
        return "I"
    return "they" if len(state.table.dice) == 2 else f"opp{player}"
