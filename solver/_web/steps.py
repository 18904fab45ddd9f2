"""A session from its setup and its steps. The page keeps both, so a match outlives the server.

A step is a line: a move, or `next` for the next deal. A real table also has `hand 1344`, `table
5v4v3 1` with the dice, the opener and perhaps `palifico`, and `end dudo 2 -1 2` for an `Ending`.
"""

from dataclasses import replace

from dudo._play.endings import Ending, endings_at
from dudo._play.session import PERSON, Computer, Session
from dudo._web.fields import Fields
from dudo.games._internal import (
    MAX_DICE,
    DudoError,
    Table,
    checked_players,
    parse_dice_counts,
    parse_hand,
    quoted,
)

MOST_STEPS = 10_000


def steps_in(fields: Fields) -> list[str]:
    if len(steps := fields.body.decode(errors="replace").splitlines()) > MOST_STEPS:
        raise DudoError(f"a match has at most {MOST_STEPS:,} steps")
    return steps


def replayed(fields: Fields) -> Session:
    """With no `seed`, the match is at a real table."""
    computer = None
    if "seed" in fields:
        computer = Computer(fields.number("seed"), fields.text("opponent", "") or None)
    session = Session(_table(fields, fields.text("dice"), fields.text("opener", "0")), computer)
    for step in steps_in(fields):
        _take(session, step, fields)
    return session


def step_for(ending: Ending) -> str:
    return " ".join(map(str, ("end", ending.call, *ending.outcome)))


def _take(session: Session, step: str, fields: Fields) -> None:
    match step.split():
        case ["next"]:
            session.next_round()
        case ["hand", *faces]:
            wild_face = fields.rules.wild_face(fields.sides)
            session.enter_hand(parse_hand(" ".join(faces), fields.sides, wild_face))
        case ["table", dice, opener, *more] if more in ([], ["palifico"]):
            table = _table(fields, dice, opener)
            session.correct(replace(table, palifico=bool(more) and table.round.may_be_palifico))
        case ["end", *_]:
            endings = {step_for(ending): ending for ending in endings_at(session.state.table)}
            if step not in endings:
                raise DudoError(f"this round cannot end with {quoted(step)}")
            session.end_round(endings[step])
            if not session.place:
                session.next_round()
        case _:
            session.play(step)


def _table(fields: Fields, counts: str, opener: str) -> Table:
    """The dice are by player, with 0 for one who is out. If the opener is, the next one opens."""
    dice = parse_dice_counts(counts)
    players = [*map(str, range(checked_players(len(dice))))]
    if max(dice) > MAX_DICE:
        raise DudoError(f"a player has up to {MAX_DICE} dice")
    if not (dice[PERSON] and any(dice[1:])):
        raise DudoError("you and at least one other player must have dice")
    if opener not in players:
        raise DudoError(f"the opener is a player from 0 to {players[-1]}, not {quoted(opener)}")
    table = Table(fields.rules, dice, fields.sides, int(opener))
    return replace(table, opener=table.players[0])
