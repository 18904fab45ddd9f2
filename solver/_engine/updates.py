"""The members of the CFR family, as settings of one engine."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles, Floats
from dudo.games._internal import DudoError, quoted

Setting = float | Callable[[int], float]

_RANGES = {
    "alpha": ("a number", -math.inf, math.inf),
    "beta": ("a number", -math.inf, math.inf),
    "gamma": ("a number from 0 to 1000", 0, 1000),
    "prediction": ("a number from 0 to 1000", 0, 1000),
}
# A function is known by its values at these iterations.
_PROBES = np.unique(np.geomspace(1, 1e6, 2000).astype(int))


@dataclass(frozen=True)
class UpdateRule:
    """A discounted or predictive CFR, for `dudo.solve(update=…)`. The defaults make `dcfr`.

    The terms are those of Brown and Sandholm (2019), "Solving imperfect-information games via
    discounted regret minimization". Each is a number, or a function of the iteration t, from 1.

    Attributes:
        alpha: after iteration t, positive regrets keep t^alpha / (t^alpha + 1) of their size.
            `math.inf` keeps them whole.
        beta: the same for negative regrets. `-math.inf` forgets them at once.
        gamma: after iteration t, the average's past is scaled by (t / (t + 1))^gamma.
        prediction: the next strategy counts the newest regret this many more times, as in Farina,
            Kroer and Sandholm (2021).
    """

    alpha: Setting = 1.5
    beta: Setting = 0
    gamma: Setting = 2
    prediction: Setting = 0

    def __post_init__(self) -> None:
        for name in _RANGES:
            _values(self, name, _PROBES[:3])

    @cached_property
    def name(self) -> str:
        """Such as `dcfr`, or `alpha=2,beta=0,gamma=2,prediction=0`. A function shows as a hash."""
        settings = _settings(self)
        for name, rule in UPDATE_RULES.items():
            if _settings(rule) == settings:
                return name
        return ",".join(f"{name}={_describe(self, name)}" for name in settings)


class Textbook(UpdateRule):
    """A rule that runs on the whole tree, with no growth and no abstraction."""


def _settings(rule: UpdateRule) -> dict[str, Setting]:
    return {each.name: getattr(rule, each.name) for each in fields(rule)}


def _describe(rule: UpdateRule, name: str) -> str:
    if callable(setting := getattr(rule, name)):
        probed = _values(rule, name, _PROBES).astype(np.float32)
        return "f" + hashlib.sha256(probed.tobytes()).hexdigest()[:8]
    return str(float(setting)).removesuffix(".0")


def _values(rule: UpdateRule, name: str, iterations: NDArray[np.int64]) -> Doubles:
    """One for each iteration, or just one if the setting is a number."""
    setting, (wanted, least, most) = getattr(rule, name), _RANGES[name]
    found = list(map(setting, iterations.tolist())) if callable(setting) else [setting]
    for value, iteration in zip(found, iterations, strict=False):
        if not (isinstance(value, Real) and least <= float(value) <= most):
            where = f" at iteration {iteration}" if callable(setting) else ", or a function"
            raise DudoError(f"{name} must be {wanted}{where}, not {quoted(value)}")
    return np.array(found, float)


UPDATE_RULES = {
    "dcfr": UpdateRule(),
    "cfr": UpdateRule(math.inf, math.inf, gamma=0),
    "cfr+": UpdateRule(math.inf, -math.inf, gamma=1),
    "pcfr+": UpdateRule(math.inf, -math.inf, gamma=2, prediction=1),
}
DEFAULT_UPDATE = "dcfr"
TABLE_UPDATE = "pcfr+"  # without prediction, three or more players circle round an equilibrium


def default_update(players: int) -> str:
    return DEFAULT_UPDATE if players == 2 else TABLE_UPDATE


def update_rule(given: str | UpdateRule, whole_tree: bool = False) -> UpdateRule:
    rule = given if isinstance(given, UpdateRule) else UPDATE_RULES.get(str(given).strip().lower())
    if rule is None:
        raise DudoError(
            f"no update rule is called {quoted(given)}: choose from {', '.join(UPDATE_RULES)}"
        )
    return Textbook(**_settings(rule)) if whole_tree else rule


def title_of(rule: UpdateRule) -> str:
    """Tells one solve's checkpoint from another's."""
    return f"{rule.name} whole tree" if isinstance(rule, Textbook) else rule.name


def schedule_of(rule: UpdateRule, done: int, count: int) -> tuple[Floats, Doubles]:
    """A row for each coming iteration: its weight in the average, then its `cfr.Rates`.

    The last has a weight of 1. Also returns what each of them keeps of the average before it.
    """
    clock = np.arange(done + 1, done + count + 1)
    kept = (1 - 1 / clock) ** _at(rule, "gamma", np.maximum(clock - 1, 1))
    rows = np.ones((count, 4), np.float32)
    rows[:-1, 0] = kept[:0:-1].cumprod()[::-1]
    for column, name in (1, "alpha"), (2, "beta"):
        power = _at(rule, name, clock)
        share = 1 / (1 + clock ** -np.minimum(np.maximum(power, -40), 40))  # more would overflow
        rows[:, column] = np.where(np.isinf(power), power > 0, share)
    rows[:, 3] = _at(rule, "prediction", clock)
    return rows, kept


def _at(rule: UpdateRule, name: str, iterations: NDArray[np.int64]) -> Doubles | float:
    """A number was checked when the rule was made."""
    setting = getattr(rule, name)
    return _values(rule, name, iterations) if callable(setting) else float(setting)
