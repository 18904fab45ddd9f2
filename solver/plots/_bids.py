"""Hands by actions, at one position."""

from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dudo._advice.position import Position
from dudo._engine.strategy import Limits
from dudo._policy.policy import Policy
from dudo.games._notation import Bids, count_in_words, format_hand, parse_bids
from dudo.games._rules import DUDO
from dudo.plots._style import heat_map, new_figure, where

MOST_ROWS, MOST_COLUMNS = 21, 20


def bids(policy: Policy, after: Bids = ()) -> Figure:
    """How the stored strategy plays each hand after these bids. Many hands are shown in groups."""
    position = Position(policy, tuple(parse_bids(policy._round, after)))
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
    if (limits := policy._seats[position.seat].limits) != Limits():
        title += f"\nIt limits its own bids: {limits.describe(policy._round, position.seat)}"
    if position.off_tree:
        title += "\nThe stored strategy ends here, so it challenges: ask dudo query for advice"
    if np.isnan(table).any():
        title += "\nGrey hands never get here"
    figure, (axes,) = new_figure(title, max(7, 3.6 + 0.42 * len(names)), 2 + 0.24 * len(groups))
    image = heat_map(axes, table, list(groups), names)
    axes.set(xlabel="Action" + ("" if DUDO in shown else " (quantity x face)"), ylabel=row_title)
    figure.colorbar(image, label="Chance of taking the action", format=PercentFormatter(1))
    return figure


def _groups(position: Position) -> tuple[dict[str, list[int]], str]:
    round, seat = position.round, position.seat
    hands = round.hands(seat)
    if len(hands) <= MOST_ROWS:
        return {format_hand(hand): [number] for number, hand in enumerate(hands)}, "Hand"

    bid_face = round.bid(position.last_bid).face if position.bids else None
    faces = [f for f in range(1, round.sides + 1) if f not in (round.wild_face, bid_face)]
    groups: defaultdict[tuple[int, int, str], list[int]] = defaultdict(list)
    for number, hand in enumerate(hands):
        most, face = max((round.count(hand, face), face) for face in faces)
        if bid_face:
            held = round.count(hand, bid_face)
            groups[held, most, f"{count_in_words(held, bid_face)}, {most} of another"].append(
                number
            )
        else:
            groups[most, face, count_in_words(most, face)].append(number)
    title = "Dice held of the bid's face, and of the best other" if bid_face else "Strongest face"
    wilds = "" if round.wild_face is None else " (wilds included)"
    return {key[2]: groups[key] for key in sorted(groups)}, title + wilds
