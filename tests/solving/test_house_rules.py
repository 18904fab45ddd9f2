import pyspiel
import pytest
from open_spiel.python.algorithms.exploitability import exploitability

import dudo
from dudo._policy.policy import profile_of
from dudo.games._internal import parse_rules
from support.linear_program import exact_value
from support.slow_response import slow_bounds
from support.spellings import TWO_PLAYER_SPELLINGS

ONE_SPELLING_EACH = {parse_rules(each).for_two: each for each in TWO_PLAYER_SPELLINGS}.values()
RESET_QUANTITY = "liars_dice(bidding_rule=reset-quantity,dice_sides=3)"


@pytest.mark.parametrize("rules", ONE_SPELLING_EACH)
def test_the_slow_best_response_agrees_under_every_rule_set(rules):
    matchup = "1v3" if "last-die" in rules else "2v2"
    policy = dudo.solve(matchup, rules=rules, sides=4, iterations=40)
    assert slow_bounds(policy) == pytest.approx(policy.bounds, abs=1e-10)


@pytest.mark.parametrize("rules", ["perudo+ones-lowest", "perudo+open-ones+face-first"])
def test_the_bounds_hold_the_linear_programs_value(rules):
    lower, upper = dudo.solve("1v2", rules=rules, sides=3, gap=1e-4).bounds
    assert lower - 1e-9 <= exact_value(rules, (1, 2), 3) <= upper + 1e-9


def test_the_published_value_of_two_dice_each_with_no_wilds():
    lower, upper = dudo.solve("2v2", rules="no-wilds", gap=3e-4).bounds
    rounding = 0.00005  # Hari Desikan's page gives four decimals
    assert 2 * lower - 1 - rounding <= -0.0168 <= 2 * upper - 1 + rounding


def test_under_face_first_the_highest_face_is_enough_for_five_dice_each():
    policy = dudo.solve("5v5", rules="perudo+face-first")
    assert policy.gap <= 1e-4
    assert [each.floor_name for each in profile_of(policy).strategies] == ["10x5", "1x6"]
    assert slow_bounds(policy) == pytest.approx(policy.bounds, abs=1e-10)


def test_under_face_first_a_floor_falls_by_a_whole_face():
    seen = []
    policy = dudo.solve("2v2", rules="no-wilds+face-first", gap=1e-4, callback=seen.append)
    floors = {progress.limits[1] for progress in seen}
    assert policy.gap <= 1e-4
    assert {"floor 1x6", "floor 1x5"} <= floors <= {f"floor 1x{face}" for face in range(2, 7)}


def test_openspiel_agrees_on_its_reset_quantity_game():
    game = pyspiel.load_game(RESET_QUANTITY)
    policy = dudo.solve(game, iterations=30)
    assert policy.rules == "openspiel+face-first"
    assert exploitability(game, policy.to_openspiel()) == pytest.approx(policy.gap, abs=1e-9)

    solver = pyspiel.CFRSolver(game)
    solver.evaluate_and_update_policy()
    theirs = solver.tabular_average_policy()
    graded = dudo.best_response(theirs, "1v1", rules=policy.rules, sides=3)
    assert graded.exploitability == pytest.approx(pyspiel.exploitability(game, theirs))


def test_a_bot_plays_the_reset_quantity_game():
    game = pyspiel.load_game(RESET_QUANTITY)
    bot, state = dudo.Bot(game, seed=0, policy=dudo.solve(game, gap=1e-3)), game.new_initial_state()
    for action in 0, 0:  # a one each
        state.apply_action(action)
    state.apply_action(state.string_to_action("2-2"))
    assert state.action_to_string(bot.step(state)) == "Liar"


def test_an_absurd_opening_on_a_lower_face_is_not_shown_as_sound():
    policy = dudo.solve("2v2", rules="perudo+face-first", sides=5)
    advice = dudo.advise(policy, "1,2")
    wins = {option.action: option.win for option in advice.actions}
    assert advice.uncertainty > 0  # the stored responder takes it for any other low opening
    assert wins["4x2"] == pytest.approx((2 / 5) ** 2)  # both hidden dice must be ones or twos
    assert wins["4x3"] == pytest.approx(0, abs=1e-9)
    assert wins["1x3"] > 0.01


@pytest.mark.parametrize("rules", ["perudo", "bluff", "openspiel", "no-wilds", "face-first"])
@pytest.mark.parametrize("sides", [2, 3, 9])
def test_the_first_floor_of_any_round_can_be_saved_and_resumed(rules, sides, tmp_path):
    """With two sides and a wild face, every bid on the other is sure."""
    for matchup, gap in ("5v5", 0.5), ("1v5", 1e-3):
        how = {"rules": rules, "sides": sides, "gap": gap, "checkpoint": tmp_path / matchup}
        first = dudo.solve(matchup, iterations=7, **how)
        assert dudo.solve(matchup, iterations=14, resume=True, **how).gap <= first.gap
