"""A review in the words that the terminal and the browser share."""

from collections.abc import Iterable, Iterator, Sequence

from dudo._advice.grade import Grade
from dudo._bounds import ROUGH_GAP, name_by_gap
from dudo._display import ROUGH, counted
from dudo._play.match_review import ReviewedRound, is_mistake
from dudo.games._internal import ME, Record, with_sides


def summary(rounds: Sequence[ReviewedRound]) -> str:
    """What was given up in all, in a few lines."""
    if not (grades := [grade for each in rounds for grade in each.grades]):
        return "You made no move."
    digits = int(all(grade.uncertainty < ROUGH for grade in grades))
    lines = [
        f"In {counted(len(grades), 'move')} over {counted(len(rounds), 'round')} you gave up "
        f"{100 * sum(each.given_up for each in rounds):.{digits}f} points in all.",
        _what_a_point_is(rounds),
        doubt_of(grades),
        "" if any(map(is_mistake, grades)) else "You made no mistake.",
    ]
    return "\n".join(filter(None, lines))


def doubt_of(grades: Iterable[Grade]) -> str:
    """It is empty unless they rest on a poor policy."""
    if (gap := max(grade.gap or 0 for grade in grades)) > ROUGH_GAP:
        return f"These grades rest on {name_by_gap(gap)}, so they may be wrong."
    return ""


def _what_a_point_is(rounds: Sequence[ReviewedRound]) -> str:
    played = {each.state.round for each in rounds if each.grades}
    prizes = {
        "match" if each.rules.margin_stakes else "round" for each in played if each.seats == 2
    }
    for_two = f"a 1% chance of winning a {' or '.join(sorted(prizes))}"
    if all(each.seats == 2 for each in played):
        return f"A point is {for_two}."
    at_table = "At a table, a point is as bad as a 1% chance of losing a die"
    chances = "The chances shown there are of winning the match."
    return (
        f"{at_table}. {chances}\nWith two left, it is {for_two}."
        if prizes
        else f"{at_table}. {chances}"
    )


def matches_read(record: Record) -> Iterator[str]:
    """For each match: its rounds, its players, its rules and the hands of `ME`."""
    number = 1
    for states, names in zip(record.matches, record.names, strict=True):
        first, last = states[0].table, number + len(states) - 1
        rounds = f"Round {number}" if last == number else f"Rounds {number} to {last}"
        game = with_sides(first.rules.name, first.sides)
        hands = " ".join("".join(map(str, state.hand(ME))) or "?" for state in states)
        yield f"{rounds}: {_players(names)}, {game}. Your hands: {hands}"
        number = last + 1


def _players(names: Sequence[str]) -> str:
    own, *others = names
    you, named = f"you ({own})" if own else "you", [name for name in others if name]
    if unnamed := len(others) - len(named):
        named.append(counted(unnamed, "other player"))
    return f"{you} against {', '.join(named)}"
