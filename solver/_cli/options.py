"""Options that several commands share, and what they select."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dudo._display import SEATS

if TYPE_CHECKING:
    from dudo._policy.policy import Policy
    from dudo.games._internal import Round

Command = TypeVar("Command", bound=Callable[..., Any])


class _UserPath(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    name = "file"

    def convert(self, value: Any, param: Any, ctx: Any) -> Path:
        if not str(value).strip():
            self.fail("the file name is empty", param, ctx)
        try:
            return Path(value).expanduser()
        except RuntimeError:  # as in ~nobody, which the shell too leaves as it is
            return Path(value)


class _Counts(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    name = "dice"

    def convert(self, value: Any, param: Any, ctx: Any) -> tuple[int, ...]:
        numbers = re.split(r"(?:[\s,;/]|vs?)+|\b[.-]\b", str(value).lower().strip("[](),; "))
        return tuple(click.INT(number, param, ctx) for number in numbers)


PATH, COUNTS = _UserPath(), _Counts()

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
effort_option = click.option(
    "--effort",
    type=float,
    default=1,
    help="Where a position is re-solved, do this many times the usual work, up to 100.",
)
policy_option = click.option(
    "--policy", type=PATH, help="Use this policy file, in place of the round's stored policy."
)
against_option = click.option(
    "--against",
    "others",
    type=COUNTS,
    help="How many dice the opponent has. At a table, each player's from the next on: 5,5,4.",
)
time_option = click.option(
    "--time",
    "seconds",
    type=float,
    default=60,
    show_default=True,
    help="Take at most about this many seconds.",
)
hand_option = click.option("--hand", required=True, help="Your dice, as in 1,4,4.")


def game_options(command: Command) -> Command:
    names = (
        "The rule set: perudo (the default), no-ace-bids, no-wilds, openspiel or bluff. Add house "
        "rules as in perudo+open-ones. They are open-ones, ones-lowest, ones-before-double, "
        "face-first and last-die-no-wilds, and for three or more players calza, no-calza, "
        "calza-in-turn, palifico, no-palifico and palifico-change-face."
    )
    rules = click.option("--rules", metavar="NAME", help=names)
    sides = click.option("--sides", type=int, help="Sides on a die, 2 to 9. The default is 6.")
    return rules(sides(command))


def variant(rules: str | None, sides: int | None) -> tuple[str, int]:
    return "perudo" if rules is None else rules, 6 if sides is None else sides


def round_from(matchup: str, rules: str | None, sides: int | None) -> "Round":
    """A round of two."""
    from dudo.games._internal import parse_round, two_only

    return two_only(parse_round(matchup, *variant(rules, sides)))


def open_policy(source: str | Path, rules: str | None, sides: int | None) -> "Policy":
    """Open a file or a matchup. A file must agree with any rules and sides that were given."""
    from dudo._policy.policy import profile_of
    from dudo._policy.store import load
    from dudo.games._internal import check_variant

    name, number = variant(rules, sides)
    policy = load(source, rules=name, sides=number)
    check_variant(profile_of(policy, tables=True).round, rules, sides)
    return policy


def policy_for_hand(
    file: Path | None,
    hand: str,
    against: int | None,
    seat: int,
    rules: str | None,
    sides: int | None,
) -> "Policy":
    """The policy for the round in which `seat` holds `hand`."""
    from dudo._policy.policy import profile_of
    from dudo.games._internal import DudoError, count_dice

    if file:
        policy = open_policy(file, rules, sides)
        other = profile_of(policy).round.dice[1 - seat]
        if against not in (None, other):
            raise DudoError(
                f"{file} is for {policy.matchup}, where the opponent of the "
                f"{SEATS[seat]} has {count_dice(other)}, not {against}"
            )
        return policy
    return open_policy(str(round_for_hand(hand, against, seat, rules, sides)), rules, sides)


def round_for_hand(
    hand: str, against: int | None, seat: int, rules: str | None, sides: int | None
) -> "Round":
    from dudo.games._internal import DudoError, parse_hand

    if against is None or against < 0:
        raise DudoError("say how many dice the opponent has, as in --against 2")
    own = len(parse_hand(hand, round_from("1v1", rules, sides).sides))
    return round_from(f"{against}v{own}" if seat else f"{own}v{against}", rules, sides)
