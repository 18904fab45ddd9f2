"""What a card wins, exactly."""

import math
from typing import NamedTuple

from dudo._agents.agent import StoredAgent, TabularAgent
from dudo._arrays import Doubles
from dudo._chart.card import Card
from dudo._chart.pocket import pocket_chances
from dudo._evaluation.head_to_head import walked_chance
from dudo._evaluation.last_bid import LastBidResponse
from dudo._policy.policy import Policy, profile_of


class Figures(NamedTuple):
    """The card's own chance of winning the round, as opener and as responder."""

    against_equilibrium: list[float]
    guarantee: list[float]
    matchup: str
    gap: float
    """That of the policy which stands for the equilibrium."""


def figures_of(card: Card, policy: Policy, most_nodes: float = math.inf) -> Figures:
    """Raises `TooManyNodesError` if a best response needs more than `most_nodes`."""
    chances = {seat: side.chances() for side in card for seat in side.seats}
    return _figures(chances, policy, most_nodes)


def pocket_figures(policy: Policy) -> Figures:
    round = profile_of(policy).round
    return _figures({seat: pocket_chances(round, seat) for seat in (0, 1)}, policy)


def _figures(by_seat: dict[int, Doubles], policy: Policy, most_nodes: float = math.inf) -> Figures:
    profile, figures = profile_of(policy), Figures([], [], policy.matchup, policy.gap)
    stored = StoredAgent(profile)
    for seat, chances in by_seat.items():
        response = LastBidResponse(profile.round, seat, chances, most_nodes=most_nodes)
        figures.guarantee.append(response.guarantee)
        agent = TabularAgent(profile.round, [chances, chances])
        wins, _ = walked_chance([stored, agent] if seat else [agent, stored])
        figures.against_equilibrium.append(1 - wins if seat else wins)
    return figures
