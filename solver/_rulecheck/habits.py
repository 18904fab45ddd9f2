"""Checks 2 and 5: what happens when the equilibrium plays itself, summed over every position."""

from collections import defaultdict
from typing import Any

import numpy as np

from dudo._advice.position import Position
from dudo._advice.walk import self_play
from dudo._policy.policy import Policy
from dudo._rulecheck.rule import rule_for
from dudo._tables import Doubles
from dudo.games._notation import format_hand
from dudo.games._rules import DUDO

NOTABLE = 1e-4  # a counterexample must come up in this share of rounds
DISTANCES = range(-2, 4)  # from the rounded-down average; the ends take in all beyond them


class _Tally:
    """Sums are expected counts per round."""

    def __init__(self) -> None:
        self.sums: defaultdict[str, Any] = defaultdict(float)
        self.faced, self.challenged, self.false = np.zeros((3, len(DISTANCES)))
        self.worst: dict[str, Any] | None = None

    def share(self, part: str, whole: str) -> float | None:
        return self.sums[part] / self.sums[whole] if self.sums[whole] else None

    def add_bids(self, position: Position, weight: Doubles) -> None:
        rule = rule_for(position.round, position.seat)
        for action, chances in position.choices.items():
            if action != DUDO:
                made, distance = weight * chances, rule.distance(action)
                self.sums["bids"] += made.sum()
                self.sums["below"] += made @ (distance < 0)
                self.sums["at"] += made @ (distance == 0)
                self.sums["above"] += made @ (distance > 0)
                self.sums["bluffs"] += made @ (rule.held[position.round.bid(action).face - 1] == 0)

    def add_challenges(self, position: Position, weight: Doubles) -> None:
        distance = rule_for(position.round, position.seat).distance(position.last_bid)
        bins = np.clip(distance, DISTANCES[0], DISTANCES[-1]) - DISTANCES[0]
        false = 1 - position.truth(position.last_bid, position.belief())
        self.faced += np.bincount(bins, weight, len(DISTANCES))
        self.false += np.bincount(bins, weight * false, len(DISTANCES))
        self.challenged += np.bincount(bins, weight * position.choices.get(DUDO, 0), len(DISTANCES))
        if position.off_tree:
            self.sums["cap" if position.capped else "edge"] += weight.sum()

    def add_rule_raises(self, position: Position, weight: Doubles) -> None:
        rule, belief = rule_for(position.round, position.seat), position.belief()
        self.sums["turns"] += weight.sum()
        for bid in np.unique(rule.bid[(rule.bid > position.last_bid) & (weight > 0)]):
            would, truth = weight * (rule.bid == bid), position.truth(int(bid), belief)
            self.sums["legal"] += would.sum()
            self.sums["true"] += would @ truth
            self.sums["doubtful"] += would @ (truth <= 0.5)
            hand = int(np.argmin(np.where(would >= NOTABLE, truth, 2)))
            if would[hand] >= NOTABLE and (not self.worst or truth[hand] < self.worst["true"]):
                names = position.round.action_names
                self.worst = {
                    "bids": [names[action] for action in position.bids],
                    "hand": format_hand(rule.hands[hand]),
                    "bid": names[bid],
                    "true": float(truth[hand]),
                }


def check_habits(policy: Policy) -> dict[str, Any]:
    tally = _Tally()
    for position, weight in self_play(policy):
        tally.add_bids(position, weight)
        if position.bids:
            tally.add_challenges(position, weight)
            tally.add_rule_raises(position, weight)
    by_distance = zip(DISTANCES, tally.faced, tally.challenged, tally.false, strict=True)
    return {
        "in_play": {
            "legal": tally.share("legal", "turns"),
            "true": tally.share("true", "legal"),
            "doubtful": tally.share("doubtful", "legal"),
            "worst": tally.worst,
        },
        "habits": {name: tally.share(name, "bids") for name in ("below", "at", "above", "bluffs")},
        "challenges": [
            {"distance": d, "faced": faced, "challenged": made / faced, "false": false / faced}
            for d, faced, made, false in by_distance
            if faced
        ],
        "forced": {"cap": tally.sums["cap"], "edge": tally.sums["edge"]},
    }
