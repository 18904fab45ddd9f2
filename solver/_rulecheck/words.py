"""Figures and a strategy's limits, as the report and the plots word them."""

from collections.abc import Iterable

MARGIN = 0.01  # one action counts as better than another only if it wins this much more often


def share(part: float | None, digits: int = 0) -> str:
    return "–" if part is None else f"{part:.{digits}%}"


def points(difference: float) -> str:
    """A difference between two chances, in percentage points."""
    return f"{100 * difference:z.1f} points"


def listed(items: Iterable[str], joint: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {joint} {last}" if others else last


def floor_in_words(floor: str | None) -> str:
    """What a strategy denies itself, as the rest of a sentence about it."""
    return f"never bids below {floor}" if floor else "may bid as low as it likes"
