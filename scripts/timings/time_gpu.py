"""The seconds and the widest gap of whole solves on a GPU, compilation aside; or why not."""

import json
import time

import dudo

EVERY_ROUND = [f"{a}v{b}" for a in range(1, 6) for b in range(1, 6)]
SOLVES = ("5v5", ["5v5"], 1e-3), ("5v5", ["5v5"], 2e-4), ("all 25 rounds", EVERY_ROUND, 1e-4)


def timed(name: str, rounds: list[str], gap: float) -> tuple[str, float, float]:
    start = time.perf_counter()
    gaps = [dudo.solve(round, gap=gap, memory_gb=12, device="gpu").gap for round in rounds]
    return f"{name} to {gap:g}", time.perf_counter() - start, max(gaps)


try:
    dudo.solve("3v3", gap=0.01, device="gpu")
except dudo.DudoError as error:
    print(json.dumps(str(error)))
else:
    print(json.dumps([timed(*solve) for solve in SOLVES]))
