"""The fields of a request, checked, and what a page is told when one is refused."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from dudo.games._internal import (
    DudoError,
    Round,
    Rules,
    checked_sides,
    parse_round,
    parse_rules,
    quoted,
    two_only,
)

T = TypeVar("T")


class FieldError(DudoError):
    """Says which field is at fault, so that a page can go on without it."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


class NeedsWorkError(DudoError):
    """The answer needs long work, which a page offers on a button, and posts to `path`."""

    def __init__(self, cause: str, label: str, path: str, **fields: object) -> None:
        super().__init__(cause)
        self.work = {"label": label, "path": path, "fields": fields}


def refusal_of(error: Exception) -> dict[str, Any]:
    match error:
        case FieldError():
            return {"error": str(error), "field": error.field}
        case NeedsWorkError():
            return {"error": str(error), "work": error.work}
    return {"error": str(error)}


class Fields:
    def __init__(self, given: Mapping[str, str], body: bytes, rules: Rules, sides: int) -> None:
        """`rules` and `sides` hold unless the request names others."""
        self._given, self.body = given, body
        self.rules = self.parsed("rules", parse_rules) if "rules" in self else rules
        self.sides = checked_sides(self.number("sides", default=sides))

    def __contains__(self, name: str) -> bool:
        return bool(self._given.get(name))

    def text(self, name: str, default: str | None = None) -> str:
        value = self._given.get(name) or default
        if value is None:
            raise FieldError(name, f"{name} is missing")
        return value

    def parsed(self, name: str, parse: Callable[[str], T], default: str | None = None) -> T:
        try:
            return parse(self.text(name, default))
        except DudoError as error:
            raise FieldError(name, str(error)) from None

    def number(self, name: str, within: range | None = None, default: int | None = None) -> int:
        given = self.text(name, None if default is None else str(default))
        try:
            number = int(given)
        except ValueError:
            raise FieldError(name, f"{name} must be a whole number, not {quoted(given)}") from None
        if within and number not in within:
            raise FieldError(name, f"{name} must be {within[0]} to {within[-1]}, not {number}")
        return number

    def round(self) -> Round:
        """A round for two."""
        return self.parsed("round", self.round_of, "5v5")

    def round_of(self, matchup: str) -> Round:
        return two_only(parse_round(matchup, self.rules.name, self.sides))
