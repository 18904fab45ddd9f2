"""The back end for two players: passes of the vector kernels over one tree."""

import threading
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy import float32

from dudo._arrays import WIDTH, Floats
from dudo._engine.backend import AfterUpdate, Backend, Iterated, evened
from dudo._engine.best_response import Endings, Response, respond
from dudo._engine.cfr import Buffers, Learner, iterate
from dudo._engine.dormant import Awake
from dudo._engine.growth import Arrivals, Proposals, Trail, propose
from dudo._engine.locks import Locked
from dudo._engine.payoffs import Scratch
from dudo._engine.subgame import Subgame
from dudo._engine.sweep import Sweep, threads_for
from dudo._engine.tasks import Tasks
from dudo._engine.threads import Threads
from dudo._engine.tree import Tree

SEQUENCES_PER_CALL = 20_000_000  # Python sees Ctrl-C only between kernel calls


class Passes(Backend[Subgame]):
    def __init__(self, game: Subgame, tree: Tree, locked: Locked, threads: Threads) -> None:
        super().__init__(game, tree, locked, threads)
        self._crew = threads_for(tree, threads.count)
        self._sweeps = [Sweep.of(tree, player, self._crew) for player in (0, 1)]
        self._both = self._sweeps[0].then(self._sweeps[1])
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
        game, tree, threads = self.game, self.tree, self._bulk_threads
        plain = not (after_update or len(self.locked.sequence))
        if not (plain and (awake := Awake.of(game, tree, learner, len(schedule), threads))):
            return self._iterate_all(learner, schedule, interrupted, after_update)
        part = Passes(game, awake.tree, self.locked, self.threads)
        done, value, recent = part._iterate_all(awake.learner, schedule, interrupted, None)
        return Iterated(done, value, awake.put_back(tree, learner, recent, threads))

    def _iterate_all(
        self,
        learner: Learner,
        schedule: Floats,
        interrupted: Callable[[], bool],
        after_update: AfterUpdate | None,
    ) -> Iterated:
        game, deals = self.game, self.tree.deals
        buffers = Buffers(*np.zeros((3, len(self.tree.hand) + WIDTH), float32))
        buffers.reach[:deals] = game.dealt
        payoffs = np.zeros(2)

        def run(tree: Tree, sweep: Sweep, rows: Floats) -> None:
            found = game.kernel_arrays, tree, learner, self.locked, buffers, rows, sweep
            self._run(
                sweep.tasks(len(rows)),
                lambda tasks: iterate(*found, tasks, self._scratch(), game.prior, payoffs),
            )

        done = 0
        while done < len(schedule) and not (done and interrupted()):
            dealt = buffers.reach[:deals].copy()
            if after_update or game.fixed:
                rows = schedule[done : done + 1]
                for player, sweep in enumerate(self._sweeps):
                    run(self._seen[player], sweep, rows)
                    if after_update:
                        after_update(player, buffers)
            else:  # a call costs as much as an iteration on a small tree, so one does many
                rows = schedule[done : done + 1 + SEQUENCES_PER_CALL // len(self.tree.hand)]
                run(self.tree, self._both, rows)
            buffers.recent[:deals] += rows[:, 0].sum() * dealt
            done += len(rows)

        weight = schedule[:done, 0].sum(dtype=float)
        self.locked.chosen[:] /= weight
        self.locked.later[:] /= weight
        first, second = (game.chance(player, payoffs[player] / done) for player in (0, 1))
        return Iterated(
            done, (first, second) if game.fixed else evened(first, second), buffers.recent
        )

    def respond(self, player: int, reach: Floats) -> float:
        arrays, tree = self.game.kernel_arrays, self._seen[player]
        self._response = response = Response.blank(arrays, tree, player)
        found = arrays, tree, self.locked, reach, response, self._sweeps[player]
        self._run(
            self._sweeps[player].tasks(),
            lambda tasks: respond(*found, tasks, self._scratch(), Endings.room_for(arrays)),
        )
        return self.game.chance(player, response.values[0].astype(float) @ self.game.prior[player])

    def propose(self, player: int, prior: Floats, reach: Floats, bar: float) -> None:
        arrays, tree, fixed = self.game.kernel_arrays, self._seen[player], self.game.fixed
        response, self._response = self._response, None  # it is as large as the rest of the search
        assert response
        if fixed and fixed.player == player:
            reach = reach.copy()
            reach[self._fixed] = 0
        sweep = self._sweeps[player]

        def follow(bar: float) -> Trail:
            trail = Trail.after(len(self.proposals), self._room, tree, self.followed)
            found = arrays, tree, prior, reach, self.locked.decided, response, float32(bar), sweep
            self._run(
                sweep.tasks(),
                lambda tasks: propose(
                    *found, tasks, trail, Arrivals.room_for(arrays), Endings.room_for(arrays)
                ),
            )
            return trail

        while (trail := follow(bar)).overflowed:
            bar *= 4
        self.proposals = trail.proposals[: trail.end[0]]

    @cached_property
    def _room(self) -> Proposals:
        return Trail.room_for(self.tree)

    def _run(self, tasks: Tasks, call_kernel: Callable[[Tasks], None]) -> None:
        tasks.run(call_kernel, self.threads, self._crew)

    def _scratch(self) -> Scratch:
        """This thread's own."""
        if (thread := threading.get_ident()) not in self._scratches:
            self._scratches[thread] = Scratch.for_batches(
                self.game.kernel_arrays, self.tree, self._both.visits
            )
        return self._scratches[thread]
