"""The solver as a player at a table. It is told its own dice and the bids, and nothing else."""

from functools import lru_cache

import numpy as np

from dudo._advice.resolve import Resolver, resolve
from dudo._advice.table_position import Prize, TablePosition
from dudo._agents.agent import Agent
from dudo._agents.turns import History, bidding_after
from dudo._arrays import Doubles, Mask
from dudo._hands import prior
from dudo._policy import store
from dudo._policy.policy import profile_of
from dudo._policy.profile import Profile
from dudo.games._internal import MAX_DICE, Bidding, Call, Round

SHARE = 0.4  # of the work that advice gets
POOR_CALZA = -0.6  # if a calza out of turn costs more of a die than this, it needs no re-solve
RARE = 1e-3  # a stored strategy is not trusted after a bidding that the others make less often


class TableAgent(Agent):
    """It follows the round's stored policy as far as that goes, and then re-solves."""

    def __init__(
        self,
        round: Round,
        prize: Prize = "match",
        resolver: Resolver = resolve,
        profile: Profile | None = None,
    ) -> None:
        super().__init__(round)
        self._prize, self._resolver = prize, resolver
        # A policy is for a round by itself. While nobody has lost a die, a match is much the same.
        if not profile and (prize == "round" or min(round.dice) == MAX_DICE):
            profile = _stored(round)
        self._profile = profile

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        bidding = bidding_after(self.round, bids)
        table, covered = np.zeros((len(self.round.moves), len(wanted))), np.zeros_like(wanted)
        if self._profile:
            covered = _covered(self._profile, bidding)
            for action, chances in self._profile.choices([*bidding.actions], bidding.mover).items():
                table[action] = chances * covered
        position = TablePosition(bidding, self._prize, share=SHARE)
        if bidding.out_of_turn:
            passing = ~covered & (position.calza_payoffs() < POOR_CALZA)
            table[self.round.action(Call.PASS), passing] = 1
            covered = covered | passing
        if np.any(wanted & ~covered):
            for action, chances in self._resolver(position).choices.items():
                table[action] += chances * ~covered
        return table


@lru_cache(maxsize=8)
def _stored(round: Round) -> Profile | None:
    return profile_of(store.stored(round), tables=True) if store.find(round) else None


def _covered(profile: Profile, bidding: Bidding) -> Mask:
    """The mover's hands with which the stored strategies of all the seats get to this bidding."""
    round, actions = bidding.round, [*bidding.actions]
    reach = [prior(round, seat) for seat in range(round.seats)]
    for turn, action in enumerate(actions):
        seat = turn % round.seats
        reach[seat] = reach[seat] * profile.choices(actions[:turn]).get(action, 0)
    own = reach.pop(bidding.mover)
    covered: Mask = (own > 0) & (np.prod([each.sum() for each in reach]) > RARE)
    return covered
