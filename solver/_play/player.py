"""The solver as a player. It is told its own dice and the bids, and nothing else."""

from functools import lru_cache

import numpy as np

from dudo._advice.advise import advise_at
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver, resolve
from dudo._agents.agent import Agent
from dudo._agents.turns import History
from dudo._arrays import Doubles, Mask
from dudo._policy import store
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import DUDO, Round


@lru_cache(maxsize=32)
def match_policy(round: Round) -> Policy:
    return store.stored(round, for_match=True)


class SolverAgent(Agent):
    """The certified strategy, changed only where that cannot hurt.

    It always challenges a bid that cannot be true. It replaces a challenge that must lose by the
    advised raises, and follows the advice from then on, since nothing is worse than a sure loss.
    Where the stakes depend on the margin, a lost challenge may cost the fewest dice, so there it
    changes nothing.
    """

    def __init__(self, policy: Policy, resolver: Resolver = resolve) -> None:
        super().__init__(profile_of(policy).round)
        self._policy, self._resolver = policy, resolver

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        position = Position(self._policy, bids)
        table = np.zeros((len(self.round.action_names), len(wanted)))
        for hand in np.flatnonzero(wanted).tolist():
            for action, chance in _mended(position, hand, self._resolver).items():
                table[action, hand] = chance
        return table


def _mended(position: Position, number: int, resolver: Resolver) -> dict[int, float]:
    round, hand = position.round, position.round.hands(position.seat)[number]
    stored = {a: float(row[number]) for a, row in position.choices.items() if row[number]}
    if round.rules.margin_stakes or position.legal_actions == [DUDO]:
        return stored
    if position.bids:
        quantity, face = round.bid(position.last_bid)
        if round.count(hand, face) + round.dice[1 - position.seat] < quantity:
            return {DUDO: 1}
    if not position.reach[position.seat][number]:
        free, stored = 1.0, {}
    elif DUDO in stored and position.holds_last_bid[number]:
        free = stored.pop(DUDO)
    else:
        return stored
    for option in advise_at(position, number, resolver).actions:
        if option.probability:
            action = round.action_ids[option.action]
            stored[action] = stored.get(action, 0) + free * option.probability
    return stored
