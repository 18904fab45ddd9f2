"""`dudo.player`: a built-in player, or a model of the person in a record."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from dudo._agents.names import NAMES, BuiltIn, built_in, name_of
from dudo._files import as_path
from dudo._warnings import warn
from dudo.games._internal import DudoError, parse_round, read_record

if TYPE_CHECKING:
    from dudo._agents.fitting import Fit


def player(
    name_or_record: str | os.PathLike[str],
    matchup: str = "5v5",
    *,
    rules: str | None = None,
    sides: int | None = None,
    mine: bool = False,
) -> BuiltIn:
    """A player as an agent for one round, with `strategy(bids)` as a policy has.

    `name_or_record` is a built-in player's name, habits as a name, or the path of a record. A
    record gives a model of its other players, or with `mine` of the one who kept it. `rules` and
    `sides` are the record's unless given, and otherwise perudo and 6. The result's `name` gives the
    same player in any other round.
    """
    if is_record(name_or_record):
        return fitted_player(as_path(name_or_record), matchup, rules, sides, mine)[0]
    if mine:
        raise DudoError(f"mine is for a record of matches, which {name_or_record} is not")
    round = parse_round(
        matchup, "perudo" if rules is None else rules, 6 if sides is None else sides
    )
    return built_in(str(name_or_record), round)


def is_record(given: str | os.PathLike[str]) -> bool:
    """Whether this is meant as a file, and not as a name."""
    if not isinstance(given, str):
        return True
    if given in NAMES or "=" in given:
        return given not in NAMES and os.path.isfile(given)  # noqa: PTH113 (a long name is no error)
    path = as_path(given)
    return bool(path.suffix) or len(path.parts) > 1 or path.is_file()


def fitted_player(
    path: Path,
    matchup: str,
    rules: str | None,
    sides: int | None,
    mine: bool,
    report: Callable[[str], object] = warn,
) -> tuple[BuiltIn, "Fit"]:
    """`report` is told what may be a slip in the record."""
    from dudo._agents.fitting import fit  # scipy is slow to import

    if not path.is_file():
        raise DudoError(f"cannot read {path}: there is no such file")
    record = read_record(path, rules, sides)
    for doubt in record.doubts:
        report(f"{path}, {doubt}")
    found, last = fit(record.rounds, mine), record.rounds[-1].table
    return built_in(name_of(found.person), parse_round(matchup, last.rules.name, last.sides)), found
