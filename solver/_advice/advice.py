"""Advice for one hand, at a table of two to six. It needs no numba."""

from dataclasses import InitVar, dataclass, field
from typing import ClassVar, Literal

from dudo._advice.grade import Grade, Source, verdict_of
from dudo._advice.option import Option
from dudo._advice.outlook import Outlook
from dudo._advice.reasons import Reasons
from dudo._bounds import ROUGH_GAP, name_by_gap
from dudo._display import html_table, percent, points
from dudo._policy.exploited import title_of
from dudo.games._internal import Call, parse_move

WORSE = 0.02  # an action this far below a hand's best is not advised
TRACE = 0.01  # a stored mix may keep a bad move this rarely, which is no advice to make it
ALTERNATIVES = 3  # actions shown beside those that are played


@dataclass(frozen=True)
class Advice:
    """What to do with one hand after one bidding, and why. `dataclasses.asdict` gives its JSON."""

    outlook: InitVar[Outlook]
    actions: tuple[Option, ...]
    """Every legal action: the likeliest first, and then the most promising."""
    source: Source
    uncertainty: float = 0.0
    """About how far the chances of winning may be off. It is 0 where they are exact."""
    against: str | None = None
    """The player that the chances are against, if they are not against a perfect opponent."""
    gap: float | None = None
    """That of the stored equilibrium which the advice rests on, if it rests on one."""
    exploiting: bool = False
    """Whether it leans on one player's habits, and so is no equilibrium."""
    prize: Literal["round", "match"] = "round"
    """What the chances are of winning."""
    stake: float = 1.0
    """How much of that chance it costs to lose this round."""
    last_bid_true: float | None = field(init=False)
    last_bid_exact: float | None = field(init=False)
    """These two are the last bid's chances, given this hand and the bidding."""
    reason: str = field(init=False)
    """Why this is the advice, in one to three plain sentences."""
    basis: str = field(init=False)
    """What the figures rest on, and what is proved of them."""
    _reasons: ClassVar[Reasons]  # each advice has its own, but a field would be part of the JSON

    def __post_init__(self, outlook: Outlook) -> None:
        ranked = tuple(sorted(self.actions, key=lambda option: (-option.probability, -option.win)))
        least = max(option.win for option in ranked) - WORSE * self.stake
        mix = tuple(
            option
            for option in ranked
            if option.probability >= TRACE or (option.probability and option.win >= least)
        )
        reasons = Reasons(outlook, ranked, mix, self.uncertainty, self.prize, self.stake)
        last = outlook.bidding.last_bid
        vars(self).update(  # the class is frozen
            actions=ranked,
            last_bid_true=outlook.true(last) if last else None,
            last_bid_exact=outlook.exact(last) if last else None,
            reason=reasons.for_advice(),
            basis=self._basis(),
            _reasons=reasons,
        )

    def grade(self, move: str) -> Grade:
        """The grade of making this legal move here, with the same figures as the advice."""
        bidding, mix = self._reasons.outlook.bidding, self._reasons.mix
        action = str(parse_move(bidding, move))
        made = next(option for option in self.actions if option.action == action)
        best = made if made in mix else mix[0]
        given_up = max(0.0, best.win - made.win)
        verdict = "best" if made is best else verdict_of(given_up, self.uncertainty, self.stake)
        return Grade(
            after=tuple(map(str, bidding.bids)),
            action=action,
            win=made.win,
            best=best.action,
            best_win=best.win,
            given_up=given_up,
            source=self.source,
            uncertainty=self.uncertainty,
            verdict=verdict,
            reason=self._reasons.for_grade(made, verdict),
            mix=mix,
            gap=self.gap,
            stake=self.stake,
        )

    def _basis(self) -> str:
        sentences = []
        if self.source == "certified":
            sentences.append(f"Certified: these moves are part of {self._strategy()}.")
            if self.uncertainty:
                sentences.append(f"The chances are estimated{self._precision()}.")
        else:
            sentences.append(f"Estimated{self._precision()}: nothing here is proved.")
        if self.against and self.exploiting:
            name = title_of(self.against)
            then = "follow the advice" if self.source == "certified" else "play on their habits"
            sentences.append(f"The chances are against {name}, if you then {then}.")
            sentences.append("The advice holds back a little, in case they play better than that.")
            if self.source != "certified":
                sentences.append("A player who only pretends to have those habits can beat it.")
        elif self.against:
            name = title_of(self.against)
            sentences.append(f"It reads the bids as those of {name}, and expects good play next.")
        elif self.exploiting:
            sentences.append("The chances are not against that player, but against perfect play.")
        if self._is_rough() and self.source != "certified":
            sentences.append(f"It reads the bids by {self._strategy()}.")
        return " ".join(sentences)

    def _is_rough(self) -> bool:
        return self.gap is not None and self.gap > ROUGH_GAP

    def _strategy(self) -> str:
        if self.gap is None:
            return "a strategy made to beat one player, at a proved risk"
        if self._is_rough():
            return f"{name_by_gap(self.gap)}, which a good player may beat"
        return "a strategy that is proved to be all but unbeatable"

    def _precision(self) -> str:
        return f", to about {points(self.uncertainty, self.stake)}" if self.uncertainty else ""

    def _repr_html_(self) -> str:
        """For notebooks."""
        return html_table(f"{self.reason} {self.basis}", *table_of(self))


def table_of(advice: Advice, every: bool = False) -> tuple[list[str], list[list[str]]]:
    """Headers and rows for `every` action, or for those played, the next best and the calls."""
    played, calls = sum(option.probability > 0 for option in advice.actions), set(map(str, Call))
    at_table = advice.actions[0].lose is not None
    rough = advice.uncertainty / (advice.stake or 1)
    headers = ["action", "play it", "wins the match" if advice.prize == "match" else "wins"]
    rows = [
        [
            option.action,
            percent(option.probability, rough),
            percent(option.win, advice.uncertainty, advice.stake),
            *([percent(option.lose, rough)] if at_table else []),
        ]
        for rank, option in enumerate(advice.actions)
        if every or rank < played + ALTERNATIVES or option.action in calls
    ]
    return [*headers, "costs a die"] if at_table else headers, rows
