"""Hold the shipped bounds against the tests' slow best response. Arguments pick some rounds."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import dudo
from dudo._policy.store import SHIPPED
from project import support

AGREEMENT = 1e-10


def check(path: Path) -> bool:
    policy, start = dudo.load(path), time.perf_counter()
    lower, upper = support("slow_response").slow_bounds(policy)
    error: float = max(abs(lower - policy.bounds[0]), abs(upper - policy.bounds[1]))
    agrees = error < AGREEMENT
    print(
        f"{policy.matchup}  {lower:.9f} to {upper:.9f}  off by {error:.1e}  "
        f"{'agrees' if agrees else 'DISAGREES'}  {time.perf_counter() - start:.0f} s",
        flush=True,
    )
    return agrees


def main() -> int:
    paths = [SHIPPED / f"perudo-d6-{name}.dudo" for name in sys.argv[1:]] or SHIPPED.glob("*.dudo")
    largest_first = sorted(paths, key=lambda path: -path.stat().st_size)
    with ProcessPoolExecutor() as pool:
        verdicts = list(pool.map(check, largest_first))
    print(f"{sum(verdicts)} of {len(verdicts)} agree")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
