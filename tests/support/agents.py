"""Agents as a user would write them, which hide what the library's shortcuts need."""

import numpy as np

from dudo._agents.model import ModelAgent
from dudo.games._internal import Bidding, State, Table, parse_round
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


def simulated(me, them, matchup, count, rng):
    """That many rounds between two people, who take turns to open, as a record holds them."""
    round, rounds = parse_round(matchup), []
    agents = [ModelAgent(round, person) for person in (me, them)]
    for number in range(count):
        opener, actions = number % 2, ()
        hands = [tuple(sorted(rng.choices(range(1, 7), k=round.dice[p ^ opener]))) for p in (0, 1)]
        while actions[-1:] != (0,):
            player = (opener + len(actions)) % 2
            moves = agents[player].moves(
                actions, round.hands(len(actions) % 2).index(hands[player])
            )
            actions += (*rng.choices(list(moves), list(moves.values())),)
        rounds.append(
            State(
                Table.starting(round, opener),
                Bidding.of(round, actions),
                (hands[opener], hands[1 - opener]),
            )
        )
    return rounds
