"""The solver and the built-in players at a table."""

import random

import pyspiel
import pytest

import dudo
from dudo._play.seat import chances_for
from dudo.games._internal import Bid, Call, parse_rules, parse_table_position, state_of
from support.players import legal_names, play


def moves(hand, against, bids="", name=None, rules="perudo"):
    position = parse_table_position(hand, against, bids, parse_rules(rules), 6, False)
    return chances_for(*position, name)


def table_game(*dice, **parameters):
    seats = {f"dice{player}": number for player, number in enumerate(dice)}
    return pyspiel.load_game("python_dudo", {"players": len(dice)} | seats | parameters)


def test_the_average_rule_counts_all_the_hidden_dice():
    assert moves("14456", (5, 5, 5), name="average-rule") == {Bid(8, 4): 1}
    assert moves("14456", (5, 5, 5), "10x4", "average-rule") == {Call.DUDO: 1}


def test_the_bot_never_sees_anothers_dice():
    game, rng, sizes = table_game(2, 1, 1, 1, match=True), random.Random(0), set()
    bot = dudo.Bot(game, seed=0)

    def watch(state, _):
        chances = bot.get_policy(state)
        assert sum(chance for _, chance in chances) == pytest.approx(1)
        twin = state.resample_from_infostate(state.current_player(), rng.random)
        assert bot.get_policy(twin) == chances
        sizes.add(len(state_of(state).table.players))

    play(game, [bot.step] * 4, rng, watch)
    assert sizes == {2, 3, 4}


def test_with_two_left_the_bot_plays_the_certified_strategy():
    game = table_game(1, 2, 1, match=True)
    state = game.new_initial_state()
    for move in ("roll 2", "roll 3,3", "roll 4", "3x2", "pass", "dudo", "roll 1,5", "roll 6"):
        state.apply_action(legal_names(state)[move])
    played = {state.action_to_string(a): p for a, p in dudo.Bot(game).get_policy(state)}
    policy = dudo.load("2v1")
    hand = policy.hands(0).index((1, 5))
    assert played == {name: row[hand] for name, row in policy.strategy().items() if row[hand]}


@pytest.mark.parametrize("rules", ["no-wilds+face-first", "bluff"])
def test_with_two_left_and_no_policy_the_bot_solves_and_stores_nothing(home, rules):
    game = table_game(1, 1, 1, match=True, rules=rules, sides=4)
    players = [dudo.Bot(game, seed=1, agent=name).step for name in (None, None, "casual")]
    assert max(play(game, players, random.Random(1)).returns()) == 1
    assert moves("22", (1,), "3x5", rules=rules) == {Call.DUDO: 1}
    assert not home.exists()


@pytest.mark.parametrize(("dice", "match"), [((2, 2, 2), False), ((2, 2), True)])
def test_a_bot_takes_a_player_as_it_takes_that_players_name(dice, match):
    state = (game := table_game(*dice, match=match)).new_initial_state()
    for _ in dice:
        state.apply_action(7)
    player = dudo.player("bluffer", "v".join(map(str, dice)))
    by_name = dudo.Bot(game, agent="bluffer").get_policy(state)
    assert dudo.Bot(game, agent=player).get_policy(state) == by_name


def test_a_bot_plays_a_tables_policy_and_no_other():
    game = table_game(1, 1, 1, sides=3)
    policy, state = dudo.solve(game), game.new_initial_state()
    for _ in range(3):
        state.apply_action(1)
    stored = policy.to_openspiel().action_probabilities(state)
    played = dict(dudo.Bot(game, policy=policy).get_policy(state))
    assert played == {action: chance for action, chance in stored.items() if chance}
    with pytest.raises(dudo.DudoError, match="the policy is for perudo 1v1,"):
        dudo.Bot(game, policy=dudo.load("1v1"))
    with pytest.raises(dudo.DudoError, match="at match stakes"):
        dudo.Bot(table_game(1, 1, 1, sides=3, match=True), policy=policy)
    with pytest.raises(dudo.DudoError, match="only a built-in player"):
        dudo.Bot(game, agent=lambda hand, bids: "dudo")


def test_the_bots_own_dice_settle_some_challenges():
    assert Call.DUDO not in moves("44445", (1, 1), "4x4")
    assert moves("22335", (1, 1), "3x4") == {Call.DUDO: 1}


@pytest.mark.parametrize(("against", "bids"), [((4, 4, 3, 4), "11x5"), ((3, 3), "5x2")])
def test_with_one_die_the_bot_challenges_a_hopeless_bid(against, bids):
    assert moves("3", against, bids) == {Call.DUDO: 1}
