"""The walk for a best response: what one seat of an agent has been asked, and what that proves.

Nodes are of two kinds. At a *question* the agent is to move, and has been asked. At a *decision*
the best responder is to move. It may always challenge, and may make bids that lead to questions.
Values are the best responder's mean payoffs by hand, given that the agent gets to the node.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._agents.agent import Agent
from dudo._agents.turns import Biddings, History, histories, legal_raises
from dudo._arrays import Doubles, Integers, Mask
from dudo._evaluation.budget import Budget
from dudo._evaluation.counters import ListedResponse
from dudo._evaluation.showdowns import Reals, Showdowns
from dudo.games._internal import DUDO, NO_BID

MEMORY = 450e6  # bytes for the nodes of one seat. Passes over them need half as much again


class Response(NamedTuple):
    chance: float  # the agent's, against it
    agent: ListedResponse
    used: Mask  # [question]: whether some hand of it makes all those bids


class ResponseTree:
    def __init__(
        self,
        agent: Agent,
        seat: int,
        budget: Budget,
        memory: float | None = None,
        showdowns: Showdowns | None = None,
        start: History = (),
    ) -> None:
        """`showdowns` is for an agent that knows more than its dice, and so has more hands.

        With the bids `start`, the best responder is to move, and the priors are the ranges there.
        """
        self.round, self.seat, self._agent, self._budget = agent.round, seat, agent, budget
        self.showdowns = showdowns or Showdowns.of(agent.round, seat)
        own_pays = self.showdowns.own_pays
        self._own_pays = self.showdowns.pays if own_pays is None else own_pays
        size, own, counts = self.showdowns.holds.shape
        other = len(self.showdowns.other_prior)
        self.capacity = int((memory or MEMORY) / (8 * max(own, other) + 4 * other + size + 300))
        room = min(self.capacity, 2**size) + size

        self.decisions = 0
        self.last, self.question = np.zeros((2, room), np.int64)
        """[decision]: the agent's bid, and the question that it answered."""
        self.share = np.zeros(room)
        """[decision]: the chance of that answer."""
        self.range = np.zeros((room, own))
        """[decision, agent's hand]: the chance that the agent holds it."""
        self.open = np.zeros((room, size), np.bool_)
        """[decision, bid]: the legal bids that have not been asked about."""
        self._held = np.zeros((room, counts))  # the range, by its count of the last bid's face

        self.questions = 1
        self.bid, self.decision = np.zeros((2, room), np.int64)
        """[question]: the best responder's bid, and the decision at which it was made."""
        self.settled = np.zeros((room, other))
        """[question, hand]: the part of its value that comes from answers with no node."""
        self.unknown = np.zeros(room)
        """[question]: the chance of an answer that has no node, but may be beaten by a raise."""
        self._bids = np.zeros((room, size + 1), np.uint8)  # [question, turn]: its bidding
        self._legal = legal_raises(agent.round, 1 - seat)

        # Question 0 is the root. If the best responder opens, its only answer is "no bid yet".
        root, prior = np.zeros(1, np.int64), np.array([self.showdowns.own_prior], float)
        if seat or start:
            *earlier, last = start or [NO_BID]
            self._bids[0, : len(earlier)] = earlier
            self._add_decisions(root, np.array([last]), prior, np.zeros(1))
        elif not len(self._put(root, prior, np.zeros(1))):
            self.settled[0], self.unknown[0] = -1, 1

    @property
    def fullness(self) -> float:
        return (self.decisions + self.questions) / self.capacity

    def biddings(self, decisions: Integers, bids: Integers | int = 0) -> Biddings:
        """The biddings of these decisions, each followed by its bid if those are given."""
        biddings, rows = self._bids[self.question[decisions]], np.arange(len(decisions))
        for added in self.last[decisions], bids:
            biddings[rows, np.count_nonzero(biddings, axis=1)] = added
        return _trimmed(biddings)

    def asked(self, questions: Integers) -> Biddings:
        return _trimmed(self._bids[questions])

    def ask(self, decisions: Integers, bids: Integers, least: Doubles | float = 0) -> Doubles:
        """Add these open questions in order, as far as the budget and the memory go.

        A raise with a chance below `least[question]` gets no node, and so is challenged.
        Returns [question, agent's hand], for those added: its chance to hold that and challenge.
        """
        least, size = np.broadcast_to(least, bids.shape), len(self._legal)
        found, done = [np.zeros((0, self.range.shape[1]))], 0
        while done < len(bids) and self.fullness < 1 and not self._budget.spent:
            fitting = (len(self.last) - max(self.decisions, self.questions)) // size
            part = slice(done, done + max(1, min(fitting, self._agent.batch_size(self.seat))))
            found.append(self._add_questions(decisions[part], bids[part], least[part]))
            done = part.stop
        return np.concatenate(found)

    def ask_everything(self) -> None:
        """Level by level, until nothing is open or the budget or the memory runs out."""
        done = 0
        while done < self.decisions:
            decisions, bids = np.nonzero(self.open[done : self.decisions])
            first, done = done, self.decisions
            self.ask(first + decisions, bids)

    def _add_questions(self, decisions: Integers, bids: Integers, least: Doubles) -> Doubles:
        new, biddings = self.questions + np.arange(len(bids)), self.biddings(decisions, bids)
        self.bid[new], self.decision[new] = bids, decisions
        self._bids[new, : biddings.shape[1]] = biddings
        added = len(challenging := self._put(new, self.range[decisions], least))
        self.open[decisions[:added], bids[:added]] = False
        self.questions += added
        return challenging

    def _put(self, questions: Integers, ranges: Doubles, least: Doubles) -> Doubles:
        """Put the questions to the agent. One that it has not answered in full is left out."""
        moves = self._agent.moves_after(self.asked(questions), ranges > 0, self._budget.allow)
        missing = ranges > 0
        missing[moves.position, moves.hand] = False
        answered = int(np.append(missing.any(axis=1), True).argmax())

        asked, action, onward = moves.onward(ranges, np.ones(len(self._legal), np.bool_))
        ends, raises = ((asked < answered) & kind for kind in (action == DUDO, action != DUDO))
        challenging, questions = np.zeros_like(ranges[:answered]), questions[:answered]
        challenging[asked[ends]] = onward[ends]
        bids = self.bid[questions]
        self.settled[questions] = self._to_bidder(
            bids, self._by_count(bids, challenging), self.showdowns.pays
        )
        asked = asked[raises]
        self._add_decisions(questions[asked], action[raises], onward[raises], least[asked])
        return challenging

    def _add_decisions(
        self, questions: Integers, bids: Integers, onward: Doubles, least: Doubles
    ) -> None:
        share, held = onward.sum(axis=1), self._by_count(bids, onward)
        if (rare := share < least).any():
            owners, starts = np.unique(questions[rare], return_index=True)
            self.settled[owners] -= np.add.reduceat(
                self._to_bidder(bids[rare], held[rare], self._own_pays), starts
            )
            self.unknown[owners] = np.add.reduceat(share[rare], starts)
            questions, bids, onward, share, held = (
                each[~rare] for each in (questions, bids, onward, share, held)
            )
        new = slice(self.decisions, self.decisions + len(bids))
        self.last[new], self.question[new], self.share[new] = bids, questions, share
        self.range[new], self._held[new] = onward / share[:, None], held / share[:, None]
        self.open[new], self.decisions = self._legal[bids], new.stop

    def _by_count(self, bids: Integers, reach: Doubles) -> Doubles:
        """[row, count]: each reach, by how many of the agent's dice count for its bid."""
        found: Doubles = (reach[:, None] @ self.showdowns.holds[bids])[:, 0]
        return found

    def _to_bidder(self, bids: Integers, held: Doubles, pays: Reals) -> Doubles:
        """[row, hand]: what each bid pays its bidder if challenged, given `_by_count`."""
        if len(bids) < 4 * len(pays):  # too few to be worth grouping
            return np.asarray((held[:, None] @ pays[bids])[:, 0])
        found = np.empty((len(bids), pays.shape[2]))
        for bid, rows in enumerate(self._grouped(bids)):
            found[rows] = held[rows] @ pays[bid]
        return found

    def _grouped(self, bids: Integers) -> list[Integers]:
        """For each bid, where it is among these."""
        ends = np.cumsum(np.bincount(bids, minlength=len(self._legal)))
        return np.split(np.argsort(bids.astype(np.uint8), kind="stable"), ends[:-1])

    def by_bid(self) -> list[tuple[Integers, Integers]]:
        """For each bid, the decisions and the questions that end in it, but for the root.

        A node's children end in higher bids, and no two nodes of one list share a parent.
        """
        questions = self._grouped(self.bid[: self.questions])
        questions[0] = questions[0][1:]
        return list(zip(self._grouped(self.last[: self.decisions]), questions, strict=True))

    def challenges(self, decisions: Integers | slice) -> Doubles:
        """[decision, hand]: the value of challenging. Before any bid it is worse than a loss."""
        last = self.last[decisions]
        values = self._to_bidder(last, -self._held[decisions], self._own_pays)
        values[last == NO_BID] = -2
        return values

    def back_up(
        self, values: Reals, settled: Doubles | None = None, moves: NDArray[Any] | None = None
    ) -> Reals:
        """Raise `values[decision, hand]` to what the questions offer, and return their values.

        The bids that do so are written into `moves`. `settled` takes the place of the tree's own.
        """
        settled = self.settled[: self.questions] if settled is None else settled
        answers = settled.astype(values.dtype)
        for bid, (decisions, questions) in reversed(list(enumerate(self.by_bid()))):
            shares = self.share[decisions, None].astype(values.dtype)
            answers[self.question[decisions]] += shares * values[decisions]
            above = self.decision[questions]
            offered, held = answers[questions], values[above]
            values[above] = np.maximum(offered, held)
            if moves is not None:
                moves[above] = np.where(offered > held, bid, moves[above])
        return answers

    def best_response(self) -> Response:
        """The agent's chance against the best response within the tree, and that response.

        If the agent has not answered even one question, it is taken to win.
        """
        values = self.challenges(slice(self.decisions))
        moves = np.full(values.shape, DUDO, np.uint8)
        chance = self._agents_chance(self.back_up(values, moves=moves))
        raising = np.flatnonzero(moves.any(axis=1))
        listed = dict(zip(histories(self.biddings(raising)), moves[raising], strict=True))
        used = np.ones(self.questions, np.bool_)
        for bid, (_, questions) in enumerate(self.by_bid()):
            above = self.decision[questions]
            used[questions] = used[self.question[above]] & (moves[above] == bid).any(axis=1)
        return Response(chance, ListedResponse(self.round, 1 - self.seat, listed), used)

    def guarantee(self) -> float:
        """The agent's chance if it loses after every bid that it has not been asked about."""
        values = self.challenges(slice(self.decisions))
        values[self.open[: self.decisions].any(axis=1)] = 1
        settled = self.settled[: self.questions] + 2 * self.unknown[: self.questions, None]
        return self._agents_chance(self.back_up(values, settled))

    def _agents_chance(self, answers: Reals) -> float:
        return float(np.clip((1 - answers[0] @ self.showdowns.other_prior) / 2, 0, 1))


def _trimmed(biddings: NDArray[np.uint8]) -> Biddings:
    return biddings[:, : np.count_nonzero(biddings.any(axis=0))].astype(np.int64)
