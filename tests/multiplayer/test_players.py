import random
from math import comb

import numpy as np
import pyspiel
import pytest

import dudo
from dudo._agents.names import NAMES, built_in
from dudo._multiplayer.advice import estimate
from dudo._multiplayer.kernels.layout import counts_of, counts_of_every_hand
from dudo._multiplayer.kernels.network import BIAS, FEATURES, FIRST, OUTPUT, SECOND, SHAPE
from dudo._multiplayer.kernels.rollouts import AT_STAKE, CHANGE
from dudo._multiplayer.players import (
    EstimatedAgent,
    chances_by_hand,
    endings,
    estimated_chances,
    played_round,
)
from dudo._multiplayer.training import gradient
from dudo.games._internal import (
    RULES,
    Bid,
    Bidding,
    Call,
    Round,
    State,
    Table,
    parse_rules,
    parse_table_position,
    state_of,
)
from support.players import legal_names, play

HOUSE_RULES = [*RULES, "ones-lowest", "face-first", "calza-in-turn", "last-die-no-wilds"]


def position(hand, against, bids="", rules="perudo", palifico=False):
    return parse_table_position(hand, against, bids, parse_rules(rules), 6, palifico)


def advice(*arguments, **named):
    return estimate(*position(*arguments, **named), effort=0.2)


def table_game(*dice, **parameters):
    seats = {f"dice{player}": number for player, number in enumerate(dice)}
    return pyspiel.load_game("python_dudo", {"players": len(dice)} | seats | parameters)


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_with_two_players_the_built_in_players_are_the_usual_agents(rules):
    round = Round(parse_rules(rules), (3, 2), 4)
    for name in (*NAMES, "opens-below=0.3,bluffs=0.2"):
        agent = built_in(name, round)
        for last in range(len(round.ladder) + 1):
            bidding = Bidding(round, round.ladder[max(last - 1, 0) : last])
            hands = counts_of_every_hand(round, round.dice[bidding.mover])
            found = chances_by_hand(name, bidding, hands)[:-2]
            np.testing.assert_allclose(found, agent.table(bidding.mover)[last], atol=1e-9)


def test_the_average_rule_counts_all_the_hidden_dice():
    assert estimated_chances("average-rule", *position("14456", (5, 5, 5))) == {Bid(8, 4): 1}
    assert estimated_chances("average-rule", *position("14456", (5, 5, 5), "10x4")) == {
        Call.DUDO: 1
    }


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_rounds_in_the_kernel_follow_the_rules(rules):
    rng, calls = random.Random(rules), set()
    for sides, players in ((6, 6), (6, 4), (2, 3), (9, 5)):
        table = Table(parse_rules(rules), (3,) * players, sides)
        while table.winner is None:
            record, seed = State.rolled(table, rng), rng.getrandbits(32)
            names = [rng.choice([None, None, None, *NAMES[:2]]) for _ in table.players]
            bidding = played_round(names, table.round, record.hands, seed)
            while not record.over:
                made, now = len(record.bidding.bids), record.bidding
                last = (made, now.passes) == (len(bidding.bids), bidding.passes)
                move = (
                    bidding.call if last else Call.PASS if now.out_of_turn else bidding.bids[made]
                )
                assert move in now.legal_moves
                record = record.play(move)
            deal = counts_of(table.round, record.hands)[None]
            (ending,), _ = endings(names, Bidding(table.round), deal, seed)
            assert table.players[ending[AT_STAKE]] == record.outcome.player
            assert (ending[CHANGE] < 0) == (record.outcome.change < 0)
            table = record.next_table
            calls.add(bidding.call)
    assert Call.CALZA not in calls or table.rules.calza


def test_the_bot_never_sees_anothers_dice():
    game, rng, sizes = table_game(3, 3, 2, 2, match=True), random.Random(0), set()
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


def test_with_two_left_and_no_policy_the_bot_plays_on(home):
    game = table_game(1, 1, 1, match=True, rules="no-wilds+face-first")
    players = [dudo.Bot(game, seed=1, agent=name).step for name in (None, None, "casual")]
    assert max(play(game, players, random.Random(1)).returns()) == 1


def test_only_built_in_players_sit_at_a_table():
    with pytest.raises(dudo.DudoError, match="only a built-in player"):
        dudo.Bot(table_game(1, 1, 1), policy=dudo.load("1v1"))


def test_the_bot_loses_fewer_dice_than_the_average_rule_and_calls_calza():
    rng, round = random.Random(0), Round(RULES["perudo"], (4, 4, 4, 4))
    table = Table.starting(round)
    deals = np.array([counts_of(round, State.rolled(table, rng).hands) for _ in range(1000)])
    changes = []
    for seat in range(4):
        names = [None if each == seat else "average-rule" for each in range(4)]
        found, _ = endings(names, Bidding(round), deals, seat)
        changes += list(found[:, CHANGE] * (found[:, AT_STAKE] == seat))
    assert np.mean(changes) > -0.21  # a fair share is -0.25, and the standard error 0.007
    assert max(changes) == 1


def test_the_bot_bluffs():
    bidding, _ = position("23456", (5, 5, 5))
    round = bidding.round
    hands = counts_of_every_hand(round, 5)
    chances = chances_by_hand(None, bidding, hands)[1:-2]
    held = hands.T[[bid.face - 1 for bid in round.ladder]]
    assert 0.05 < (chances * (held < held.max(axis=0))).sum(axis=0).mean() < 0.8


@pytest.mark.parametrize(
    ("hand", "against", "bids", "expected"),
    [("44445", (1, 1), "4x4", False), ("22335", (1, 1), "3x4", True)],
)
def test_the_bots_own_dice_settle_some_challenges(hand, against, bids, expected):
    assert estimated_chances(None, *position(hand, against, bids)).get(Call.DUDO, 0) == expected


def test_the_bidding_moves_the_beliefs_and_the_bot():
    backed, sprung = (advice("22335", (5, 5, 5), b) for b in ("5x4 6x4 7x4", "5x5 6x6 7x4"))
    by_the_odds = sum(comb(15, k) * 2 ** (15 - k) for k in range(7, 16)) / 3**15
    assert backed.last_bid_true > max(sprung.last_bid_true, by_the_odds) + 0.05
    challenges = [{o.action: o.probability for o in a.actions}["dudo"] for a in (backed, sprung)]
    assert challenges[0] < challenges[1]


def test_advice_covers_every_action_with_its_cost():
    found = advice("13446", (5, 5, 4), "6x4 8x4")
    lose = {option.action: option.lose for option in found.actions}
    assert found.source == "estimated"
    assert set(lose) == set(map(str, position("13446", (5, 5, 4), "6x4 8x4")[0].legal_moves))
    assert sum(option.probability for option in found.actions) == pytest.approx(1)
    assert (lose["dudo"], lose["calza"]) == (found.last_bid_true, 1 - found.last_bid_exact)
    assert lose["9x4"] < lose["9x2"] < lose["19x2"] == 1


def test_advice_is_certain_only_where_the_dice_are():
    assert advice("44445", (1, 1), "4x4").last_bid_true == 1
    impossible = advice("22335", (1, 1), "3x4")
    assert (impossible.last_bid_true, impossible.last_bid_exact) == (0, 0)


def test_palifico_advice_keeps_the_face_and_counts_no_wilds():
    found = advice("11", (1, 1), "3x4", palifico=True)
    assert {option.action for option in found.actions} == {"dudo", "4x4"}
    assert found.last_bid_true == 0


def test_without_the_certified_strategy_it_is_a_fair_two_player_agent():
    bot = EstimatedAgent(Round(RULES["perudo"], (1, 1)))
    assert (
        dudo.best_response(bot).exploitability < dudo.best_response("casual", "1v1").exploitability
    )


def test_the_gradient_is_that_of_the_scores():
    rng = np.random.default_rng(0)
    network, step = rng.normal(size=(2, *SHAPE[1:]))
    features, slopes = rng.normal(size=(5, FEATURES)), rng.normal(size=5)

    def objective(weights):
        first = np.maximum(features @ weights[FIRST:SECOND], 0)
        return (
            slopes @ np.maximum(first @ weights[SECOND:BIAS] + weights[BIAS], 0) @ weights[OUTPUT]
        )

    change = (objective(network + 1e-7 * step) - objective(network - 1e-7 * step)) / 2e-7
    assert np.vdot(gradient(network, features, slopes), step) == pytest.approx(change)
