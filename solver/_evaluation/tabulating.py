"""The whole table of a user's agent who says that it looks only at the last bid."""

from collections.abc import Collection

import numpy as np

from dudo._agents.agent import Agent, TabularAgent
from dudo._agents.foreign import TOLERANCE, ForeignAgent
from dudo._agents.turns import History, as_biddings
from dudo._evaluation.budget import Budget
from dudo._hands import every_hand
from dudo.games._internal import DUDO, NO_BID, DudoError, Round

SETTLED = 0.02  # the share of the time after which the agent's pace is taken to be known


def tabulated(agent: Agent, budget: Budget, seats: Collection[int] = (0, 1)) -> Agent:
    """Such an agent as a table for these seats, asked twice about each bid, whatever the calls.

    Any other agent is returned as it is, and so is one that is too slow for the budget's time.
    """
    if not (isinstance(agent, ForeignAgent) and agent.last_bid_only):
        return agent
    round, size, time = agent.round, len(agent.round.moves), budget.part()
    tables = [np.zeros((size, size, len(round.hands(seat)))) for seat in (0, 1)]
    for table in tables:
        table[:, DUDO] = 1  # after a bid that the seat never faces
    questions = [
        (seat, last, number, bids)
        for seat in seats
        for last in range(size)
        for number, bids in enumerate(_examples(round, seat, last))
    ]
    for asked, (seat, last, again, bids) in enumerate(questions, start=1):
        hands = every_hand(round, seat)
        moves = agent.moves_after(as_biddings(bids), hands[None], time.allow)
        too_slow = time.elapsed > time.seconds * max(SETTLED, asked / len(questions))
        if time.refused or too_slow:
            return agent
        answer = moves.table(size, len(hands))
        if not again:
            tables[seat][last] = answer
        elif not np.allclose(answer, tables[seat][last], rtol=0, atol=TOLERANCE):
            raise DudoError(
                "the agent sets last_bid_only, but its answer to "
                f"{round.action_names[last]} depends on the earlier bids, or on chance"
            )
    return TabularAgent(round, tables)


def _examples(round: Round, seat: int, last: int) -> list[History]:
    """Up to two biddings that end in `last`, with `seat` to move."""
    if last == NO_BID:
        return [] if seat else [()]
    earlier = [bid for bid in round.openings if bid < last]
    found: list[History] = [(bid, last) for bid in earlier]
    if seat:
        found = [(last,)] if last in round.openings else []
        found += [(bid, last - 1, last) for bid in earlier if bid < last - 1]
    return list(dict.fromkeys(found[:1] + found[-1:]))
