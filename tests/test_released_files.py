"""What release 0.1.0 wrote, beyond a plain policy and checkpoint, opens whole."""

import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import dudo
from support.forging import parts_of

FIXTURES = Path(__file__).parent / "fixtures"


def test_a_proof_of_version_1_still_proves_its_value(tmp_path):
    dudo.load(FIXTURES / "v1-proof.dudo").save(tmp_path / "again")
    for path in FIXTURES / "v1-proof.dudo", tmp_path / "again":
        assert dudo.load(path).value == Fraction(5, 9)


@pytest.mark.parametrize(
    ("name", "player"),
    [("v1-exploit.dudo", "casual"), ("v1-exploit-policy.dudo", "a given policy")],
)
def test_an_exploiting_policy_keeps_its_player(name, player, tmp_path):
    policy = dudo.load(FIXTURES / name)
    assert policy.verify() == pytest.approx(policy.bounds, abs=1e-12)
    assert dudo.advise(policy, "4").against == player
    policy.save(tmp_path / "again")
    assert parts_of(tmp_path / "again")[1] == parts_of(FIXTURES / name)[1]


@pytest.mark.parametrize(
    ("name", "matchup", "how"),
    [
        ("v2-pcfr", "2v1", {"sides": 3, "update": "pcfr+"}),
        ("v2-whole-tree", "1v1", {"sides": 3, "update": "cfr+", "whole_tree": True}),
    ],
)
def test_a_checkpoint_of_another_kind_of_solve_resumes(name, matchup, how, tmp_path):
    state = shutil.copy(FIXTURES / f"{name}.dudo.checkpoint", tmp_path)
    history = tuple(map(tuple, parts_of(state)[0]["history"]))
    gap = (history[-1][2] - history[-1][1]) / 4
    resumed = dudo.solve(matchup, **how, gap=gap, checkpoint=state, resume=True)
    assert resumed.method.history[: len(history)] == history
    assert resumed.gap <= gap
