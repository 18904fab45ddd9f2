"""The solver, or any agent, as an OpenSpiel bot."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

import pyspiel

from dudo._agents.adapters import AnyAgent, agent_for
from dudo._agents.agent import Agent
from dudo._agents.names import built_in, built_in_name
from dudo._play.player import SolverAgent, match_policy
from dudo._play.seat import chances_for, moves_of
from dudo._play.table_bot import TableAgent
from dudo._policy import store
from dudo._policy.openspiel import (
    action_of,
    check_fit,
    decision_in,
    game_in,
    round_of,
    unwrapped,
    view_of,
)
from dudo._policy.policy import Policy, profile_of
from dudo.games._internal import (
    DudoError,
    DudoGame,
    DudoState,
    Round,
    first_round,
    is_match,
    is_whole,
    quoted,
    spiel_action,
    state_of,
)


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays any seat of `python_dudo`, one round or a match, or of `liars_dice`.

    It uses the stored policies, or `policy` for a game of one round. Given an `agent`, it plays
    just as that agent does. With three or more players in, it re-solves where nothing is stored.
    `game` is the OpenSpiel game, and the same `seed` draws the same moves.
    """

    def __init__(
        self,
        game: Any,
        *,
        seed: int | None = None,
        policy: Policy | None = None,
        agent: AnyAgent | None = None,
    ) -> None:
        pyspiel.Bot.__init__(self)
        game = unwrapped(game)
        self._given = {"game": game, "policy": policy, "agent": agent}
        self._rng, self._policy = _seeded(seed), policy
        if agent is not None and policy is not None:
            raise DudoError("a bot plays a policy or an agent: give only one of them")
        at_table = isinstance(game, DudoGame) and game.num_players() > 2
        self._at_table = _table_policy(game, policy or agent) if at_table else None
        if self._at_table:
            return
        self._agent_in = None if agent is None else _agents(agent, game)
        if agent is None and (policy is not None or not _is_match(game)):
            round = round_of(game)
            self._policy = store.stored(round) if policy is None else policy
            check_fit(profile_of(self._policy), round, in_match=False)

    def __getstate__(self) -> tuple[dict[str, Any], random.Random]:
        return self._given, self._rng

    def __setstate__(self, state: tuple[dict[str, Any], random.Random]) -> None:
        Bot.__init__(self, **state[0])  # OpenSpiel's part of a bot cannot be copied, only made
        self._rng = state[1]

    def restart(self) -> None:
        """There is nothing to forget: each move follows from the state alone."""

    def restart_at(self, state: Any) -> None:
        self.restart()

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: Any) -> list[tuple[int, float]]:
        state = decision_in(state)
        if self._at_table:
            return self._at_table(state)
        round, in_match = game_in(state)
        hand, bids = view_of(state, round)
        if self._agent_in:
            agent = self._agent_in(round)
        else:
            policy = self._policy or match_policy(round)
            check_fit(profile_of(policy), round, in_match)
            agent = SolverAgent(policy)
        chances = agent.moves(tuple(bids), round.hand_number(hand))
        return [(action_of(state, round, action), chance) for action, chance in chances.items()]

    def step_with_policy(self, state: Any) -> tuple[list[tuple[int, float]], int]:
        chances = self.get_policy(state)
        actions, weights = zip(*chances, strict=True)
        return chances, self._rng.choices(actions, weights)[0]

    def step(self, state: Any) -> int:
        return self.step_with_policy(state)[1]


def _table_policy(game: DudoGame, agent: object) -> Callable[[Any], list[tuple[int, float]]]:
    """The actions in a state of a table, by a policy, a built-in player or None."""
    first, profile, name = first_round(game), None, built_in_name(agent)
    if isinstance(agent, Policy):
        check_fit(profile := profile_of(agent, tables=True), first, is_match(game))
    elif agent is not None and not name:
        raise DudoError("that is for two players: only a built-in player can sit at a table")

    def policy(state: Any) -> list[tuple[int, float]]:
        if not isinstance(state, DudoState) or state.num_players() == 2:
            raise DudoError("this bot was made for a table: make another for a two-player game")
        now = state_of(state)
        bidding, hand = now.bidding, now.hand(now.mover)
        if profile:
            check_fit(profile, now.round, is_match(state))
        if name or is_match(state):
            chances = chances_for(bidding, hand, name)
        else:
            chances = moves_of(TableAgent(now.round, "round", profile=profile), bidding, hand)
        return [(spiel_action(state, move), chance) for move, chance in chances.items()]

    return policy


def _is_match(game: Any) -> bool:
    return isinstance(game, DudoGame) and is_match(game)


def _agents(agent: AnyAgent, game: Any) -> Callable[[Round], Agent]:
    """The agent for each round of the game. Only a built-in player knows every round."""
    if not _is_match(game):
        only = agent_for(agent, round_of(game), game)
        return lambda round: agent_for(only, round)
    if not (name := built_in_name(agent)):
        raise DudoError("that agent plays one round: only a built-in player can play match=True")
    return partial(built_in, name)


def _seeded(seed: Any) -> random.Random:
    try:
        return random.Random(int(seed) if is_whole(seed) else seed)
    except TypeError:
        raise DudoError(f"a seed is a whole number, not {quoted(seed)}") from None
