"""The average rule at a table of three to six, against a solved round. Nothing is sampled."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dudo._agents.agent import Agent, StoredAgent
from dudo._agents.rule import THRESHOLDS, follower, rule_for
from dudo._agents.turns import bidding_after, goes_on, histories
from dudo._arrays import Doubles
from dudo._evaluation.walk import Visit, Walk
from dudo._hands import every_hand, held, prior, quantities_and_faces
from dudo._policy.policy import Policy, profile_of
from dudo._rulecheck.habits import check_habits
from dudo._rulecheck.table_response import least_loss
from dudo.games._internal import DUDO

THRESHOLD = THRESHOLDS[-1]  # the advice as it is worded


def check_table(policy: Policy) -> dict[str, Any]:
    """Each list goes by seat, and holds a chance of losing the die."""
    stored = StoredAgent(profile_of(policy, tables=True))
    round, seats = stored.round, range(stored.round.seats)
    rule = follower(round, THRESHOLD)
    return {
        "gap": policy.gap,
        "solved": losses([stored] * round.seats).tolist(),
        "follower": [
            losses([rule if s == seat else stored for s in seats])[seat] for seat in seats
        ],
        "best_response": [least_loss(round, seat, THRESHOLD) for seat in seats],
        "average": sum(round.dice) * (1 if round.wild_face is None else 2) / round.sides,
        "opening": _openings(stored),
        "by_face": check_habits(policy)["by_face"],
    }


def _openings(stored: StoredAgent) -> dict[str, Any]:
    round, (quantity, _) = stored.round, quantities_and_faces(stored.round)
    made = stored.probabilities((), every_hand(round, 0))[: len(quantity)] * prior(round, 0)
    distance, by_quantity = rule_for(round, 0).distance, np.bincount(quantity, made.sum(axis=1))
    return {
        "below": made[distance < 0].sum(),
        "at": made[distance == 0].sum(),
        "above": made[distance > 0].sum(),
        "by_quantity": {str(number): share for number, share in enumerate(by_quantity) if share},
    }


def losses(agents: Sequence[Agent]) -> Doubles:
    """By seat: the chance of losing a die, to a challenge or by a wrong calza."""
    lost = np.zeros(len(agents))
    for visit in Walk(agents):
        lost += _losses_at(visit)
    return lost


def _losses_at(visit: Visit) -> Doubles:
    round, seat, lost = visit.round, visit.seat, np.zeros(visit.round.seats)
    position, hand, action, probability = visit.moves.where(~goes_on(round)[visit.moves.action])
    if not len(position):
        return lost
    quantity, face = (each[visit.last_bids[position]] for each in quantities_and_faces(round))
    needed = quantity - held(round, seat)[face, hand]
    ending, row = np.unique(position, return_inverse=True)
    hidden = visit[ending].hidden_at_least(seat)
    own = visit.reaches[seat][position, hand] * probability
    made, true, exceeded = (
        own * hidden[row, face, np.clip(count, 0, hidden.shape[2] - 1)]
        for count in (0, needed, needed + 1)
    )
    bidder = bidding_after(round, *histories(visit.bids[:1])).bidder
    lost[bidder] = (made - true)[action == DUDO].sum()
    lost[seat] = np.where(action == DUDO, true, made - true + exceeded).sum()
    return lost
