"""Checks 3 and 6: what the advised bids win against the stored opponent, with best play after."""

from typing import Any

import numpy as np

from dudo._advice.position import Position
from dudo._advice.values import stored_wins
from dudo._policy.policy import Policy
from dudo._rulecheck.rule import rule_for
from dudo.games._notation import format_hand
from dudo.games._rules import DUDO

MARGIN = 0.01  # one action counts as better than another only by this much


def check_openings(policy: Policy) -> dict[str, Any]:
    start = Position(policy)
    round, prior, rule = start.round, start.prior(0), rule_for(start.round, 0)
    by_action = stored_wins(start)
    actions, wins = list(by_action), np.array(list(by_action.values()))
    best, hands = wins.max(axis=0), np.arange(len(prior))

    by_rule = wins[np.searchsorted(actions, rule.opening), hands]
    worst = int(np.argmax(best - by_rule))
    on_strongest = np.array([rule.strongest[round.bid(action).face - 1] for action in actions])
    strongest = np.where(on_strongest, wins, 0).max(axis=0)
    played = np.array([start.choices.get(action, np.zeros(len(prior))) for action in actions])
    return {
        "opening": {
            "rule": prior @ by_rule,
            "best": prior @ best,
            "no_bid": prior @ (rule.bid == 0),
            "below_floor": prior @ (rule.opening <= policy._seats[1].merged),
            "worst": {
                "hand": format_hand(rule.hands[worst]),
                "bid": round.action_names[rule.opening[worst]],
                "win": by_rule[worst],
                "best": round.action_names[actions[wins[:, worst].argmax()]],
                "best_win": best[worst],
            },
        },
        "strongest": {
            "is_best": prior @ (strongest >= best - MARGIN),
            "loss": prior @ (best - strongest),
            "played": prior @ (played * on_strongest).sum(axis=0),
        },
        "wilds": _check_switching(start),
    }


def _check_switching(start: Position) -> list[dict[str, float]]:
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
