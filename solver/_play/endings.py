"""How a round may have ended, at a table whose dice are unknown and whose bids may be missing."""

from collections.abc import Iterator
from typing import NamedTuple

from dudo.games._internal import Bid, Bidding, Call, Outcome, State, Table


class Ending(NamedTuple):
    call: Call
    outcome: Outcome


def endings_at(table: Table) -> list[Ending]:
    """Those of any bidding and any dice: by player, and then with dudo and the least loss first."""
    round, rolled = table.round, State.starting(table)
    # Between them, the lowest and the highest quantity are off by every margin.
    bids = [Bid(quantity, round.ladder[-1].face) for quantity in (1, sum(round.dice))]
    biddings = (
        Bidding(round, (bid,) * turns) for bid in bids for turns in range(1, round.seats + 1)
    )
    found = {
        Ending(call, outcome)
        for bidding in biddings
        for call, ended in _calls(State(table, bidding, rolled.hands))
        for outcome in ended.outcomes
    }

    def order(ending: Ending) -> tuple[int, ...]:
        player, change, opener = ending.outcome
        return player, ending.call is Call.CALZA, opener, -change

    return sorted(found, key=order)


def ended(state: State, ending: Ending) -> State:
    """The round with the call that ends it so. If its last bid allows none, it stays unfinished."""
    for call, called in _calls(state):
        if call is ending.call and ending.outcome in called.outcomes:
            return called.with_outcome(ending.outcome)
    return state


def _calls(state: State) -> Iterator[tuple[Call, State]]:
    """The round after each call that any player may make on its last bid."""
    for seat in range(state.round.seats):
        if turn := state.bidding.asking(seat):
            for call in Call.DUDO, Call.CALZA:
                if call in turn.legal_moves:
                    yield call, State(state.table, turn.play(call), state.hands)
