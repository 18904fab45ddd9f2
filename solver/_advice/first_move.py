"""A search that gives every hand a probability and a value for every first raise."""

import math
from collections.abc import Sequence

import numpy as np

from dudo._arrays import Doubles
from dudo._engine.backend import AfterUpdate
from dudo._engine.locks import Lock
from dudo._engine.search import Search
from dudo._engine.subgame import Subgame
from dudo._engine.table.passes import table_search
from dudo._engine.table.subgame import TableSubgame
from dudo._engine.threads import Threads
from dudo._engine.updates import UPDATE_RULES, default_update
from dudo._solving import machine
from dudo._solving.table import NEW_MOVE

TREMBLE = 0.02  # the chance that the first move is a raise chosen at random
STEADY = 200  # after this many iterations the tremble fades, so that an equilibrium is the limit
SHORTEST_STEP = 16  # iterations. With trembles, proposing costs more than in a solve
FEWEST_STEPS = 20  # but a small limit on the iterations must leave room for this many
RECENCY = 8  # iteration t counts t ** RECENCY in the means, as early trees are full of holes


class FirstMove:
    """The mover sometimes makes a random first raise, so that the opponent learns to answer each.

    The first move's probabilities and counterfactual values are averaged over the same iterations
    with the same weights. So they agree, and they settle long before a best response does.
    """

    def __init__(
        self, game: Subgame | TableSubgame, raises: Sequence[int], growing_work: float = math.inf
    ) -> None:
        """After `growing_work`, the tree stays as it is."""
        evenly = np.full(game.prior.shape[1], 1 / max(len(raises), 1))
        tremble = Lock((), dict.fromkeys(raises, evenly), TREMBLE, STEADY)
        rule = UPDATE_RULES[default_update(game.players)]
        if isinstance(game, TableSubgame):
            self.search = table_search(game, rule, [tremble])
        else:
            self.search = Search.start(game, rule, [tremble])
        self.after_update: AfterUpdate | None = None
        self._growing_work = growing_work
        self._means = np.zeros((2, len(raises), np.count_nonzero(game.prior[0])))

    def search_until(
        self, work: float, iterations: float, most_bytes: float, least_work: float = 0
    ) -> None:
        """Take at least one step. Once it has had the `iterations`, `least_work` is enough."""
        search, players = self.search, self.search.game.players
        growing = dict.fromkeys(range(players), 1 if players == 2 else NEW_MOVE)
        least = int(min(SHORTEST_STEP, iterations / FEWEST_STEPS)) if players == 2 else 1
        with Threads(machine.cores()) as threads:
            while True:
                before, grown = search.iterations, search.work > self._growing_work
                left = max(work - search.work, 0) / search.size + 1
                self.estimate = search.step(
                    {} if grown else growing,
                    least_iterations=least,
                    most_iterations=left if grown else math.inf,
                    most_bytes=most_bytes,
                    threads=threads,
                    after_update=self.after_update,
                )
                locked = self.estimate.locked
                first = locked.share < 1
                latest = np.reshape([locked.chosen[first], locked.later[first]], self._means.shape)
                kept = (before / search.iterations) ** (RECENCY + 1)
                self._means = kept * self._means + (1 - kept) * latest
                self._after_step()
                if search.work >= (work if search.iterations < iterations else least_work):
                    return

    def _after_step(self) -> None:
        """For a subclass to look at `estimate`, and add to the search."""

    @property
    def mix(self) -> Doubles:
        """[raise, hand]: its probability, without the trembles. The challenge has the rest."""
        mix: Doubles = self._means[0]
        return mix

    @property
    def later(self) -> Doubles:
        """[raise, hand]: the payoff that it gains, beyond that of being challenged at once.

        At a table it is the whole gain over challenging, and calza counts among the raises.
        """
        later: Doubles = self._means[1]
        return later
