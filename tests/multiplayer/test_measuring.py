from importlib import import_module
from pathlib import Path

from scipy.stats import binomtest


def test_like_players_get_a_fair_share_of_the_measured_matches(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    tally = import_module("measure_table").play_matches("casual", "casual", 3, 150)
    low, high = binomtest(tally["wins"], tally["matches"]).proportion_ci(method="wilson")
    assert low < 1 / 3 < high
    assert 0 < tally["right_challenges"] < tally["challenges"]
