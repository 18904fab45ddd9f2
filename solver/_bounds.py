"""What a certificate proves, and that as text, which is rounded so as to be still a bound."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any, NamedTuple

Bounds = tuple[float, float]
"""On the opener's chance of winning a round of two."""


class Gains(NamedTuple):
    """By seat: its expected payoff, and how much more a best response to the others gets."""

    values: tuple[float, ...]
    gains: tuple[float, ...]

    @property
    def gap(self) -> float:
        return sum(self.gains) / 2


Certificate = Bounds | Gains
"""Two players have bounds. A table has no value to bound, and has gains instead."""

ROUGH_GAP = 0.01
"""A policy with a wider gap is rough: nothing may call it an equilibrium."""


def gap_of(certificate: Certificate) -> float:
    return certificate.gap if isinstance(certificate, Gains) else certificate[1] - certificate[0]


def span_of(certificate: Certificate) -> Bounds:
    """As a solve's history has it: the bounds, or for a table 0 and the gap."""
    return (0.0, certificate.gap) if isinstance(certificate, Gains) else certificate


def fields_of(certificate: Certificate) -> dict[str, Any]:
    """As the commands' JSON has it."""
    if isinstance(certificate, Gains):
        return certificate._asdict()
    return {"lower": certificate[0], "upper": certificate[1]}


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


def format_guarantee(chance: float) -> str:
    """A guarantee is rounded down, so that what is printed still holds."""
    return f"{math.floor(1000 * chance + 1e-9) / 10:.1f}%"


def name_by_gap(gap: float) -> str:
    """What a sentence may call a policy with that gap."""
    return f"a rough policy (gap {format_gap(gap)})" if gap > ROUGH_GAP else "the equilibrium"
