"""One action of a piece of advice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    action: str
    probability: float
    """How often the advice plays it."""
    win: float
    """The chance of winning by taking this action, and then playing as well as possible.

    Where the advice is `against` a player, it is that of then following the advice.
    """
    lose: float | None = None
    """At a table: the chance that this round then costs the player a die, or more in `bluff`."""
