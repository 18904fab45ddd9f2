"""A re-solve that leans on one player's habits, at a limited risk.

It is a restricted Nash response (Johanson, Zinkevich and Bowling 2007), as `dudo.exploit` is: the
search faces both that player and a perfect one, who knows the advice and has a `FreeRange`.
"""

from dataclasses import replace

import numpy as np

from dudo._advice.against import PositionAgainst
from dudo._advice.first_move import FirstMove
from dudo._advice.fixed_agent import FixedAgent
from dudo._advice.free_range import FreeRange
from dudo._advice.resolved import EARLY, Resolved, drift, purified
from dudo._arrays import Doubles
from dudo._engine.search import READINESS
from dudo._engine.subgame import Subgame
from dudo._engine.tree import START, realisation_plan
from dudo._evaluation.budget import Budget
from dudo._evaluation.response_tree import ResponseTree
from dudo._evaluation.showdowns import Showdowns
from dudo.games._internal import DUDO

WEIGHT = 0.15  # of a round against the player, beside one against perfect play
SHARE = 0.6  # of a re-solve's work, since asking the player takes time too
MEMORY = 40e6  # bytes for the player's answers
NEGLIGIBLE = 1e-4  # the share of rounds below which a position is not worth a question
RARE = 3e-3  # an answer that is rarer than this is just challenged
LOOK_AHEAD = 600  # second moves that are tried after the raises below the floor


def resolve_against(
    position: PositionAgainst, free: Subgame, work: float, iterations: float, most_bytes: float
) -> Resolved:
    """`free` is the game against perfect play. Its floor holds for the first move too, since a
    short search cannot tell what a low bid gives away."""
    floor = free.abstraction.later_floors[0]
    if floor > position.last_bid:
        free = replace(free, abstraction=replace(free.abstraction, first_floor=floor))
    raises = [action for action in position.legal_actions if action >= floor]
    low = _low_raises(position, floor)
    search = _Leaning(FixedAgent(_unasked(position), free, WEIGHT, NEGLIGIBLE), raises)
    if position.bids:
        search.after_update = FreeRange(position, search.agent).after_update

    def chances_after(share: float) -> Doubles:
        search.search_until(SHARE * share * work, SHARE * share * iterations, most_bytes)
        payoffs = low | _best_payoffs(search.agent.asked)
        return position.as_chances(np.array([payoffs[a] for a in position.legal_actions]).T).T

    earlier, worth = chances_after(EARLY), chances_after(1)
    uncertainty = drift(earlier, worth)
    mix = np.zeros_like(worth)
    mix[-len(raises) :] = search.mix
    if position.bids:
        mix[0] = 1 - search.mix.sum(axis=0)
    # No move is dropped for winning less from the player: it may be there to limit the risk.
    shares, actions = purified(mix, worth, uncertainty, worse=np.inf), position.legal_actions
    choices, wins = (dict(zip(actions, rows, strict=True)) for rows in (shares, worth))
    return Resolved(choices, wins, position.belief(), uncertainty)


class _Leaning(FirstMove):
    def __init__(self, agent: FixedAgent, raises: list[int]) -> None:
        super().__init__(agent.game, raises)
        self.agent = agent
        agent.ask(np.zeros(len(raises), np.int64), np.array(raises), np.full(len(raises), RARE))
        self._plant()

    def _after_step(self) -> None:
        """Every first raise is shown with its chance, so the rare ones get questions too."""
        tree, average = self.estimate.tree, self.estimate.average.copy()
        first, end = tree.first_sequence[tree.first_child[START : START + 2]]
        average[first:end] += READINESS
        self.agent.review(tree, realisation_plan(tree, self.agent.game.dealt, average), True)
        self._plant()

    def _plant(self) -> None:
        search = self.search
        search.tree, search.learner = self.agent.plant(search.tree, search.learner)


def _unasked(position: PositionAgainst) -> ResponseTree:
    other = 1 - position.seat
    showdowns = Showdowns.at_stakes(position.round, other, position.arrays)
    showdowns = showdowns._replace(own_prior=position.belief())
    return ResponseTree(position.agent, other, Budget(), MEMORY, showdowns, position.bids)


def _low_raises(position: PositionAgainst, floor: int) -> dict[int, Doubles]:
    """Their payoffs, if the next move is a challenge or a face's lowest raise from the floor up."""
    tree = _unasked(position)
    bids = np.flatnonzero(tree.open[0, :floor])
    tree.ask(np.zeros_like(bids), bids, RARE)
    likeliest = 1 + np.argsort(-tree.share[1 : tree.decisions], kind="stable")
    onward = position.arrays.next_bid[np.maximum(tree.last[likeliest], floor - 1)].astype(np.int64)
    row, face = (each[:LOOK_AHEAD] for each in np.nonzero(onward))
    tree.ask(likeliest[row], onward[row, face], 1)
    return _best_payoffs(tree)


def _best_payoffs(tree: ResponseTree) -> dict[int, Doubles]:
    """By first move and hand: the payoff by the best play among what has been asked."""
    challenges = tree.challenges(slice(tree.decisions))
    payoffs, answers = {DUDO: challenges[0].copy()}, tree.back_up(challenges)
    first = 1 + np.flatnonzero(tree.decision[1 : tree.questions] == 0)
    return payoffs | {int(tree.bid[question]): answers[question] for question in first}
