"""One player's walk over the tree, depth first, with what each way of ending the round pays them.

Hands are independent, so all that matters of another player is a histogram of their reach, by face
and count. A showdown is the convolution of those histograms. Each node has two of them. The
row with its own number is for the hands that make its move. Its `rest_row` is for those that make
no move in the tree: after a bid they challenge, and beside a calza out of turn they pass.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32, uint32
from numpy.typing import NDArray

from dudo._arrays import WIDTH, Floats, Indices
from dudo._engine.jit import inlined
from dudo._engine.simd import Vector, load, splat, store
from dudo._engine.subgame import COUNTS, TOTAL, aligned_empty, aligned_zeros
from dudo._engine.table.arrays import CALZA, CHALLENGE, EXACT
from dudo._engine.table.subgame import TableKernelArrays
from dudo._engine.tree import START, Tree, has_children
from dudo.games._internal import MAX_DICE

NEGLIGIBLE = float32(1e-8)  # the walk skips what the others reach less often than this
NOBODY = -1

STEP = np.dtype(
    [
        ("node", np.int64),
        ("mover", np.int64),  # the player in turn, or `NOBODY` after a calza
        ("face", np.int64),  # of the last bid
        ("child", np.int64),  # the next to visit
        ("end", np.int64),  # of the children that are the mover's. Calzas out of turn follow
        ("asked", np.int64),  # k, if the player has a choice here as the k-th who is asked, or 0
        ("calza", np.int64),  # the node of that calza, or 0
    ]
)
BEFORE, CALLING, AFTER = range(3)


class Walk(NamedTuple):
    histogram: Floats  # [row, entry]. The last rows are the players' deals
    path: NDArray[np.void]  # [depth]: a `STEP`
    rows: Indices  # [depth, player]: their row of `histogram`
    # By how many the player holds of the last bid's face: what the endings at a node pay `BEFORE`
    # the player's choice, what `CALLING` calza out of turn pays, and what those `AFTER` it pay.
    paid: Floats  # [depth, 3, count]
    by_total: Floats  # scratch for a convolution

    @classmethod
    def room_for(cls, game: TableKernelArrays, tree: Tree) -> Self:
        depths, players = len(game.turn), len(game.dice)
        return cls(
            aligned_empty(2 * len(tree.bid) + players, game.histogram.shape[1]),
            np.zeros(depths, STEP),
            np.zeros((depths, players), uint32),
            aligned_zeros(depths, 3, WIDTH),
            aligned_zeros(EXACT + 3 * WIDTH),
        )


@inlined
def rest_row(tree: Tree, node: int) -> int:
    return len(tree.bid) + node


@inlined
def deal_row(tree: Tree, player: int) -> int:
    return 2 * len(tree.bid) + player


@inlined
def end_of_turn(game: TableKernelArrays, tree: Tree, node: int) -> int:
    """Where the children of the player in turn end, and the calzas out of turn begin."""
    end = np.int64(tree.first_child[node + 1])
    while end > tree.first_child[node] and tree.bid[end - 1] > game.calza:
        end -= 1
    return int(end)


@inlined
def others_reach(walk: Walk, player: int, depth: int) -> float32:
    reach = float32(1)
    for other in range(walk.rows.shape[1]):
        if other != player:
            reach *= walk.histogram[walk.rows[depth, other], TOTAL]
    return reach


@inlined
def showdown(
    game: TableKernelArrays, walk: Walk, player: int, depth: int, bidder: int, bid: int, ending: int
) -> Vector:
    """What the ending pays `player`, by how many of the bid's face they hold.

    It is summed over the others' hands, as they are weighted at `depth`.
    """
    if game.flat[player, bidder, ending]:
        return splat(others_reach(walk, player, depth) * game.payoff[player, bidder, ending, 0])
    by_total, size, start = walk.by_total, 1, EXACT - game.quantity[bid]
    for dice in game.dice:
        size += dice
    for block in range(0, size, WIDTH):
        store(by_total, block, load(game.payoff, (player, bidder, ending, start + block)))
    first = np.uint64(MAX_DICE * game.face[bid])  # unsigned is faster
    for other in range(len(game.dice)):
        if other == player:
            continue
        row = walk.rows[depth, other]
        size -= game.dice[other]
        for block in range(0, size, WIDTH):
            none = load(by_total, block)
            total = splat(walk.histogram[row, TOTAL]) * none
            for held in range(1, COUNTS):
                reach = splat(walk.histogram[row, first + np.uint64(held)])
                total += reach * (load(by_total, block + held) - none)
            store(by_total, block, total)
    return load(by_total, 0)


@inlined
def begin(tree: Tree, walk: Walk) -> None:
    walk.path[0]["node"] = START
    for player in range(walk.rows.shape[1]):
        walk.rows[0, player] = deal_row(tree, player)


@inlined
def arrive(
    game: TableKernelArrays, tree: Tree, walk: Walk, player: int, depth: int, anywhere: bool
) -> None:
    """Fill `path[depth]` and `paid[depth]`, and leave in `rows[depth]` the hands that pass.

    The player is asked for a calza where the tree has one, or else `anywhere` that it is legal.
    """
    step, players = walk.path[depth], len(game.dice)
    node, mover = step["node"], game.turn[depth]
    bid, bidder, ending = tree.bid[node], game.turn[depth + players - 1], CHALLENGE
    step["child"], step["end"] = tree.first_child[node], end_of_turn(game, tree, node)
    step["mover"], step["asked"], step["calza"] = mover, 0, 0
    if bid == game.calza:
        bid, bidder = tree.bid[tree.parent[node]], game.turn[depth + players - 2]
        step["mover"], ending = NOBODY, CALZA
    step["face"] = game.face[bid]

    before, paid, child, last = splat(0), splat(0), step["end"], tree.first_child[node + 1]
    anywhere &= depth > 0 and ending == CHALLENGE and game.quantity[bid] > 0
    for k in range(1, game.payoff.shape[2] - CALZA if anywhere or child < last else 0):
        caller, listed = game.turn[depth + k], child < last and tree.bid[child] == game.calza + k
        if listed:
            walk.rows[depth, caller] = child
        if listed or (anywhere and caller == player):
            called = showdown(game, walk, player, depth, bidder, bid, CALZA + k)
            if caller == player:
                step["asked"], step["calza"] = k, child if listed else 0
                store(walk.paid, (depth, CALLING), called)
                before, paid = paid, splat(0)
            else:
                paid += called
        if listed:
            walk.rows[depth, caller] = rest_row(tree, child)
            child += 1

    if mover == player:
        before, paid = paid, splat(0)
    if has_children(tree, node):
        walk.rows[depth, mover] = rest_row(tree, node)
    paid += showdown(game, walk, player, depth, bidder, bid, ending)
    store(walk.paid, (depth, BEFORE), before)
    store(walk.paid, (depth, AFTER), paid)


@inlined
def descend(game: TableKernelArrays, walk: Walk, player: int, depth: int) -> bool:
    """Put the next child that the others reach at `depth + 1`, if one is left."""
    step = walk.path[depth]
    while step["child"] < step["end"]:
        walk.path[depth + 1]["node"] = child = step["child"]
        step["child"] += 1
        for each in range(len(game.dice)):
            walk.rows[depth + 1, each] = walk.rows[depth, each]
        walk.rows[depth + 1, step["mover"]] = child
        if others_reach(walk, player, depth + 1) > NEGLIGIBLE:
            return True
    return False
