"""What to do in one seat of any round: the computer's move, and advice for a person.

Each is told that seat's dice and the bidding, and nothing else. This is the only place where a
session's two players are told from a table.
"""

from functools import lru_cache

from dudo._advice.advice import Advice
from dudo._advice.advise import advise_at
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver, resolve
from dudo._advice.table import advise_at_table
from dudo._agents.agent import Agent
from dudo._agents.names import built_in
from dudo._agents.turns import history_of
from dudo._play.player import SolverAgent, match_policy
from dudo._play.table_bot import TableAgent
from dudo._policy import store
from dudo._policy.policy import Policy
from dudo._solving.solve import solve
from dudo.games._internal import (
    Bidding,
    Hand,
    Move,
    Round,
    game_of,
)

SHORT_ITERATIONS = 140  # of a solve for two players whose round has no stored policy


def chances_for(
    bidding: Bidding, hand: Hand, name: str | None = None, resolver: Resolver = resolve
) -> dict[Move, float]:
    """The mover's moves, each with its probability: a built-in player's, or else the solver's."""
    round = bidding.round
    return moves_of(built_in(name, round) if name else _solver(round, resolver), bidding, hand)


def advice_for(
    bidding: Bidding, hand: Hand, name: str | None = None, resolver: Resolver = resolve
) -> Advice:
    """Advice for the mover, whose opponents are that built-in player, or else play well."""
    round = bidding.round
    if round.seats > 2:
        return advise_at_table(bidding, hand, resolver, name)
    position = Position(_policy_for_two(round), bidding.actions)
    return advise_at(position, round.hand_number(hand), resolver, name)


def moves_of(agent: Agent, bidding: Bidding, hand: Hand) -> dict[Move, float]:
    """The agent's moves with that hand, each with its probability."""
    round = bidding.round
    moves = agent.moves(history_of(bidding), round.hand_number(hand))
    return {round.moves[action]: chance for action, chance in moves.items()}


def _solver(round: Round, resolver: Resolver) -> Agent:
    if round.seats > 2:
        return TableAgent(round, resolver=resolver)
    return SolverAgent(_policy_for_two(round), resolver)


def _policy_for_two(round: Round) -> Policy:
    return match_policy(round) if store.find(round, for_match=True) else _short_solve(round)


@lru_cache(maxsize=32)
def _short_solve(round: Round) -> Policy:
    return solve(game_of(round), iterations=SHORT_ITERATIONS)
