"""Counterfactual regret minimisation (Zinkevich et al. 2007) on the sparse tree.

Values are advantages over challenging. Whatever the tree leaves out is a challenge, so it adds 0.
"""

from typing import NamedTuple

from numpy import float32

from dudo._engine.board import USUAL_FACES, Board, showdown
from dudo._engine.jit import inlined, kernel
from dudo._engine.lanes import load, splat, store
from dudo._engine.tree import START, Flow, Tree, challenge_cells, children, choice_cells, own_cells
from dudo._tables import WIDTH, Floats

ZERO = float32(0)
TINY = float32(1e-18)  # smaller numbers are flushed, or they would decay into slow denormals


class Learner(NamedTuple):
    """What CFR keeps for each cell."""

    regret: Floats
    strategy: Floats
    average: Floats  # not normalised


class Rates(NamedTuple):
    keep_positive: float32  # the share of a regret that is kept, by its sign
    keep_negative: float32
    prediction: float32  # the next strategy counts the newest regret this many more times


@inlined
def _sum_masses(
    board: Board, tree: Tree, player: int, flow: Flow, node: int, reach: Floats
) -> None:
    """Sum the reach of `node`'s cells by count, and spread it out by hand into `reach`."""
    faces, total = board.slots.shape[2], ZERO
    for face in range(faces):
        store(flow.mass, (node, face * WIDTH), splat(0))
    for cell in own_cells(tree, node):
        hand, chance = tree.hand[cell], flow.cell[cell]
        reach[hand] = chance
        if chance > 0:
            total += chance
            for face in range(USUAL_FACES):
                flow.mass[node, board.slots[player, hand, face]] += chance
            for face in range(USUAL_FACES, faces):
                flow.mass[node, board.slots[player, hand, face]] += chance
    flow.total[node] = total


@kernel
def descend(
    board: Board,
    tree: Tree,
    player: int,
    strategy: Floats,
    flow: Flow,
    average: Floats,
    weight: float32,
    reach: Floats,
) -> None:
    """Carry `player`'s reach down by `strategy` into `flow`, and add it to `average` by `weight`.

    `reach[hand]` is scratch.
    """
    for cell in own_cells(tree, player):
        flow.cell[cell] = board.prior[player, tree.hand[cell]]
    flow.total[player] = 1
    for depth in range(player, len(tree.level) - 1, 2):
        for node in range(tree.level[depth], tree.level[depth + 1]):
            if flow.total[node] > 0:  # so far, this says whether the player's last bid was reached
                _sum_masses(board, tree, player, flow, node, reach)
            total, first, end = flow.total[node], tree.first_child[node], tree.first_child[node + 1]
            for later in range(tree.first_child[first], tree.first_child[end]):
                flow.total[later] = total
            if total > 0:
                for cell in range(tree.first_choice[first], tree.first_choice[end]):
                    chance = reach[tree.hand[cell]] * strategy[cell]
                    chance = chance if chance > TINY else ZERO
                    flow.cell[cell] = chance
                    average[cell] += weight * chance


@inlined
def _tabulate_raise(
    board: Board, tree: Tree, player: int, flow: Flow, decision: int, node: int, table: Floats
) -> None:
    """Fill `table[slot]` with what bidding `node`, and challenging any raise, gains at `decision`.

    A hand's gain is the sum of its slots.
    """
    for face in range(board.slots.shape[2]):
        store(table, face * WIDTH, splat(0))
    last, bid = tree.bid[decision], tree.bid[node]
    store(table, board.face[last] * WIDTH, showdown(board, 1 - player, last, flow.mass, decision))

    own = board.face[bid] * WIDTH
    challenging = load(flow.mass, (decision, own))
    for reply in children(tree, node):
        if flow.total[reply] > 0:
            challenging -= load(flow.mass, (reply, own))
            slot = board.face[tree.bid[reply]] * WIDTH
            loss = showdown(board, 1 - player, tree.bid[reply], flow.mass, reply)
            store(table, slot, load(table, slot) - loss)
    store(flow.mass, (len(tree.bid), own), challenging)
    store(table, own, load(table, own) + showdown(board, player, bid, flow.mass, len(tree.bid)))


@inlined
def _value_raises(
    board: Board,
    tree: Tree,
    player: int,
    strategy: Floats,
    flow: Flow,
    decision: int,
    scratch: Floats,
) -> None:
    """Complete the value of each raise in `flow.cell`, and take each hand's expectation."""
    expected, table = scratch[1], scratch[3]
    for node in children(tree, decision):
        if tree.first_cell[node] == tree.end_cell[node]:
            continue
        _tabulate_raise(board, tree, player, flow, decision, node, table)
        for cell in own_cells(tree, node):
            hand, value = tree.hand[cell], flow.cell[cell]
            for face in range(USUAL_FACES):
                value += table[board.slots[player, hand, face]]
            for face in range(USUAL_FACES, board.slots.shape[2]):
                value += table[board.slots[player, hand, face]]
            flow.cell[cell] = value
            expected[hand] += strategy[cell] * value


@inlined
def _match_regrets(
    tree: Tree, learner: Learner, rates: Rates, flow: Flow, decision: int, scratch: Floats
) -> None:
    expected, scale = scratch[1], scratch[2]
    for cell in choice_cells(tree, decision):
        hand = tree.hand[cell]
        instant = flow.cell[cell] - expected[hand]
        regret = learner.regret[cell] + instant
        regret *= rates.keep_positive if regret > 0 else rates.keep_negative
        learner.regret[cell] = regret if abs(regret) > TINY else ZERO
        share = max(regret + rates.prediction * instant, ZERO)
        flow.cell[cell] = share
        scale[hand] += share
    for cell in choice_cells(tree, decision):
        total = scale[tree.hand[cell]]
        if total > TINY:  # with no regret, the strategy stays as it is
            learner.strategy[cell] = flow.cell[cell] / total


@inlined
def ascend(
    board: Board,
    tree: Tree,
    player: int,
    learner: Learner,
    flow: Flow,
    rates: Rates,
    scratch: Floats,
) -> None:
    """Carry `player`'s values up against the opponent's `flow`, and update regrets and strategy.

    `scratch` is [5, hands and slots], and its first row is 0 on entry and on return.
    """
    below, expected, scale = scratch[0], scratch[1], scratch[2]
    deepest = len(tree.level) - 2
    for depth in range(deepest - (deepest - player) % 2, -1, -2):
        for parent in range(tree.level[depth], tree.level[depth + 1]):
            for decision in children(tree, parent):
                empty = tree.first_choice[decision] == tree.first_choice[decision + 1]
                if empty or flow.total[decision] == 0:
                    continue
                for cell in challenge_cells(tree, decision):
                    expected[tree.hand[cell]] = scale[tree.hand[cell]] = flow.cell[cell] = 0
                _value_raises(board, tree, player, learner.strategy, flow, decision, scratch)
                _match_regrets(tree, learner, rates, flow, decision, scratch)
                for cell in challenge_cells(tree, decision):
                    below[tree.hand[cell]] += expected[tree.hand[cell]]
            for cell in own_cells(tree, parent):
                flow.cell[cell] = below[tree.hand[cell]]
                below[tree.hand[cell]] = 0


@kernel
def iterate(
    board: Board, tree: Tree, learner: Learner, flow: Flow, schedule: Floats, scratch: Floats
) -> float:
    """Update the players in turn, once for each row of `schedule`: a weight, then the `Rates`.

    `flow` must hold player 1's reach. Returns player 0's values, summed over the iterations.
    """
    total = 0.0
    for row in schedule:
        weight, rates = row[0], Rates(row[1], row[2], row[3])
        for player in range(2):
            ascend(board, tree, player, learner, flow, rates, scratch)
            if player == 0:
                for cell in own_cells(tree, 0):
                    total += board.prior[0, tree.hand[cell]] * flow.cell[cell]
            descend(
                board, tree, player, learner.strategy, flow, learner.average, weight, scratch[4]
            )
    return total


@kernel
def normalise(tree: Tree, weights: Floats, fallback: Floats, out: Floats, total: Floats) -> None:
    """Scale each hand's `weights` at each decision to sum to 1, or copy `fallback` if all are 0.

    `total[hand]` is scratch.
    """
    for decision in range(START, len(tree.bid)):
        for cell in choice_cells(tree, decision):
            total[tree.hand[cell]] = 0
        for cell in choice_cells(tree, decision):
            total[tree.hand[cell]] += weights[cell]
        for cell in choice_cells(tree, decision):
            whole = total[tree.hand[cell]]
            out[cell] = weights[cell] / whole if whole > TINY else fallback[cell]
