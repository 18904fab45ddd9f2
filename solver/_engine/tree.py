"""The restricted game: a part of the public tree, with the few hands that play each of its bids.

It is three tables that point to one another.

- A *node* is a bidding history. Nodes lie level by level, with siblings in the order of the ladder.
  Player `depth % 2` made a node's last bid, and the other player decides there. Node 0 stands for
  dealing player 0's hand, and node 1 for dealing player 1's: play starts at node 1.
- A *sequence* is one hand making the last bid of one node. Sequences lie in the order of nodes.
- An *information set* is one hand at one decision, and is listed only if the hand has a raise
  there. It may also challenge, which needs no sequence. A hand that is not listed challenges.

At a table, player `(depth - 2) % players` made a node's last bid, and node 1 deals to all but
player 0. A calza is a leaf. Where it is out of turn, a hand that does not call it passes.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import WIDTH, Floats, Indices
from dudo._engine.jit import inlined, kernel
from dudo._engine.subgame import AnySubgame
from dudo._engine.threads import ONE_THREAD, Threads

START = 1


class Tree(NamedTuple):
    bid: NDArray[np.uint8]  # [node]
    parent: Indices  # [node]
    node: Indices  # [sequence]
    hand: NDArray[np.uint16]  # [sequence]
    infoset: Indices  # [sequence]: where it is chosen. Deals have information set 0
    decision: Indices  # [infoset]: its node
    previous: Indices  # [infoset]: the sequence by which the hand gets there
    # The rest follows from the above.
    first_child: Indices  # [node + 1]
    first_sequence: Indices  # [node + 1]
    first_infoset: Indices  # [node + 1]
    counts: Indices  # [sequence + WIDTH]: those of its hand, as in `KernelArrays`

    @classmethod
    def of(
        cls, game: AnySubgame, *columns: NDArray[np.unsignedinteger], threads: Threads = ONE_THREAD
    ) -> Self:
        """The tree with these `STORED` columns."""
        firsts = np.empty((3, len(columns[0]) + 1), np.uint32)
        tree = cls._make([*columns, *firsts, np.zeros(len(columns[2]) + WIDTH, np.uint32)])
        owners = tree.parent, tree.node, tree.decision
        threads.share(lambda part: _find_starts(owners[part], firsts[part]), range(len(owners)))
        tree.first_child[0] = START
        _copy_counts(tree, game.kernel_arrays.counts)
        return tree

    @classmethod
    def spanning(cls, game: AnySubgame, biddings: Iterable[tuple[int, ...]] = ()) -> Self:
        """The tree in which every hand can make every bid of these biddings, and no other.

        At a table, none of them may be longer than one bid.
        """
        found = {bids[:length] for bids in biddings for length in range(1, len(bids) + 1)}
        ordered = sorted(found, key=lambda bids: (len(bids), bids))
        number = {bids: node for node, bids in enumerate([(), *ordered], START)}
        bid = [0, game.last_bid, *(bids[-1] for bids in ordered)]
        parent = [0, 0, *(number[bids[:-1]] for bids in ordered)]
        owner = [0, *((len(bids) - 1) % game.players for bids in number)]
        return cls._with_every_hand(game, *map(np.array, (bid, parent, owner)))

    @classmethod
    def whole(cls, game: AnySubgame, most_bids: float = math.inf) -> Self:
        """The tree in which every hand has every raise, in biddings of up to `most_bids`.

        With no such limit, it doubles with each bid on the ladder.
        """
        face, next_bid = game.kernel_arrays.face, game.kernel_arrays.next_bid
        lowest = next_bid[..., face]
        legal = (lowest > 0) & (np.arange(len(face)) >= lowest)  # [player, bid, raise]
        levels, parents = [np.array([0]), np.array([game.last_bid])], [np.array([0, 0])]
        while len(levels) - 2 < most_bids and (raises := legal[len(levels) % 2, levels[-1]]).any():
            parent, bid = np.nonzero(raises)
            parents.append(parent + sum(map(len, levels[:-1])))
            levels.append(bid)
        bid, parent = np.concatenate(levels), np.concatenate(parents)
        owner = np.repeat(np.arange(len(levels)) % 2, [*map(len, levels)])
        return cls._with_every_hand(game, bid, parent, owner)

    @classmethod
    def _with_every_hand(
        cls,
        game: AnySubgame,
        bid: NDArray[np.intp],
        parent: NDArray[np.intp],
        owner: NDArray[np.intp],
    ) -> Self:
        holds = game.hands[owner]
        holds[START] = game.hands[1:].any(axis=0)
        node, hand = np.nonzero(holds)
        deciding = np.bincount(parent[START + 1 :], minlength=len(bid)) > 0
        listed = game.hands[(owner + 1) % game.players] & deciding[:, None]  # [decision, hand]
        decision, deciders = np.nonzero(listed)
        infoset = np.cumsum(listed).reshape(listed.shape)[parent[node], hand] * (node > START)
        previous = np.cumsum(holds).reshape(listed.shape)[parent[decision], deciders] - 1
        columns = bid, parent, node, hand, infoset, np.append(0, decision), np.append(0, previous)
        return cls.of(game, *map(np.array, columns, STORED.values()))

    @property
    def deals(self) -> int:
        """How many sequences, at the front, stand for a deal."""
        return int(self.first_sequence[START + 1])

    def sequences_of(self, node: int) -> slice:
        return slice(int(self.first_sequence[node]), int(self.first_sequence[node + 1]))

    def with_lowest_opening(self, old: int, new: int) -> Self:
        """The tree in which a lower opening takes the place of the lowest, if it has that."""
        bid = self.bid.copy()
        lowest = bid[START + 1 : START + 2]
        lowest[lowest == old] = new
        return self._replace(bid=bid)

    def path(self, bids: Iterable[int]) -> list[int]:
        """The nodes of a bidding that the tree has, from the start of play."""
        path = [START]
        for bid in bids:
            first, end = self.first_child[path[-1] : path[-1] + 2].tolist()
            path.append(first + self.bid[first:end].tolist().index(bid))
        return path


STORED = {
    "bid": np.uint8,
    "parent": np.uint32,
    "node": np.uint32,
    "hand": np.uint16,
    "infoset": np.uint32,
    "decision": np.uint32,
    "previous": np.uint32,
}


@inlined
def children(tree: Tree, node: int) -> range:
    return range(tree.first_child[node], tree.first_child[node + 1])


@inlined
def has_children(tree: Tree, node: int) -> bool:
    return bool(tree.first_child[node] < tree.first_child[node + 1])


@inlined
def sequences(tree: Tree, node: int) -> range:
    return range(tree.first_sequence[node], tree.first_sequence[node + 1])


@kernel
def _find_starts(owner: Indices, first: Indices) -> None:
    """Set `first[node]` to the first place where the sorted `owner` holds that node or a later."""
    first[:] = len(owner)
    for place in range(len(owner) - 1, -1, -1):
        first[owner[place]] = place
    lowest = first[len(first) - 1]
    for node in range(len(first) - 1, -1, -1):
        first[node] = lowest = min(lowest, first[node])


@kernel
def _copy_counts(tree: Tree, counts: Indices) -> None:
    """Fill `tree.counts`. `counts` is [depth, hand], repeating."""
    player, first = 0, np.uint32(0)
    while first < len(tree.bid):
        end = tree.first_child[first]
        for sequence in range(tree.first_sequence[first], tree.first_sequence[end]):
            tree.counts[sequence] = counts[player, tree.hand[sequence]]
        player, first = (player + 1) % len(counts), end


def realisation_plan(tree: Tree, dealt: Floats, strategy: Floats) -> Floats:
    """[sequence]: the chance of being dealt its hand and then making its bids, by `strategy`."""
    reach = np.empty(len(tree.hand), np.float32)
    reach[: tree.deals] = dealt
    multiply_down(tree, strategy, reach)
    return reach


@kernel
def multiply_down(tree: Tree, strategy: Floats, reach: Floats) -> None:
    """Fill `reach[sequence]` from the deals, which are given, downwards."""
    for sequence in range(tree.first_sequence[START + 1], len(reach)):
        reach[sequence] = reach[tree.previous[tree.infoset[sequence]]] * strategy[sequence]
