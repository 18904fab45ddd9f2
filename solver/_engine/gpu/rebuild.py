"""The next tree, as the CPU's `rebuild` makes it, but by sorting: a card cannot merge in turn."""

from typing import Any

import cupy as cp
import numpy as np
from numpy.typing import NDArray

from dudo._arrays import WIDTH, Indices, Mask
from dudo._engine.cfr import Learner
from dudo._engine.gpu.card import Launch
from dudo._engine.gpu.links import starts, unbroken
from dudo._engine.gpu.response import Proposals
from dudo._engine.jit import inlined
from dudo._engine.tree import START, STORED, Tree


@inlined
def _mark_path(node: int, parent: Indices, deciding: Mask, on_path: Mask) -> None:
    """Items may write to one place, but all write the same."""
    if deciding[node]:
        while node > START:
            on_path[node] = True
            node = parent[node]


def rebuild(tree: Tree, learner: Learner, new: Proposals, kept: Mask) -> tuple[Tree, Learner]:
    """Keep the sequences, and then the proposals, that `kept` marks and that can still be reached.

    A node's sequences come out in the order of hands, so neighbouring threads read side by side.
    """
    before = cp.concatenate([tree.previous[tree.infoset], new.previous])
    source = cp.flatnonzero(unbroken(before, tree.deals, kept))

    def column(old: NDArray[Any], added: NDArray[Any] | None = None) -> Any:
        added = cp.zeros(len(new.hand), old.dtype) if added is None else added
        return cp.concatenate([old, added.astype(old.dtype)])[source]

    # A node's key is its old parent and its bid, so sorting lays the nodes out level by level.
    old_key = _joined(tree.parent, tree.bid, 8)
    old_key[START] = START
    key = column(old_key[tree.node], _joined(new.decision, new.bid, 8))
    node_keys = cp.unique(cp.concatenate([key, old_key[_paths_to(tree, key >> 8)]]))
    parent = cp.searchsorted(node_keys, old_key[node_keys >> 8])
    bid = node_keys & 255
    bid[START] = tree.bid[START]

    order = cp.argsort(_joined(key, column(tree.hand, new.hand), 16))
    source, node = source[order], cp.searchsorted(node_keys, key[order])
    hand, number = column(tree.hand, new.hand), cp.zeros(len(kept), np.uint32)
    number[source] = cp.arange(len(source), dtype=np.uint32)

    infoset_key = _joined(parent[node], hand, 16)
    infoset_key[: tree.deals] = 0
    _, one_move, infoset = cp.unique(infoset_key, return_index=True, return_inverse=True)
    decision, previous = parent[node[one_move]], number[before[source[one_move]]]
    old_infoset = column(tree.infoset, new.infoset)[one_move]
    average = column(learner.average)
    challenged = average[previous]  # by a hand that gets its first raise at a decision
    challenged[0] = 0
    learnt = Learner(
        column(learner.regret),
        column(learner.strategy, new.infoset == 0),
        average,
        learner.challenge_regret[old_infoset],
        cp.where(old_infoset > 0, learner.challenge_average[old_infoset], challenged),
    )
    counts = column(tree.counts[: len(tree.hand)], new.counts)
    return _tree_of([bid, parent, node, hand, infoset, decision, previous], counts), learnt


def _joined(high: NDArray[Any], low: NDArray[Any], bits: int) -> NDArray[np.int64]:
    key: NDArray[np.int64] = high.astype(np.int64) << bits | low
    return key


def _paths_to(tree: Tree, decisions: NDArray[np.int64]) -> Mask:
    """[node]: whether it is one of the decisions or leads to one, the deals aside."""
    deciding, on_path = (cp.zeros(len(tree.bid), np.bool_) for _ in range(2))
    deciding[decisions] = True
    Launch(_mark_path, tree.parent, deciding, on_path).over(range(len(on_path)))
    mask: Mask = on_path
    return mask


def _tree_of(columns: list[NDArray[Any]], counts: Indices) -> Tree:
    stored = {name: each.astype(STORED[name]) for name, each in zip(STORED, columns, strict=True)}
    firsts = [starts(stored[name], len(stored["bid"])) for name in ("parent", "node", "decision")]
    firsts[0][0] = START
    padded = cp.concatenate([counts, cp.zeros(WIDTH, counts.dtype)])
    return Tree._make([*stored.values(), *firsts, padded])
