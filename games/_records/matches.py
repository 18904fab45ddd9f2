"""Gathering a record's rounds into matches, under the settings that stand above them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from dudo.games._dice import DudoError, checked_sides
from dudo.games._notation import parse_rules
from dudo.games._records.grammar import Clause, MisreadError
from dudo.games._records.players import declared_names
from dudo.games._records.round import read_round
from dudo.games._records.seating import Context
from dudo.games._records.title import BadSettingError, check_comment, doubts_of_title
from dudo.games._rule_sets import Rules
from dudo.games._state import State


class Matches:
    """Takes in the clauses of each line, and keeps the rounds."""

    def __init__(
        self, rules: str | None, sides: int | None, skipping: bool, usual: tuple[Rules, int]
    ) -> None:
        self._asked_rules = None if rules is None else parse_rules(rules)
        self._asked_sides = None if sides is None else checked_sides(sides)
        self._context = Context(self._asked_rules or usual[0], self._asked_sides or usual[1])
        self._skipping = skipping
        self._bad_settings: set[str] = set()
        self.states: list[list[State]] = []
        self.names: list[tuple[str, ...]] = []

    def take(self, clauses: Sequence[Clause]) -> list[MisreadError]:
        """Returns any doubts about the line."""
        rules = {clause.rule for clause in clauses}
        for clause in clauses:
            if clause.rule == "setting":
                self._set(clause)
        if "players" in rules:
            return self._set_players([each for each in clauses if each.rule == "player"])
        return self._add(clauses) if rules & {"holding", "both"} else []

    def end_match(self) -> None:
        self._context = self._context.between_matches()

    def leave_gap(self, error: MisreadError) -> None:
        """For a line that could not be read."""
        self._context = replace(self._context, after_gap=True)
        if isinstance(error, BadSettingError):
            self._bad_settings.add(error.setting)

    @contextmanager
    def _setting(self, name: str, at: int) -> Iterator[None]:
        """A change of setting ends the match, and a bad one leaves the setting unknown."""
        before = self._context
        try:
            yield
        except DudoError as error:
            raise BadSettingError(name, str(error), at) from None
        self._bad_settings.discard(name)
        if self._context != before:
            self.end_match()

    def _set(self, clause: Clause) -> None:
        if word := clause.get("NUMBER", "SIDED"):
            with self._setting("sides", word.at):
                sides = checked_sides(int(re.sub("[^0-9]", "", word.text)))
                if self._asked_sides not in (None, sides):
                    raise DudoError(f"there are {sides} sides, not those asked for: leave them out")
                self._context = replace(self._context, sides=sides)
        elif word := clause.get("RULES_TEXT", "RULE_NAMES"):
            with self._setting("rules", word.at):
                rules = parse_rules(re.sub(r"(?i)\s+rules$", "", word.text))
                if self._asked_rules and self._asked_rules.for_two != rules.for_two:
                    raise _not_asked_for(rules)
                self._context = replace(self._context, rules=rules)

    def _set_players(self, listed: Sequence[Clause]) -> list[MisreadError]:
        with self._setting("players", listed[0].at):
            if names := declared_names(listed):
                self._context = replace(self._context, declared=names)
                return []
        return doubts_of_title("players")

    def _add(self, clauses: Sequence[Clause]) -> list[MisreadError]:
        if self._bad_settings and self._skipping:
            unknown = " and ".join(sorted(self._bad_settings))
            raise MisreadError(f"its {unknown} are unknown, since a setting above is a bad line")
        check_comment(clauses)
        state, names, starts_match, doubts = read_round(clauses, self._context)
        if state.round.seats > 2 and self._asked_rules not in (None, state.table.rules):
            raise _not_asked_for(state.table.rules)
        if starts_match:
            self.states.append([])
            self.names.append(names)
        self.states[-1].append(state)
        self.names[-1] = names
        self._context = replace(self._context, names=names, last=state, after_gap=False)
        return doubts


def _not_asked_for(rules: Rules) -> MisreadError:
    return MisreadError(f"the rules are {rules.name}, not those asked for: leave them out")
