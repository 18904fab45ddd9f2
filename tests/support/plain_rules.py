"""The rules as players word them."""

from collections import Counter
from itertools import product


def wild_face(rules, sides):
    return {"perudo": 1, "no-ace-bids": 1, "no-wilds": None}.get(rules, sides)


def count(rules, sides, dice, face):
    return sum(die == face or die == wild_face(rules, sides) for die in dice)


def all_bids(rules, sides, dice):
    faces = range(2 if rules == "no-ace-bids" else 1, sides + 1)
    return [(quantity, face) for quantity in range(1, dice + 1) for face in faces]


def may_follow(rules, sides, last, bid):
    if last is None:
        return not (rules == "perudo" and bid[1] == 1)
    wild = wild_face(rules, sides) if rules in ("perudo", "bluff") else None
    (old, old_face), (new, new_face) = last, bid
    if (old_face == wild) == (new_face == wild):
        return new > old or (new == old and new_face > old_face)
    if rules == "perudo":
        return new >= (old + 1) // 2 if new_face == wild else new >= 2 * old + 1
    return 2 * new > old if new_face == wild else new >= 2 * old


def hand_chances(dice, sides):
    rolls = Counter(tuple(sorted(roll)) for roll in product(range(1, sides + 1), repeat=dice))
    return {hand: ways / sides**dice for hand, ways in rolls.items()}


def name(bid):
    return f"{bid[0]}x{bid[1]}"
