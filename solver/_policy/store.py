"""Where policies are kept: the user's data folder, and the package."""

import os
from pathlib import Path

import platformdirs

import dudo.results
from dudo._policy.policy import Policy, read_summary
from dudo.games._notation import is_matchup, parse_round
from dudo.games._rules import DudoError, Round

SHIPPED = Path(dudo.results.__file__).parent / "policies"


def data_folder() -> Path:
    return Path(os.environ.get("DUDO_HOME") or platformdirs.user_data_dir("dudo"))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DudoError(f"cannot make the folder {folder}: {error.strerror}") from error


def file_name(round: Round, for_match: bool = False) -> str:
    """Where stakes depend on the margin, a round within a match is a game of its own."""
    ending = "-match" if for_match and round.rules.margin_stakes else ""
    return f"{round.rules.name}-d{round.sides}-{round}{ending}.dudo"


def find(round: Round, for_match: bool = False) -> Path | None:
    """The tighter of the user's own policy and the shipped one."""
    gaps = {}
    for folder in (SHIPPED, data_folder()):
        if (path := folder / file_name(round, for_match)).exists():
            summary = read_summary(path)
            if summary.round != round:
                raise DudoError(f"{path} holds a policy for {summary.round.title}: move it away")
            gaps[path] = summary.gap
    return min(gaps, key=gaps.__getitem__, default=None)


def require(round: Round, for_match: bool = False, remedy: str | None = None) -> Path:
    """Like `find`, but with no policy it raises, and names the command that would make one."""
    if path := find(round, for_match):
        return path
    command = remedy or f"{'match' if for_match else 'solve'} {round}"
    command += "" if round.rules.name == "perudo" else f" --rules {round.rules.name}"
    command += "" if round.sides == 6 else f" --sides {round.sides}"
    raise DudoError(f"{round.title} is not solved yet: run dudo {command}")


def stored(round: Round, for_match: bool = False) -> Policy:
    return Policy._open(require(round, for_match))


def load(source: str | os.PathLike[str], *, rules: str = "perudo", sides: int = 6) -> Policy:
    """Open a policy's file, or, given a matchup such as "5v5", the best stored policy for it."""
    if isinstance(source, str) and is_matchup(source) and not Path(source).is_file():
        return stored(parse_round(source, rules, sides))
    return Policy._open(Path(source))
