"""The grade of one move."""

from dataclasses import dataclass
from typing import Literal

from dudo._advice.option import Option

Source = Literal["certified", "resolved", "estimated"]
Verdict = Literal["best", "fine", "inaccurate", "blunder"]

INACCURATE, BLUNDER = 0.01, 0.1  # the least that each gives up, as a share of what is at stake


@dataclass(frozen=True)
class Grade:
    after: tuple[str, ...]
    """The bids before the move."""
    action: str
    win: float
    best: str
    """The action itself if the advice plays it, or else the one that the advice plays most."""
    best_win: float
    given_up: float
    source: Source
    uncertainty: float
    verdict: Verdict
    reason: str
    mix: tuple[Option, ...]
    """The actions that the advice plays, the most played first."""
    gap: float | None
    stake: float
    """These two are the advice's."""


def verdict_of(given_up: float, uncertainty: float, stake: float = 1) -> Verdict:
    """For a move that is not advised. Only the loss beyond the uncertainty counts."""
    surely = given_up - uncertainty
    if surely <= 0 or surely < INACCURATE * stake:
        return "fine"
    return "blunder" if surely >= BLUNDER * stake else "inaccurate"
