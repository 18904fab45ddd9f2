"""The members of the CFR family, as settings of one engine."""

from dataclasses import dataclass, replace

import numpy as np

from dudo._tables import Floats
from dudo.games._internal import DudoError, quoted


@dataclass(frozen=True)
class UpdateRule:
    """In the terms of Brown and Sandholm (2019), "Solving imperfect-information games via
    discounted regret minimization"."""

    name: str
    alpha: float | None  # positive regrets keep t^alpha / (t^alpha + 1); None keeps them whole
    keep_negative: float
    gamma: float  # iteration t counts t^gamma in the average
    prediction: float = 0  # Farina, Kroer and Sandholm (2021): expect the last regret again
    whole_tree: bool = False  # run as in the textbook, with no growth and no abstraction

    @property
    def title(self) -> str:
        """Tells one solve's checkpoint from another's."""
        return self.name + " whole tree" * self.whole_tree

    def kept(self, earlier: int, later: int) -> float:
        """How much an earlier iteration counts in the average, beside a later one."""
        return float((earlier / later) ** self.gamma)

    def schedule(self, done: int, count: int) -> Floats:
        """A row for each coming iteration: its weight in the average, then its `cfr.Rates`."""
        clock = np.arange(done + 1.0, done + count + 1)
        rows = np.empty((count, 4), np.float32)
        rows[:, 0] = (clock / clock[-1]) ** self.gamma
        rows[:, 1] = 1 if self.alpha is None else 1 - 1 / (1 + clock**self.alpha)
        rows[:, 2:] = self.keep_negative, self.prediction
        return rows


UPDATE_RULES = {
    rule.name: rule
    for rule in (
        UpdateRule("dcfr", alpha=1.5, keep_negative=0.5, gamma=2),
        UpdateRule("cfr", alpha=None, keep_negative=1, gamma=0),
        UpdateRule("cfr+", alpha=None, keep_negative=0, gamma=1),
        UpdateRule("pcfr+", alpha=None, keep_negative=0, gamma=2, prediction=1),
    )
}
DEFAULT_UPDATE = "dcfr"
TABLE_UPDATE = "pcfr+"  # without prediction, three or more players circle round an equilibrium


def default_update(players: int) -> str:
    return DEFAULT_UPDATE if players == 2 else TABLE_UPDATE


def update_rule(name: str, whole_tree: bool = False) -> UpdateRule:
    rule = UPDATE_RULES.get(str(name).strip().lower())
    if rule is None:
        raise DudoError(
            f"no update rule is called {quoted(name)}: choose from {', '.join(UPDATE_RULES)}"
        )
    return replace(rule, whole_tree=whole_tree)
