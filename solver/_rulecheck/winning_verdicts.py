"""Does the average win? The report's answers, for the opening alone and for a whole round."""

from statistics import fmean
from typing import Any

from dudo._agents.rule import THRESHOLDS
from dudo._display import SEATS
from dudo._rulecheck.findings import Exhibit, Findings, Verdict
from dudo._rulecheck.words import MARGIN, points, share


def opening_with_it(found: Findings) -> Verdict:
    """Judged against the best opening, since winning at all mostly depends on who has more dice."""
    rows = {name: row["opening"] for name, row in found.rounds.items()}
    costs = {name: row["best"] - row["rule"] for name, row in rows.items()}
    costliest, largest = max(costs, key=costs.__getitem__), rows[found.name]
    cheap, worst = sum(cost < MARGIN for cost in costs.values()), largest["worst"]
    evidence = (
        f"Compared with each hand's best opening, it gives up {points(costs[found.name])} in "
        f"{found.name}."
    )
    if len(costs) > 1:
        evidence += (
            f" The average over the rounds checked is {points(fmean(costs.values()))}. It costs "
            f"less than one point in {cheap} of {len(costs)}, and most in {costliest}: "
            f"{points(costs[costliest])}."
        )
    if worst["best_win"] - worst["win"] >= MARGIN:
        evidence += (
            f" The hand that it serves worst in {found.name} is {worst['hand']}, which wins "
            f"{share(worst['win'])} of the time with the rule's {worst['bid']} and "
            f"{share(worst['best_win'])} with its best opening."
        )
    caveat = (
        "The rule's opening may be flattered: the equilibrium responder is safe against every "
        "opening, but does not try to punish a predictable one."
    )
    if largest["below_floor"] >= 0.005:
        caveat += (
            f" In {found.name} it also answers all openings below its floor alike, and "
            f"{share(largest['below_floor'])} of the rule's openings are that low."
        )
    second = found.second_opinion(
        lambda row: {"how often the rule's opening wins": row["opening"]["rule"]}
    )
    return Verdict(
        "Is it as good an opening as any?",
        "Yes." if cheap == len(costs) else "In some rounds." if cheap else "No.",
        evidence,
        f"{caveat} {second}",
        Exhibit(
            "The opener's chance of winning the round against the equilibrium, with best play "
            "after the opening, averaged over hands:",
            ["Round", "With the rule's opening", "With the best opening", "The rule gives up"],
            [
                [name, share(rows[name]["rule"], 1), share(rows[name]["best"], 1), points(cost)]
                for name, cost in costs.items()
                if name in found.sample or name == costliest
            ],
        ),
    )


def follower_wins(row: Any, threshold: int, opponent: str) -> list[float]:
    """The follower's chance in one round, for each seat."""
    key = {"equilibrium": "against_equilibrium", "best response": "against_worst_enemy"}[opponent]
    return [each[key] for each in row["follower"] if each["threshold"] == threshold]


def following_it(found: Findings) -> Verdict:
    # What perfect play is certain to win in that seat, less what the follower wins.
    shortfalls = {
        (name, each["seat"], each["threshold"]): (
            (row["bounds"][0], 1 - row["bounds"][1])[each["seat"]] - each["against_equilibrium"]
        )
        for name, row in found.rounds.items()
        for each in row["follower"]
    }
    behind = sum(shortfall > 0 for shortfall in shortfalls.values())
    name, seat, threshold = worst = max(shortfalls, key=shortfalls.__getitem__)
    largest = (
        f" The largest shortfall is {points(shortfalls[worst])}, as the {SEATS[seat]} of {name} "
        f"who challenges {threshold} above the average."
    )
    most = max(each["against_worst_enemy"] for r in found.rounds.values() for each in r["follower"])
    return Verdict(
        "Does a player who always follows the rule hold their own?",
        "No." if behind > len(shortfalls) / 2 else "Mostly." if behind else "Yes.",
        "Call that player the follower. The check covers each round, in both seats, with a "
        "challenge at 1 and at 2 above the average. Against the equilibrium, the follower wins "
        f"less than perfect play would in {behind} of these {len(shortfalls)} cases."
        f"{largest if behind else ''} A best response "
        "knows the rule, and so reads the follower's dice from their bids. Against that opponent "
        f"the follower wins at most {share(most)} of rounds, in any of these cases.",
        "The figures against a best response are exact, and depend on no solve. "
        + found.second_opinion(
            lambda row: {
                f"the {SEATS[each['seat']]}'s chance against the equilibrium, when "
                f"challenging {each['threshold']} above the average": each["against_equilibrium"]
                for each in row["follower"]
            }
        ),
        Exhibit(
            f"The follower's chance of winning a round of {found.name}, over all deals:",
            ["The follower challenges", "Opponent", "As opener", "As responder"],
            [
                [
                    f"{threshold} or more above the average",
                    label,
                    *(share(win, 1) for win in follower_wins(found.largest, threshold, opponent)),
                ]
                for opponent, label in (
                    ("equilibrium", "the equilibrium"),
                    ("best response", "a best response"),
                )
                for threshold in THRESHOLDS
            ],
        ),
    )
