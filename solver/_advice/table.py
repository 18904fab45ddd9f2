"""Advice for one hand at a table of three to six, for the match."""

from dudo._advice.advice import Advice
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._advice.resolve import Resolver, resolve
from dudo._advice.table_position import TablePosition
from dudo._advice.table_resolve import beliefs_at
from dudo.games._internal import Bidding, Hand


def advise_at_table(
    bidding: Bidding, hand: Hand, resolver: Resolver = resolve, opponent: str | None = None
) -> Advice:
    """Advise the mover, in turn or out of it. The others' bids may be read as an `opponent`'s."""
    round, seat = bidding.round, bidding.mover
    position = TablePosition(bidding, opponent=opponent, reader=seat if opponent else None)
    solution, number = resolver(position), round.hand_number(hand)
    options = tuple(
        Option(
            round.action_names[action],
            float(solution.choices[action][number]),
            float(solution.wins[action][number]),
            float(lose[number]),
        )
        for action, lose in (solution.loses or {}).items()
    )
    outlook, stake = Outlook(bidding, hand, beliefs_at(position)), float(position.stakes[seat])
    return Advice(
        outlook, options, "estimated", solution.uncertainty, opponent, prize="match", stake=stake
    )
