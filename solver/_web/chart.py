"""The strategies that fit on a card."""

from functools import lru_cache

from dudo._chart import card, figures, sheet
from dudo._chart.pocket import pocket_card
from dudo._chart.search import find_card
from dudo._match.quick import unsolved
from dudo._web.fields import Fields, NeedsWorkError
from dudo._web.jobs import Job, Report
from dudo._web.solving import policy_for
from dudo._web.views import View
from dudo.games._internal import Round

_found: dict[Round, card.Card] = {}


def pocket(fields: Fields) -> View:
    """Its rules need no policy, so it comes without its claim if the round has none."""
    round = fields.round()
    title, rules = pocket_card(round)
    claim = None if unsolved([round], for_match=False) else _pocket_claim(round)
    return {"title": title, "rules": rules, "claim": claim}


@lru_cache(maxsize=32)
def _pocket_claim(round: Round) -> str:
    return sheet.claim(figures.pocket_figures(policy_for(round)))


def full_card(fields: Fields) -> View:
    round = fields.round()
    policy_for(round)
    if (found := card.shipped(round) or _found.get(round)) is None:
        raise NeedsWorkError(
            f"a card for {round.title} has yet to be found. With many dice that can take a minute",
            "Find the card",
            "chart/search",
            round=str(round),
            rules=round.rules.name,
        )
    return _view_of(found)


@lru_cache(maxsize=32)
def _view_of(found: card.Card) -> View:
    title, panels, key = sheet.sheet_of(found)
    return {
        "title": title,
        "panels": [
            {"heading": heading, "grids": [grid._asdict() for grid in grids]}
            for heading, grids in panels
        ],
        "key": key,
        "example": sheet.worked_example(found),
        "claim": sheet.claim(figures.figures_of(found, policy_for(found[0].round))),
    }


def search(fields: Fields) -> Job:
    round = fields.round()
    policy, words = policy_for(round), f"Searching for a card for {round.title}."

    def job(report: Report) -> View:
        _found[round] = find_card(policy, report=lambda share: report(words, share))
        return {}

    return job
