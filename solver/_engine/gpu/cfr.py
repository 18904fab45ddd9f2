"""The kernels of an iteration. Values are advantages over challenging, as in the CPU's `cfr`."""

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from dudo._arrays import Doubles, Floats, Indices
from dudo._engine.cfr import TINY, ZERO, Fading, Learner, Rates, extend_average, regretted
from dudo._engine.gpu.links import Links, moves_at, reach_of, sum_after
from dudo._engine.gpu.payoffs import gain_of
from dudo._engine.jit import inlined
from dudo._engine.tree import Tree


@inlined
def descend(
    item: int,
    sequences: NDArray[np.int64],
    before: Indices,
    dealt: Floats,
    strategy: Floats,
    row: Floats,
    reach: Floats,
    recent: Floats,
) -> None:
    """Work out the reach of one of `sequences`, and add it to `recent` by the schedule's `row`."""
    sequence = sequences[item]
    reach[sequence] = chance = reach_of(sequence, before, dealt, strategy)
    recent[sequence] += row[0] * chance


@inlined
def value_of(links: Links, gain: Floats, expected: Floats, sequence: int) -> float32:
    """Given what the hand may expect at each of its next information sets."""
    at_once = gain_of(gain, links.node[sequence], links.counts[sequence])
    return at_once + sum_after(links, expected, sequence)


@inlined
def update(
    infoset: int,
    links: Links,
    learner: Learner,
    gain: Floats,
    row: Floats,
    expected: Floats,
    scratch: Floats,
) -> None:
    """Update its regrets, its strategy and `expected[infoset]`, once the deeper levels are done."""
    rates, moves, mean = Rates(row[1], row[2], row[3]), moves_at(links, infoset), ZERO
    for move in moves:
        sequence = links.moves[move]
        scratch[sequence] = value = value_of(links, gain, expected, sequence)
        mean += learner.strategy[sequence] * value
    expected[infoset] = mean

    regret, challenge_regret = learner.regret, learner.challenge_regret
    challenge_regret[infoset], total = regretted(challenge_regret[infoset], -mean, rates)
    for move in moves:
        sequence = links.moves[move]
        instant = scratch[sequence] - mean
        regret[sequence], scratch[sequence] = regretted(regret[sequence], instant, rates)
        total += scratch[sequence]
    if total > 0:
        for move in moves:
            sequence = links.moves[move]
            learner.strategy[sequence] = scratch[sequence] / max(total, TINY)


@inlined
def add_value(deal: int, links: Links, gain: Floats, expected: Floats, earned: Doubles) -> None:
    earned[deal] += value_of(links, gain, expected, deal)


@inlined
def average_at(
    decision: int,
    tree: Tree,
    learner: Learner,
    fading: Fading,
    recent: Floats,
    out: Floats,
    total: Doubles,
) -> None:
    extend_average(tree, learner, fading, recent, decision, decision + 1, out, total)
