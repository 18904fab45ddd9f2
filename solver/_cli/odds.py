"""`dudo odds`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from dudo._cli.options import game_options, json_option, variant
from dudo._cli.output import print_json, print_table
from dudo._display import percent

if TYPE_CHECKING:
    from dudo.odds import Count

TABLE_DICE = range(1, 31)


@click.command()
@click.argument("bid", nargs=-1)
@click.option("--dice", type=int, help="Dice on the whole table, yours included.")
@click.option("--hand", default="", help="Your dice, as in 4,4,1,3,6.")
@click.option("--no-wilds", is_flag=True, help="No face is wild, as in a palifico round.")
@game_options
@json_option
def odds(
    bid: tuple[str, ...],
    dice: int | None,
    hand: str,
    no_wilds: bool,
    rules: str | None,
    sides: int | None,
    as_json: bool,
) -> None:
    """Show the exact odds that a BID, such as 8x4, is true.

    With --dice and --hand but no bid, it lists the sensible bids on each face. With --dice alone,
    it prints the odds of each quantity among that many hidden dice. With none of them, it prints
    the average count of a face among 1 to 30 hidden dice.
    """
    from dudo import odds as exact
    from dudo.games._internal import parse_bid, parse_rules

    name, faces = variant(rules, sides)
    if not (bid or hand):
        wild = None if no_wilds else parse_rules(name).wild_face(faces)
        face = 2 if wild == 1 else 1
        kinds = {"wild": True, "not_wild": False} if wild else {"not_wild": False}

        def counts(hidden: int) -> "dict[str, Count]":
            return {
                kind: exact.count(face, hidden, wilds=wilds, rules=name, sides=faces)
                for kind, wilds in kinds.items()
            }

        _print_rows(_by_dice(counts) if dice is None else _by_quantity(counts(dice)), as_json)
        return
    if dice is None:
        raise click.UsageError("say how many dice are on the table, as in --dice 25")
    if not bid:
        _print_sensible_bids(dice, hand, not no_wilds, name, faces, as_json)
        return
    text = " ".join(bid)
    found = exact.of_bid(text, dice, hand, wilds=not no_wilds, rules=name, sides=faces)
    named = str(parse_bid(text, parse_rules(name).wild_face(faces)))
    at_least, exactly, average = map(float, (found.at_least, found.exactly, found.average))
    if as_json:
        chances = {"at_least": at_least, "exactly": exactly, "average": average}
        print_json({"bid": named, **chances, "highest_even": found.highest_even})
        return
    click.echo(f"{named} is true {percent(at_least)} of the time, and exact {percent(exactly)}.")
    click.echo(
        f"The average is {average:.2f}. The highest bid at 50% or better is {found.highest_even}."
    )


def _print_sensible_bids(
    dice: int, hand: str, wilds: bool, rules: str, sides: int, as_json: bool
) -> None:
    """On each face: the highest bid at 50% or better, and the bids on either side of it."""
    from dudo import odds as exact
    from dudo.games._internal import checked_sides, parse_rules

    counts = {
        face: exact.count(face, dice, hand, wilds=wilds, rules=rules, sides=sides)
        for face in range(checked_sides(sides), 0, -1)
        if not wilds or parse_rules(rules).may_bid(face, sides)
    }
    rows: list[dict[str, Any]] = [
        {
            "bid": f"{quantity}x{face}",
            "held": count.held,
            "average": float(count.average),
            "at_least": float(count.at_least(quantity)),
            "exactly": float(count.exactly(quantity)),
            "highest_even": count.highest_even,
        }
        for face, count in sorted(counts.items(), key=lambda item: -item[1].average)
        for quantity in range(max(count.highest_even - 1, 1), count.highest_even + 2)
        if count.at_least(quantity)
    ]
    if as_json:
        print_json({"rows": rows})
        return
    print_table(
        ["bid", "you hold", "average", "true", "exact"],
        [
            [r["bid"], str(r["held"]), f"{r['average']:.2f}"]
            + [percent(r[key]) for key in ("at_least", "exactly")]
            for r in rows
        ],
    )
    click.echo("Your best face is first. These odds take no account of the bidding.")


Rows = list[dict[str, float]]


def _by_quantity(counts: "dict[str, Count]") -> Rows:
    rows: Rows = [{"quantity": q} for q in range(counts["not_wild"].hidden + 1)]
    for quantity, row in enumerate(rows):
        for kind, count in counts.items():
            row[f"{kind}_at_least"] = float(count.at_least(quantity))
            row[f"{kind}_exactly"] = float(count.exactly(quantity))
    return rows


def _by_dice(counts: "Callable[[int], dict[str, Count]]") -> Rows:
    rows: Rows = [{"hidden": hidden} for hidden in TABLE_DICE]
    for hidden, row in zip(TABLE_DICE, rows, strict=True):
        for kind, count in counts(hidden).items():
            row[f"{kind}_average"] = float(count.average)
            row[f"{kind}_highest_even"] = count.highest_even
            row[f"{kind}_at_least"] = float(count.at_least(count.highest_even))
    return rows


def _print_rows(rows: Rows, as_json: bool) -> None:
    def cell(key: str, number: float) -> str:
        if isinstance(number, int):
            return str(number)
        return f"{number:.2f}" if key.endswith("average") else percent(number)

    if as_json:
        print_json({"rows": rows})
        return
    headers = [
        key.replace("wild_", "wild:\n").replace("_even", " at 50%").replace("_", " ")
        for key in rows[0]
    ]
    print_table(headers, [[cell(*item) for item in row.items()] for row in rows])
