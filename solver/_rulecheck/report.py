"""The rule check in words. Every verdict is worked out from the results."""

from statistics import fmean

from dudo._agents.rule import THRESHOLDS
from dudo._bounds import format_gap
from dudo._display import listed
from dudo._rulecheck import habit_verdicts, table_verdicts, truth_verdicts, winning_verdicts
from dudo._rulecheck.check import Results
from dudo._rulecheck.findings import Exhibit, Findings, Verdict
from dudo._rulecheck.winning_verdicts import follower_wins
from dudo._rulecheck.words import points, share


def terms(results: Results) -> str:
    text = (
        "The average for a face is the number that you hold, any wilds included, plus the number "
        "to expect among the hidden dice. The rule bids that average, rounded down, on your "
        "strongest face."
    )
    if results["rounds"]:
        text += (
            " The equilibrium is the solver's stored strategy for two players, which is a Nash "
            f"equilibrium to within a gap of {format_gap(Findings(results).gap)}: nobody can gain "
            "more than that chance of winning against it."
        )
    return text + (
        " A best response is the opponent who does best against one particular player. In a round "
        "called 5v3, the opener has five dice and the next player three. A point is one "
        "percentage point."
    )


def summary(results: Results) -> list[str]:
    """The main findings: two paragraphs on rounds of two, and one on tables."""
    for_two = _summary_for_two(Findings(results)) if results["rounds"] else []
    return [*for_two, table_verdicts.lesson(results)] if results["tables"] else for_two


def _summary_for_two(found: Findings) -> list[str]:
    always_true = not any(kind["failures"] for kind in found.results["odds"].values())
    equilibrium, best_response = (
        fmean(follower_wins(found.largest, 2, opponent))
        for opponent in ("equilibrium", "best response")
    )
    depends_on_face = len(set(found.challenge_thresholds().values())) > 1
    at_two = [
        f"{share(found.challenge_rates(kind)[2])} of bids on {found.faces[kind]}"
        for kind in found.largest["by_face"]
        if 2 in found.challenge_rates(kind)
    ]
    return [
        f"Before any bidding, a bid of the rounded-down average is "
        f"{'' if always_true else 'not '}always more likely true than false. "
        "But a true bid is not the same as a winning one. In "
        f"{found.name}, a player who bids the average and challenges any bid two or more above it "
        f"wins {share(equilibrium)} of rounds against the equilibrium. Against a best response, "
        f"an opponent who knows that habit and exploits it, they win {share(best_response)}. Both "
        "figures are the mean of the two seats.",
        ("When to challenge depends on the face. " if depends_on_face else "")
        + habit_verdicts.when_to_challenge(found)
        + (
            f" At exactly 2 above, playing against itself, it challenges {listed(at_two)}."
            if at_two
            else ""
        )
        + habit_verdicts.across_rounds(found),
    ]


def verdicts(results: Results) -> list[Verdict]:
    """The six main questions. `dudo rule-check --json` promises their number and order."""
    if not results["rounds"]:
        return []
    found = Findings(results)
    return [
        truth_verdicts.before_bidding(found),
        truth_verdicts.during_bidding(found),
        winning_verdicts.opening_with_it(found),
        winning_verdicts.following_it(found),
        habit_verdicts.bidding(found),
        habit_verdicts.strongest_face(found),
    ]


def further_verdicts(results: Results) -> list[Verdict]:
    """The questions that follow those six, as far as they apply to the rules."""
    answers: list[Verdict | None] = []
    if results["rounds"]:
        found = Findings(results)
        answers += habit_verdicts.challenging(found), habit_verdicts.switching_to_wilds(found)
    if results["tables"]:
        answers += table_verdicts.verdicts(results)
    return [verdict for verdict in answers if verdict]


def tables_by_round(results: Results) -> dict[str, Exhibit]:
    """The main figures of every round, under a heading for each table."""
    if not results["rounds"]:
        return {}
    found = Findings(results)
    return {
        "The rule's bid": _rules_bid_by_round(found),
        "Following the rule": _follower_by_round(found),
        "The equilibrium's challenges": _challenges_by_round(found),
    }


def _rules_bid_by_round(found: Findings) -> Exhibit:
    return Exhibit(
        "The first two figures are over all turns after the opening, when the equilibrium plays "
        "itself. The others are the opener's chance against the equilibrium, with best play after "
        "the opening, averaged over hands.",
        ["Round", "Legal raise", "True when legal", "Rule's opening", "Best opening", "Difference"],
        [
            [
                name,
                *(share(row["in_play"][key], 1) for key in ("legal", "true")),
                *(share(row["opening"][key], 1) for key in ("rule", "best")),
                points(row["opening"]["best"] - row["opening"]["rule"]),
            ]
            for name, row in found.rounds.items()
        ],
    )


def _follower_by_round(found: Findings) -> Exhibit:
    opponents, threshold = ("equilibrium", "best response"), THRESHOLDS[-1]
    return Exhibit(
        "The chance of winning the round for a player who always follows the rule, and challenges "
        f"any bid {threshold} or more above the average. A column names the seat and opponent.",
        ["Round", *(f"{seat} v {each}" for each in opponents for seat in ("Opener", "Responder"))],
        [
            [
                name,
                *(share(w, 1) for each in opponents for w in follower_wins(row, threshold, each)),
            ]
            for name, row in found.rounds.items()
        ],
    )


def _challenges_by_round(found: Findings) -> Exhibit:
    columns = [(kind, distance) for kind in found.faces for distance in (1, 2, 3)]

    def rates(name: str) -> list[str]:
        return [share(found.challenge_rates(kind, name).get(above)) for kind, above in columns]

    return Exhibit(
        "How often a bid is challenged when the equilibrium plays itself, by its face and by how "
        "far it is above the rounded-down average. A dash means that no such bid is made. The "
        "last column is the share of rounds that end where the stored strategy lists no raise.",
        ["Round", *(f"{found.faces[k].capitalize()}, +{d}" for k, d in columns), "No raise stored"],
        [
            [name, *rates(name), share(row["forced"]["edge"], 1)]
            for name, row in found.rounds.items()
        ],
    )
