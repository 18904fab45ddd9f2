"""The next tree: the present one with some sequences dropped and others added.

Each of the tree's three tables is sorted, so its new rows are merged in, and the columns that point
to it are renumbered.
"""

from functools import partial
from operator import call
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Indices, Mask
from dudo._engine.cfr import Learner
from dudo._engine.growth import Proposals
from dudo._engine.jit import kernel
from dudo._engine.subgame import AnySubgame
from dudo._engine.threads import ONE_THREAD, Threads
from dudo._engine.tree import START, STORED, Tree

NO_ROWS = np.empty(0, np.uint32)


class Merge(NamedTuple):
    """How the old rows of a table and its added rows make the new table."""

    source: NDArray[np.intp]  # [new row]: the old row, or 0 for an added one
    old: Indices  # [old row]: its new number, if it is kept
    added: Indices  # [added row]: its new number

    @classmethod
    def of(cls, kept: Mask, before: Indices = NO_ROWS) -> Self:
        """Each added row goes in just `before` that old row."""
        source = np.empty(len(kept) + len(before) + 1, np.intp)
        old, added = np.empty(len(kept), np.uint32), np.empty(len(before), np.uint32)
        size = _merge(kept, before, np.argsort(before, kind="stable"), source, old, added)
        return cls(source[:size], old, added)

    def column(self, old: NDArray[Any], added: Any = 0) -> NDArray[Any]:
        new = old.take(self.source, mode="clip")
        new[self.added] = added
        return new

    def pointers(self, old: Indices, target: "Merge", added: Indices = NO_ROWS) -> Indices:
        """A column that points to the table `target`. `added` has the new numbers already."""
        new = np.empty(len(self.source), np.uint32)
        _renumber(old, self.source, target.old, new)
        new[self.added] = added
        return new


@kernel
def _merge(
    kept: Mask,
    before: Indices,
    order: NDArray[np.intp],
    source: NDArray[np.intp],
    old: Indices,
    added: Indices,
) -> int:
    """Fill the arrays of a `Merge`, taking the added rows in `order`. Returns the new size."""
    size, first = np.uint32(0), np.uint32(0)
    for step in range(len(order) + 1):
        end = before[order[step]] if step < len(order) else np.uint32(len(kept))
        for row in range(first, end):
            source[size], old[row] = row, size
            size = np.uint32(size + kept[row])
        if step < len(order):
            source[size], added[order[step]] = 0, size
            size, first = np.uint32(size + 1), end
    return int(size)


@kernel
def _renumber(pointers: Indices, source: NDArray[np.intp], numbers: Indices, out: Indices) -> None:
    for row in range(len(out)):
        out[row] = numbers[pointers[np.uintp(source[row])]]


@kernel
def _mark_kept(tree: Tree, proposals: Proposals, kept: Mask, infosets: Mask, nodes: Mask) -> None:
    """Clear `kept` where the hand no longer gets there, and set the masks of what is then in use.

    `kept` covers the sequences, and then the proposals. The other masks start clear.
    """
    for sequence in range(tree.first_sequence[START + 1], len(tree.hand)):
        infoset = tree.infoset[sequence]
        kept[sequence] = used = kept[sequence] & kept[tree.previous[infoset]]
        infosets[infoset] |= used
        nodes[tree.node[sequence]] |= used
    for number, new in enumerate(proposals):
        kept[len(tree.hand) + number] &= kept[new["previous"]]
        if kept[len(tree.hand) + number]:
            infosets[new["infoset"]] = nodes[new["node"]] = nodes[new["decision"]] = True
    for node in range(len(nodes) - 1, START, -1):
        nodes[tree.parent[node]] |= nodes[node]
    infosets[0] = nodes[0] = nodes[START] = True


def rebuild(
    game: AnySubgame,
    tree: Tree,
    learner: Learner,
    proposals: Proposals,
    kept: Mask,
    threads: Threads = ONE_THREAD,
) -> tuple[Tree, Learner]:
    """Keep the sequences, and then the proposals, that `kept` marks and that can still be reached.

    A hand that gets its first raise at a decision has challenged there until now, and the average
    must say so. That raise is played from now on. Others start unplayed.
    """
    size = len(tree.hand)
    kept[: tree.deals] = True
    kept_infosets, kept_nodes = np.zeros(len(tree.decision), bool), np.zeros(len(tree.bid), bool)
    _mark_kept(tree, proposals, kept, kept_infosets, kept_nodes)

    taken = np.flatnonzero(kept[size:])
    keys = proposals["decision"].astype(np.int64) << 8 | proposals["bid"]
    # Sorting keys that end in their place is stable, and several times as fast as `argsort`.
    keys, taken = np.divmod(np.sort(keys[taken] * len(proposals) + taken), max(len(proposals), 1))
    new = proposals.take(taken)
    following = np.searchsorted(tree.parent.astype(np.int64) << 8 | tree.bid, keys, "right")
    following = np.maximum(following, START + 1).astype(np.uint32)

    new_node, new_infoset = new["node"] == 0, new["infoset"] == 0
    founds_node = new_node.copy()
    founds_node[1:] &= keys[1:] != keys[:-1]
    sequences, infosets, nodes = threads.share(
        lambda rows: Merge.of(*rows),
        [
            (kept[:size], tree.first_sequence[following]),
            (kept_infosets, tree.first_infoset[new["decision"][new_infoset]]),
            (kept_nodes, following[founds_node]),
        ],
    )

    decision, node, infoset = (
        nodes.old[new["decision"]],
        nodes.old[new["node"]],
        infosets.old[new["infoset"]],
    )
    node[new_node] = nodes.added[np.cumsum(founds_node)[new_node] - 1]
    infoset[new_infoset] = infosets.added
    numbers = np.concatenate([sequences.old, np.empty(len(proposals), np.uint32)])
    numbers[size + taken] = sequences.added
    previous = new["previous"][new_infoset]
    challenged = learner.average.take(previous, mode="clip") * (previous < size)
    columns = threads.share(
        call,
        [
            partial(nodes.column, tree.bid, new["bid"][founds_node]),
            partial(nodes.pointers, tree.parent, nodes, decision[founds_node]),
            partial(sequences.pointers, tree.node, nodes, node),
            partial(sequences.column, tree.hand, new["hand"]),
            partial(sequences.pointers, tree.infoset, infosets, infoset),
            partial(infosets.pointers, tree.decision, nodes, decision[new_infoset]),
            partial(infosets.pointers, tree.previous, sequences, numbers[previous]),
            partial(sequences.column, learner.regret),
            partial(sequences.column, learner.strategy, new_infoset),
            partial(sequences.column, learner.average),
            partial(infosets.column, learner.challenge_regret),
            partial(infosets.column, learner.challenge_average, challenged),
        ],
    )
    return Tree.of(game, *columns[: len(STORED)], threads=threads), Learner(*columns[len(STORED) :])
