"""Solving a round on the spot, for the commands that a player uses."""

from typing import TYPE_CHECKING

from dudo._bounds import ROUGH_GAP, format_gap
from dudo._cli.options import open_policy, round_from
from dudo._cli.output import announce_compiling, note

if TYPE_CHECKING:
    from dudo._policy.policy import Policy
    from dudo.games._internal import Round


def open_or_solve(source: str, rules: str | None, sides: int | None) -> "Policy":
    """Open a file, or a round of two, which is solved first if it has no policy."""
    from dudo.games._internal import is_matchup

    if is_matchup(source):
        solve_if_needed(round_from(source, rules, sides))
    return open_policy(source, rules, sides)


def solve_if_needed(round: "Round", for_match: bool = False) -> None:
    """See that the round has a stored policy, and give its gap if it is new or rough."""
    from dudo._cli.progress import batch_progress
    from dudo._match import quick
    from dudo._policy import store
    from dudo._solving.stopping import FINEST_GAP, usual_gap

    if missing := quick.unsolved([round], for_match):
        seconds = min(quick.ROUND_SECONDS * len(missing), quick.MOST_SECONDS)
        note(f"{round.title} is not solved yet. A quick solve takes up to {seconds} seconds.")
        announce_compiling()
        with batch_progress() as report:
            quick.quick_solve([round], for_match, report)
    gap = quick.stored_gap(round, for_match)
    if not (missing or gap > min(usual_gap(round), ROUGH_GAP)):
        return
    text = (
        f"The policy for {round.title} has a gap of {format_gap(gap)}, which is the most that an "
        "opponent can gain on it."
    )
    if gap > 4 * FINEST_GAP:
        at_stakes = for_match and round.rules.margin_stakes
        words = f"match {round}" if at_stakes else f"solve {round} --resume"
        tighter = min(gap / 4, ROUGH_GAP)
        text += f" To tighten it, run {store.command(f'{words} --gap {tighter:.1g}', round)}"
    note(text)
