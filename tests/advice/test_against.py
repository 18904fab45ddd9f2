import io
import json
from functools import cache, partial

import numpy as np
import pytest

import dudo
from dudo._policy.policy import profile_of
from support import plain_rules as plain


def wins(advice):
    return {option.action: option.win for option in advice.actions}


def best_play(policy, agent, hand, bids, reach, payoff):
    """By action: the hand's chance by the best play against the agent, times the agent's reach."""
    round, seat = profile_of(policy).round, len(bids) % 2

    def showdown(bidder, bid, reach):
        quantity, face = map(int, bid.split("x"))
        counts = (round.count(hand + other, face) for other in policy.hands(1 - seat))
        return reach @ [payoff(seat, bidder, count - quantity) for count in counts]

    def after_raise(bids):
        total = 0.0
        for reply, chances in agent.strategy(bids).items():
            if reply == "dudo":
                total += showdown(seat, bids[-1], reach * chances)
            elif (onward := reach * chances).any():
                total += max(
                    best_play(policy, agent, hand, [*bids, reply], onward, payoff).values()
                )
        return total

    legal = round.legal_actions(round.action_ids[bids[-1]] if bids else 0)
    return {
        name: showdown(1 - seat, bids[-1], reach) if name == "dudo" else after_raise([*bids, name])
        for name in (round.action_names[action] for action in legal)
    }


def belief(policy, agent, bids):
    seat = 1 - len(bids) % 2
    hands = policy.hands(seat)
    reach = np.array([plain.hand_chances(len(hands[0]), policy.sides)[hand] for hand in hands])
    for turn in range(seat, len(bids), 2):
        reach *= agent.strategy(bids[:turn])[bids[turn]]
    return reach / reach.sum()


@pytest.mark.parametrize(
    ("matchup", "name", "hand", "bids"),
    [
        ("1v1", "casual", (3,), []),
        ("1v1", "honest", (6,), ["1x4"]),
        ("2v1", "average-rule", (2, 5), ["1x2", "1x6"]),
        ("2v2", "honest", (3, 4), ["1x6", "2x5"]),
    ],
)
def test_the_chances_are_those_of_the_best_play_against_that_player(matchup, name, hand, bids):
    policy, agent = dudo.load(matchup), dudo.player(name, matchup)
    advice = dudo.advise(policy, hand, bids, opponent=agent, effort=0.3)
    reach = belief(policy, agent, bids)
    exact = best_play(
        policy, agent, hand, bids, reach, lambda s, b, margin: (margin >= 0) == (s == b)
    )
    assert advice.against == name
    assert wins(advice) == pytest.approx(exact, abs=0.02)
    if bids:
        assert advice.last_bid_true == pytest.approx(1 - exact["dudo"])


def test_the_chances_are_of_the_match_where_the_margin_counts():
    policy = dudo.solve("2v1", rules="bluff", sides=3, gap=1e-3)
    profile, agent = profile_of(policy), dudo.player("bluffer", "2v1", rules="bluff", sides=3)
    stakes = [[[0.1, 0.3, 0.8, 0.9][min(max(m + 2, 0), 3)] for m in range(-10, 11)]]
    stakes.append([1 - each / 2 for each in stakes[0]])
    at_stakes = type(profile.stakes)((tuple(map(tuple, stakes)),) * 2)
    object.__setattr__(profile, "stakes", at_stakes)
    opening = [max(agent.strategy().items(), key=lambda item: item[1].sum())[0]]
    advice = dudo.advise(policy, "2", opening, opponent=agent, effort=0.3)
    reach = belief(policy, agent, opening)
    exact = best_play(policy, agent, (2,), opening, reach, lambda s, b, m: 1 - stakes[b][m + 10])
    assert wins(advice) == pytest.approx(exact, abs=0.005)


def test_it_wins_more_from_the_player_and_loses_little_to_the_equilibrium():
    policy = dudo.load("1v1")

    class Advised:
        def strategy(self, bids):
            mixes = [dudo.advise(policy, h, bids, opponent="casual", effort=0.1) for h in "123456"]
            chances = [{o.action: o.probability for o in each.actions} for each in mixes]
            return {action: [each[action] for each in chances] for action in chances[0]}

    advised = dudo.head_to_head(Advised(), "casual", "1v1")[0]
    assert advised > dudo.head_to_head(policy, "casual", "1v1")[0] + 0.03
    assert dudo.head_to_head(Advised(), policy, "1v1")[0] > policy.bounds[0] - 0.03


@pytest.mark.parametrize(("matchup", "sides"), [("1v1", 4), ("2v1", 3)])
def test_one_who_knows_the_advice_gains_little_by_lying_in_earlier_bids(matchup, sides):
    policy = dudo.solve(matchup, sides=sides, gap=1e-5)

    @cache
    def mix(hand, bids):
        advice = dudo.advise(policy, hand, bids, opponent="casual", effort=0.15)
        return {option.action: option.probability for option in advice.actions}

    def advised(hand, bids):
        return mix(tuple(hand), tuple(bids))

    assert dudo.best_response(advised, matchup, sides=sides).exploitability < 0.04
    meet = partial(dudo.head_to_head, sides=sides)
    assert meet(advised, "casual", matchup)[0] > meet(policy, "casual", matchup)[0] + 0.08


def test_taking_advantage_of_a_player_is_no_blunder():
    policy, line = dudo.load("2v2"), "1x6 3x3"
    assert dudo.review(policy, 1, "23", line, effort=0.1)[0].verdict == "blunder"
    grade = dudo.review(policy, 1, "23", line, effort=0.1, opponent="never-calls")[0]
    assert grade.verdict in ("best", "fine")


def test_any_agent_may_be_the_opponent_even_after_bids_that_it_never_makes():
    advice = dudo.advise(
        dudo.load("2v1"),
        "6",
        "1x2",
        opponent=lambda hand, bids: "dudo" if bids else "1x3",
        effort=0.1,
    )
    assert advice.against == "a given agent"
    assert wins(advice)["1x6"] == pytest.approx(1)
    with pytest.raises(dudo.DudoError, match="the agent plays perudo 5v5"):
        dudo.advise(dudo.load("2v1"), "6", "1x2", opponent=dudo.player("casual"))


def test_the_commands_take_a_name_or_a_record(run, tmp_path, monkeypatch):
    record = tmp_path / "friend.txt"
    record.write_text("12 vs 34, I opened: 1x2 1x4 2x2 dudo\n5 vs 66, they opened: 1x6 dudo\n")
    query = "query", "--hand", "12", "--bids", "1x4", "--effort", 0.05, "--opponent"
    assert json.loads(run(*query, "Honest", "--against", 2, "--json")[1])["against"] == "honest"
    assert "against a fitted player" in " ".join(run(*query, record, "--against", 2)[1].split())
    at_table = json.loads(run(*query, "honest", "--against", "1,2", "--json")[1])
    assert (at_table["against"], at_table["opponent"]) == ([1, 2], "honest")
    assert at_table["last_bid_true"] > 0.95
    status, _, errors = run(*query, "nobody", "--against", 2)
    assert (status, "no player is called 'nobody'" in errors) == (2, True)

    review = "review", record, "--effort", 0.05, "--json"
    usual, knowing = (json.loads(run(*review, *more)[1]) for more in ([], ["--opponent", "honest"]))
    assert (usual["against"], knowing["against"]) == (None, "honest")
    assert knowing["rounds"][1]["moves"][0]["win"] == 0 < usual["rounds"][1]["moves"][0]["win"]

    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    assert "against casual" in " ".join(run("play", "1v1", "--opponent", "casual")[1].split())
