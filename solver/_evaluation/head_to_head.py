"""The exact result of one agent against another."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dudo._agents.adapters import AnyAgent, agents_for
from dudo._agents.agent import Agent, LastBidAgent, StoredAgent
from dudo._agents.turns import History, last_bid, mover
from dudo._arrays import Doubles, Mask
from dudo._bounds import Bounds
from dudo._evaluation.budget import GRACE, USUAL_SECONDS, Budget
from dudo._evaluation.last_bid_play import StoredAgainstLastBid, between_last_bid_agents
from dudo._evaluation.tabulating import tabulated
from dudo._evaluation.walk import Positions, Walk
from dudo._hands import held, quantities_and_faces
from dudo.games._internal import DUDO, two_only

MAX_BIDS = 18  # up to this many bids, every position can be visited


def head_to_head(
    opener: AnyAgent,
    responder: AnyAgent,
    matchup: Any = None,
    *,
    rules: str | None = None,
    sides: int | None = None,
    seconds: float | None = None,
    calls: int | None = None,
) -> Bounds:
    """Play two agents against each other, over every deal of a round.

    `matchup`, `rules` and `sides` name the round, unless an agent brings its own. The likeliest
    positions are visited first, within `seconds` and `calls`. With neither, a round of more than
    18 bids gets a minute. Policies and last-bid agents need no limit.

    Returns a lower and an upper bound on the opener's chance of winning, which are equal once
    every position is visited.
    """
    budget = Budget(seconds, calls)
    agents = agents_for([opener, responder], matchup, rules, sides)
    two_only(agents[0].round)
    first, second = (tabulated(agent, budget, [seat]) for seat, agent in enumerate(agents))
    return openers_chance(first, second, budget, GRACE)


def openers_chance(opener: Agent, responder: Agent, budget: Budget, grace: float = 0) -> Bounds:
    """Policies and last-bid agents are charged no calls, and get `grace` more seconds."""
    time = budget.part(extra=grace)
    match opener, responder:
        case LastBidAgent(), LastBidAgent():
            return (between_last_bid_agents(opener, responder),) * 2
        case StoredAgent(), LastBidAgent():
            return StoredAgainstLastBid(opener.profile.strategies[0], responder, time).bounds
        case LastBidAgent(), StoredAgent():
            lower, upper = StoredAgainstLastBid(
                responder.profile.strategies[1], opener, time
            ).bounds
            return 1 - upper, 1 - lower
        case StoredAgent(), StoredAgent():
            return walked_chance([opener, responder], time)
    if not budget.limited and len(opener.round.ladder) > MAX_BIDS:
        budget = Budget(USUAL_SECONDS)
    return walked_chance([opener, responder], budget)


def seats_chance(agent: Agent, seat: int, opponent: Agent, budget: Budget | None = None) -> Bounds:
    if not seat:
        return openers_chance(agent, opponent, budget or Budget())
    lower, upper = openers_chance(opponent, agent, budget or Budget())
    return 1 - upper, 1 - lower


def walked_chance(agents: Sequence[Agent], budget: Budget | None = None) -> Bounds:
    """The opener's chance, with no shortcut."""
    walk = Walk(agents, budget)
    won, lost = sum((visit.wins() for visit in walk), np.zeros(2)).clip(0, 1).tolist()
    return won, won if walk.complete else max(won, 1 - lost)


def action_chances(
    agents: Sequence[Agent],
    bids: History,
    wanted: Mask | Doubles,
    belief: Doubles,
    budget: Budget | None = None,
) -> tuple[Doubles, Doubles]:
    """[action, hand]: bounds on the mover's chance if it takes that action and both then play on.

    Only the legal moves that are `wanted[action, hand]`, or `wanted[hand]`, are worked out. The
    others get 0 and 1. `belief` has the chance of each of the other seat's hands.
    """
    round, turn, seat = agents[0].round, len(bids), mover(agents[0].round, bids)
    legal = np.isin(range(len(round.moves)), round.legal_actions(last_bid(round, bids)))
    tried = legal[:, None] & (wanted > 0)
    actions = np.flatnonzero(tried.any(axis=1))
    reaches = [np.tile(belief, (len(actions), 1))] * 2
    reaches[seat] = tried[actions].astype(float)
    after = Positions(round, np.array([(*bids, each) for each in actions]), tuple(reaches))
    won, lost = np.zeros((2, *tried.shape))

    def settle(ends: Positions, challenger: int) -> None:
        quantity, face = (each[ends.last_bids] for each in quantities_and_faces(round))
        hidden = ends.hidden_at_least(seat)[np.arange(len(ends)), face]
        position, hand = np.nonzero(reach := ends.reaches[seat])
        needed = quantity[position] - held(round, seat)[face[position], hand]
        true = hidden[position, needed.clip(0, hidden.shape[1] - 1)]
        false = hidden[position, 0] - true
        wins, losses = (false, true) if challenger == seat else (true, false)
        place = ends.bids[position, turn], hand
        np.add.at(won, place, reach[position, hand] * wins)
        np.add.at(lost, place, reach[position, hand] * losses)

    if tried[DUDO].any():
        settle(after[:1], seat)
    for visit in Walk(agents, budget, after[actions != DUDO]):
        if len(ends := visit.following(np.arange(len(round.moves)) == DUDO)):
            settle(ends, visit.seat)
    return won.clip(0, 1), (1 - lost).clip(0, 1)
