"""Measure the advice where people play, and update its tables in docs/measurements.md.

It takes about 10 minutes on two cores. With --resume it keeps the rounds that an earlier run
measured with the same policy, which is right only if the advice has not changed since.
"""

import hashlib
import json
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

import numpy as np

import dudo
from dudo._advice.advice import Advice
from dudo._advice.advise import advise_at, resolver_for
from dudo._advice.position import Position
from dudo._agents.agent import Agent, LastBidAgent, StoredAgent
from dudo._agents.names import built_in
from dudo._arrays import Doubles
from dudo._hands import every_hand
from dudo._policy import store
from dudo._policy.policy import profile_of
from dudo._solving.slices import compile_kernels
from dudo.games._internal import DUDO
from pages.match_record import shipped_fingerprint
from pages.prose import replace_table
from project import RESULTS, ROOT, markdown, use_shipped_policies_only

ROUNDS = [f"{a}v{total - a}" for total in range(5, 11) for a in range(1, 6) if 0 < total - a < 6]
PERSON = "casual"
POSITIONS, BIDDINGS = 11, 5  # in each round: to judge, and to play out in each seat
LONG = 8  # the effort that judges
PAGE, KEPT = ROOT / "docs" / "measurements.md", ROOT / "build" / "advice"

Figures = dict[str, Any]


def stamp() -> str:
    """The line under the tables that names the policies measured. A test compares the two."""
    return f"<!-- played with policies {shipped_fingerprint()} -->"


def tables_of(advice: list[Advice], position: Position) -> tuple[Doubles, Doubles]:
    """The probabilities and the chances of winning, each as [action, hand]."""
    mix, wins = np.zeros((2, len(position.round.action_names), len(advice)))
    for hand, each in enumerate(advice):
        for option in each.actions:
            action = position.round.action_ids[option.action]
            mix[action, hand], wins[action, hand] = option.probability, option.win
    return mix, wins


def advise_all(position: Position, effort: float = 1) -> list[Advice]:
    resolver = resolver_for(effort)
    return [advise_at(position, h, resolver) for h in range(len(position.prior(position.seat)))]


def persons_positions(
    policy: dudo.Policy, person: Agent, rng: np.random.Generator
) -> list[Position]:
    """Different positions, each drawn from a round that the person plays against itself."""
    start, found = Position(policy), set[tuple[int, ...]]()
    while len(found) < POSITIONS:
        hands = [rng.choice(len(start.prior(seat)), p=start.prior(seat)) for seat in (0, 1)]
        bids: tuple[int, ...] = ()
        while not bids or bids[-1] != DUDO:
            moves = person.moves(bids, hands[len(bids) % 2])
            bids += (int(rng.choice(list(moves), p=list(moves.values()))),)
        found.add(bids[: rng.integers(1, len(bids))])
    return [Position(policy, bids) for bids in sorted(found)]


def judge(position: Position) -> Figures:
    """Means are over the mover's hands, each counted once."""
    start, advice = time.process_time(), advise_all(position)
    seconds = time.process_time() - start
    (mix, wins), (_, long) = (tables_of(a, position) for a in (advice, advise_all(position, LONG)))
    below, judged = (each.max(axis=0) - (mix * each).sum(axis=0) for each in (wins, long))
    uncertainty = np.array([each.uncertainty for each in advice])
    estimated = (mix > 0) & (uncertainty > 0)
    return {
        "below": below.mean(),
        "worst": below.max(),
        "judged": judged.mean(),
        "certified": np.mean([each.source == "certified" for each in advice]),
        "estimated": int(estimated.sum()),
        "covered": int((estimated & (abs(wins - long) <= uncertainty)).sum()),
        "seconds": seconds,
    }


class Opponent:
    """The person, against whom a player's chance of winning is estimated without bias.

    Only the bidding is drawn at random, and every pair of hands counts. What the person would win
    in the player's place is known exactly, so the draws need only measure the difference.
    """

    def __init__(self, policy: dudo.Policy, person: LastBidAgent) -> None:
        self._start, self._person = Position(policy), person
        self._by_person = cache(
            lambda seat, last: self._worth(seat, last, person.table(seat)[last])
        )

    def _worth(self, seat: int, last: int, mix: Doubles) -> Doubles:
        """[hand, other hand]: the mover's chance by `mix`, if the person then plays both seats."""
        start = self._start
        quantity, face = start.round.bid(max(last, 1))
        false = start.counts(seat, face)[:, None] + start.counts(1 - seat, face) < quantity
        worth: Doubles = mix[DUDO, :, None] * false
        for bid in 1 + np.flatnonzero(mix[1:].any(axis=1)):
            worth += mix[bid, :, None] * (1 - self._by_person(1 - seat, bid).T)
        return worth

    def play_out(self, player: Agent | None, seat: int, rng: np.random.Generator) -> float:
        """One estimate of the player's chance in that seat. With no player, it is the advice's."""
        position, going_on = self._start, 1.0
        ranges = [position.prior(0), position.prior(1)]
        opener = ranges[0] @ self._by_person(0, 0) @ ranges[1]
        wins = 1 - opener if seat else opener
        while True:
            mover, last = position.seat, position.last_bid
            if agent := player if mover == seat else self._person:
                mix = agent.probabilities(position.bids, every_hand(position.round, mover))
            else:
                mix = tables_of(advise_all(position), position)[0]
            if mover == seat:
                gain = self._worth(seat, last, mix) - self._by_person(seat, last)
                wins += going_on * ranges[seat] @ gain @ ranges[1 - seat]
            raises = mix[1:] @ ranges[mover]
            if (going_on := going_on * raises.sum()) < 1e-9:
                return float(wins)
            bid = 1 + int(rng.choice(len(raises), p=raises / raises.sum()))
            ranges[mover] = ranges[mover] * mix[bid] / raises[bid - 1]
            position = position.after(bid)


def measure_round(matchup: str) -> Figures:
    policy, kept = dudo.load(matchup), KEPT / f"{matchup}.json"
    profile = profile_of(policy)
    shipped = RESULTS / "policies" / store.file_name(profile.round)
    digest = hashlib.sha256(shipped.read_bytes()).hexdigest()
    if "--resume" in sys.argv and kept.exists():
        record: Figures = json.loads(kept.read_text("utf-8"))
        if record["policy"] == digest:
            return record

    compile_kernels()
    rng, person = np.random.default_rng(profile.round.dice), built_in(PERSON, profile.round)
    record = {"policy": digest, "dice": sum(profile.round.dice)}
    record["positions"] = [*map(judge, persons_positions(policy, person, rng))]
    opponent = Opponent(policy, person)
    for name, player, biddings in ("advice", None, 1), ("stored", StoredAgent(profile), 40):
        record[name] = [
            [opponent.play_out(player, seat, rng) for _ in range(biddings * BIDDINGS)]
            for seat in (0, 1)
        ]
    kept.write_text(json.dumps(record), "utf-8")
    return record


def quality_row(name: str, records: list[Figures]) -> list[str]:
    positions = [position for record in records for position in record["positions"]]
    column = {key: np.array([each[key] for each in positions]) for key in positions[0]}
    return [
        *(name, str(len(positions)), f"{100 * column['below'].mean():.2f}"),
        *(f"{100 * column['worst'].max():.2f}", f"{100 * column['judged'].mean():.2f}"),
        f"{column['covered'].sum() / column['estimated'].sum():.0%}",
        f"{column['certified'].mean():.0%}",
    ]


def play_row(name: str, records: list[Figures], seats: list[int]) -> list[str]:
    cells = [name]
    for player in "advice", "stored":
        results = np.array([record[player][seat] for record in records for seat in seats])
        error = np.sqrt(results.var(axis=1, ddof=1).sum() / results.shape[1]) / len(results)
        cells.append(f"{results.mean():.1%} ± {196 * error:.1f}")
    return cells


def main() -> None:
    use_shipped_policies_only()
    KEPT.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2) as pool:
        records = list(pool.map(measure_round, ROUNDS[::-1]))
    groups = {
        f"{least} or {least + 1}": [each for each in records if each["dice"] - least in (0, 1)]
        for least in (5, 7, 9)
    }
    headers = ["Dice in all", "Positions", "Below the best", "At worst", f"By effort {LONG}"]
    quality = markdown(
        [*headers, "Within the uncertainty", "Certified"],
        [quality_row(*group) for group in (groups | {"All": records}).items()],
    )
    rows = [play_row(f"{name} dice", group, [0, 1]) for name, group in groups.items()]
    rows += [play_row("As the opener", records, [0]), play_row("As the responder", records, [1])]
    rows += [play_row("All", records, [0, 1])]
    play = markdown(["Rounds", "The advice wins", "The stored strategy wins"], rows)
    slowest = max(position["seconds"] for position in records[0]["positions"])
    print(quality, play, f"The slowest position of {ROUNDS[-1]}: {slowest:.1f} s", sep="\n\n")
    replace_table(PAGE, quality)
    replace_table(PAGE, play)
    text = re.sub("<!-- played with policies .* -->", stamp(), PAGE.read_text("utf-8"))
    PAGE.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
