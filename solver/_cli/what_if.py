"""`dudo what-if`."""

import re
from typing import TYPE_CHECKING, Any

import click

from dudo._bounds import format_bounds
from dudo._cli.options import effort_option, game_options, json_option
from dudo._cli.output import announce_compiling, print_json, print_table
from dudo._cli.quick import open_or_solve
from dudo._display import SEATS, percent

if TYPE_CHECKING:
    from dudo._advice.position import Position
    from dudo._advice.what_if import WhatIf
    from dudo._arrays import Doubles

SEAT_NUMBERS = {"opener": 0, "responder": 1, "0": 0, "1": 1}
RARE = 0.005  # an action that is played less often, before and after, is left out


@click.command("what-if")
@click.argument("source", nargs=-1)
@click.option("--bids", default="", help='The position: the bids so far, as in "3x6".')
@click.option(
    "--lock",
    "locks",
    multiple=True,
    metavar="BIDS:MOVES",
    help='What the mover must do after those bids: "3x6 4x2: dudo" or "3x6: 4x6=0.8, dudo=0.2".',
)
@click.option(
    "--holds",
    multiple=True,
    metavar="SEAT:DICE",
    help='That seat has at least these dice, counting wilds: "opener: 2x6".',
)
@click.option("--hand", help="Show this hand of the mover's, in place of the mean of all.")
@effort_option
@game_options
@json_option
def what_if(
    source: tuple[str, ...],
    bids: str,
    locks: tuple[str, ...],
    holds: tuple[str, ...],
    hand: str | None,
    effort: float,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Show how play changes if a player's habit or dice are known.

    It solves a position of two players twice: as the policy has it, and with each --lock and
    --holds. Both players know of them, and the other decisions adapt.

    SOURCE is a round such as 2v2, or a policy file. The default is 5v5.
    """
    if not (locks or holds):
        raise click.UsageError('say what to suppose, as in --lock "3x6 4x2: dudo" or --holds')

    from dudo._advice.position import Position
    from dudo._advice.what_if import what_if as solve
    from dudo._bounds import ROUGH_GAP, name_by_gap
    from dudo._policy.policy import profile_of
    from dudo.games._internal import format_hand, parse_bids, parse_seat_hand

    policy = open_or_solve(" ".join(source) or "5v5", rules, sides)
    round = profile_of(policy).round
    position = Position(policy, tuple(parse_bids(round, bids)))
    dice = None if hand is None else parse_seat_hand(round, position.seat, hand)
    number = None if dice is None else round.hand_number(dice)
    ranges, locked = _ranges(position, holds), _locks(locks)
    announce_compiling()
    after = _view(solve(policy, bids, ranges=ranges, locks=locked, effort=effort), position, number)
    before = _view(solve(policy, bids, effort=effort), position, number)

    names = [round.action_names[bid] for bid in position.bids]
    if as_json:
        facts = {"matchup": policy.matchup, "bids": names, "seat": position.seat, "hand": dice}
        print_json(facts | {"policy_gap": policy.gap, "before": before, "after": after})
        return
    mover = SEATS[position.seat]
    turn = f"after {' '.join(names)}" if names else "before any bid"
    holding = "over all its hands" if dice is None else f"holding {format_hand(dice)}"
    click.echo(f"{position.profile.title}, {turn}: the {mover}, {holding}")
    _print_actions(before["actions"], after["actions"])
    was, now = (format_bounds(low, high, 3) for low, high in (before["bounds"], after["bounds"]))
    click.echo(f"Over all hands the {mover}'s chance was {was}, and is now {now}.")
    click.echo("Those bounds are proved. More --effort narrows them.")
    if policy.gap > ROUGH_GAP:
        click.echo(f"What each player holds here is taken from {name_by_gap(policy.gap)}.")


def _locks(given: tuple[str, ...]) -> dict[Any, dict[str, float]]:
    locks = dict[Any, dict[str, float]]()
    for text in given:
        bids, moves = _halves("--lock", text, "3x6 4x2: dudo")
        if bids in locks:
            raise click.UsageError(f"--lock is given twice for {bids or 'the opening'}")
        shares = locks[bids] = {}
        for part in re.split("[,;]", moves):
            move, equals, share = (each.strip() for each in part.partition("="))
            shares[move] = shares.get(move, 0) + (_share(share) if equals else 1)
    return locks


def _share(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise click.UsageError(f"{text!r} is no probability: write it as 0.8 or 80%") from None


def _ranges(position: "Position", given: tuple[str, ...]) -> "dict[int, Doubles]":
    from dudo._advice.suppositions import usual_range
    from dudo.games._internal import parse_bid

    round, ranges = position.round, dict[int, "Doubles"]()
    for text in given:
        name, dice = _halves("--holds", text, "opener: 2x6")
        if (seat := SEAT_NUMBERS.get(name.lower())) is None:
            raise click.UsageError(f"no seat is called {name!r}: choose opener or responder")
        quantity, face = parse_bid(dice, round.wild_face)
        if not 1 <= face <= round.sides:
            raise click.UsageError(f"no die shows {face}: the faces are 1 to {round.sides}")
        weights = ranges.get(seat, usual_range(position, seat))
        ranges[seat] = weights * (position.counts(seat, face) >= quantity)
        if not ranges[seat].any():
            raise click.UsageError(f"no hand that bids like this fits --holds {text!r}")
    return ranges


def _halves(option: str, text: str, example: str) -> tuple[str, str]:
    before, colon, after = text.partition(":")
    if not (colon and after.strip()):
        raise click.UsageError(f'cannot read {option} {text!r}: write it as "{example}"')
    return before.strip(), after.strip()


def _view(solved: "WhatIf", position: "Position", hand: int | None) -> dict[str, Any]:
    """Each action's probability and chance, for one hand or as the mean over the range."""

    def mean(by_hand: "Doubles") -> float:
        return float(by_hand @ solved.ranges[position.seat] if hand is None else by_hand[hand])

    played = {action: mean(row) for action, row in solved.strategy().items()}
    actions = [
        {"action": action, "probability": played.get(action, 0.0), "win": mean(wins)}
        for action, wins in solved.wins.items()
    ]
    return {"value": solved.value, "gap": solved.gap, "bounds": solved.bounds, "actions": actions}


def _print_actions(before: list[dict[str, Any]], after: list[dict[str, Any]]) -> None:
    pairs = sorted(zip(before, after, strict=True), key=lambda pair: -pair[1]["probability"])
    rows = [
        [
            old["action"],
            *(percent(each[key]) for key in ("probability", "win") for each in (old, new)),
        ]
        for old, new in pairs
        if max(old["probability"], new["probability"]) >= RARE or old["action"] == "dudo"
    ]
    print_table(["action", "played before", "now", "won before", "now"], rows)
