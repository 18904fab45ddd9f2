"""Advice for one hand in any legal position."""

from functools import partial
from numbers import Real

import numpy as np

from dudo._advice.advice import WORSE, Advice
from dudo._advice.against import facing_agent, wins_against
from dudo._advice.grade import INACCURATE, Source
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver, resolve
from dudo._advice.resolved import Resolved
from dudo._advice.table import advise_at_table
from dudo._advice.values import stored_wins
from dudo._agents.adapters import AnyAgent, exploited_by
from dudo._agents.names import built_in_name
from dudo._arrays import Doubles
from dudo._policy.exploited import AN_AGENT
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import (
    DUDO,
    Bidding,
    Bids,
    Dice,
    DudoError,
    parse_bidding,
    parse_bids,
    parse_seat_hand,
    quoted,
)

LEAST_EFFORT, MOST_EFFORT = 0.01, 100
AS_GOOD = 0.003  # by a re-solve's chances, a stored mix this close to the best action is preferred
FOOLISH = 0.01  # a share of challenges that the challenger's own dice refute
LONG_SHOT = 1 / 3  # a bid that is true no more often than this


def advise(
    policy: Policy,
    hand: Dice,
    bids: Bids = (),
    *,
    effort: float = 1,
    opponent: AnyAgent | None = None,
) -> Advice:
    """Advise the player to move after `bids`, who holds `hand`, in the policy's round.

    With an `opponent`, which is any agent or a built-in player's name, the advice reads the bids
    as theirs and leans on their habits. A re-solve gets `effort` times the usual work.
    A table's policy only names the round: its advice is a re-solve, for the match.

    Returns an `Advice`: every legal action with its probability and its chance, and the reason.
    """
    round, resolver = profile_of(policy, tables=True).round, resolver_for(effort)
    if round.seats > 2:
        bidding = parse_bidding(round, bids)
        dice = parse_seat_hand(round, bidding.mover, hand)
        if not (name := built_in_name(opponent)) and opponent is not None:
            raise DudoError("at a table, the opponent must be a built-in or fitted player")
        return advise_at_table(bidding, dice, resolver, name)
    position = Position(policy, tuple(parse_bids(round, bids)))
    dice = parse_seat_hand(round, position.seat, hand)
    return advise_at(position, round.hand_number(dice), resolver, opponent)


def resolver_for(effort: float) -> Resolver:
    return partial(resolve, effort=checked_effort(effort))


def checked_effort(effort: float) -> float:
    if not (isinstance(effort, Real) and LEAST_EFFORT <= effort <= MOST_EFFORT):
        raise DudoError(
            f"effort must be a number from {LEAST_EFFORT} to {MOST_EFFORT}, not {quoted(effort)}"
        )
    return float(effort)


def advise_at(
    position: Position, hand: int, resolver: Resolver = resolve, opponent: AnyAgent | None = None
) -> Advice:
    if opponent is not None:
        facing = facing_agent(position, opponent)
        name = built_in_name(facing.agent) or AN_AGENT
        return _advice(facing, hand, "resolved", resolver(facing), name)
    if mark := position.profile.exploited:
        return _exploiting(position, hand, mark.player, resolver)
    return _advice(position, hand, *_solution(position, hand, resolver))


def _advice(
    position: Position, hand: int, source: Source, solution: Resolved, against: str | None = None
) -> Advice:
    chances, wins = _column(solution.choices, hand), _column(solution.wins, hand)
    profile, round = position.profile, position.round

    # Where the stakes depend on the margin, a lost challenge may be the cheapest way out.
    raises = [action for action in wins if action != DUDO]
    if raises and position.holds_last_bid[hand] and not round.rules.margin_stakes:
        best = max(raises, key=lambda action: (wins[action], chances.get(action, 0)))
        chances[best] = chances.get(best, 0) + chances.pop(DUDO, 0)

    bidding, dice = Bidding.of(round, position.bids), round.hands(position.seat)[hand]
    return Advice(
        Outlook(bidding, dice, [solution.belief] * 2),
        tuple(Option(round.action_names[a], chances.get(a, 0.0), wins[a]) for a in wins),
        source,
        solution.uncertainty,
        against,
        gap=None if profile.exploited else position.policy.gap,
        exploiting=bool(against or profile.exploited),
        prize="match" if profile.for_match else "round",
    )


def _solution(position: Position, hand: int, resolver: Resolver) -> tuple[Source, Resolved]:
    """The stored mix, wherever the hand can get here by it and it would be graded as fine.

    A certificate bounds what a strategy loses on average, so it says little of rare positions.
    """
    stored = position.choices
    if position.covered[hand] and not _merges_long_shots(position):
        wins = stored_wins(position)
        if regrets(stored, wins)[hand] < INACCURATE and not _flattered(position, hand):
            return "certified", Resolved(stored, wins, position.belief(), 0.0)
        return "resolved", resolver(position)
    return _by_resolve(position, hand, resolver)


def _by_resolve(position: Position, hand: int, resolver: Resolver) -> tuple[Source, Resolved]:
    stored, resolved = position.choices, resolver(position)
    if position.reach[position.seat][hand] and regrets(stored, resolved.wins)[hand] <= AS_GOOD:
        return "certified", resolved._replace(choices=stored)
    return "resolved", resolved


def _merges_long_shots(position: Position) -> bool:
    """Whether the stored responder answers an opening that is mostly false as it does a safe one.

    Then its chances mislead. That happens under `face-first`, and where bids on the wild face rank
    among the others.
    """
    if position.bids:
        return False
    merged = (bid for bid in position.legal_actions if position.after(bid).merged)
    own, other = position.prior(0), position.prior(1)
    return any(own @ position.truth(bid, other) <= LONG_SHOT for bid in merged)


def _exploiting(position: Position, hand: int, player: str, resolver: Resolver) -> Advice:
    """An exploiting mix is meant to fall short against a perfect opponent, so it is not checked.

    The exception is a sure challenge that a raise beats, since the tree may simply end there.
    """
    stored, followed = position.choices, position.reach[position.seat][hand] > 0
    if not (agent := exploited_by(position.profile)):
        resolved = resolver(position)
        if followed and not position.off_tree:
            return _advice(position, hand, "certified", resolved._replace(choices=stored))
        return _advice(position, hand, *_by_resolve(position, hand, resolver))

    facing = facing_agent(position, agent)
    if facing.covered[hand]:
        wins = wins_against(facing, hand)
        if _column(stored, hand).get(DUDO) != 1 or wins[DUDO] >= max(wins.values()) - WORSE:
            rows = {action: np.full(len(facing.covered), win) for action, win in wins.items()}
            solution = Resolved(stored, rows, facing.belief(), 0.0)
            return _advice(facing, hand, "certified", solution, player)
    return _advice(facing, hand, "resolved", resolver(facing), player)


def _flattered(position: Position, hand: int) -> bool:
    """Whether a raise is among the best only because the stored opponent challenges it blindly."""
    wins = _column(stored_wins(position), hand)
    least = max(wins.values()) - WORSE
    for reply in (position.after(a) for a, win in wins.items() if a != DUDO and win >= least):
        reach = reply.reach[reply.seat]
        if reply.off_tree and reach @ reply.holds_last_bid > FOOLISH * reach.sum():
            return True
    return False


def regrets(choices: dict[int, Doubles], wins: dict[int, Doubles]) -> Doubles:
    """[hand]: how far the mix's chance of winning is below that of the best action."""
    mixed = sum(chances * wins[action] for action, chances in choices.items())
    below: Doubles = np.max(list(wins.values()), axis=0) - mixed
    return below


def _column(by_action: dict[int, Doubles], hand: int) -> dict[int, float]:
    return {action: float(row[hand]) for action, row in by_action.items()}
