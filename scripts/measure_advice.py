"""Re-solved advice at seeded random positions, against a linear program for the same beliefs."""

import random

import numpy as np

import dudo
from project import markdown, support, use_shipped_policies_only

ROUNDS, POSITIONS = ("1v1", "2v1", "1v2", "2v2", "3v1"), 20
MOST_RAISES = 9  # left on the ladder: the linear program doubles with each


def odd_bidding(policy: dudo.Policy, rng: random.Random) -> list[str]:
    round = policy._round
    while True:
        actions = sorted(rng.sample(range(1, len(round.ladder) + 1), rng.randint(1, 4)))
        if actions[0] in round.openings and 3 <= len(round.ladder) - actions[-1] <= MOST_RAISES:
            return [round.action_names[action] for action in actions]


def main() -> None:
    use_shipped_policies_only()
    measure, rng, rows = support("advice_quality").measure, random.Random(0), []
    for policy in map(dudo.load, ROUNDS):
        found = np.abs([measure(policy, odd_bidding(policy, rng)) for _ in range(POSITIONS)])
        figures = (summary(column) for column in found.T for summary in (np.mean, np.max))
        rows.append([policy.matchup, *(f"{figure:.0e}" for figure in figures)])
    print(markdown(["Round", "Mean loss", "Worst loss", "Mean error", "Worst error"], rows))


if __name__ == "__main__":
    main()
