"""The outcomes of `play_matches.py`. They are slow to make, so they are kept in results/."""

import hashlib
import json
from typing import Any

from scipy.stats import binomtest

from dudo._policy.store import SHIPPED
from dudo._rulecheck.findings import Exhibit
from pages.prose import paragraphs
from project import RESULTS

RECORD = RESULTS / "matches.json"


def shipped_fingerprint() -> str:
    """Changes whenever a shipped policy does."""
    digest = hashlib.sha256()
    for path in sorted(SHIPPED.glob("*.dudo")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _read() -> dict[str, dict[str, Any]]:
    record: dict[str, dict[str, Any]] = json.loads(RECORD.read_text("utf-8"))
    return record


def save(opponent: str, wins: int, matches: int) -> None:
    outcome = {"wins": wins, "matches": matches, "policies": shipped_fingerprint()}
    RECORD.write_text(json.dumps(_read() | {opponent: outcome}, indent=2) + "\n", "utf-8")


def passage() -> str:
    """The table for docs/measurements.md. It marks any row that other policies played."""
    rows, shipped = [], shipped_fingerprint()
    for opponent, outcome in _read().items():
        wins, matches = outcome["wins"], outcome["matches"]
        low, high = binomtest(wins, matches).proportion_ci(method="wilson")
        note = "" if outcome["policies"] == shipped else " (played by earlier policies)"
        figures = f"{wins} of {matches}", f"{wins / matches:.1%}", f"{low:.1%}–{high:.1%}"
        rows.append([opponent + note, *figures])
    headers = ["Opponent", "The solver wins", "Rate", "95% interval (Wilson)"]
    return paragraphs(Exhibit("These rates are estimates:", headers, rows))
