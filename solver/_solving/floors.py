"""The action abstraction: a floor under the bids, where it starts, and how it falls.

A floor is the lowest bid that a seat may make, so 1 is no floor. Both seats' games have the same
tree, which starts at the lowest opening that the opener's floor allows. In the responder's game
that opening stands for all lower ones too, and is always true. In the opener's it is what it says,
or else stands for a *safe opening*: the last bid of the quantity below.

Under `face-first` every face has its safe bids, so no floor could leave out just those. There a
floor leaves out whole faces instead. That costs little: a bid on a lower face mostly lets the other
player choose where the bidding on the highest face starts. The stored responder then bids over any
opening on a lower face, however reckless, so advice re-solves those.
"""

import math
from functools import lru_cache

import numpy as np

from dudo._arrays import Doubles, round_arrays
from dudo._engine.strategy import lowest_bid
from dudo._engine.subgame import Abstraction, Subgame
from dudo._stakes import Stakes
from dudo.games._internal import Round

SHORT_LADDER = 12
FLOORLESS = 24  # with up to this many bids, a re-solve or an exploit has no floor
FLOOR_GAP = 0.01  # otherwise theirs suits this gap. A higher floor misleads
START_RISK, RISK_PER_DECADE = 0.305, 0.102  # for a gap of 0.01, and for each factor of 10
LEAST_START_RISK = 0.17  # a lower floor is seldom needed, however narrow the gap
LEAST_RISK, MOST_RISK = 0.2, 0.5
STEP_SHARE, LEAP_SHARE = 0.6, 0.9  # see `affordable`
NEAR = 2  # this many bids lower, a floor that costs much less is worth its larger tree


def has_short_ladder(round: Round) -> bool:
    """With so few bids it is fastest to start from the whole tree, with no floor."""
    return len(round.ladder) <= SHORT_LADDER


def first_floor(round: Round, gap: float) -> int:
    """A floor that cannot fall, for a search that must come near `gap`."""
    if has_short_ladder(round):
        return 1
    if round.rules.face_first:
        return _faces(round)[-1]
    risk = min(max(0.85 * gap**0.25, LEAST_RISK), MOST_RISK)
    return _floor_at(round, _highest_place(round, risk))


def fixed_floor(round: Round, gap: float = FLOOR_GAP) -> int:
    """That of a re-solve or an exploit."""
    return first_floor(round, gap) if len(round.ladder) > FLOORLESS else 1


def start_floor(round: Round, gap: float) -> int:
    """The opener's first floor in a solve. A wider gap allows a riskier lowest opening.

    A floor that is too high costs little time, and one that is too low a great deal.
    """
    if has_short_ladder(round):
        return 1
    if round.rules.face_first:
        return max(1, _faces(round)[-1] - 1)
    decades = math.log10(max(gap, 1e-9) / 0.01)
    risk = START_RISK + RISK_PER_DECADE * decades
    floor = _floor_at(round, _highest_place(round, max(risk, LEAST_START_RISK)))
    shared = shared_floor(round, floor)
    steps = lowest_bid(round, 0, floor) - lowest_bid(round, 0, shared)
    return shared if steps <= NEAR else floor


def shared_floor(round: Round, floor: int) -> int:
    """The opener's floor, no higher than this, under which the responder's game is worth playing.

    The cost of a floor falls little over the lowest faces of a quantity. But it can vanish at the
    last bid of the quantity below, which leaves the responder no safe raise. With a safe opening,
    only the lowest face is no better than that. A wild bid is too risky to serve so.
    """
    place = _place_of(round, floor)
    end = _last_of_lower_quantity(round, place)
    faces = NEAR if safe_floor(round, floor) == floor else 1
    near = end >= max(0, place - faces) and not round.rules.face_first
    plain = round.bid(round.openings[end]).face != round.wild_face
    return _floor_at(round, end) if near and plain else floor


def lower_floor(round: Round, floor: int) -> int:
    """The next floor. One that is still too high soon shows it, so there are no long steps."""
    if round.rules.face_first:
        return max((first - 1 for first in _faces(round) if 1 < first <= floor), default=1)
    return shared_floor(round, _floor_at(round, _place_of(round, floor) - 1))


def safe_floor(round: Round, floor: int) -> int:
    """The opener's floor in the real game, which is lower if it has a safe opening.

    That is hardly worth challenging, but it gives the responder a free raise. It saves more than it
    costs if that raise has the floor's quantity, and none of these bids is wild.
    """
    place = _place_of(round, floor)
    end = _last_of_lower_quantity(round, place)
    if end < 0 or round.rules.face_first or floor == len(round.ladder):
        return floor
    safe, *others = round.ladder[round.openings[end] - 1 : floor + 1]
    plain = all(bid.face != round.wild_face for bid in (safe, *others))
    alike = len({bid.quantity for bid in others}) == 1
    return _floor_at(round, end) if plain and alike else floor


def skipped_after(round: Round, old: int, new: int) -> range:
    """The bids that the responder hardly needs, if the floor falls to give it a wild one.

    Each would double its tree.
    """
    lowest = seat_floors(round, new)[1]
    wild = lowest not in round.openings
    return range(lowest + 1, seat_floors(round, old)[1]) if wild else range(0)


def affordable(round: Round, floor: int) -> float:
    """The share of the gap that a floor may cost: more, if the next is much lower."""
    one_lower = _floor_at(round, _place_of(round, floor) - 1)
    return STEP_SHARE if lower_floor(round, floor) == one_lower else LEAP_SHARE


def _place_of(round: Round, floor: int) -> int:
    """That of the floor's lowest opening, in `round.openings`."""
    return round.openings.index(lowest_bid(round, 0, floor))


def _last_of_lower_quantity(round: Round, place: int) -> int:
    quantities = [round.bid(opening).quantity for opening in round.openings]
    return quantities.index(quantities[place]) - 1


def _highest_place(round: Round, risk: float) -> int:
    """That of the highest opening whose chance of being false is at most `risk`, but the last."""
    return int(np.count_nonzero(_risks(round)[:-1] <= risk)) - 1


def _floor_at(round: Round, place: int) -> int:
    """The floor that allows `round.openings[place]` and no lower opening."""
    return round.openings[place - 1] + 1 if place > 0 else 1


def _faces(round: Round) -> list[int]:
    """Under `face-first`: each face's first bid."""
    return [1, *(bid for bid in round.openings[1:] if round.bid(bid).quantity == 1)]


def _risks(round: Round) -> Doubles:
    """Each opening's chance of being false. It rises in even steps through a quantity's faces."""
    arrays, face = round_arrays(round), 2 if round.wild_face == 1 else 1
    own, other = map(np.bincount, arrays.counts[:, face - 1], arrays.prior)
    at_most = np.cumsum(np.convolve(own, other))
    tops = {bid.quantity: a for a, bid in enumerate(round.ladder, 1) if bid.face != round.wild_face}
    risks: Doubles = np.interp(round.openings, [0, *tops.values()], [0, *at_most[:-1]])
    return risks


def seat_floors(round: Round, floor: int) -> list[int]:
    """By seat, if the opener has this one."""
    return [floor, lowest_bid(round, 0, floor) + 1 if floor > 1 else 1]


@lru_cache(maxsize=16)
def seats_game(
    round: Round, stakes: Stakes, seat: int, floor: int, skipped: range = range(0)
) -> Subgame:
    """The round in which `seat` keeps to the floor, and its opponent may make any bid."""
    if seat:
        abstraction = Abstraction(seat_floors(round, floor)[1], merged=True, skipped=skipped)
    elif (safe := safe_floor(round, floor)) < floor:
        abstraction = Abstraction(floor, safe_opening=lowest_bid(round, 0, safe))
    else:
        abstraction = Abstraction(floor)
    return Subgame(round_arrays(round, stakes, seat), abstraction=abstraction)
