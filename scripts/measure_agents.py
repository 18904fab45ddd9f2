"""Measure grading and exploiting, and update their tables in docs/measurements.md.

Name `small`, `large`, `sample` or `exploit` to measure only those parts. All take three minutes.
The clock counts CPU time, so that the figures hold on a busy machine too.
"""

import random
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import psutil
import pyspiel

import dudo
from dudo._agents.names import built_in
from dudo._bounds import format_bounds, format_guarantee
from dudo._evaluation import budget
from dudo.games._internal import parse_round
from pages.prose import replace_table
from project import ROOT, markdown, support, use_shipped_policies_only

GRADED, EXPLOITED = "calls-early", ("average-rule", "casual")
GRADING, EXPLOITING = 30, 60  # seconds
RISK, ROUNDS, STEPPED = 0.02, 100_000, 500

Section = tuple[list[str], list[list[str]]]  # headings and rows
"""Its page, its headings and its rows."""


def batched(matchup: str) -> Any:
    """The player as a user's own agent, which gets no shortcut."""
    return support("agents").Batched(built_in(GRADED, parse_round(matchup)))


def calls_for_all(seat: int) -> int:
    """How many positions of 2v2 the seat can reach. Asking about them all would take minutes."""
    agent = built_in(GRADED, round := parse_round("2v2"))

    @cache
    def asked(bid: int, hands: frozenset[int]) -> int:
        making = (hands & set(np.flatnonzero(row).tolist()) for row in agent.table(seat)[bid])
        return 1 + sum(raised(own, left) for own, left in enumerate(making) if own and left)

    def raised(own: int, hands: frozenset[int]) -> int:
        return sum(asked(bid, hands) for bid in round.legal_actions(own) if bid)

    return (raised if seat else asked)(0, frozenset(range(len(round.hands(seat)))))


def small() -> Section:
    exact, every = dudo.best_response(GRADED, "2v2"), calls_for_all(0) + calls_for_all(1)
    rows = [[f"{every:,} (all)", f"{exact.exploitability:.4f}", "100%"]]
    for calls in every // 100, every // 1000:
        found = dudo.best_response(batched("2v2"), "2v2", calls=calls).exploitability
        rows.append([f"{calls:,}", f"{found:.4f}", f"{found / exact.exploitability:.2%}"])
    return ["Calls at 2v2", "Exploitability found", "Share of the exact one"], rows


def large() -> Section:
    agent, peak = batched("5v5"), 0

    def watch(_: object) -> None:
        nonlocal peak
        peak = max(peak, psutil.Process().memory_info().rss)

    graded = dudo.best_response(agent, "5v5", seconds=GRADING, callback=watch)
    player = built_in(GRADED, graded.counter.round)
    pairs = (player, graded.counter), (graded.counter, player)
    played = [np.mean(dudo.sample(*pair, rounds=ROUNDS).winner == 0) for pair in pairs]
    error = sum(p * (1 - p) / ROUNDS for p in played) ** 0.5
    row = [
        f"{graded.calls:,}",
        f"{peak / 1e9:.1f} GB",
        format_bounds(graded.exploitability, graded.exploitability_at_most, 3),
        f"{played[1] - played[0]:.3f} ± {1.96 * error:.3f}",
    ]
    return ["Calls at 5v5", "Memory", "Proved exploitability", "In seeded play"], [row]


def sample() -> Section:
    policy, game = dudo.load("5v5"), pyspiel.load_game("python_dudo(dice0=5,dice1=5)")
    players, rng = support("players"), random.Random(0)
    step, began = players.policy_player(policy, rng), time.process_time()
    for _ in range(STEPPED):
        players.play(game, [step, step], rng)
    stepping, began = STEPPED / (time.process_time() - began), time.process_time()
    dudo.sample(policy, policy, rounds=ROUNDS)
    sampling = ROUNDS / (time.process_time() - began)
    headings = ["Rounds of 5v5", "Stepping through `python_dudo`", "`dudo.sample`", "Ratio"]
    rates = f"{stepping:,.0f}", f"{round(sampling, -3):,.0f}", f"{sampling / stepping:,.0f}×"
    return headings, [["a second", *rates]]


def exploit() -> Section:
    rows = []
    for name in EXPLOITED:
        policies = dudo.load("5v5"), dudo.exploit(name, "5v5", risk=RISK, seconds=EXPLOITING)
        for seat, role in enumerate(("opener", "responder")):
            wins = [
                1 - dudo.head_to_head(name, each)[0] if seat else dudo.head_to_head(each, name)[0]
                for each in policies
            ]
            guarantee = 1 - policies[1].bounds[1] if seat else policies[1].bounds[0]
            rows.append(
                [f"`{name}`", role, *(f"{w:.1%}" for w in wins), format_guarantee(guarantee)]
            )
    headings = ["Against", "As", "The equilibrium wins", "The policy wins", "Its guarantee"]
    return headings, rows


PARTS: dict[str, Callable[[], Section]] = {
    part.__name__: part for part in (small, large, sample, exploit)
}


def main() -> None:
    use_shipped_policies_only()
    budget.clock = time.process_time
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No part is called {min(unknown)}: choose from {', '.join(PARTS)}")
    for part in sys.argv[1:] or PARTS:
        headings, rows = PARTS[part]()
        print(table := markdown(headings, rows), flush=True)
        replace_table(ROOT / "docs" / "measurements.md", table)


if __name__ == "__main__":
    main()
