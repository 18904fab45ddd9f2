"""Is the average true? The report's answers, before the bidding and during it."""

from dudo._rulecheck.findings import Exhibit, Findings, Verdict
from dudo._rulecheck.tally import NOTABLE
from dudo._rulecheck.words import share


def before_bidding(found: Findings) -> Verdict:
    odds = found.results["odds"]
    cases, failures = (sum(kind[key] for kind in odds.values()) for key in ("cases", "failures"))

    def lowest(case: dict[str, float]) -> str:
        return f"{share(case['true'], 1)}, with {case['hidden']} hidden"

    labels = {
        "wild": "on a face that wild dice also count as",
        "not_wild": "with no help from wilds",
    }
    return Verdict(
        "Before any bidding, is the rounded-down average true more than half the time?",
        "Yes." if not failures else "No." if failures == cases else "Not always.",
        f"That holds in {cases - failures:,} of the {cases:,} cases checked: "
        "1 to 1,000 hidden dice and 0 to 5 "
        "matching dice in your hand, with and without wilds. These are exact odds, and need no "
        "solver.",
        "If you hold none of the face, the average can round down to zero, which is no bid. That "
        f"happens with up to {odds['wild']['no_bid_up_to']} hidden dice, or with up to "
        f"{odds['not_wild']['no_bid_up_to']} where wilds do not help.",
        Exhibit(
            "The lowest chance that the bid is true, with six-sided dice:",
            ["A bid", "Up to 30 hidden dice", "Up to 1,000 hidden dice"],
            [
                [label, lowest(odds[kind]["worst_to_30"]), lowest(odds[kind]["worst"])]
                for kind, label in labels.items()
            ],
        ),
    )


def during_bidding(found: Findings) -> Verdict:
    question = "Once the bidding has started, is it still true?"
    rows = {name: row["in_play"] for name, row in found.rounds.items() if row["in_play"]["worst"]}
    if not rows:
        return Verdict(question, "It is hardly ever a legal raise.", "", "")
    lowest = min(rows, key=lambda name: rows[name]["true"])
    name = min(rows, key=lambda name: rows[name]["worst"]["true"])
    worst, often = rows[name]["worst"], f"at least once in {1 / NOTABLE:,.0f} rounds"
    if worst["true"] > 0.5:
        answer = "Yes."
    else:
        answer = "Usually, but not always." if rows[lowest]["true"] > 0.5 else "Not in every round."
    if share(worst["true"]) == share(1):
        evidence = f"It is as good as sure in every situation that comes up {often}."
    else:
        where = f"It fares worst in {lowest}, where" if len(rows) > 1 else f"In {lowest}"
        evidence = (
            f"The average takes no account of what the opponent's bids reveal. {where} it is true "
            f"{share(rows[lowest]['true'])} of the time. Among single situations that come up "
            f"{often}, the worst is in {name}: you hold {worst['hand']}, and the bids so far are "
            f"{' '.join(worst['bids'])}. The rule says {worst['bid']}, which is then true "
            f"{share(worst['true'])} of the time."
        )
    return Verdict(
        question,
        answer,
        evidence,
        found.second_opinion(
            lambda row: {
                "how often the rule's bid is legal": row["in_play"]["legal"],
                "how often the rule's bid is true": row["in_play"]["true"],
            }
        ),
        Exhibit(
            "Over all turns after the opening, when the equilibrium plays itself:",
            ["Round", "The rule's bid is a legal raise", "When it is legal, it is true"],
            [
                [name, share(row["in_play"]["legal"]), share(row["in_play"]["true"])]
                for name, row in found.sample.items()
            ],
        ),
    )
