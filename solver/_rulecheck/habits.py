"""How the equilibrium bids and challenges against itself, measured against the average."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles
from dudo._policy.policy import Policy
from dudo._rulecheck.tally import SeatTally, tally_self_play

# Distances from the rounded-down average. The first and the last take in all beyond them.
DISTANCES = range(-2, 4)
DISTANCES_BY_FACE = range(5)


class _Cases(NamedTuple):
    """One entry for each seat, bid and hand. `SeatTally` explains the four counts."""

    on_wilds: NDArray[np.bool_]
    distance: NDArray[np.int64]
    held: NDArray[np.int64]  # dice in hand that count as the bid's face
    made: Doubles
    faced: Doubles
    challenged: Doubles
    false: Doubles

    def where(self, wanted: NDArray[np.bool_]) -> "_Cases":
        return _Cases._make(column[wanted] for column in self)


def check_habits(policy: Policy) -> dict[str, Any]:
    tallies = tally_self_play(policy)
    cases = _Cases._make(map(np.concatenate, zip(*map(_cases_of, tallies), strict=True)))
    by_face = {"wild": cases.where(cases.on_wilds), "other": cases.where(~cases.on_wilds)}
    return {
        "in_play": _rule_raises(tallies),
        "habits": _bids(cases),
        "challenges": _challenges(cases, DISTANCES),
        "forced": {"edge": sum(each.forced for each in tallies)},
        "by_face": {
            kind: {
                "share": some.made.sum() / cases.made.sum(),
                "habits": _bids(some),
                "challenges": _challenges(some, DISTANCES_BY_FACE),
                "challenges_two_above": _challenges_by_held(some.where(some.distance == 2)),
            }
            for kind, some in by_face.items()
            if some.made.any()
        },
    }


def _cases_of(tally: SeatTally) -> _Cases:
    rule = tally.rule
    on_wilds = np.broadcast_to(rule.face[:, None] + 1 == rule.round.wild_face, rule.distance.shape)
    counts = tally.made, tally.faced, tally.challenged, tally.false
    return _Cases._make(map(np.ravel, (on_wilds, rule.distance, rule.held[rule.face], *counts)))


def _rule_raises(tallies: Sequence[SeatTally]) -> dict[str, Any]:
    turns = sum(each.faced.sum() for each in tallies)
    legal, true, doubtful = (
        sum(each.rule_raises[name] for each in tallies) for name in ("legal", "true", "doubtful")
    )
    examples = (example for each in tallies for example in each.least_true)
    return {
        "legal": legal / turns,
        "true": true / legal if legal else None,
        "doubtful": doubtful / legal if legal else None,
        "worst": min(examples, key=lambda case: (case["true"], -case["frequency"]), default=None),
    }


def _bids(cases: _Cases) -> dict[str, float]:
    kinds = {
        "below": cases.distance < 0,
        "at": cases.distance == 0,
        "above": cases.distance > 0,
        "bluffs": cases.held == 0,
    }
    return {name: cases.made[kind].sum() / cases.made.sum() for name, kind in kinds.items()}


def _challenges(cases: _Cases, distances: range) -> list[dict[str, float]]:
    return _answers_by("distance", cases.distance.clip(distances[0], distances[-1]), cases)


def _challenges_by_held(cases: _Cases) -> list[dict[str, float]]:
    return _answers_by("held", cases.held, cases)


def _answers_by(name: str, groups: NDArray[np.int64], cases: _Cases) -> list[dict[str, float]]:
    """For each group of bids: how many a round are faced, and the shares challenged and false."""
    rows = []
    for group in np.unique(groups[cases.faced > 0]).tolist():
        some = cases.where(groups == group)
        faced = some.faced.sum()
        shares = {"challenged": some.challenged.sum() / faced, "false": some.false.sum() / faced}
        rows.append({name: group, "faced": faced, **shares})
    return rows
