"""The next tree: the present one with some sequences dropped and others added.

Each of the tree's three tables is sorted, so its new rows are merged in, and the columns that point
to it are renumbered.
"""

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

    def column(self, old: NDArray[Any], added: Any, target: "Merge | None" = None) -> NDArray[Any]:
        """If the column points to the table `target`, `added` has the new numbers already."""
        if target:
            new = np.empty(len(self.source), np.uint32)
            _renumber(old, self.source, target.old, new)
        else:
            new = old.take(self.source, mode="clip")
        new[self.added] = added
        return new


class Merges(NamedTuple):
    """One for each of a tree's tables."""

    nodes: Merge
    sequences: Merge
    infosets: Merge

    def apply(
        self, game: AnySubgame, tree: Tree, learner: Learner, threads: Threads, **added: Any
    ) -> tuple[Tree, Learner]:
        """`added` has the added rows of any column, by its name. An empty column stays empty."""
        nodes, sequences, infosets = self
        tables = {  # that of each column, and the one that it points to
            "bid": (nodes, None),
            "parent": (nodes, nodes),
            "node": (sequences, nodes),
            "hand": (sequences, None),
            "infoset": (sequences, infosets),
            "decision": (infosets, nodes),
            "previous": (infosets, sequences),
            "regret": (sequences, None),
            "strategy": (sequences, None),
            "average": (sequences, None),
            "challenge_regret": (infosets, None),
            "challenge_average": (infosets, None),
        }

        def column(name: str) -> NDArray[Any]:
            old: NDArray[Any] = getattr(tree if name in STORED else learner, name)
            table, target = tables[name]
            return table.column(old, added.get(name, 0), target) if len(old) else old

        columns = threads.share(column, [*STORED, *Learner._fields])
        stored, learnt = columns[: len(STORED)], columns[len(STORED) :]
        return Tree.of(game, *stored, threads=threads), Learner(*learnt)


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
def _drop_unreached(tree: Tree, proposals: Proposals, kept: Mask) -> None:
    """Clear `kept` where the hand no longer gets there. It covers the proposals too."""
    for sequence in range(tree.first_sequence[START + 1], len(tree.hand)):
        kept[sequence] &= kept[tree.previous[tree.infoset[sequence]]]
    for number, new in enumerate(proposals):
        kept[len(tree.hand) + number] &= kept[new["previous"]]


@kernel
def _mark_owners(owner: Indices, marked: Mask, owners: Mask) -> None:
    """Mark the owner of each row that is `marked`. It goes backwards, so marks can climb a tree."""
    row = np.uint32(len(owner))
    while row:
        row = np.uint32(row - 1)
        owners[owner[row]] |= marked[row]


@kernel
def _find_following(tree: Tree, proposals: Proposals, following: Indices) -> None:
    """For each proposal, the first node that lies after its bid."""
    for number, new in enumerate(proposals):
        node, end = tree.first_child[new["decision"]], tree.first_child[new["decision"] + 1]
        while node < end and tree.bid[node] <= new["bid"]:
            node = np.uint32(node + 1)
        following[number] = node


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
    _drop_unreached(tree, proposals, kept)

    taken = np.flatnonzero(kept[size:])
    keys = (proposals["decision"].astype(np.int64) << 8 | proposals["bid"])[taken]
    # Sorting keys that end in their place is stable, and several times as fast as `argsort`.
    shift = len(proposals).bit_length()
    keys = np.sort(keys << shift | taken)
    keys, taken = keys >> shift, keys & (1 << shift) - 1
    new = proposals.take(taken)
    following = np.empty(len(new), np.uint32)
    _find_following(tree, new, following)
    new_node, new_infoset = new["node"] == 0, new["infoset"] == 0
    founds_node = new_node.copy()
    founds_node[1:] &= keys[1:] != keys[:-1]

    def merge_nodes() -> Merge:
        used = np.zeros(len(tree.bid), bool)
        used[: START + 1] = used[new["node"]] = used[new["decision"]] = True
        _mark_owners(tree.node, kept, used)
        _mark_owners(tree.parent, used, used)
        return Merge.of(used, following[founds_node])

    def merge_infosets() -> Merge:
        used = np.zeros(len(tree.decision), bool)
        used[new["infoset"]] = True
        _mark_owners(tree.infoset, kept, used)
        return Merge.of(used, tree.first_infoset[new["decision"][new_infoset]])

    def merge_sequences() -> Merge:
        return Merge.of(kept[:size], tree.first_sequence[following])

    nodes, infosets, sequences = threads.share(call, [merge_nodes, merge_infosets, merge_sequences])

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
    return Merges(nodes, sequences, infosets).apply(
        game,
        tree,
        learner,
        threads,
        bid=new["bid"][founds_node],
        parent=decision[founds_node],
        node=node,
        hand=new["hand"],
        infoset=infoset,
        decision=decision[new_infoset],
        previous=numbers[previous],
        strategy=new_infoset,
        challenge_average=learner.average.take(previous, mode="clip") * (previous < size),
    )
