"""The rule check in words. Every verdict is worked out from the results."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dudo._rulecheck.check import Results
from dudo._rulecheck.openings import MARGIN

LEGEND = (
    "true: how often the rule's raise is true in play. opens, best: the chance after the rule's "
    "opening and after the best one. follows, worst: a follower who challenges two above the "
    "average, against the equilibrium and against its worst enemy, as opener/responder. "
    "cap, edge: the share of play that ends in a challenge forced by the cap, or made by every "
    "hand where the stored tree ends. limits: each seat's floor and cap."
)


class Verdict(NamedTuple):
    question: str
    answer: str
    evidence: str
    caveat: str


class _Findings:
    def __init__(self, results: Results) -> None:
        self.results, self.rounds = results, results["rounds"]
        self.name = max(self.rounds, key=lambda name: int(name[0]) + int(name[-1]))
        self.largest = self.rounds[self.name]
        self.gap = self.largest["bounds"][1] - self.largest["bounds"][0]

    def drift(self, read: Callable[[Any], list[float]]) -> str:
        """How much some figures differ between two equilibria of the same round."""
        others = {n: row for n, row in self.results["second_opinions"].items() if n in self.rounds}
        if not others:
            return "No second equilibrium was compared."
        most = max(
            abs(first - second)
            for name, row in others.items()
            for first, second in zip(read(self.rounds[name]), read(row), strict=True)
        )
        return (
            f"A second equilibrium of {' and '.join(others)} moves this by up to {_points(most)}."
        )


def _points(difference: float) -> str:
    return f"{100 * difference:.1f} points"


def _share(holds: int, cases: int) -> str:
    return "Yes." if holds == cases else "No." if holds == 0 else "Not always."


def _before(found: _Findings) -> Verdict:
    wild, tame = found.results["odds"]["wild"], found.results["odds"]["not_wild"]
    cases, failures = wild["cases"] + tame["cases"], wild["failures"] + tame["failures"]
    worst = min(wild["worst"], tame["worst"], key=lambda case: case["true"])
    return Verdict(
        "Before any bidding, is the rounded-down average true more than half the time?",
        _share(cases - failures, cases),
        f"It fails in {failures} of {cases:,} cases (1 to 1,000 hidden dice, 0 to 5 held, with and "
        f"without wilds). The closest is {worst['true']:.1%}, with {worst['hidden']} hidden; up to "
        f"30 hidden it is {wild['worst_to_30']['true']:.1%}. Holding none of the face, it rounds "
        f"to zero, which is no bid, with up to {wild['no_bid_up_to']} hidden dice, or up to "
        f"{tame['no_bid_up_to']} without wilds.",
        "This needs no solver.",
    )


def _in_play(found: _Findings) -> Verdict:
    rows = {name: row["in_play"] for name, row in found.rounds.items() if row["in_play"]["worst"]}
    question = "In play, is it true where it is a legal raise?"
    if not rows:
        return Verdict(question, "It is hardly ever legal.", "", "")
    lowest = min(rows, key=lambda name: rows[name]["true"])
    name = min(rows, key=lambda name: rows[name]["worst"]["true"])
    worst, largest = rows[name]["worst"], found.largest["in_play"]
    overall = rows[lowest]["true"] > 0.5
    return Verdict(
        question,
        "Yes." if worst["true"] > 0.5 else "On the whole, but not always." if overall else "No.",
        f"In {found.name} the rule's bid on one's strongest face is legal on only "
        f"{largest['legal']:.0%} of turns, and is then true {largest['true'] or 0:.0%} of the "
        f"time; the lowest round is {lowest}, at {rows[lowest]['true']:.0%}. The worst case that "
        f"comes up once in 10,000 rounds: in {name}, holding {worst['hand']} after "
        f"{' '.join(worst['bids'])}, {worst['bid']} is true {worst['true']:.0%} of the time.",
        found.drift(lambda row: [row["in_play"]["true"] or 0, row["in_play"]["legal"]]),
    )


def _opening(found: _Findings) -> Verdict:
    rows = {name: row["opening"] for name, row in found.rounds.items()}
    wins = sum(row["rule"] > 0.5 for row in rows.values())
    could = sum(row["bounds"][0] > 0.5 for row in found.rounds.values())
    costliest = max(rows, key=lambda name: rows[name]["best"] - rows[name]["rule"])
    largest, worst = rows[found.name], rows[found.name]["worst"]
    return Verdict(
        "Does opening with it win more than half the time?",
        _share(wins, len(rows)),
        f"It does in {wins} of {len(rows)} rounds; perfect play provably does in {could}. In "
        f"{found.name} it wins {largest['rule']:.1%}, and the best opening {largest['best']:.1%}; "
        f"worst is {worst['bid']} on {worst['hand']}, at {worst['win']:.0%} against "
        f"{worst['best_win']:.0%}. It costs most in {costliest}: "
        f"{_points(rows[costliest]['best'] - rows[costliest]['rule'])}.",
        f"The best opening's figure is within the gap ({_points(found.gap)}) of the truth. The "
        "rule's is against a responder that is safe but does not try to punish, and that in "
        f"{found.name} does not tell its lowest openings apart ({largest['below_floor']:.0%} of "
        f"the rule's). {found.drift(lambda row: [row['opening']['rule']])}",
    )


def _follower(found: _Findings) -> Verdict:
    def both_seats(threshold: int, key: str) -> str:
        rows = found.largest["follower"]
        return " and ".join(f"{row[key]:.1%}" for row in rows if row["threshold"] == threshold)

    shortfalls = [
        (row["bounds"][0], 1 - row["bounds"][1])[each["seat"]] - each["against_equilibrium"]
        for row in found.rounds.values()
        for each in row["follower"]
    ]
    behind = sum(shortfall > 0 for shortfall in shortfalls)
    return Verdict(
        "Does following the advice throughout hold its own?",
        "No." if behind > len(shortfalls) / 2 else "Mostly.",
        f"In {found.name}, as opener and as responder, challenging two above the average wins "
        f"{both_seats(2, 'against_equilibrium')} against the equilibrium, and "
        f"{both_seats(2, 'against_worst_enemy')} against its worst enemy. Challenging one above "
        f"wins {both_seats(1, 'against_equilibrium')}, and {both_seats(1, 'against_worst_enemy')}. "
        f"Against the equilibrium it falls short of perfect play in {behind} of {len(shortfalls)} "
        f"cases of round, seat and threshold, by up to {_points(max(shortfalls))}.",
        "The equilibrium is only safe; the worst enemy shows what punishment is possible, and "
        "depends on no solve. Against the equilibrium: "
        + found.drift(
            lambda row: [each["against_equilibrium"] for each in row["follower"]]
        ).lower(),
    )


def _habits(found: _Findings) -> Verdict:
    habits, forced = found.largest["habits"], found.largest["forced"]
    rates = {row["distance"]: row["challenged"] for row in found.largest["challenges"]}
    by_distance = ", ".join(f"{rates[d]:.0%} at +{d}" for d in range(4) if d in rates)
    return Verdict(
        "Does the equilibrium bid the average?",
        "Mostly." if habits["at"] > 0.5 else "Mostly not.",
        f"In {found.name}, {habits['below']:.0%} of its bids are below the rounded-down average, "
        f"{habits['at']:.0%} at it and {habits['above']:.0%} above; {habits['bluffs']:.0%} are "
        f"bluffs, on a face of which it holds none. By a bid's distance from its own average, it "
        f"challenges {by_distance} (the last takes in all beyond).",
        f"These describe this strategy, not the game: its opener has {found.largest['limits'][0]}, "
        f"its responder {found.largest['limits'][1]}, and a floor keeps low bids rare. The cap "
        f"forces the challenge in {forced['cap']:.1%} of rounds and the tree's edge in "
        f"{forced['edge']:.1%}. {found.drift(lambda row: list(row['habits'].values()))}",
    )


def _side_advice(found: _Findings) -> Verdict:
    rows = {name: row["strongest"] for name, row in found.rounds.items()}
    lowest, largest = min(row["is_best"] for row in rows.values()), rows[found.name]
    switching = "; ".join(
        f"holding {row['held']}, {row['switches']:.0%} and {row['pays']:.0%}"
        for row in found.largest["wilds"]
        if row["faced"] > 0.01
    )
    return Verdict(
        "Is opening on one's strongest face best?",
        "As good as any, but not as a habit."
        if largest["is_best"] > 0.9 > largest["played"]
        else "Yes."
        if largest["is_best"] > 0.9
        else "Not always.",
        f"In {found.name}, some bid on it is within {_points(MARGIN)} of the best opening for "
        f"{largest['is_best']:.0%} of hands (at least {lowest:.0%} in every round), "
        f"but the equilibrium opens on it {largest['played']:.0%} of the time. "
        + (
            "How often the responder switches to the wild face at once, and how often that beats "
            f"every other move by that margin, by the wilds in hand: {switching}."
            if switching
            else ""
        ),
        "Bids that an equilibrium mixes are worth the same against it, so a tie is no licence to "
        "always make one. "
        + found.drift(
            lambda row: [row["strongest"]["played"], *(w["switches"] for w in row["wilds"])]
        ),
    )


def verdicts(results: Results) -> list[Verdict]:
    found = _Findings(results)
    return [
        check(found) for check in (_before, _in_play, _opening, _follower, _habits, _side_advice)
    ]


def table(results: Results) -> tuple[list[str], list[list[str]]]:
    """One row a round, in percent. `LEGEND` explains the columns."""

    def cells(*chances: float | None) -> str:
        return "/".join("–" if chance is None else f"{100 * chance:.1f}" for chance in chances)

    def row(name: str, found: Any) -> list[str]:
        follower = [each for each in found["follower"] if each["threshold"] == 2]
        limits = (
            text.replace("no floor", "–")
            .replace("no cap", "–")
            .replace("floor ", "")
            .replace(" cap ", "")
            for text in found["limits"]
        )
        return [
            name,
            *map(
                cells,
                (found["in_play"]["true"], found["opening"]["rule"], found["opening"]["best"]),
            ),
            cells(*(each["against_equilibrium"] for each in follower)),
            cells(*(each["against_worst_enemy"] for each in follower)),
            *map(cells, found["forced"].values()),
            "/".join(limits).replace(" ", ""),
        ]

    headers = ["round", "true", "opens", "best", "follows", "worst", "cap", "edge", "limits"]
    return headers, [row(name, found) for name, found in results["rounds"].items()]
