"""What the scripts share: the project's folders, its environment and its independent checks."""

import os
import signal
import subprocess
import sys
import venv
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "results"


def set_up(extra: str) -> Path:
    """Install the project with that extra into .venv, unless it is there. Returns its Python."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dudo needs Python 3.11 or later")
    folder = ROOT / ".venv"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted, installed = (ROOT / "pyproject.toml").read_bytes(), folder / f"installed-{extra}.toml"
    if not (python.exists() and installed.exists() and installed.read_bytes() == wanted):
        print(f"Installing into {folder}", file=sys.stderr)
        if not python.exists():  # making it again would fail if it was made with links
            venv.create(folder, with_pip=True)
        pip = [str(python), "-m", "pip", "--disable-pip-version-check", "--quiet"]
        if subprocess.call([*pip, "install", "--editable", f"{ROOT}[{extra}]"], stdout=sys.stderr):
            sys.exit("The installation failed: see pip's message above")
        installed.write_bytes(wanted)
    return python


def hand_over(python: Path, arguments: list[str]) -> None:
    """Become that process, so that Ctrl-C and the exit status are its own."""
    if os.name == "nt":
        sys.exit(wait_for([str(python), *arguments]))
    os.execv(python, [str(python), *arguments])


def wait_for(command: list[str]) -> int:
    """Run a command to its end. `subprocess` alone would kill it just after Ctrl-C, unsaved."""
    usual = signal.signal(signal.SIGINT, lambda *_: None)  # the child would inherit SIG_IGN
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, usual)


def support(name: str) -> ModuleType:
    """A module of tests/support."""
    sys.path.append(str(ROOT / "tests"))
    return import_module(f"support.{name}")


def use_shipped_policies_only() -> None:
    os.environ["DUDO_HOME"] = str(ROOT / "build" / "no-policies")


def markdown(headers: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (headers, *rows)]
    return "\n".join([lines[0], "|---" * (lines[0].count("|") - 1) + "|", *lines[1:]])
