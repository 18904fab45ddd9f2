"""Counterfactual regret minimisation (Zinkevich et al. 2007) on the restricted game.

Counterfactual values are kept as advantages over challenging. Whatever the tree leaves out is a
challenge, so it adds 0.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32, uint32

from dudo._arrays import Doubles, Floats, Indices
from dudo._engine.jit import inlined, kernel, subroutine
from dudo._engine.locks import Locked, entries_among
from dudo._engine.payoffs import (
    Batch,
    Scratch,
    batch_of,
    sum_histograms,
    value_raises,
    value_replies,
)
from dudo._engine.subgame import KernelArrays
from dudo._engine.sweep import DOWN, Sweep, visits_of
from dudo._engine.tasks import NO_TICKET, Tasks, take, take_next
from dudo._engine.tree import START, Tree, sequences

ZERO = float32(0)
TINY = float32(1e-18)  # smaller numbers are flushed, or they would decay into slow denormals


class Learner(NamedTuple):
    """What CFR keeps from one iteration to the next.

    The average is in float64, since a float32 sum drifts once its terms are a small part of it.
    """

    regret: Floats  # [sequence]
    strategy: Floats  # [sequence]: its probability now. The challenge has the rest
    average: Doubles  # [sequence]: its weight in the average strategy
    challenge_regret: Floats  # [infoset]
    challenge_average: Doubles  # [infoset]

    @classmethod
    def blank(cls, tree: Tree) -> Self:
        sequences, infosets = len(tree.hand), len(tree.decision)
        regret, strategy = np.zeros((2, sequences), float32)
        challenges = np.zeros(infosets, float32), np.zeros(infosets)
        return cls(regret, strategy, np.zeros(sequences), *challenges)

    @classmethod
    def uniform(cls, tree: Tree) -> Self:
        """Each move in the tree is as likely as the others, and nobody challenges before a bid."""
        learner, decision = cls.blank(tree), tree.parent[tree.node[tree.deals :]]
        moves = np.diff(tree.first_child)[decision] + (tree.bid[decision] > 0)
        learner.strategy[tree.deals :] = 1 / moves
        return learner


class Buffers(NamedTuple):
    """What lasts for a few iterations on one tree. Each is [sequence]."""

    reach: Floats  # the chance that its player holds the hand and makes its bids
    later: Floats  # what it gains from play after its bid, beyond that bid being challenged
    recent: Floats  # the weighted sum of its reach


class Rates(NamedTuple):
    keep_positive: float32  # the share of a regret that is kept, by its sign
    keep_negative: float32
    prediction: float32  # the next strategy counts the newest regret this many more times


class Fading(NamedTuple):
    """What a step takes from the past, beside the update rule's own discounts.

    Large regrets keep a strategy steady while the opponent reacts to it. Where a hand seldom gets,
    nobody reacts, and they only hide what going there would gain. So they fade there.
    """

    kept: float  # the share of the average
    lost: float  # the share of the regrets, where the hand never gets
    seldom: float  # where it has this weight in the average, half as much is lost


@inlined
def _descend(
    tree: Tree, strategy: Floats, locked: Locked, buffers: Buffers, weight: float32, batch: Batch
) -> None:
    """Work out the reach of the opponent's replies, and add it to `recent` by `weight`."""
    reach, recent = buffers.reach, buffers.recent
    first = max(tree.first_sequence[batch.first_reply], tree.first_sequence[START + 1])
    end = tree.first_sequence[batch.end_reply]
    for sequence in range(first, end):
        reach[sequence] = reach[tree.previous[tree.infoset[sequence]]]
    for sequence in range(first, end):
        chance = reach[sequence] * strategy[sequence]
        chance = chance if chance > TINY else ZERO
        reach[sequence] = chance
        recent[sequence] += weight * chance
    for entry in entries_among(locked, first, end):
        sequence = locked.sequence[entry]
        given = reach[tree.previous[tree.infoset[sequence]]] * locked.given[entry]
        change = locked.share[entry] * (given - reach[sequence])
        reach[sequence] += change
        recent[sequence] += weight * change


@inlined
def discounted(regret: float32, rates: Rates) -> float32:
    regret *= rates.keep_positive if regret > 0 else rates.keep_negative
    return regret if abs(regret) > TINY else ZERO


@inlined
def regretted(regret: float32, instant: float32, rates: Rates) -> tuple[float32, float32]:
    """A move's next regret, given this iteration's, and its weight in the next strategy."""
    kept = discounted(regret + instant, rates)
    return kept, max(kept + rates.prediction * instant, ZERO)


@inlined
def _gather(by_infoset: Floats, infoset: Indices, offset: int, out: Floats) -> Floats:
    """Done apart from the arithmetic, which LLVM would not vectorise otherwise."""
    for i in range(len(infoset)):
        out[i] = by_infoset[uint32(infoset[i] - offset)]
    return out


@subroutine
def _update(
    tree: Tree,
    learner: Learner,
    locked: Locked,
    later: Floats,
    row: Floats,
    batch: Batch,
    scratch: Scratch,
) -> None:
    """Update the regrets and strategy of the batch's decisions, and `later` for its nodes."""
    first, end = tree.first_sequence[batch.first_raise], tree.first_sequence[batch.end_raise]
    rates = Rates(row[1], row[2], row[3])
    entries, first_raise = entries_among(locked, first, end), first
    infoset, strategy = tree.infoset[first:end], learner.strategy[first:end]
    regret, value, positive = learner.regret[first:end], scratch.raise_value, scratch.raise_regret
    offset, end = tree.first_infoset[batch.first_reply], tree.first_infoset[batch.end_reply]
    previous, challenge_regret = tree.previous[offset:end], learner.challenge_regret[offset:end]
    expected, total = scratch.infoset_value, scratch.infoset_regret

    expected[: len(previous)] = 0
    for i in range(len(infoset)):
        expected[uint32(infoset[i] - offset)] += strategy[i] * value[i]
    first, end = tree.first_sequence[batch.first_node], tree.first_sequence[batch.end_node]
    for i in range(end - first):
        later[first + uint32(i)] = scratch.node_value[i]
    for i in range(len(previous)):
        later[previous[i]] += expected[i]
    for entry in entries:
        place = locked.sequence[entry] - first_raise
        change = locked.share[entry] * (locked.given[entry] - strategy[place])
        later[tree.previous[infoset[place]]] += change * value[place]

    for i in range(len(previous)):
        challenge_regret[i], total[i] = regretted(challenge_regret[i], -expected[i], rates)
    gathered = _gather(expected, infoset, offset, scratch.gathered)
    for i in range(len(infoset)):
        regret[i], positive[i] = regretted(regret[i], value[i] - gathered[i], rates)
    for i in range(len(infoset)):
        total[uint32(infoset[i] - offset)] += positive[i]
    gathered = _gather(total, infoset, offset, scratch.gathered)
    for i in range(len(infoset)):  # with no positive regret, the strategy stays as it is
        matched = positive[i] / max(gathered[i], TINY)
        strategy[i] = matched + strategy[i] * float32(gathered[i] == 0)
    for entry in entries:
        locked.chosen[entry] += row[0] * learner.strategy[locked.sequence[entry]]
        locked.later[entry] += row[0] * later[locked.sequence[entry]]


@kernel
def iterate(
    arrays: KernelArrays,
    tree: Tree,
    learner: Learner,
    locked: Locked,
    buffers: Buffers,
    schedule: Floats,
    sweep: Sweep,
    tasks: Tasks,
    scratch: Scratch,
    prior: Floats,
    payoffs: Doubles,
) -> None:
    """Make the sweep once for each row of `schedule`: a weight, and then the `Rates`.

    Going down changes the opponent's `reach` and `recent`. Going up changes the player's `later`,
    regrets and strategy. At the deal it adds to `payoffs[player]`, by `prior[player, hand]`.
    """
    ticket = take(tasks)
    while ticket != NO_TICKET:
        row = schedule[ticket // len(sweep.spans)]
        for number in visits_of(sweep, ticket):
            visit = sweep.visits[number]
            batch = batch_of(tree, visit)
            if visit[1] == DOWN:
                _descend(tree, learner.strategy, locked, buffers, row[0], batch)
                continue
            replies = batch.first_reply, batch.end_reply
            opponent = 1 - batch.player
            sum_histograms(arrays, tree, opponent, buffers.reach, *replies, scratch.histogram)
            value_replies(arrays, tree, batch, scratch)
            value_raises(arrays, tree, batch, buffers.later, scratch)
            _update(tree, learner, locked, buffers.later, row, batch, scratch)
            if batch.first_node <= START:
                for deal in sequences(tree, batch.player):
                    chance = prior[batch.player, tree.hand[deal]]
                    payoffs[batch.player] += chance * buffers.later[deal]
        ticket = take_next(tasks)


@inlined
def _regret_kept(fading: Fading, weight: float) -> float32:
    return float32(1 - fading.lost * fading.seldom / (fading.seldom + weight + TINY))


@kernel
def extend_average(
    tree: Tree,
    learner: Learner,
    fading: Fading,
    recent: Floats,
    first: int,
    end: int,
    out: Floats,
    total: Doubles,
) -> None:
    """Apply `fading`, add `recent[sequence]` to the average, and put its probabilities in `out`.

    It covers the decisions from node `first` to before `end`, and the deals if play starts there.
    A hand with no weight gets the present strategy. `total[infoset]` is scratch.
    """
    average, challenge, kept = learner.average, learner.challenge_average, fading.kept
    for deal in range(tree.first_sequence[START + 1] if first == START else 0):
        average[deal] = kept * average[deal] + recent[deal]
    infosets = range(tree.first_infoset[first], tree.first_infoset[end])
    raises = range(
        tree.first_sequence[tree.first_child[first]], tree.first_sequence[tree.first_child[end]]
    )
    for infoset in infosets:
        challenge[infoset] = kept * challenge[infoset] + recent[tree.previous[infoset]]
        total[infoset] = 0
    for sequence in raises:
        weight = kept * average[sequence] + recent[sequence]
        average[sequence] = weight = weight if weight > TINY else 0
        challenge[tree.infoset[sequence]] -= recent[sequence]
        total[tree.infoset[sequence]] += weight
    for infoset in infosets:  # rounding can leave a challenge just below 0
        challenge[infoset] = challenge[infoset] if abs(challenge[infoset]) > TINY else 0
        total[infoset] += max(challenge[infoset], 0)
        learner.challenge_regret[infoset] *= _regret_kept(fading, total[infoset])
    for sequence in raises:
        whole = total[tree.infoset[sequence]]
        out[sequence] = average[sequence] / whole if whole > TINY else learner.strategy[sequence]
        learner.regret[sequence] *= _regret_kept(fading, whole)
