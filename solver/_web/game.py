"""What every page is told first: the rules in force, and the choice of others."""

from dudo._web.fields import Fields
from dudo._web.guards import MOST_BODY_BYTES
from dudo._web.lesson import lesson
from dudo._web.trainer import KINDS
from dudo._web.views import View
from dudo.games._internal import (
    MAX_DICE,
    MAX_PLAYERS,
    OPTIONS,
    RULES,
    DudoError,
    Rules,
    parse_rules,
)

RULE_SETS = {
    "perudo": "Perudo: wild ones",
    "no-ace-bids": "Wild ones, never bid",
    "no-wilds": "Nothing wild",
    "openspiel": "Wild highest face",
    "bluff": "Bluff: lose the difference",
}
LABELS = {
    "open-ones": "The opener may bid on the wild face",
    "ones-lowest": "The wild face is bid like any other, and ranks lowest",
    "ones-before-double": "Two wilds rank just below four of any face",
    "face-first": "A higher face is a raise at any quantity",
    "last-die-no-wilds": "With two players, nothing is wild once either has one die",
    "no-calza": "No calza",
    "no-palifico": "No palifico round",
    "calza-in-turn": "Only the next player may call calza",
    "calza": "With calza",
    "palifico": "With a palifico round",
    "palifico-change-face": "In a palifico round, a player with one die may change the face",
}
OPPONENTS = {
    "average-rule": "Average rule: bids the odds",
    "casual": "Casual: bluffs a little",
    "honest": "Honest: never bluffs",
    "bluffer": "Bluffer: often bids at random",
    "calls-early": "Calls early: quick to doubt",
    "never-calls": "Never calls: always raises",
}


def game(fields: Fields) -> View:
    rules, chosen = fields.rules, fields.text("rules", "").split("+")
    # The boxes stay as they were ticked, though the rules' own name may be spelt otherwise.
    if chosen[0] not in RULES or not set(chosen[1:]) <= set(OPTIONS):
        chosen = rules.name.split("+")
    return {
        "rules": rules.name,
        "chosen": chosen,
        "sides": fields.sides,
        "dice": MAX_DICE,
        "players": MAX_PLAYERS,
        "palifico": rules.palifico,
        "rule_sets": RULE_SETS,
        "options": [view for option in OPTIONS if (view := _option(option, chosen))],
        "opponents": OPPONENTS,
        "kinds": {kind: words._asdict() for kind, words in KINDS.items()},
        "lesson": lesson(rules, fields.sides),
        "most_bytes": MOST_BODY_BYTES,
    }


def _composed(words: list[str]) -> Rules | None:
    try:
        return parse_rules("+".join(words))
    except DudoError:
        return None


def _option(option: str, chosen: list[str]) -> View | None:
    """Its box, with the reason if it is `barred`. It has none if it means nothing in this game."""
    box = {"name": option, "label": LABELS[option]}
    toggled = [word for word in chosen if word != option] if option in chosen else [*chosen, option]
    rules = _composed(toggled)
    if rules and (option in chosen or rules != _composed(chosen)):
        return box
    if option not in chosen and _composed([chosen[0], option]) in (None, RULES[chosen[0]]):
        return None
    if rules:
        return box | {"barred": "With the other boxes, it would change nothing."}
    rivals = (word for word in chosen[1:] if _composed([w for w in toggled if w != word]))
    rival = next(rivals, None)
    return box | {"barred": f"Untick “{LABELS[rival]}” first." if rival else "Untick others first."}
