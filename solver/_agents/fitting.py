"""Fitting a model of a person to recorded rounds, pulled towards a typical person."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy.optimize import approx_fprime, minimize

from dudo._agents.fitted import HEAVIEST, TYPICAL, FittedPerson
from dudo._agents.likelihood import Evidence, Explanation, Turns
from dudo._agents.portrait import SCALES, Habit, Total, Yardstick, describe
from dudo._arrays import Doubles
from dudo.games._internal import ME, NO_BID, Call, DudoError, Round, State

SPREAD = 2.0  # how far a person's weight is expected to lie from the typical one
CREDIBLE = 0.9


@dataclass(frozen=True)
class Fit:
    person: FittedPerson
    habits: dict[str, Habit]
    """Each with its central 90% credible interval."""
    description: list[str]
    moves: int
    unexplained: int
    """How many of the moves are calzas, which the model never calls."""


def fit(rounds: Iterable[State], mine: bool = False) -> Fit:
    """A model of the record's other players, taken as one, or with `mine` of its keeper."""
    evidence, calzas = evidence_in(rounds, mine)
    if not evidence:
        whose = "you" if mine else "the other player"
        raise DudoError(f"the record has no bid or challenge by {whose}")
    weights = likeliest_weights(evidence, typical := np.array(list(TYPICAL.values())))
    curvature = approx_fprime(weights, lambda each: _cost(each, evidence, typical)[1], 1e-5)
    habits = _habits(evidence, weights, np.linalg.inv((curvature + curvature.T) / 2))
    person = FittedPerson(tuple((weights.round(2) + 0.0).tolist()))
    moves = calzas + sum(len(each.action) for each in evidence)
    return Fit(person, habits, describe(habits, "you" if mine else "they"), moves, calzas)


def evidence_in(rounds: Iterable[State], mine: bool) -> tuple[list[Evidence], int]:
    """The bids and challenges of those players, and the number of their calzas."""
    turns, calzas = defaultdict[tuple[Round, int], list[Turns]](list), 0
    for state in rounds:
        round, last, made = state.round, NO_BID, defaultdict(list)
        for seat, move in state.bidding.moves:
            if (state.table.players[seat] == ME) == mine:
                if move is Call.CALZA:
                    calzas += 1
                else:
                    made[seat].append((last, round.action(move)))
            last = round.action(move)
        for seat, moves in made.items():
            alike = round.dice.index(round.dice[seat])
            turns[round, alike].append(Turns(state.hands[seat], moves))
    return [Evidence(*key, each) for key, each in turns.items()], calzas


def likeliest_weights(evidence: Sequence[Evidence], typical: Doubles) -> Doubles:
    bounds = [(-HEAVIEST, HEAVIEST)] * len(typical)
    found = minimize(_cost, typical, (evidence, typical), "L-BFGS-B", jac=True, bounds=bounds)
    weights: Doubles = found.x
    return weights


def _cost(
    weights: Doubles, evidence: Sequence[Evidence], typical: Doubles
) -> tuple[float, Doubles]:
    """The negated log of the posterior, and its gradient."""
    explained = [Explanation(each, weights) for each in evidence]
    away = (weights - typical) / SPREAD
    cost = away @ away / 2 - sum(each.log_likelihood for each in explained)
    return float(cost), away / SPREAD - sum(each.gradient() for each in explained)


def _habits(
    evidence: Sequence[Evidence], weights: Doubles, covariance: Doubles
) -> dict[str, Habit]:
    """The posterior is taken to be normal. An interval runs the way that the habit changes."""
    yardsticks = [Yardstick(each) for each in evidence]

    def totals(weights: Doubles) -> list[Total]:
        pairs = zip(yardsticks, evidence, strict=True)
        parts = (yardstick.totals(Explanation(seen, weights)) for yardstick, seen in pairs)
        return [Total.sum_of(each) for each in zip(*parts, strict=True)]

    def levels(weights: Doubles) -> list[float]:
        return [each.fitted / (each.occasions + 1e-9) for each in totals(weights)]

    habits, likeliest = {}, totals(weights)
    slopes, reach = approx_fprime(weights, levels, 1e-5), NormalDist().inv_cdf((1 + CREDIBLE) / 2)
    for number, (name, slope) in enumerate(zip(SCALES, slopes, strict=True)):
        step = reach * covariance @ slope / math.sqrt(max(slope @ covariance @ slope, 1e-18))
        # Totals are whole numbers, so each end gets half a move more.
        ends = [totals(weights + way * step)[number].matched(name, way / 2) for way in (-1, 1)]
        value = likeliest[number].matched(name)
        lower, upper, occasions = min(*ends, value), max(*ends, value), likeliest[number].occasions
        habits[name] = Habit(round(value, 2), round(lower, 2), round(upper, 2), float(occasions))
    return habits
