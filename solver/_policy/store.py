"""Where policies are kept: the user's data folder, and the package."""

import lzma
import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import platformdirs

import dudo.results
from dudo._bounds import Bounds
from dudo._files import as_path, holds_nothing
from dudo._policy import stakes
from dudo._policy.archive import DamagedError
from dudo._policy.exploited import title_of
from dudo._policy.files import Summary, read_summary
from dudo._policy.policy import Policy, for_round, read_policy, summarise, with_proof
from dudo._stakes import Stakes
from dudo._warnings import warn
from dudo.games._internal import DudoError, Round, is_matchup, parse_round

SHIPPED = Path(dudo.results.__file__).parent / "policies"
SHIPPED_TABLES, PROOFS = SHIPPED.with_name("tables"), SHIPPED.with_name("proofs")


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
    return f"{round.rules.name}-d{round.sides}-{round}{ending}.dudo".replace(" ", "-")


def summary_of(path: Path, round: Round, for_match: bool = False) -> Summary:
    """The manifest of a file that must hold a policy for this very game."""
    summary, wanted = read_summary(path), stakes.game_title(round, for_match)
    if summary.title not in (wanted, stakes.game_title(round.equivalent, for_match)):
        raise DudoError(f"{path} holds a policy for {summary.title}, not {wanted}: move it away")
    return replace(summary, round=round)


def find(
    round: Round, for_match: bool = False, usable: Callable[[Path], bool] = os.path.exists
) -> Path | None:
    """The shipped policy or the user's own, whichever has the smaller gap.

    The user's own counts only if it is `usable`, can be read and is meant as an equilibrium. A
    policy for the `equivalent` round serves too.
    """
    paths: list[Path] = []
    for name in dict.fromkeys(file_name(each, for_match) for each in (round, round.equivalent)):
        if (shipped := (SHIPPED if round.seats == 2 else SHIPPED_TABLES) / name).exists():
            paths.append(shipped)
        if _may_serve(own := data_folder() / name) and usable(own):
            paths.append(own)
    return min(paths, key=lambda path: summary_of(path, round, for_match).gap, default=None)


def _may_serve(path: Path) -> bool:
    if holds_nothing(path):
        return False
    try:
        mark = read_summary(path).exploited
    except DamagedError:
        warn_of_damage(path)
        return False
    except DudoError as error:
        warn(f"Ignoring a stored file: {error}.")
        return False
    if mark:
        player = title_of(mark.player)
        warn(f"Ignoring {path}, which exploits {player} and is no equilibrium: move it away.")
    return not mark


def warn_of_damage(path: Path) -> None:
    warn(f"Ignoring {path}, which is damaged: delete it, or solve that round again.")


def require(
    round: Round,
    for_match: bool = False,
    remedy: str | None = None,
    usable: Callable[[Path], bool] = os.path.exists,
) -> Path:
    """Like `find`, but with no policy it raises, and names the command that would make one."""
    if path := find(round, for_match, usable):
        return path
    words = remedy or f"{'match' if for_match else 'solve'} {round}"
    raise DudoError(f"{round.title} is not solved yet: run {command(words, round)}")


def command(words: str, round: Round) -> str:
    """The command line with these words, for the rules and the sides of that round."""
    words += "" if round.rules.name == "perudo" else f" --rules {round.rules.name}"
    return f"dudo {words}" + ("" if round.sides == 6 else f" --sides {round.sides}")


def stored(round: Round, for_match: bool = False) -> Policy:
    policy = for_round(_best_that_opens(round, for_match), round)
    proof = shipped_proof(round.equivalent)
    return with_proof(policy, lzma.decompress(proof.read_bytes())) if proof.exists() else policy


def _best_that_opens(round: Round, for_match: bool) -> Policy:
    """`find` reads only manifests, so damage to a file's strategies shows only here."""
    damaged: set[Path] = set()
    while True:
        path = require(round, for_match, usable=lambda own: own not in damaged)
        try:
            return _open(path)
        except DamagedError:
            if path.parent in (SHIPPED, SHIPPED_TABLES):
                raise
            warn_of_damage(path)
            damaged.add(path)


def shipped_proof(round: Round) -> Path:
    """Where the proof of the round's exact value is, if one ships."""
    return (PROOFS / file_name(round)).with_suffix(".json.xz")


def load(source: str | os.PathLike[str], *, rules: str = "perudo", sides: int = 6) -> Policy:
    """Return the policy in the file `source`, or the best stored one for a matchup such as "5v5".

    `rules` and `sides` choose the game of a matchup. A file names its own.
    """
    if isinstance(source, str) and names_round(source):
        return stored(parse_round(source, rules, sides))
    return _open(as_path(source))


def names_round(source: str) -> bool:
    """Whether it is a matchup, and not also the name of a file."""
    return is_matchup(source) and not Path(source).is_file()


def _open(path: Path) -> Policy:
    policy = read_policy(path)
    if (summary := summarise(policy)).for_match:
        check_stakes(path, summary, implied_stakes(summary.round, path.parent))
    return policy


def check_stakes(path: Path, summary: Summary, implied: Stakes) -> None:
    if stakes.contradict(summary.stakes, implied):
        raise DudoError(
            f"the stakes in {path} are not those of a match from {summary.round.title}, "
            "by the stored smaller rounds: move it away"
        )


def implied_stakes(round: Round, folder: Path) -> Stakes:
    """The stakes of a round in a match, by the smaller rounds in `folder` and the data folder."""

    @cache
    def known(smaller: Round) -> Bounds:
        found = [stakes.UNKNOWN]
        for each in dict.fromkeys([folder, data_folder()]):
            path = each / file_name(smaller, for_match=True)
            try:
                summary = summary_of(path, smaller, for_match=True)
                check_stakes(path, summary, implied := stakes.in_match(smaller, known))
            except DudoError:
                continue  # a missing or faulty file proves nothing
            found.append(stakes.proven_bounds(summary.bounds, summary.stakes, implied))
        return min(found, key=lambda bounds: bounds[1] - bounds[0])

    return stakes.in_match(round, known)
