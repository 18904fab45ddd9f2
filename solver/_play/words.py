"""What has happened in a session, in the words that the terminal and the browser share."""

from dudo._play.session import PERSON, Session
from dudo.games._internal import (
    MAX_DICE,
    Bid,
    Call,
    Hand,
    Round,
    State,
    count_dice,
    count_in_words,
)

PLACES = "first", "second", "third", "fourth", "fifth", "sixth"


def name(session: Session, player: int) -> str:
    if player == PERSON:
        return "You"
    if not session.computer:
        return f"Player {player + 1}"
    if len(session.table.dice) == 2:
        return "Opponent" if session.opponent else "Solver"
    return f"{'Player' if session.opponent else 'Bot'} {player}"


def subject(session: Session, player: int) -> str:
    """The player's name at the start of a sentence."""
    called = name(session, player)
    return f"The {called.lower()}" if called in ("Opponent", "Solver") else called


def special_rule(round: Round) -> str:
    """What sets this round apart from the others of its match, if anything."""
    if round.palifico and round.rules.palifico_change_face:
        return "Palifico: nothing is wild, and only a player with one die may change the face."
    if round.palifico:
        return "Palifico: nothing is wild, and only the quantity may rise."
    if round.rules_in_force.wild != round.rules.wild:
        return "A player is down to one die, so nothing is wild."
    return ""


def showdown(round: Round, dice: Hand, bid: Bid, call: Call = Call.DUDO) -> str:
    """How all the dice add up, as in "1 four + 3 wild ones = 4, so 4x4 was true."."""
    count, wild = round.count(dice, bid.face), round.wild_face
    counted = count_in_words(dice.count(bid.face), bid.face)
    if wild and wild != bid.face:
        counted += f" + {count_in_words(dice.count(wild), wild).replace(' ', ' wild ')} = {count}"
    if call is Call.CALZA:
        return f"{counted}, so {bid} was {'exact' if count == bid.quantity else 'not exact'}."
    return f"{counted}, so {bid} was {'true' if count >= bid.quantity else 'false'}."


def outcome(session: Session) -> str:
    """How the latest round to have ended did so."""
    state, last = session.rounds[len(session.outcomes) - 1], session.outcomes[-1]
    verb = "lose" if last.change < 0 else "regain" if last.change else "keep"
    verb, be = (verb, "are") if last.player == PERSON else (f"{verb}s", "is")
    fate = f"{subject(session, last.player)} {verb} {count_dice(abs(last.change) or MAX_DICE)}"
    if len(state.table.dice) > 2 and not state.table.after(last).dice[last.player]:
        fate += f", and {be} out"
    return f"{_call(session, state)} {fate}.".strip()


def _call(session: Session, state: State) -> str:
    if not (call := state.bidding.call):
        return ""
    bid = state.bidding.bids[-1]
    if state.dealt:
        return showdown(state.round, sum(state.hands, ()), bid, call)
    return f"{subject(session, state.mover)} called {call} on {bid}."


def result(session: Session) -> str | None:
    """How the match ended for the person, if it has."""
    if session.place is None:
        return None
    if session.place == 1:
        return "You win the match."
    if len(session.table.dice) == 2:
        return f"{subject(session, 1)} wins the match."
    return f"You finish {PLACES[session.place - 1]} of {len(session.table.dice)}."
