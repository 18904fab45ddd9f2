"""Time the solver, beside its peers or another release. Run it on an idle machine."""

import argparse
import json
import os
import random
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
SOLVES = (  # the rules, the round, the gap, and how many runs to take the median of
    "liars_dice:5e-4:15",
    "2v1:1e-5:3",
    "2v2:1e-4:3",
    "3v3:2e-4:1",
    "no-wilds:3v3:3e-3:1",
    "openspiel:3v2:3e-3:1",
    "bluff:3v3:1e-2:1",
    "face-first:5v5:1e-4:3",
)
ROUNDS = [f"{a}v{b}" for a in range(1, 6) for b in range(1, 6) if a + b >= 5]
ROUND_GAPS, ROUND_SECONDS, SOLVE_SECONDS, TURNS = ("1e-2", "3e-3"), 20, 60, 3
UNTUNED, UNTUNED_SEED = 60, 2  # tune on another seed
UNTUNED_RULES = "perudo", "perudo", "no-wilds", "openspiel", "bluff", "no-ace-bids"
THREADED = {  # the gap, and any limit on the iterations
    "one seat's search: 500 iterations towards 2e-4": (2e-4, 500),
    "a whole solve, to 3e-3": (3e-3,),
}
COMMANDS = (
    "--help",
    "odds 8x4 --dice 25",
    "query --hand 1,4 --against 2",
    "query --hand 1,2,4,4,6 --against 5",
    "query --hand 1,2,4,4,6 --against 5 --bids 1x2,1x3,1x4",
    "verify 2v2",
    "verify 5v5",
)
COMMAND_TURNS = 21  # a start of Python varies by more than two releases differ
LARGE_SOLVE = "solve 5v5 --gap 1e-3"
TABLE_COMMANDS = (
    "solve 2v1v1 --gap 2e-3",
    "solve 1v1v1v1 --gap 2e-3",
    "solve 5v5v5 --gap 0.03",
    "solve 5v5v5v5 --gap 0.02",
    "solve 5v5v5v5v5 --gap 0.02",
    "solve 5v5v5v5v5v5 --gap 0.05",
    "verify 5v5v5v5v5v5",
    "query --hand 1,3,4,4,6 --against 5,5 --bids 2x3",
    "query --hand 1,3,4,4,6 --against 5,5,5,5,5",
)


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


def beside_baseline(times: list[float]) -> list[str]:
    ours, *baseline = times
    return [f"{each:.3g} s" for each in times] + [f"{each / ours:.2f}×" for each in baseline]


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
            ours = timing(sys.executable, "solve", SOLVE_SECONDS, f"{game}:{PEER_GAP}:15")[0]
            rows.append([solver, f"`{game}`", f"{theirs:.3g} s", f"{theirs / ours:,.0f}×"])
    return markdown(["Peer", "Game", "Peer's time", "dudo is faster by"], rows)


def solves(options: argparse.Namespace) -> str:
    rows = []
    for solve in SOLVES:
        times = [timing(python, "solve", SOLVE_SECONDS, solve)[0] for python in options.pythons]
        rows.append([name_of(solve.rpartition(":")[0]), *beside_baseline(times)])
    times = [timing(python, "resolve") for python in options.pythons]
    rows.append(["a re-solve at 5v5", *beside_baseline(times)])
    return markdown(headers(options, "Solve", "Time"), rows)


def rounds(options: argparse.Namespace) -> str:
    """Every round of five dice or more."""
    sets = ([f"{round}:{gap}" for round in ROUNDS] for gap in ROUND_GAPS)
    return "\n\n".join(side_by_side(options, each) for each in sets)


def untuned(options: argparse.Namespace) -> str:
    """Random rounds, rules and gaps. More dice get a wider gap, so that a solve takes seconds."""
    rng, asked = random.Random(UNTUNED_SEED), []
    for _ in range(UNTUNED):
        rules, opener, responder = rng.choice(UNTUNED_RULES), rng.randint(1, 5), rng.randint(1, 5)
        gap = 7e-6 * (opener + responder) ** 3 * 8 ** rng.random()
        asked.append(f"{rules}:{opener}v{responder}:{gap:.1e}")
    return side_by_side(options, asked)


def side_by_side(options: argparse.Namespace, solves: list[str]) -> str:
    """Each solve's median of `TURNS`, which the releases take in turn as the machine's pace drifts.

    A solve is cut off after `ROUND_SECONDS`.
    """
    asked = [f"{solve}:1" for solve in solves]
    turns = [
        [timing(python, "solve", ROUND_SECONDS, *asked) for python in options.pythons]
        for _ in range(TURNS)
    ]
    found = [
        [*map(statistics.median, zip(*each, strict=True))] for each in zip(*turns, strict=True)
    ]
    rows = [
        [name_of(solve), *beside_baseline(times)]
        for solve, *times in zip(solves, *found, strict=True)
    ]
    for name, summary in ("Geometric mean", statistics.geometric_mean), ("In all", sum):
        rows.append([name, *beside_baseline([*map(summary, found)])])
    return markdown(headers(options, "Solve", "Time"), rows)


def name_of(solve: str) -> str:
    *game, gap = solve.split(":")
    return f"{' '.join(game)} to {gap}"


def threads(_: argparse.Namespace) -> str:
    rows = []
    for name, limits in THREADED.items():
        counts = sorted({1, 2, len(os.sched_getaffinity(0))})
        found = {count: timing(sys.executable, "threads", count, *limits) for count in counts}
        for count, (seconds, serial) in found.items():
            speed_up = f"{found[1][0] / seconds:.2f}×"
            rows.append([name, count, f"{seconds:.3g} s", speed_up, f"{serial:.0%}"])
    return markdown(["5v5", "Threads", "Time", "Speed-up", "Serial share"], rows)


def commands(options: argparse.Namespace) -> str:
    rows = []
    for command, cold in [*((command, False) for command in COMMANDS), ("solve 1v1", True)]:
        runs = [
            [run_command(python, command, cold=cold) for python in options.pythons]
            for _ in range(TURNS if cold else COMMAND_TURNS)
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


def large(options: argparse.Namespace) -> str:
    times, peaks = zip(*(run_command(each, LARGE_SOLVE) for each in options.pythons), strict=True)
    row = [f"`dudo {LARGE_SOLVE}`", *beside_baseline(list(times)), f"{peaks[0]:.0f} MB"]
    return markdown(headers(options, "Command", "Time", "Peak memory"), [row])


def gpu(_: argparse.Namespace) -> str:
    found = timing(sys.executable, "gpu")
    if isinstance(found, str):
        return f"Nothing was timed on a GPU: {found}."
    rows = [[name, f"{seconds:.3g} s", f"{gap:.2e}"] for name, seconds, gap in found]
    return markdown(["Solve on the GPU", "Time", "Widest certified gap"], rows)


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


def tables(_: argparse.Namespace) -> str:
    run_command(sys.executable, "solve 1v1v1")  # compiles the kernels, if need be
    runs = {command: run_command(sys.executable, command) for command in TABLE_COMMANDS}
    rows = [[f"`dudo {name}`", f"{run[0]:.1f} s", f"{run[1]:.0f} MB"] for name, run in runs.items()]
    return markdown(["Command", "Time", "Peak memory"], rows)


SECTIONS: dict[str, Callable[[argparse.Namespace], str]] = {
    section.__name__: section
    for section in (
        solves,
        rounds,
        untuned,
        threads,
        commands,
        review,
        large,
        tables,
        peers,
        updates,
        gpu,
    )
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
