"""SECONDS [RULES:]GAME:GAP:RUNS…: each solve's median seconds, with the kernels loaded.

A solve that has not reached its gap after SECONDS counts as taking that long.
"""

import json
import statistics
import sys
import timeit

import pyspiel

import dudo


def seconds_for(solve: str, most: float) -> float:
    *rules, name, gap, runs = solve.split(":")
    game = pyspiel.load_game(name) if name.startswith("liars_dice") else name

    def run() -> None:
        policy = dudo.solve(game, rules=rules[0] if rules else None, gap=float(gap), seconds=most)
        assert policy.method.stopped in ("gap", "time")

    return min(most, statistics.median(timeit.repeat(run, repeat=int(runs), number=1)))


dudo.solve("2v2", iterations=20)
print(json.dumps([seconds_for(solve, float(sys.argv[1])) for solve in sys.argv[2:]]))
