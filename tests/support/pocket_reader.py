"""A player who has only the text of the pocket card, and the rules as players word them."""

import math
import re
from fractions import Fraction
from functools import cache

from support import plain_rules as plain
from support.card_reader import FACES

SHARES = {"half": 2, "a third": 3, "a quarter": 4, "a fifth": 5, "a sixth": 6}


def share(words):
    return Fraction(1, SHARES[words]) if words in SHARES else Fraction(words)


class PocketReader:
    """An agent: it is called with a hand and the bids, and returns a move."""

    def __init__(self, text, dice):
        title, *rules = (" ".join(each.split()) for each in re.split(r"\n+\d\. ", text))
        found = re.fullmatch(r"Two-player ([^ ,]+)(?: with (\d) sides)?(, on a last die)?", title)
        self.rules, self.sides = plain.in_round(found[1], dice), int(found[2] or 6)
        self.dice, self.lowest = dice, cache(self.lowest)
        self.count, self.unread = len(rules), " ".join(rules)

        self.read(
            r'A bid "needs" the dice that you lack for it: if you hold 1 \w+, [^.]+ needs 2\.'
        )
        wild = self.read(r"Your (\w+) count for every face\.", optional=True)
        self.wild = wild and FACES.index(wild[1]) + 1
        rarer = self.read(r"\w+ are rarer\. If a bid on \w+ needs any, add (\d)\.", optional=True)
        self.extra = int(rarer[1]) if rarer else 0
        least = self.read(
            r"Bid at least (.+?) of all the dice in play, rounded up"
            r"(, except on \w+\. Never open on \w+)?\."
        )
        self.least, self.wilds_apart = math.ceil(share(least[1]) * sum(dice)), bool(least[2])
        self.read(
            r"Find your lowest bid on each face\. Pick the one that needs fewest; in a tie, the "
            r"highest bid\. Add what your pick needs to what their bid needs\."
        )
        limit = self.read(
            r"If the sum is more than (?:(.+?) of )?their number of dice(?:, rounded up)?, call "
            r"dudo\. Otherwise bid your pick\."
        )
        self.limit = share(limit[1] or "1")
        self.read(r"Never call dudo on a bid that needs nothing, unless no bid is left\.")
        assert not self.unread

    def read(self, pattern, optional=False):
        found = re.match(pattern, self.unread)
        assert found or optional, self.unread
        self.unread = self.unread[found.end() :].strip() if found else self.unread
        return found

    def needs(self, hand, bid):
        lacking = max(0, bid[0] - sum(die in (bid[1], self.wild) for die in hand))
        return lacking + self.extra if lacking and bid[1] == self.wild else lacking

    def follows(self, last, bid):
        return plain.may_follow(self.rules, self.sides, last, bid)

    def lowest(self, last):
        """Its lowest bid on each face, the highest of them first."""
        lowest = {}
        for bid in plain.all_bids(self.rules, self.sides, sum(self.dice)):
            apart = self.wilds_apart and bid[1] == self.wild
            if self.follows(last, bid) and (last if apart else bid[0] >= self.least):
                lowest.setdefault(bid[1], bid)
        bids = lowest.values()
        return sorted(bids, key=lambda bid: sum(self.follows(bid, other) for other in bids))

    def __call__(self, hand, bids):
        last = tuple(map(int, bids[-1].split("x"))) if bids else None
        if not self.lowest(last):
            return "dudo"
        pick = min(self.lowest(last), key=lambda bid: self.needs(hand, bid))
        fewest = self.needs(hand, pick)
        theirs, limit = self.needs(hand, last) if last else 0, self.dice[1 - len(bids) % 2]
        challenges = theirs and theirs + fewest > math.ceil(self.limit * limit)
        return "dudo" if challenges else plain.name(pick)
