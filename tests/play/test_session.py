import random

import pytest

import dudo
from dudo._advice import resolve
from dudo._agents.names import built_in
from dudo._play import words
from dudo._play.endings import Ending, endings_at
from dudo._play.session import PERSON, Computer, Session
from dudo.games._internal import RULES, Call, Outcome, State, Table, parse_rules


@pytest.fixture(autouse=True)
def _brief_resolves(monkeypatch):
    monkeypatch.setattr(resolve, "WORK", 10**5)


def table(*dice, rules="perudo", **more):
    return Table(parse_rules(rules), dice, **more)


def lowest_raise(session):
    moves = session.awaited.legal_moves
    return str(moves[1] if session.awaited.bids and len(moves) > 1 else moves[0])


@pytest.mark.parametrize("dice", [(3, 3), (3, 1, 1)])
def test_the_computers_moves_do_not_depend_on_the_persons_dice(dice):
    class Loaded(Computer):
        def roll(self, table):
            return super().roll(table).with_hand(PERSON, hand)

    for seed in range(3):
        transcripts = set()
        for hand in (1, 1, 1), (2, 3, 4), (6, 6, 6):  # noqa: B007
            session = Session(table(*dice, opener=1), Loaded(seed))
            while not session.round_over:
                assert session.state.hand(1) == ()
                session.reply() if session.reply_due else session.play(lowest_raise(session))
            transcripts.add(tuple(session.state.moves))
        assert len(transcripts) == 1


def test_a_named_opponent_makes_its_own_moves_in_every_round():
    session = Session(table(2, 3, opener=1), Computer(0, "Average rule"))
    while not session.place:
        if session.round_over:
            session.next_round()
        elif session.reply_due:
            session.reply()
        else:
            session.play(str(session.awaited.legal_moves[-1]))
    assert len(session.rounds) > 1
    for state in session.rounds:
        rule, moves = built_in("average-rule", state.round), [str(move) for _, move in state.moves]
        for turn in range(state.table.seat(1), len(moves), 2):
            assert rule(state.hand(1), moves[:turn]) == {moves[turn]: 1}


@pytest.mark.parametrize("dice", [(2, 2), (1, 1, 1)])
def test_a_match_that_is_rebuilt_at_every_step_goes_the_same_way(dice):
    def go_on(session):
        if session.round_over:
            return session.next_round()
        if session.reply_due:
            return str(session.reply())
        session.play(move := lowest_raise(session))
        return move

    live, steps = Session(table(*dice), Computer(5, "bluffer")), []
    while not live.place:
        rebuilt = Session(table(*dice), Computer(5, "bluffer"))
        for step in steps:
            rebuilt.play(step) if step else rebuilt.next_round()
        steps.append(go_on(live))
        assert (go_on(rebuilt), rebuilt.rounds) == (steps[-1], live.rounds)
    for late in live.next_round, live.hint, lambda: live.play("1x2"):
        with pytest.raises(dudo.DudoError, match="the match is over"):
            late()


def test_what_is_out_of_place_is_refused():
    session = Session(table(1, 1, opener=1), Computer(0))
    for wrong in session.hint, session.next_round, lambda: session.enter_hand((1,)):
        with pytest.raises(dudo.DudoError):
            wrong()
    real = Session(table(1, 1), None)
    real.play("1x2")
    for wrong in real.reply, real.hint, lambda: real.play("dudo"), lambda: real.enter_hand((1, 2)):
        with pytest.raises(dudo.DudoError):
            wrong()


@pytest.mark.parametrize("rules", [*RULES, "perudo+calza-in-turn", "bluff+calza+palifico"])
def test_a_real_table_follows_any_match_that_the_game_can_play(rules):
    rng = random.Random(rules)
    for players in 2, 3, 6:
        start = table(*rng.choices(range(2, 6), k=players), rules=rules)
        session = Session(start, None)
        while True:
            state = State.rolled(session.table, rng)
            session.enter_hand(state.hand(PERSON))
            while not state.over:
                moves = state.bidding.legal_moves
                move = rng.choice([*moves[:8], *moves[-1:]])
                state = state.play(move)
                if not isinstance(move, Call):
                    session.play(str(move))
            ending = Ending(state.bidding.call, state.outcome)
            assert ending in endings_at(state.table)
            session.end_round(ending)
            assert (session.state.moves, session.table) == (state.moves, state.next_table)
            if session.place:
                break
            session.next_round()


def test_a_round_can_end_though_its_bids_were_not_entered():
    session = Session(table(3, 2, 3), None)
    session.end_round(Ending(Call.DUDO, Outcome(1, -1, 1)))
    assert words.outcome(session) == "Player 2 loses 1 die."
    session.next_round()
    assert str(session.state.round) == "1v3v3 palifico"
    assert {ending.call for ending in endings_at(session.table)} == {Call.DUDO}


def test_correcting_the_table_keeps_the_bids_or_is_refused():
    session = Session(table(3, 1, 2, opener=1), None)
    session.enter_hand((1, 2, 3))
    for bid in "4x3", "4x5":
        session.play(bid)
    before = session.state
    with pytest.raises(dudo.DudoError, match=r"nothing was changed.* 4x5 cannot follow 4x3"):
        session.correct(table(3, 1, 2, opener=1, palifico=True))
    assert session.state == before
    session.correct(table(3, 1, 5, opener=2))
    assert [(player, str(bid)) for player, bid in session.state.moves] == [(2, "4x3"), (0, "4x5")]
    assert session.state.hand(PERSON) == (1, 2, 3)
