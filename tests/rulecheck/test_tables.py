"""Figures for tables, against plain recursions over every deal of the OpenSpiel game."""

import json
from collections import Counter, defaultdict

import numpy as np
import pyspiel
import pytest

import dudo
from dudo._agents.rule import follower
from dudo._policy import store
from dudo._policy.files import read_summary
from dudo._rulecheck import check, report
from dudo._rulecheck.table_check import check_table
from dudo._rulecheck.table_response import least_loss
from dudo.games._internal import Call, first_round, parse_round, state_of

GAME = "python_dudo(players=3,dice0=1,dice1=2,dice2=1,sides=3{})"


def dealt(game):
    """Each state after the deal, with its chance."""
    states = [(game.new_initial_state(), 1.0)]
    while states[0][0].is_chance_node():
        states = [(s.child(a), p * q) for s, p in states for a, q in s.chance_outcomes()]
    return [(state_of(state), chance) for state, chance in states]


def following(state):
    """The follower's one move."""
    bidding = state.bidding
    if bidding.out_of_turn:
        return {"pass": 1}
    return follower(state.round, 2)(state.hand(state.mover), list(map(str, bidding.bids)))


def stored(policy):
    def moves(state):
        number = policy.hands(state.mover).index(state.hand(state.mover))
        strategy = policy.strategy(list(map(str, state.bidding.bids)), seat=state.mover)
        return {name: chances[number] for name, chances in strategy.items() if chances[number]}

    return moves


def after(state, name):
    return state.play(state.round.moves[state.round.action_ids[name]])


def loses(state, seat):
    return state.outcome.player == seat and state.outcome.change < 0


def play_out(game, players):
    """Every decision and every finished state, with its chance."""
    waiting = dealt(game)
    while waiting:
        state, chance = waiting.pop()
        yield state, chance
        if not state.over:
            moves = players[state.mover](state).items()
            waiting += [(after(state, name), chance * share) for name, share in moves]


def slow_least_loss(states, seat):
    """`states` are those that the seat cannot tell apart."""
    first = states[0][0]
    if first.over:
        return sum(chance * loses(state, seat) for state, chance in states)
    if first.mover == seat:
        moves = first.bidding.legal_moves
        return min(slow_least_loss([(s.play(m), p) for s, p in states], seat) for m in moves)
    by_move = defaultdict(list)
    for state, chance in states:
        (name,) = following(state)
        by_move[name].append((after(state, name), chance))
    return sum(slow_least_loss(each, seat) for each in by_move.values())


@pytest.mark.parametrize(
    "options", ["", ",rules=perudo+calza-in-turn", ",rules=no-wilds", ",palifico=True"]
)
def test_the_best_response_to_followers_is_the_best(options):
    game = pyspiel.load_game(GAME.format(options))
    for seat in range(3):
        by_hand = defaultdict(list)
        for state, chance in dealt(game):
            by_hand[state.hand(seat)].append((state, chance))
        slow = sum(slow_least_loss(states, seat) for states in by_hand.values())
        assert least_loss(first_round(game), seat, 2) == pytest.approx(slow)


@pytest.fixture(scope="module")
def game():
    return pyspiel.load_game(GAME.format(""))


@pytest.fixture(scope="module")
def policy(game):
    return dudo.solve(game, iterations=100)


@pytest.fixture(scope="module")
def self_play(game, policy):
    states = list(play_out(game, [stored(policy)] * 3))
    calzas = [s.bidding for s, _ in states if s.bidding.call is Call.CALZA]
    assert {bidding.out_of_turn for bidding in calzas} == {True, False}
    return states


def test_the_chances_of_losing_a_die(game, policy, self_play):
    found = check_table(policy)
    for seat in range(3):
        players = [following if each == seat else stored(policy) for each in range(3)]
        for name, states in ("solved", self_play), ("follower", play_out(game, players)):
            lost = sum(chance for state, chance in states if state.over and loses(state, seat))
            assert found[name][seat] == pytest.approx(lost)


def test_where_a_table_opens_and_challenges(policy, self_play):
    def distance(state, seat):
        (quantity, face), hand = state.bidding.last_bid, state.hand(seat)
        return quantity - state.round.count(hand, face) - (4 - len(hand)) * 2 // 3

    seen, found = Counter(), check_table(policy)
    for state, chance in self_play:
        bidding = state.bidding
        if len(bidding.bids) == 1 and not (bidding.passes or state.over):
            above = distance(state, 0)
            seen["at" if above == 0 else "above" if above > 0 else "below"] += chance
        if bidding.bids and bidding.last_bid.face != 1 and not bidding.out_of_turn:
            seen[bidding.call, max(distance(state, bidding.mover), 0)] += chance
    for side in "below", "at", "above":
        assert found["opening"][side] == pytest.approx(seen[side])
    for row in found["by_face"]["other"]["challenges"]:
        faced, challenged = (seen[call, row["distance"]] for call in (None, Call.DUDO))
        assert (row["faced"], row["challenged"]) == pytest.approx((faced, challenged / faced))


def test_a_tables_frame_has_every_decision_with_its_reach(policy, self_play):
    expected = Counter()
    for state, chance in self_play:
        if not state.over:
            bids, hand = (
                " ".join(map(str, x)) for x in (state.bidding.bids, state.hand(state.mover))
            )
            for action, share in stored(policy)(state).items():
                expected[state.mover, bids, hand, action] += chance * share
    rows = policy.to_frame().query("reach > 0").itertuples(index=False)
    found = {row[:4]: row.reach * row.probability for row in rows}
    assert found == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_commands_take_a_tables_file(run, policy, tmp_path):
    policy.save(path := tmp_path / "table.dudo")
    exported = json.loads(run("export", path, "--bids", "2x2", "--json")[1])
    assert (exported["gap"], exported["values"]) == (policy.gap, list(policy.values))
    assert {row["seat"] for row in exported["rows"]} == {1, 2}
    for kind in "bids", "beliefs", "challenges", "convergence":
        assert run("plot", kind, path, "--out", out := tmp_path / "a.svg")[0] == 0
        assert "perudo 1v2v1 with 3 sides" in out.read_text()


def test_a_table_is_solved_for_its_verdict(run):
    status, output, errors = run("rule-check", "1v1v1", "--sides", 3)
    assert (status, "is solved first" in errors) == (0, True)
    assert "1. Does the follower hold their own at a table" in output
    assert "equilibrium is" not in output


def test_the_verdict_follows_the_figures_and_needs_a_small_gap(policy):
    row = check_table(policy) | {"gap": 0.01, "solved": [0.3] * 3, "follower": [0.36] * 3}
    results = check.shipped() | {"rounds": {}, "tables": {"1v2v1": row}}
    assert report.further_verdicts(results)[0].answer == "No."
    assert "loses 1.2 times as many dice" in report.summary(results)[0]
    row["follower"] = row["solved"]
    assert report.further_verdicts(results)[0].answer == "Yes."
    row["gap"] = 0.1
    with pytest.raises(dudo.DudoError, match="a verdict needs"):
        report.further_verdicts(results)


@pytest.mark.parametrize("name", check.FIRST_TABLES)
def test_the_shipped_figures_are_those_of_the_shipped_tables(name):
    row, summary = check.shipped()["tables"][name], read_summary(store.require(parse_round(name)))
    assert row["gap"] == pytest.approx(summary.gap, abs=1e-9)
    # With five dice a right calza regains none, so each value follows from who loses a die.
    lost, others = np.array(row["solved"]), len(row["solved"]) - 1
    assert summary.certificate.values == pytest.approx(
        (lost.sum() - lost) / others - lost, abs=1e-7
    )
