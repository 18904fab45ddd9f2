"""What a card wins, exactly."""

import math
from typing import NamedTuple

from dudo._agents.agent import StoredAgent, TabularAgent
from dudo._chart.card import Card
from dudo._evaluation.head_to_head import walked_chance
from dudo._evaluation.last_bid import LastBidResponse
from dudo._policy.policy import Policy, profile_of


class Figures(NamedTuple):
    """The card's own chance of winning the round, as opener and as responder."""

    against_equilibrium: list[float]
    guarantee: list[float]


def figures_of(card: Card, policy: Policy, most_nodes: float = math.inf) -> Figures:
    """Raises `TooManyNodesError` if a best response needs more than `most_nodes`."""
    profile, figures = profile_of(policy), Figures([], [])
    stored = StoredAgent(profile)
    for side in card:
        chances = side.chances()
        for seat in side.seats:
            response = LastBidResponse(profile.round, seat, chances, most_nodes=most_nodes)
            figures.guarantee.append(response.guarantee)
            agent = TabularAgent(profile.round, [chances, chances])
            wins, _ = walked_chance([stored, agent] if seat else [agent, stored])
            figures.against_equilibrium.append(1 - wins if seat else wins)
    return figures
