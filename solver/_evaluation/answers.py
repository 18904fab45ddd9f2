"""What a search has learnt of an agent, as an agent that can be kept and copied."""

import numpy as np

from dudo._agents.agent import Agent
from dudo._agents.turns import History, histories
from dudo._arrays import Doubles, Integers, Mask
from dudo._evaluation.response_tree import ResponseTree
from dudo.games._internal import DUDO

KEPT = 2_000_000  # probabilities


class Answers(Agent):
    """One seat. Where it was asked, a hand that cannot get there challenges.

    Elsewhere every probability is 0, so that a walk leaves what follows open.
    """

    def __init__(self, tree: ResponseTree, wanted: Mask) -> None:
        """It keeps the earliest of the `wanted[question]`."""
        super().__init__(tree.round)
        starts = np.searchsorted(tree.question[: tree.decisions], np.arange(tree.questions + 1))
        wanted = wanted & (tree.unknown[: tree.questions] == 0)
        wanted[0] &= not tree.seat
        questions = np.flatnonzero(wanted)
        sizes = np.cumsum(1 + np.diff(starts)[questions]) * tree.range.shape[1]
        questions = questions[sizes <= KEPT]

        self._raises: dict[History, tuple[Integers, Doubles]] = {}
        for question, bids in zip(questions, histories(tree.asked(questions)), strict=True):
            before = tree.range[tree.decision[question]] if bids else tree.showdowns.own_prior
            raises = slice(starts[question], starts[question + 1])
            after = tree.share[raises, None] * tree.range[raises]
            self._raises[bids] = tree.last[raises].copy(), after / np.where(before, before, 1)

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        table = np.zeros((len(self.round.moves), len(wanted)))
        if bids in self._raises:
            raises, table[raises] = self._raises[bids]
            challenging = 1 - table.sum(axis=0)
            table[DUDO] = np.where(challenging > 1e-12, challenging, 0)
        return table
