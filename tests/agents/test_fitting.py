import random
from dataclasses import asdict

import pytest

import dudo
from dudo._agents.fitting import fit
from dudo._agents.person import Person
from dudo.games._internal import parse_record
from support.agents import simulated

FRIEND = Person(opens_below=1.2, bluffs=0.3, calls_at=0.8)


@pytest.mark.parametrize("seen", [True, False])
def test_known_habits_are_recovered(seen):
    rounds = simulated(Person(), FRIEND, "3v3", 200, random.Random(1))
    found = fit(each if seen else each.with_hand(1, ()) for each in rounds)
    assert found.unexplained == 0
    for habit, value in asdict(FRIEND).items():
        lower, upper = found.ranges[habit]
        assert lower - (upper - lower) / 2 <= value <= upper + (upper - lower) / 2
        assert upper - lower < (0.3 if seen else 0.5)
    assert asdict(fit(rounds, mine=True).person) == pytest.approx(asdict(Person()), abs=0.35)


def test_a_short_record_is_unsure_and_an_odd_move_is_counted():
    found = fit(parse_record("12446 vs 23355, I opened: 2x4 6x5 dudo").rounds)
    assert (found.moves, found.unexplained) == (1, 1)
    assert found.ranges["bluffs"][0] < 0.1 < 0.9 < found.ranges["bluffs"][1]
    with pytest.raises(dudo.DudoError, match="no move by the other player"):
        fit(parse_record("12446 vs 5 dice, I opened: 2x4 ...").rounds)
