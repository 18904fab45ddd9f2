"""Solving a table afresh from a position, for every seat that has a say before the next bid.

Payoffs are in stakes here: a seat gets about -1 for losing a die, and 0 if another does. Otherwise
the search would neglect a player whose whole chance in the match is small.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from dudo._advice.advice import WORSE
from dudo._advice.first_move import FirstMove
from dudo._advice.outlook import hidden_counts
from dudo._advice.resolved import EARLY, Resolved, drift, purified
from dudo._advice.table_position import TablePosition
from dudo._arrays import Doubles, Mask
from dudo._engine.table.arrays import CALZA, CHALLENGE, EXACT, arrays_of, payoffs_of
from dudo._engine.table.passes import evaluate
from dudo._engine.table.subgame import TableSubgame
from dudo._hands import held
from dudo._solving.table import highest_safe_bid, risk_of
from dudo.games._internal import DUDO, NO_BID, Call, Outcome

WORK = 40_000_000  # counted, not timed, so that the same question always gets the same answer
ITERATIONS = 1000  # a small position needs no more, and ends sooner
MOST_BYTES = 400e6  # at the usual effort
READING_EFFORT, READING_LOOSENESS = 0.1, 0.2  # for the re-solves that read a bid
HOPELESS = 1 - 1e-5  # a bid that is false more often than this is taken to be challenged


def resolve_table(position: TablePosition, effort: float) -> Resolved:
    """For the mover, whether in turn or asked for a calza."""
    in_turn = replace(position, bidding=position.bidding.in_turn)
    return _resolve_for_all(in_turn, effort)[position.bidding.mover]


@lru_cache(maxsize=64)
def _resolve_for_all(position: TablePosition, effort: float) -> dict[int, Resolved]:
    """By seat: the one in turn at `position`, and those who are asked for a calza before it."""
    solver, effort = TableSolver(position), effort * position.share
    earlier = solver.worth_after(EARLY * effort)
    worth = solver.worth_after(effort)
    return solver.results(worth, drift(earlier, worth))


@lru_cache(maxsize=64)
def beliefs_at(position: TablePosition) -> list[Doubles]:
    """`position.beliefs`, but that a raise on a forced face is read by a re-solve before it.

    Such a raise says far more than the formula allows, and these re-solves are quick.
    """
    bidding = position.bidding
    if position.opponent or not (bidding.bids and position.round.palifico):
        return position.beliefs
    before = replace(position.before, share=1)
    if not position.face_was_forced:
        return position.read(beliefs_at(before))
    chances = resolve_table(before, READING_EFFORT).choices[bidding.actions[-1]]
    return position.read(beliefs_at(before), chances, READING_LOOSENESS)


class TableSolver:
    """Player 0 is the seat in turn. Its figures are [action, hand], by `actions`."""

    def __init__(self, position: TablePosition) -> None:
        round, bidding = position.round, position.bidding
        self.position, self.seats = position, np.roll(range(round.seats), -bidding.mover).tolist()
        self.beliefs = beliefs_at(position)
        self.last = round.action(bidding.last_bid) if bidding.last_bid else NO_BID
        self.actions = [*map(round.action, bidding.legal_moves)]
        self.payoff = payoffs_of(round, self._in_stakes, bidding.mover)
        self.losing = payoffs_of(round, self._losing, bidding.mover)

        raises = round.raises(bidding.last_bid, bidding.mover)
        merged = highest_safe_bid(round, raises)
        self.merged = merged if merged and round.bid(merged) != raises[0] else 0
        # Under `palifico-change-face`, a later player may have raises that this one lacks.
        higher = range(max(self.last + 1, self.merged), len(round.ladder) + 1)
        hopeful = [bid for bid in higher if risk_of(round, round.bid(bid)) < HOPELESS]
        self.bids = sorted({NO_BID, self.last, *hopeful})
        self.searched = [bid for bid in hopeful if bid in self.actions]
        self.searched += [round.action(Call.CALZA)] if Call.CALZA in bidding.legal_moves else []
        moves = np.searchsorted(self.bids, self.searched).tolist()
        self.first_move = FirstMove(self.game(self.payoff), moves)

    def _in_stakes(self, outcome: Outcome) -> Doubles:
        position = self.position
        return (position.worth(outcome) - position.if_spared) / position.stakes

    def _losing(self, outcome: Outcome) -> list[float]:
        return [seat == outcome.player and outcome.change < 0 for seat in range(len(self.seats))]

    def game(self, payoff: Doubles) -> TableSubgame:
        ranges = np.concatenate([self.beliefs[seat] for seat in self.seats])
        arrays = arrays_of(self.position.round, self.seats[0]).keeping(self.bids)
        last, merged = self.bids.index(self.last), self.bids.index(self.merged)
        return TableSubgame(arrays._replace(prior=ranges, payoff=payoff), last, merged)

    def worth_after(self, effort: float) -> Doubles:
        """Search on to that effort, and give the payoff of each action."""
        self.first_move.search_until(effort * WORK, effort * ITERATIONS, MOST_BYTES * effort**0.5)
        worth, challenged = self._figures(self.payoff, self.first_move.later)
        return np.where(self._merging, np.minimum(worth, challenged), worth)

    @property
    def _merging(self) -> Mask:
        """[action, 1]: whether it is one of the merged raises, which the search takes for true."""
        return np.array([[DUDO < action <= self.merged] for action in self.actions])

    def _figures(self, payoff: Doubles, advantage: Doubles) -> tuple[Doubles, Doubles]:
        """What each action pays, by the `advantage` of those searched, and if it ends the round."""
        bidder, ended = len(self.seats) - 1, []
        challenging = self._ending(payoff, 0, bidder, self.last, CHALLENGE)
        for action in self.actions:
            if action > len(self.position.round.ladder):
                ended.append(self._ending(payoff, 0, bidder, self.last, CALZA))
            elif action == DUDO:
                ended.append(challenging)
            else:
                ended.append(self._ending(payoff, 0, 0, action, CHALLENGE))
        searched = dict(zip(self.searched, challenging + advantage, strict=True))
        by_search = [
            searched.get(DUDO if action == DUDO else max(action, self.merged), if_ended)
            for action, if_ended in zip(self.actions, ended, strict=True)
        ]
        return np.array(by_search), np.array(ended)

    def _ending(self, payoff: Doubles, player: int, bidder: int, bid: int, ending: int) -> Doubles:
        """[hand]: what the player is paid if the round ends so, by the ranges alone."""
        round, beliefs, own = self.position.round, self.beliefs, self.seats[player]
        quantity, face = round.bid(bid) if bid != NO_BID else (-1, 1)
        row = payoff[player, bidder, ending, EXACT - quantity :]
        by_count = np.correlate(row, hidden_counts(round, beliefs, own, face))
        by_hand: Doubles = by_count[held(round, own)[face - 1]]
        return by_hand

    def results(self, worth: Doubles, uncertainty: float) -> dict[int, Resolved]:
        estimate, round = self.first_move.estimate, self.position.round
        games = self.game(self.payoff), self.game(self.losing)
        paid, lost = (evaluate(game, estimate) for game in games)
        advantage = lost[estimate.locked.sequence].reshape(self.first_move.later.shape)
        lose, if_challenged = self._figures(self.losing, advantage)
        challenged = worth < self._figures(self.payoff, self.first_move.later)[0]
        lose = np.where(challenged, if_challenged, lose)
        mix = self._mix(challenged)
        results = {self.seats[0]: self._resolved(0, self.actions, mix, worth, lose, uncertainty)}

        bidder, first_hand = round.seats - 1, games[0].arrays.first_hand
        for k in range(1, 1 + round.asked if self.last != NO_BID else 0):
            actions = [round.action(Call.CALZA), round.action(Call.PASS)]
            worth, lose = (
                np.array(
                    [
                        self._ending(payoff, k, bidder, self.last, CALZA + k),
                        passing[first_hand[k] : first_hand[k + 1]],
                    ]
                )
                for payoff, passing in ((self.payoff, paid), (self.losing, lost))
            )
            unplayed = np.zeros_like(worth)  # so that each hand takes the better
            results[self.seats[k]] = self._resolved(k, actions, unplayed, worth, lose, uncertainty)
        return results

    def _mix(self, challenged: Mask) -> Doubles:
        """A hand makes the highest of the merged raises that it need not fear being challenged."""
        played = dict(zip(self.searched, self.first_move.mix, strict=True))
        played[DUDO] = 1 - self.first_move.mix.sum(axis=0)
        mix = np.array([played.get(action, 0 * played[DUDO]) for action in self.actions])
        if self.merged:
            safe = self._merging & ~challenged
            highest = safe & (np.cumsum(safe, axis=0) == safe.sum(axis=0))
            mix = np.where(self._merging, highest * played[self.merged], mix)
        return mix

    def _resolved(
        self,
        player: int,
        actions: list[int],
        mix: Doubles,
        worth: Doubles,
        lose: Doubles,
        uncertainty: float,
    ) -> Resolved:
        position, seat = self.position, self.seats[player]
        stake = position.stakes[seat]
        wins = np.clip(position.if_spared[seat] + stake * worth, 0, 1)
        mix = purified(mix, wins, uncertainty, WORSE * np.minimum(stake, wins.max(axis=0)))
        by_action = (dict(zip(actions, rows, strict=True)) for rows in (mix, wins, lose.clip(0, 1)))
        choices, chances, loses = by_action
        return Resolved(choices, chances, self.beliefs[seat], float(stake * uncertainty), loses)
