import json
import random
from functools import partial

import numpy as np
import pytest

import dudo
from dudo._agents.agent import TabularAgent
from dudo._chart import card, search
from dudo._chart.card import Cell, Side
from dudo._chart.figures import Figures, figures_of
from dudo._chart.gradient import Gradient
from dudo._chart.layout import OPENING, layout_of, sides_of
from dudo._chart.sheet import as_text, claim, sheet_of
from dudo._evaluation.head_to_head import seats_chance
from dudo._evaluation.last_bid import LastBidResponse
from dudo.games._internal import RULES, parse_round
from support import plain_rules as plain
from support.card_reader import CardReader
from support.slow_response import slow_bounds
from support.spellings import HOUSE_RULES


def random_card(round):
    draw = random.Random(round.title)

    def cell(moves):
        if len(moves) > 1 and draw.random() < 0.4:
            first, second = draw.sample(moves, 2)
            return Cell(first, draw.randint(1, 5), second)
        return Cell(draw.choice(moves[:2] + moves)) if moves else None

    def side(seats):
        layout = layout_of(round, seats[0])
        used = (0 in seats or place.table != OPENING for place in layout.places)
        moves = (each * on for each, on in zip(layout.choices, used, strict=True))
        return Side(round, seats, tuple(map(cell, moves)))

    return tuple(map(side, sides_of(round)))


def assert_printed_as_played(found, text):
    """After every legal bid, with every hand, a reader of the text plays the evaluated moves."""
    reader = CardReader(text)
    for side in found:
        round, seat, chances = side.round, side.seats[0], side.chances()
        for last in range(seat, len(chances)):
            printed = np.zeros_like(chances[last])
            for name, each in reader.after(seat, tuple(round.bid(last)) if last else None).items():
                assert round.action_ids[name] in round.legal_actions(last)
                printed[round.action_ids[name]] = each
            assert np.allclose(printed, chances[last]), (round.title, seat, last)
            assert np.allclose(printed.sum(axis=0), 1)


def opener_wins(opener, responder):
    """By going through every bidding and pair of hands."""
    players, rules, sides = (opener, responder), opener.rules, opener.sides
    hands = [opener.hands(seat) for seat in (0, 1)]
    priors = [[plain.hand_chances(len(h), sides)[h] for h in each] for each in hands]

    def wins(bids, joint):
        total, seat = 0.0, len(bids) % 2
        for action, chances in players[seat].strategy(bids).items():
            if not (onward := joint * np.expand_dims(chances, 1 - seat)).any():
                continue
            if action != "dudo":
                total += wins([*bids, action], onward)
                continue
            quantity, face = map(int, bids[-1].split("x"))
            held = ([plain.count(rules, sides, hand, face) for hand in each] for each in hands)
            total += onward[(np.add.outer(*held) >= quantity) == bool(seat)].sum()
        return total

    return wins([], np.outer(*priors))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(
    ("matchup", "sides"), [("1v1", 9), ("5v1", 2), ("1v5", 3), ("3v3", 4), ("2v4", 6)]
)
def test_any_card_is_complete_and_is_evaluated_as_printed(rules, matchup, sides):
    found = random_card(parse_round(matchup, rules, sides))
    assert_printed_as_played(found, as_text(sheet_of(found)))


@pytest.mark.parametrize("rules", HOUSE_RULES)
@pytest.mark.parametrize(("matchup", "sides"), [("1v3", 3), ("3v3", 4)])
def test_so_is_a_card_under_house_rules(rules, matchup, sides):
    found = random_card(parse_round(matchup, rules, sides))
    assert_printed_as_played(found, as_text(sheet_of(found)))


@pytest.mark.parametrize("title", card.shipped_data())
def test_each_shipped_card_is_evaluated_as_printed(title):
    found = card.shipped(parse_round(title.split()[1]))
    assert_printed_as_played(found, as_text(sheet_of(found)))


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize(("matchup", "sides"), [("2v2", 3), ("1v2", 4)])
def test_the_guarantee_is_that_of_an_independent_best_response(rules, matchup, sides):
    round = parse_round(matchup, rules, sides)
    found = random_card(round)
    lower, upper = slow_bounds(CardReader(as_text(sheet_of(found))))
    ours = [LastBidResponse(round, s, side.chances()) for side in found for s in side.seats]
    assert [each.guarantee for each in ours] == pytest.approx([lower, 1 - upper], abs=1e-12)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_gradient_predicts_the_effect_of_a_change(seat):
    round = parse_round("2v2", sides=3)
    chances = random_card(round)[0].chances()
    opponent, changed = LastBidResponse(round, seat, chances), chances.copy()
    changed[1:, 1:] *= 1 - 1e-5
    changed[1:, 0] = 1 - changed[1:, 1:].sum(axis=1)

    def wins(chances):
        return seats_chance(TabularAgent(round, [chances, chances]), seat, opponent)[0]

    slopes = Gradient(round, seat, chances, opponent, 1e-12, np.random.default_rng(0)).slopes
    predicted = np.sum(slopes * (changed - chances)) / 2
    assert predicted == pytest.approx(wins(changed) - wins(chances), rel=1e-2)
    assert abs(predicted) > 1e-9


def test_five_dice_each_beats_the_average_rule_in_both_seats(run):
    status, output, errors = run("chart", "5v5", "--json")
    report = json.loads(output)
    assert (status, errors) == (0, "")
    policy, (lower, upper) = dudo.load("5v5"), dudo.best_response("average-rule", "5v5").bounds
    opening, _ = dudo.head_to_head("average-rule", policy)
    responding = 1 - dudo.head_to_head(policy, "average-rule")[0]
    assert np.all(np.array(report["against_equilibrium"]) > [opening, responding])
    assert min(report["guarantee"]) >= 0.25 > max(lower, 1 - upper)
    assert report["card"] == as_text(sheet_of(card.shipped(parse_round("5v5"))))


def test_a_card_is_found_for_other_rules_and_wins_what_it_says(run, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "find_card", partial(search.find_card, steps=10))
    policy = dudo.solve("1v1", rules="bluff", sides=3, gap=1e-3)
    policy.save(path := tmp_path / "bluff.dudo")
    status, output, errors = run("chart", path, "--json", "--out", tmp_path / "card.pdf")
    assert status == 0
    assert "Searching" in errors
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")
    report = json.loads(output)
    reader = CardReader(report["card"])
    lower, upper = slow_bounds(reader)
    assert report["guarantee"] == pytest.approx([lower, 1 - upper])
    played = [opener_wins(reader, policy), 1 - opener_wins(policy, reader)]
    assert report["against_equilibrium"] == pytest.approx(played)


def test_the_search_is_repeatable_and_beats_an_arbitrary_card(home):
    policy = dudo.load("1v1")
    found = search.find_card(policy, steps=15)
    assert search.find_card(policy, steps=15) == found
    arbitrary = figures_of(random_card(found[0].round), policy)
    assert np.all(np.array(figures_of(found, policy)[:2]) > arbitrary[:2])


def test_the_sweeps_raise_the_exact_score_of_each_seat(home, monkeypatch):
    policy = dudo.load("2v1")
    monkeypatch.setattr(search, "CLUTTER", 0)

    def scores(sweeps):
        monkeypatch.setattr(search, "SWEEPS", sweeps)
        against_equilibrium, guarantee, *_ = figures_of(search.find_card(policy, steps=10), policy)
        return np.array(guarantee) + 1.5 * np.array(against_equilibrium)

    assert np.all(scores(1) > scores(0))


def test_a_card_whose_proof_is_too_large_loses_its_die_rolls(home, monkeypatch):
    monkeypatch.setattr(search, "MOST_NODES", 1)
    found = search.find_card(dudo.load("1v1"), steps=2)
    assert not any(cell and cell.other for side in found for cell in side.cells)


def test_a_printed_guarantee_is_rounded_down():
    figures = Figures([0.5, 0.5], [0.25999, 0.3], "2v2", 1e-4)
    assert "at least 25.9% and 30.0% against" in claim(figures)


def test_a_rough_policy_is_not_called_the_equilibrium(run, tmp_path):
    dudo.solve("2v1", iterations=1).save(path := tmp_path / "rough.dudo")
    text = " ".join(run("chart", path, "--pocket")[1].split())
    assert "against a rough policy (gap " in text
    assert "equilibrium" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["6v5"], "1 to 5 dice"),
        (["2v2v2", "--rules", "bluff"], "needs a round of two"),
        (["--out", "card.docx"], "end it in .png, .svg or .pdf"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, output, errors = run("chart", *arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
