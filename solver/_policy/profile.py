"""The inside of a policy: a strategy profile, with actions as numbers rather than names."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dudo._arrays import Doubles, round_arrays
from dudo._bounds import Gains
from dudo._engine.strategy import Strategy
from dudo._policy.stakes import RoundWithStakes
from dudo.games._internal import DUDO, Call, DudoError


@dataclass(frozen=True, eq=False, repr=False)
class Profile(RoundWithStakes):
    """A strategy for each seat. Other packages get a policy's profile from `profile_of`."""

    strategies: tuple[Strategy, ...]
    openspiel_game: Any = None
    """The game that was given to `dudo.solve`, unless it was given a matchup."""
    proof: bytes | None = None
    """Of the round's exact value. It is unchecked until `Policy.value` is asked for."""

    def choices(self, bids: list[int], seat: int | None = None) -> dict[int, Doubles]:
        """For the seat in turn after `bids`: each action's probability, by hand.

        Any other `seat` must be one that is asked there for a calza out of turn.
        """
        in_turn = len(bids) % len(self.strategies)
        strategy = self.strategies[in_turn if seat is None else seat]
        choices = strategy.choices(strategy.find(bids))
        if strategy.seat != in_turn and DUDO in choices:
            choices[self.round.action(Call.PASS)] = choices.pop(DUDO)
        return choices

    @cached_property
    def gains(self) -> Gains:
        """Worked out afresh, by an exact best response for each seat."""
        from dudo._engine.table.certificate import values_and_gains

        if self.for_match:
            raise DudoError(f"values and gains are for a round by itself, not for {self.title}")
        return values_and_gains(self.strategies)

    def guarantee(self, seat: int) -> float:
        """The seat's chance of winning against an exact best response."""
        from dudo._engine.certificate import guarantee

        return guarantee(self.strategies[seat], self.stakes)

    def response_values(self, seat: int, bids: list[int], reach: Doubles) -> Doubles:
        """What each opposing hand makes by best play, once it has made the last of `bids`.

        It is summed over the seat's hands, with the weights `reach`.
        """
        from dudo._engine.certificate import best_response_values

        strategy, arrays = self.strategies[seat], round_arrays(self.round, self.stakes, seat)
        if (node := strategy.find(bids)) is None or not reach.any():
            return arrays.showdown(1 - seat, 1 - seat, bids[-1], reach)
        return best_response_values(strategy, arrays, node, len(bids), reach)
