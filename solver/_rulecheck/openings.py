"""What each seat's first move wins against the stored opponent, with best play afterwards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._advice.position import Position
from dudo._advice.values import stored_wins
from dudo._agents.rule import rule_for
from dudo._policy.policy import Policy
from dudo._rulecheck.words import MARGIN
from dudo.games._internal import DUDO, format_hand


class _Openings:
    """The opener's first decision. The arrays go by [opening, hand]."""

    def __init__(self, start: Position) -> None:
        self.start, self.round, self.prior = start, start.round, start.prior(0)
        self.rule, self.merged = (
            rule_for(self.round, 0),
            start.profile.strategies[1].merged,
        )
        by_action, never = stored_wins(start), np.zeros(len(self.prior))
        self.actions, self.wins = np.array(list(by_action)), np.array(list(by_action.values()))
        self.played = np.array([start.choices.get(action, never) for action in by_action])
        self.best = self.wins.max(axis=0)
        self.face = self.rule.face[self.actions, None]
        self.quantity = np.array([[self.round.bid(action).quantity] for action in by_action])

    def best_of(self, allowed: NDArray[np.bool_]) -> NDArray[np.float64]:
        """What each hand wins by the best of the openings that it is allowed."""
        return np.asarray(np.where(allowed, self.wins, 0).max(axis=0))

    def loss(self, allowed: NDArray[np.bool_]) -> float:
        """What it costs to be allowed only those openings, on average over hands."""
        return float(self.prior @ (self.best - self.best_of(allowed)))

    def share(self, counted: NDArray[np.bool_]) -> float:
        """How often the stored strategy makes one of those openings."""
        return float(self.prior @ (self.played * counted).sum(axis=0))


def check_openings(policy: Policy) -> dict[str, Any]:
    openings = _Openings(Position(policy))
    return {
        "opening": _rules_opening(openings) | _every_opening(openings),
        "strongest": _strongest_face(openings),
        "wilds": _switching_to_wilds(openings.start),
    }


def _rules_opening(openings: _Openings) -> dict[str, Any]:
    rule, prior, names = openings.rule, openings.prior, openings.round.action_names
    wins = openings.best_of(openings.actions[:, None] == rule.opening)
    worst = int(np.argmax(openings.best - wins))
    return {
        "rule": prior @ wins,
        "best": prior @ openings.best,
        "no_bid": prior @ (rule.bid == 0),
        "below_floor": prior @ (rule.opening <= openings.merged),
        "worst": {
            "hand": format_hand(rule.hands[worst]),
            "bid": names[rule.opening[worst]],
            "win": wins[worst],
            "best": names[openings.actions[openings.wins[:, worst].argmax()]],
            "best_win": openings.best[worst],
        },
    }


def _every_opening(openings: _Openings) -> dict[str, Any]:
    round, prior = openings.round, openings.prior
    played = zip(openings.actions, openings.played @ prior, strict=True)
    return {
        "played": {round.action_names[action]: share for action, share in played if share},
        "by_quantity": [
            {
                "quantity": quantity,
                "played": openings.share(openings.quantity == quantity),
                "loss": openings.loss(openings.quantity == quantity),
            }
            for quantity in range(1, sum(round.dice) + 1)
        ],
        "by_wilds": _by_wilds_held(openings),
    }


def _by_wilds_held(openings: _Openings) -> list[dict[str, float]]:
    if (wild := openings.round.wild_face) is None:
        return []
    held, prior = openings.start.counts(0, wild), openings.prior
    on_strongest = (openings.played * (openings.face == openings.rule.strongest)).sum(axis=0)
    dealt, win, strongest = (np.bincount(held, prior * x) for x in (1, openings.best, on_strongest))
    return [
        {"held": n, "dealt": total, "win": win[n] / total, "on_strongest": strongest[n] / total}
        for n, total in enumerate(dealt)
    ]


def _strongest_face(openings: _Openings) -> dict[str, float]:
    rule = openings.rule
    strongest, weakest = openings.face == rule.strongest, openings.face == rule.weakest
    ordinary = openings.face + 1 != openings.round.wild_face
    tied = ordinary & (rule.held[openings.face[:, 0]] == rule.held.max(axis=0))
    # The responder answers all openings below its floor alike, so there the face cannot matter.
    # The highest quantity is kept in any case, so that every face has some bid.
    highest = openings.quantity == openings.quantity.max()
    told_apart = (openings.actions[:, None] > openings.merged) | highest
    return {
        "is_best": openings.prior @ (openings.best_of(strongest) >= openings.best - MARGIN),
        "loss": openings.loss(strongest),
        "played": openings.share(strongest),
        "played_with_ties": openings.share(tied),
        "loss_from_floor": openings.loss(strongest & told_apart),
        "weakest_played": openings.share(weakest),
        "weakest_loss_from_floor": openings.loss(weakest & told_apart),
    }


def _switching_to_wilds(start: Position) -> list[dict[str, float]]:
    """The responder's first move, by the wild dice held: is a bid on wilds played, and better?"""
    round, wild = start.round, start.round.wild_face
    if wild is None:
        return []
    held = start.counts(1, wild)
    faced, switched, pays = np.zeros((3, round.dice[1] + 1))
    for opening in start.choices:
        position = start.after(opening)
        onto = [a for a in position.legal_actions if a != DUDO and round.bid(a).face == wild]
        if not onto or round.bid(opening).face == wild:
            continue
        wins, weight = stored_wins(position), position.prior(1) * position.reach[0].sum()
        with_wilds = np.max([wins[action] for action in onto], axis=0)
        without = np.max([wins[action] for action in wins if action not in onto], axis=0)
        faced += np.bincount(held, weight)
        switched += np.bincount(held, weight * sum(position.choices.get(a, 0) for a in onto))
        pays += np.bincount(held, weight * (with_wilds > without + MARGIN))
    return [
        {
            "held": count,
            "faced": total,
            "switches": switched[count] / total,
            "pays": pays[count] / total,
        }
        for count, total in enumerate(faced)
        if total
    ]
