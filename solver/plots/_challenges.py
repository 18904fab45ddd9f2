"""When a policy challenges, beside when the average rule would."""

from math import floor

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dudo._agents.rule import THRESHOLDS
from dudo._arrays import Doubles
from dudo._hands import hidden_count
from dudo._policy.policy import Policy, profile_of
from dudo._rulecheck.tally import NOTABLE, SeatTally, tally_self_play
from dudo.games._internal import MAX_DICE, Round
from dudo.plots._style import ORANGE, RED, Canvas, Size, fit_heat_maps, heat_map, styled
from dudo.plots._words import seat_name, source_of

ROW = 0.105  # inches


@styled
def challenges(policy: Policy, *, size: Size = None, ax: Axes | None = None) -> Figure:
    """Draw how often `policy` challenges in self-play, by the last bid and the dice that match."""
    profile = profile_of(policy, tables=True)
    round = profile.round
    faced, challenged = np.stack([_by_dice_held(seat) for seat in tally_self_play(policy)], axis=1)
    chances = np.where(faced >= NOTABLE, challenged / np.maximum(faced, NOTABLE), np.nan)
    shown = np.flatnonzero((faced >= NOTABLE).any(axis=(0, 1))).tolist()
    shown.sort(key=lambda bid: round.bid(bid).face == round.wild_face)

    title = (
        f"Challenges in self-play, in % (grey: too rare)\n{source_of(policy)}\n"
        "Lines: the average rule, at +1 and (dashed) +2"
    )
    canvas = Canvas(size, ax)
    panels = canvas.panels(title, 0.6 + ROW * max(len(shown), 10), 1, round.seats)
    names = [round.action_names[bid] for bid in shown]
    for seat, axes in enumerate(panels):
        held = range(round.dice[seat] + 1)
        heat_map(axes, chances[seat][np.ix_(held, shown)].T, names, [*map(str, held)])
        _draw_thresholds(axes, round, seat, shown)
        axes.set(xlim=(-0.5, held[-1] + 0.5), ylim=(len(shown) - 0.5, -0.5))
        axes.set_title(seat_name(round, seat).capitalize() if round.seats == 2 else f"Seat {seat}")
        axes.set_xlabel("Matching dice" if round.seats <= 3 else "Held")
        axes.tick_params(labelleft=seat == 0)
    panels[0].set_ylabel("The last bid")
    fit_heat_maps(canvas.figure, panels)
    return canvas.figure


def _by_dice_held(tally: SeatTally) -> Doubles:
    """[faced or challenged, matching dice in hand, bid]: expected counts per round."""
    holds = tally.rule.held[tally.rule.face] == np.arange(MAX_DICE + 1)[:, None, None]
    return np.array([(holds * counts).sum(axis=2) for counts in (tally.faced, tally.challenged)])


def _draw_thresholds(axes: Axes, round: Round, seat: int, shown: list[int]) -> None:
    needed = np.array(
        [
            quantity - floor(hidden_count(round, seat, face).average)
            for quantity, face in map(round.bid, shown)
        ]
    )
    edges = np.arange(len(shown) + 1) - 0.5
    for threshold, colour, dashes in zip(THRESHOLDS, (ORANGE, RED), ("-", "--"), strict=True):
        line = needed - threshold + 0.5
        axes.stairs(line, edges, orientation="horizontal", baseline=None, color=colour, ls=dashes)
