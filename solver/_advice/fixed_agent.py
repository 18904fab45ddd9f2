"""An agent as the search's fixed opponent, which is asked only where the search needs it.

Where the agent has not been asked yet it has no sequences, and so is taken to challenge.
"""

from dataclasses import replace

import numpy as np
from numpy import float32, uint32

from dudo._arrays import BLOCK, Doubles, Floats, Integers, RoundArrays
from dudo._engine.cfr import Learner
from dudo._engine.growth import PROPOSAL
from dudo._engine.rebuild import Merge, rebuild
from dudo._engine.subgame import Subgame
from dudo._engine.tree import START, Tree
from dudo._evaluation.response_tree import ResponseTree
from dudo.games._internal import DUDO

ROWS = 2**16  # of histograms, since the tree keeps a hand in 16 bits
UNTRIED = 0.1  # a bid that the leaner never makes counts as this share of its getting there
NEARNESS = 0.85  # and as this much less for each bid that it skips
ROOM = 5000  # for decisions. Past that, they wait for the tree to grow
ABSENT = -1


class FixedAgent:
    """It sometimes takes the place of one of `free`'s players, and the other leans on its habits.

    Questions and decisions are those of `ResponseTree`, with that other, the leaner, responding.
    """

    def __init__(
        self, asked: ResponseTree, free: Subgame, weight: float, negligible: float
    ) -> None:
        """`asked` starts at the same position as `free`, and has asked nothing more.

        A position that comes up in less than a `negligible` share of rounds gets no question.
        """
        self.asked, self.weight, self._negligible = asked, weight, negligible
        self.player, self.hand = (asked.seat - free.mover) % 2, asked.range.shape[1]
        self._leaner = leaner = 1 - self.player
        abstraction = free.abstraction
        self._floor = abstraction.later_floors[leaner]
        free = replace(free, arrays=_with_spare_hand(free.arrays))
        room, size = min(len(asked.last), ROWS), len(free.arrays.face)
        self.histogram, self._width = free.hand_histograms(room), free.prior.shape[1]
        self.present = np.ones(self._width, float32)
        self.game = replace(free, fixed=self)

        self._mass = np.zeros(room)  # [decision]: the chance that the agent makes its bids
        self._gain = np.zeros((room, asked.settled.shape[1]), float32)  # [question, hand]
        self._question, self._decision = np.full((2, room, size), ABSENT, np.int32)  # [parent, bid]
        self._note_answers(0, 0, self._floor if leaner else abstraction.first_floor)
        self._planted = 1
        if leaner:  # merged openings are ones that the agent hardly makes, and are left out
            self._planted = int(
                np.count_nonzero(asked.last[: asked.decisions] < abstraction.first_floor)
            )
            self._decision[0, : abstraction.first_floor] = ABSENT
            asked.open[: self._planted] = False

    def _note_answers(self, first_question: int, first_decision: int, floor: int) -> None:
        """Take in the questions and decisions from these on. `floor` is the leaner's there."""
        asked = self.asked
        questions = slice(first_question, asked.questions)
        new = slice(first_decision, asked.decisions)
        above, owner = asked.decision[questions], asked.question[new] - first_question
        mass = self._mass[above] if first_question else np.ones(1)
        self._mass[new] = mass[owner] * asked.share[new]
        self._decision[asked.question[new], asked.last[new]] = range(new.start, new.stop)
        asked.open[new, :floor] = False
        rows = self.histogram[self.player]
        rows[self._width :][new] = self._mass[new, None] * (asked.range[new] @ rows[: self.hand])
        # What a hand gains by the question's bid, if it challenges next, over challenging now.
        gain = asked.settled[questions].copy()
        (owners, starts) = np.unique(owner, return_index=True)
        gain[owners] += np.add.reduceat(asked.share[new, None] * asked.challenges(new), starts)
        if first_question:
            gain -= asked.challenges(above)
        self._gain[questions] = mass[:, None] * gain

    def _places(self, tree: Tree) -> tuple[Integers, Integers]:
        """[node]: its question if the leaner made its bid, and its decision if the opponent did."""
        places = np.full((2, len(tree.bid)), ABSENT)
        questions, decisions = places
        questions[self._leaner], decisions[1 - self._leaner] = 0, 0 if not self._leaner else ABSENT
        first, kind = START + 1, self._leaner
        while first < len(tree.bid):
            level = slice(first, int(tree.first_child[first]))
            parents = places[1 - kind, tree.parent[level]]
            children = (self._question, self._decision)[kind][parents, tree.bid[level]]
            places[kind, level] = np.where(parents == ABSENT, ABSENT, children)
            first, kind = level.stop, 1 - kind
        return questions, decisions

    def sequences(self, tree: Tree) -> tuple[Integers, Integers]:
        """Its sequences, with its deal first, and the row of `histogram` for each."""
        _, decisions = self._places(tree)
        decisions[1 - self._leaner] = 0
        found = np.flatnonzero(tree.hand == self.hand)
        found = found[decisions[tree.node[found]] != ABSENT]  # the leaner may have such a hand too
        return found, self._width + decisions[tree.node[found]]

    def review(self, tree: Tree, reach: Floats, exploring: bool) -> float:
        """Ask some questions, where the leaner goes most by its `reach[sequence]`, or might go.

        Returns a cautious estimate of its chance against the agent.
        """
        questions, decisions = self._places(tree)
        flow, above = np.bincount(tree.node, reach, len(tree.bid)), decisions[tree.parent]
        played = np.flatnonzero(questions[tree.node] != ABSENT)
        gains = self._gain[questions[tree.node[played]], tree.hand[played]]
        chance = (1 + float(reach[played].astype(float) @ gains)) / 2

        known = np.flatnonzero(questions != ABSENT)
        new = np.flatnonzero((questions == ABSENT) & (above != ABSENT))
        new = new[new > START]
        unasked = above[new], tree.bid[new], flow[new]
        asking = np.bincount(questions[known], flow[known], self.asked.questions).astype(float)
        choices = [unasked, self._untried(asking)] if exploring else [unasked]
        where, bids, flows = map(np.concatenate, zip(*choices, strict=True))
        shares = self._mass[where] * flows
        crowded = self.asked.decisions > ROOM + len(tree.hand) / 10
        most = 2 if crowded else 16 + self.asked.questions // 10
        picks = np.argsort(-shares, kind="stable")[:most]
        picks = picks[shares[picks] >= self._negligible]
        self.ask(where[picks], bids[picks], self._negligible / shares[picks] / 10)
        return chance - float(shares[: len(new)].sum()) / 2

    def _untried(self, flow: Doubles) -> tuple[Integers, Integers, Doubles]:
        """The lowest open bid of each decision, with how much of the leaner's reach it counts as.

        Without these, a bluff that would pass is taken to be challenged, and is never tried.
        """
        asked = self.asked

        def interest(decisions: Integers, bids: Integers) -> Doubles:
            skipped = bids - np.maximum(asked.last[decisions], self._floor - 1) - 1
            found: Doubles = flow[asked.question[decisions]] * UNTRIED * NEARNESS**skipped
            return found

        for _, questions in asked.by_bid():
            least = interest(asked.decision[questions], asked.bid[questions])
            flow[questions] = np.maximum(flow[questions], least)
        bids = asked.open[: asked.decisions].argmax(axis=1)
        decisions = np.flatnonzero(bids != DUDO)
        return decisions, bids[decisions], interest(decisions, bids[decisions])

    def ask(self, decisions: Integers, bids: Integers, least: Doubles) -> None:
        """As `ResponseTree.ask`, for those of the questions that are open and that fit."""
        asked, size = self.asked, len(self.game.kernel_arrays.face)
        fitting = (ROWS - self._width - max(asked.decisions, asked.questions)) // size
        picks = np.sort(np.unique(decisions * size + bids, return_index=True)[1])
        picks = picks[asked.open[decisions[picks], bids[picks]]][:fitting]
        first_question, first_decision = asked.questions, asked.decisions
        asked.ask(decisions[picks], bids[picks], least[picks])
        new = slice(first_question, asked.questions)
        self._question[asked.decision[new], asked.bid[new]] = range(new.start, new.stop)
        self._note_answers(first_question, first_decision, self._floor)

    def plant(self, tree: Tree, learner: Learner) -> tuple[Tree, Learner]:
        """Give each new decision a node, and the agent a sequence there."""
        asked, new = self.asked, np.arange(self._planted, self.asked.decisions)
        if not len(new):
            return tree, learner
        self._planted = asked.decisions
        by_question, by_decision = self._nodes(tree)
        lacking = np.unique(asked.question[new])
        lacking = lacking[by_question[lacking] == ABSENT]
        tree = self._with_nodes(tree, by_decision[asked.decision[lacking]], asked.bid[lacking])

        by_question, by_decision = self._nodes(tree)
        sequences, _ = self.sequences(tree)
        proposals = np.zeros(len(new), PROPOSAL)
        proposals["decision"] = nodes = by_question[asked.question[new]]
        proposals["previous"] = sequences[np.searchsorted(tree.node[sequences], tree.parent[nodes])]
        proposals["node"] = by_decision[new].clip(0)
        proposals["hand"], proposals["bid"] = self.hand, asked.last[new]
        kept = np.ones(len(tree.hand) + len(new), np.bool_)
        return rebuild(self.game, tree, learner, proposals, kept)

    def _nodes(self, tree: Tree) -> tuple[Integers, Integers]:
        """The node of each question, and that of each decision."""
        # The last column takes the nodes that are neither.
        nodes = np.full((2, max(self.asked.questions, self.asked.decisions) + 1), ABSENT)
        for row, places in zip(nodes, self._places(tree), strict=True):
            row[places] = np.arange(len(places))
        return nodes[0], nodes[1]

    def _with_nodes(self, tree: Tree, parents: Integers, bids: Integers) -> Tree:
        """The tree with these further nodes, which no hand plays."""
        keys = np.sort(parents << 8 | bids)
        following = np.searchsorted(tree.parent.astype(np.int64) << 8 | tree.bid, keys)
        nodes = Merge.of(np.ones(len(tree.bid), np.bool_), following.astype(uint32))
        return Tree.of(
            self.game,
            nodes.column(tree.bid, keys & 255),
            nodes.column(tree.parent, nodes.old[keys >> 8], nodes),
            nodes.old[tree.node],
            tree.hand,
            tree.infoset,
            nodes.old[tree.decision],
            tree.previous,
        )


def _with_spare_hand(arrays: RoundArrays) -> RoundArrays:
    """Hands are padded to whole vectors, which may leave no room for the agent's."""
    if not arrays.prior[:, -1].any():
        return arrays
    return arrays._replace(
        counts=np.pad(arrays.counts, [(0, 0), (0, 0), (0, BLOCK)]),
        packed_counts=np.pad(arrays.packed_counts, [(0, 0), (0, BLOCK)]),
        prior=np.pad(arrays.prior, [(0, 0), (0, BLOCK)]),
    )
