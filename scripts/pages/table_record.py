"""The outcomes of `measure_table.py`. They are slow to make, so they are kept in results/."""

import hashlib
import json
import math
from typing import Any

from scipy.stats import binomtest

from dudo._multiplayer.kernels.network import SHIPPED as NETWORKS
from dudo._rulecheck.findings import Table
from pages.match_record import shipped_fingerprint
from pages.prose import paragraphs
from project import RESULTS

SHIPPED = "table.json"
BOT = "the bot"

Row = dict[str, Any]


def measured() -> dict[str, dict[str, Row]]:
    found: dict[str, dict[str, Row]] = json.loads((RESULTS / SHIPPED).read_text("utf-8"))
    return found


def share_won(row: Row) -> str:
    low, high = binomtest(row["wins"], row["matches"]).proportion_ci(method="wilson")
    return f"{row['wins'] / row['matches']:.1%} ({low:.1%}–{high:.1%})"


def _stamp() -> dict[str, str]:
    networks = hashlib.sha256((RESULTS / NETWORKS).read_bytes()).hexdigest()[:16]
    return {"networks": networks, "policies": shipped_fingerprint()}


def save(part: str, name: str, row: Row) -> None:
    record = measured()
    record[part][name] = row | _stamp()
    (RESULTS / SHIPPED).write_text(json.dumps(record, indent=1) + "\n", "utf-8")


def _staleness(rows: list[Row]) -> str:
    old = [what for what, now in _stamp().items() if any(row[what] != now for row in rows)]
    return f" Some rows were measured with earlier {' and '.join(old)}." if old else ""


def matches() -> str:
    rows = list(measured()["matches"].values())

    def table(caption: str, column: str, others: bool) -> Table:
        headers = [column, "Players", "Matches", "Fair share", "Wins (95% interval)", "× fair"]
        return Table(
            caption,
            headers,
            [
                [
                    row["others" if others else "one"],
                    str(row["players"]),
                    f"{row['matches']:,}",
                    f"{1 / row['players']:.1%}",
                    share_won(row),
                    f"{row['wins'] / row['matches'] * row['players']:.2f}",
                ]
                for row in rows
                if (row["one"] == BOT) == others
            ],
        )

    return paragraphs(
        table("One bot, at a table where all the others are alike:", "The others", True),
        table("One other player, at a table of bots:", "The player", False),
        _staleness(rows).strip(),
    )


def _bounds(lower: float, upper: float) -> str:
    """In percentage points, rounded outwards."""
    return f"{math.floor(1000 * lower) / 10:.1f}%–{math.ceil(1000 * upper) / 10:.1f}%"


def duels() -> str:
    rows = measured()["duels"]
    return paragraphs(
        Table(
            "Each pair of figures is a proved lower and upper bound."
            + _staleness(list(rows.values())),
            ["Round", "Wins as opener", "Wins as responder", "Mean of the seats", "Exploitability"],
            [
                [
                    name,
                    *(_bounds(*seat) for seat in row["against_equilibrium"]),
                    _bounds(
                        *(sum(end) / 2 for end in zip(*row["against_equilibrium"], strict=True))
                    ),
                    _bounds(*row["exploitability"]),
                ]
                for name, row in rows.items()
            ],
        )
    )
