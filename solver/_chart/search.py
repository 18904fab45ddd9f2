"""Finding a good card: gradient ascent on its probabilities, which are then rounded to a die.

The score is the card's chance against a best response plus a multiple of its chance against the
equilibrium, averaged over its seats. Each cell drops its rarest moves until two are left, whose
probabilities become sixths. Sweeps then change one cell at a time, where the exact score agrees.
"""

import math
from collections.abc import Callable
from statistics import fmean

import numpy as np

from dudo._agents.agent import Agent, StoredAgent
from dudo._arrays import Doubles
from dudo._chart.card import PIPS, Card, Cell, Side, chances_of
from dudo._chart.figures import figures_of
from dudo._chart.gradient import Gradient
from dudo._chart.layout import CHALLENGE, OPENING, layout_of, sides_of
from dudo._evaluation.last_bid import LastBidResponse, TooManyNodesError
from dudo._evaluation.showdowns import Reals
from dudo._policy.policy import Policy, profile_of

CLUTTER = 1e-3  # the score that each die roll, or change along a row, must be worth
STEPS = 80  # of gradient ascent, for each seat
SWEEPS = 2  # over the rounded cells
WIDTH = 30  # nodes for each bid in the estimated best response
MOST_NODES = 30_000  # in the exact one, so that the card's figures take a second or two

_FREE, _PAIRED = 0.5, 0.8  # shares of the steps, between which each cell is cut to two moves
_TRACE = 1e-3  # of every move in a sweep's gradient, which has no slope for a move never made
_FAINTEST = -6.0  # the lowest logit, so that a move can still come back


def find_card(
    policy: Policy, steps: int = STEPS, report: Callable[[float], object] = lambda share: None
) -> Card:
    """`report` is often told the share of the work that is done. An exception from it ends it."""
    sides, card = sides_of(profile_of(policy).round), list[Side]()
    for seats in sides:
        search = _CardSearch(policy, seats, lambda share: report((len(card) + share) / len(sides)))
        card.append(search.polish(search.ascend(steps)))
    return tuple(card)


class _CardSearch:
    """The search for one side of the card."""

    def __init__(
        self, policy: Policy, seats: tuple[int, ...], report: Callable[[float], object]
    ) -> None:
        round, self._report = profile_of(policy).round, report
        self._policy, self._round, self._seats = policy, round, seats
        self._stored = StoredAgent(profile_of(policy))
        self._layout = layout = layout_of(round, seats[0])
        # The more dice, the less the equilibrium punishes a mistake, beside a best response.
        self._weight = min(3, sum(round.dice) / 2)
        self._random = np.random.default_rng(0)
        self._choices = [
            [] if place.table == OPENING and 0 not in seats else choices
            for place, choices in zip(layout.places, layout.choices, strict=True)
        ]
        self._allowed = np.array([[m in each for each in self._choices] for m in layout.moves])

    def _slopes(self, seat: int, chances: Reals, opponent: Agent, rare: float) -> Doubles:
        """[move, place]: the gradient of the chance of winning against this opponent."""
        layout, (bids, hands) = self._layout, self._layout.place.shape
        slopes = Gradient(self._round, seat, chances, opponent, rare, self._random).slopes / 2
        by_move = slopes[np.arange(bids)[:, None], layout.actions, np.arange(hands)]
        places, size = layout.place.ravel(), len(layout.places) + 1
        return np.array([np.bincount(places, each.ravel(), size)[:-1] for each in by_move])

    def ascend(self, steps: int) -> Side:
        """Exponentiated gradient, with each cell's step scaled by its recent gradients."""
        allowed = self._allowed.copy()
        logits, scale = np.zeros(allowed.shape), np.zeros(len(self._choices))
        total = steps * len(self._seats)
        for step in range(total):
            self._report(step / total / 2)
            if step >= _FREE * total:  # one move at a time goes, so that the others can adapt
                most = 2 + int(4 * max(0, _PAIRED - step / total) / (_PAIRED - _FREE))
                ranks = np.argsort(np.argsort(-np.where(allowed, logits, -np.inf), 0, "stable"), 0)
                allowed &= ranks < most
            mix = _normalised(np.exp(logits) * allowed)
            seat = self._seats[step % len(self._seats)]
            chances = chances_of(self._layout, mix).astype(np.float32)
            response = LastBidResponse(self._round, seat, chances, WIDTH)
            slopes = self._slopes(seat, chances, response, 3e-3)
            slopes += self._weight * self._slopes(seat, chances, self._stored, 1e-3)
            gains = (slopes - (slopes * mix).sum(axis=0)) * allowed
            scale = 0.9 * scale + 0.1 * ((mix + 0.02) * gains**2).sum(axis=0)
            typical = np.sqrt(scale / (1 - 0.9 ** (step + 1))) + 1e-6
            logits += 0.4 * (1 - 0.9 * step / total) * np.clip(gains / typical, -3, 3)
            logits -= np.where(allowed, logits, _FAINTEST).max(axis=0)
            logits = logits.clip(_FAINTEST, 0)
        mix = _normalised(np.exp(logits) * allowed)
        return Side(self._round, self._seats, tuple(map(self._rounded, mix.T)))

    def _rounded(self, mix: Doubles, pure: bool = False) -> Cell | None:
        """The nearest cell to these probabilities of each move."""
        if not mix.any():
            return None
        first, second = sorted(np.argsort(-mix, kind="stable")[:2])
        pips = round(PIPS * mix[first] / (mix[first] + mix[second]))
        moves = self._layout.moves
        if pure or pips in (0, PIPS):
            return Cell(moves[int(mix.argmax())])
        return Cell(moves[first], pips, moves[second])

    def _estimated_guarantee(self, side: Side) -> float:
        chances = side.chances().astype(np.float32)
        responses = (LastBidResponse(self._round, s, chances, 2 * WIDTH) for s in self._seats)
        return fmean(response.guarantee for response in responses)

    def _score(self, side: Side) -> float:
        """The exact score less the clutter, or -inf if the guarantee takes too long to prove."""
        try:
            figures = figures_of((side,), self._policy, MOST_NODES)
        except TooManyNodesError:
            return -math.inf
        score = fmean(figures.guarantee) + self._weight * fmean(figures.against_equilibrium)
        return score - CLUTTER * _clutter(side)

    def polish(self, side: Side) -> Side:
        """Change one cell at a time, wherever that gains more score than it adds clutter."""
        rolls = [place for place, cell in enumerate(side.cells) if cell and cell.other]
        while (score := self._score(side)) == -math.inf and rolls:
            place = rolls.pop()
            side = side.with_cell(place, self._rounded(side.mix()[:, place], pure=True))
        for sweep in range(SWEEPS):
            side, score = self._sweep(side, score, sweep)
        return side

    def _sweep(self, side: Side, score: float, sweep: int) -> tuple[Side, float]:
        """An estimate picks a change for each cell, which the exact score must confirm."""
        mix = _normalised(side.mix() + _TRACE * self._allowed)
        chances = chances_of(self._layout, mix).astype(np.float32)
        equilibrium, response = np.zeros((2, *mix.shape))
        for seat in self._seats:
            opponent = LastBidResponse(self._round, seat, chances, 2 * WIDTH)
            response += self._slopes(seat, chances, opponent, 3e-4)
            equilibrium += self._weight * self._slopes(seat, chances, self._stored, 5e-5)

        def estimated(side: Side) -> float:
            """Up to a constant. The chance against the equilibrium is nearly linear in a cell."""
            gain = float(np.sum(equilibrium * side.mix())) / len(self._seats)
            return self._estimated_guarantee(side) + gain - CLUTTER * _clutter(side)

        estimate = estimated(side)
        for place, slopes in enumerate((equilibrium + response).T):
            self._report((1 + (sweep + place / len(side.cells)) / SWEEPS) / 2)
            trials = [
                side.with_cell(place, each) for each in self._alternatives(side, place, slopes)
            ]
            estimates = list(map(estimated, trials))
            if trials and max(estimates) > estimate + 1e-6:
                best = trials[int(np.argmax(estimates))]
                if (confirmed := self._score(best)) > score:
                    side, score, estimate = best, confirmed, max(estimates)
        return side, score

    def _alternatives(self, side: Side, place: int, slopes: Doubles) -> list[Cell]:
        """The cell like one beside it, with other odds, or mixed with its most promising move."""
        if (cell := side.cells[place]) is None:
            return []
        found = [side.cells[sum(pair) - place] for pair in _neighbours(side) if place in pair]
        moves, mix = self._layout.moves, side.mix()[:, place]
        others = [moves.index(move) for move in self._choices[place] if move != cell.move]
        if cell.other:
            found += [cell._replace(pips=p) for p in (cell.pips - 1, cell.pips + 1) if 0 < p < PIPS]
            found.append(self._rounded(mix, pure=True))
        elif others:
            promising = np.eye(len(mix))[max(others, key=slopes.__getitem__)]
            found += [self._rounded(mix + part * promising) for part in (0.2, 1)]
        return [
            each
            for each in dict.fromkeys(found)
            if each
            and each != cell
            and (CHALLENGE in self._choices[place] or CHALLENGE not in each)
        ]


def _normalised(weights: Doubles) -> Doubles:
    mix: Doubles = weights / np.maximum(weights.sum(axis=0), 1e-12)
    return mix


def _neighbours(side: Side) -> list[tuple[int, int]]:
    """The pairs of used cells that stand side by side in a row of replies."""
    return [
        (number - 1, number)
        for number, place in enumerate(side.layout.places)
        if place.column and side.cells[number - 1] and side.cells[number]
    ]


def _clutter(side: Side) -> int:
    changes = sum(side.cells[left] != side.cells[right] for left, right in _neighbours(side))
    return changes + sum(bool(cell and cell.other) for cell in side.cells)
