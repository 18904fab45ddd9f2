"""The plain odds of the bids at a table."""

from math import floor

from dudo import odds
from dudo._web.fields import FieldError, Fields
from dudo._web.views import View
from dudo.games._internal import MAX_DICE, MAX_PLAYERS, DudoError, Hand, parse_bid, parse_hand

MOST_DICE = MAX_PLAYERS * MAX_DICE


def bid_odds(fields: Fields) -> View:
    """A `hidden` hand is checked and then left out, since the odds would spell it out."""
    dice, sides = fields.number("dice", range(1, MOST_DICE + 1)), fields.sides
    hand = _hand(fields, dice)
    if "hidden" in fields:
        hand = ()
    at_a_table = fields.number("players", range(2, MAX_PLAYERS + 1), 2) > 2
    palifico = "palifico" in fields and at_a_table and fields.rules.palifico
    options: View = {"rules": fields.rules.name, "sides": sides, "wilds": not palifico}
    counts = [odds.count(face, dice, hand, **options) for face in range(1, sides + 1)]
    averages = [floor(count.average) for count in counts]
    view: View = {
        "hand": hand,
        "rows": [
            {"quantity": q, "chances": [float(count.at_least(q)) for count in counts]}
            for q in range(max(1, min(averages) - 1), min(dice, max(averages) + 3) + 1)
        ],
    }
    if "bid" in fields:
        found = fields.parsed("bid", lambda bid: odds.of_bid(bid, dice, hand, **options))
        calza = fields.rules.calza and at_a_table and not palifico
        view["bid"] = {
            "action": str(parse_bid(fields.text("bid"), fields.rules.wild_face(sides))),
            "at_least": float(found.at_least),
            "exactly": float(found.exactly) if calza else None,
            "average": float(found.average),
        }
    return view


def _hand(fields: Fields, dice: int) -> Hand:
    try:
        hand = parse_hand(
            fields.text("hand", ""), fields.sides, fields.rules.wild_face(fields.sides)
        )
    except DudoError as error:
        unreadable = "the hidden hand cannot be read: show it, and correct it"
        raise FieldError("hand", unreadable if "hidden" in fields else str(error)) from None
    if len(hand) > (most := min(dice, MAX_DICE)):
        raise FieldError("hand", f"that is {len(hand)} dice, and a hand here has at most {most}")
    return hand
