"""`dudo.sample`: many rounds between any agents, all played at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dudo._agents.adapters import AnyAgent, agents_for
from dudo._agents.agent import Agent
from dudo._agents.turns import Biddings, goes_on, last_bids, seat_after
from dudo._arrays import Doubles, Integers
from dudo._hands import held, prior, quantities_and_faces
from dudo._policy.openspiel import action_of
from dudo.games._internal import DUDO, DudoError, Round, is_whole, quoted

MOST_ROUNDS = 10_000_000  # which take a few gigabytes
NONE = -1


class Sample(NamedTuple):
    hands: Integers
    """[round, seat, die]: the faces in rising order, padded with 0 where a seat has fewer dice."""
    actions: Integers
    """[round, move]: OpenSpiel's ids, padded with -1."""
    winner: Integers
    """[round]: the seat that won the challenge or called calza rightly, or -1 if it was wrong."""
    loser: Integers
    """[round]: the seat that lost the challenge or called calza wrongly, or -1 if it was right."""


def sample(
    opener: AnyAgent,
    responder: AnyAgent | Sequence[AnyAgent],
    matchup: Any = None,
    *,
    rounds: int = 100_000,
    seed: int | None = 0,
    rules: str | None = None,
    sides: int | None = None,
) -> Sample:
    """Deal and play that many rounds, and return their hands, actions and results as arrays.

    `matchup`, `rules` and `sides` name the round, unless an agent brings its own. At a table,
    `responder` plays every seat after the opener's, or is a list with an agent for each. An agent
    is asked once about each bidding that comes up, and a function once for each hand there. The
    same `seed` gives the same rounds, and None gives new ones.
    """
    if not is_whole(rounds, 1, MOST_ROUNDS):
        raise DudoError(
            f"rounds must be a whole number from 1 to {MOST_ROUNDS:,}, not {quoted(rounds)}"
        )
    if not (seed is None or is_whole(seed, 0)):
        raise DudoError(f"a seed is a whole number from 0, not {quoted(seed)}")
    others: list[Any] = list(responder) if isinstance(responder, list | tuple) else [responder]
    agents = agents_for([opener, *others], matchup, rules, sides)
    round, random = agents[0].round, np.random.default_rng(seed)
    if len(others) == 1:
        agents += agents[1:] * (round.seats - 2)
    if len(agents) != round.seats:
        raise DudoError(f"{round} has {round.seats} seats, and {1 + len(others)} agents were given")

    dealt = np.array([random.choice(_rolls(round, seat), rounds) for seat in range(round.seats)])
    actions, caller = _play(agents, dealt, random)
    hands = np.zeros((rounds, round.seats, max(round.dice)), np.int64)
    for seat, dice in enumerate(round.dice):
        hands[:, seat, :dice] = np.array(round.hands(seat))[dealt[seat]]
    winner, loser = _results(round, dealt, actions, caller)
    return Sample(hands, _ids(round, matchup)[actions], winner, loser)


def _rolls(round: Round, seat: int) -> Integers:
    """The hand that each of the equally likely rolls makes."""
    ways = np.rint(prior(round, seat) * round.sides ** round.dice[seat]).astype(np.int64)
    return np.arange(len(ways)).repeat(ways)


def _play(
    agents: Sequence[Agent], dealt: Integers, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """Each round's actions, and the seat that ended it. `dealt` is [seat, round]."""
    round, count = agents[0].round, dealt.shape[1]
    turns, caller = [], np.zeros(count, np.int64)
    # The rounds that go on, sorted by their place among the biddings, which all differ.
    live, place, biddings = np.arange(count), np.zeros(count, np.int64), np.zeros((1, 0), np.int64)
    while len(live):
        seat = seat_after(round, biddings)
        taken = _draw(agents[seat], biddings, place, dealt[seat, live], random.random(len(live)))
        turns.append((live, taken))
        caller[live] = seat
        going_on = np.flatnonzero(goes_on(round)[taken])
        keys = place[going_on] * len(round.moves) + taken[going_on]
        order = np.argsort(keys, kind="stable")
        following, place = np.unique(keys[order], return_inverse=True)
        parent, action = np.divmod(following, len(round.moves))
        live, biddings = live[going_on[order]], np.column_stack([biddings[parent], action])

    actions = np.full((count, len(turns)), NONE)
    for turn, (live, taken) in enumerate(turns):
        actions[live, turn] = taken
    return actions, caller


def _draw(
    agent: Agent, biddings: Biddings, place: Integers, hand: Integers, luck: Doubles
) -> Integers:
    """An action for each round, whose bidding is `biddings[place]`. `luck` is from 0 to 1."""
    seat, taken = seat_after(agent.round, biddings), np.zeros_like(place)
    hands, size = len(agent.round.hands(seat)), agent.batch_size(seat)
    for first in range(0, len(biddings), size):
        part, asked = slice(*np.searchsorted(place, [first, first + size])), biddings[first:][:size]
        wanted = np.zeros((len(asked), hands), np.bool_)
        wanted[place[part] - first, hand[part]] = True
        moves = agent.moves_after(asked, wanted)

        # The moves of each position and hand lie side by side, along one scale of chance.
        decisions = moves.position * hands + moves.hand
        order, counts = np.argsort(decisions, kind="stable"), np.bincount(decisions)
        scale = np.append(0, np.cumsum(moves.probability[order]))
        decision = (place[part] - first) * hands + hand[part]
        end = np.cumsum(counts)[decision]
        start = end - counts[decision]
        point = scale[start] + luck[part] * (scale[end] - scale[start])
        drawn = np.searchsorted(scale, point, side="right") - 1
        taken[part] = moves.action[order[drawn.clip(start, end - 1)]]
    return taken


def _results(
    round: Round, dealt: Integers, actions: Integers, caller: Integers
) -> tuple[Integers, Integers]:
    quantity, face = (each[last_bids(round, actions)] for each in quantities_and_faces(round))
    count = sum(held(round, seat)[face, hands] for seat, hands in enumerate(dealt))
    challenged, bidder = (actions == DUDO).any(axis=1), (caller - 1) % round.seats
    right = np.where(challenged, count < quantity, count == quantity)
    other = np.where(challenged, bidder, NONE)
    return np.where(right, caller, other), np.where(right, other, caller)


def _ids(round: Round, matchup: Any) -> Integers:
    """[action]: its id in the game that was given, or else in `python_dudo`. The last is `NONE`."""
    actions = range(len(round.moves))
    if matchup is None or isinstance(matchup, str):
        return np.array([*actions, NONE])
    start = matchup.new_initial_state()
    return np.array([*(action_of(start, round, action) for action in actions), NONE])
