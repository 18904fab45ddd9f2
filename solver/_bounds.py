"""Bounds as text. Each is rounded outwards, so that what is printed is still a bound."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

Bounds = tuple[float, float]

ROUGH_GAP = 0.01
"""A policy with a wider gap is rough: nothing may call it an equilibrium."""


def format_bounds(
    lower: float, upper: float, digits: int | None = None, joint: str = " to "
) -> str:
    digits = digits or min(9, max(4, 2 - math.floor(math.log10(max(upper - lower, 1e-9)))))
    step = Decimal(10) ** -digits
    low = Decimal(str(lower)).quantize(step, ROUND_FLOOR)
    high = Decimal(str(upper)).quantize(step, ROUND_CEILING)
    return f"{low:f}{joint}{high:f}"


def format_gap(gap: float) -> str:
    """A gap bounds the exploitability from above, so it is rounded up."""
    return f"{float(Context(2, ROUND_CEILING).create_decimal(str(gap))):.1e}"


def name_by_gap(gap: float) -> str:
    """What a sentence may call a policy with that gap."""
    return f"a rough policy (gap {format_gap(gap)})" if gap > ROUGH_GAP else "the equilibrium"
