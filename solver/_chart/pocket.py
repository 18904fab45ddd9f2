"""The pocket card: a few rules that serve any round of two, with no die to roll.

They are the simplest of the best from a search over a family of such rules, scored at 5v5 and then
compared on nine other rounds. Without wilds, or with other dice, the third that they bid becomes
the share of dice that count for a face, and the limit for a challenge shrinks in step.
"""

import math
from fractions import Fraction
from textwrap import fill
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._agents.agent import pure
from dudo._arrays import Doubles
from dudo._hands import held, quantities_and_faces
from dudo.games._internal import DUDO, NO_BID, Round, count_in_words, face_name, with_sides

WIDTH = 60  # of the text, in characters
USUAL_SHARE = Fraction(1, 3)  # where this many dice count for a face, the limit is their dice
_SHARES = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 6: "a sixth"}


class PocketCard(NamedTuple):
    title: str
    rules: list[str]

    @property
    def text(self) -> str:
        numbered = (
            fill(f"{number}. {rule}", WIDTH, subsequent_indent="   ")
            for number, rule in enumerate(self.rules, start=1)
        )
        return "\n".join([self.title, "", *numbered])


def pocket_card(round: Round) -> PocketCard:
    """The rules in words. They are the same for any numbers of dice that keep the wilds."""
    wilds = face_name(round.wild_face) if round.wild_face else ""
    face = round.sides if round.wild_face != round.sides else round.sides - 1
    needs = (
        f'A bid "needs" the dice that you lack for it: if you hold {count_in_words(1, face)}, '
        f"a bid of {count_in_words(3, face)} needs 2."
    )
    least = f"Bid at least {_part(_share(round))} of all the dice in play, rounded up"
    rules = [f"{needs} Your {wilds} count for every face." if wilds else needs]
    if any(bid.face == round.wild_face for bid in round.ladder):
        rules.append(f"{wilds.capitalize()} are rarer. If a bid on {wilds} needs any, add 1.")
        rules.append(f"{least}, except on {wilds}. Never open on {wilds}.")
    else:
        rules.append(f"{least}.")
    limit = "their number of dice"
    if (part := _limit(round)) < 1:
        limit = f"{_part(part)} of {limit}, rounded up"
    rules += [
        "Find your lowest bid on each face. Pick the one that needs fewest; in a tie, the "
        "highest bid.",
        "Add what your pick needs to what their bid needs. If the sum is more than "
        f"{limit}, call dudo. Otherwise bid your pick.",
        "Never call dudo on a bid that needs nothing, unless no bid is left.",
    ]
    game = with_sides(round.rules.name, round.sides)
    last_die = ", on a last die" if round.rules_in_force != round.rules else ""
    return PocketCard(f"Two-player {game}{last_die}", rules)


def pocket_chances(round: Round, seat: int) -> Doubles:
    """[last bid, action, hand]: 1 for the move of a player who follows the card."""
    needs, limit = _needs(round, seat), math.ceil(_limit(round) * round.dice[1 - seat])
    return np.array([pure(round, _moves(round, last, needs, limit)) for last in range(len(needs))])


def _needs(round: Round, seat: int) -> NDArray[np.int64]:
    """[bid, hand], as the card counts them."""
    quantity, face = quantities_and_faces(round)
    lacking = np.maximum(quantity[:, None] - held(round, seat)[face], 0)
    needs: NDArray[np.int64] = lacking + ((lacking > 0) & (face + 1 == round.wild_face)[:, None])
    return needs


def _moves(round: Round, last: int, needs: NDArray[np.int64], limit: int) -> NDArray[np.int64]:
    """[hand]: its action after the bid `last`."""
    least, lowest = math.ceil(_share(round) * sum(round.dice)), dict[int, int]()
    for action in round.legal_actions(last):
        if action != DUDO:
            quantity, face = round.bid(action)
            allowed = last != NO_BID if face == round.wild_face else quantity >= least
            if allowed:
                lowest.setdefault(face, action)
    if not lowest:
        return np.full(needs.shape[1], DUDO)
    bids = np.array(sorted(lowest.values(), reverse=True))
    pick, fewest = bids[needs[bids].argmin(axis=0)], needs[bids].min(axis=0)
    challenges = (last != NO_BID) & (needs[last] > 0) & (needs[last] + fewest > limit)
    return np.where(challenges, DUDO, pick)


def _share(round: Round) -> Fraction:
    """Of the dice that count for a face which is not wild."""
    return Fraction(2 if round.wild_face else 1, round.sides)


def _limit(round: Round) -> Fraction:
    """The share of the opponent's dice that their bid and the card's may need between them."""
    return min(_share(round) / USUAL_SHARE, Fraction(1))


def _part(share: Fraction) -> str:
    return _SHARES.get(share.denominator, str(share)) if share.numerator == 1 else str(share)
