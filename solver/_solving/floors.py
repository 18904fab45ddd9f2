"""The action abstraction: a floor under each seat's bids, where it starts, and how it falls.

A floor is the lowest bid that the seat may make, so 1 is no floor.

Under `face-first` every face has its safe bids, so no floor could leave out just those. There a
floor leaves out whole faces instead. That costs little: a bid on a lower face mostly lets the other
player choose where the bidding on the highest face starts.
"""

import numpy as np

from dudo._engine.subgame import Abstraction, Subgame
from dudo._tables import Doubles, Stakes, tables_of
from dudo.games._internal import Round

SHORT_LADDER = 12
LEAST_RISK, MOST_RISK = 0.2, 0.5


def has_short_ladder(round: Round) -> bool:
    """With so few bids it is fastest to start from the whole tree, with no floor."""
    return len(round.ladder) <= SHORT_LADDER


def first_floor(round: Round, gap: float) -> int:
    """Both floors start at the highest opening that is unlikely enough to be false.

    A wider gap allows a riskier floor. A narrow one starts no lower than `LEAST_RISK` allows, since
    a floor that is too high costs little time, and one that is too low a great deal. Under
    `face-first` they start at the highest face, whatever the gap.
    """
    if has_short_ladder(round):
        return 1
    if round.rules.face_first:
        return _floors(round)[-1]
    risk = min(max(0.85 * gap**0.25, LEAST_RISK), MOST_RISK)
    return 1 + [0, 0, *round.openings][np.count_nonzero(_risks(round) <= risk)]


def _floors(round: Round) -> list[int]:
    """The floors that are worth a try, lowest first."""
    if round.rules.face_first:
        return [1, *(bid for bid in round.openings[1:] if round.bid(bid).quantity == 1)]
    return [1, *(bid + 1 for bid in round.openings)]


def _risks(round: Round) -> Doubles:
    """Each opening's chance of being false. It rises in even steps through a quantity's faces."""
    tables, face = tables_of(round), 2 if round.wild_face == 1 else 1
    own, other = map(np.bincount, tables.counts[:, face - 1], tables.prior)
    at_most = np.cumsum(np.convolve(own, other))
    tops = {bid.quantity: a for a, bid in enumerate(round.ladder, 1) if bid.face != round.wild_face}
    risks: Doubles = np.interp(round.openings, [0, *tops.values()], [0, *at_most[:-1]])
    return risks


def next_floors(round: Round, opener: int, responder: int) -> tuple[int, int]:
    """The floors fall in turn, by one bid or one face, and the responder's last.

    At the same floor the responder's tree is the larger, since it also answers lower openings. So
    this order never builds a larger tree than the gap needs.
    """

    def lowered(floor: int) -> int:
        return max((lower for lower in _floors(round) if lower < floor), default=1)

    return (opener, lowered(responder)) if responder > opener else (lowered(opener), responder)


def seats_game(round: Round, stakes: Stakes, seat: int, floor: int) -> Subgame:
    """The round in which `seat` has a floor, and its opponent may make any bid."""
    return Subgame(tables_of(round, stakes, seat), abstraction=Abstraction(floor, merged=seat == 1))
