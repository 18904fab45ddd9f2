"""Time the solver, beside its peers or another release. Run it on an idle machine."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from project import ROOT, markdown

PEER_GAMES, PEER_GAP = ("liars_dice", "liars_dice(numdice=2,dice_sides=3)"), 5e-4
SOLVES = (  # the round, the gap, and how many runs to take the median of
    ("liars_dice", 5e-4, 15),
    ("2v1", 1e-5, 3),
    ("2v2", 1e-4, 3),
    ("1v4", 1e-3, 3),
    ("3v2", 1e-3, 1),
    ("3v3", 2e-3, 1),
    ("5v2", 5e-3, 1),
    ("3v5", 1e-2, 1),
    ("4v4", 1e-2, 1),
    ("5v5", 1e-2, 1),
)
COMMANDS = (
    "--help",
    "odds 8x4 --dice 25",
    "query --hand 1,4 --against 2",
    "query --hand 1,2,4,4,6 --against 5",
    "query --hand 1,2,4,4,6 --against 5 --bids 1x2,1x3,1x4",
    "verify 2v2",
    "verify 5v5",
)
LARGE_SOLVE = "solve 5v5 --gap 1e-3"
LARGE_TREE = "solve 5v5 --gap 0.01"  # its checkpoint has the tree on which iterations are timed


def timing(python: str, program: str, *arguments: object) -> Any:
    script = ROOT / "scripts" / "timings" / f"time_{program}.py"
    return json.loads(subprocess.check_output([python, str(script), *map(str, arguments)]))


def run_command(python: str, command: str, *more: str, cold: bool = False) -> tuple[float, float]:
    """The process's seconds and its peak in megabytes. If `cold`, no kernel is compiled yet."""
    with tempfile.TemporaryDirectory() as home:
        settings = {"DUDO_HOME": home} | ({"NUMBA_CACHE_DIR": home} if cold else {})
        start = time.perf_counter()
        process = subprocess.Popen(
            [python, "-m", "dudo", *command.split(), *more],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=home,
            env=os.environ | settings,
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        return time.perf_counter() - start, usage.ru_maxrss / 1e3


def beside_baseline(times: list[float], unit: str = "s") -> list[str]:
    ours, *baseline = times
    return [f"{each:.3g} {unit}" for each in times] + [f"{each / ours:.2f}×" for each in baseline]


def headers(options: argparse.Namespace, first: str, second: str, *last: str) -> list[str]:
    return [first, second, *(["Baseline", "Ratio"] if options.baseline else []), *last]


def peers(options: argparse.Namespace) -> str:
    solvers = {"`pyspiel.CFRPlusSolver`": (sys.executable, "openspiel")}
    if options.noregret:
        solvers = {"noregret's CFR+": (options.noregret, "noregret")} | solvers
    rows = []
    for solver, program in solvers.items():
        for game in PEER_GAMES:
            theirs = timing(*program, game, PEER_GAP)
            ours = timing(sys.executable, "solve", game, PEER_GAP, 15)
            rows.append([solver, f"`{game}`", f"{theirs:.3g} s", f"{theirs / ours:,.0f}×"])
    return markdown(["Peer", "Game", "Peer's time", "dudo is faster by"], rows)


def solves(options: argparse.Namespace) -> str:
    rows = []
    for game, gap, runs in SOLVES:
        times = [timing(python, "solve", game, gap, runs) for python in options.pythons]
        rows.append([f"{game} to {gap:g}", *beside_baseline(times)])
    return markdown(headers(options, "Solve", "Time"), rows)


def commands(options: argparse.Namespace) -> str:
    rows = []
    for command, cold in [*((command, False) for command in COMMANDS), ("solve 1v1", True)]:
        runs = [
            [run_command(python, command, cold=cold) for python in options.pythons]
            for _ in range(1 if cold else 5)
        ]
        times = [statistics.median(run[0] for run in each) for each in zip(*runs, strict=True)]
        name = f"`dudo {command}`" + (", compiling the kernels" if cold else "")
        rows.append([name, *beside_baseline(times), f"{runs[-1][0][1]:.0f} MB"])
    return markdown(headers(options, "Command", "Time", "Peak memory"), rows)


def review(options: argparse.Namespace) -> str:
    rows, maker = [], ROOT / "scripts" / "timings" / "casual_record.py"
    with tempfile.TemporaryDirectory() as folder:
        for rounds in 10, 100:
            record = Path(folder, "record.txt")
            record.write_bytes(subprocess.check_output([sys.executable, str(maker), str(rounds)]))
            times = [run_command(python, "review", str(record))[0] for python in options.pythons]
            rows.append([f"{rounds} rounds of `casual` players", *beside_baseline(times)])
    return markdown(headers(options, "`dudo review`", "Time"), rows)


def iteration(options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "5v5.dudo")
        run_command(options.pythons[-1], LARGE_TREE, "--out", str(policy))
        found = [timing(each, "iteration", f"{policy}.checkpoint") for each in options.pythons]
    size = found[-1][0]
    row = [f"{size:,}", *beside_baseline([1e9 * seconds / size for _, seconds in found], "ns")]
    return markdown(headers(options, "Sequences", "Time for each"), [row])


def large(_: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "5v5.dudo")
        seconds, peak = run_command(sys.executable, LARGE_SOLVE, "--out", str(policy))
        verify = [sys.executable, "-m", "dudo", "verify", str(policy), "--json"]
        gap = json.loads(subprocess.check_output(verify))["gap"]
    row = [f"`dudo {LARGE_SOLVE}`", f"{seconds:.0f} s", f"{peak:.0f} MB", f"{gap:.2e}"]
    return markdown(["Command", "Time", "Peak memory", "Verified gap"], [row])


def updates(_: argparse.Namespace) -> str:
    import dudo  # late, since a child's peak memory counts that of this process
    from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES

    others, most, rows = [name for name in UPDATE_RULES if name != DEFAULT_UPDATE], 10, []
    dudo.solve("2v2", iterations=20)  # loads the kernels
    for matchup, gap in ("1v1", 1e-6), ("2v2", 1e-4), ("5v5", 1e-2):
        default = dudo.solve(matchup, gap=gap).method.seconds
        found = (dudo.solve(matchup, gap=gap, seconds=most, update=name) for name in others)
        cells = (
            f"{each.method.seconds / default:.1f}×"
            if each.gap <= gap
            else f"still at {each.gap:.1e} after {most} s"
            for each in found
        )
        rows.append([f"{matchup} to {gap:g}", *cells])
    return markdown(["Solve", *(f"`{name}`" for name in others)], rows)


SECTIONS: dict[str, Callable[[argparse.Namespace], str]] = {
    section.__name__: section
    for section in (solves, iteration, commands, review, large, peers, updates)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--baseline", help="the Python of an environment with another dudo")
    parser.add_argument("--noregret", help="the Python of an environment with noregret")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()}")
    options.pythons = [sys.executable]
    if options.baseline:
        options.pythons.append(str(Path(options.baseline).absolute()))
    for python in options.pythons:
        run_command(python, "solve 1v1")  # compiles the kernels, if need be
    for name, section in SECTIONS.items():
        if name in (options.sections or SECTIONS):
            print(section(options), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
