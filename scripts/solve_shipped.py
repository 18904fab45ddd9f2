"""Rebuild the shipped policies, or those named. It resumes from its checkpoints in build/."""

import argparse
import shutil

from dudo._cli.progress import batch_progress
from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES
from dudo._match.chain import every_round
from dudo._policy import store
from dudo._solving.batch import Task, solve_here
from dudo._solving.devices import CPU, DEVICES, GPU, GPU_GAP, checked_device
from dudo._solving.stopping import StopCriteria
from dudo._stakes import Stakes
from dudo.games._internal import DudoError, Round, parse_round
from project import RESULTS, ROOT

MEMORY = 12e9
GAPS = {2: 1e-7, 3: 5e-7, 4: 5e-6, 5: 5e-5, 6: 1.9e-4}  # by the dice in all
LARGE_GAP = 2e-4


def gap_for(round: Round, device: str) -> float:
    gap = GAPS.get(sum(round.dice), LARGE_GAP)
    return min(gap, GPU_GAP) if device == GPU else gap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="*", type=parse_round, help="such as 5v5; all by default")
    parser.add_argument("--device", choices=DEVICES, default=CPU)
    options = parser.parse_args()
    rounds, device = options.rounds or every_round(parse_round("5v5")), options.device
    try:
        checked_device(device, rounds[0])
    except DudoError as error:
        parser.error(str(error))
    folder = ROOT / "build" / "policies"
    store.make_folder(folder)
    with batch_progress() as report:
        for round in rounds:
            criteria = StopCriteria(gap_for(round, device), memory=MEMORY)
            task = Task(round, Stakes.alone(round), criteria, folder / store.file_name(round))
            solve_here(task, UPDATE_RULES[DEFAULT_UPDATE], report, device=device)
            shutil.copy(task.path, RESULTS / "policies")


if __name__ == "__main__":
    main()
