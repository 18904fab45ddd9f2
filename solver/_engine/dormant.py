"""Iterating only the part of a tree where both players can get.

A node with no sequences is a bid that its bidder has given up. The other player's answers below it
must stay, since they are the reason. But no regret changes there, so they are *dormant*. Late in a
long solve that is most of the tree.
"""

from functools import partial
from operator import call
from typing import NamedTuple, Self

import numpy as np

from dudo._arrays import WIDTH, Floats, Mask
from dudo._engine.cfr import TINY, Learner
from dudo._engine.jit import kernel
from dudo._engine.rebuild import Merge, Merges
from dudo._engine.subgame import Subgame
from dudo._engine.threads import Threads
from dudo._engine.tree import START, Tree

COPYING = 2  # what taking the part and putting it back costs, in iterations of the whole tree,
CALLS = 8000  # and beside that, in those of one node


class Awake(NamedTuple):
    """A copy of a tree without what is dormant."""

    tree: Tree
    learner: Learner  # with no average
    nodes: Mask  # [node of the whole tree]: whether it is here
    sequences: Merge
    infosets: Merge

    @classmethod
    def of(
        cls, game: Subgame, whole: Tree, learner: Learner, iterations: int, threads: Threads
    ) -> Self | None:
        """None if it would not pay for so few `iterations`."""
        awake = np.empty(len(whole.bid), bool)
        if _mark_awake(whole, awake) * iterations < COPYING * len(awake) + CALLS:
            return None
        sequences, infosets, nodes = threads.share(
            lambda owner: Merge.of(awake if owner is None else awake.take(owner)),
            [whole.node, whole.decision, None],
        )
        present = learner._replace(average=np.empty(0), challenge_average=np.empty(0))
        part = Merges(nodes, sequences, infosets).apply(game, whole, present, threads)
        return cls(*part, awake, sequences, infosets)

    def put_back(self, whole: Tree, learner: Learner, recent: Floats, threads: Threads) -> Floats:
        """Give `learner` what the part has learnt, and return `recent` for the whole tree."""
        everywhere = np.empty(len(whole.hand) + WIDTH, np.float32)
        threads.share(
            call,
            [
                partial(_spread, whole, learner, self.nodes, recent, everywhere),
                partial(learner.regret.put, self.sequences.source, self.learner.regret),
                partial(learner.strategy.put, self.sequences.source, self.learner.strategy),
                partial(
                    learner.challenge_regret.put,
                    self.infosets.source,
                    self.learner.challenge_regret,
                ),
            ],
        )
        return everywhere


@kernel
def _mark_awake(tree: Tree, awake: Mask) -> int:
    """Fill `awake[node]`, and return how many nodes are dormant."""
    dormant = 0
    awake[0] = True
    for node in range(START, len(awake)):
        made = tree.first_sequence[node] < tree.first_sequence[node + 1]
        awake[node] = made & awake[tree.parent[node]]
        dormant += not awake[node]
    return dormant


@kernel
def _spread(tree: Tree, learner: Learner, awake: Mask, recent: Floats, out: Floats) -> None:
    """Fill `out[sequence]` from the `recent` of those that are awake.

    The dormant play their average, which a best response has tried and found sound. Their latest
    strategy would have no more regret, but is far easier to exploit.
    """
    taken = 0
    for sequence in range(len(tree.hand)):
        if awake[tree.node[sequence]]:
            out[sequence] = recent[taken]
            taken += 1
        else:
            previous = tree.previous[tree.infoset[sequence]]
            share = learner.average[sequence] / (learner.average[previous] + TINY)
            out[sequence] = out[previous] * min(share, 1)
