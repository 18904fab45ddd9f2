"""Fitting the bot's networks by self-play: a policy gradient with a bonus for entropy.

Each step plays rounds at random tables. At each of the bot's decisions it rolls every likely move
out on the same dice, so that the luck of the deal mostly cancels between them.
"""

import random
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dudo._agents.names import AVERAGE_RULE
from dudo._multiplayer.kernels.layout import Numbers, bid_numbers, counts_of_every_hand, layout_of
from dudo._multiplayer.kernels.network import (
    BIAS,
    FEATURES,
    FIRST,
    KINDS,
    OUTPUT,
    SECOND,
    SHAPE,
    UNITS,
)
from dudo._multiplayer.kernels.scratch import new_scratch
from dudo._multiplayer.kernels.selfplay import Batch, gather
from dudo._multiplayer.players import LEARNER, player_row
from dudo._tables import Doubles, Floats
from dudo.games._internal import MAX_DICE, RULES, Bidding, Round, parse_rules

TABLES_A_STEP, ROUNDS_A_TABLE, MOST_ROWS = 16, 24, 40_000
RATES = 4e-3, 2e-4  # Adam's, at the first step and the last
TEMPERATURES = 0.08, 0.02  # the bonus for entropy, in dice
RULE_TABLES = 0.25  # the share of tables at which half the seats follow the average rule
WORTH = 2.0  # a player's chance in the match is taken to grow as their dice to this power

HOUSE_RULES = [
    *RULES,
    *("open-ones", "ones-lowest", "ones-before-double", "face-first", "no-wilds+face-first"),
    *("no-calza", "calza-in-turn"),
]


def train(steps: int, seed: int = 0) -> Iterator[Floats]:
    """Yields the networks after each step."""
    rng, tables = np.random.default_rng(seed), random.Random(seed)
    networks = _untrained(rng)
    mean, square = np.zeros((2, *SHAPE), np.float32)
    batch = Batch(
        np.zeros(MOST_ROWS, np.int64),
        np.zeros((MOST_ROWS, FEATURES), np.float32),
        *np.zeros((3, MOST_ROWS), np.float32),
    )
    rates, temperatures = (np.geomspace(*ends, steps) for ends in (RATES, TEMPERATURES))
    for step, (rate, temperature) in enumerate(zip(rates, temperatures, strict=True), start=1):
        rows = 0
        for _ in range(TABLES_A_STEP):
            round = _random_round(tables)
            layout = layout_of(round)
            players, deals = _random_players(round, tables), _random_deals(round, rng)
            setting = _payoffs(round.dice), temperature, tables.getrandbits(32)
            memory = bid_numbers(Bidding(round)), new_scratch(round.sides), new_scratch(round.sides)
            arguments = layout, networks, players, deals, *setting, *memory, batch, rows
            rows = gather(*arguments)
        slope = np.array([gradient(networks[kind], *_rows_of(batch, rows, kind)) for kind in KINDS])
        mean += 0.1 * (slope - mean)  # Adam
        square += 0.005 * (slope**2 - square)
        networks += rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.995**step)) + 1e-6)
        yield networks


def _untrained(rng: np.random.Generator) -> Floats:
    networks = rng.normal(0, UNITS**-0.5, SHAPE).astype(np.float32)
    networks[:, BIAS] = 0.1
    networks[:, OUTPUT] *= 0.1
    return networks


def _rows_of(batch: Batch, rows: int, kind: int) -> tuple[Floats, Floats]:
    (chosen,) = np.nonzero((batch.kinds[:rows] == kind) & (batch.slopes[:rows] != 0))
    return batch.features[chosen], batch.slopes[chosen]


def gradient(network: Floats, features: Floats, slopes: Floats) -> Floats:
    """Of the sum of each row's score times its slope, by the network's weights."""
    first = np.maximum(features @ network[FIRST:SECOND], 0)
    second = np.maximum(first @ network[SECOND:BIAS] + network[BIAS], 0)
    by_second = slopes[:, None] * network[OUTPUT] * (second > 0)
    by_first = by_second @ network[SECOND:BIAS].T * (first > 0)
    layers = features.T @ by_first, first.T @ by_second, by_second.sum(axis=0), slopes @ second
    return np.vstack(layers)


def _random_round(rng: random.Random) -> Round:
    """Mostly perudo, at any stage of a match."""
    usual = rng.random() < 0.75
    rules = parse_rules("perudo" if usual else rng.choice(HOUSE_RULES))
    sides = 6 if usual or rng.random() < 0.7 else rng.randint(2, 9)
    (seats,) = rng.choices(range(2, 7), [4, 6, 5, 3, 2])
    usually = rng.uniform(1, MAX_DICE + 0.5)
    dice = [min(max(round(rng.gauss(usually, 1.1)), 1), MAX_DICE) for _ in range(seats)]
    palifico = rules.palifico and seats > 2 and dice[0] == 1 and rng.random() < 0.6
    return Round(rules, tuple(dice), sides, palifico)


def _random_players(round: Round, rng: random.Random) -> Doubles:
    share = 0.5 if rng.random() < RULE_TABLES else 0
    rule = player_row(AVERAGE_RULE)
    return np.array([rule if rng.random() < share else LEARNER for _ in round.dice])


def _random_deals(round: Round, rng: np.random.Generator) -> Numbers:
    """[deal, seat, face]"""
    rolls = rng.integers(round.sides, size=(ROUNDS_A_TABLE, sum(round.dice)))
    by_die = counts_of_every_hand(round, 1)[rolls]
    return np.add.reduceat(by_die, np.cumsum((0, *round.dice[:-1])), axis=1)


@lru_cache(maxsize=32_768)
def _payoffs(dice: tuple[int, ...]) -> Doubles:
    """[seat, at stake, change + 1]: the change in the seat's chance, where its own die is 1."""
    seats = np.arange(len(dice))
    changes = np.eye(len(dice))[:, :, None] * [-1, 0, 1]
    worth = np.minimum(np.array(dice)[:, None, None] + changes, MAX_DICE) ** WORTH
    chances = worth / worth.sum(axis=0)
    gains = chances - chances[:, :, 1:2]
    payoffs: Doubles = gains / -gains[seats, seats, 0][:, None, None]
    return payoffs
