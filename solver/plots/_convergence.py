"""How the certified bounds closed in during a solve."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from dudo._bounds import format_gap
from dudo._policy.policy import Policy, profile_of
from dudo._tables import Doubles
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
    games = ", ".join(dict.fromkeys(profile_of(each).title for each in policies))
    curves = [_curve(each, by) for each in policies]
    canvas, best = Canvas(size, ax), format_gap(min(each.gap for each in policies))
    bounds, gaps = canvas.in_line(f"Certified bounds while solving\n{games}, to gap {best}", 1.6, 2)
    styles = cycle(zip((BLUE, ORANGE, GREEN, PINK), ("-", "--", "-.", ":"), strict=True))
    for each, (spent, lower, upper), (colour, dashes) in zip(
        policies, curves, styles, strict=False
    ):
        name = each.method.update.upper() + (" on the whole tree" if each.method.whole_tree else "")
        # Between its points a whole-tree curve goes on moving. Any other keeps its best so far.
        style: dict[str, Any] = {"color": colour, "ls": dashes}
        style["drawstyle"] = "default" if each.method.whole_tree else "steps-post"
        label = f"{name}, {each.matchup}" if "," in games else name
        for bound in (lower, upper):
            bounds.plot(spent, bound, **style)
        gaps.plot(spent, upper - lower, label=label, **style)

    lowest, highest = min(p.bounds[0] for p in policies), max(p.bounds[1] for p in policies)
    bounds.set(ylim=(lowest - 0.08, highest + 0.08), ylabel="Opener wins")
    gaps.set(yscale="log", ylabel="Gap")
    gaps.legend()
    for axes in (bounds, gaps):
        axes.set(xscale="log", xlabel=_AXES[by])
        left, right = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if right < 200 * left else (1,)))
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
    return canvas.figure


def _curve(policy: Policy, by: str) -> Doubles:
    """[3, point]: the seconds or iterations, the lower bound and the upper bound."""
    method = policy.method
    points = np.array([*method.history, (method.seconds, *policy.bounds)])
    if by == "iterations":
        if not method.history_iterations:
            raise DudoError(
                f"the policy for {profile_of(policy).title} does not record the iterations along "
                "its way: solve it again, or draw it by seconds"
            )
        counts = [*method.history_iterations, method.iterations][-len(points) :]
        points = points[-len(counts) :]
        points[:, 0] = counts
    return points.T
