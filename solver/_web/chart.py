"""The strategies that fit on a card."""

from functools import lru_cache

from dudo._chart import card, figures, sheet
from dudo._chart.search import find_card
from dudo._web.fields import Fields, NeedsWorkError
from dudo._web.jobs import Job, Report
from dudo._web.solving import policy_for
from dudo._web.views import View
from dudo.games._internal import Round

_found: dict[Round, card.Card] = {}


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
        "claim": sheet.claim(figures.figures_of(found, policy_for(found[0].round))),
    }


def search(fields: Fields) -> Job:
    round = fields.round()
    policy, words = policy_for(round), f"Searching for a card for {round.title}."

    def job(report: Report) -> View:
        _found[round] = find_card(policy, report=lambda share: report(words, share))
        return {}

    return job
