"""Time the solver. Run it on an idle machine: python scripts/benchmark.py [SECTION ...]"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pyspiel

import dudo
from dudo._engine.updates import UPDATE_RULES
from project import markdown

PEER_GAP = 5e-4
COMMANDS = {  # with the target for each
    "--help": "0.3 s",
    "odds 8x4 --dice 25": "at once",
    "query --hand 1,4 --against 2 --json": "2.5 s",
    "query --hand 1,2,4,4,6 --against 5 --json": "4 s, 1 GB",
    "query --hand 1,2,4,4,6 --against 5 --json --bids 1x2,1x3,1x4": "about 3 s more",
    "verify 5v5 --json": "60 s",
    "solve 1v1 --gap 1e-6 --json": "2 s",
    "solve 2v1 --gap 1e-5 --json": "10 s",
    "solve 3v1 --gap 1e-4 --json": "15 s",
    "solve 1v3 --gap 1e-4 --json": "15 s",
    "solve 2v2 --gap 1e-3 --json": "15 s, 500 MB",
    "solve 5v5 --gap 0.02 --json": "300 s, 4 GB",
    "solve 5v5 --gap 0.01 --json": "",
    "match 2v2 --rules bluff --gap 1e-3 --json": "about 60 s",
}


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(game: Any) -> tuple[float, float]:
    """OpenSpiel's seconds up to its last check that still missed the gap, and our median.

    Its checks are free, and our time is the whole call. We run after every ten of its
    iterations, so that both meet the same swings in a shared machine's speed.
    """
    solve, ours = partial(dudo.solve, game, gap=PEER_GAP), []
    assert solve().gap <= PEER_GAP
    solver, seconds, iterations, missed_at = pyspiel.CFRPlusSolver(game), 0.0, 0, 0.0
    while (gap := pyspiel.exploitability(game, solver.tabular_average_policy())) > PEER_GAP:
        missed_at = seconds
        print(f"{game}: gap {gap:.1e} after {seconds:.0f} s", file=sys.stderr)
        share = 0.5 if gap > 4 * PEER_GAP else 0.15 if gap > 1.3 * PEER_GAP else 0.03
        for _ in range(max(10, math.ceil(share * iterations))):
            seconds += seconds_of(solver.evaluate_and_update_policy)
            iterations += 1
            if iterations % 10 == 0:
                ours.append(seconds_of(solve))
    return missed_at, statistics.median(ours)


def peer() -> str:
    rows = []
    for name in ("liars_dice", "liars_dice(numdice=2,dice_sides=3)"):
        theirs, ours = race(pyspiel.load_game(name))
        rows.append([f"`{name}`", f"{theirs:.0f} s", f"{ours:.3f} s", f"{theirs / ours:.0f}×"])
    return markdown(["Game", "`pyspiel.CFRPlusSolver`", "dudo", "Ratio"], rows)


def run_command(command: str) -> tuple[float, float, float]:
    """The process's seconds, those of them spent solving, and its peak in megabytes."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "dudo", *command.split()],
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"DUDO_HOME": home},
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        report = json.load(output) if "--json" in command and not status else {}
    assert status == 0, command
    assert report.get("reached", True), command
    return seconds, report.get("seconds", 0), usage.ru_maxrss / 1e3


def commands() -> str:
    run_command("solve 1v1")  # compiles the kernels, if need be
    rows = []
    for command, target in COMMANDS.items():
        runs = [run_command(command)]
        if runs[0][0] < 12:
            runs += [run_command(command), run_command(command)]
        whole, solving, peak = map(statistics.median, zip(*runs, strict=True))
        name, part = f"`dudo {command.replace(' --json', '')}`", f"{solving:.1f} s"
        rows.append([name, f"{whole:.2f} s", part if solving else "", f"{peak:.0f} MB", target])
    return markdown(["Command", "Process", "Solving", "Peak memory", "Target"], rows)


def updates() -> str:
    most, rows = 15, []
    for matchup, gap in ("1v1", 1e-6), ("2v2", 1e-3), ("5v5", 0.02):
        found = (dudo.solve(matchup, gap=gap, seconds=most, update=u) for u in UPDATE_RULES)
        cells = (
            f"{each.method.seconds:.2f} s" if each.gap <= gap else f"gap {each.gap:.0e} at {most} s"
            for each in found
        )
        rows.append([f"{matchup} to {gap:g}", *cells])
    return markdown(["Work", *(f"`{update}`" for update in UPDATE_RULES)], rows)


# Commands come first: a child's peak memory counts that of this process.
SECTIONS = {"commands": commands, "peer": peer, "updates": updates}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"no section is called {unknown.pop()}: choose from {', '.join(SECTIONS)}")
    for name, section in SECTIONS.items():
        if name in (sys.argv[1:] or SECTIONS):
            print(section(), end="\n\n", flush=True)
