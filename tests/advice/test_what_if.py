import json
from collections import Counter

import numpy as np
import pytest

import dudo
from dudo._policy.policy import profile_of
from dudo.games._internal import parse_bidding
from support.linear_program import exact_value


def random_lock(policy, bids, draw):
    bidding = parse_bidding(profile_of(policy).round, bids)
    moves = [*map(str, bidding.legal_moves[:4])]
    chances = draw.dirichlet(np.full(len(moves), 0.5), len(policy.hands(bidding.mover)))
    return dict(zip(moves, chances.T, strict=True))


def by_linear_program(policy, bids, ranges, locks):
    round, turn = profile_of(policy).round, len(bids.split())
    hands = [policy.hands((turn + each) % 2) for each in (0, 1)]
    chances = [dict(zip(hands[s], ranges[(turn + s) % 2], strict=True)) for s in (0, 1)]
    fixed = {}
    for after, lock in locks.items():
        later = tuple(after.split()[turn:])
        own = hands[len(later) % 2]
        rows = {move: np.broadcast_to(row, len(own)) for move, row in lock.items()}
        fixed[later] = {hand: {m: row[i] for m, row in rows.items()} for i, hand in enumerate(own)}
    last = tuple(map(int, bids.split()[-1].split("x"))) if bids else None
    return exact_value(policy.rules, round.dice, round.sides, last, chances, locks=fixed)


@pytest.fixture(scope="module")
def small():
    return dudo.solve("1v2", rules="no-wilds", sides=3, gap=1e-3)


@pytest.mark.parametrize(
    ("matchup", "bids", "locked"),
    [
        (None, "", []),
        (None, "", [""]),
        (None, "", ["1x2", "1x1 1x3", "1x3 2x1 2x2"]),
        (None, "1x1", ["1x1", "1x1 1x2", "1x1 1x3 2x1"]),
        ("1v1", "1x5", ["1x5 1x6", "1x5 2x2 2x3"]),
        ("2v1", "2x3 2x5", ["2x3 2x5 2x6"]),
    ],
)
def test_it_equals_a_linear_program(small, matchup, bids, locked):
    policy, draw = dudo.load(matchup) if matchup else small, np.random.default_rng(len(locked))
    weights = {seat: draw.uniform(0, 5, len(policy.hands(seat))) for seat in (0, 1)}
    weights[0][1] = weights[1][0] = 0
    locks = {after: random_lock(policy, after, draw) for after in locked}
    found = dudo.what_if(policy, bids, ranges=weights, locks=locks)
    exact = by_linear_program(policy, bids, [weights[s] / weights[s].sum() for s in (0, 1)], locks)
    assert found.bounds[0] - 1e-7 <= exact <= found.bounds[1] + 1e-7
    assert found.gap < 1e-3
    for after, lock in locks.items():
        assert found.strategy(after).keys() == lock.keys()
        assert all(np.allclose(found.strategy(after)[move], row) for move, row in lock.items())


def test_the_bounds_hold_however_short_the_search(small):
    locks = {"1x1": {"dudo": 0.5, "1x2": 0.5}, "1x2 1x3": {"2x3": 1}}
    found = dudo.what_if(small, locks=locks, effort=0.01)
    assert found.gap > 1e-4
    assert found.bounds[0] <= by_linear_program(small, "", found.ranges, locks) <= found.bounds[1]


def played_out(found, policy, bids, joint):
    """The opener's chance by `strategy`, over every bidding and pair of hands."""
    round, seat, total = profile_of(policy).round, len(bids) % 2, 0.0
    for action, chances in found.strategy(bids).items():
        onward = joint * np.expand_dims(chances, 1 - seat)
        if action != "dudo":
            total += played_out(found, policy, [*bids, action], onward) if onward.any() else 0
            continue
        quantity, face = map(int, bids[-1].split("x"))
        held = ([round.count(hand, face) for hand in policy.hands(s)] for s in (0, 1))
        total += onward[(np.add.outer(*held) >= quantity) == bool(seat)].sum()
    return total


def test_the_strategies_win_the_value_and_the_best_wins_average_to_the_upper_bound():
    policy = dudo.load("2v2")
    found = dudo.what_if(policy, locks={"1x6": {"dudo": 0.3, "2x6": 0.7}}, effort=0.2)
    lower, upper = found.bounds
    assert (
        policy.bounds[1] < lower <= played_out(found, policy, [], np.outer(*found.ranges)) <= upper
    )
    assert np.max([*found.wins.values()], axis=0) @ found.ranges[0] == pytest.approx(upper)


@pytest.mark.parametrize("matchup", ["2v1", "5v5"])
def test_with_nothing_given_it_agrees_with_the_policy(matchup):
    policy = dudo.load(matchup)
    found = dudo.what_if(policy, effort=0.05)
    assert found.gap <= policy.gap + 1e-9
    assert abs(found.value - sum(policy.bounds) / 2) <= (found.gap + policy.gap) / 2


def test_a_player_who_always_challenges_is_never_bluffed():
    policy, bids = dudo.load("5v5"), "3x6"
    found = dudo.what_if(policy, bids, locks={"3x6 4x2": {"dudo": 1}}, effort=0.3)
    twos = np.array([Counter(hand)[1] + Counter(hand)[2] for hand in policy.hands(1)])
    assert found.gap < 0.02
    assert np.allclose(found.wins["4x2"][twos >= 4], 1)
    assert found.strategy(bids)["4x2"][twos >= 4].mean() > 0.9
    assert found.strategy(bids)["4x2"][twos == 0].mean() < 0.05
    with pytest.raises(dudo.DudoError, match="solved from 3x6 on"):
        found.strategy("3x5")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"ranges": {0: [-1, 1, 1, 1, 1, 1]}}, "must not be negative"),
        ({"ranges": {0: [np.nan, 1, 1, 1, 1, 1]}}, "must be finite"),
        ({"ranges": {1: [np.inf] * 6}}, "must be finite"),
        ({"ranges": {1: [0] * 6}}, "seat 1 are all zero"),
        ({"ranges": {1: [1] * 5}}, "wrong length: 5, for 6 hands"),
        ({"ranges": {1: "abcdef"}}, "must be numbers"),
        ({"ranges": {1: [None] * 6}}, "must be numbers"),
        ({"ranges": {2: [1] * 6}}, "seats are 0 and 1"),
        ({"ranges": [[1] * 6] * 2}, "ranges must map a seat"),
        ({"locks": {"1x4": {"1x3": 1}}}, "illegal action"),
        ({"locks": {"1x4": {"calza": 1}}}, "illegal action"),
        ({"locks": {"1x4": {"dudo": 0.5}}}, "add up to 0.5, not 1"),
        ({"locks": {"1x4": {"dudo": [1, 1]}}}, "wrong length"),
        ({"locks": {"1x4": {"dudo": 2, "1x5": -1}}}, "must not be negative"),
        ({"locks": {"1x4": "dudo"}}, "must map each action"),
        ({"locks": {"1x4": {"dudo": 1}, "one four": {"dudo": 1}}}, "given twice"),
        ({"locks": {"1x5": {"dudo": 1}}}, "cannot be reached: its bidding must start with 1x4"),
        ({"locks": {"1x4": {"dudo": 1}, "1x4 1x5": {"dudo": 1}}}, "no hand in the range bids 1x5"),
        ({"effort": 0}, "effort must be"),
    ],
)
def test_bad_input_names_its_cause(given, cause):
    with pytest.raises(dudo.DudoError, match=cause):
        dudo.what_if(dudo.load("1v1"), "1x4", **given)


def test_the_command_shows_what_changed(run):
    line = (
        "what-if",
        "2v1",
        "--bids",
        "1x6",
        "--lock",
        "1x6 2x3: dudo=80%, 2x4=0.2",
        "--effort",
        0.2,
    )
    report = json.loads(run(*line, "--holds", "opener: 1x6", "--hand", 3, "--json")[1])
    before, after = ({a["action"]: a for a in report[k]["actions"]} for k in ("before", "after"))
    assert after["dudo"]["win"] == 0 < before["dudo"]["win"]
    status, text, _ = run(*line)
    assert status == 0
    assert all(words in text for words in ("played before", "responder's chance was", "is now"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "say what to suppose"),
        (["--lock", "dudo"], 'write it as "3x6 4x2: dudo"'),
        (["--lock", "1x6: dudo=lots"], "no probability"),
        (["--lock", "1x6: dudo, 2x6"], "add up to 2"),
        (["--lock", "1x6: dudo", "--lock", "1x6 : 2x6"], "twice"),
        (["--holds", "dealer: 1x6"], "opener or responder"),
        (["--holds", "opener: 2x6"], "no hand"),
        (["--holds", "opener: 1x7"], "faces are 1 to 6"),
    ],
)
def test_the_command_refuses_in_one_line(run, options, cause):
    status, text, errors = run("what-if", "1v1", *options)
    assert (status, text, errors.count("\n")) == (2, "", 1)
    assert cause in errors
