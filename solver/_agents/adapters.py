"""From whatever a user gives as an agent, to the round that it plays and the one protocol."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol

from dudo._agents.agent import Agent, StoredAgent
from dudo._agents.foreign import BatchedAgent, ForeignAgent, FunctionAgent
from dudo._agents.names import built_in
from dudo._agents.openspiel import is_openspiel_policy, openspiel_agent
from dudo._policy.exploited import AN_AGENT
from dudo._policy.openspiel import OpenSpielPolicy, check_fit, round_of
from dudo._policy.policy import Policy, profile_of
from dudo._policy.profile import Profile
from dudo.games._internal import DudoError, Hand, Round, check_variant, parse_round, quoted


class _Batched(Protocol):
    def strategy(self, bids: tuple[str, ...], /) -> Mapping[str, Any]: ...


class _OpenSpiel(Protocol):
    def action_probabilities(self, state: Any, /) -> Mapping[int, float]: ...


AnyAgent = (
    Callable[[Hand, tuple[str, ...]], Mapping[str, float] | str] | _Batched | _OpenSpiel | str
)


def agents_for(
    given: list[AnyAgent], matchup: Any, rules: str | None, sides: int | None
) -> list[Agent]:
    """The agents of one round. `matchup` may also be an OpenSpiel game.

    What the caller leaves out comes from an agent that knows its round, or is 1v1 of perudo.
    """
    game = None if matchup is None or isinstance(matchup, str) else matchup
    if game is None:
        known = next(_own_rounds(given), parse_round("1v1"))
        round = parse_round(
            str(known) if matchup is None else matchup,
            known.rules.name if rules is None else rules,
            known.sides if sides is None else sides,
        )
    else:
        check_variant(round := round_of(game), rules, sides)
    return [agent_for(each, round, game) for each in given]


def agent_for(given: Any, round: Round, game: Any = None) -> Agent:
    for own in _own_rounds([given]):
        if own != round:
            raise DudoError(f"the agent plays {own.title}, not {round.title}")
    if isinstance(given, Agent):
        return given
    if isinstance(given, Policy | OpenSpielPolicy):
        profile = profile_of(given, tables=True) if isinstance(given, Policy) else given.profile
        check_fit(profile, round, in_match=False)
        return StoredAgent(profile)
    if isinstance(given, str):
        return built_in(given, round)

    agent: ForeignAgent
    if is_openspiel_policy(given):
        agent = openspiel_agent(given, round, game)
    elif _takes(getattr(given, "strategy", None), 1):
        agent = BatchedAgent(round, given.strategy)
    elif _takes(given, 2):
        agent = FunctionAgent(round, given)
    else:
        raise DudoError(
            "an agent is a function of a hand and bids, an object with strategy(bids), an "
            f"OpenSpiel policy or the name of a built-in player, not {quoted(given)}"
        )
    agent.last_bid_only = getattr(given, "last_bid_only", False) is True
    return agent


def exploited_by(profile: Profile) -> Agent | None:
    """The player that a policy is made to beat, if there is one and the policy has kept it."""
    if not (mark := profile.exploited):
        return None
    if mark.strategies:
        opener, responder = mark.strategies
        return StoredAgent(Profile(profile.round, profile.stakes, (opener, responder)))
    return mark.agent if mark.player == AN_AGENT else built_in(mark.player, profile.round)


def _own_rounds(agents: Iterable[Any]) -> Iterator[Round]:
    for agent in agents:
        if isinstance(agent, Agent):
            yield agent.round
        elif isinstance(agent, Policy):
            yield profile_of(agent, tables=True).round
        elif is_openspiel_policy(agent) and getattr(agent, "game", None):
            yield round_of(agent.game)


def _takes(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature
        return True
    return True
