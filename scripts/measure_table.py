"""Measure tables of three to six, and print seeded figures for docs/measurements.md."""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy.stats import binomtest

import dudo
from dudo._advice.outlook import hidden_counts
from dudo._advice.resolve import resolve
from dudo._advice.table_position import TablePosition
from dudo._agents.agent import Agent
from dudo._agents.names import AVERAGE_RULE, NAMES, built_in
from dudo._agents.turns import history_of
from dudo._arrays import Doubles
from dudo._hands import held, prior
from dudo._match.estimate import win_chances
from dudo._play.seat import chances_for
from dudo._play.table_bot import TableAgent
from dudo._solving.slices import compile_kernels
from dudo.games._internal import MAX_DICE, RULES, Bidding, Call, Round, State, Table, parse_round
from project import markdown, use_shipped_policies_only

TARGETS = {
    2e-3: ["1v1v1", "2v1v1", "1v2v1", "1v1v2", "1v1v1v1", "1v2v1 palifico"],
    0.03: ["2v2v2", "5v3v1", "4v5v4", "5v5v5"],
    0.02: ["2v2v2v2", "1v4v3v5", "1v5v5v5 palifico", "5v5v5v5", "3v1v2v5v4", "5v5v5v5v5"],
    0.05: ["5v5v5v5v5v5"],
}
POSITIONS = {3: 12, 4: 12, 5: 10, 6: 8}  # by the number of players. One in five is palifico
LONGER = 3  # the effort of a longer think
BIDDINGS, MATCHES = 60, 250  # for each seat of a round, and against each player
START = 2, 2, 2
SIZES = "1", "2", "3 or more"

remembering = cache(resolve)


def solves() -> str:
    rows = []
    for gap, matchups in TARGETS.items():
        for matchup in matchups:
            start = time.process_time()
            policy = dudo.solve(matchup, gap=gap, seconds=300)
            rows.append([matchup, gap, f"{policy.gap:.4f}", f"{time.process_time() - start:.1f}"])
    return markdown(["Round", "Gap asked for", "Gap certified", "Processor seconds"], rows)


def peoples_positions() -> Iterator[Bidding]:
    """Where `casual` players have to move, in turn, at tables with random dice."""
    rng = random.Random(0)
    for seats, count in POSITIONS.items():
        for number in range(count):
            dice, palifico = [rng.randint(1, MAX_DICE) for _ in range(seats)], number % 5 == 2
            round = Round(RULES["perudo"], (1 if palifico else dice[0], *dice[1:]), 6, palifico)
            ended = played(Table.starting(round), ["casual"] * seats, rng).bidding
            yield Bidding(round, ended.bids[: rng.randint(0, len(ended.bids))]).in_turn


def advice() -> str:
    """Each position counts once in a mean, and so does each of its hands."""
    kept, seconds = defaultdict(list), []
    for bidding in peoples_positions():
        round, start = bidding.round, time.process_time()
        usual = resolve(TablePosition(bidding))
        seconds.append(time.process_time() - start)
        mix, shares = np.array([*usual.choices.values()]), []
        for solution in usual, resolve(TablePosition(bidding), LONGER):
            wins = np.array([*solution.wins.values()])
            best = wins.max(axis=0)
            shares.append(1 - (best - (mix * wins).sum(axis=0)) / np.maximum(best, 1e-12))
        kind = "palifico" if round.palifico else "not palifico"
        dice = "one die" if round.dice[bidding.mover] == 1 else "more dice"
        for group in f"{round.seats} players", kind, dice, "all":
            kept[group].append([[each.mean(), each.min()] for each in shares])
    rows = []
    sizes = [f"{seats} players" for seats in POSITIONS]
    for group in *sizes, "palifico", "not palifico", "one die", "more dice", "all":
        mean, worst = np.mean(kept[group], axis=0)[:, 0], np.min(kept[group], axis=0)[:, 1]
        figures = mean[0], worst[0], mean[1], worst[1]
        rows.append([group, len(kept[group]), *(f"{each:.1%}" for each in figures)])
    headers = ["Positions", "Number", "Kept", "At worst", f"By effort {LONGER}", "At worst"]
    timing = f"Processor seconds: {np.mean(seconds):.1f} in the mean, {max(seconds):.1f} at most."
    return f"{markdown(headers, rows)}\n\n{timing}"


def expected_loss(agents: Sequence[Agent], seat: int, rng: random.Random) -> float:
    """An estimate of the seat's chance of losing a die. Only the raises are drawn at random.

    Every deal counts in each estimate, and so does every way of ending the round on the way.
    """
    round = agents[0].round
    bidding, weight, loss = Bidding(round), 1.0, 0.0
    beliefs = [prior(round, each) for each in range(round.seats)]
    while True:
        mover, chances, after = bidding.mover, {}, {}
        table = agents[mover].probabilities(history_of(bidding), beliefs[mover] > 0)
        for action in np.flatnonzero(table @ beliefs[mover]):
            move, reach = round.moves[action], table[action] * beliefs[mover]
            after[move] = [*beliefs[:mover], reach / reach.sum(), *beliefs[mover + 1 :]]
            if move in (Call.DUDO, Call.CALZA):
                loss += (
                    weight * reach.sum() * _chance_of_loss(bidding.play(move), after[move], seat)
                )
            else:
                chances[move] = reach.sum()
        if not chances:
            return loss
        (move,) = rng.choices(list(chances), list(chances.values()))
        bidding, beliefs, weight = bidding.play(move), after[move], weight * sum(chances.values())


def _chance_of_loss(ended: Bidding, beliefs: list[Doubles], seat: int) -> float:
    round, (quantity, face), table = ended.round, ended.bids[-1], Table.starting(ended.round)
    own = np.bincount(held(round, seat)[face - 1], beliefs[seat])
    by_count = np.convolve(own, hidden_counts(round, beliefs, seat, face))
    assert ended.call
    loss = 0.0
    for count, chance in enumerate(by_count):
        outcome = table.outcome(ended.call, ended.bidder, ended.mover, count - quantity)
        if outcome.player == seat and outcome.change < 0:
            loss += float(chance)
    return loss


def loss_among(others: Agent, biddings: int = BIDDINGS) -> str:
    """That of one bot, with its seat rotated, and a 95% interval."""
    round, rng = others.round, random.Random(0)
    bot, by_seat = TableAgent(round, "round", remembering), []
    for seat in range(round.seats):
        agents = [bot if each == seat else others for each in range(round.seats)]
        by_seat.append([expected_loss(agents, seat, rng) for _ in range(biddings)])
    error = np.sqrt(np.var(by_seat, axis=1, ddof=1).sum() / biddings) / round.seats
    return f"{np.mean(by_seat):.1%} ± {196 * error:.1f}"


def rounds() -> str:
    loss = loss_among(built_in(AVERAGE_RULE, parse_round("5v5v5v5")))
    return f"In 5v5v5v5, among three who follow the average rule, the bot loses the die {loss}."


def played(table: Table, names: Sequence[str | None], rng: random.Random) -> State:
    """One round between those players, with None for the bot."""
    state = State.rolled(table, rng)
    while not state.over:
        player = state.mover
        chances = chances_for(state.bidding, state.hand(player), names[player], remembering)
        state = state.play(rng.choices(list(chances), list(chances.values()))[0])
    return state


def tables_of_a_match(names: Sequence[str | None], rng: random.Random) -> Iterator[Table]:
    table = Table(RULES["perudo"], START)
    while table.winner is None:
        yield table
        table = played(table, names, rng).next_table
    yield table


def share(wins: int, tries: int) -> str:
    low, high = binomtest(wins, tries).proportion_ci(method="wilson")
    return f"{wins / tries:.0%} ({low:.0%} to {high:.0%})"


def matches() -> str:
    rows, rng = [], random.Random(0)
    for name in NAMES:
        wins = 0
        for number in range(MATCHES):
            bot = number % len(START)
            names = [None if player == bot else name for player in range(len(START))]
            tables = tables_of_a_match(names, rng)
            last = next(each for each in tables if each.winner is not None or not each.dice[bot])
            wins += last.winner == bot
        rows.append([f"`{name}`", share(wins, MATCHES)])
    return markdown(["The others", "The bot wins"], rows)


def stakes() -> str:
    """In matches between bots, each player counts at the first table where they have those dice."""
    rng, found = random.Random(0), defaultdict(list)
    for _ in range(2 * MATCHES):
        *tables, last = tables_of_a_match([None] * len(START), rng)
        first = {
            (player, table.dice[player]): win_chances(table)[player]
            for table in reversed(tables[1:])
            for player in table.players
            if len(table.players) > 2
        }
        for (player, dice), chance in first.items():
            found[SIZES[min(dice, len(SIZES)) - 1]].append((chance, player == last.winner))
    rows = []
    for size in SIZES:
        chances, won = zip(*found[size], strict=True)
        rows.append([size, len(won), f"{np.mean(chances):.0%}", share(sum(won), len(won))])
    return markdown(["Dice", "Cases", "Estimated to win", "Won"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (solves, advice, rounds, matches, stakes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default, all")
    if unknown := set(chosen := parser.parse_args().parts) - set(parts):
        parser.error(f"no part is called {unknown.pop()}")
    use_shipped_policies_only()
    compile_kernels(for_table=True)  # so that no time includes that
    for name in chosen or parts:
        print(parts[name](), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
