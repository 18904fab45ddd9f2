"""The built-in players of `dudo._agents`, at a table of any size. They never call calza.

With two players they are those very agents. `held` is [face]: the player's own dice that count as
the face. Each function puts moves and their chances into `scratch`, and returns their number.
"""

from math import exp, inf

from dudo._engine.jit import inlined, subroutine
from dudo._multiplayer.kernels.layout import DUDO, Layout, Numbers
from dudo._multiplayer.kernels.scratch import Scratch, offer
from dudo._tables import Doubles

TINY = 1e-9  # keeps float error from deciding a tie or a rounding


@inlined
def _average(layout: Layout, seat: int, held: Numbers, face: int) -> float:
    average: float = held[face] + (layout.total - layout.dice[seat]) * layout.chance[face]
    return average


@subroutine
def rule_choices(
    layout: Layout, threshold: float, seat: int, held: Numbers, last: int, scratch: Scratch
) -> int:
    """The follower of the average rule."""
    strongest, mildest, least = -1, DUDO, inf
    for face in range(len(held)):
        if face != layout.wild and (strongest < 0 or held[face] >= held[strongest]):
            strongest = face
        bid = layout.next_bid[last, face]
        if bid:
            excess = layout.quantity[bid] - _average(layout, seat, held, face)
            if excess < least - TINY or (excess < least + TINY and bid < mildest):
                mildest, least = bid, excess
    wanted = layout.number[strongest, int(_average(layout, seat, held, strongest) + TINY)]
    lowest = layout.next_bid[last, strongest]
    distance = layout.quantity[last] - int(_average(layout, seat, held, layout.face[last]) + TINY)
    if not last:
        move = max(wanted, lowest)
    elif distance >= threshold:
        move = DUDO
    else:
        move = wanted if 0 < lowest <= wanted else mildest
    return offer(scratch, 0, move, 1.0)


@subroutine
def person_choices(
    layout: Layout, habits: Doubles, seat: int, held: Numbers, last: int, scratch: Scratch
) -> int:
    """A `Person`. `habits` holds its fields, and then the constants of its model."""
    opens_below, bluffs, calls_at, doubt, taste, least_share = habits
    choices, ordinary, best = 0, 0, -inf
    for face in range(len(held)):  # the lowest bid on each face, with its merit for a chance
        bid = layout.next_bid[last, face]
        if bid and (last or face != layout.wild):
            merit = _average(layout, seat, held, face) - layout.quantity[bid]
            choices = offer(scratch, choices, bid, merit)
            ordinary += face != layout.wild
            best = max(best, merit) if held[face] else best

    moves, chances, total = scratch.moves, scratch.chances, 0.0
    for choice in range(choices):
        weight = exp((chances[choice] - best) / taste)
        chances[choice] = (
            weight if weight >= least_share and held[layout.face[moves[choice]]] else 0.0
        )
        total += chances[choice]
    if not total:  # it holds none of those faces
        choices, total, bluffs = choices if bluffs else 0, 1.0, 1.0
    for choice in range(choices):
        at_random = (layout.face[moves[choice]] != layout.wild) / ordinary if ordinary else 1.0
        chances[choice] = (1 - bluffs) * chances[choice] / total + bluffs * at_random

    if not last:  # the quantity is rounded up or down at random, in proportion
        wanted = min(max(best + 1 - opens_below, 1.0), layout.total)
        quantity = int(wanted + TINY)
        up = wanted - quantity if wanted - quantity > TINY else 0.0
        for choice in range(choices):
            bids = layout.number[layout.face[moves[choice]]]
            offer(scratch, choices + choice, bids[quantity + 1], chances[choice] * up)
            offer(scratch, choice, bids[quantity], chances[choice] * (1 - up))
        return 2 * choices if up else choices

    face = layout.face[last]
    excess = layout.quantity[last] - _average(layout, seat, held, face)
    challenge = min(max(0.5 + (excess - calls_at) / doubt, 0.0), 1.0)
    if not choices:
        challenge = 1.0
    elif layout.quantity[last] <= held[face]:
        challenge = 0.0
    elif layout.quantity[last] - held[face] > layout.total - layout.dice[seat]:
        challenge = 1.0 * (calls_at < inf)
    for choice in range(choices):
        chances[choice] *= 1 - challenge
    return offer(scratch, choices, DUDO, challenge)
