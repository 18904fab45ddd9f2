"""docs/rule-check.md states the follower exactly: code written from it makes the same moves."""

from fractions import Fraction
from math import floor

import pytest

from dudo._agents.rule import follower
from dudo.games._internal import parse_round


def by_the_page(round, wild, threshold):
    ladder = [tuple(bid) for bid in round.ladder]

    def move(hand, bids):
        hidden = sum(round.dice) - len(hand)

        def held(face):
            return sum(die in (face, wild) for die in hand)

        def average(face):
            return held(face) + Fraction(hidden * (1 if wild in (None, face) else 2), round.sides)

        faces = [face for face in range(1, round.sides + 1) if face != wild]
        strongest = max(faces, key=lambda face: (held(face), face))
        own = floor(average(strongest)), strongest
        if not bids:
            return f"{max(own[0], 1)}x{strongest}"
        quantity, face = map(int, bids[-1].split("x"))
        raises = ladder[ladder.index((quantity, face)) + 1 :]
        if quantity - floor(average(face)) >= threshold or not raises:
            return "dudo"
        bid = own if own in raises else min(raises, key=lambda bid: bid[0] - average(bid[1]))
        return "{}x{}".format(*bid)

    return move


@pytest.mark.parametrize("threshold", [1, 2])
@pytest.mark.parametrize(
    ("rules", "wild"), [("perudo", 1), ("no-wilds", None), ("no-ace-bids", 1), ("openspiel", 4)]
)
def test_the_page_is_enough_to_reproduce_the_follower(rules, wild, threshold):
    round = parse_round("2v3", rules, 4)
    theirs, names = by_the_page(round, wild, threshold), round.action_names
    for seat in 0, 1:
        ours = follower(round, threshold).table(seat).argmax(axis=1)  # [last bid, hand]
        for last, name in enumerate(names):
            moves = [theirs(hand, [name] if last else []) for hand in round.hands(seat)]
            assert moves == [names[action] for action in ours[last]]
