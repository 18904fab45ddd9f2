"""Between stored strategies and the sequence form."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles
from dudo._engine.strategy import Strategy
from dudo._exact.plans import History, Plan, by_decision
from dudo.games._internal import DUDO, NO_BID, Round

RARE = 0.01  # below one over the longest ladder, so that every hand keeps an opening
STEPS = 2**32 - 1  # the weight of a hand's likeliest action


def support(strategy: Strategy) -> Iterator[tuple[History, NDArray[np.bool_]]]:
    """The strategy's sequences, but for those that a hand rarely gets to by its own choices."""
    round = strategy.round
    waiting: list[tuple[History, Doubles]] = [((), np.ones(len(round.hands(strategy.seat))))]
    while waiting:
        bidding, reach = waiting.pop()
        if (node := strategy.find(list(bidding))) is None:
            continue
        if len(bidding) % 2 != strategy.seat:
            actions = round.legal_actions(bidding[-1] if bidding else NO_BID)
            waiting += [((*bidding, bid), reach) for bid in actions if bid != DUDO]
            continue
        for bid, chances in strategy.choices(node).items():
            if bid != DUDO and (hands := reach * chances >= RARE).any():
                yield (*bidding, bid), hands
                waiting.append(((*bidding, bid), reach * chances))


def as_strategy(round: Round, seat: int, plan: Plan) -> Strategy:
    """A plan in floats, with its probabilities rounded as finely as a policy's file allows."""
    weights: dict[History, Doubles] = {}
    for decision, raises in sorted(by_decision(plan).items()):
        if len(decision) > 1 and decision[:-1] not in weights:
            continue  # rounding has taken the way here
        raising = np.array([plan[bidding] for bidding in raises])
        challenging = np.maximum(plan[decision[:-1]] - raising.sum(axis=0), 0)
        shares = np.array([challenging * (raising.any(axis=0) & bool(decision)), *raising])
        rows = np.rint(STEPS * (shares / np.maximum(shares.max(axis=0), 1e-300)))
        moves = zip([(*decision, DUDO), *raises], rows, strict=True)
        weights |= {bidding: row for bidding, row in moves if row.any()}

    nodes = sorted({(), *weights, *(own[:-1] for own in weights)}, key=lambda b: (len(b), b))
    children, unplayed = by_decision(nodes), np.zeros(len(plan[()]))
    table = np.array([weights.get(node, unplayed) for node in nodes], np.uint32)
    strategy = Strategy(
        round,
        seat,
        1,  # no floor
        action=np.array([node[-1] if node else DUDO for node in nodes], np.uint8),
        children=np.array([len(children[node]) for node in nodes], np.uint8),
        sequences=np.count_nonzero(table, axis=1).astype(np.uint16),
        hand=np.nonzero(table)[1].astype(np.uint16),
        weight=table[table > 0],
    )
    strategy.check()
    return strategy
