"""What a challenge pays in a round of two, in a form that suits many positions at once."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dudo._arrays import RoundArrays, round_arrays
from dudo.games._internal import Round

Reals = NDArray[np.floating[Any]]


class Showdowns(NamedTuple):
    """For one seat, as the product of two thin matrices for each bid."""

    holds: Reals
    """[bid, own hand, count]: 1 where the hand has that many dice that count for the bid."""
    pays: Reals
    """[bid, own count, other hand]: the payoff to whoever made the bid, 1 or -1."""
    own_prior: Reals
    other_prior: Reals
    own_pays: Reals | None = None
    """`pays` for the seat's own bids, where the stakes make them differ from the other's."""

    @classmethod
    def of(cls, round: Round, seat: int, dtype: type[np.floating[Any]] = np.float64) -> Self:
        return cls.at_stakes(round, seat, round_arrays(round), dtype)._replace(own_pays=None)

    @classmethod
    def at_stakes(
        cls,
        round: Round,
        seat: int,
        arrays: RoundArrays,
        dtype: type[np.floating[Any]] = np.float64,
    ) -> Self:
        counts = np.arange(round.dice[seat] + 1)
        seats = [(each, len(round.hands(each))) for each in (seat, 1 - seat)]
        own, other = (arrays.counts[each][arrays.face, :hands] for each, hands in seats)
        bids = np.arange(len(own))[:, None, None]
        holds = own[:, :, None] == counts
        pays = arrays.payoff[:, bids, counts[:, None] + other[:, None]]
        priors = (arrays.prior[each, :hands] for each, hands in seats)
        return cls._make(
            each.astype(dtype) for each in (holds, pays[1 - seat], *priors, pays[seat])
        )
