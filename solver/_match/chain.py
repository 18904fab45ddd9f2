"""Carrying the bounds of rounds through to the match."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dudo._bounds import Bounds
from dudo._policy import stakes
from dudo._policy.files import Summary
from dudo._stakes import MARGINS, Stakes
from dudo.games._internal import MAX_DICE, Round, two_only, with_sides


@dataclass(frozen=True)
class MatchBounds:
    """Bounds on the opener's chances, in the match and in its next round, from given dice."""

    match: Bounds
    round: Bounds | None
    """None where stakes depend on the margin: there a round is not played for itself."""
    rules: str = field(default="perudo", compare=False)
    """The rule set, with the number of sides unless that is six."""

    @property
    def gap(self) -> float:
        return self.match[1] - self.match[0]


def every_round(variant: Round) -> list[Round]:
    """All 25 rounds with the rules and sides of `variant`. A match from 5v5 skips some of them."""
    dice = range(1, MAX_DICE + 1)
    return rounds_from(*(variant.with_dice(opener, other) for opener in dice for other in dice))


def rounds_from(*starts: Round) -> list[Round]:
    """Every round that a match from these can pass through, fewest dice first."""
    found, frontier = set(starts), list(map(two_only, starts))
    while frontier:
        round = frontier.pop()
        following = {round.next(bidder, margin) for bidder in (0, 1) for margin in MARGINS}
        new = [each for each in following - found if each]
        found.update(new)
        frontier += new
    return sorted(found, key=lambda round: (sum(round.dice), round.dice))


def stakes_in_match(round: Round, known: Mapping[Round, MatchBounds]) -> Stakes:
    return stakes.in_match(round, lambda smaller: known[smaller].match)


def match_bounds(policy: Summary, known: Mapping[Round, MatchBounds]) -> MatchBounds:
    round = policy.round
    rules = with_sides(round.rules.name, round.sides)
    if round.rules.margin_stakes:  # it was solved for the match's own stakes, as then known
        implied = stakes_in_match(round, known)
        return MatchBounds(stakes.proven_bounds(policy.bounds, policy.stakes, implied), None, rules)
    won, lost = (stakes.after(round, bidder, 0, lambda r: known[r].match) for bidder in (0, 1))
    if won[0] < lost[1]:
        # Winning the round is not proven better than losing it, so its equilibrium says nothing.
        return MatchBounds((min(won[0], lost[0]), max(won[1], lost[1])), policy.bounds, rules)
    lower, upper = (p * w + (1 - p) * x for p, w, x in zip(policy.bounds, won, lost, strict=True))
    return MatchBounds((lower, upper), policy.bounds, rules)
