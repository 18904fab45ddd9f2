"""The report's figures, each against a computation that shares no code with the rule check."""

import json
import math
import random
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import dudo
from dudo._advice.position import Position
from dudo._advice.values import stored_wins
from dudo._agents import agent
from dudo._policy.policy import profile_of
from dudo._rulecheck import check
from dudo._rulecheck.habits import check_habits
from support import plain_rules as plain
from support.plain_play import deals, distance, held, parsed
from support.slow_response import slow_bounds

ROUNDS = 10_000


@pytest.fixture(scope="module")
def largest():
    return dudo.load("5v5")


@pytest.fixture(scope="module")
def shipped():
    return check.shipped()["rounds"]


def kind_of(bid):
    return "wild" if parsed(bid)[1] == 1 else "other"


def self_play_sums(policy):
    """Expected counts per round, from every pair of hands at every bidding."""
    sums, dice = Counter(), [len(policy.hands(seat)[0]) for seat in (0, 1)]
    for bids, joint, strategy in deals(policy):
        seat = len(bids) % 2
        mine, theirs = policy.hands(seat), policy.hands(1 - seat)
        for number in np.flatnonzero(joint.any(axis=1)):
            hand, weight = mine[number], joint[number].sum()
            for action, chances in strategy.items():
                if action != "dudo":
                    side = ("below", "at", "above")[
                        1 + np.sign(distance(action, hand, dice[1 - seat]))
                    ]
                    for name in ["bids", side] + ["bluffs"] * (held(hand, action) == 0):
                        sums[kind_of(action), name] += weight * chances[number]
            if bids:
                last, above = bids[-1], distance(bids[-1], hand, dice[1 - seat])
                false = [held(hand + other, last) < parsed(last)[0] for other in theirs]
                challenged = strategy["dudo"][number] if "dudo" in strategy else 0
                groups = [("distance", min(max(above, 0), 4))]
                for group in groups + [("held", held(hand, last))] * (above == 2):
                    sums[kind_of(last), *group, "faced"] += weight
                    sums[kind_of(last), *group, "challenged"] += weight * challenged
                    sums[kind_of(last), *group, "false"] += joint[number] @ false
    return sums


@pytest.mark.parametrize("name", ["2v1", "1v3"])
def test_figures_by_face_match_a_sum_over_every_deal(name):
    policy = dudo.load(name)
    sums, by_face = self_play_sums(policy), check_habits(policy)["by_face"]
    assert set(by_face) == {"wild", "other"}
    for kind, found in by_face.items():
        bids = sums[kind, "bids"]
        assert found["share"] == pytest.approx(
            bids / (sums["wild", "bids"] + sums["other", "bids"])
        )
        assert found["habits"] == pytest.approx({n: sums[kind, n] / bids for n in found["habits"]})
        assert sum(row["faced"] for row in found["challenges"]) == pytest.approx(bids)
        for field, key in ("challenges", "distance"), ("challenges_two_above", "held"):
            for row in found[field]:
                faced = sums[kind, key, row[key], "faced"]
                shares = {n: sums[kind, key, row[key], n] / faced for n in ("challenged", "false")}
                assert row == pytest.approx({key: row[key], "faced": faced, **shares}, abs=1e-9)


def test_the_size_of_a_batch_changes_no_figure(monkeypatch):
    def figures():
        text = json.dumps(check_habits(dudo.load("2v1")))
        return json.loads(text, parse_float=lambda number: round(float(number), 9))

    usual = figures()
    monkeypatch.setattr(agent, "BATCH", 3)
    assert figures() == usual


def test_challenges_on_ones_and_other_faces_match_seeded_play(largest, shipped):
    rng, seen = random.Random(0), Counter()
    numbers = {hand: number for number, hand in enumerate(largest.hands(0))}
    for _ in range(ROUNDS):
        hands = [tuple(sorted(rng.choices(range(1, 7), k=5))) for _ in range(2)]
        bids, action = [], None
        while action != "dudo":
            hand, strategy = hands[len(bids) % 2], largest.strategy(bids)
            (action,) = rng.choices(list(strategy), [p[numbers[hand]] for p in strategy.values()])
            if bids:
                seen[kind_of(bids[-1]), distance(bids[-1], hand, 5), action == "dudo"] += 1
            bids.append(action)
    for kind in ("wild", "other"):
        rates = {
            r["distance"]: r["challenged"] for r in shipped["5v5"]["by_face"][kind]["challenges"]
        }
        for above in (2, 3):
            faced, rate = seen[kind, above, True] + seen[kind, above, False], rates[above]
            error = 4 * math.sqrt(rate * (1 - rate) / faced)
            assert seen[kind, above, True] / faced == pytest.approx(rate, abs=error)


@pytest.mark.parametrize("quantity", [5, 6])
def test_a_quantity_is_costed_on_each_hands_best_face(largest, shipped, quantity, monkeypatch):
    """The slow best response is the opener, in a game where it must open with that quantity."""

    def may_follow(rules, sides, last, bid, usual=plain.may_follow):
        return usual(rules, sides, last, bid) and (last is not None or bid[0] == quantity)

    def strategy(bids):
        if len(bids) % 2:
            return largest.strategy(bids)
        return {"dudo" if bids else f"{quantity}x2": np.ones(len(largest.hands(0)))}

    monkeypatch.setattr(plain, "may_follow", may_follow)
    responder = SimpleNamespace(rules="perudo", sides=6, hands=largest.hands, strategy=strategy)
    row = shipped["5v5"]["opening"]["by_quantity"][quantity - 1]
    assert row["quantity"] == quantity
    assert row["loss"] == pytest.approx(largest.bounds[1] - slow_bounds(responder)[1], abs=1e-8)


def ranked_faces(hand):
    return sorted(range(2, 7), key=lambda face: (hand.count(face), face))


def test_the_strongest_face_is_one_face_and_ties_are_counted_apart(largest, shipped):
    played, by_ones, chances = Counter(), Counter(), plain.hand_chances(5, 6)
    for bid, by_hand in largest.strategy([]).items():
        for hand, chance in zip(largest.hands(0), by_hand, strict=True):
            face, ranked, weight = parsed(bid)[1], ranked_faces(hand), chance * chances[hand]
            played["played"] += weight * (face == ranked[-1])
            played["played_with_ties"] += weight * (hand.count(face) == hand.count(ranked[-1]))
            played["weakest_played"] += weight * (face == ranked[0])
            by_ones[hand.count(1)] += weight * (face == ranked[-1])
    for row in shipped["5v5"]["opening"]["by_wilds"]:
        assert row["on_strongest"] * row["dealt"] == pytest.approx(by_ones[row["held"]], abs=1e-8)
    found = shipped["5v5"]["strongest"]
    assert {name: found[name] for name in played} == pytest.approx(dict(played), abs=1e-8)


def test_the_costs_of_openings_are_means_over_hands(shipped):
    policy, found = dudo.load("3v2"), shipped["3v2"]
    names, sums = profile_of(policy).round.action_names, Counter()
    wins = {names[action]: row for action, row in stored_wins(Position(policy)).items()}
    floor = names.index(found["floors"][1]) if found["floors"][1] else 0
    for hand, chance in plain.hand_chances(3, 6).items():
        win = {bid: row[policy.hands(0).index(hand)] for bid, row in wins.items()}
        weakest, *_, strongest = ranked_faces(hand)
        best = max(win.values())
        sums["rule"] += chance * win[f"{held(hand, f'1x{strongest}')}x{strongest}"]
        sums["dealt", hand.count(1)] += chance
        sums["win", hand.count(1)] += chance * best
        for name, face in ("loss_from_floor", strongest), ("weakest_loss_from_floor", weakest):
            allowed = (win[b] for b in win if parsed(b)[1] == face and names.index(b) >= floor)
            sums[name] += chance * (best - max(allowed))
    assert found["opening"]["rule"] == pytest.approx(sums["rule"], abs=1e-8)
    for name in ("loss_from_floor", "weakest_loss_from_floor"):
        assert found["strongest"][name] == pytest.approx(sums[name], abs=1e-8)
    by_ones = [sums["win", ones] / sums["dealt", ones] for ones in range(4)]
    assert [row["win"] for row in found["opening"]["by_wilds"]] == pytest.approx(by_ones, abs=1e-8)
