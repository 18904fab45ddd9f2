import math
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import dudo
from dudo._agents.fitted import TYPICAL, FittedPerson
from dudo._agents.fitting import evidence_in, fit
from dudo._agents.likelihood import Explanation
from dudo._agents.names import built_in, name_of
from dudo.games._internal import format_record, parse_record, parse_round
from support.agents import simulated

FRIEND = {"opens_below": 1.2, "bluffs": 0.3, "calls_at": 0.8}
USUAL = np.array(list(TYPICAL.values()))


def played(them, matchup, count, rules="perudo"):
    round = parse_round(matchup, rules)
    them = built_in(them, round) if isinstance(them, str) else them
    return simulated(built_in("casual", round), them, round, count, random.Random(1))


def unseen(state):
    seats = zip(state.table.players, state.hands, strict=True)
    return replace(state, hands=tuple(() if player else hand for player, hand in seats))


@pytest.mark.parametrize(("matchup", "seen"), [("4v4", True), ("3v3", False), ("3v2v3", True)])
def test_known_habits_are_recovered_within_their_intervals(matchup, seen):
    rounds = played(",".join(f"{habit}={value}" for habit, value in FRIEND.items()), matchup, 200)
    found = fit(rounds if seen else map(unseen, rounds))
    for habit, value in FRIEND.items():
        _, lower, upper, _ = found.habits[habit]
        assert lower <= value <= upper
        assert upper - lower < 0.5 or (habit == "bluffs" and not seen)
    assert ("too few moves to tell how often they bluff" in found.description[1]) != seen
    assert found.description[2] == "They challenge once a bid is about one die above the average."
    mine = fit(rounds, mine=True)
    assert mine.habits["calls_at"].value == pytest.approx(1.25, abs=0.2)
    assert mine.description[3].startswith("You hardly ever jump")


def test_a_fitted_person_is_recovered():
    weights = USUAL + np.random.default_rng(0).normal(0, 0.5, len(USUAL))
    truth = built_in(name_of(FittedPerson(tuple(weights))), round := parse_round("3v3"))
    found = built_in(name_of(fit(played(truth, "3v3", 600)).person), round)
    for seat, last in (0, 0), (1, 3), (0, 9):
        assert abs(found.answer(seat, last) - truth.answer(seat, last)).sum(axis=0).mean() < 0.2


@pytest.mark.parametrize("rules", ["perudo", "no-wilds"])
def test_a_player_who_jumps_but_never_bluffs_is_no_bluffer(rules):
    round = parse_round("5v5", rules)

    def jumper(hand, bids):
        face = max(range(2, 7), key=lambda face: round.count(hand, face))
        last = round.bid(round.action_ids[bids[-1]]) if bids else None
        raises = [str(bid) for bid in round.raises(last, 0) if bid.face == face]
        if last and last.quantity > round.count(hand, last.face) + 2:
            raises = []
        return dict.fromkeys(raises[:3] or ["dudo"], 1)

    found = fit(rounds := played(jumper, "5v5", 40, rules))
    jumped = [
        any(lower.face == bid.face and lower < bid for lower in round.raises(last, 0))
        for state in rounds
        for last, bid in list(pairwise(state.bidding.bids))[state.table.seat(0) :: 2]
    ]
    assert found.habits["bluffs"].value <= 0.15
    assert found.habits["jumps"].value == pytest.approx(np.mean(jumped), abs=0.03)
    assert found.description[1].startswith("They hardly ever bluff")


def test_habits_with_no_end_are_put_in_words():
    found = fit(played("opens-below=9,calls-at=inf", "2v2", 60))
    assert found.habits["calls_at"].upper == math.inf
    assert found.description[0] == "They nearly always open with a bid of just one die."
    assert found.description[2] == "They hardly ever challenge."


def test_the_likelihood_is_the_agents_own_and_its_gradient_is_right():
    rounds = [*played("bluffer", "2v3", 3), *map(unseen, played("casual", "3v2", 4))]
    expected, evidence = 0, evidence_in(rounds, mine=False)[0]
    for state in rounds:
        agent, seat = (
            built_in(name_of(FittedPerson(tuple(USUAL))), state.round),
            state.table.seat(1),
        )
        reach, hands = agent.reach(seat, state.bidding.actions), state.round.hands(seat)
        if state.hands[seat]:
            reach = (reach / agent.reach(seat, ()))[hands.index(state.hands[seat])]
        expected += math.log(np.sum(reach))

    def likelihood(weights):
        return sum(Explanation(each, weights).log_likelihood for each in evidence)

    assert likelihood(USUAL) == pytest.approx(expected)
    slopes = [(likelihood(USUAL + step) - expected) / 1e-6 for step in 1e-6 * np.eye(len(USUAL))]
    gradient = sum(Explanation(each, USUAL).gradient() for each in evidence)
    assert gradient == pytest.approx(slopes, abs=1e-3)


def test_a_short_record_stays_near_a_typical_person_and_says_so():
    found = fit(parse_record("12446 vs 23355, I opened: 2x4 3x5 dudo").rounds)
    assert (found.moves, found.unexplained) == (1, 0)
    assert found.person.weights == pytest.approx(USUAL, abs=1.5)
    assert all(sentence.startswith("There are too few moves") for sentence in found.description)
    with pytest.raises(dudo.DudoError, match="no bid or challenge by the other player"):
        fit(parse_record("12446 vs 5 dice, I opened: 2x4 ...").rounds)


def test_a_calza_is_counted_and_left_out():
    found = fit(parse_record("12 vs 34 vs 56, I opened: 1x2 2x3 calza (opp2)").rounds)
    assert (found.moves, found.unexplained) == (2, 1)


@pytest.mark.parametrize("matchup", ["5v5", "1v2", "2v1v2", "1v2v2 palifico"])
def test_a_record_gives_a_player_with_a_chance_for_every_bid(matchup, tmp_path):
    text = "".join(format_record([state]) for state in played("honest", "2v2", 10))
    (path := tmp_path / "friday.txt").write_text(text)
    player = dudo.player(path, matchup)
    assert dudo.player(player.name, matchup).model == dudo.player(str(path)).model
    round = player.round
    for last, chances in enumerate(player.table(1)):
        legal = [action for action in round.legal_actions(last, 1) if action <= len(round.ladder)]
        assert chances[legal].min() > 0
        np.testing.assert_allclose(chances[legal].sum(axis=0), 1)


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        ("fitted=1:2", {}, "has 16 numbers"),
        ("fitted=" + "nan:" * 15 + "0", {}, "has 16 numbers"),
        ("missing.txt", {}, "missing.txt"),
        ("casual", {"mine": True}, "is for a record"),
        (5, {}, "no file name"),
    ],
)
def test_a_faulty_player_is_refused(given, options, cause):
    with pytest.raises(dudo.DudoError, match=cause):
        dudo.player(given, **options)
