"""A way of playing that suits any round, and the agent that plays it in one."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

from dudo._agents.agent import LastBidAgent
from dudo._arrays import Doubles
from dudo.games._internal import Round


class Model(Hashable, Protocol):
    """It may tell two seats apart only by their dice."""

    def answer(self, round: Round, seat: int, last: int) -> Doubles:
        """As `LastBidAgent.answer`."""


class ModelAgent(LastBidAgent):
    def __init__(self, round: Round, model: Model) -> None:
        super().__init__(round)
        self.model = model

    def answer(self, seat: int, last: int) -> Doubles:
        dice = self.round.dice
        return _answer(self.model, self.round, dice.index(dice[seat]), last)


@lru_cache(maxsize=512)
def _answer(model: Model, round: Round, seat: int, last: int) -> Doubles:
    return model.answer(round, seat, last)
