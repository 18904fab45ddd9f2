"""Carrying the bounds of rounds through to the match."""

from collections.abc import Mapping
from dataclasses import dataclass

from dudo._policy.policy import Summary
from dudo._tables import MARGINS, Stakes
from dudo.games._rules import MAX_DICE, Round

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Start:
    """Bounds on the opener's chances, when a round starts with these dice."""

    match: Bounds
    round: Bounds | None
    """None where stakes depend on the margin: there a round is not played for itself."""

    @property
    def gap(self) -> float:
        return self.match[1] - self.match[0]


def every_round(like: Round) -> list[Round]:
    """All 25 rounds with the rules and sides of `like`. A match from 5v5 skips some of them."""
    dice = range(1, MAX_DICE + 1)
    return rounds_from(*(like.with_dice(opener, other) for opener in dice for other in dice))


def rounds_from(*starts: Round) -> list[Round]:
    """Every round that a match from these can pass through, fewest dice first."""
    found, frontier = set(starts), list(starts)
    while frontier:
        round = frontier.pop()
        following = {round.next(bidder, margin) for bidder in (0, 1) for margin in MARGINS}
        new = [each for each in following - found if each]
        found.update(new)
        frontier += new
    return sorted(found, key=lambda round: (sum(round.dice), round.dice))


def after(round: Round, bidder: int, margin: int, known: Mapping[Round, Start]) -> Bounds:
    """The opener's chance in the match, once a challenge has ended this round."""
    left, next_opener = round.aftermath(bidder, margin)
    following = round.next(bidder, margin)
    if following is None:
        return (1.0, 1.0) if left[0] else (0.0, 0.0)
    lower, upper = known[following].match
    return (lower, upper) if next_opener == 0 else (1 - upper, 1 - lower)


def stakes_in_match(round: Round, known: Mapping[Round, Start]) -> Stakes:
    if round.rules.margin_stakes:
        return Stakes.within(lambda bidder, margin: after(round, bidder, margin, known))
    return Stakes.alone(round)


def start_of(policy: Summary, known: Mapping[Round, Start]) -> Start:
    round = policy.round
    if round.rules.margin_stakes:
        return Start(policy.bounds, None)  # it was solved for the match's own stakes
    won, lost = after(round, 0, 0, known), after(round, 1, 0, known)
    if won[0] < lost[1]:
        # Winning the round is not proven better than losing it, so its equilibrium says nothing.
        return Start((min(won[0], lost[0]), max(won[1], lost[1])), policy.bounds)
    lower, upper = (p * w + (1 - p) * x for p, w, x in zip(policy.bounds, won, lost, strict=True))
    return Start((lower, upper), policy.bounds)
