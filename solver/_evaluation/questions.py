"""Choosing what to ask an agent next, so that a small tree holds a good response to it.

A bid that has not been asked about is valued by what came of the same bid after other biddings.
It then asks where the best response by those guesses goes most often, or nearly goes. The
guesses only steer: every bound comes from the `ResponseTree`.
"""

import numpy as np
from numpy import float32

from dudo._arrays import Doubles, Floats, Integers
from dudo._evaluation import budget
from dudo._evaluation.response_tree import ResponseTree

GROWTH, LEAST_GROWTH = 0.1, 4  # a step adds this share of questions, and at least this many
RUNNER_UP = 0.3  # the weight of a bid that seems just short of the best
TOLERANCE = 0.2  # that weight is quartered for a bid that seems this much worse
HOPE = 0.5  # the value that is guessed for a raise over a bid that has never been tried
CAUTION = 2  # taken off that guess, over the fourth root of the questions, to favour short lines
CHUNK = 250_000  # guesses at a time, so that they stay in cache


class Questioner:
    def __init__(self, tree: ResponseTree) -> None:
        self.tree, showdowns = tree, tree.showdowns
        (size, _, _), room = showdowns.holds.shape, len(tree.last)
        self._faced = np.tile(1e-2 * showdowns.own_prior, (size, 1))  # [bid, agent's hand]
        self._challenged = self._faced / 2
        self._raised = np.full((size, len(showdowns.other_prior)), HOPE)  # [bid, hand]: its value
        self._guess = np.zeros((room, len(showdowns.other_prior)), float32)  # of the best open move
        self._promise = np.ones(room)  # [decision]: its best open bid's share of its weight
        self._guessed = 0
        self._chunk = max(1, CHUNK // self._raised.size)
        self.finished = False
        self.planning = 0.0
        """The seconds that the last step took to choose its questions."""
        if tree.seat:  # the best responder must have an opening
            self._refresh_model()
            values = self._guesses(np.array([0]))[:, 0] @ showdowns.other_prior
            self._ask(np.array([0]), np.array([values.argmax()]), 0)

    def step(self) -> None:
        tree, began = self.tree, budget.clock()
        self._refresh_model()
        for first in range(self._guessed, tree.decisions, self._chunk):
            self._guesses(np.arange(first, min(first + self._chunk, tree.decisions)))
        self._guessed = tree.decisions

        values = self._guess[: tree.decisions].copy()
        answers = tree.back_up(values)
        weights = self._spread(values, answers)
        decisions, bids, scores = self._choose(values, weights)
        self.finished = not len(bids) or tree.fullness >= 1
        self.planning = budget.clock() - began
        # Once memory is short, a raise gets a node only if it may soon be worth a question.
        self._ask(decisions, bids, scores[-1:] / scores if tree.fullness > 0.25 else 0)
        for first in range(0, len(asked := np.unique(decisions)), self._chunk):
            self._guesses(asked[first : first + self._chunk])

    def _ask(self, decisions: Integers, bids: Integers, least: Doubles | float) -> None:
        asked = len(challenging := self.tree.ask(decisions, bids, least))
        np.add.at(self._challenged, bids[:asked], challenging)
        np.add.at(self._faced, bids[:asked], self.tree.range[decisions[:asked]])

    def _refresh_model(self) -> None:
        """A guess is linear in the agent's range: `range @ features @ pays`, for each bid."""
        showdowns, challenges = self.tree.showdowns, (self._challenged / self._faced)[:, :, None]
        features = np.concatenate([challenges * showdowns.holds, 1 - challenges], axis=2)
        self._features = features.astype(float32)
        raised = self._raised - CAUTION / self.tree.questions**0.25
        self._pays = np.concatenate([showdowns.pays, raised[:, None]], axis=1, dtype=float32)

    def _guesses(self, decisions: Integers) -> Floats:
        """[bid, decision, hand]: the guessed value of each open bid. Keeps the best move's."""
        tree = self.tree
        guesses: Floats = tree.range[decisions].astype(float32) @ self._features @ self._pays
        guesses[~tree.open[decisions].T] = -2
        self._guess[decisions] = np.maximum(guesses.max(axis=0), tree.challenges(decisions))
        return guesses

    def _spread(self, values: Floats, answers: Floats) -> Floats:
        """[decision, hand]: how much it counts to get there. Learns from the answers on the way."""
        tree = self.tree
        weights, asking = np.empty_like(values), np.empty_like(answers)
        asking[0] = tree.showdowns.other_prior
        raising = np.bincount(
            tree.question[: tree.decisions], tree.share[: tree.decisions], tree.questions
        )
        for bid, (decisions, questions) in enumerate(tree.by_bid()):
            shares = tree.share[decisions, None].astype(float32)
            weights[decisions] = shares * asking[tree.question[decisions]]
            above, offered = tree.decision[questions], answers[questions]
            asking[questions] = weights[above] * _closeness(values[above] - offered)
            gained = (offered - tree.settled[questions]).sum(axis=0)
            self._raised[bid] = (gained + 1e-2 * HOPE) / (raising[questions].sum() + 1e-2)
        return weights

    def _choose(self, values: Floats, weights: Floats) -> tuple[Integers, Integers, Doubles]:
        """The decisions and bids of the open questions that count most, with how much they do."""
        tree, size = self.tree, len(self._raised)
        count = max(LEAST_GROWTH, int(GROWTH * tree.questions))
        totals = weights.sum(axis=1, dtype=float) + 1e-300
        ceilings = totals * self._promise[: tree.decisions]
        waiting = np.flatnonzero(tree.open[: tree.decisions].any(axis=1))
        waiting = waiting[np.argsort(-ceilings[waiting], kind="stable")]
        keys, scores, bar = np.empty(0, np.int64), np.empty(0), -1.0
        for first in range(0, len(waiting), self._chunk):
            if ceilings[waiting[first]] <= bar:
                break
            part = waiting[first : first + self._chunk]
            closeness = _closeness(values[part] - self._guesses(part))
            found = np.where(tree.open[part], np.einsum("bdh,dh->db", closeness, weights[part]), -1)
            self._promise[part] = np.minimum(1, 3 * found.max(axis=1) / totals[part])
            row, bid = np.nonzero(found > bar)
            keys, scores = (
                np.append(keys, part[row] * size + bid),
                np.append(scores, found[row, bid]),
            )
            if len(keys) >= count:
                best = np.argpartition(-scores, count - 1)[:count]
                keys, scores, bar = keys[best], scores[best], scores[best].min()
        order = np.argsort(-scores, kind="stable")
        return keys[order] // size, keys[order] % size, scores[order] + 1e-300


def _closeness(shortfall: Floats) -> Floats:
    """The weight of a move that seems this much worse than the best."""
    near: Floats = np.square(1 + np.maximum(shortfall, 0) / float32(TOLERANCE))
    np.divide(RUNNER_UP, near, out=near)
    near[shortfall <= 1e-6] = 1
    return near
