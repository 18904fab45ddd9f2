import json
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import dudo
from dudo._engine.strategy import Strategy
from dudo._policy import archive
from dudo._policy.policy import profile_of
from support.altering import with_strategies
from support.forging import forge

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def path(rough, tmp_path):
    rough.save(tmp_path / "2v1.dudo")
    return tmp_path / "2v1.dudo"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as old:
        members = {each: old.read(each) for each in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for each, data in members.items():
            new.writestr(each, change(data) if each == name else data)


def test_a_policy_comes_back_whole(rough, path):
    loaded = dudo.load(path)
    assert (loaded.bounds, loaded.method, profile_of(loaded).round) == (
        rough.bounds,
        rough.method,
        profile_of(rough).round,
    )
    for old, new in zip(profile_of(rough).strategies, profile_of(loaded).strategies, strict=True):
        assert old.floor == new.floor
        for name in Strategy.ARRAYS:
            np.testing.assert_array_equal(getattr(old, name), getattr(new, name), strict=True)


def test_version_1_policies_open():
    for name in ("v1.dudo", "v1-stakes.dudo"):
        policy = dudo.load(FIXTURES / name)
        assert policy.verify() == pytest.approx(policy.bounds, abs=1e-12)
        assert policy.gap < 0.1


def test_damage_anywhere_is_refused_or_harmless(rough, path):
    whole, rng = path.read_bytes(), random.Random(0)
    refused = 0
    for _ in range(300):
        spot = rng.randrange(len(whole))
        flipped = whole[:spot] + bytes([whole[spot] ^ 1 << rng.randrange(8)]) + whole[spot + 1 :]
        path.write_bytes(rng.choice([flipped, flipped, whole[:spot]]))
        try:
            assert dudo.load(path).verify() == rough.bounds
        except dudo.DudoError:
            refused += 1
    assert refused > 200


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("manifest.json", lambda text: text.replace(b'"version": 2', b'"version": 9'), "newer"),
        ("manifest.json", lambda text: text.replace(b"dudo policy", b"other"), "not a dudo policy"),
        (
            "manifest.json",
            lambda text: json.dumps(json.loads(text) | {"bounds": [0.5, 0.5]}),
            "checksum",
        ),
        ("manifest.json", lambda text: text + b" " * 2**20, "too large"),
        ("seat0/weight.npy", lambda data: data[:-1] + b"\x7f", "checksum"),
    ],
)
def test_changed_files_are_refused_with_the_cause(path, name, change, cause):
    rewrite(path, name, change)
    with pytest.raises(dudo.DudoError, match=cause):
        dudo.load(path)


@pytest.mark.parametrize("bounds", [[0.6, 0.4], [0.5, 1.5], [-0.1, 0.5], [float("nan"), 1], [0]])
def test_impossible_bounds_are_refused(path, bounds):
    with pytest.raises(dudo.DudoError, match="damaged"):
        dudo.load(forge(path, path, bounds=bounds))


def test_an_oversized_file_is_refused(path, monkeypatch):
    monkeypatch.setitem(archive.MAX_BYTES, "policy", 1000)
    with pytest.raises(dudo.DudoError, match="too large"):
        dudo.load(path)


def test_foreign_files_are_refused(tmp_path):
    (tmp_path / "text").write_text("hello")
    np.savez(tmp_path / "arrays.npz", a=[1])
    for file in (tmp_path / "text", tmp_path / "arrays.npz", FIXTURES / "v1.dudo.checkpoint"):
        with pytest.raises(dudo.DudoError, match="not a dudo policy"):
            dudo.load(file)


@pytest.mark.parametrize(
    ("seat", "spoil"),
    [
        (0, lambda s: {"hand": s.hand + np.uint16(100)}),
        (0, lambda s: {"weight": s.weight * 0}),
        (0, lambda s: {"action": s.action[::-1].copy()}),
        (1, lambda s: {"children": np.roll(s.children, 1)}),
        (1, lambda s: {"floor": s.floor + 1}),
    ],
)
def test_an_invalid_strategy_never_reaches_a_kernel(rough, tmp_path, seat, spoil):
    seats = list(profile_of(rough).strategies)
    seats[seat] = replace(seats[seat], **spoil(seats[seat]))
    with_strategies(rough, seats).save(tmp_path / "bad")
    with pytest.raises(dudo.DudoError, match="invalid"):
        dudo.load(tmp_path / "bad")


def test_saving_replaces_only_a_worse_policy_for_the_same_game(rough, path):
    better = dudo.load("2v1")
    better.save(path)
    with pytest.raises(dudo.DudoError, match="better policy"):
        rough.save(path)
    with pytest.raises(dudo.DudoError, match="another game"):
        dudo.load("1v1").save(path)
    assert dudo.load(path).bounds == better.bounds
    rough.save(path, overwrite=True)
    assert dudo.load(path).bounds == rough.bounds


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(dudo.DudoError, match="No space"):
        dudo.load("2v1").save(path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before
