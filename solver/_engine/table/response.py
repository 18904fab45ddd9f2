"""A fast float32 best response at a table, which also finds the sequences that the tree lacks.

Every hand may make every move here, so values are kept for all of the player's hands. Off the tree
a bid is challenged at once, so of those bids only the lowest of each face can be best.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32, uint32
from numpy.typing import NDArray

from dudo._arrays import COUNT_BITS, WIDTH, Floats, Indices
from dudo._engine.growth import RESPONSE_WEIGHT, Proposals
from dudo._engine.jit import inlined, kernel
from dudo._engine.simd import Vector, load, lookup, maximum, splat, store
from dudo._engine.subgame import aligned_zeros
from dudo._engine.table.arrays import CALZA, CHALLENGE
from dudo._engine.table.subgame import TableKernelArrays
from dudo._engine.table.walk import AFTER, BEFORE, CALLING, Walk, arrive, begin, descend, showdown
from dudo._engine.tree import START, Tree, children, sequences


class Response(NamedTuple):
    """Hands count from the player's first."""

    best: Floats  # [depth, hand]: its counterfactual value by playing best from there on
    held: Floats  # [depth, hand]: the same, if its next move must be one that the tree has
    move: Indices  # [depth, hand]: the best move
    choice: Indices  # [infoset]: the sequence of its best move in the tree, or 0
    weight: Floats  # [sequence]: how much its hand's getting there counts in a gain
    infoset: Indices  # [any player's hand]: its information set at a recent decision

    @classmethod
    def room_for(cls, game: TableKernelArrays, tree: Tree) -> Self:
        hands = -(-int(np.diff(game.first_hand).max()) // WIDTH) * WIDTH
        best, held = aligned_zeros(2, len(game.turn), hands)
        return cls(
            best,
            held,
            np.zeros(best.shape, uint32),
            np.zeros(len(tree.decision), uint32),
            np.zeros(len(tree.hand), float32),
            np.zeros(game.first_hand[-1], uint32),
        )


@inlined
def _hands(game: TableKernelArrays, player: int) -> int:
    return int(game.first_hand[player + 1] - game.first_hand[player])


@inlined
def _fill(
    game: TableKernelArrays, player: int, face: int, paid: Vector, out: Floats, depth: int
) -> None:
    """Set `out[depth, hand]` to what is `paid` for its count of the face."""
    first = game.first_hand[player]
    for block in range(0, _hands(game, player), WIDTH):
        store(out, (depth, block), lookup(game.counts, (0, first + block), COUNT_BITS * face, paid))


@inlined
def _add_below(game: TableKernelArrays, player: int, best: Floats, depth: int) -> None:
    for block in range(0, _hands(game, player), WIDTH):
        store(best, (depth, block), load(best, (depth, block)) + load(best, (depth + 1, block)))


@inlined
def _open_decision(game: TableKernelArrays, response: Response, player: int, depth: int) -> None:
    """`best[depth]` has the value of challenging or passing, which every hand may do."""
    for block in range(0, _hands(game, player), WIDTH):
        store(response.held, (depth, block), load(response.best, (depth, block)))


@inlined
def _offer(
    game: TableKernelArrays,
    tree: Tree,
    response: Response,
    player: int,
    depth: int,
    move: int,
    node: int,
) -> None:
    """Let each hand take the move, whose values are `best[depth + 1]`. `node` is its own, or 0."""
    best, offered, moves = response.best[depth], response.best[depth + 1], response.move[depth]
    for each in range(_hands(game, player)):
        better = offered[each] > best[each]
        moves[each] = uint32(move) if better else moves[each]
        best[each] = offered[each] if better else best[each]
    if node:
        for sequence in sequences(tree, node):
            hand = uint32(tree.hand[sequence] - game.first_hand[player])
            if offered[hand] > response.held[depth, hand]:
                response.held[depth, hand] = offered[hand]
                response.choice[tree.infoset[sequence]] = sequence


@inlined
def _child(tree: Tree, node: int, move: int) -> int:
    for child in children(tree, node):
        if tree.bid[child] == move:
            return child
    return 0


@inlined
def _offer_endings(
    game: TableKernelArrays, tree: Tree, walk: Walk, response: Response, player: int, depth: int
) -> None:
    """Offer the moves in turn that the tree lacks: the lowest bid of each face, and then calza."""
    node, faces = walk.path[depth]["node"], game.next_bid.shape[2]
    last = tree.bid[node]
    may_call = game.payoff.shape[2] > CALZA and game.quantity[last] > 0
    for face in range(faces + may_call):
        if face < faces:
            move = game.next_bid[player, last, face]
            while move and _child(tree, node, move):
                move = game.next_bid[player, move, face]
            bidder, bid, ending = player, move, CHALLENGE
        else:
            move = 0 if _child(tree, node, game.calza) else game.calza
            bidder, bid, ending = game.turn[depth + len(game.dice) - 1], last, CALZA
        if move:
            paid = showdown(game, walk, player, depth, bidder, bid, ending)
            _fill(game, player, game.face[bid], paid, response.best, depth + 1)
            _offer(game, tree, response, player, depth, move, 0)


@inlined
def _may_call(
    game: TableKernelArrays, walk: Walk, response: Response, player: int, depth: int
) -> bool:
    """Whether any hand does better by a calza out of turn than by passing. Mostly none does."""
    first, shift = game.first_hand[player], COUNT_BITS * walk.path[depth]["face"]
    calling, most = load(walk.paid, (depth, CALLING)), splat(0)
    for block in range(0, _hands(game, player), WIDTH):
        called = lookup(game.counts, (0, first + block), shift, calling)
        most = maximum(most, called - load(response.best, (depth, block)))
    store(response.held, depth, most)
    gaining = 0
    for lane in range(WIDTH):
        gaining += response.held[depth, lane] > 0
    return gaining > 0


@inlined
def _propose(
    game: TableKernelArrays,
    tree: Tree,
    walk: Walk,
    response: Response,
    player: int,
    depth: int,
    bar: float32,
    proposals: Proposals,
    end: int,
) -> int:
    """Add the best move of each hand that gets to this decision, if it gains over `bar`."""
    best, held, gaining = response.best[depth], response.held[depth], 0
    for each in range(_hands(game, player)):
        gaining += best[each] - held[each] > bar
    if not gaining:
        return end
    decision, made = walk.path[depth]["node"], depth
    for infoset in range(tree.first_infoset[decision], tree.first_infoset[decision + 1]):
        response.infoset[tree.hand[tree.previous[infoset]]] = infoset
    while made and walk.path[made - 1]["mover"] != player:
        made -= 1
    deals = range(game.first_hand[player], game.first_hand[player + 1])
    for previous in sequences(tree, walk.path[made]["node"]) if made else deals:
        hand = uint32(tree.hand[previous] - game.first_hand[player])
        gain = (best[hand] - held[hand]) * response.weight[previous]
        if gain > bar and end < len(proposals):
            new, infoset = proposals[end], response.infoset[tree.hand[previous]]
            new["decision"], new["previous"], new["gain"] = decision, previous, gain
            new["infoset"] = infoset * (tree.decision[infoset] == decision)
            new["hand"], new["bid"] = tree.hand[previous], response.move[depth, hand]
            new["node"] = _child(tree, decision, new["bid"])
            end += 1
    return end


@kernel
def respond(
    game: TableKernelArrays,
    tree: Tree,
    walk: Walk,
    response: Response,
    player: int,
    bar: float32,
    proposals: Proposals,
    end: int,
) -> int:
    """Fill `best[0]` and `choice`, against the histograms in `walk`.

    Sequences that gain over `bar` are written into `proposals` from `end` on. Returns the new end.
    """
    begin(tree, walk)
    depth, best = 0, response.best
    while True:
        arrive(game, tree, walk, player, depth, True)
        _fill(game, player, walk.path[depth]["face"], load(walk.paid, (depth, AFTER)), best, depth)
        if walk.path[depth]["mover"] == player:
            _open_decision(game, response, player, depth)
            _offer_endings(game, tree, walk, response, player, depth)

        while not descend(game, walk, player, depth):
            step = walk.path[depth]
            node, face = step["node"], step["face"]
            asked = step["asked"] > 0 and _may_call(game, walk, response, player, depth)
            if asked:
                _open_decision(game, response, player, depth)
                _fill(game, player, face, load(walk.paid, (depth, CALLING)), best, depth + 1)
                _offer(
                    game, tree, response, player, depth, game.calza + step["asked"], step["calza"]
                )
            if (asked or step["mover"] == player) and bar < np.inf:
                end = _propose(game, tree, walk, response, player, depth, bar, proposals, end)
            if step["end"] < tree.first_child[node + 1]:
                _fill(game, player, face, load(walk.paid, (depth, BEFORE)), best, depth + 1)
                _add_below(game, player, best, depth)
            if node == START:
                return end
            depth -= 1
            if walk.path[depth]["mover"] == player:
                _offer(game, tree, response, player, depth, tree.bid[node], node)
            else:
                _add_below(game, player, best, depth)
        depth += 1


@kernel
def follow(
    tree: Tree, response: Response, prior: Floats, reach: Floats, followed: NDArray[np.bool_]
) -> None:
    """Mark the sequences that the best responses so far play, and fill `response.weight`."""
    for sequence in range(len(tree.hand)):
        infoset = tree.infoset[sequence]
        chosen = (response.choice[infoset] == sequence) & followed[tree.previous[infoset]]
        followed[sequence] = chosen = chosen | (infoset == 0)
        by_response = prior[tree.hand[sequence]] * float32(chosen)
        weight = reach[sequence] + RESPONSE_WEIGHT * (by_response - reach[sequence])
        response.weight[sequence] = weight
