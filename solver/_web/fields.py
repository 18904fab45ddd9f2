"""The fields of a request, checked."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from dudo.games._internal import DudoError, Round, Rules, parse_round, parse_rules, quoted, two_only

T = TypeVar("T")


class FieldError(DudoError):
    """Says which field is at fault, so that a page can go on without it."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


class Fields:
    def __init__(self, given: Mapping[str, Any], rules: Rules, sides: int) -> None:
        """`rules` hold unless the request names others."""
        self._given, self.sides = given, sides
        self.rules = self.parsed("rules", parse_rules) if "rules" in self else rules

    def __contains__(self, name: str) -> bool:
        return self._given.get(name) not in (None, "")

    def text(self, name: str, default: str | None = None) -> str:
        value = self._given[name] if name in self else default
        if not isinstance(value, str):
            raise FieldError(name, f"{name} {'is missing' if value is None else 'must be text'}")
        return value

    def parsed(self, name: str, parse: Callable[[str], T], default: str | None = None) -> T:
        try:
            return parse(self.text(name, default))
        except DudoError as error:
            raise FieldError(name, str(error)) from None

    def number(self, name: str, within: range | None = None, default: int | None = None) -> int:
        if name not in self:
            if default is None:
                raise FieldError(name, f"{name} is missing")
            return default
        given = self._given[name]
        try:
            number = int(str(given))
        except ValueError:
            raise FieldError(name, f"{name} must be a whole number, not {quoted(given)}") from None
        if within and number not in within:
            raise FieldError(name, f"{name} must be {within[0]} to {within[-1]}, not {number}")
        return number

    def seed(self) -> int | None:
        return self.number("seed") if "seed" in self else None

    def round(self) -> Round:
        return self.parsed(
            "round",
            lambda matchup: two_only(parse_round(matchup, self.rules.name, self.sides)),
            "5v5",
        )
