"""Each player's chance of winning a match of two to six, from the start of a round.

Once two are left it is the middle of the certified bounds, wherever their rounds are stored. The
rest is an estimate: a formula says whose die a round takes or gives back, and the match is played
out by it. `scripts/fit_table.py` fits the formula to solved rounds, and checks the result.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles
from dudo._match.chain import MatchBounds, every_round, match_bounds
from dudo._policy import store
from dudo.games._internal import MAX_DICE, MAX_PLAYERS, Round, Rules, Table

Dice = NDArray[np.int64]
"""[round, seat]"""

CHANGES = -1, 1  # in a seat's dice, by a round
WEIGHTS = np.array([-0.9, -1.6, 1.15, 0.24, -0.22, 0.15, -0.27, -2.53, 1.28, -2.09])
"""Of `features`."""

SWEEPS = 12  # each lets a match have about one more regained die
_PLACES = (MAX_DICE + 1) ** np.arange(MAX_PLAYERS)


def features(dice: Dice, calza: bool) -> Doubles:
    """[round, change, seat, feature]: what the chance of that change in that seat depends on."""
    seats, own = dice.shape[1], np.log(dice)
    total = np.log(dice.sum(axis=1, keepdims=True))
    opener = (np.arange(seats) == 0) * (seats - 2) / seats
    opposite = np.sin(np.pi * np.arange(seats) / seats) * (seats - 2)
    last = (dice == 1) * calza  # a last die calls calza often, and more so among many dice
    losing = [own / seats, last, last * total, opener, opposite, opposite * total]
    regaining = [1, last, last * total, own]
    rows = [[*losing, *[0] * len(regaining)], [*[0] * len(losing), *regaining]]
    spread = [[np.broadcast_to(each, dice.shape) for each in row] for row in rows]
    return np.array(spread, float).transpose(2, 0, 3, 1)


def change_chances(dice: Dice, calza: bool, weights: Doubles = WEIGHTS) -> Doubles:
    """[round, change, seat]: the chance that a round ends in that change to that seat's dice."""
    odds = np.exp(features(dice, calza) @ weights)
    odds[:, 1] *= (dice < MAX_DICE) & calza
    chances: Doubles = odds / odds.sum(axis=(1, 2), keepdims=True)
    return chances


def win_chances(table: Table) -> Doubles:
    """By player. It takes no account of palifico, nor of a round that costs several dice."""
    chances, players = np.zeros(len(table.dice)), list(table.players)
    dice = np.array([table.dice[player] for player in players])
    by_seat = _every_start(table.rules, table.sides, len(players))[dice @ _PLACES[: len(dice)]]
    chances[players] = by_seat[: len(players)]
    return chances


@lru_cache(maxsize=16)
def _every_start(rules: Rules, sides: int, seats: int) -> Doubles:
    """[dice as digits, the opener's lowest, seat]: for tables of that many seats, or fewer."""
    wins = np.zeros(((MAX_DICE + 1) ** seats, seats))
    if seats == 1:
        return wins + 1
    smaller = _every_start(rules, sides, seats - 1)
    wins[: len(smaller), :-1] = smaller
    dice = np.array([*product(range(1, MAX_DICE + 1), repeat=seats)])
    starts = dice @ _PLACES[:seats]
    if seats == 2 and (certified := _certified(Round(rules, (1, 1), sides))):
        wins[starts] = [[certified[a, b], 1 - certified[a, b]] for a, b in dice.tolist()]
        return wins

    # Whoever's dice change opens the next round, or else the next player if they are out.
    order = np.arange(seats)
    left = dice[:, None, None] + np.multiply.outer(CHANGES, np.eye(seats, dtype=int))
    opener = order + (np.diagonal(left, axis1=2, axis2=3) == 0)
    next_seat = (order - opener[..., None]) % seats  # [round, change, whose, seat]
    following = (np.minimum(left, MAX_DICE) * _PLACES[next_seat]).sum(axis=3, keepdims=True)
    entries = (following * seats + next_seat).reshape(len(dice), -1, seats)
    chances = change_chances(dice, rules.calza and seats > 2).reshape(len(dice), 1, -1)
    totals = dice.sum(axis=1)
    levels = [totals == total for total in np.unique(totals)]
    parts = [(starts[level], chances[level], entries[level]) for level in levels]
    wins[starts] = 1 / seats
    for start, chance, entry in parts * SWEEPS:
        wins[start] = (chance @ wins.take(entry))[:, 0]
    return wins


def _certified(variant: Round) -> dict[tuple[int, ...], float]:
    """The opener's chance by dice, or nothing unless every round of two is stored."""
    known: dict[Round, MatchBounds] = {}
    for round in every_round(variant):
        if not (path := store.find(round, for_match=True)):
            return {}
        known[round] = match_bounds(store.summary_of(path, round, for_match=True), known)
    return {round.dice: sum(bounds.match) / 2 for round, bounds in known.items()}
