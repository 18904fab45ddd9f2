"""One position of a two-player round: the advice, the strategy by hand, and the beliefs."""

from functools import partial

import numpy as np

from dudo._advice.advise import advise_at
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver
from dudo._arrays import Doubles
from dudo._play.words import showdown
from dudo._web.fields import Fields
from dudo._web.solving import policy_for
from dudo._web.views import View, advice_view, move_view, moves_view
from dudo.games._internal import DUDO, Hand, parse_actions, parse_seat_hand

VISIBLE = 0.005  # a smaller probability is not drawn in the overview


def explore(fields: Fields, resolver: Resolver) -> View:
    round = fields.round()
    actions = fields.parsed("bids", partial(parse_actions, round), "")
    bids = tuple(action for action in actions if action != DUDO)
    # Whoever says which seat is theirs has both hands checked at once, not only the mover's.
    own = fields.number("seat", range(2), len(bids) % 2)
    hands = {
        seat: fields.parsed(f"hand{seat}", partial(parse_seat_hand, round, seat))
        for seat in (range(2) if "seat" in fields else [own])
        if f"hand{seat}" in fields
    }
    position = Position(policy_for(round), bids)
    view: View = {
        "dice": round.dice,
        "wild": round.wild_face,
        "bounds": position.policy.bounds,
        "seat": position.seat,
        "own_seat": own,
        "bids": moves_view(round.moves[action] for action in actions),
        "ladder": moves_view(round.ladder),
    }
    if DUDO in actions:
        return view | {"ending": _ending(position, hands, resolver)}
    return view | _turn(position, hands.get(position.seat), resolver)


def _turn(position: Position, dice: Hand | None, resolver: Resolver) -> View:
    round, seat, covered = position.round, position.seat, position.covered
    if dice:
        hand = round.hand_number(dice)
    else:
        hand = int(np.argmax(position.reach[seat] if covered.any() else position.softened(seat)))

    advice = advise_at(position, hand, resolver)
    choices = position.choices if covered.any() else resolver(position).choices
    exact = covered[hand] and advice.source == "certified"
    belief = position.belief() if exact else resolver(position).belief
    counts = np.arange(round.dice[1 - seat] + 1)
    return advice_view(round, advice) | {
        "hand": round.hands(seat)[hand],
        "example": dice is None,
        "overview_source": "certified" if covered.any() else "resolved",
        "hands": [
            {
                "dice": each,
                "plays": [
                    move_view(round.moves[action]) | {"probability": chances[number]}
                    for action, chances in sorted(choices.items())
                    if chances[number] >= VISIBLE and (covered[number] or not covered.any())
                ],
            }
            for number, each in enumerate(round.hands(seat))
        ],
        "belief": [
            {
                "face": face,
                "plain": position.count_chances(face, position.prior(1 - seat)) @ counts,
                "given": position.count_chances(face, belief) @ counts,
            }
            for face in range(1, round.sides + 1)
        ],
    }


def _ending(position: Position, hands: dict[int, Hand], resolver: Resolver) -> View:
    """How often the mover's challenge wins, given the hands that are known."""
    round, caller = position.round, position.seat
    ending: View = {"known": sorted(hands), "estimated": False}
    if len(hands) == 2:
        ending["count"] = showdown(round, hands[0] + hands[1], round.bid(position.last_bid))
    if list(hands) == [caller]:  # the very figure that the advice showed for the challenge
        advice = advise_at(position, round.hand_number(hands[caller]), resolver)
        wins = next(option.win for option in advice.actions if option.action == "dudo")
        return ending | {"caller_wins": wins, "estimated": advice.uncertainty > 0}

    ranges: list[Doubles] = []
    for seat, reach in enumerate(position.reach_after(DUDO)):
        if seat in hands:
            reach = np.eye(len(reach))[round.hand_number(hands[seat])]
        elif not reach.any():
            reach, ending["estimated"] = position.softened(seat), True
        ranges.append(reach / reach.sum())
    true = position.truth(position.last_bid, ranges[1 - caller]) @ ranges[caller]
    return ending | {"caller_wins": 1 - float(true)}
