"""The best response to a mixed strategy that looks only at the last bid.

Such a strategy forgets the bidding, but its opponent does not: every bid says more about the hand.
So a node here is a bid of the strategy, with the reach probabilities of its hands. Biddings that
end in the same bid and in proportional reaches share a node, which keeps large rounds feasible.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dudo._agents.agent import PureAgent
from dudo._agents.lookup import OFF_TREE
from dudo._agents.turns import Biddings
from dudo._arrays import Integers, round_arrays
from dudo._evaluation.showdowns import Reals, Showdowns
from dudo.games._internal import DUDO, NO_BID, Round

_Merged = tuple[Reals, Integers, Reals]
"""The reaches of the new nodes; and for each way of making the bid, its node and its scale."""

_GRID = 2  # an estimate's nodes differ in some expected count, rounded to 1 / _GRID dice


class TooManyNodesError(Exception):
    """The exact best response would need more nodes than it was allowed."""


class _Raises(NamedTuple):
    """One raise of the strategy over one bid, at the nodes where the response may make that bid."""

    action: int
    parent: Integers
    child: Integers
    scale: Reals  # the reach after the raise, over the child's own


class LastBidResponse(PureAgent):
    """A best response to `chances[last bid, action, hand]`, where `NO_BID` stands for the opening.

    With a `width`, it is only a fast estimate: it keeps at most that many nodes for each bid,
    and takes every bidding for the most similar one.
    """

    def __init__(
        self,
        round: Round,
        seat: int,
        chances: Reals,
        width: int | None = None,
        most_nodes: float = math.inf,
    ) -> None:
        super().__init__(round)
        self._seat, self._chances, self._width = seat, chances, width
        self._showdowns = Showdowns.of(round, seat, chances.dtype.type)
        self._played = np.asarray(chances.any(axis=2))
        self._first = np.zeros(len(chances) + 1, np.int64)  # [bid]: its first node
        self._first[1] = 1  # node 0 comes before any bid
        self._reach = self._showdowns.own_prior[None]
        self._raises: list[list[_Raises]] = [[] for _ in chances]  # by the response's bid
        counts = round_arrays(round).counts[seat, :, : chances.shape[2]]
        self._counts = np.vstack([np.ones(chances.shape[2]), counts]).astype(chances.dtype)
        self._parents = self._worth_trying()
        for bid in range(1, len(chances)):
            self._add_nodes(bid)
            if len(self._reach) > most_nodes:
                raise TooManyNodesError
        self.nodes = len(self._reach)
        self.guarantee = (1 - self._respond()) / 2
        """The strategy's chance of winning against this response."""

    def _worth_trying(self) -> list[tuple[int, int]]:
        """For each bid of the response: the range of the strategy's bids that it may follow.

        Of the bids on one face that every hand challenges, only the lowest legal one can be best.
        """
        ranges, challenged = [(0, 1 - self._seat)], dict[int, int]()
        for action, bid in enumerate(self.round.ladder, start=1):
            lowest = 0 if self._seat and action in self.round.openings else 1
            if not self._played[action, 1:].any():
                lowest = max(lowest, challenged.get(bid.face, 0))
                challenged[bid.face] = action
            ranges.append((lowest, action))
        return ranges

    def _before(self, bid: int) -> slice:
        """The nodes at which the response may make this bid."""
        lowest, end = self._parents[bid]
        return slice(int(self._first[lowest]), int(self._first[end]))

    def _add_nodes(self, action: int) -> None:
        """Add the nodes at which the strategy has just made this bid."""
        parents = {}
        for bid in np.flatnonzero(self._played[:, action]).tolist():
            nodes = self._before(bid)
            if len(reached := np.flatnonzero(self._reach[nodes] @ self._chances[bid, action])):
                parents[bid] = nodes.start + reached
        if parents:
            merge = self._merge_similar if self._width else self._merge_equal
            reach, child, scale = merge(action, parents)
            ends = np.cumsum([len(each) for each in parents.values()])
            for (bid, parent), end in zip(parents.items(), ends, strict=True):
                part = slice(end - len(parent), end)
                children = len(self._reach) + child[part]
                self._raises[bid].append(_Raises(action, parent, children, scale[part]))
            self._reach = np.concatenate([self._reach, reach])
        self._first[action + 1] = len(self._reach)

    def _merge_equal(self, action: int, parents: dict[int, Integers]) -> _Merged:
        numbers: dict[bytes, int] = {}
        distinct, child, scales = list[Reals](), [], []
        for bid, parent in parents.items():
            reach = self._reach[parent] * self._chances[bid, action]
            scales.append(reach.max(axis=1))
            reach /= scales[-1][:, None]
            # Rounded, since float error would keep equal reaches apart.
            for row, rounded in zip(reach, reach.round(13), strict=True):
                child.append(numbers.setdefault(rounded.tobytes(), len(distinct)))
                if child[-1] == len(distinct):
                    distinct.append(row.copy())
        return np.array(distinct), np.array(child), np.concatenate(scales)

    def _merge_similar(self, action: int, parents: dict[int, Integers]) -> _Merged:
        """Reaches are similar if they lead one to expect about as many dice of each face."""
        sums = np.concatenate(
            [
                (self._reach[self._before(bid)] @ (self._chances[bid, action] * self._counts).T)[
                    parent - self._before(bid).start
                ]
                for bid, parent in parents.items()
            ]
        )
        mass, expected = sums[:, 0], sums[:, 1:] / sums[:, :1]
        order = np.argsort(-mass, kind="stable")
        grid = np.rint(expected[order] * _GRID) @ (6.0 * _GRID) ** np.arange(expected.shape[1])
        kept = order[np.sort(np.unique(grid, return_index=True)[1])[: self._width]]
        child = np.argmax(expected @ expected[kept].T - (expected[kept] ** 2).sum(1) / 2, axis=1)
        bids = np.repeat(list(parents), [len(each) for each in parents.values()])[kept]
        reach = self._reach[np.concatenate(list(parents.values()))[kept]]
        return reach * self._chances[bids, action], child, mass / mass[kept][child]

    def _respond(self) -> float:
        """Choose the best move of each hand at each node. Returns the response's mean payoff."""
        holds, pays = self._showdowns.holds, self._showdowns.pays
        values = np.full((self.nodes, pays.shape[2]), -np.inf, pays.dtype)
        for bid in range(1, len(pays)):
            nodes = slice(self._first[bid], self._first[bid + 1])
            values[nodes] = self._reach[nodes] @ holds[bid] @ -pays[bid]
        self._moves = np.full(values.shape, DUDO, np.uint8)
        for bid in range(len(pays) - 1, 0, -1):
            nodes, after = self._before(bid), self._values_after(bid, values)
            np.putmask(self._moves[nodes], after > values[nodes], bid)
            np.maximum(values[nodes], after, out=values[nodes])
        start = values[0] if self._seat else self._values_after(NO_BID, values)[0]
        return float(start @ self._showdowns.other_prior)

    def _values_after(self, bid: int, values: Reals) -> Reals:
        """[node, hand]: the response's values for making this bid, given those of later nodes."""
        holds, pays, nodes = self._showdowns.holds, self._showdowns.pays, self._before(bid)
        challengers = self._chances[bid, DUDO, :, None] * holds[bid]
        total: Reals = self._reach[nodes] @ challengers @ pays[bid]
        for _, parent, child, scale in self._raises[bid]:
            rows = slice(None) if len(parent) == len(total) else parent - nodes.start  # faster
            total[rows] += values[child] * scale[:, None]
        return total

    @cached_property
    def _children(self) -> tuple[Integers, Integers]:
        """A sorted key for each (node, own bid, strategy's raise), and the node that follows."""
        size, keys, children = len(self._chances), [np.array([-1])], [np.array([OFF_TREE])]
        for bid, every in enumerate(self._raises):
            keys += [(each.parent * size + bid) * size + each.action for each in every]
            children += [each.child for each in every]
        order = np.argsort(key := np.concatenate(keys))
        return key[order], np.concatenate(children)[order]

    def actions(self, biddings: Biddings) -> NDArray[np.integer]:
        size, (keys, children) = len(self._chances), self._children
        nodes = np.zeros(len(biddings), np.int64)
        # If the strategy opens, its opening is a raise over a bid 0 of the response.
        columns = list(biddings.T) if self._seat else [np.zeros_like(nodes), *biddings.T]
        for own, raised in zip(columns[::2], columns[1::2], strict=False):
            wanted = (nodes * size + own) * size + raised
            found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            following = np.where(keys[found] == wanted, children[found], OFF_TREE)
            nodes = np.where(raised, following, nodes)
        return np.where(nodes[:, None] == OFF_TREE, DUDO, self._moves[nodes])
