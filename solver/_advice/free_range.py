"""A perfect opponent who also chooses with which hands to make the bids so far.

Against a fixed range, leaning on a player's habits seems free wherever two moves are equally good.
But one who knew the advice would then have bid with other hands. So, as in the safe re-solving of
Burch, Johanson and Bowling (2014), each hand may instead take what the stored strategy concedes.
"""

import numpy as np

from dudo._advice.fixed_agent import FixedAgent
from dudo._advice.position import Position
from dudo._arrays import Doubles
from dudo._engine.certificate import best_response_values
from dudo._engine.cfr import Buffers

MEMORY = 0.1  # the range that steers the tree's growth is a mean over this share of the iterations


class FreeRange:
    """Regret matching, for each of the opponent's hands, between coming and staying away."""

    def __init__(self, position: Position, agent: FixedAgent) -> None:
        """In the agent's game, the opponent's range must be the prior."""
        game, other = agent.game, 1 - position.seat
        self._prior, first = position.prior(other), np.count_nonzero(game.hands[0])
        hands = len(self._prior)
        self._deals, self._present = slice(first, first + hands), agent.present[:hands]
        # The search counts a hand's value from its last bid being challenged at once.
        challenged = position.arrays.showdown(other, other, position.last_bid, game.prior[0])
        self._elsewhere = (_conceded(position) - challenged)[:hands]
        self._regrets, self._share = np.zeros((2, hands)), np.ones(hands)
        self._iterations = 0

    def after_update(self, player: int, buffers: Buffers) -> None:
        if player == 0:
            return
        margins = buffers.later[self._deals] - self._elsewhere
        # After a poor bid of the mover's, every hand would come, and the bids would say nothing.
        margins -= max(0.0, float(margins @ self._prior))
        self._regrets += (1 - self._share) * margins, -self._share * margins
        coming, staying = np.maximum(self._regrets, 0, out=self._regrets)
        np.divide(coming, coming + staying, out=self._share, where=coming + staying > 0)
        buffers.reach[self._deals] = self._share * self._prior
        self._present += (self._share - self._present) / (1 + MEMORY * self._iterations)
        self._iterations += 1


def _conceded(position: Position) -> Doubles:
    """[hand]: the opponent's best payoff against the mover's stored strategy, from before their
    last bid. If that strategy never gets there, it is from the latest point that it does."""
    strategy, earlier = position.profile.strategies[position.seat], position.before
    while True:
        node, reach = strategy.find(list(earlier.bids)), earlier.reach[strategy.seat]
        if node is not None and reach.any():
            depth = len(earlier.bids)
            return best_response_values(strategy, position.arrays, node, depth, reach / reach.sum())
        earlier = earlier.before
