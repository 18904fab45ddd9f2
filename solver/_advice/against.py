"""Positions and chances against one known player."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from dudo._advice.position import Position
from dudo._agents.adapters import AnyAgent, agent_for
from dudo._agents.agent import Agent, StoredAgent
from dudo._agents.names import built_in
from dudo._arrays import Doubles
from dudo._evaluation.head_to_head import action_chances
from dudo._hands import every_hand


@dataclass(frozen=True, kw_only=True)
class PositionAgainst(Position):
    """The agent plays the other seat, so that all beliefs are about that player."""

    agent: Agent
    own_seat: int

    @cached_property
    def choices(self) -> dict[int, Doubles]:
        if self.seat == self.own_seat:
            return super().choices
        table = self.agent.probabilities(self.bids, every_hand(self.round, self.seat))
        return {action: table[action] for action in np.flatnonzero(table.any(axis=1)).tolist()}


def facing_agent(position: Position, opponent: AnyAgent) -> PositionAgainst:
    """The position with that agent in the other seat."""
    round = position.round
    agent = _named(opponent, round) if isinstance(opponent, str) else agent_for(opponent, round)
    return PositionAgainst(position.policy, position.bids, agent=agent, own_seat=position.seat)


_named = lru_cache(maxsize=32)(built_in)  # one agent for a name, so that re-solves are remembered


def wins_against(position: PositionAgainst, hand: int) -> dict[int, float]:
    """Each action's exact chance, if the hand then follows the policy and the agent plays on.

    After a raise that the policy does not make with this hand, the hand challenges any reply.
    """
    agents = [position.agent, position.agent]
    agents[position.seat] = StoredAgent(position.profile)
    held = np.arange(len(position.round.hands(position.seat))) == hand
    wins, _ = action_chances(agents, position.bids, held.astype(float), position.belief())
    return {action: float(wins[action, hand]) for action in position.legal_actions}
