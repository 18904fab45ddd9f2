"""Reading a checkpoint of format 1 or 2 as one of format 3.

Those have a search for each seat, and the solve goes on from the one that starts at the lower
opening. The best strategies, bounds, history and counters stay.

The result is checked like any other checkpoint, so nothing here needs to trust the file.
"""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._engine.tree import START, STORED
from dudo._policy.archive import Reader
from dudo._policy.codec import Blocks, decode_floor, encode_floor
from dudo._solving.schedule import Schedule
from dudo.games._internal import DudoError, Round


def upgrade(reader: Reader, round: Round, kinds: dict[str, Any]) -> tuple[dict[str, Any], Blocks]:
    """The fields, and the search's arrays, which have those `kinds`.

    These formats have a search for each seat. The solve goes on from the one whose tree starts at
    the lower opening. In format 1 that is a seat's first stage: the looser, while a trial is on.
    """
    seats = reader.fields["seats"]
    searches = [
        seat["stages"][0] | {"pace": 0} if reader.version == 1 else seat["search"] for seat in seats
    ]
    # The responder's tree starts at the bid just under its floor, so its opener's floor is lower.
    floor, under = (decode_floor(round, search) for search in searches)
    floors = floor, max((bid + 1 for bid in round.openings if bid < under - 1), default=1)
    seat = min((0, 1), key=lambda seat: (floors[seat], -searches[seat]["iterations"]))
    if reader.version == 1:
        arrays = _from_cells(reader, seat)
    else:
        arrays = {name: reader.array(f"seat{seat}/search/{name}", kinds[name]) for name in kinds}

    age, iterations = searches[seat]["iterations"], max(each["iterations"] for each in seats)
    counters = {"earlier": iterations - age, "full": seats[seat]["full"]}
    return reader.fields | {
        "search": searches[seat] | encode_floor(floors[seat]) | counters,
        "schedule": asdict(Schedule()),
        "last_gain": [iterations, reader.fields["last_gain"][1]],
    }, arrays


def _from_cells(reader: Reader, seat: int) -> Blocks:
    """Format 1 has one list of cells: at each decision the raises, and then the challenges."""

    def read(name: str, kind: type = np.int64) -> NDArray[Any]:
        return reader.array(f"seat{seat}/stage0/{name}", kind)

    bid, hand, first, end = map(read, ("bid", "hand", "first_cell", "end_cell"))
    parent = np.append(0, _owners(read("first_child"), len(bid)))
    owner = np.searchsorted(end, np.arange(len(hand)), "right")
    is_raise = (owner < len(first)) & (np.arange(len(hand)) >= first[owner % len(first)])
    raises, challenges = np.flatnonzero(is_raise), np.flatnonzero(~is_raise)
    node = owner[raises]
    decision = _owners(read("first_choice"), len(hand))[challenges - end[START]]

    deals = end[START]
    infoset = 1 + _find(
        decision << 16 | hand[challenges], (parent[node] << 16 | hand[raises])[deals:]
    )
    previous = _find(node << 16 | hand[raises], parent[decision] << 16 | hand[challenges])
    columns = (
        bid,
        parent,
        node,
        hand[raises],
        np.pad(infoset, (len(node) - len(infoset), 0)),
        np.append(0, decision),
        np.append(0, previous),
    )
    regret, strategy, average = (
        read(name, np.float32) for name in ("regret", "strategy", "average")
    )
    challenges = np.append(0, challenges)
    return {
        name: column.astype(kind)
        for (name, kind), column in zip(STORED.items(), columns, strict=True)
    } | {
        "regret": regret[raises],
        "strategy": strategy[raises],
        "average": average[raises].astype(float),
        "challenge_regret": regret[challenges],
        "challenge_average": average[challenges].astype(float),
    }


def _owners(first: NDArray[np.int64], end: int) -> NDArray[np.intp]:
    """For each row from `first[0]` to `end`, the node whose range holds it."""
    return np.searchsorted(first, np.arange(first[0], end), "right") - 1


def _find(keys: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.intp]:
    order = np.argsort(keys)
    found = order[np.searchsorted(keys, wanted, sorter=order)]
    if not np.array_equal(keys[found], wanted):
        raise DudoError("it is damaged: a search is inconsistent")
    return found
