"""Following a best response, to find the sequences that a restricted game lacks."""

import numpy as np

from dudo._arrays import Doubles, Integers, Mask
from dudo._exact.plans import History, Plan, Response, Sequences, by_decision
from dudo._exact.program import ABSENT, TOLERANCE
from dudo.games._internal import DUDO

SLACK = 0.01  # a move may fall short of the best by this share of what there is to gain


def missing(response: Response, listed: dict[History, Integers], plan: Plan) -> Sequences:
    """The sequences that `response` needs, to do better than its seat can with the `listed` ones.

    It also follows the seat's own `plan`, which mends many places at once.
    """
    raises, found = by_decision(listed), Sequences()
    lacking: dict[History, tuple[Doubles, Mask]] = {}

    def shortfall(decision: History) -> Doubles:
        """[hand]: what it loses from here on by keeping to the listed sequences."""
        values = response.values[decision]
        losses, allowed = values.max(axis=0) - values, np.zeros(values.shape, bool)
        for answer in response.answers[decision]:
            losses[answer[-2]] += shortfall(answer)
        allowed[DUDO] = True
        for bidding in raises[decision]:
            allowed[bidding[-1]] = listed[bidding] != ABSENT
        least: Doubles = np.where(allowed, losses, np.inf).min(axis=0)
        lacking[decision] = least, allowed
        return least

    def follow(decision: History, hands: Mask) -> None:
        least, allowed = lacking[decision]
        if not (hands := hands & (least > TOLERANCE)).any():
            return
        values, action = response.values[decision], np.arange(len(allowed))[:, None]
        good = values >= values.max(axis=0) - SLACK * least
        # The highest bid leaves the opponent the fewest answers, each of which needs its own.
        best = np.where(good, action + allowed * len(allowed), -1).argmax(axis=0)
        going = hands & (best == action)  # [action, hand]
        for bid in np.flatnonzero((going & ~allowed).any(axis=1)).tolist():
            found[*decision, bid] = going[bid].copy()
        for bidding in raises[decision]:
            if bidding in plan:
                going[bidding[-1]] |= hands & (plan[bidding] > 0)
        for answer in response.answers[decision]:
            follow(answer, going[answer[-2]])

    for decision in response.first_decisions:
        follow(decision, shortfall(decision) > TOLERANCE)
    return found
