"""A policy, or one of its positions, as rows for other tools."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import Doubles
from dudo._hands import held, prior
from dudo._policy.profile import Profile
from dudo.games._internal import DUDO, Bids, Call, Round, parse_bids

if TYPE_CHECKING:
    from pandas import DataFrame

Reaches = list[Doubles]
"""By seat, [hand]: the chance of being dealt it and playing like this."""
Nodes = dict[int, int]
"""By seat, its node after a bidding, unless its stored tree has ended."""


class Rows(NamedTuple):
    """Those of one seat after one bidding. Each array has an entry for each row."""

    seat: int
    bids: str
    hand: NDArray[np.object_]  # its dice, with spaces between them
    action: NDArray[np.object_]
    probability: Doubles
    reach: Doubles
    bluff: NDArray[np.bool_]

    def each(self) -> Iterator[tuple[str, str, float, float, bool]]:
        """Every row, from its hand on."""
        arrays = self.hand, self.action, self.probability, self.reach, self.bluff
        return zip(*(array.tolist() for array in arrays), strict=True)


def rows_of(profile: Profile, bids: Bids | None) -> Iterable[Rows]:
    """The rows of every hand after `bids`, or else those of the whole policy."""
    exporter = _Exporter(profile)
    if bids is None:
        return exporter.from_here([], dict.fromkeys(range(profile.round.seats), 0), exporter.dealt)
    reaches, history = exporter.dealt, parse_bids(profile.round, bids)
    for turn, bid in enumerate(history):
        onward = exporter.decide(history[:turn], _nodes(profile, history[:turn]), reaches)[1]
        reaches = onward.get(bid) or [0 * reach for reach in reaches]
    return exporter.decide(history, _nodes(profile, history), reaches, every_hand=True)[0]


def _nodes(profile: Profile, bids: list[int]) -> Nodes:
    found = (strategy.find(bids) for strategy in profile.strategies)
    return {seat: node for seat, node in enumerate(found) if node is not None}


class _Exporter:
    def __init__(self, profile: Profile) -> None:
        self._strategies, self._round = profile.strategies, profile.round
        hands = [self._round.hands(seat) for seat in range(self._round.seats)]
        self._actions = np.array(self._round.action_names, object)
        self._hands = [np.array([" ".join(map(str, h)) for h in own], object) for own in hands]
        self._bluffs = [_bluffs(self._round, seat) for seat in range(self._round.seats)]
        self.dealt = [prior(self._round, seat) for seat in range(self._round.seats)]

    def from_here(self, bids: list[int], nodes: Nodes, reaches: Reaches | None) -> Iterator[Rows]:
        """Every decision that is stored or that self-play reaches. None stands for no reach."""
        rows, onward = self.decide(bids, nodes, reaches)
        yield from rows
        stored = self._children(nodes)
        for bid in sorted(onward.keys() | stored.keys()):
            yield from self.from_here([*bids, bid], stored.get(bid, {}), onward.get(bid))

    def decide(
        self, bids: list[int], nodes: Nodes, reaches: Reaches | None, every_hand: bool = False
    ) -> tuple[list[Rows], dict[int, Reaches]]:
        """The rows after `bids`, and the reaches after each next bid that self-play makes.

        Any seats that may call calza out of turn come first, and then the seat in turn.
        """
        round, found, onward = self._round, [], {}
        in_turn = len(bids) % round.seats
        asked = [(in_turn + 1 + k) % round.seats for k in range(round.asked if bids else 0)]
        for seat in *asked, in_turn:
            strategy, node = self._strategies[seat], nodes.get(seat)
            if node is None and not reaches:
                continue
            shown = np.full(len(self._hands[seat]), every_hand)
            if node is not None:
                first, end = strategy.first_sequence[strategy.first_child[node : node + 2]]
                shown[strategy.hand[first:end]] = True
            reach = np.zeros(len(shown))
            if reaches:
                reach = _information_set_reach(reaches, seat)
                shown |= reach > 0
            if not shown.any():
                continue
            choices = strategy.choices(node)
            if seat != in_turn and DUDO in choices:  # which stands for passing
                choices[passing := round.action(Call.PASS)] = choices.pop(DUDO)
                reaches = reaches and _after(reaches, seat, choices[passing])
            elif seat != in_turn:
                reaches = None
            elif reaches:
                made = (a for a in choices if 0 < a <= len(round.ladder) and reach @ choices[a])
                onward = {bid: _after(reaches, seat, choices[bid]) for bid in made}
            found.append(self._rows(seat, bids, choices, shown, reach))
        return found, onward

    def _rows(
        self,
        seat: int,
        bids: list[int],
        choices: dict[int, Doubles],
        shown: NDArray[np.bool_],
        reach: Doubles,
    ) -> Rows:
        chances = np.array(list(choices.values()))
        hand, column = np.nonzero((chances * shown).T)
        action = np.array(list(choices))[column]
        return Rows(
            seat,
            self._round.spelt(bids),
            self._hands[seat][hand],
            self._actions[action],
            chances[column, hand],
            reach[hand],
            self._bluffs[seat][action, hand],
        )

    def _children(self, nodes: Nodes) -> dict[int, Nodes]:
        """The nodes after each bid with which any seat's tree goes on."""
        found: dict[int, Nodes] = defaultdict(dict)
        for seat, node in nodes.items():
            strategy = self._strategies[seat]
            first, end = strategy.first_child[node : node + 2].tolist()
            for child, action in enumerate(strategy.action[first:end].tolist(), start=first):
                if not strategy.children[child]:
                    continue
                found[action][seat] = child
                if node == 0 and action == strategy.merged:
                    for lower in (bid for bid in self._round.openings if bid < action):
                        found[lower][seat] = child
        return found


def _information_set_reach(reaches: Reaches, seat: int) -> Doubles:
    others = math.prod(float(each.sum()) for other, each in enumerate(reaches) if other != seat)
    return reaches[seat] * others


def _after(reaches: Reaches, seat: int, chances: Doubles) -> Reaches:
    return [each * chances if other == seat else each for other, each in enumerate(reaches)]


def _bluffs(round: Round, seat: int) -> NDArray[np.bool_]:
    """[action, hand]: whether it is a bid on a face of which the hand has none, wilds included."""
    bluffs = np.zeros((len(round.moves), len(round.hands(seat))), bool)
    bluffs[1 : 1 + len(round.ladder)] = (
        held(round, seat)[[bid.face - 1 for bid in round.ladder]] == 0
    )
    return bluffs


def as_frame(rows: Iterable[Rows]) -> "DataFrame":
    try:
        from pandas import DataFrame
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("to_frame needs pandas: install 'dudo[pandas]'") from error
    seats, bids, *arrays = zip(*rows, strict=True)
    sizes = [len(hands) for hands in arrays[0]]
    columns = np.repeat(seats, sizes), np.array(bids, object).repeat(sizes)
    return DataFrame(dict(zip(Rows._fields, (*columns, *map(np.concatenate, arrays)), strict=True)))


def write_csv(rows: Iterable[Rows], file: TextIO) -> None:
    """Brackets keep a hand from being read as a number or a date, and no bids as a missing value.

    No field can hold a comma or a quote.
    """
    file.write(",".join(Rows._fields) + "\n")
    for some in rows:
        start = f"{some.seat},{some.bids or '[]'}"
        file.write("".join(f"{start},[{h}],{a},{p},{r},{b}\n" for h, a, p, r, b in some.each()))


def write_json(head: dict[str, Any], rows: Iterable[Rows], file: TextIO) -> None:
    """One object, written piece by piece, since a large policy has millions of rows."""
    file.write(json.dumps(head)[:-1] + ', "rows": [')
    for number, some in enumerate(rows):
        listed = [dict(zip(Rows._fields, (*some[:2], *row), strict=True)) for row in some.each()]
        file.write((",\n" if number else "\n") + json.dumps(listed)[1:-1])
    file.write("\n]}\n")
