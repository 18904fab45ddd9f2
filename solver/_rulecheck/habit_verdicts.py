"""Does the equilibrium play as the rule says? The report's answers on its bids and challenges."""

from typing import Any

from dudo._display import floor_in_words, listed
from dudo._rulecheck.findings import Exhibit, Findings, Verdict
from dudo._rulecheck.habits import DISTANCES_BY_FACE
from dudo._rulecheck.words import MARGIN, points, share

COMMON = 0.01  # a breakdown leaves out cases that come up in a smaller share of rounds
_BIDS = {
    "below": "below the average",
    "at": "at the average",
    "above": "above the average",
    "bluffs": "bluffs",
}


def bidding(found: Findings) -> Verdict:
    habits, by_face = found.largest["habits"], found.largest["by_face"]
    opener, responder = map(floor_in_words, found.largest["floors"])
    return Verdict(
        "Does the equilibrium bid the average?",
        "Mostly." if habits["at"] > 0.5 else "Mostly not.",
        f"In {found.name}, {share(habits['at'])} of its bids are exactly the rounded-down average "
        f"for their face, as the bidder sees it. {share(habits['bluffs'])} are bluffs, on a face "
        "of which the bidder holds none.",
        "These figures describe the stored strategies, and another equilibrium may bid lower. "
        f"In {found.name} the opener {opener}; the responder {responder}. "
        + found.second_opinion(
            lambda row: {
                f"the share of bids on {found.faces[kind]} that are {words}": some["habits"][key]
                for kind, some in row["by_face"].items()
                for key, words in _BIDS.items()
            }
        ),
        Exhibit(
            f"Shares of both players' bids, when the equilibrium of {found.name} plays itself:",
            ["Bids on", "Share of all bids", *(words.capitalize() for words in _BIDS.values())],
            [
                [
                    found.faces[kind],
                    share(some["share"]),
                    *(share(some["habits"][k]) for k in _BIDS),
                ]
                for kind, some in by_face.items()
            ],
        ),
    )


def strongest_face(found: Findings) -> Verdict:
    face = found.largest["strongest"]
    if face["loss_from_floor"] >= MARGIN:
        answer = "No."
    else:
        answer = "Yes." if face["played"] > 0.9 else "It costs little, but do not make it a habit."
    return Verdict(
        "Is opening on your strongest face best?",
        answer,
        f"In {found.name} the equilibrium opens on its strongest face {share(face['played'])} of "
        f"the time, or {share(face['played_with_ties'])} if any face that ties for strongest is "
        f"counted.{_strongest_by_wilds(found)} Always opening on it would tell the opponent what "
        "you hold.",
        "The costs are against a responder who expects the equilibrium's mix, so a cost near zero "
        "does not make a habit safe. They leave out openings below that responder's floor, which "
        "it answers alike whatever their face. "
        + found.second_opinion(
            lambda row: {
                "how often it opens on its strongest face": row["strongest"]["played"],
                "how often it opens on its weakest face": row["strongest"]["weakest_played"],
            }
        ),
        Exhibit(
            f"Openings in {found.name}, averaged over hands. The cost compares the best bid on "
            "that face with the best of all openings:",
            ["The opener's face", "The equilibrium opens on it", "Cost of opening on it"],
            [
                ["strongest", share(face["played"]), points(face["loss_from_floor"])],
                ["weakest", share(face["weakest_played"]), points(face["weakest_loss_from_floor"])],
            ],
        ),
    )


def _strongest_by_wilds(found: Findings) -> str:
    rates = [
        f"{share(row['on_strongest'])} with {row['held']}"
        for row in found.largest["opening"]["by_wilds"]
        if row["dealt"] >= COMMON
    ]
    if not rates:
        return ""
    return f" By the number of {found.faces['wild']} in hand, the first figure is {listed(rates)}."


def when_to_challenge(found: Findings) -> str:
    """From where on the equilibrium mostly challenges, as one sentence about the largest round."""
    parts = (
        f"bids on {found.faces[kind]} "
        + ("at no fixed distance" if start is None else f"from {start} above the average")
        for kind, start in found.challenge_thresholds().items()
    )
    return f"In {found.name} the equilibrium mostly challenges {', and '.join(parts)}."


def challenging(found: Findings) -> Verdict:
    by_face = found.largest["by_face"]
    starts = set(found.challenge_thresholds().values())
    rates = {kind: found.challenge_rates(kind) for kind in by_face}
    false = {
        kind: {row["distance"]: row["false"] for row in some["challenges"]}
        for kind, some in by_face.items()
    }
    ends = {DISTANCES_BY_FACE[0]: " or less", DISTANCES_BY_FACE[-1]: " or more"}
    forced = found.largest["forced"]["edge"]
    return Verdict(
        "Is two above the average the point at which to challenge?",
        "It depends on the face." if len(starts) > 1 else "Yes." if starts == {2} else "No.",
        when_to_challenge(found) + _spread_by_hand(found) + across_rounds(found),
        "Rounding down drops a different fraction with each number of hidden dice, so one "
        "threshold need not suit every round. "
        f"In {found.name}, {share(forced, 1)} of rounds end where "
        "the stored strategy lists no further raise, so that every hand challenges. "
        + found.second_opinion(
            lambda row: {
                f"how often a bid on {found.faces[kind]} is challenged at {each['distance']} "
                "above the average": each["challenged"]
                for kind, some in row["by_face"].items()
                for each in some["challenges"]
                if each["faced"] >= COMMON and each["distance"] not in ends
            }
        ),
        Exhibit(
            f"Shares of the bids that either player faces, when the equilibrium of {found.name} "
            "plays itself. The average is rounded down, as the player who must answer sees it:",
            [
                "Above the average by",
                *(
                    f"On {found.faces[kind]}: {column}"
                    for kind in by_face
                    for column in ("challenged", "false")
                ),
            ],
            [
                [
                    f"{distance}{ends.get(distance, '')}",
                    *(share(of[kind].get(distance)) for kind in by_face for of in (rates, false)),
                ]
                for distance in DISTANCES_BY_FACE
            ],
        ),
    )


def across_rounds(found: Findings) -> str:
    """In which rounds two above the average is enough, as sentences that follow another."""
    if len(found.rounds) == 1:
        return ""
    parts = []
    for kind in found.largest["by_face"]:
        rates = {name: found.challenge_rates(kind, name).get(2) for name in found.rounds}
        short = [name for name, rate in rates.items() if rate is not None and rate <= 0.5]
        where = f"in every round but {listed(short)}" if short else "in every round"
        parts.append(f"on {found.faces[kind]} {where}")
    return (
        " The number of dice matters too. Where bids at 2 above come up, most are challenged: "
        f"{', and '.join(parts)}."
    )


def _spread_by_hand(found: Findings) -> str:
    """How far the rate at two above the average holds when it is split by the dice held."""
    spreads = []
    for kind, some in found.largest["by_face"].items():
        rates = [r["challenged"] for r in some["challenges_two_above"] if r["faced"] >= COMMON]
        if len(set(map(share, rates))) > 1:
            spreads.append(f"{share(min(rates))} to {share(max(rates))} on {found.faces[kind]}")
    if not spreads:
        return ""
    return (
        " Depending on how many of the face it holds, its rate of "
        f"challenging at 2 above runs from {listed(spreads, 'and from')}."
    )


def _common_switches(row: Any) -> list[dict[str, float]]:
    return [each for each in row["wilds"] if each["faced"] >= COMMON]


def switching_to_wilds(found: Findings) -> Verdict | None:
    """None where the rules have no bids on the wild face."""
    if not (rows := _common_switches(found.largest)):
        return None
    wilds, most = found.faces["wild"], max(rows, key=lambda row: row["pays"])
    pays = sum(row["faced"] * row["pays"] for row in found.largest["wilds"])
    pays /= sum(row["faced"] for row in found.largest["wilds"])
    return Verdict(
        f"Does it pay to answer the opening with a bid on {wilds}?",
        "Usually." if pays > 0.5 else "Sometimes." if pays >= 0.005 else "Hardly ever.",
        f"In {found.name}, a bid on {wilds} beats every other answer by a point or more in "
        f"{share(pays)} of rounds."
        + (f" It does so most often if you hold {most['held']} of them." if pays >= 0.005 else ""),
        "The equilibrium also switches where that is only as good as another answer, which hides "
        "what it holds. "
        + found.second_opinion(
            lambda row: {
                f"how often a responder who holds {each['held']} of them bids {wilds}": (
                    each["switches"]
                )
                for each in _common_switches(row)
            }
        ),
        Exhibit(
            f"The responder's first move in {found.name}, averaged over the equilibrium's "
            "openings and the responder's other dice. Rare hands are left out:",
            [
                f"{wilds.capitalize()} in hand",
                f"The equilibrium bids {wilds}",
                "That is better by a point or more",
            ],
            [[str(row["held"]), share(row["switches"]), share(row["pays"])] for row in rows],
        ),
    )
