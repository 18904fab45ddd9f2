"""The search for a proof: a double oracle over sequences (Bošanský et al. 2014), solved exactly."""

from collections.abc import Callable, Iterable
from itertools import chain

from dudo._engine.strategy import Strategy
from dudo._exact.oracle import missing
from dudo._exact.plans import Plan, Response, Sequences
from dudo._exact.program import Basis, Program
from dudo._exact.proof import proved_value, write_proof
from dudo._exact.strategies import as_strategy, support
from dudo.games._internal import DudoError, Round

MOST_SEQUENCES = 50_000  # the simplex method would take hours over more
SAME = 1e-13  # values this close are taken to be one


class ProofSearch:
    """The restricted game starts from strategies that are nearly an equilibrium.

    From nothing it would fill with bids that only the poor plans along the way call for.
    """

    def __init__(
        self, round: Round, start: Iterable[Strategy], interrupted: Callable[[], bool]
    ) -> None:
        self.proof: bytes | None = None
        self.stopped: str | None = None  # "proved", "size" or "precision"
        self._round, self._interrupted = round, interrupted
        self._program, self._turn = Program(round, interrupted), 0
        self._best: dict[int, tuple[float, Plan]] = {}  # each seat's estimated guarantee and plan
        self._safe: dict[int, tuple[float, Basis]] = {}  # where no best response beat the value
        self._new, size = Sequences(), 0
        for bidding, hands in chain.from_iterable(map(support, start)):
            self._new[bidding], size = hands, size + int(hands.sum())
            if size > MOST_SEQUENCES:
                self.stopped = "size"
                break

    def step(self) -> None:
        """Solve the restricted game, and find what one seat lacks. If neither does, conclude."""
        self._program.add(self._new)
        if not (plans := self._program.solve()):
            self.stopped = None if self._interrupted() else "precision"
            return
        values = self._program.value, 1 - self._program.value
        for seat in self._turn, 1 - self._turn:
            if seat in self._safe and self._safe[seat][0] > values[seat] - SAME:
                continue  # a later plan of the same value would only open new holes to mend
            response = Response(self._round, seat, plans[seat])
            if seat not in self._best or response.lost / response.deals > self._best[seat][0]:
                self._best[seat] = response.lost / response.deals, plans[seat]
            self._new = missing(response, self._program.sequences[1 - seat], plans[1 - seat])
            if self._new:
                self._turn = 1 - seat
                self.stopped = "size" if self._program.size > MOST_SEQUENCES else None
                return
            self._safe[seat] = values[seat], self._program.basis()
        self.proof = self._exact_proof()
        self.stopped = "proved" if self.proof else "precision"

    def strategies(self) -> list[Strategy]:
        """The best that each seat has had so far, if any."""
        return [as_strategy(self._round, seat, plan) for seat, (_, plan) in self._best.items()]

    def _exact_proof(self) -> bytes | None:
        opener, responder = (self._program.exact_plan(s, self._safe[s][1]) for s in (0, 1))
        if not (opener and responder):
            return None
        try:
            proved_value(self._round, proof := write_proof(self._round, (opener, responder)))
        except DudoError:  # the basis was optimal only to within the floats' tolerance
            return None
        return proof
