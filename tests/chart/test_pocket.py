import json
from statistics import fmean

import numpy as np
import pytest

import dudo
from dudo._agents.agent import TabularAgent
from dudo._chart.pocket import pocket_card, pocket_chances
from dudo.games._internal import RULES, parse_round
from dudo.plots._chart import draw_card
from support.pocket_reader import PocketReader
from support.spellings import HOUSE_RULES


def played_from(text, round):
    """By seat, [last bid, action, hand]: the moves of a reader of the text."""
    reader, tables = PocketReader(text, round.dice), []
    assert reader.count <= 6
    for seat in (0, 1):
        hands = round.hands(seat)
        tables.append(table := np.zeros((len(round.moves), len(round.moves), len(hands))))
        for last in range(seat, len(round.moves)):
            bids = [round.action_names[last]] * (2 - seat) if last else []
            moves = [round.action_ids[reader(hand, bids)] for hand in hands]
            assert set(moves) <= set(round.legal_actions(last))
            table[last, moves, range(len(hands))] = 1
    return tables


@pytest.mark.parametrize("rules", [*RULES, *HOUSE_RULES])
def test_the_pocket_card_is_evaluated_as_printed(rules):
    for matchup, sides in [("1v1", 9), ("5v1", 2), ("1v3", 6), ("3v3", 4)]:
        round = parse_round(matchup, rules, sides)
        for seat, table in enumerate(played_from(pocket_card(round).text, round)):
            assert np.array_equal(table[seat:], pocket_chances(round, seat)[seat:])


def test_played_from_its_text_it_wins_what_it_says_at_five_dice_each(run, tmp_path):
    status, output, _ = run("chart", "--pocket", "--json", "--out", tmp_path / "card.svg")
    report, round, policy = json.loads(output), parse_round("5v5"), dudo.load("5v5")
    assert status == 0
    assert 'width="180pt" height="252pt"' in (tmp_path / "card.svg").read_text()
    assert "roll" not in report["card"]
    reader = TabularAgent(round, played_from(report["card"], round))
    wins = dudo.head_to_head(reader, policy)[0], 1 - dudo.head_to_head(policy, reader)[0]
    lower, upper = dudo.best_response(reader).bounds
    assert report["against_equilibrium"] == pytest.approx(wins)
    assert report["guarantee"] == pytest.approx([lower, 1 - upper])
    assert fmean(wins) >= 0.48
    assert fmean(report["guarantee"]) >= 0.2


def test_one_text_serves_every_round():
    rounds = (parse_round(f"{own}v{other}") for own in range(1, 6) for other in range(1, 6))
    assert len({pocket_card(round).text for round in rounds}) == 1


@pytest.mark.parametrize(("rules", "sides"), [("perudo", 6), ("bluff+face-first", 9)])
def test_the_printed_rules_fit_on_the_card(rules, sides):
    figure = draw_card(pocket_card(parse_round("5v5", rules, sides)), "claim " * 36)
    figure.draw_without_rendering()
    *_, last, claim = boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert last.y0 > claim.y1
    assert max(box.x1 for box in boxes) < 0.98 * figure.bbox.x1
