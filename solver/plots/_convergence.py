"""How the certified bounds closed in during a solve."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from dudo._arrays import Doubles
from dudo._bounds import format_gap, span_of
from dudo._policy.policy import Policy, profile_of, summarise
from dudo.games._internal import DudoError, quoted
from dudo.plots._style import BLUE, GREEN, ORANGE, PINK, Canvas, Size, styled

_AXES = {"seconds": "Seconds of solving", "iterations": "Iterations of each seat"}


@styled
def convergence(
    policy: Policy, *others: Policy, by: str = "seconds", size: Size = None, ax: Axes | None = None
) -> Figure:
    """Draw each policy's bounds and gap. `by` is "seconds" or "iterations", for the bottom."""
    if not (isinstance(by, str) and by in _AXES):
        raise DudoError(f"convergence is drawn by seconds or by iterations, not {quoted(by)}")
    policies = policy, *others
    profiles = [profile_of(each, tables=True) for each in policies]
    games = ", ".join(dict.fromkeys(profile.title for profile in profiles))
    bounded = all(profile.round.seats == 2 for profile in profiles)  # a table has only a gap
    curves = [_curve(each, by) for each in policies]
    canvas, best = Canvas(size, ax), format_gap(min(each.gap for each in policies))
    title = f"The certificate while solving\n{games}, to gap {best}"
    panels = canvas.in_line(title, 1.6, 2) if bounded else canvas.panels(title, 2)
    styles = cycle(zip((BLUE, ORANGE, GREEN, PINK), ("-", "--", "-.", ":"), strict=True))
    for each, (spent, lower, upper) in zip(policies, curves, strict=True):
        name = each.method.update.upper() + (" on the whole tree" if each.method.whole_tree else "")
        # Between its points a whole-tree curve goes on moving. Any other keeps its best so far.
        style: dict[str, Any] = dict(zip(("color", "ls"), next(styles), strict=True))
        style["drawstyle"] = "default" if each.method.whole_tree else "steps-post"
        label = f"{name}, {each.matchup}" if "," in games else name
        panels[-1].plot(spent, upper - lower, label=label, **style)
        if bounded:
            panels[0].plot(spent, lower, spent, upper, **style)

    if bounded:
        lowest, highest = min(p.bounds[0] for p in policies), max(p.bounds[1] for p in policies)
        panels[0].set(ylim=(lowest - 0.08, highest + 0.08), ylabel="Opener wins")
    panels[-1].set(yscale="log", ylabel="Gap")
    panels[-1].legend()
    for axes in panels:
        axes.set(xscale="log", xlabel=_AXES[by])
        left, right = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if right < 200 * left else (1,)))
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
    return canvas.figure


def _curve(policy: Policy, by: str) -> Doubles:
    """[3, point]: the seconds or iterations, the lower bound and the upper, or 0 and the gap."""
    method = policy.method
    last = span_of(summarise(policy).certificate)
    points = np.array([*method.history, (method.seconds, *last)])
    if by == "iterations":
        if not method.history_iterations:
            raise DudoError(
                f"the policy for {summarise(policy).title} does not record the iterations along "
                "its way: solve it again, or draw it by seconds"
            )
        counts = [*method.history_iterations, method.iterations][-len(points) :]
        points = points[-len(counts) :]
        points[:, 0] = counts
    return points.T
