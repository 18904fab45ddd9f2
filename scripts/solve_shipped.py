"""Rebuild the shipped policies. Interrupted, it goes on from its checkpoints in build/."""

import shutil
from pathlib import Path

from dudo._cli.progress import batch_progress
from dudo._match.chain import every_round
from dudo._match.table import solve_match
from dudo._solving.goal import USUAL_MEMORY, Goal
from dudo._solving.workers import processes
from dudo.games._notation import parse_round

ROOT = Path(__file__).parent.parent
GAP_BY_DICE = {2: 2e-7, 3: 5e-6, 4: 2e-5, 5: 5e-4, 6: 1.6e-3, 7: 4e-3, 8: 4.5e-3, 9: 8e-3, 10: 5e-3}


def main() -> None:
    folder = ROOT / "build" / "policies"
    goals = {r: Goal(GAP_BY_DICE[sum(r.dice)]) for r in every_round(parse_round("5v5"))}
    with processes(USUAL_MEMORY) as workers, batch_progress() as report:
        solve_match(goals, folder, workers, report)
    for policy in folder.glob("*.dudo"):
        shutil.copy(policy, ROOT / "results" / "policies")


if __name__ == "__main__":
    main()
