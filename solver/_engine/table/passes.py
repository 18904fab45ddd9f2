"""The back end for three to six players: walks of the table's kernels over one tree."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy import float32

from dudo._arrays import Doubles, Floats
from dudo._engine.backend import AfterUpdate, Backend, Iterated
from dudo._engine.cfr import Fading, Learner
from dudo._engine.growth import PROPOSAL, Proposals
from dudo._engine.locks import Lock, Locked
from dudo._engine.search import Estimate, Search
from dudo._engine.table.cfr import Buffers, iterate
from dudo._engine.table.response import Response, follow, respond
from dudo._engine.table.subgame import TableSubgame
from dudo._engine.table.walk import Walk
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.tree import Tree
from dudo._engine.updates import UpdateRule

SEQUENCES_PER_CALL = 10_000_000  # Python sees Ctrl-C only between kernel calls
SPARE_PROPOSALS = 4000


def table_search(game: TableSubgame, rule: UpdateRule, locks: Sequence[Lock] = ()) -> Search:
    return Search.start(game, rule, locks, TablePasses)


def evaluate(game: TableSubgame, estimate: Estimate) -> Doubles:
    """`TablePasses.evaluate` for the average strategies, perhaps at other payoffs than theirs."""
    passes = TablePasses(game, estimate.tree, estimate.locked, ONE_THREAD)
    return passes.evaluate(estimate.average).astype(float)


class TablePasses(Backend[TableSubgame]):
    def __init__(self, game: TableSubgame, tree: Tree, locked: Locked, threads: Threads) -> None:
        super().__init__(game, tree, locked, threads)
        self._walk = Walk.room_for(game.kernel_arrays, tree)
        self._response = Response.room_for(game.kernel_arrays, tree)
        self._chances, self._payoffs = np.zeros((2, game.players))

    def iterate(
        self,
        learner: Learner,
        schedule: Floats,
        interrupted: Callable[[], bool],
        after_update: AfterUpdate | None = None,
    ) -> Iterated:
        buffers = Buffers.room_for(self.game.kernel_arrays, self.tree, self.game.dealt)
        payoffs, done = np.zeros(self.game.players), 0
        while done < len(schedule) and not (done and interrupted()):
            rows = schedule[done : done + 1 + SEQUENCES_PER_CALL // len(self.tree.hand)]
            payoffs += self._run(learner, buffers, rows, learning=True)
            done += len(rows)
        weight = schedule[:done, 0].sum(dtype=float)
        self.locked.chosen[:] /= weight
        self.locked.later[:] /= weight
        self._chances = (1 + payoffs / done) / 2
        return Iterated(done, tuple(self._chances.tolist()), buffers.recent)

    def average(self, learner: Learner, fading: Fading, recent: Floats) -> tuple[Floats, Floats]:
        """Calzas out of turn take reach from a hand between its bids, so an information set may
        have less than the sequence before it. That much must not count as challenging."""
        recent, arrivals = np.split(recent, [len(self.tree.hand)])
        learner.average[:] *= fading.kept
        learner.challenge_average[:] *= fading.kept
        learner.challenge_average[:] -= recent[self.tree.previous] - arrivals.astype(float)
        average, reach = super().average(learner, fading._replace(kept=1.0), recent)
        self.evaluate(average)
        return average, reach

    def evaluate(self, strategy: Floats) -> Floats:
        """[sequence]: its advantage if all play `strategy`. A deal has the value of its hand."""
        buffers = Buffers.room_for(self.game.kernel_arrays, self.tree, self.game.dealt)
        playing = Learner(strategy[:0], strategy, np.empty(0), strategy[:0], np.empty(0))
        self._payoffs = self._run(playing, buffers, np.zeros((1, 4), float32), learning=False)
        return buffers.advantage

    def respond(self, player: int, reach: Floats) -> float:
        """At a table the average strategies need not earn what the iterations did. So this is the
        iterations' chance, plus what the response gains over the player's average strategy."""
        self._respond(player, np.inf, self.proposals)
        prior = self.game.dealt[self.game.hands[player]].astype(float)
        gain = self._response.best[0, : len(prior)] @ prior - self._payoffs[player]
        return float(self._chances[player] + gain / 2)

    def propose(self, player: int, prior: Floats, reach: Floats, bar: float) -> None:
        follow(self.tree, self._response, prior, reach, self.followed)
        proposals = np.empty(len(self.tree.hand) + SPARE_PROPOSALS + len(self.proposals), PROPOSAL)
        proposals[: len(self.proposals)] = self.proposals
        self.proposals = proposals[: self._respond(player, bar, proposals)]

    def _run(self, learner: Learner, buffers: Buffers, rows: Floats, learning: bool) -> Doubles:
        payoffs = np.zeros(self.game.players)
        found = self.locked, buffers, self._walk, rows, learning, payoffs
        iterate(self.game.kernel_arrays, self.tree, learner, *found)
        return payoffs

    def _respond(self, player: int, bar: float, proposals: Proposals) -> int:
        found = self._response, player, float32(bar), proposals, len(self.proposals)
        return respond(self.game.kernel_arrays, self.tree, self._walk, *found)
