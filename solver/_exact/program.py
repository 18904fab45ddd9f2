"""The sequence-form linear program of a restricted game (Koller, Megiddo and von Stengel, 1996).

Its columns are the opener's sequences and the responder's information sets, and its rows are the
responder's sequences and the opener's information sets. The solution is the opener's plan, and the
dual solution is the responder's. A challenge is a slack, so it needs no sequence: each bid pays the
difference between challenging it and challenging the bid before it. Plans count rolls rather than
chances, which makes every coefficient of the matrix 1 or -1.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dudo._arrays import Integers
from dudo._exact.plans import History, Plan, Sequences, rolls, truth
from dudo._exact.rational import solve_exactly
from dudo.games._internal import Round

TOLERANCE = 1e-9
NOISE = 1e-11  # in a float solution, less than this is 0
ABSENT = -1


_OPTIONS: dict[str, float] = {
    "primal_feasibility_tolerance": TOLERANCE,
    "dual_feasibility_tolerance": TOLERANCE,
    # New sequences of one seat leave the basis feasible on one side, so let HiGHS pick the other.
    "simplex_strategy": 0,
    "simplex_dual_edge_weight_strategy": 1,  # Devex: steepest edge is dear to set up at each start
}


class Basis(NamedTuple):
    columns: Integers  # those that may be above 0
    rows: Integers  # those that hold with equality


class Program:
    """It only grows, so each solve starts from the basis of the last."""

    def __init__(self, round: Round, interrupted: Callable[[], bool]) -> None:
        self.round = round
        self.sequences: tuple[dict[History, Integers], dict[History, Integers]] = {}, {}
        """[seat][bidding][hand]: its column or row, or ABSENT."""
        self.size = 0  # in sequences
        self._infosets: dict[History, Integers] = {}  # likewise, by decision
        self._raises: defaultdict[History, list[History]] = defaultdict(list)
        self._constants: tuple[list[int], list[int]] = [], []  # of each column, and of each row
        self._entries: list[Integers] = []  # [3, entry]: column, row and coefficient
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.silent()
        self._highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        for name, setting in _OPTIONS.items():
            self._highs.setOptionValue(name, setting)
        # Python sees Ctrl-C only when HiGHS calls back.
        self._highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(interrupted()))

    def add(self, sequences: Sequences) -> None:
        """Add those that are new. A hand must have, or get, its earlier bids of a bidding too."""
        for bidding in sorted(sequences, key=len):
            self._add(bidding, sequences[bidding])
        self._entries = [np.concatenate(self._entries, axis=1)]
        matrix, rows, columns = self._matrix(), self._highs.getNumRow(), self._highs.getNumCol()
        costs = np.array(self._constants[0][columns:], float)
        limits = np.array(self._constants[1][rows:], float)
        least = np.where(limits > 0, limits, -np.inf)  # the opener must bid
        beside, below = matrix[:rows, columns:].tocsc(), matrix[rows:]
        zeros, unbounded = np.zeros_like(costs), np.full_like(costs, np.inf)
        self._highs.addCols(len(costs), costs, zeros, unbounded, *_packed(beside))
        self._highs.addRows(len(limits), least, limits, *_packed(below))

    def solve(self) -> tuple[Plan, Plan] | None:
        """An equilibrium of the restricted game, in floats. None if interrupted, or HiGHS fails."""
        self._highs.run()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        found = self._highs.getSolution()
        primal, dual = (
            np.where(values > NOISE, values, 0)
            for values in map(np.array, (found.col_value, found.row_dual))
        )
        return self._plan(0, primal, 1), self._plan(1, dual, 1)

    @property
    def value(self) -> float:
        """The opener's chance in the restricted game, at the last solve."""
        return float(self._highs.getObjectiveValue() / self.round.sides ** sum(self.round.dice))

    def basis(self) -> Basis:
        """That of the last solve. It stands for the same plans however the program grows."""
        basis, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        rows = np.flatnonzero([status != basic for status in basis.row_status])
        return Basis(np.flatnonzero([status == basic for status in basis.col_status]), rows)

    def exact_plan(self, seat: int, basis: Basis) -> Plan | None:
        """The seat's plan at that basis, in whole numbers. Nothing here checks it."""
        square = self._matrix()[basis.rows][:, basis.columns]
        right = np.array(self._constants[1 - seat])[basis[1 - seat]]
        if not (solved := solve_exactly(square.T if seat else square, right)):
            return None
        solution = np.zeros(len(self._constants[seat]), object)
        solution[basis[seat]], scale = solved
        return self._plan(seat, solution, scale)

    def _plan(self, seat: int, solution: NDArray[Any], scale: int) -> Plan:
        padded = np.concatenate([solution, np.zeros(1, solution.dtype)])  # for ABSENT
        plan: Plan = {(): rolls(self.round, seat).astype(solution.dtype) * scale}
        for bidding, numbers in self.sequences[seat].items():
            if bidding[:-2] in plan and np.count_nonzero(reach := padded[numbers]):
                plan[bidding] = reach
        return plan

    def _matrix(self) -> Any:
        column, row, coefficient = self._entries[0]
        shape = len(self._constants[1]), len(self._constants[0])
        return sparse.csr_array((coefficient.astype(float), (row, column)), shape)

    def _add(self, bidding: History, hands: NDArray[np.bool_]) -> None:
        seat, decision = (len(bidding) - 1) % 2, bidding[:-1]
        own, other, sign = self.sequences[seat], self.sequences[1 - seat], 1 - 2 * seat
        if bidding not in own:
            own[bidding] = np.full(len(hands), ABSENT)
            self._raises[decision].append(bidding)
        new = np.flatnonzero(hands & (own[bidding] == ABSENT))
        true = truth(self.round, seat)[:, new]
        costs = np.zeros_like(new) if decision else true[bidding[-1]] @ rolls(self.round, 1)
        own[bidding][new] = numbers = self._number(seat, costs)
        self.size += len(new)

        # A hand's raises share out its reach: its rolls at first, and then its previous sequence.
        infosets = self._infosets.setdefault(decision, np.full(len(hands), ABSENT))
        fresh, first = new[infosets[new] == ABSENT], len(bidding) <= 2
        infosets[fresh] = self._number(1 - seat, sign * first * rolls(self.round, seat)[fresh])
        self._enter(seat, numbers, infosets[new], sign)
        if not first:
            self._enter(seat, own[bidding[:-2]][fresh], infosets[fresh], -sign)

        # Payoffs join a bid to the one that it raises, and to those that raise it.
        for neighbour in decision, *self._raises[bidding]:
            if neighbour in other:
                *_, before, last = max(bidding, neighbour, key=len)
                to_raiser, there = true[last] + true[before] - 1, other[neighbour] != ABSENT
                to_opener = (sign if neighbour == decision else -sign) * to_raiser[:, there]
                self._enter(seat, numbers[:, None], other[neighbour][there], -to_opener)

    def _number(self, axis: int, constants: Integers) -> Integers:
        """Make room for new columns (axis 0) or rows, and return their numbers."""
        first = len(self._constants[axis])
        self._constants[axis].extend(constants.tolist())
        return np.arange(first, first + len(constants))

    def _enter(self, seat: int, own: Integers, other: Integers, coefficient: Any) -> None:
        """`own` runs along the axis of the seat's sequences, and `other` along the other axis."""
        column, row = (own, other) if seat == 0 else (other, own)
        entries = np.array(np.broadcast_arrays(column, row, coefficient)).reshape(3, -1)
        self._entries.append(entries[:, entries[2] != 0])


def _packed(matrix: Any) -> tuple[int, Any, Any, Any]:
    return matrix.nnz, matrix.indptr, matrix.indices, matrix.data
