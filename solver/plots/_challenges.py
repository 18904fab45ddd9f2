"""When the equilibrium challenges, beside when the average rule would."""

from math import floor

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from dudo import odds
from dudo._advice.walk import self_play
from dudo._policy.policy import Policy
from dudo._rulecheck.rule import THRESHOLDS
from dudo.games._rules import DUDO, MAX_DICE, Round
from dudo.plots._style import ORANGE, RED, heat_map, new_figure

RARE = 1e-4  # a case that comes up in fewer rounds is left grey


def challenges(policy: Policy) -> Figure:
    """The chance of dudo, by the last bid and by how many of its face one holds."""
    round = policy._round
    faced, challenged = np.zeros((2, 2, MAX_DICE + 1, len(round.action_names)))
    for position, weight in self_play(policy):
        if position.bids:
            held = position.counts(position.seat, round.bid(position.last_bid).face)
            place = position.seat, slice(None), position.last_bid
            faced[place] += np.bincount(held, weight, MAX_DICE + 1)
            challenged[place] += np.bincount(
                held, weight * position.choices.get(DUDO, 0), MAX_DICE + 1
            )
    chances = np.where(faced >= RARE, challenged / np.maximum(faced, RARE), np.nan)
    shown = np.flatnonzero((faced >= RARE).any(axis=(0, 1))).tolist()
    shown.sort(key=lambda bid: round.bid(bid).face == round.wild_face)

    title = (
        f"When to call dudo: {round.title}, with the equilibrium playing itself\n"
        "The average rule challenges below its line. Grey cases hardly ever come up"
    )
    size = max(8.5, 2.5 + 0.3 * len(shown)), 3.6 + 0.32 * sum(round.dice)
    figure, panels = new_figure(title, *size, rows=2)
    names = [round.action_names[bid] for bid in shown]
    for seat, axes in enumerate(panels):
        rows = range(round.dice[seat] + 1)
        image = heat_map(axes, chances[seat][np.ix_(rows, shown)], [*map(str, rows)], names)
        _draw_thresholds(axes, round, seat, shown)
        axes.set(ylim=(-0.5, rows[-1] + 0.5), ylabel="Own dice that count")
        axes.set_title("The responder" if seat else "The opener", loc="left", size=10)
    panels[1].set_xlabel(
        "The last bid" + ("" if round.wild_face is None else " (bids on wilds last)")
    )
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.colorbar(image, ax=panels, label="Chance of dudo", format=PercentFormatter(1))
    return figure


def _draw_thresholds(axes: Axes, round: Round, seat: int, shown: list[int]) -> None:
    hidden, variant = round.dice[1 - seat], round.rules.name
    needed = np.array(
        [
            quantity - floor(odds.count(face, hidden, rules=variant, sides=round.sides).average)
            for quantity, face in map(round.bid, shown)
        ]
    )
    edges = np.arange(len(shown) + 1) - 0.5
    for threshold, colour, dashes in zip(THRESHOLDS, (ORANGE, RED), ("-", "--"), strict=True):
        label = f"Rule: challenge {threshold} or more above the average"
        line = needed - threshold + 0.5
        axes.stairs(line, edges, baseline=None, color=colour, lw=2.2, ls=dashes, label=label)
