"""Grading an agent by a best response to each of its seats."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import psutil

from dudo._agents.adapters import AnyAgent, agents_for
from dudo._agents.agent import Agent, BySeat, LastBidAgent, StoredAgent
from dudo._bounds import ROUGH_GAP
from dudo._evaluation.answers import Answers
from dudo._evaluation.budget import USUAL_SECONDS, Budget
from dudo._evaluation.counters import StoredResponse
from dudo._evaluation.head_to_head import MAX_BIDS, seats_chance
from dudo._evaluation.last_bid import LastBidResponse, TooManyNodesError
from dudo._evaluation.leaks import Leak, leaks_of
from dudo._evaluation.questions import Questioner
from dudo._evaluation.response_tree import ResponseTree
from dudo._evaluation.tabulating import tabulated
from dudo._policy import store
from dudo._policy.policy import Policy, profile_of
from dudo._solving.interrupts import deferring_signals
from dudo.games._internal import DudoError, Round, quoted, two_only

SHORTCUT_SIZE = 5e6  # nodes times hands, past which a last-bid agent is searched like any other
TABLE = 0.9  # of the time, at most, for the whole table of an agent that looks only at the last bid
STORED = 0.1  # of the time, at most, for what such an agent wins from a seat of the stored policy
FINISHING = 1.5  # the time kept for working out the result, in that of choosing a step's questions
TIE = 1e-13
REPORTING = 0.1  # the share of the time that may go on bounds for the callback


@dataclass(frozen=True)
class BestResponse:
    bounds: tuple[float, float]
    """The opener's chance when the agent opens against `counter`, and when it responds to it.

    Where the counter is the stored policy, the agent may do worse than that.
    """
    counter: Agent = field(repr=False)
    """The best response that was found, for either seat. It can be called as a function."""
    calls: int
    """How often the search asked the agent. It is 0 where a shortcut gave the exact answer."""
    policy_gap: float | None
    """The stored policy's gap, if a seat of `counter` is that policy, for want of a better one."""
    _slack: float = field(repr=False)  # the most that a response could gain, in both seats together
    _graded: Agent = field(repr=False)  # as much of the agent as is known without calling it

    @property
    def exploitability(self) -> float:
        """The agent's exploitability is proved to be at least this."""
        return max(0.0, self.bounds[1] - self.bounds[0])

    @property
    def exploitability_at_most(self) -> float:
        """The agent's exploitability is proved to be no more than this."""
        return max(0.0, self.bounds[1] - self.bounds[0] + self._slack)

    @property
    def exact(self) -> bool:
        """Whether those two are the same."""
        return not self._slack

    @cached_property
    def leaks(self) -> list[Leak]:
        """The agent's costliest decisions against `counter`, worst first. It is not asked again."""
        policy = _stored(self.counter.round)
        sound = StoredAgent(profile_of(policy)) if policy and policy.gap <= ROUGH_GAP else None
        # Against a best response, no change can gain more than the agent loses in all.
        most, found = 2 * self.exploitability_at_most, leaks_of(self._graded, self.counter, sound)
        return [leak._replace(cost=min(leak.cost, most)) for leak in found] if most else []


class _Seat(NamedTuple):
    chance: float  # the most that the agent wins against `response`
    guarantee: float  # the least that it wins against anyone
    response: Agent
    graded: Agent
    policy_gap: float | None = None


Callback = Callable[[BestResponse], object]


def best_response(
    strategy: AnyAgent,
    matchup: Any = None,
    *,
    rules: str | None = None,
    sides: int | None = None,
    max_bids: int = MAX_BIDS,
    seconds: float | None = None,
    calls: int | None = None,
    callback: Callback | None = None,
) -> BestResponse:
    """Grade an agent by the best response to each of its seats. docs/agents.md has the details.

    `matchup`, `rules` and `sides` name the round, unless the agent brings its own. With `seconds`
    or `calls`, it searches within that limit, and bounds the exploitability from both sides.
    Without, it asks about every position, so it refuses a round with more than `max_bids` possible
    bids. `callback` gets the result so far as the search goes on.

    Returns a `BestResponse`: the exploitability, the counter that proves it, and the agent's leaks.
    """
    budget = Budget(seconds, calls)
    (agent,) = agents_for([strategy], matchup, rules, sides)
    round = two_only(agent.round)
    if not isinstance(max_bids, Real):
        raise DudoError(f"max_bids must be a number, not {quoted(max_bids)}")
    if not (callback is None or callable(callback)):
        raise DudoError(f"the callback must be a function, not {quoted(callback)}")
    if seats := _by_shortcut(agent := tabulated(agent, budget.part(TABLE))):
        return _result(seats, 0)

    if not budget.limited and len(round.ladder) > max_bids:
        if not isinstance(agent, LastBidAgent):
            raise DudoError(
                f"{round.title} has {len(round.ladder)} bids, and the limit is {max_bids}: give "
                "seconds or calls for bounds, or raise max_bids if the agent plays few actions"
            )
        budget = Budget(USUAL_SECONDS)
    if budget.limited or callback:
        return _by_search(agent, budget, callback)
    return _result([_by_asking_everything(agent, seat, budget) for seat in (0, 1)], budget.calls)


def _by_asking_everything(agent: Agent, seat: int, budget: Budget) -> _Seat:
    tree = ResponseTree(agent, seat, budget, memory=psutil.virtual_memory().available / 2)
    tree.ask_everything()
    return _proved_by(tree, agent)


def _proved_by(tree: ResponseTree, agent: Agent, start: _Seat | None = None) -> _Seat:
    """With the tree's best response, or with that of `start` if it is proved to do better."""
    (chance, response, used), guarantee = tree.best_response(), tree.guarantee()
    if not (start and start.chance < chance - TIE):
        start = _Seat(chance, guarantee, response, agent)
    else:
        used[:] = True
    graded = agent if isinstance(agent, LastBidAgent) else Answers(tree, used)
    return start._replace(guarantee=guarantee, graded=graded)


def _by_shortcut(agent: Agent) -> list[_Seat] | None:
    if isinstance(agent, StoredAgent):
        chances = [agent.profile.guarantee(seat) for seat in (0, 1)]
        return [_Seat(p, p, StoredResponse(agent, seat), agent) for seat, p in enumerate(chances)]
    if not isinstance(agent, LastBidAgent):
        return None
    round = agent.round
    most = SHORTCUT_SIZE / max(len(round.hands(0)), len(round.hands(1)), 100)
    try:
        found = [LastBidResponse(round, s, agent.table(s), most_nodes=most) for s in (0, 1)]
    except TooManyNodesError:
        return None
    return [_Seat(each.guarantee, each.guarantee, each, agent) for each in found]


def _by_search(agent: Agent, budget: Budget, callback: Callback | None) -> BestResponse:
    def so_far() -> BestResponse:
        pairs = zip(questioners, starts, strict=True)
        return _result([_proved_by(each.tree, agent, start) for each, start in pairs], budget.calls)

    due, limit = 0.0, budget.seconds
    with deferring_signals() as budget.stop:
        policy = _stored(agent.round)
        starts = [_against(policy, agent, seat, budget) if policy else None for seat in (0, 1)]
        questioners = [Questioner(ResponseTree(agent, seat, budget)) for seat in (0, 1)]
        while not budget.spent and (going := [each for each in questioners if not each.finished]):
            min(going, key=lambda each: each.tree.questions).step()
            budget.seconds = limit - FINISHING * sum(each.planning for each in questioners)
            if callback and not budget.spent and (began := budget.elapsed) >= due:
                callback(so_far())
                due = began + (budget.elapsed - began) / REPORTING
    return so_far()


def _stored(round: Round) -> Policy | None:
    return store.stored(round) if store.find(round) else None


def _against(policy: Policy, agent: Agent, seat: int, budget: Budget) -> _Seat:
    """What is known of the agent's seat against the stored policy, before any question."""
    stored, (lower, upper) = StoredAgent(profile_of(policy)), policy.bounds
    chance = 1 - lower if seat else upper
    if isinstance(agent, LastBidAgent):
        chance = min(chance, seats_chance(agent, seat, stored, budget.part(STORED))[1])
    return _Seat(chance, 0.0, stored, agent, policy.gap)


def _result(seats: list[_Seat], calls: int) -> BestResponse:
    opener, responder = seats
    slacks = [seat.chance - seat.guarantee for seat in seats]
    return BestResponse(
        bounds=(opener.chance, 1 - responder.chance),
        counter=BySeat([responder.response, opener.response]),
        calls=calls,
        policy_gap=next((seat.policy_gap for seat in seats if seat.policy_gap is not None), None),
        _slack=sum(slack for slack in slacks if slack > TIE),
        _graded=BySeat([opener.graded, responder.graded]),
    )
