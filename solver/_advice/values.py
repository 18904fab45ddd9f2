"""What each action is worth against the stored opponent, exactly."""

from functools import cache, lru_cache

from dudo._advice.position import Position
from dudo._arrays import Doubles
from dudo._engine.certificate import best_response_values
from dudo.games._internal import DUDO


@lru_cache(maxsize=8)
def stored_wins(position: Position) -> dict[int, Doubles]:
    """By action and hand: the chance of winning by taking it and then playing a best response.

    The stored opponent must be able to get to `position`.
    """
    opponent, belief = position.profile.strategies[1 - position.seat], position.belief()

    @cache  # merged openings share a node
    def from_node(node: int) -> Doubles:
        depth = len(position.bids) + 1
        return position.as_chances(
            best_response_values(opponent, position.arrays, node, depth, belief)
        )

    wins = {}
    for action in position.legal_actions:
        node = None if action == DUDO else opponent.find([*position.bids, action])
        wins[action] = position.ending(action, belief) if node is None else from_node(node)
    return wins
