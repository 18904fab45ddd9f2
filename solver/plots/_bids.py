"""What each hand does at one point in the bidding."""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dudo._advice.position import Position
from dudo._policy.policy import Policy, profile_of
from dudo._rulecheck.words import floor_in_words
from dudo.games._internal import (
    DUDO,
    Bids,
    Hand,
    Round,
    count_in_words,
    face_name,
    format_hand,
    parse_bids,
)
from dudo.plots._style import GREY, heat_map, new_figure, where

MOST_ROWS, MOST_COLUMNS = 21, 20


def bids(policy: Policy, after: Bids = ()) -> Figure:
    """How the stored strategy plays each hand after these bids. Many hands are shown in groups."""
    position = Position(policy, tuple(parse_bids(profile_of(policy).round, after)))
    reach, (groups, row_title) = position.reach[position.seat], _groups(position)
    weights = np.array([np.bincount(hands, reach[hands], len(reach)) for hands in groups.values()])
    with np.errstate(invalid="ignore"):
        weights = weights / weights.sum(axis=1, keepdims=True)
    columns = {action: weights @ chances for action, chances in position.choices.items()}

    peak = {action: np.nan_to_num(column).max() for action, column in columns.items()}
    ranked = sorted(peak, key=peak.__getitem__, reverse=True)[:MOST_COLUMNS]
    shown = sorted([action for action in ranked if peak[action] >= 0.005] or ranked)
    names = [position.round.action_names[action] for action in shown]
    table = np.array([columns[action] for action in shown]).T
    if np.nan_to_num(rest := 1 - table.sum(axis=1)).max() >= 0.005:
        table, names = np.column_stack([table, rest]), [*names, "other"]

    title = f"What the {'responder' if position.seat else 'opener'} does: {where(position)}"
    strategy = position.profile.strategies[position.seat]
    if floor := strategy.floor_name:
        title += f"\nTo stay small, this strategy {floor_in_words(floor)}"
    if position.off_tree:
        title += "\nThe stored strategy ends here, so it challenges: ask dudo query for advice"
    if np.isnan(table).any():
        title += "\nGrey hands never bid this way, so they never get here"
    figure, (axes,) = new_figure(title, max(8.5, 4.6 + 0.42 * len(names)), 2 + 0.24 * len(groups))
    image = heat_map(axes, table, list(groups), names)
    # Rows whose labels start alike, such as "2 ones", are set apart as a block.
    blocks = [label.partition(", ")[0] for label in groups]
    for row in range(1, len(blocks)):
        if blocks[row] != blocks[row - 1] and len(set(blocks)) < len(blocks):
            axes.axhline(row - 0.5, color=GREY, lw=0.8)
    axes.set(xlabel="Action" + ("" if DUDO in shown else " (quantity x face)"), ylabel=row_title)
    figure.colorbar(image, label="Chance of taking the action", format=PercentFormatter(1))
    return figure


def _groups(position: Position) -> tuple[dict[str, list[int]], str]:
    """The numbers of the hands in each row, by the row's label, and the title of that axis."""
    round = position.round
    hands = round.hands(position.seat)
    if len(hands) <= MOST_ROWS:
        return {format_hand(hand): [number] for number, hand in enumerate(hands)}, "Hand"

    bid_face = round.bid(position.last_bid).face if position.bids else None
    groups: defaultdict[tuple[int, int, str], list[int]] = defaultdict(list)
    for number, hand in enumerate(hands):
        groups[_group_of(round, hand, bid_face)].append(number)
    title = "Dice in hand" + ("" if round.wild_face is None else " (wilds are counted apart)")
    return {key[2]: groups[key] for key in sorted(groups)}, title


def _group_of(round: Round, hand: Hand, bid_face: int | None) -> tuple[int, int, str]:
    """The two things that matter most about a hand here, to sort by, and the same in words."""
    wild = round.wild_face
    others = (face for face in range(1, round.sides + 1) if face not in (wild, bid_face))
    most, strongest = max(((hand.count(face), face) for face in others), default=(0, 0))
    leading = wild or bid_face
    if leading is None:
        return most, strongest, f"{count_in_words(most, strongest)} as the strongest face"
    held = hand.count(leading)
    words = count_in_words(held, leading)
    if bid_face is None:
        return held, strongest, f"{words}, strongest in {face_name(strongest)}" if most else words
    if bid_face == leading:
        return held, most, f"{words}, {most} of the best other face"
    return held, hand.count(bid_face), f"{words}, {count_in_words(hand.count(bid_face), bid_face)}"
