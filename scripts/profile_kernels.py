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
    import dudo
    from dudo import _engine
    from dudo._solving.slices import compile_kernels

    start = time.perf_counter()
    compile_kernels()
    print(f"Compiling took {time.perf_counter() - start:.0f} s.\n")

    profile = cProfile.Profile()
    profile.runcall(dudo.solve, "5v5", gap=GAP, threads=1)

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
