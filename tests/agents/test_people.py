import math
import pickle

import numpy as np
import pytest

import dudo
from dudo._agents.model import ModelAgent
from dudo._agents.names import NAMES, built_in, proper_name
from dudo._agents.person import Person
from dudo.games._internal import RULES, parse_round

FULL = parse_round("5v5")
ROUNDS = [
    *(parse_round(*game) for rules in RULES for game in [("1v1", rules, 2), ("3v2", rules)]),
    parse_round("1v2", sides=9),
    parse_round("2v2", "no-wilds+face-first"),
    parse_round("2v1v2"),
    parse_round("1v2v1 palifico"),
    parse_round("1v2v1 palifico", "perudo+palifico-change-face"),
]


def person(**habits):
    return ModelAgent(FULL, Person(**habits))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("round", ROUNDS, ids=lambda round: round.title)
def test_every_built_in_player_always_makes_a_legal_move(name, round):
    for seat in range(round.seats):
        table = built_in(name, round).table(seat)
        assert table.min() >= 0
        np.testing.assert_allclose(table.sum(axis=1), 1)
        for last, played in enumerate(table.any(axis=2)):
            assert set(np.flatnonzero(played)) <= set(round.legal_actions(last, seat))


@pytest.mark.parametrize("round", ROUNDS, ids=lambda round: round.title)
def test_built_in_players_do_what_their_names_say(round):
    for seat in range(round.seats):
        tables = {name: built_in(name, round).table(seat) for name in NAMES}
        lacks = [[not round.count(h, bid.face) for h in round.hands(seat)] for bid in round.ladder]
        bluffs = {name: each[:, 1 : len(each)] * lacks for name, each in tables.items()}
        assert not bluffs["honest"].any()
        assert np.all(bluffs["bluffer"][1:] >= bluffs["casual"][1:] - 1e-12)
        assert np.all(tables["calls-early"][:, 0] >= tables["casual"][:, 0])
        may_raise = [bool(round.raises(bid, seat)) for bid in round.ladder]
        assert not tables["never-calls"][1:, 0][may_raise].any()


def test_a_player_is_an_agent_that_can_be_copied():
    player = pickle.loads(pickle.dumps(dudo.player("Honest", "2v2")))
    assert (player.name, set(player("2,3"))) == ("honest", {"1x2", "1x3"})
    assert sum(player.strategy("1x2").values()) == pytest.approx(1)
    assert dudo.player("casual", "2v2v2")("2,3", "2x3 6x6") == {"dudo": 1}


def test_a_person_opens_that_many_dice_below_the_average():
    # Three fours in hand, with the wild one, and 5/3 hidden.
    opening = person(opens_below=2, bluffs=0)("1,4,4,4,4")
    assert opening == pytest.approx({"4x4": 1 / 3, "5x4": 2 / 3})
    opening = person(opens_below=5, bluffs=0.5)("4,4,4,2,2")
    assert sum(opening[f"1x{face}"] for face in (3, 5, 6)) == pytest.approx(0.3)


def test_a_person_challenges_half_the_time_at_their_threshold():
    assert person(calls_at=4 / 3)("2,2,3,3,4", "4x4")["dudo"] == pytest.approx(0.5)
    assert "dudo" not in built_in("never-calls", FULL)("2,2,3,3,4", "10x6")
    assert "dudo" not in person(calls_at=-5)("2,2,3,3,4", "2x3")


def test_raises_are_the_lowest_on_their_face_and_favour_the_dice_held():
    moves = built_in("casual", FULL)("2,5,5,5,6", "2x5")
    assert set(moves) <= {"2x6", "1x1", "3x2", "3x3", "3x4", "3x5"}
    assert max(moves, key=moves.get) == "3x5"


@pytest.mark.parametrize("wrong", [{"bluffs": 2}, {"calls_at": math.nan}, {"opens_below": "low"}])
def test_impossible_habits_are_refused(wrong):
    with pytest.raises(dudo.DudoError, match=f"{next(iter(wrong))[:5]}.* must be a number"):
        Person(**wrong)


def test_an_unknown_name_lists_the_known_ones():
    assert built_in("Calls early", FULL)("23456") == built_in("calls-early", FULL)("23456")
    with pytest.raises(dudo.DudoError, match="choose from average-rule, casual"):
        built_in("bob", FULL)


def test_habits_serve_as_a_name():
    assert proper_name("Calls at = inf; bluffs=.3") == "opens-below=2,bluffs=0.3,calls-at=inf"
    assert built_in("bluffs=0", FULL)("23446") == built_in("honest", FULL)("23446")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("lies=1", "no habit is called 'lies'"),
        ("bluffs=0.1 calls-at=1", "put commas between"),
        ("bluffs=0,bluffs=1", "given twice"),
        ("bluffs=30", "bluffs must be a number from 0 to 1"),
    ],
)
def test_faulty_habits_are_refused(name, cause):
    with pytest.raises(dudo.DudoError, match=cause):
        built_in(name, FULL)
