"""Measure re-solved advice, and update its table in docs/measurements.md.

At seeded random positions, the advice is compared with the exact solution of a linear program
that is given the same beliefs about the dice.
"""

import random
import re
from collections.abc import Iterator

import numpy as np

import dudo
from dudo._policy.policy import profile_of
from pages.match_record import shipped_fingerprint
from pages.prose import replace_table
from project import ROOT, markdown, support, use_shipped_policies_only

ROUNDS, POSITIONS = ("1v1", "2v1", "1v2", "2v2", "3v1"), 20
MOST_RAISES = 9  # that are still legal at a position: each doubles the linear program's size

PAGE = ROOT / "docs" / "measurements.md"
HEADERS = ["Round", "Mean loss", "Worst loss", "Mean error", "Worst error"]


def stamp() -> str:
    """The line under the table that names the policies it measured. A test compares the two."""
    return f"<!-- measured with policies {shipped_fingerprint()} -->"


def odd_bidding(policy: dudo.Policy, rng: random.Random) -> list[str]:
    round = profile_of(policy).round
    while True:
        actions = sorted(rng.sample(range(1, len(round.ladder) + 1), rng.randint(1, 4)))
        if actions[0] in round.openings and 3 <= len(round.ladder) - actions[-1] <= MOST_RAISES:
            return [round.action_names[action] for action in actions]


def measure_rounds() -> Iterator[tuple[str, list[float]]]:
    """Each round, with its figures in the order of `HEADERS`."""
    measure, rng = support("advice_quality").measure, random.Random(0)
    for policy in map(dudo.load, ROUNDS):
        found = np.abs([measure(policy, odd_bidding(policy, rng)) for _ in range(POSITIONS)])
        yield policy.matchup, [float(of(column)) for column in found.T for of in (np.mean, np.max)]


def main() -> None:
    use_shipped_policies_only()
    rows = [[name, *(f"{each:.0e}" for each in figures)] for name, figures in measure_rounds()]
    table = markdown(HEADERS, rows)
    print(table)
    replace_table(PAGE, table)
    text = re.sub("<!-- measured with policies .* -->", stamp(), PAGE.read_text("utf-8"))
    PAGE.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
