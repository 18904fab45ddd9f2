"""Advice at a table, and the chances in the match that it rests on."""

from functools import partial
from itertools import product
from math import comb

import numpy as np
import pytest

import dudo
from dudo._advice.resolve import resolve
from dudo._advice.table import advise_at_table
from dudo._advice.table_position import TablePosition
from dudo._match import estimate
from dudo.games._internal import (
    RULES,
    Bidding,
    Call,
    Outcome,
    Round,
    Table,
    parse_rules,
    parse_table_position,
)

BRIEFLY = partial(resolve, effort=0.1)


def position(hand, against, bids="", rules="perudo", sides=6, palifico=False, before=0):
    return parse_table_position(hand, against, bids, parse_rules(rules), sides, palifico, before)


def advice(*arguments, opponent=None, **named):
    return advise_at_table(*position(*arguments, **named), BRIEFLY, opponent)


def by_action(found):
    return {option.action: option for option in found.actions}


def test_advice_covers_every_action_with_its_chances():
    found = advice("13446", (5, 5, 4), "6x4 8x4")
    options = by_action(found)
    assert (found.source, found.prize) == ("estimated", "match")
    assert set(options) == set(map(str, position("13446", (5, 5, 4), "6x4 8x4")[0].legal_moves))
    assert sum(option.probability for option in found.actions) == pytest.approx(1)
    assert options["dudo"].lose == pytest.approx(found.last_bid_true, abs=1e-6)
    assert options["calza"].lose == pytest.approx(1 - found.last_bid_exact, abs=1e-6)
    assert options["9x4"].lose < options["10x2"].lose < options["19x2"].lose == pytest.approx(1)
    assert options["9x4"].win > options["10x2"].win > options["19x2"].win


@pytest.mark.parametrize(
    "asked",
    [
        ("346", (5, 2), "3x4 5x4"),
        ("23", (5, 3, 2), "4x2 6x2"),
        ("5566", (2, 2), "2x2 3x2"),
        ("3", (4, 4, 3, 5), "3x3 4x3 5x3 6x3 7x3", "perudo", 6, True),
        ("2", (4, 4, 3, 4), "7x5"),
        ("245", (3, 4), "1x2"),  # with safe raises to merge
        ("245", (3, 4), "1x2", "bluff+face-first"),
        ("225", (1, 1), "1x5 2x6", "perudo+palifico-change-face", 6, True),
        ("1", (1, 1), "1x2 2x2 3x2", "perudo", 6, True),  # with no raise left
        ("12349", (5, 5, 5, 5, 5), "29x9", "perudo", 9),  # with more bids than a byte can number
    ],
)
def test_every_hands_mix_keeps_what_its_best_action_wins(asked):
    solution = BRIEFLY(TablePosition(position(*asked)[0]))
    mix, wins = (np.array([*each.values()]) for each in (solution.choices, solution.wins))
    assert mix.sum(axis=0) == pytest.approx(1)
    assert np.all((mix * wins).sum(axis=0) >= 0.98 * wins.max(axis=0))


def test_the_chances_are_those_of_every_deal_played_out():
    bidding, hand = position("2", (2, 1), "2x5")
    table, found = Table.starting(bidding.round), by_action(advice("2", (2, 1), "2x5"))
    beliefs, round = TablePosition(bidding).beliefs, bidding.round
    for call in Call.DUDO, Call.CALZA:
        win = 0
        for (first, one), (last, other) in product(*(enumerate(round.hands(s)) for s in (0, 2))):
            outcome = table.outcome(call, 0, 1, round.count(one + hand + other, 5) - 2)
            chance = beliefs[0][first] * beliefs[2][last]
            win += chance * estimate.win_chances(table.after(outcome))[1]
        assert found[str(call)].win == pytest.approx(win, abs=1e-5)


def test_a_long_shot_calza_is_advised_only_where_it_wins_more():
    hopeless = by_action(advice("2", (4, 4, 3, 4), "9x5"))
    assert hopeless["dudo"].probability == 1 and hopeless["calza"].win < hopeless["dudo"].win
    cornered = advice("2", (3, 3), "2x5", before=1)
    assert cornered.actions[0].action == "calza" and cornered.actions[0].lose > 0.6
    assert "last die" in cornered.reason
    full = by_action(advice("22345", (5, 5, 5), "7x6", before=1))
    assert set(full) == {"calza", "pass"} and full["pass"].probability == 1


def test_the_bidding_moves_the_beliefs():
    backed, sprung = (advice("22335", (5, 5, 5), b) for b in ("5x4 6x4 7x4", "5x5 6x6 7x4"))
    by_the_odds = sum(comb(15, k) * 2 ** (15 - k) for k in range(7, 16)) / 3**15
    assert backed.last_bid_true > max(sprung.last_bid_true, by_the_odds) + 0.05


def test_a_palifico_opener_is_taken_to_hold_the_face():
    opened = advice("5", (1, 1), "1x3", palifico=True)
    assert opened.last_bid_true > 0.6  # by the odds alone it is 0.31


def test_raises_on_a_forced_face_are_believed():
    found = advice("3", (4, 4, 3, 5), "3x3 4x3 5x3 6x3 7x3", palifico=True)
    assert found.last_bid_true > 0.6  # by the odds alone it is 0.04
    assert found.actions[0].action == "8x3"


def test_the_bids_can_be_read_as_a_given_players():
    honest, bluffer = (advice("23", (3, 3), "3x5", opponent=name) for name in ("honest", "bluffer"))
    assert honest.against == "honest" and honest.last_bid_true > bluffer.last_bid_true + 0.05


def test_the_library_advises_in_the_round_of_a_tables_policy():
    policy = dudo.solve("3v2v3", iterations=1)
    found = dudo.advise(policy, "2,3", "3x5", effort=0.1, opponent=dudo.player("honest", "5v5"))
    assert found == advice("23", (3, 3), "3x5", opponent="honest")
    with pytest.raises(dudo.DudoError, match="built-in or fitted"):
        dudo.advise(policy, "2,3", "3x5", opponent=lambda hand, bids: "dudo")


def test_a_die_is_worth_something_to_every_seat_of_any_table():
    rng = np.random.default_rng(0)
    for seats, rules in product(range(3, 7), ("perudo", "no-wilds")):
        extremes = [[1] * seats, [5] + [1] * (seats - 1), [1] + [5] * (seats - 1)]
        for dice in [*extremes, *rng.integers(1, 6, (10, seats))]:
            assert TablePosition(Bidding(Round(RULES[rules], tuple(dice)))).stakes.min() > 0


def test_advice_is_certain_only_where_the_dice_are():
    assert advice("44445", (1, 1), "4x4").last_bid_true == 1
    impossible = advice("22335", (1, 1), "3x4")
    assert (impossible.last_bid_true, impossible.last_bid_exact) == (0, 0)


def test_palifico_advice_keeps_the_face_and_counts_no_wilds():
    found = advice("11", (1, 1), "3x4", palifico=True)
    assert set(by_action(found)) == {"dudo", "4x4"}
    assert found.last_bid_true == 0


def test_with_two_left_the_chances_are_the_certified_ones():
    lower, upper = dudo.match("4v2")["4v2"].match
    chances = estimate.win_chances(Table(RULES["perudo"], (2, 0, 4), opener=2))
    assert lower <= chances[2] <= upper and chances.tolist() == [1 - chances[2], 0, chances[2]]


@pytest.mark.parametrize("dice", [(1, 5, 5), (3, 2, 0, 4, 1), (5, 4, 3, 2, 1, 5)])
def test_the_chances_of_a_table_follow_from_those_after_its_round(dice):
    table = Table(parse_rules("perudo+no-palifico"), dice, opener=1)
    changes = estimate.change_chances(np.array([table.round.dice]), calza=True)[0]
    expected = sum(
        chance * estimate.win_chances(table.after(Outcome(player, change, player)))
        for change, chances in zip(estimate.CHANGES, changes, strict=True)
        for player, chance in zip(table.players, chances, strict=True)
        if chance
    )
    assert estimate.win_chances(table) == pytest.approx(expected, rel=2e-3)
    assert expected.sum() == pytest.approx(1)
