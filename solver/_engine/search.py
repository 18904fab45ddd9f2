"""The search: CFR on a restricted game that grows where a best response gains.

This is a double oracle over sequences (Bošanský et al. 2014) that never waits for the restricted
game to be solved: it asks for best responses every few iterations, and CFR keeps its regrets.
This file makes the decisions, and a `Backend` does the array work.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from dudo._arrays import Floats, Mask
from dudo._engine.backend import AfterUpdate, Backend, Iterated, never
from dudo._engine.cfr import Fading, Learner
from dudo._engine.locks import Lock, Locked
from dudo._engine.passes import Passes
from dudo._engine.subgame import AnySubgame
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.tree import Tree, realisation_plan
from dudo._engine.updates import UpdateRule, schedule_of

# These were tuned by the work to reach a gap. Only too eager a rule for dropping costs much.
GROWTH, FIRST_GROWTH = 0.8, 500  # a step adds at most this share of sequences, plus this many
WORTH = 1.5  # a new sequence must gain this many times its share of a best response's gain,
UNUSED = 3  # and stays while its reach is this many times its share of the root of that gain
BRISK = 0.047  # at this share of new sequences and above, a step has the fewest iterations
FEWEST_ITERATIONS, MOST_ITERATIONS = 6, 14
RECENCY = 2  # iteration t counts t ** RECENCY times what its update rule says
UNSTEADY, SELDOM = 8, 1e-3  # regrets fade as t ** -UNSTEADY below this share of a deal's reach
LATELY = 0.4  # the weight of the last step's iterations in the play of late
FORGOTTEN = 0.03  # what is left of an average that starts afresh
READINESS = 0.02  # a player prepares for each of their trembles as if it were this much likelier

# Costs, in units of one sequence for one iteration.
NODE_COST, RESPONSE_COST, REBUILD_COST, STEP_COST = 3, 2.5, 2, 120_000


class Estimate(NamedTuple):
    """The average strategies after a step, and how they fare. Chances are float32 estimates."""

    tree: Tree
    average: Floats  # [sequence]: its probability
    reach: Floats  # [sequence]
    value: tuple[float, ...]  # each player's mean chance in the step's iterations
    best: dict[int, float]  # for each player that grew: the chance of a best response
    locked: Locked

    def gain(self, player: int) -> float:
        return abs(self.best[player] - self.value[player])


@dataclass
class Search:
    game: AnySubgame
    rule: UpdateRule
    tree: Tree
    learner: Learner
    iterations: int = 0
    pace: float = 1  # the share of sequences that the last step added
    locks: Sequence[Lock] = ()
    backend: type[Backend[Any]] = Passes
    work: int = 0  # counted, not timed, so that the same inputs give the same result

    @classmethod
    def start(
        cls,
        game: AnySubgame,
        rule: UpdateRule,
        locks: Sequence[Lock] = (),
        backend: type[Backend[Any]] = Passes,
    ) -> Self:
        """From the tree that has only what the locks need. Off it, every hand challenges."""
        tree = Tree.spanning(game, [bidding for lock in locks for bidding in lock.biddings])
        return cls(game, rule, tree, Learner.uniform(tree), locks=locks, backend=backend)

    @classmethod
    def start_whole(cls, game: AnySubgame, rule: UpdateRule, most_bids: float = math.inf) -> Self:
        """From the whole tree, or from its biddings of up to `most_bids`."""
        tree = Tree.whole(game, most_bids)
        return cls(game, rule, tree, Learner.uniform(tree), pace=0)

    @property
    def size(self) -> int:
        """The cost of an iteration."""
        return len(self.tree.hand) + NODE_COST * len(self.tree.bid)

    @property
    def footprint(self) -> int:
        """About how many bytes a step needs at its peak."""
        return 200 * len(self.tree.hand) + (50 + len(self.game.prior[0])) * len(self.tree.bid)

    def step(
        self,
        growing: Mapping[int, float],
        *,
        hasty: bool = False,
        least_iterations: int = 1,
        most_iterations: float = math.inf,
        most_bytes: float = math.inf,
        most_gain: float = math.inf,
        threads: Threads = ONE_THREAD,
        interrupted: Callable[[], bool] = never,
        after_update: AfterUpdate | None = None,
    ) -> Estimate:
        """Run a few iterations, and then give some players the moves that they miss.

        `growing` maps each of those players to how many times the usual gain a new move needs.
        With none, the tree stays as it is. A `hasty` step responds to the play of late, and not to
        the average. That shows a weakness sooner, but leaves the average's guarantee unknown. If
        best responses gain more than `most_gain` after any other step, the average leaves it out.
        """
        backend, before = self._backend(threads), self.iterations
        count = int(min(max(self._iterations_wanted(), least_iterations), most_iterations))
        schedule, keeping = schedule_of(self.rule, self.iterations, count)
        done, value, recent = self._iterate(backend, schedule, interrupted, after_update)

        fading = self._fading(float(keeping.prod()), before / (before + count), recent)
        average, reach = backend.average(self.learner, fading, recent)
        self.work += STEP_COST + int(self.size * (REBUILD_COST + RESPONSE_COST * len(growing)))

        estimate, size = Estimate(self.tree, average, reach, value, {}, backend.locked), len(reach)
        if not growing:
            return estimate
        lately = reach * (1 - LATELY)
        lately += recent[:size] * (LATELY / schedule[:done, 0].sum())
        spare = size * max(0, most_bytes / self.footprint - 1)
        room = int(min(GROWTH * size + FIRST_GROWTH, spare))
        used = self._propose(backend, estimate, growing, lately, hasty)
        if not hasty and sum(map(estimate.gain, growing)) > most_gain:
            backend.average(self.learner, Fading(kept=1.0, lost=0.0, seldom=0.0), -recent)
        self.tree, self.learner, added = backend.rebuild(self.learner, used, room)
        self.pace = added / size
        return estimate

    def forget(self) -> None:
        """Start the average afresh, as is worth doing when the play is about to change."""
        self.learner.average[:] *= FORGOTTEN
        self.learner.challenge_average[:] *= FORGOTTEN

    def iterate(
        self, count: int, interrupted: Callable[[], bool], after_update: AfterUpdate
    ) -> None:
        """Run iterations on the tree as it is, for a caller who keeps the average."""
        schedule, _ = schedule_of(self.rule, self.iterations, count)
        self._iterate(self._backend(ONE_THREAD), schedule, interrupted, after_update)

    def _backend(self, threads: Threads) -> Backend[Any]:
        locked = Locked.of(self.game, self.tree, self.locks, self.iterations)
        return self.backend(self.game, self.tree, locked, threads)

    def _iterate(
        self,
        backend: Backend[Any],
        schedule: Floats,
        interrupted: Callable[[], bool],
        after_update: AfterUpdate | None = None,
    ) -> Iterated:
        iterated = backend.iterate(self.learner, schedule, interrupted, after_update)
        self.iterations += iterated.done
        self.work += self.size * iterated.done
        return iterated

    def _fading(self, by_rule: float, past: float, recent: Floats) -> Fading:
        """The update rule keeps `by_rule` of the average, which has `past` of the iterations."""
        kept, deals = by_rule * past**RECENCY, self.tree.deals
        old, new = self.backend.fetched((self.learner.average[:deals], recent[:deals]))
        return Fading(kept, 1 - past**UNSTEADY, SELDOM * float(np.mean(kept * old + new)))

    def _iterations_wanted(self) -> float:
        """More as growth slows, and more on a small or old tree, where they cost little."""
        most = max(MOST_ITERATIONS + STEP_COST / self.size, self.iterations / 50)
        return min(FEWEST_ITERATIONS * max(1, BRISK / max(self.pace, 1e-9)), most, 200)

    def _propose(
        self,
        backend: Backend[Any],
        estimate: Estimate,
        growing: Mapping[int, float],
        lately: Floats,
        hasty: bool,
    ) -> Mask:
        """Fill `estimate.best`, and have new sequences proposed. Returns which of the tree's were
        reached enough `lately` to stay."""
        size, faced = len(self.tree.hand), lately if hasty else estimate.reach
        # Counting iterations among the shares lowers the bar without end, so every move that
        # gains is added at last. A tree that is still tiny counts as one of 60 sequences a hand.
        shares = size + 60 * self.game.prior.shape[1] + 25 * self.iterations
        for player, times in growing.items():
            estimate.best[player] = backend.respond(player, faced)
            prior, reach = self.game.prior[player], faced
            if prepared := self._prepared(player, estimate):
                prior, reach = prepared
                lately = np.maximum(lately, reach)
            bar = times * WORTH * max(estimate.gain(player), 1e-8) / shares
            backend.propose(player, prior, reach, bar)
        # The play of late always leaves much to gain, which is no measure of what may go.
        return lately >= (0 if hasty else UNUSED * min(map(estimate.gain, growing)) ** 0.5 / shares)

    def _prepared(self, player: int, estimate: Estimate) -> tuple[Floats, Floats] | None:
        """The range and the reach that weigh the moves of a `player` who has trembles.

        Trembles are there to value every raise of every hand, so rare ones must get moves too.
        """
        prior, locked = self.game.prior[player], estimate.locked
        trembles = locked.sequence[(locked.share < 1) & (locked.player == player)]
        if not len(trembles):
            return None
        even, average = (prior > 0) / np.float32(np.count_nonzero(prior)), estimate.average.copy()
        average[trembles] += READINESS
        dealt, own = estimate.reach[: self.tree.deals].copy(), self.tree.sequences_of(player)
        dealt[own] = even[self.tree.hand[own]]
        return even, realisation_plan(self.tree, dealt, average)
