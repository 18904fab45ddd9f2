"""A filled-in card, as a strategy, and the cards that ship."""

import json
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from dudo._arrays import Doubles
from dudo._chart.layout import Layout, layout_of, sides_of
from dudo.games._internal import Round

PIPS = 6  # of the spare die that mixes two moves
SHIPPED = "charts.json"


class Cell(NamedTuple):
    """Make `move` if the spare die shows at most `pips`, and otherwise `other`."""

    move: str
    pips: int = PIPS
    other: str | None = None


@dataclass(frozen=True)
class Side:
    """What one player needs. `cells` follow the layout's places, with None for one never used."""

    round: Round
    seats: tuple[int, ...]
    cells: tuple[Cell | None, ...]

    @property
    def layout(self) -> Layout:
        return layout_of(self.round, self.seats[0])

    def with_cell(self, place: int, cell: Cell | None) -> "Side":
        return replace(self, cells=(*self.cells[:place], cell, *self.cells[place + 1 :]))

    def mix(self) -> Doubles:
        """[move, place]: the probability of each move."""
        moves = self.layout.moves
        mix = np.zeros((len(moves), len(self.cells)))
        for place, cell in enumerate(self.cells):
            if cell:
                mix[moves.index(cell.move), place] += cell.pips / PIPS
                mix[moves.index(cell.other or cell.move), place] += 1 - cell.pips / PIPS
        return mix

    def chances(self) -> Doubles:
        return chances_of(self.layout, self.mix())


Card = tuple[Side, ...]


def chances_of(layout: Layout, mix: Doubles) -> Doubles:
    """[last bid, action, hand], for the strategy that plays `mix[move, place]`."""
    bids, hands = layout.place.shape
    challenge = np.eye(len(mix), 1)  # the first move, for positions beyond the last column
    chances = np.zeros((bids, bids, hands))
    for actions, row in zip(layout.actions, np.hstack([mix, challenge]), strict=True):
        chances[np.arange(bids)[:, None], actions, np.arange(hands)] += row[layout.place]
    return chances


def shipped_data() -> dict[str, Any]:
    """Each shipped card by its round's title, as `scripts/find_charts.py` last wrote them."""
    data: dict[str, Any] = json.loads(files("dudo.results").joinpath(SHIPPED).read_text("utf-8"))
    return data


def shipped(round: Round) -> Card | None:
    if (data := shipped_data().get(round.title)) is None:
        return None
    return tuple(
        Side(round, seats, tuple(cell and Cell(*cell) for cell in cells))
        for seats, cells in zip(sides_of(round), data, strict=True)
    )
