"""Every position that comes up when a policy plays itself."""

from collections.abc import Iterator

from dudo._advice.position import Position
from dudo._policy.policy import Policy
from dudo._tables import Doubles
from dudo.games._rules import DUDO


def self_play(policy: Policy) -> Iterator[tuple[Position, Doubles]]:
    """Each position, with the chance of getting there with each of the mover's hands."""
    frontier = [Position(policy)]
    while frontier:
        position = frontier.pop()
        own, other = position.reach[position.seat], position.reach[1 - position.seat]
        yield position, own * other.sum()
        for action, chances in position.choices.items():
            if action != DUDO and own @ chances > 0:
                frontier.append(position.after(action))
