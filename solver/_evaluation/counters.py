"""Best responses as agents, each made from the form in which it was computed."""

import numpy as np
from numpy.typing import NDArray

from dudo._agents.agent import PureAgent, StoredAgent
from dudo._agents.turns import Biddings, History, histories
from dudo._arrays import round_arrays
from dudo.games._internal import DUDO, NO_BID, Round

Actions = NDArray[np.integer]
REMEMBERED = 4096  # positions


class ListedResponse(PureAgent):
    """One seat, with each hand's action after some biddings. After any other it challenges."""

    def __init__(self, round: Round, seat: int, listed: dict[History, Actions]) -> None:
        super().__init__(round)
        hands = len(round.hands(seat))
        self._listed = {(): np.full(hands, round.openings[0])} | listed
        self._challenges = np.full(hands, DUDO, np.uint8)

    def actions(self, biddings: Biddings) -> Actions:
        found = [self._listed.get(bids, self._challenges) for bids in histories(biddings)]
        return np.array(found, np.int64).reshape(-1, len(self._challenges))


class StoredResponse(PureAgent):
    """A best response to one seat of a policy, worked out for each position when it is asked."""

    def __init__(self, stored: StoredAgent, seat: int) -> None:
        super().__init__(stored.round)
        self._stored, self._seat, self._known = stored, seat, dict[History, Actions]()

    def actions(self, biddings: Biddings) -> Actions:
        found = [self._best(bids) for bids in histories(biddings)]
        return np.array(found, np.int64).reshape(-1, len(self.round.hands(1 - self._seat)))

    def _best(self, bids: History) -> Actions:
        if bids not in self._known:
            round, seat, last = self.round, self._seat, bids[-1] if bids else NO_BID
            reach, actions = self._stored.reach(seat, bids), round.legal_actions(last)
            actions = actions if reach.any() else actions[:1]  # the policy never gets here
            values = [
                round_arrays(round).showdown(1 - seat, seat, last, reach)
                if action == DUDO
                else self._stored.profile.response_values(seat, [*bids, action], reach)
                for action in actions
            ]
            if len(self._known) >= REMEMBERED:
                self._known.clear()
            best = np.argmax(values, axis=0)[: len(round.hands(1 - seat))]
            self._known[bids] = np.array(actions)[best]
        return self._known[bids]
