"""A session in the terminal: the one loop for two to six players."""

import sys

import click

from dudo._cli.advice import print_advice
from dudo._cli.grades import print_grades, print_summary
from dudo._cli.output import announce_compiling, note
from dudo._cli.quick import solve_if_needed
from dudo._play import words
from dudo._play.match_review import ReviewedRound, review_round
from dudo._play.record_file import RecordFile
from dudo._play.session import PERSON, Session
from dudo.games._internal import Call, DudoError, count_dice, format_hand, format_record


def play_match(session: Session, file: RecordFile | None) -> None:
    """Play until the match is over or the person leaves, grading and saving each round."""
    announce_compiling(len(session.table.dice))
    calls = "dudo, calza" if session.state.round.calza else "dudo"
    click.echo(f"Type a bid such as 3x4, or {calls}, hint or quit.")
    reviewed: list[ReviewedRound] = []
    try:
        while _play_round(session):
            _save(session, file, ended=False)
            reviewed.append(_reviewed(session))
            print_grades(reviewed[-1].grades)
            if session.place:
                break
            session.next_round()
    finally:
        _save(session, file, ended=True)
    click.echo(f"\n{words.result(session)}" if session.place else "You left the match.")
    if not session.place:
        reviewed.append(_reviewed(session))
    print_summary(reviewed)


def _reviewed(session: Session) -> ReviewedRound:
    return review_round(len(session.rounds), session.state, opponent=session.opponent)


def _save(session: Session, file: RecordFile | None, ended: bool) -> None:
    """A failure is reported, and the match goes on. After the last try, the record is shown."""
    if not file:
        return
    try:
        file.save(session.rounds, ended)
    except DudoError as error:
        if not ended:
            note(f"The match is not saved, but will be tried again after the next round: {error}")
            return
        note(f"The match is not saved: {error}. To keep it, copy these lines:")
        click.echo(format_record(session.rounds))
    else:
        if ended:
            note(f"Saved to {file.path}")


def _play_round(session: Session) -> bool:
    """Returns whether the round was played out."""
    _introduce(session)
    while not session.round_over:
        if session.reply_due:
            name = words.name(session, session.state.mover)
            if (move := session.reply()) is not Call.PASS:
                click.echo(f"{name}: {move}")
        elif not _ask_for_move(session):
            return False
    state = session.state
    hands = (
        f"{words.subject(session, player)} had {format_hand(state.hand(player))}."
        for player in sorted(state.table.players)
    )
    click.echo(f"{' '.join(hands)}\n{words.outcome(session)}")
    return True


def _introduce(session: Session) -> None:
    table, hand = session.table, format_hand(session.state.hand(PERSON))
    if table.round.seats == 2:
        solve_if_needed(table.round, for_match=True)
    if len(table.dice) == 2:
        theirs = count_dice(table.dice[1])
        click.echo(f"\nYou hold {hand}. {words.subject(session, 1)} has {theirs}.")
    else:
        each = (f"{words.name(session, p)}: {table.dice[p]}" for p in sorted(table.players))
        click.echo(f"\n{sum(table.dice)} dice are in play ({', '.join(each)}).\nYou hold {hand}.")
    if rule := words.special_rule(table.round):
        click.echo(rule)


def _ask_for_move(session: Session) -> bool:
    """Ask until an answer is a legal move, and play it. Returns False if the person leaves."""
    out_of_turn = session.awaited.out_of_turn
    while True:
        click.echo("You (calza, or Enter to pass): " if out_of_turn else "You: ", nl=False)
        line = sys.stdin.readline()
        answer = line.strip()
        if not sys.stdin.isatty():
            click.echo()
        if not line or answer.lower() in ("quit", "exit", "q"):
            return False
        if answer.lower() in ("hint", "help", "h", "?"):
            print_advice(session.hint())
            continue
        try:
            session.play("pass" if out_of_turn and not answer else answer)
        except DudoError as error:
            click.echo(error)
        else:
            return True
