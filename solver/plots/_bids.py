"""What each hand does at one point in the bidding."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dudo._agents.agent import StoredAgent
from dudo._agents.turns import history_of
from dudo._display import floor_in_words
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import (
    DUDO,
    Bidding,
    Bids,
    Hand,
    Round,
    count_in_words,
    face_name,
    format_hand,
    parse_bids,
)
from dudo.plots._style import GREY, Canvas, Size, fit_heat_maps, heat_map, styled
from dudo.plots._words import seat_name, source_of, when

MOST_ROWS = 21
ROW, CELL, LABELS = 0.115, 0.2, 1.5  # inches


@styled
def bids(policy: Policy, after: Bids = (), *, size: Size = None, ax: Axes | None = None) -> Figure:
    """Draw how `policy` plays each hand after the bids `after`. Many hands are shown in groups."""
    profile = profile_of(policy, tables=True)
    round, made = profile.round, parse_bids(profile.round, after)
    seat, choices, canvas = len(made) % round.seats, profile.choices(made), Canvas(size, ax)
    reach = StoredAgent(profile).reach(seat, history_of(Bidding.of(round, made)))
    groups, row_title = _groups(round, seat, round.bid(made[-1]).face if made else None)
    weights = np.array([np.bincount(hands, reach[hands], len(reach)) for hands in groups.values()])
    with np.errstate(invalid="ignore"):
        weights = weights / weights.sum(axis=1, keepdims=True)
    columns = {action: weights @ chances for action, chances in choices.items()}

    peak = {action: np.nan_to_num(column).max() for action, column in columns.items()}
    room = canvas.width - (LABELS if len(groups) < len(reach) else 0.6)
    ranked = sorted(peak, key=peak.__getitem__, reverse=True)[: max(int(room / CELL) - 1, 6)]
    shown = sorted([action for action in ranked if peak[action] >= 0.005] or ranked)
    names = [round.action_names[action] for action in shown]
    table = np.array([columns[action] for action in shown]).T
    if np.nan_to_num(rest := 1 - table.sum(axis=1)).max() >= 0.005:
        table, names = np.column_stack([table, rest]), [*names, "other"]

    who, where = seat_name(round, seat), when(round, made)
    title = f"What {who} does {where}, in %\n{source_of(policy)}"
    strategy = profile.strategies[seat]
    if floor := strategy.floor_name:
        title += f"\nThis strategy {floor_in_words(floor)}"
    if list(choices) == [DUDO] and round.raises(round.bid(made[-1]), seat):
        title += "\nThe stored strategy ends here, so it challenges"
    if np.isnan(table).any():
        title += "\nGrey hands never get here"
    (axes,) = canvas.panels(title, 0.6 + ROW * max(len(groups), 10))
    heat_map(axes, table, list(groups), names)
    # Rows whose labels start alike, such as "2 ones", are set apart as a block.
    blocks = [label.partition(", ")[0] for label in groups]
    for row in range(1, len(blocks)):
        if blocks[row] != blocks[row - 1] and len(set(blocks)) < len(blocks):
            axes.axhline(row - 0.5, color=GREY, lw=0.5)
    axes.set(xlabel="Action", ylabel=row_title)
    fit_heat_maps(canvas.figure, [axes])
    return canvas.figure


def _groups(round: Round, seat: int, bid_face: int | None) -> tuple[dict[str, list[int]], str]:
    """The numbers of the hands in each row, by the row's label, and the title of that axis."""
    hands = round.hands(seat)
    if len(hands) <= MOST_ROWS:
        return {format_hand(hand): [number] for number, hand in enumerate(hands)}, "Hand"

    groups: defaultdict[tuple[int, int, str], list[int]] = defaultdict(list)
    for number, hand in enumerate(hands):
        groups[_group_of(round, hand, bid_face)].append(number)
    title = "Hand" + ("" if round.wild_face is None else ", wilds apart")
    return {key[2]: groups[key] for key in sorted(groups)}, title


def _group_of(round: Round, hand: Hand, bid_face: int | None) -> tuple[int, int, str]:
    """The two things that matter most about a hand here, to sort by, and the same in words."""
    wild = round.wild_face
    others = (face for face in range(1, round.sides + 1) if face not in (wild, bid_face))
    most, strongest = max(((hand.count(face), face) for face in others), default=(0, 0))
    leading = wild or bid_face
    if leading is None:
        return most, strongest, f"at best {count_in_words(most, strongest)}"
    held = hand.count(leading)
    words = count_in_words(held, leading)
    if bid_face is None:
        return held, strongest, f"{words}, best in {face_name(strongest)}" if most else words
    if bid_face == leading:
        return held, most, f"{words}, {most} of another"
    return held, hand.count(bid_face), f"{words}, {count_in_words(hand.count(bid_face), bid_face)}"
