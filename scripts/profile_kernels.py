"""Compile the kernels afresh, count their vector instructions, and profile a solve of 5v5."""

import cProfile
import importlib
import os
import pkgutil
import re
import tempfile
import time

from project import markdown

GAP = 3e-3
PACKED = re.compile(r"^\s+v(?:f?n?m?add|sub|mul|div|max|perm)\w*p?[sd]\s.*%[yz]mm", re.MULTILINE)


def main() -> None:
    from dudo import _engine
    from dudo._engine.updates import DEFAULT_UPDATE, UPDATE_RULES
    from dudo._solving.run import SeatsRun
    from dudo._solving.seat import advance
    from dudo._solving.slices import compile_kernels
    from dudo._solving.stopping import StopCriteria
    from dudo._tables import Stakes
    from dudo.games._internal import parse_round

    start = time.perf_counter()
    compile_kernels()
    print(f"Compiling took {time.perf_counter() - start:.0f} s.\n")

    round, profile = parse_round("5v5"), cProfile.Profile()
    run = SeatsRun.start(round, Stakes.alone(round), UPDATE_RULES[DEFAULT_UPDATE])
    while run.gap > GAP:
        for task in run.next_slices(StopCriteria(GAP)):
            profile.runcall(advance, *task)

    seconds = {entry.code: entry.inlinetime for entry in profile.getstats()}
    found = []
    for place in pkgutil.iter_modules(_engine.__path__):
        module = importlib.import_module(f"{_engine.__name__}.{place.name}")
        for name, kernel in vars(module).items():
            compiled_here = hasattr(kernel, "py_func") and kernel.__module__ == module.__name__
            if compiled_here and kernel.__code__ in seconds:
                packed = len(PACKED.findall(kernel.inspect_asm(kernel.signatures[0])))
                share = seconds[kernel.__code__] / sum(seconds.values())
                found.append((share, f"`{place.name}.{name}`", packed))
    shown = [each for each in sorted(found, reverse=True) if each[0] >= 0.01]
    rows = [[name, f"{share:.0%}", packed] for share, name, packed in shown]
    rows.append(["numpy, Python and the rest", f"{1 - sum(each[0] for each in shown):.0%}", ""])
    print(markdown(["Kernel", "Time", "Packed instructions of 256 bits or more"], rows))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache  # a cached kernel cannot show its code
        main()
