"""Check 4: a player who follows the advice throughout."""

from typing import Any

from dudo._advice.counter import Enemy
from dudo._advice.position import Position
from dudo._policy.policy import Policy
from dudo._rulecheck.rule import THRESHOLDS, rule_choices
from dudo._tables import Doubles
from dudo.games._rules import DUDO, Round


def check_follower(policy: Policy) -> list[dict[str, Any]]:
    return [
        {
            "threshold": threshold,
            "seat": seat,
            "against_equilibrium": against_policy(policy, seat, threshold),
            "against_worst_enemy": against_worst_enemy(policy._round, seat, threshold),
        }
        for threshold in THRESHOLDS
        for seat in (0, 1)
    ]


def against_policy(policy: Policy, seat: int, threshold: int) -> float:
    start = Position(policy)
    round, tables = start.round, start.tables

    def payoff(position: Position, own: Doubles, other: Doubles) -> float:
        mine, last, total = position.seat == seat, position.last_bid, 0.0
        choices = rule_choices(round, seat, threshold, last) if mine else position.choices
        for action, chances in choices.items():
            mine_on, other_on = (own * chances, other) if mine else (own, other * chances)
            if not (mine_on.any() and other_on.any()):
                continue
            if action == DUDO:
                values = tables.showdown(seat, 1 - position.seat, last, other_on)
                total += float(mine_on @ values[: len(own)])
            else:
                total += payoff(position.after(action), mine_on, other_on)
        return total

    return (1 + payoff(start, start.prior(seat), start.prior(1 - seat))) / 2


def against_worst_enemy(round: Round, seat: int, threshold: int) -> float:
    def choices(bids: tuple[int, ...], _: Doubles) -> dict[int, Doubles]:
        return rule_choices(round, seat, threshold, bids[-1] if bids else 0)

    return Enemy(round, seat, choices, forgetful=True).guarantee()
