"""The cores and memory that this process may use, within any container's limits."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

from dudo.games._internal import DudoError, is_whole, quoted

MOST_THREADS = 1024
CGROUPS, MEMBERSHIPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def cores() -> int:
    from loky import cpu_count  # slow to import, for the commands that load no kernels

    return int(cpu_count())


def thread_count(wanted: int | None) -> int:
    """A user's `threads`, checked. By default there is one for each core."""
    if wanted is None:
        return cores()
    if isinstance(wanted, bool) or not is_whole(wanted, 1, MOST_THREADS):
        raise DudoError(
            f"the threads must be a whole number from 1 to {MOST_THREADS}, not {quoted(wanted)}"
        )
    return int(wanted)


def total_memory() -> int:
    """In bytes. psutil knows only that of a container's host."""
    names = "memory.max", "memory.limit_in_bytes"
    limits = [n for folder in _memory_groups() for name in names for n in _numbers(folder / name)]
    return min([psutil.virtual_memory().total, *limits])


def available_memory() -> int:
    return min(psutil.virtual_memory().available, total_memory())


def _memory_groups() -> Iterator[Path]:
    """This process's control groups and their ancestors, whose limits all hold."""
    for line in _text(MEMBERSHIPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):  # version 2 lists none
            group = PurePosixPath(name.lstrip("/"))
            root = CGROUPS / "memory" if controllers else CGROUPS
            yield from (root / each for each in (group, *group.parents))


def _numbers(path: Path) -> list[int]:
    """No limit is written as "max" or -1, which this leaves out."""
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "surrogateescape")
    except OSError:
        return ""
