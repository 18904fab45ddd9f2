"""What the bidding says of the opponent's dice."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dudo._advice.position import Position
from dudo._agents.agent import StoredAgent
from dudo._agents.turns import history_of
from dudo._hands import held, prior
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import Bidding, Bids, DudoError, face_name, parse_bids
from dudo.plots._style import (
    BLUE,
    LIGHT_GREY,
    SMALL_TYPE,
    TWO_COLUMNS,
    Canvas,
    Size,
    as_percent,
    styled,
)
from dudo.plots._words import seat_name, source_of, when


@styled
def beliefs(
    policy: Policy, after: Bids | None = None, *, size: Size = None, ax: Axes | None = None
) -> Figure:
    """Draw how many of each face the last bidder holds, before and after their bids are known.

    By default the bidding `after` is the policy's commonest opening.
    """
    profile = profile_of(policy, tables=True)
    round, openings = profile.round, profile.choices([])
    commonest = max(openings, key=lambda bid: openings[bid] @ prior(round, 0))
    made = [commonest] if after is None else parse_bids(round, after)
    other = (len(made) - 1) % round.seats
    title = f"What {seat_name(round, other)} holds {when(round, made)} (grey: as dealt)"
    title += f"\n{source_of(policy)}"
    bidding = Bidding(round, tuple(map(round.bid, made)))
    reach = StoredAgent(profile).reach(other, history_of(bidding))
    if not reach.any():
        if round.seats > 2:
            raise DudoError(f"{seat_name(round, other)} never bids like this, so nothing is known")
        title += "\nThe policy never bids like this, so this assumes an imperfect player"
        reach = Position(policy, tuple(made)).belief()
    canvas = Canvas(size, ax)
    columns = min(round.sides, 6 if canvas.width >= TWO_COLUMNS else 3)
    rows = -(-round.sides // columns)
    panels = canvas.panels(title, 0.3 + 1.1 * rows, rows, columns, sharey=True)
    counts = np.arange(round.dice[other] + 1)
    for face, axes in enumerate(panels[: round.sides], start=1):
        plain, informed = (
            np.bincount(held(round, other)[face - 1], weights) / weights.sum()
            for weights in (prior(round, other), reach)
        )
        axes.bar(counts - 0.2, plain, 0.4, color=LIGHT_GREY, ec="grey", lw=0.4)
        axes.bar(counts + 0.2, informed, 0.4, color=BLUE)
        axes.set_title(f"mean {plain @ counts:.1f} → {informed @ counts:.1f}", size=SMALL_TYPE)
        wilds = "" if round.wild_face in (None, face) else " or wild"
        axes.set(xticks=counts, xlabel=face_name(face).capitalize() + wilds)
        as_percent(axes, "" if (face - 1) % columns else "Chance")
    for axes in panels[round.sides :]:
        axes.set_visible(False)
    return canvas.figure
