"""CFR at a table. Players are updated in turn, each in a walk of their own.

A hand that the tree does not list passes and challenges. What that pays is a sum over faces of
short tables by count, and the moves in the tree add their advantage over it.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy import float32, uint32

from dudo._arrays import COUNT_BITS, WIDTH, Doubles, Floats
from dudo._engine.cfr import TINY, ZERO, Learner, Rates, discounted
from dudo._engine.jit import inlined, kernel, subroutine
from dudo._engine.locks import Locked
from dudo._engine.simd import WIDE, load, load_wide, lookup, splat, splat_wide, store
from dudo._engine.subgame import TOTAL, aligned_zeros
from dudo._engine.table.subgame import TableKernelArrays
from dudo._engine.table.walk import (
    AFTER,
    BEFORE,
    CALLING,
    Walk,
    arrive,
    begin,
    deal_row,
    descend,
    end_of_turn,
    rest_row,
)
from dudo._engine.tree import START, Tree, has_children, sequences


class Buffers(NamedTuple):
    """What lasts for a few iterations on one tree."""

    reach: Floats  # [sequence]: the chance that its player holds the hand and makes its moves
    recent: Floats  # [sequence, and then infoset]: the weighted sum of its reach
    later: Floats  # [sequence]: what its hand gains by the tree's moves further on
    advantage: Floats  # [sequence]: over challenging or passing. For a deal, its whole value
    unlisted: Floats  # [depth, face, count]: what a hand with no move in the tree is paid
    expected: Floats  # [infoset of one node]: its advantage
    positive: Floats  # [infoset of one node]: the sum of its positive regrets

    @classmethod
    def room_for(cls, game: TableKernelArrays, tree: Tree, dealt: Floats) -> Self:
        reach, later, advantage = np.zeros((3, len(tree.hand) + WIDTH), float32)
        reach[: len(dealt)] = dealt
        recent = np.zeros(len(tree.hand) + len(tree.decision), float32)
        unlisted = aligned_zeros(len(game.turn), game.next_bid.shape[2], WIDTH)
        return cls(reach, recent, later, advantage, unlisted, *aligned_zeros(2, len(dealt)))


@inlined
def _owns(game: TableKernelArrays, tree: Tree, player: int, infoset: int) -> bool:
    return bool(
        game.first_hand[player] <= tree.hand[tree.previous[infoset]] < game.first_hand[player + 1]
    )


@inlined
def _sum_histogram(
    game: TableKernelArrays,
    tree: Tree,
    reach: Floats,
    among: range,
    out: Floats,
    row: int,
    rest: int,
) -> None:
    """Sum the reach of those sequences into `out[row]`, and take it from `out[rest]`."""
    for entry in range(0, out.shape[1], WIDE):
        total = splat_wide(0)
        for sequence in among:
            own = load_wide(game.histogram, (tree.hand[uint32(sequence)], entry))
            total += splat_wide(reach[uint32(sequence)]) * own
        store(out, (rest, entry), load_wide(out, (rest, entry)) - total)
        store(out, (row, entry), total)


@inlined
def _split_reach(
    game: TableKernelArrays,
    tree: Tree,
    strategy: Floats,
    buffers: Buffers,
    histogram: Floats,
    weight: float32,
    first: int,
    end: int,
    row: int,
    rest: int,
) -> None:
    """Share the hands of `row` between the nodes from `first` to `end`, and the row `rest`."""
    reach, recent = buffers.reach, buffers.recent
    for sequence in range(tree.first_sequence[first], tree.first_sequence[end]):
        infoset = tree.infoset[sequence]
        chance = reach[tree.previous[infoset]] * strategy[sequence]
        reach[sequence] = chance = chance if chance > TINY else ZERO
        recent[sequence] += weight * chance
    for entry in range(0, histogram.shape[1], WIDE):
        store(histogram, (rest, entry), load_wide(histogram, (row, entry)))
    for node in range(first, end):
        _sum_histogram(game, tree, reach, sequences(tree, node), histogram, node, rest)


@subroutine
def _spread(
    game: TableKernelArrays,
    tree: Tree,
    strategy: Floats,
    buffers: Buffers,
    walk: Walk,
    player: int,
    weight: float32,
) -> None:
    """Work out the player's reach and histograms, and add the reach to `recent` by `weight`."""
    reach, histogram, path, rows = buffers.reach, walk.histogram, walk.path, walk.rows
    begin(tree, walk)
    deals, row = range(game.first_hand[player], game.first_hand[player + 1]), deal_row(tree, player)
    _sum_histogram(game, tree, reach, deals, histogram, row, row)
    depth, arrivals = 0, buffers.recent[len(tree.hand) :]
    while True:
        step, row = path[depth], rows[depth, player]
        node, own = step["node"], game.turn[depth] == player
        step["child"], step["end"] = tree.first_child[node], end_of_turn(game, tree, node)
        step["calza"] = 0
        for child in range(step["end"], tree.first_child[node + 1]):
            if game.turn[depth + tree.bid[child] - game.calza] == player:
                step["calza"] = child
        calza = step["calza"]
        if own or calza:
            for infoset in range(tree.first_infoset[node], tree.first_infoset[node + 1]):
                if _owns(game, tree, player, infoset):
                    arrivals[infoset] += weight * reach[tree.previous[infoset]]
            first, end = (step["child"], step["end"]) if own else (calza, calza + 1)
            rest = rest_row(tree, node if own else calza)
            _split_reach(game, tree, strategy, buffers, histogram, weight, first, end, row, rest)
        if calza:  # below here, a hand has only the reach with which it passes
            rows[depth, player] = rest_row(tree, calza)
            for sequence in sequences(tree, calza):
                reach[tree.previous[tree.infoset[sequence]]] -= reach[sequence]

        while True:
            step = path[depth]
            if step["child"] < step["end"]:
                child = step["child"]
                step["child"] += 1
                row = child if game.turn[depth] == player else rows[depth, player]
                if has_children(tree, child) and histogram[row, TOTAL] > 0:
                    break
                continue
            if step["calza"]:
                for sequence in sequences(tree, step["calza"]):
                    reach[tree.previous[tree.infoset[sequence]]] += reach[sequence]
            if depth == 0:
                return
            depth -= 1
        depth += 1
        path[depth]["node"], rows[depth, player] = child, row


@inlined
def _value_sequences(tree: Tree, buffers: Buffers, first: int, end: int, depth: int) -> None:
    """Set their `advantage` to `later`, plus what `unlisted[depth]` pays their hands."""
    unlisted = buffers.unlisted
    for block in range(first, end, WIDTH):
        value = load(buffers.later, block)
        for face in range(unlisted.shape[1]):
            value += lookup(tree.counts, block, COUNT_BITS * face, load(unlisted, (depth, face)))
        store(buffers.advantage, block, value)


@inlined
def _decide(
    game: TableKernelArrays,
    tree: Tree,
    learner: Learner,
    buffers: Buffers,
    player: int,
    node: int,
    moves: range,
    rates: Rates,
    learning: bool,
) -> None:
    """Pass the advantage of the sequences `moves` up to `later`, and update their regrets."""
    expected, positive, advantage = buffers.expected, buffers.positive, buffers.advantage
    offset, end = tree.first_infoset[node], tree.first_infoset[node + 1]
    for infoset in range(offset, end):
        expected[uint32(infoset - offset)] = 0
    for sequence in moves:
        place = uint32(tree.infoset[sequence] - offset)
        expected[place] += learner.strategy[sequence] * advantage[sequence]
    for infoset in range(offset, end):
        if _owns(game, tree, player, infoset):
            place = uint32(infoset - offset)
            buffers.later[tree.previous[infoset]] += expected[place]
            if learning:
                kept = discounted(learner.challenge_regret[infoset] - expected[place], rates)
                learner.challenge_regret[infoset] = kept
                positive[place] = max(kept - rates.prediction * expected[place], ZERO)
    if not learning:
        return
    for sequence in moves:
        place = uint32(tree.infoset[sequence] - offset)
        instant = advantage[sequence] - expected[place]
        learner.regret[sequence] = kept = discounted(learner.regret[sequence] + instant, rates)
        buffers.later[sequence] = wanted = max(kept + rates.prediction * instant, ZERO)
        positive[place] += wanted
    for sequence in moves:  # with no positive regret, the strategy stays as it is
        total = positive[uint32(tree.infoset[sequence] - offset)]
        matched = buffers.later[sequence] / max(total, TINY)
        learner.strategy[sequence] = matched if total > 0 else learner.strategy[sequence]


@inlined
def _value_calza(tree: Tree, buffers: Buffers, walk: Walk, depth: int) -> None:
    """Fill `advantage` for the player's calza out of turn, once passing has its value."""
    step, unlisted, later = walk.path[depth], buffers.unlisted, buffers.later
    for face in range(unlisted.shape[1]):
        store(unlisted, (depth + 1, face), splat(0) - load(unlisted, (depth, face)))
    place = depth + 1, step["face"]
    store(unlisted, place, load(unlisted, place) + load(walk.paid, (depth, CALLING)))
    for sequence in sequences(tree, step["calza"]):
        previous = tree.previous[tree.infoset[sequence]]
        passing = later[previous]
        later[previous], later[sequence] = passing + later[sequence], -passing
    first, end = tree.first_sequence[step["calza"]], tree.first_sequence[step["calza"] + 1]
    _value_sequences(tree, buffers, first, end, depth + 1)


@subroutine
def _update(
    game: TableKernelArrays,
    tree: Tree,
    learner: Learner,
    buffers: Buffers,
    walk: Walk,
    player: int,
    rates: Rates,
    learning: bool,
) -> None:
    """Value the player's sequences against the others' histograms, and perhaps learn from that."""
    unlisted, later, path = buffers.unlisted, buffers.later, walk.path
    first_deal, end_deal = game.first_hand[player], game.first_hand[player + 1]
    later[first_deal:end_deal] = 0
    begin(tree, walk)
    depth = 0
    while True:
        arrive(game, tree, walk, player, depth, False)
        step = path[depth]
        for face in range(unlisted.shape[1]):
            store(unlisted, (depth, face), splat(0))
        store(unlisted, (depth, step["face"]), load(walk.paid, (depth, AFTER)))
        if step["mover"] == player:
            for sequence in range(
                tree.first_sequence[step["child"]], tree.first_sequence[step["end"]]
            ):
                later[sequence] = buffers.advantage[sequence] = 0
        if step["calza"]:  # set aside what these hands gain elsewhere, to see what passing gains
            for sequence in sequences(tree, step["calza"]):
                previous = tree.previous[tree.infoset[sequence]]
                later[sequence], later[previous] = later[previous], 0

        while not descend(game, walk, player, depth):
            step = path[depth]
            node, first, end = step["node"], np.int64(tree.first_child[step["node"]]), step["end"]
            if step["calza"]:
                _value_calza(tree, buffers, walk, depth)
                first, end = step["calza"], step["calza"] + 1
            if step["calza"] or (step["mover"] == player and first < end):
                moves = range(tree.first_sequence[first], tree.first_sequence[end])
                _decide(game, tree, learner, buffers, player, node, moves, rates, learning)
            place = depth, step["face"]
            store(unlisted, place, load(unlisted, place) + load(walk.paid, (depth, BEFORE)))
            if node == START:
                for deal in range(first_deal, end_deal):
                    buffers.advantage[deal] = later[deal]
                    for face in range(unlisted.shape[1]):
                        count = tree.counts[deal] >> COUNT_BITS * face & 7
                        buffers.advantage[deal] += unlisted[0, face, count]
                return
            depth -= 1
            if path[depth]["mover"] == player:
                place = depth + 1, path[depth]["face"]
                store(unlisted, place, load(unlisted, place) - load(walk.paid, (depth, AFTER)))
                first, end = tree.first_sequence[node], tree.first_sequence[node + 1]
                _value_sequences(tree, buffers, first, end, depth + 1)
            else:
                for face in range(unlisted.shape[1]):
                    below = load(unlisted, (depth + 1, face))
                    store(unlisted, (depth, face), load(unlisted, (depth, face)) + below)
        depth += 1


@kernel
def iterate(
    game: TableKernelArrays,
    tree: Tree,
    learner: Learner,
    locked: Locked,
    buffers: Buffers,
    walk: Walk,
    schedule: Floats,
    learning: bool,
    payoffs: Doubles,
) -> None:
    """Update each player for each row of `schedule`, and add their payoff to `payoffs[player]`.

    Without `learning` it only values the strategy, and leaves its histograms in `walk`.
    Only player 0's first move may be locked.
    """
    strategy, players = learner.strategy, len(game.dice)
    for number in range(-1, len(schedule)):  # the first pass only spreads the reach
        row = schedule[max(number, 0)]
        weight, rates = row[0] * float32(number >= 0), Rates(row[1], row[2], row[3])
        for player in range(players):
            if number >= 0:
                _update(game, tree, learner, buffers, walk, player, rates, learning)
                for deal in range(game.first_hand[player], game.first_hand[player + 1]):
                    payoffs[player] += buffers.reach[deal] * buffers.advantage[deal]
                if not learning:
                    continue
            entries = range(len(locked.sequence) if learning and player == 0 else 0)
            for entry in entries:
                sequence = locked.sequence[entry]
                buffers.later[sequence] = chosen = strategy[sequence]
                locked.chosen[entry] += weight * chosen
                locked.later[entry] += weight * buffers.advantage[sequence]
                strategy[sequence] += locked.share[entry] * (locked.given[entry] - chosen)
            _spread(game, tree, strategy, buffers, walk, player, weight)
            for entry in entries:
                strategy[locked.sequence[entry]] = buffers.later[locked.sequence[entry]]
