"""Run strict mypy on the source.

mypy cannot follow the folders' mapping to import names, so it checks a copy laid out under them.
"""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = {"solver": "dudo", "games": "dudo/games", "results": "dudo/results", "scripts": "scripts"}


def main() -> int:
    layout = ROOT / "build" / "typecheck"
    for folder, name in FOLDERS.items():
        shutil.rmtree(layout / name, ignore_errors=True)
        shutil.copytree(ROOT / folder, layout / name, ignore=shutil.ignore_patterns("*.dudo"))
    command = [sys.executable, "-m", "mypy", "--config-file", str(ROOT / "pyproject.toml")]
    return subprocess.call([*command, "dudo", "scripts"], cwd=layout)


if __name__ == "__main__":
    sys.exit(main())
