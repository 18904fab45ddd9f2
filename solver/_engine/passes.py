"""The back end for two players: passes of the vector kernels over one tree."""

import threading
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import float32

from dudo._engine.backend import AfterUpdate, Backend, Iterated
from dudo._engine.best_response import Endings, Response, respond
from dudo._engine.cfr import Buffers, Learner, iterate
from dudo._engine.growth import PROPOSAL, Trail, propose
from dudo._engine.locks import Locked
from dudo._engine.payoffs import Scratch
from dudo._engine.subgame import Subgame
from dudo._engine.sweep import Sweep, Visits
from dudo._engine.threads import Threads
from dudo._engine.tree import Tree
from dudo._tables import WIDTH, Floats

SEQUENCES_PER_CALL = 4_000_000  # Python sees Ctrl-C only between kernel calls
SPARE_PROPOSALS = 4000


class Passes(Backend):
    def __init__(self, game: Subgame, tree: Tree, locked: Locked, threads: Threads) -> None:
        super().__init__(game, tree, locked, threads)
        sweeps = [Sweep.of(tree, player) for player in (0, 1)]
        self._visits = np.concatenate([sweep.visits for sweep in sweeps])
        self._stages = [sweep.stages() for sweep in sweeps]
        self._scratches: dict[int, Scratch] = {}
        self._response: Response | None = None
        self._seen = [tree, tree]  # by each player
        if game.fixed:
            self._fixed, rows = game.fixed.sequences(tree)
            hand = tree.hand.copy()
            hand[self._fixed] = rows
            self._seen[1 - game.fixed.player] = tree._replace(hand=hand)

    def iterate(
        self,
        learner: Learner,
        schedule: Floats,
        interrupted: Callable[[], bool],
        after_update: AfterUpdate | None = None,
    ) -> Iterated:
        game, deals = self.game, self.tree.deals
        buffers = Buffers(*np.zeros((3, len(self.tree.hand) + WIDTH), float32))
        buffers.reach[:deals] = game.dealt
        payoffs = np.zeros(2)

        def run(tree: Tree, rows: Floats, visits: Visits) -> None:
            found = self.locked, buffers, rows, visits, self._scratch(), game.prior, payoffs
            iterate(game.tables, tree, learner, *found)

        # A call costs as much as an iteration on a small tree, so one call does many if it can.
        at_once = not (after_update or game.fixed) and max(map(len, self._stages)) == 1
        done = 0
        while done < len(schedule) and not (done and interrupted()):
            if at_once:
                rows = schedule[done : done + 1 + SEQUENCES_PER_CALL // len(self.tree.hand)]
                run(self.tree, rows, self._visits)
            else:
                rows = schedule[done : done + 1]
                for player in 0, 1:
                    self._sweep(player, partial(run, self._seen[player], rows))
                    if after_update:
                        after_update(player, buffers.reach)
            done += len(rows)

        weight = schedule[:done, 0].sum(dtype=float)
        buffers.recent[:deals] = weight * buffers.reach[:deals]
        self.locked.chosen[:] /= weight
        self.locked.later[:] /= weight
        first, second = (self._chance(player, payoffs[player] / done) for player in (0, 1))
        return Iterated(done, (first, second if game.fixed else 1 - first), buffers.recent)

    def respond(self, player: int, reach: Floats) -> float:
        tables, tree = self.game.tables, self._seen[player]
        self._response = response = Response.blank(tables, tree, player)

        def run(visits: Visits) -> None:
            scratch = self._scratch(), Endings.room_for(tables)
            respond(tables, tree, self.locked, reach, response, visits, *scratch)

        self._sweep(player, run)
        return self._chance(player, response.values[0].astype(float) @ self.game.prior[player])

    def propose(self, player: int, prior: Floats, reach: Floats, bar: float) -> None:
        tables, tree, fixed = self.game.tables, self._seen[player], self.game.fixed
        response, self._response = self._response, None  # it is as large as the rest of the search
        assert response
        if fixed and fixed.player == player:
            reach = reach.copy()
            reach[self._fixed] = 0
        end = len(self.proposals)
        proposals = np.empty(len(tree.hand) + SPARE_PROPOSALS + end, PROPOSAL)
        proposals[:end] = self.proposals
        scratch = Trail.room_for(tables, tree, self.followed), Endings.room_for(tables)
        found = self.locked.decided, response, float32(bar), proposals, end, *scratch
        self.proposals = proposals[: propose(tables, tree, player, prior, reach, *found)]

    def _sweep(self, player: int, run: Callable[[Visits], None]) -> None:
        for parts in self._stages[player]:
            self.threads.share(run, parts)

    def _scratch(self) -> Scratch:
        """This thread's own."""
        if (thread := threading.get_ident()) not in self._scratches:
            self._scratches[thread] = Scratch.for_batches(self.game.tables, self.tree, self._visits)
        return self._scratches[thread]

    def _chance(self, player: int, gain: float) -> float:
        """Player 1's values are gains over player 0 challenging at once."""
        return float(1 + gain - player * self.game.challenge_payoff) / 2
