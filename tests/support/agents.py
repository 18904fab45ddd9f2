"""Agents as a user would write them, which hide what the library's shortcuts need."""

import numpy as np

from dudo.games._internal import Bidding, State, Table
from support import plain_rules as plain


class Batched:
    """Passes on `strategy`, and counts the calls."""

    def __init__(self, agent):
        self._agent, self.calls = agent, 0

    def strategy(self, bids):
        self.calls += 1
        return self._agent.strategy(bids)


class Erratic:
    """Gives every legal action a random probability, by its hand and all of the bids."""

    def __init__(self, hands, rules="perudo", sides=6, dice=2):
        self._hands, self._game, self._bids = (
            hands,
            (rules, sides),
            plain.all_bids(rules, sides, dice),
        )
        self.calls = 0

    def strategy(self, bids):
        self.calls += 1
        made = [tuple(map(int, bid.split("x"))) for bid in bids]
        raises = [
            b for b in self._bids if plain.may_follow(*self._game, made[-1] if made else None, b)
        ]
        names = [*map(plain.name, raises), *["dudo"] * bool(bids)]
        rng = np.random.default_rng([0, *np.ravel(made).astype(int)])
        weights = rng.random((len(names), self._hands[len(bids) % 2])) ** 4
        return dict(zip(names, weights / weights.sum(axis=0), strict=True))


def simulated(me, them, round, count, rng):
    """That many finished rounds, opened in turn. Each player is a function of a hand and bids."""
    rounds = []
    for number in range(count):
        table, bidding = Table.starting(round, number % round.seats), Bidding(round)
        faces = range(1, round.sides + 1)
        hands = tuple(tuple(sorted(rng.choices(faces, k=dice))) for dice in round.dice)
        while not bidding.call:
            player = them if table.players[bidding.mover] else me
            chances = player(hands[bidding.mover], tuple(map(str, bidding.bids)))
            (name,) = rng.choices(list(chances), list(chances.values()))
            bidding = bidding.play(round.moves[round.action_ids[name]]).in_turn
        rounds.append(State(table, bidding, hands))
    return rounds
