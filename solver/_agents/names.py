"""The built-in players, by name. A person's habits, or a fitted one's weights, are a name too."""

import math
import re
from dataclasses import asdict

from dudo._agents.fitted import HEAVIEST, TYPICAL, FittedPerson
from dudo._agents.model import ModelAgent
from dudo._agents.person import Person
from dudo._agents.rule import Follower
from dudo._policy.exploited import FITTED, title_of
from dudo.games._internal import DudoError, Round, quoted

AVERAGE_RULE = "average-rule"
RULE_THRESHOLD = 2
PEOPLE = {
    "casual": Person(),
    "honest": Person(bluffs=0),
    "bluffer": Person(opens_below=1.5, bluffs=0.5),
    "calls-early": Person(calls_at=0.5),
    "never-calls": Person(calls_at=math.inf),
}
NAMES = AVERAGE_RULE, *PEOPLE
HABITS = {habit.replace("_", "-"): habit for habit in asdict(Person())}


class BuiltIn(ModelAgent):
    """A player with a name, by which `built_in` gives the same player in any other round."""

    def __init__(self, name: str, round: Round) -> None:
        self.name = name = proper_name(name)
        model = Follower(RULE_THRESHOLD) if name == AVERAGE_RULE else person_named(name)
        super().__init__(round, model)

    def __repr__(self) -> str:
        return f"<Player: {self.title} in {self.round.title}>"

    @property
    def title(self) -> str:
        """The name, for people to read."""
        return title_of(self.name)


def built_in(name: str, round: Round) -> BuiltIn:
    """It answers `strategy(bids)` as a policy does."""
    return BuiltIn(name, round)


def built_in_name(agent: object) -> str | None:
    """The proper name of a built-in player, given as a name or as an agent. None for any other."""
    if isinstance(agent, BuiltIn):
        return agent.name
    return proper_name(agent) if isinstance(agent, str) else None


def person_named(name: str) -> Person | FittedPerson:
    """`name` is the `proper_name` of any built-in player but the average rule."""
    return PEOPLE.get(name) or _person(name)


def proper_name(name: str) -> str:
    """The one spelling of a built-in player's name. Raises if there is no such player."""
    if "=" in name:
        return name_of(_person(name))
    if _plain(name) not in NAMES:
        raise DudoError(
            f"no player is called {quoted(name)}: choose from {', '.join(NAMES)}, or give habits "
            f"such as {name_of(Person())}"
        )
    return _plain(name)


def name_of(person: Person | FittedPerson) -> str:
    if isinstance(person, FittedPerson):
        return FITTED + ":".join(f"{weight:.12g}" for weight in person.weights)
    return ",".join(f"{name}={getattr(person, habit):.12g}" for name, habit in HABITS.items())


def _plain(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())


def _fitted(text: str) -> FittedPerson:
    try:
        weights = tuple(map(float, text.split(":")))
    except ValueError:
        weights = ()
    if len(weights) != len(TYPICAL) or not all(abs(each) <= HEAVIEST for each in weights):
        raise DudoError(
            f"a fitted player's name has {len(TYPICAL)} numbers within {HEAVIEST:g} of 0, with "
            "colons between: copy all of it, or give the record again"
        )
    return FittedPerson(weights)


def _person(text: str) -> Person | FittedPerson:
    if text.strip().startswith(FITTED):
        return _fitted(text.strip().removeprefix(FITTED))
    habits: dict[str, float] = {}
    for part in re.split(r"[,;]", text.strip(" ,;")):
        name, _, number = part.partition("=")
        if (habit := HABITS.get(_plain(name))) is None:
            raise DudoError(f"no habit is called {quoted(name)}: choose from {', '.join(HABITS)}")
        if habit in habits:
            raise DudoError(f"{_plain(name)} is given twice")
        try:
            habits[habit] = float(number)
        except ValueError:
            raise DudoError(
                f"{_plain(name)} must be a number, not {quoted(number)}: put commas between habits"
            ) from None
    return Person(**habits)
