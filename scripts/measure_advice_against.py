"""Measure advice against a known player for five minutes, and update its table in the docs."""

import time

import numpy as np
from measure_advice_in_play import PAGE, Opponent, persons_positions, tables_of

import dudo
from dudo._advice.advise import advise_at
from dudo._advice.against import facing_agent
from dudo._advice.position import Position
from dudo._advice.resolve import resolve
from dudo._agents.agent import Agent
from dudo._agents.names import built_in
from dudo._agents.turns import History
from dudo._arrays import Doubles, Mask
from dudo._policy.policy import profile_of
from pages.prose import replace_table
from project import markdown, use_shipped_policies_only

ROUND = "5v5"
BIDDINGS = {"casual": 40, "average-rule": 15}  # in each seat. A smaller gain needs more


class Advised(Agent):
    """A player who follows the advice."""

    def __init__(self, policy: dudo.Policy, opponent: str | None) -> None:
        super().__init__(profile_of(policy).round)
        self._policy, self._opponent = policy, opponent

    def probabilities(self, bids: History, wanted: Mask) -> Doubles:
        position = Position(self._policy, bids)
        advice = [advise_at(position, hand, opponent=self._opponent) for hand in range(len(wanted))]
        return tables_of(advice, position)[0]


def wins(policy: dudo.Policy, name: str, knowing: bool) -> str:
    """The mean of the seats, with a 95% interval."""
    player, rng = Advised(policy, name if knowing else None), np.random.default_rng(0)
    opponent = Opponent(policy, built_in(name, player.round))
    results = np.array(
        [[opponent.play_out(player, seat, rng) for _ in range(BIDDINGS[name])] for seat in (0, 1)]
    )
    error = np.sqrt(results.var(axis=1, ddof=1).sum() / BIDDINGS[name]) / 2
    return f"{results.mean():.1%} ± {196 * error:.1f}"


def slowdown(policy: dudo.Policy, name: str) -> str:
    """Processor time over that of a plain re-solve: in all, and at the worst position."""
    person = built_in("casual", profile_of(policy).round)
    seconds = []
    for position in persons_positions(policy, person, np.random.default_rng(1)):
        fresh = Position(dudo.load(ROUND), position.bids)  # so that no re-solve is remembered
        for each in fresh, facing_agent(fresh, name):
            start = time.process_time()
            resolve(each)
            seconds.append(time.process_time() - start)
    plain, against = np.reshape(seconds, (-1, 2)).T
    return f"{against.sum() / plain.sum():.1f}, at worst {max(against / plain):.1f}"


def main() -> None:
    use_shipped_policies_only()
    policy = dudo.load(ROUND)
    for opponent in None, *BIDDINGS:
        graded = dudo.best_response(Advised(dudo.load("1v1"), opponent))
        print(f"1v1, against {opponent or 'anyone'}: exploitability {graded.exploitability:.3f}")
    rows = []
    for name in BIDDINGS:
        rows.append([f"`{name}`", wins(policy, name, False), wins(policy, name, True)])
        rows[-1].append(slowdown(policy, name))
        print(*rows[-1], sep=" | ", flush=True)
    headers = ["Against", "Plain advice wins", "With `--opponent`", "Time, over a re-solve's"]
    replace_table(PAGE, markdown(headers, rows))


if __name__ == "__main__":
    main()
