"""Grading an agent by a best response to each of its seats."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

import psutil

from dudo._agents.adapters import AnyAgent, agents_for
from dudo._agents.agent import Agent, BySeat, LastBidAgent, StoredAgent
from dudo._evaluation.budget import USUAL_SECONDS, Budget
from dudo._evaluation.counters import StoredResponse
from dudo._evaluation.last_bid import LastBidResponse, TooManyNodesError
from dudo._evaluation.questions import Questioner
from dudo._evaluation.response_tree import ResponseTree
from dudo._evaluation.tabulating import tabulated
from dudo._solving.interrupts import deferring_signals
from dudo.games._internal import DudoError, quoted, two_only

MAX_BIDS = 18
SHORTCUT_SIZE = 5e6  # nodes times hands, past which a last-bid agent is searched like any other
REPORTING = 0.1  # the share of the time that may go on bounds for the callback


@dataclass(frozen=True)
class BestResponse:
    bounds: tuple[float, float]
    """The opener's chance when the agent opens against `counter`, and when it responds to it."""
    counter: Agent = field(repr=False)
    """The best response that was found, for either seat. It can be called as a function."""
    slack: float = field(default=0.0, repr=False)
    """The most that a response could gain over `counter`, in both seats together."""
    calls: int = 0
    """How often the search asked the agent. It is 0 where a shortcut gave the exact answer."""

    @property
    def exploitability(self) -> float:
        """The agent's exploitability is proved to be at least this."""
        return max(0.0, self.bounds[1] - self.bounds[0])

    @property
    def exploitability_at_most(self) -> float:
        return max(0.0, self.bounds[1] - self.bounds[0] + self.slack)

    @property
    def exact(self) -> bool:
        return not self.slack


class _Seat(NamedTuple):
    chance: float  # the agent's, against `response`
    response: Agent
    slack: float = 0.0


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

    With `seconds` or `calls`, it searches within that limit, and bounds the exploitability from
    both sides. Without, it asks about every position, so it refuses a round with more than
    `max_bids` possible bids. `callback` gets the result so far as the search goes on.
    """
    budget = Budget(seconds, calls)
    (agent,) = agents_for([strategy], matchup, rules, sides)
    round = two_only(agent.round)
    if not isinstance(max_bids, Real):
        raise DudoError(f"max_bids must be a number, not {quoted(max_bids)}")
    if not (callback is None or callable(callback)):
        raise DudoError(f"the callback must be a function, not {quoted(callback)}")
    if seats := _by_shortcut(agent := tabulated(agent, budget)):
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
    return _proved_by(tree)


def _proved_by(tree: ResponseTree) -> _Seat:
    chance, response = tree.best_response()
    slack = chance - tree.guarantee()
    return _Seat(chance, response, slack if slack > 1e-13 else 0.0)


def _by_shortcut(agent: Agent) -> list[_Seat] | None:
    round = agent.round
    if isinstance(agent, StoredAgent):
        return [_Seat(agent.profile.guarantee(s), StoredResponse(agent, s)) for s in (0, 1)]
    if not isinstance(agent, LastBidAgent):
        return None
    most = SHORTCUT_SIZE / max(len(round.hands(0)), len(round.hands(1)), 100)
    try:
        found = [LastBidResponse(round, s, agent.table(s), most_nodes=most) for s in (0, 1)]
    except TooManyNodesError:
        return None
    return [_Seat(each.guarantee, each) for each in found]


def _by_search(agent: Agent, budget: Budget, callback: Callback | None) -> BestResponse:
    def so_far() -> BestResponse:
        return _result([_proved_by(each.tree) for each in questioners], budget.calls)

    due = 0.0
    with deferring_signals() as budget.stop:
        questioners = [Questioner(ResponseTree(agent, seat, budget)) for seat in (0, 1)]
        while not budget.spent and (going := [each for each in questioners if not each.finished]):
            min(going, key=lambda each: each.tree.questions).step()
            if callback and (began := budget.elapsed) >= due:
                callback(so_far())
                due = began + (budget.elapsed - began) / REPORTING
    return so_far()


def _result(seats: list[_Seat], calls: int) -> BestResponse:
    opener, responder = seats
    counter = BySeat([responder.response, opener.response])
    bounds = opener.chance, 1 - responder.chance
    return BestResponse(bounds, counter, opener.slack + responder.slack, calls)
