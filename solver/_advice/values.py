"""What each action is worth against the stored opponent, exactly."""

from functools import lru_cache

from dudo._advice.position import Position
from dudo._arrays import Doubles
from dudo._engine.certificate import best_response_values
from dudo._engine.threads import Threads
from dudo.games._internal import DUDO


@lru_cache(maxsize=8)
def stored_wins(position: Position) -> dict[int, Doubles]:
    """By action and hand: the chance of winning by taking it and then playing a best response.

    The stored opponent must be able to get to `position`.
    """
    opponent, belief = position.profile.strategies[1 - position.seat], position.belief()
    arrays = position.arrays
    nodes = {
        action: None if action == DUDO else opponent.find([*position.bids, action])
        for action in position.legal_actions
    }

    def from_node(node: int) -> Doubles:
        depth = len(position.bids) + 1
        return position.as_chances(best_response_values(opponent, arrays, node, depth, belief))

    answered = sorted({node for node in nodes.values() if node})  # merged openings share one
    with Threads(2) as threads:
        wins = dict(zip(answered, threads.share(from_node, answered), strict=True))
    return {
        action: wins[node] if node else position.ending(action, belief)
        for action, node in nodes.items()
    }
