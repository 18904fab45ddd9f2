"""What happens when a policy plays itself, summed exactly over every position and hand."""

from typing import Any

import numpy as np

from dudo._agents.rule import rule_for
from dudo._agents.turns import histories, out_of_turn
from dudo._arrays import Doubles
from dudo._evaluation.walk import Visit, self_play
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import DUDO, format_hand

NOTABLE = 1e-4  # a case that comes up in a smaller share of rounds is too rare to quote or draw


class SeatTally:
    """Expected counts per round, for one seat. The arrays go by [bid, the seat's hand]."""

    def __init__(self, policy: Policy, seat: int) -> None:
        self.rule = rule_for(profile_of(policy, tables=True).round, seat)
        self.made: Doubles = np.zeros(self.rule.distance.shape)  # the seat makes the bid
        self.faced = np.zeros_like(self.made)  # the seat has to answer the bid,
        self.challenged = np.zeros_like(self.made)  # and challenges it
        self.false = np.zeros_like(self.made)  # the seat has to answer the bid, which is false
        self.forced = 0.0  # challenges where it stores no raise at all
        self.rule_raises = {"legal": 0.0, "true": 0.0, "doubtful": 0.0}
        self.least_true: list[dict[str, Any]] = []  # the rule's worst notable raise in each visit

    def add(self, visit: Visit) -> None:
        position, hand, action, _ = visit.moves
        bid = np.where(action <= len(visit.round.ladder), action, DUDO)  # a calza is none
        np.add.at(self.made, (bid, hand), visit.frequencies * (bid != DUDO))
        if not visit.turn:
            return
        last = visit.last_bids[position]
        np.add.at(self.faced, (last, hand), visit.frequencies)
        np.add.at(self.challenged, (last, hand), visit.frequencies * (action == DUDO))
        np.add.at(self.false, (last, hand), visit.frequencies * (1 - visit.truth(last)))
        self._add_forced_challenges(visit)
        self._add_rule_raises(visit)

    def _add_forced_challenges(self, visit: Visit) -> None:
        forced = visit.last_bids < len(visit.round.ladder)
        forced[visit.moves.position[visit.moves.action != DUDO]] = False
        self.forced += float(visit.frequencies @ forced[visit.moves.position])

    def _add_rule_raises(self, visit: Visit) -> None:
        """Whatever the policy does here: would the rule's bid be legal, and would it be true?"""
        position, hand, _, probability = visit.moves
        bid = self.rule.bid[hand]
        legal, truth = visit.frequencies * (bid > visit.last_bids[position]), visit.truth(bid)
        self.rule_raises["legal"] += legal.sum()
        self.rule_raises["true"] += float(legal @ truth)
        self.rule_raises["doubtful"] += float(legal @ (truth <= 0.5))

        # The information set's own frequency, whichever move is made there. Both are rounded, so
        # that float error cannot decide between examples that are equally bad.
        frequency, truth = np.round(legal / probability, 12), np.round(truth, 12)
        if len(notable := np.flatnonzero(frequency >= NOTABLE)):
            worst = notable[np.lexsort((-frequency[notable], truth[notable]))[0]]
            names = visit.round.action_names
            self.least_true.append(
                {
                    "bids": [names[action] for action in visit.bids[position[worst]]],
                    "hand": format_hand(self.rule.hands[hand[worst]]),
                    "bid": names[bid[worst]],
                    "true": float(truth[worst]),
                    "frequency": float(frequency[worst]),
                }
            )


def tally_self_play(policy: Policy) -> list[SeatTally]:
    """For each seat, the decisions that it makes in turn."""
    round = profile_of(policy, tables=True).round
    tallies = [SeatTally(policy, seat) for seat in range(round.seats)]
    for visit in self_play(policy):
        if not out_of_turn(round, *histories(visit.bids[:1])):
            tallies[visit.seat].add(visit)
    return tallies
