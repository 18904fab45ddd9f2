"""From an opener's strategy under `Abstraction.safe_opening` to one for the real game."""

from dataclasses import replace

import numpy as np

from dudo._engine.strategy import Strategy, lowest_bid

OPENING = 1  # the node of the lowest


def with_safe_opening(strategy: Strategy, floor: int) -> Strategy:
    """Its lowest opening becomes the lowest that this lower `floor` allows.

    That lets the responder make lower raises, and each gets a copy of the answer to the lowest so
    far. The search took that raise for true, so none of them can pay the responder more.
    """
    round, first_child = strategy.round, strategy.first_child.astype(np.int64)
    stand_in, safe = lowest_bid(round, 0, strategy.floor), lowest_bid(round, 0, floor)
    if strategy.action[OPENING] != stand_in:
        return replace(strategy, floor=floor)
    first = first_child[OPENING]
    answered = strategy.children[OPENING] and strategy.action[first] == stand_in + 1
    copies = stand_in - safe if answered else 0

    # The raise is the first node of its level, so what follows it is at the front of each.
    levels, start, end = [np.arange(first)], first, first + 1
    while copies and start < end:
        levels += [np.tile(np.arange(start, end), copies), np.arange(start, first_child[start])]
        start, end = first_child[start], first_child[end]
    source = np.concatenate([*levels, np.arange(start, len(strategy.action))])
    action, children, sequences = (
        column[source] for column in (strategy.action, strategy.children, strategy.sequences)
    )
    action[OPENING], children[OPENING] = safe, children[OPENING] + copies
    action[first : first + copies] = safe + 1 + np.arange(copies)
    shift = strategy.first_sequence[source + 1] - np.cumsum(sequences, dtype=np.int64)
    copied = shift.repeat(sequences) + np.arange(int(sequences.sum()))
    return Strategy(
        round, 0, floor, action, children, sequences, strategy.hand[copied], strategy.weight[copied]
    )
