"""Figures, as the report words them."""

MARGIN = 0.01  # one action counts as better than another only if it wins this much more often


def share(part: float | None, digits: int = 0) -> str:
    return "–" if part is None else f"{part:.{digits}%}"


def points(difference: float) -> str:
    """A difference between two chances, in percentage points."""
    return f"{100 * difference:z.1f} points"
