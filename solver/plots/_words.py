"""What titles say of a policy, a seat and a bidding."""

from collections.abc import Sequence

from dudo._bounds import ROUGH_GAP, format_gap
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import Round


def source_of(policy: Policy) -> str:
    """The game that a figure shows, and how well it is solved."""
    profile = profile_of(policy, tables=True)
    rough = policy.gap > ROUGH_GAP and profile.round.seats == 2 and not profile.exploited
    return f"{profile.title}, {'a rough policy with ' if rough else ''}gap {format_gap(policy.gap)}"


def seat_name(round: Round, seat: int) -> str:
    if seat == 0:
        return "the opener"
    return "the responder" if round.seats == 2 else f"seat {seat}"


def when(round: Round, bids: Sequence[int]) -> str:
    return f"after {round.spelt(bids)}" if bids else "before any bid"
