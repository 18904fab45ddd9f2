"""How well a fitted person's weights explain recorded moves. Unseen hands are summed over."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dudo._agents.fitted import choices
from dudo._arrays import Doubles
from dudo._hands import held, prior
from dudo.games._internal import Hand, Round


class Turns(NamedTuple):
    """One player's part in one round."""

    hand: Hand  # empty if it was not seen
    moves: list[tuple[int, int]]  # each is the last bid, and the action that followed it


class Evidence:
    """All the turns that were taken with one number of dice, in rounds of one kind.

    A *situation* is a last bid that was faced.
    """

    def __init__(self, round: Round, seat: int, turns: Sequence[Turns]) -> None:
        self.round, self.seat = round, seat
        moves = [(deal, *move) for deal, each in enumerate(turns) for move in each.moves]
        self.deal, last, self.action = np.array(moves).T
        self.last, self.situation = np.unique(last, return_inverse=True)
        faced = (choices(round, seat, bid) for bid in self.last.tolist())
        self.legal, self.face, self.features = map(np.array, zip(*faced, strict=True))

        counts = np.arange(round.dice[seat] + 1)
        self.holds = (held(round, seat)[:, None] == counts[:, None]).astype(float)
        """[face, count, hand]: 1 where the hand has that many dice that count."""
        self.on_face = (self.face[:, None] == np.arange(round.sides)[:, None]).astype(float)
        """[situation, face, action]"""
        self.dealt = np.tile(np.log(prior(round, seat)), (len(turns), 1))
        """[deal, hand]: the log of its chance, given what was seen of it."""
        for row, (hand, _) in zip(self.dealt, turns, strict=True):
            if hand:
                row[:] = -np.inf
                row[round.hand_number(hand)] = 0


class Explanation:
    """The evidence, as a person with these weights would have produced it."""

    def __init__(self, evidence: Evidence, weights: Doubles) -> None:
        self.evidence = seen = evidence
        scores = np.where(seen.legal[:, :, None], seen.features @ weights, -np.inf)
        scores -= scores.max(axis=(1, 2), keepdims=True)
        self._odds = np.exp(scores)  # [situation, action, count]
        self._totals = self._by_hand(self._odds)  # [situation, hand]

        self._faces = seen.face[seen.situation, seen.action]
        counts = held(seen.round, seen.seat)[self._faces]  # [move, hand]
        made = scores[seen.situation[:, None], seen.action[:, None], counts]
        logs = seen.dealt.copy()
        np.add.at(logs, seen.deal, made - np.log(self._totals)[seen.situation])
        most = logs.max(axis=1, keepdims=True)
        chances = np.exp(logs - most)
        self.log_likelihood = float(np.sum(most[:, 0] + np.log(chances.sum(axis=1))))
        self._hands = (chances / chances.sum(axis=1, keepdims=True))[seen.deal]  # [move, hand]
        self.visits = np.zeros_like(self._totals)
        """[situation, hand]: how often the person was there with that hand, in expectation."""
        np.add.at(self.visits, seen.situation, self._hands)

    def mean(self, values: ArrayLike) -> Doubles:
        """[situation, hand]: the mean of `values[situation, action, count]` over the next move."""
        means: Doubles = self._by_hand(self._odds * np.asarray(values)) / self._totals
        return means

    def gradient(self) -> Doubles:
        """Of the log likelihood: the features of the moves that were made, less those expected."""
        seen = self.evidence
        counts = np.tensordot(self._hands, seen.holds, (1, 2))[
            np.arange(len(seen.deal)), self._faces
        ]
        made = np.tensordot(counts, seen.features[seen.situation, seen.action])
        faced = np.tensordot(self.visits / self._totals, seen.holds, (1, 2))
        expected = self._odds * (seen.on_face.transpose(0, 2, 1) @ faced)
        gradient: Doubles = made - np.tensordot(expected, seen.features, 3)
        return gradient

    def _by_hand(self, values: Doubles) -> Doubles:
        """[situation, hand]: `values[situation, action, count]`, summed over the actions."""
        return np.tensordot(self.evidence.on_face @ values, self.evidence.holds)
