"""Chances, lists and small tables, as every front end words and shows them."""

import math
from collections.abc import Iterable, Sequence

SEATS = "opener", "responder"  # of a round of two
ROUGH = 0.005  # with this uncertainty or more, a tenth of a percentage point means nothing
LEAST_STAKE = 1e-3  # a smaller one adds no more digits


def percent(chance: float | None, uncertainty: float = 0, stake: float = 1) -> str:
    """A chance as a percentage. It is never rounded to 0% or 100%, which would claim certainty.

    It gets more digits where the `stake`, which is the difference that matters, is small.
    """
    if chance is None:
        return "–"
    digits = _digits(uncertainty, stake)
    step = 0.01 / 10**digits
    if 1e-12 < chance < step / 2:
        return f"<{step:.{digits}%}"
    if 1 - step / 2 <= chance < 1 - 1e-12:
        return f">{1 - step:.{digits}%}"
    return f"{abs(chance):.{digits}%}"


def points(uncertainty: float, stake: float = 1) -> str:
    """An uncertainty in percentage points, rounded up to the digits that `percent` shows."""
    scale = 10 ** _digits(uncertainty, stake)
    amount = math.ceil(100 * uncertainty * scale) / scale
    return "1 point" if amount == 1 else f"{amount:g} points"


def _digits(uncertainty: float, stake: float) -> int:
    """After the decimal point of a percentage."""
    more = int(-math.log10(max(stake, LEAST_STAKE)))
    return more + 1 if uncertainty * 10**more < ROUGH else more


def listed(items: Iterable[str], joint: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {joint} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def floor_in_words(floor: str | None) -> str:
    """What a strategy denies itself, as the rest of a sentence about it."""
    return f"never bids below {floor}" if floor else "may bid as low as it likes"


def html_table(caption: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    from html import escape  # its tables would slow `dudo --help`

    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return (
        f"<table><caption>{escape(caption)}</caption>"
        f"<thead>{row('th', headers)}</thead><tbody>{body}</tbody></table>"
    )
