"""The results of the rule check, arranged for the report's questions to draw on."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dudo._display import listed
from dudo._rulecheck.check import Results, widest_gap
from dudo._rulecheck.words import share
from dudo.games._internal import face_name, parse_round


class Exhibit(NamedTuple):
    caption: str  # what the figures are, and what they average over
    headers: list[str]
    rows: list[list[str]]


class Verdict(NamedTuple):
    question: str
    answer: str
    evidence: str
    caveat: str
    table: Exhibit | None = None


class Findings:
    """Every verdict draws on these, so making them refuses the results of a poor policy."""

    def __init__(self, results: Results) -> None:
        self.results, self.gap = results, widest_gap(results)
        self.rounds: dict[str, Any] = results["rounds"]
        self.dice = {name: parse_round(name).dice for name in self.rounds}
        self.name = max(self.rounds, key=lambda name: sum(self.dice[name]))
        """The largest round, which the report describes in most detail."""
        self.largest = self.rounds[self.name]
        self.sample = {
            name: found
            for name, found in self.rounds.items()
            if len(set(self.dice[name])) == 1 or name == self.name
        }
        """The rounds that a small table shows: those with equal dice, and the largest."""
        round = parse_round(self.name, results["rules"], results["sides"])
        self.faces = {"wild": face_name(round.wild_face)} if round.wild_face else {}
        bids_on_wilds = any(bid.face == round.wild_face for bid in round.ladder)
        self.faces["other"] = "other faces" if bids_on_wilds else "any face"
        """How to name each kind of bid in `by_face`."""

    def challenge_rates(self, kind: str, name: str | None = None) -> dict[int, float]:
        """How often such bids are challenged, by distance. The default round is the largest."""
        by_face = self.rounds[name or self.name]["by_face"]
        rows = by_face[kind]["challenges"] if kind in by_face else []
        return {row["distance"]: row["challenged"] for row in rows}

    def challenge_thresholds(self) -> dict[str, int | None]:
        """For each kind of bid: the distance from which on most are challenged, if there is one."""
        thresholds = {}
        for kind in self.largest["by_face"]:
            rates = self.challenge_rates(kind)
            mostly = (d for d in rates if all(rates[later] > 0.5 for later in rates if later >= d))
            thresholds[kind] = min(mostly, default=None)
        return thresholds

    def second_opinion(self, figures: Callable[[Any], dict[str, float | None]]) -> str:
        """Which of a round's `figures` differs most in a second equilibrium, and by how much.

        Each figure is keyed by the words that name it in the sentence.
        """
        others = {n: row for n, row in self.results["second_opinions"].items() if n in self.rounds}
        changes = [
            (abs(second - first), name, label, first, second)
            for name, other in others.items()
            for label, first in figures(self.rounds[name]).items()
            if first is not None and (second := figures(other).get(label)) is not None
        ]
        if not changes:
            return "No second equilibrium was compared."
        _, name, label, first, second = max(changes)
        return (
            f"On solving {listed(others)} a second time, the figure that changes most is "
            f"{label}: in {name} it goes from {share(first, 1)} to {share(second, 1)}."
        )
