"""What to do in one seat of any round: the computer's move, and advice for a person.

Each is told that seat's dice and the bidding, and nothing else. This is the only place where a
session's two players are told from a table.
"""

from collections.abc import Callable
from typing import Any

from dudo._advice.advice import Advice
from dudo._advice.advise import advise_at
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver, resolve
from dudo._agents.agent import Agent
from dudo._agents.names import built_in, proper_name
from dudo._agents.turns import history_of
from dudo._multiplayer.advice import estimate
from dudo._multiplayer.players import Name, estimated_chances
from dudo._play.player import SolverAgent, match_policy
from dudo._policy import store
from dudo.games._internal import (
    Bidding,
    DudoError,
    DudoState,
    Hand,
    Move,
    hand_numbers,
    spiel_action,
    state_of,
)


def chances_for(
    bidding: Bidding, hand: Hand, name: Name = None, resolver: Resolver = resolve
) -> dict[Move, float]:
    """The mover's moves, each with its probability: a built-in player's, or else the solver's."""
    round = bidding.round
    if name:
        agent: Agent = built_in(name, round)
    elif position := _solved_position(bidding):
        agent = SolverAgent(position.policy, resolver)
    else:
        return estimated_chances(name, bidding, hand)
    moves = agent.moves(history_of(bidding), hand_numbers(len(hand), round.sides)[hand])
    return {round.moves[action]: chance for action, chance in moves.items()}


def advice_for(
    bidding: Bidding, hand: Hand, name: Name = None, resolver: Resolver = resolve
) -> Advice:
    """Advice for the mover, whose opponents are that built-in player, or else play well."""
    if position := _solved_position(bidding):
        return advise_at(position, hand_numbers(len(hand), bidding.round.sides)[hand], resolver)
    return estimate(bidding, hand)


def table_policy(agent: object) -> Callable[[Any], list[tuple[int, float]]]:
    """For `dudo.Bot`: the actions of the bot, or of a built-in player, in a state of a table."""
    if not (agent is None or isinstance(agent, str)):
        raise DudoError("that is for two players: only a built-in player can sit at a table")
    name = None if agent is None else proper_name(agent)

    def policy(state: Any) -> list[tuple[int, float]]:
        if not isinstance(state, DudoState) or state.num_players() == 2:
            raise DudoError("this bot was made for a table: make another for a two-player game")
        record = state_of(state)
        chances = chances_for(record.bidding, record.hand(record.mover), name)
        return [(spiel_action(state, move), chance) for move, chance in chances.items()]

    return policy


def _solved_position(bidding: Bidding) -> Position | None:
    """If two players are left, and their round has a stored policy."""
    round = bidding.round
    if not (round.seats == 2 and store.find(round, for_match=True)):
        return None
    return Position(match_policy(round), bidding.actions)
