"""Where an agent loses to its counter: the decisions that it would gain most by changing.

A counter never mixes, so even perfect play could gain on it by luck. Where the stored equilibrium
has a move for the hand, a leak is therefore an action that the agent plays far more often, and the
better move is one of the equilibrium's. The agent is not asked again: a hand that it was not asked
about is taken to challenge. In a large round only the likeliest positions are followed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dudo._agents.agent import Agent, StoredAgent
from dudo._agents.turns import History, histories
from dudo._arrays import Doubles
from dudo._evaluation.budget import Budget
from dudo._evaluation.head_to_head import action_chances
from dudo._evaluation.walk import Walk
from dudo.games._internal import Hand

MOST_LEAKS = 20
POSITIONS = 400  # of both players, in each seat: the likeliest are looked at
FOLLOWED = 60_000  # positions after those, in all. Each gets a share by its chance,
LEAST_FOLLOWED = 500  # and at least this many
OVERPLAYED = 1.5  # times as often as the equilibrium
NEGLIGIBLE = 1e-9


class Leak(NamedTuple):
    bids: tuple[str, ...]
    hand: Hand
    action: str
    better: str
    cost: float
    """The share of that seat's rounds that `better` would gain, at least, against the counter."""


class _Position(NamedTuple):
    stake: float  # the most that one hand can have at stake here
    bids: History
    reach: Doubles  # [hand]: how often a round gets here with it
    belief: Doubles  # [counter's hand]


def leaks_of(agent: Agent, counter: Agent, equilibrium: StoredAgent | None) -> list[Leak]:
    """The costliest, worst first."""
    found, left = list[Leak](), FOLLOWED
    for position in sorted(_positions(agent, counter), key=lambda each: -each.stake):
        if left <= 0 or (len(found) == MOST_LEAKS and position.stake <= found[-1].cost):
            break
        budget = Budget(calls=max(LEAST_FOLLOWED, int(left * position.reach.sum() / 3)))
        found += _leaks_at(position, agent, counter, equilibrium, budget)
        left -= budget.calls
        found = sorted(found, key=lambda leak: -leak.cost)[:MOST_LEAKS]
    return found


def _positions(agent: Agent, counter: Agent) -> Iterator[_Position]:
    for seat, agents in enumerate([[agent, counter], [counter, agent]]):
        for visit in Walk(agents, Budget(calls=POSITIONS)):
            if visit.seat == seat:
                reaches = visit.reaches[seat], visit.reaches[1 - seat]
                for bids, own, other in zip(histories(visit.bids), *reaches, strict=True):
                    reach = own * other.sum()
                    yield _Position(reach.max(), bids, reach, other / other.sum())


def _leaks_at(
    position: _Position,
    agent: Agent,
    counter: Agent,
    equilibrium: StoredAgent | None,
    budget: Budget,
) -> Iterator[Leak]:
    """A counter never mixes, so even the equilibrium could gain on it by breaking a tie. Where the
    equilibrium has a say, a leak is a move that it plays less, and `better` is one of its own."""
    (_, bids, reach, belief), round, seat = position, agent.round, len(position.bids) % 2
    played = agent.probabilities(bids, reach > 0)
    suspect, sound = played * reach, np.ones(played.shape, np.bool_)
    if equilibrium and (usual := equilibrium.probabilities(bids, reach > 0))[1:].any():
        unreached = equilibrium.reach(seat, bids) == 0
        suspect, sound = (
            suspect * (unreached | (played > OVERPLAYED * usual)),
            unreached | (usual > 0),
        )
    if not suspect.any():
        return

    agents, suspected = [counter, agent] if seat else [agent, counter], suspect > 0
    sound = sound & suspected.any(axis=0)
    least, most = action_chances(agents, bids, sound | suspected, belief, budget)
    least[~sound] = 0
    costs, names = suspect * (least.max(axis=0) - most), round.action_names
    for action, hand in np.argwhere(costs > NEGLIGIBLE).tolist():
        before, better = tuple(names[bid] for bid in bids), names[least[:, hand].argmax()]
        cost = float(costs[action, hand])
        yield Leak(before, round.hands(seat)[hand], names[action], better, cost)
