"""Fit the two formulas behind table advice to solved rounds, and print their constants.

Seeded rounds of three to six are solved at the stakes that the present formula gives. One fit is of
whose die a round takes or gives back, for `_match/estimate.py`. The other is of what a bid says of
the hand, for `_advice/table_position.py`. New constants change the stakes, so run it twice.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from dudo._advice.table_position import USUAL_READING, Reading, TablePosition
from dudo._advice.table_resolve import TableSolver
from dudo._arrays import Doubles
from dudo._engine.table.arrays import payoffs_of
from dudo._engine.table.passes import evaluate
from dudo._engine.tree import START
from dudo._match.estimate import CHANGES, WEIGHTS, change_chances
from dudo.games._internal import MAX_DICE, RULES, Bidding, Outcome, Round
from project import use_shipped_policies_only

ROUNDS = {3: 28, 4: 20, 5: 12, 6: 8}  # by the number of players
PALIFICO_ROUNDS = 3, 3, 3, 3, 3, 4, 4, 4, 5, 6  # the players in each
COMMON = 0.02  # a bidding counts in the second fit if it is at least this likely


class Read(NamedTuple):
    bidding: Bidding
    chance: float
    hands: Doubles  # the chance of each hand of the last bidder


def solved(round: Round) -> tuple[Doubles, list[Read]]:
    """[change, seat]: the chance of that ending. Also the common biddings."""
    solver = TableSolver(TablePosition(Bidding(round)))
    solver.worth_after(1)

    def by_seat(change: int) -> Doubles:
        def happens(outcome: Outcome) -> list[float]:
            return [outcome[:2] == (seat, change) for seat in range(round.seats)]

        game = solver.game(payoffs_of(round, happens))
        chances: Doubles = (
            game.prior @ evaluate(game, solver.first_move.estimate)[: len(game.dealt)]
        )
        return chances

    return np.array([*map(by_seat, CHANGES)]), list(_reads(solver, round))


def _reads(solver: TableSolver, round: Round) -> Iterator[Read]:
    tree, _, reach, *_ = solver.first_move.estimate
    first_hand = solver.game(solver.payoff).arrays.first_hand
    waiting = [(START, Bidding(round), np.ones(round.seats))]
    while waiting:
        node, before, masses = waiting.pop()
        seat = len(before.bids) % round.seats
        for child in range(tree.first_child[node], tree.first_child[node + 1]):
            made, after = tree.sequences_of(child), masses.copy()
            after[seat] = reach[made].sum()
            if after.prod() >= COMMON and tree.bid[child] < len(solver.bids):
                bidding = before.play(round.bid(solver.bids[tree.bid[child]]))
                hands = tree.hand[made] - first_hand[seat]
                chances = np.bincount(hands, reach[made], len(round.hands(seat))) / after[seat]
                if bidding.actions[-1] != solver.merged:
                    yield Read(bidding, after.prod(), chances)
                waiting.append((child, bidding, after))


def fit_changes(endings: dict[Round, Doubles]) -> None:
    def predicted(weights: Doubles) -> list[Doubles]:
        return [change_chances(np.array([round.dice]), True, weights)[0] for round in endings]

    def surprise(weights: Doubles) -> float:
        pairs = zip(endings.values(), predicted(weights), strict=True)
        return -sum(float(np.sum(true * np.log(guess + 1e-12))) for true, guess in pairs)

    weights = minimize(surprise, WEIGHTS).x
    print(f"WEIGHTS = {weights.round(2).tolist()}")
    for name, each in ("present", WEIGHTS), ("fitted", weights):
        errors = np.hstack(predicted(each)) - np.hstack(list(endings.values()))
        losing, regaining = 100 * np.sqrt(np.mean(errors**2, axis=1))
        print(
            f"With the {name} weights, a seat's chance of losing a die is off by {losing:.1f} "
            f"points and that of regaining one by {regaining:.1f} (root mean square)."
        )


def fit_reading(reads: list[Read]) -> None:
    def surprise(logs: Doubles) -> float:
        reading = Reading(*np.exp(logs))
        beliefs = (TablePosition(read.bidding, reading=reading).beliefs for read in reads)
        return -sum(
            read.chance * float(read.hands @ np.log(belief[read.bidding.bidder]))
            for read, belief in zip(reads, beliefs, strict=True)
        )

    logs = minimize(surprise, np.log(USUAL_READING), bounds=[(-5, 5)] * 2, tol=1e-5).x
    print(Reading(*np.exp(logs).round(2).tolist()))


def main() -> None:
    use_shipped_policies_only()
    rng, endings, reads = random.Random(0), {}, []
    for seats, count in ROUNDS.items():
        for _ in range(count):
            dice = tuple(rng.randint(1, MAX_DICE) for _ in range(seats))
            round = Round(RULES["perudo"], dice)
            endings[round], common = solved(round)
            reads += common
            print(round, *(100 * endings[round]).round().astype(int), flush=True)
    fit_changes(endings)
    fit_reading(reads)
    print("In palifico rounds:")
    others = ([rng.randint(1, MAX_DICE) for _ in range(seats - 1)] for seats in PALIFICO_ROUNDS)
    rounds = (Round(RULES["perudo"], (1, *dice), palifico=True) for dice in others)
    fit_reading([read for round in rounds for read in solved(round)[1]])


if __name__ == "__main__":
    main()
