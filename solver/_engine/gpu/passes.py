"""The back end on a card, for a plain solve of two: no locks, and no fixed opponent."""

from collections.abc import Callable

import cupy as cp
import numpy as np
from numpy import float32

from dudo._arrays import Doubles, Floats, Mask
from dudo._engine.backend import AfterUpdate, Backend, Iterated, evened, to_keep
from dudo._engine.cfr import Fading, Learner
from dudo._engine.gpu import card
from dudo._engine.gpu.card import Launch, to_card, to_host, viewed
from dudo._engine.gpu.cfr import add_value, average_at, descend, update
from dudo._engine.gpu.links import Links, Side, realisation_plan, unbroken
from dudo._engine.gpu.payoffs import Payoffs, sum_histogram, value_bid
from dudo._engine.gpu.rebuild import rebuild
from dudo._engine.gpu.response import (
    Arrivals,
    Proposals,
    Response,
    compare_with_tree,
    propose_after,
    value_ending,
    value_hand,
)
from dudo._engine.growth import RESPONSE_WEIGHT
from dudo._engine.locks import Locked
from dudo._engine.subgame import COUNTS, Subgame
from dudo._engine.threads import Threads
from dudo._engine.tree import START, Tree

Pass = list[tuple[Launch, range]]
"""Launches in order, each with its items."""


class GpuPasses(Backend[Subgame]):
    """Every array that it takes or returns is on the card, but for `schedule` and `prior`."""

    fetched = staticmethod(to_host)

    def __init__(self, game: Subgame, tree: Tree, locked: Locked, threads: Threads) -> None:
        assert not (game.fixed or len(locked.sequence))
        super().__init__(game, tree, locked, threads)
        card.trim_pool()
        self.followed = cp.zeros(len(tree.hand), np.bool_)
        arrays = to_card(game.kernel_arrays)
        self._arrays, self._tree = viewed((arrays, tree))  # for the kernels only
        self._links, self._sides = viewed(Links.of(tree)), Side.both(tree)
        self._dealt, self._before = to_card(game.dealt), tree.previous[tree.infoset]
        self._payoffs = Payoffs.room_for(game.kernel_arrays, tree)
        self._response: Response | None = None
        self._found = [Proposals.blank(1)]

    def iterate(
        self,
        learner: Learner,
        schedule: Floats,
        interrupted: Callable[[], bool],
        after_update: AfterUpdate | None = None,
    ) -> Iterated:
        assert not after_update
        reach, recent, scratch = (cp.zeros(len(self.tree.hand), float32) for _ in range(3))
        expected, earned = cp.zeros(len(self.tree.decision), float32), cp.zeros(len(self._dealt))
        rows, row = to_card(schedule), cp.empty(schedule.shape[1], float32)
        updating = Launch(update, self._links, learner, self._payoffs.gain, row, expected, scratch)
        iteration: Pass = []
        for player, side in enumerate(self._sides):
            sequences = self._sides[1 - player].sequences
            found = sequences, self._before, self._dealt, learner.strategy, row, reach, recent
            iteration.append((Launch(descend, *found), range(len(sequences))))
            iteration += self._valuing_bids(player, reach)
            iteration += [(updating, level) for level in side.infoset_levels]
            iteration += self._valuing_deals(player, expected, earned)

        done = 0
        while done < len(schedule) and not (done and interrupted()):
            row[:] = rows[done]
            _run(iteration)
            done += 1
        first, second = (self._chance_by_deal(player, earned / done) for player in (0, 1))
        return Iterated(done, evened(first, second), recent)

    def average(self, learner: Learner, fading: Fading, recent: Floats) -> tuple[Floats, Floats]:
        average, total = cp.zeros(len(recent), float32), cp.empty(len(self.tree.decision))
        averaging = Launch(average_at, self._tree, learner, fading, recent, average, total)
        averaging.over(range(START, len(self.tree.bid)))
        return average, realisation_plan(self._before, self._dealt, average)

    def respond(self, player: int, reach: Floats) -> float:
        side, decisions = self._sides[player], self._sides[1 - player].nodes
        response = Response.blank(
            self.game.kernel_arrays, self.tree, player, side.nodes, self._payoffs
        )
        self._response, seen = response, viewed(response)
        _run(self._valuing_bids(player, reach))
        ending = Launch(value_ending, self._arrays, self._tree, decisions, seen)
        ending.over(range(len(decisions) * response.ending.shape[1]))

        levels = to_card(np.array([(level.start, level.stop) for level in side.node_levels]))
        entries = to_host(cp.searchsorted(response.answered, levels)) * response.values.shape[1]
        valuing = Launch(value_hand, self._arrays, self._tree, seen)
        for first, end in entries.tolist():
            valuing.over(range(first, end))
        comparing = Launch(compare_with_tree, self._tree, self._links, side.sequences, seen)
        comparing.over(range(len(side.sequences)))

        earned = response.missed[: len(self._dealt)].astype(float)
        _run(self._valuing_deals(player, response.advantage, earned))
        return self._chance_by_deal(player, earned)

    def propose(self, player: int, prior: Floats, reach: Floats, bar: float) -> None:
        """In waves: after the tree's sequences, and then after the proposals of the last wave."""
        tree, response, self._response = self.tree, self._response, None
        assert response
        followed = unbroken(self._before, len(self._dealt), response.chosen)
        self.followed |= followed
        weight = reach + RESPONSE_WEIGHT * (to_card(prior)[tree.hand] * followed - reach)
        sequence = cp.flatnonzero(weight * response.missed > bar)
        arrivals = Arrivals(sequence, tree.node[sequence], tree.hand[sequence], weight[sequence])
        seen = viewed(response)
        while new := self._proposed_after(arrivals, seen, bar):
            first = len(tree.hand) + sum(len(each.hand) for each in self._found)
            self._found.append(new)
            going_on = cp.flatnonzero(new.node)
            arrivals = Arrivals(
                first + going_on, new.node[going_on], new.hand[going_on], new.weight[going_on]
            )

    def rebuild(self, learner: Learner, used: Mask, room: int) -> tuple[Tree, Learner, int]:
        new = Proposals._make(map(cp.concatenate, zip(*self._found, strict=True)))
        kept, added = to_keep(used | self.followed, new.gain, room)
        return *rebuild(self.tree, learner, new, kept), added

    def _proposed_after(
        self, arrivals: Arrivals, response: Response, bar: float
    ) -> Proposals | None:
        """None if no arrival has a further decision."""
        first_child = self.tree.first_child
        decisions = (first_child[arrivals.node + 1] - first_child[arrivals.node]).astype(np.int64)
        if not len(decisions) or not (places := int((ends := cp.cumsum(decisions))[-1])):
            return None
        new = Proposals.blank(places)
        found = self._arrays, self._tree, self._links, response, arrivals, ends - decisions, new
        Launch(propose_after, *found).over(range(len(decisions)))
        gaining = cp.flatnonzero(new.gain > bar)
        return Proposals._make(column[gaining] for column in new)

    def _valuing_bids(self, player: int, reach: Floats) -> Pass:
        """Fills the payoffs of `player`'s bids against the opponent's `reach`."""
        nodes, replies = self._sides[player].nodes, self._sides[1 - player].nodes
        found, histogram = (self._arrays, self._tree), self._payoffs.histogram
        summing = Launch(sum_histogram, *found, 1 - player, replies, reach, histogram)
        return [
            (summing, range(len(replies) * histogram.shape[1])),
            (Launch(value_bid, *found, player, nodes, self._payoffs), range(len(nodes) * COUNTS)),
        ]

    def _valuing_deals(self, player: int, expected: Floats, earned: Doubles) -> Pass:
        """Adds the value of each of `player`'s hands to `earned[deal]`."""
        deals = self.tree.sequences_of(player)
        adding = Launch(add_value, self._links, self._payoffs.gain, expected, earned)
        return [(adding, range(deals.start, deals.stop))]

    def _chance_by_deal(self, player: int, earned: Doubles) -> float:
        deals = self.tree.sequences_of(player)
        return self.game.chance(player, float(to_host(earned)[deals] @ self.game.dealt[deals]))


def _run(launches: Pass) -> None:
    for launch, items in launches:
        launch.over(items)
