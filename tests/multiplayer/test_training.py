import numpy as np

from dudo._multiplayer import players
from dudo._multiplayer.kernels.layout import counts_of_every_hand
from dudo._multiplayer.kernels.rollouts import AT_STAKE, CHANGE
from dudo._multiplayer.training import train
from dudo.games._internal import RULES, Bidding, Round


def share_of_rounds_lost(networks, monkeypatch):
    """Of three seats in turn, against two players of the average rule."""
    monkeypatch.setattr(players, "shipped_networks", lambda: networks)
    round = Round(RULES["perudo"], (4, 4, 4))
    rolls = np.random.default_rng(0).integers(6, size=(2000, 3, 4))
    deals, lost = counts_of_every_hand(round, 1)[rolls].sum(axis=2), []
    for seat in range(3):
        names = [None if each == seat else "average-rule" for each in range(3)]
        found, _ = players.endings(names, Bidding(round), deals, seed=0)
        lost.append((found[:, AT_STAKE] == seat) & (found[:, CHANGE] < 0))
    return np.mean(lost)


def test_a_little_training_loses_fewer_rounds(monkeypatch):
    first, *_, last = (networks.copy() for networks in train(steps=60))
    assert share_of_rounds_lost(last, monkeypatch) < share_of_rounds_lost(first, monkeypatch) - 0.1
