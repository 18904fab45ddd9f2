"""A session as the Play and Table pages see it. The others' dice appear only at a showdown."""

from collections import defaultdict

from dudo._advice.resolve import Resolver
from dudo._play import words
from dudo._play.endings import Ending, endings_at
from dudo._play.match_review import decisions_in
from dudo._play.session import PERSON, Session
from dudo._policy.exploited import title_of
from dudo._web.fields import Fields
from dudo._web.jobs import Job
from dudo._web.review import grading
from dudo._web.solving import require_solved
from dudo._web.steps import replayed, step_for, steps_in
from dudo._web.views import View, advice_view, move_view, moves_view, wild_view
from dudo.games._internal import Bid, Call, count_dice, format_record


def show(fields: Fields) -> View:
    return _view(replayed(fields), steps_in(fields))


def reply(fields: Fields, resolver: Resolver) -> View:
    """The computer moves until it does something that the page would show."""
    session, steps = replayed(fields), steps_in(fields)
    if not session.opponent:
        require_solved([session.state.round], for_match=True)
    while session.reply_due:
        steps.append(str(move := session.reply(resolver)))
        if move is not Call.PASS:
            break
    return _view(session, steps)


def advice(fields: Fields, resolver: Resolver) -> View:
    session = replayed(fields)
    round = session.state.round
    require_solved([round], for_match=True)
    return advice_view(round, session.hint(resolver))


def grades(fields: Fields) -> Job:
    """Of the latest round."""
    session = replayed(fields)
    return grading(session, len(session.rounds))


def review(fields: Fields) -> Job:
    return grading(replayed(fields), 1)


def _view(session: Session, steps: list[str]) -> View:
    state, round, rounds = session.state, session.state.round, session.rounds
    dice = (state.table if session.computer else session.table).dice
    against = f", against {title_of(session.opponent)}" if session.opponent else ""
    view: View = {
        "steps": steps,
        "rules": state.table.rules.name,
        "wild": wild_view(round),
        "notice": f"{sum(round.dice)} dice in play{against}. {words.special_rule(round)}".strip(),
        "players": [
            {"name": words.name(session, player), "dice": held}
            | {"hand": state.hand(player) if held else ()}
            for player, held in enumerate(dice)
        ],
        "moves": [
            move_view(move) | {"name": words.name(session, player), "own": player == PERSON}
            for player, move in state.moves
        ],
        "calls": [str(move) for move in round.moves if not isinstance(move, Bid)],
        "ladder": moves_view(round.ladder),
        "legal": [],
        "ending": words.result(session),
        "reviewable": any(map(decisions_in, rounds)),
        "record": format_record(rounds),
    }
    if not (session.round_over or session.reply_due):
        view["legal"] = moves_view(session.awaited.legal_moves)
    return view | (_against_the_computer(session) if session.computer else _at_a_table(session))


def _against_the_computer(session: Session) -> View:
    state, round = session.state, session.state.round
    view: View = {
        "begun": bool(session.outcomes) or any(player == PERSON for player, _ in state.moves),
        "reply_due": session.reply_due,
        "out_of_turn": bool(session.turn and session.turn.out_of_turn),
    }
    if session.round_over:
        face = state.bidding.bids[-1].face
        counting = [die for die in range(1, round.sides + 1) if round.count((die,), face)]
        view["showdown"] = {"counting": counting, "outcome": words.outcome(session)}
    return view


def _at_a_table(session: Session) -> View:
    state, table = session.state, session.state.table
    mover = table.players[session.awaited.mover]
    return {
        "begun": bool(session.outcomes or state.moves),
        "before": words.outcome(session) if session.outcomes else "",
        "mover": words.name(session, mover),
        "own_turn": mover == PERSON,
        "advisable": bool(session.turn and state.hand(PERSON)),
        "opener": table.opener,
        "palifico": table.palifico,
        "may_be_palifico": table.round.may_be_palifico,
        "endings": _endings(session),
    }


def _endings(session: Session) -> list[View]:
    """In rows, by the player whose dice were at stake, and by who opens if that is another."""
    rows = defaultdict[str, list[View]](list)
    for ending in endings_at(session.state.table):
        player, _, opener = ending.outcome
        who = words.name(session, player)
        if opener != player:
            who += f", against {words.name(session, opener)}"
        rows[who].append({"label": _label(ending, opener != player), "step": step_for(ending)})
    return [{"who": who, "choices": choices} for who, choices in rows.items()]


def _label(ending: Ending, briefly: bool) -> str:
    change = ending.outcome.change
    if ending.call is Call.CALZA:
        return "calza, wrong" if change < 0 else "calza, right"
    if briefly:
        return f"lost {-change}"
    return "lost a die" if change == -1 else f"lost {count_dice(-change)}"
