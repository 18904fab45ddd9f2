"""A stored file that cannot be used is named and passed over."""

import pytest

import dudo
from dudo._policy import store
from dudo.games._internal import parse_round
from support.forging import flip_byte, forge

QUERY = "query", "--hand", "1,2", "--against", 1


@pytest.fixture
def own(home):
    """The user's own 2v1, which claims a smaller gap than the shipped one."""
    home.mkdir()
    path = home / "perudo-d6-2v1.dudo"
    forge(store.SHIPPED / path.name, path, bounds=[0.5, 0.5])
    assert store.find(parse_round("2v1")) == path
    return path


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:500]), "is damaged: delete it"),
        (lambda path: path.write_bytes(path.read_bytes()[:20]), "is damaged: delete it"),
        (lambda path: flip_byte(path, 200), "is damaged: delete it"),
        (lambda path: path.write_bytes(bytes(500)), "is not a dudo policy"),
        (lambda path: forge(path, path, version=99), "upgrade dudo"),
    ],
    ids=["cut", "cut short", "in a strategy", "zeroed", "newer"],
)
def test_the_shipped_policy_stands_in_for_a_spoilt_one(run, own, spoil, cause):
    spoil(own)
    held = own.read_bytes()
    for words in QUERY, ("match", "2v1"), ("verify", "2v1"):
        status, output, errors = run(*words)
        assert (status, errors.count("\n")) == (0, 1)
        assert str(own) in errors and cause in errors
        own.rename(aside := own.with_name("aside"))
        assert run(*words) == (0, output, "")
        aside.rename(own)
    assert own.read_bytes() == held


def test_an_empty_file_counts_as_none(run, own):
    own.write_bytes(b"")
    assert run(*QUERY)[::2] == (0, "")


def test_with_nothing_shipped_the_remedy_is_named(home, rough):
    home.mkdir()
    rough.save(path := home / "no-wilds-d6-2v1.dudo")
    path.write_bytes(path.read_bytes()[:500])
    remedy = "run dudo solve 2v1 --rules no-wilds"
    with pytest.warns(match="damaged"), pytest.raises(dudo.DudoError, match=remedy):
        dudo.load("2v1", rules="no-wilds")


def test_an_exact_policy_gets_no_advice_to_tighten_it(run):
    *_, errors = run("query", "--hand", 1, "--against", 1, "--sides", 2, "--rules", "no-ace-bids")
    assert "has a gap of" in errors
    assert "tighten" not in errors


@pytest.mark.parametrize("limit", ["--memory", "--time"])
def test_a_vast_limit_is_no_limit(run, limit):
    status, output, _ = run("solve", "1v1", "--gap", 0.01, limit, 1e308)
    assert (status, output.startswith("Reached the gap")) == (0, True)
