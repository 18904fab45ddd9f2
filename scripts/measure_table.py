"""Measure the bot at tables and in two-player rounds, for docs/table.md and the rule check.

Each match seats one player among others who are all alike, with five dice each. It is seeded, the
one player's seat rotates, and it stops as soon as that player is out.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from play_matches import SIMULATIONS, opponent

import dudo
from dudo._agents.agent import Agent, StoredAgent
from dudo._agents.names import AVERAGE_RULE, PEOPLE, built_in
from dudo._multiplayer.players import EstimatedAgent, Name, played_round
from dudo._play.player import match_policy
from dudo._play.seat import chances_for
from dudo._policy.policy import profile_of
from dudo.games._internal import (
    RULES,
    Bid,
    Bidding,
    Call,
    Move,
    Round,
    State,
    Table,
    game_of,
    hand_numbers,
    parse_round,
)
from pages import table_record, write_pages
from pages.table_record import BOT
from project import use_shipped_policies_only

ISMCTS = f"ISMCTS, {SIMULATIONS} simulations a move"
DUELS = {"1v1": None, "2v2": 5000, "3v3": 5000, "5v5": 5000}  # and the most calls of the bot

MATCHES = {  # the one player, the others, and the size of the table
    **{(BOT, AVERAGE_RULE, players): 1000 for players in range(3, 7)},
    **{(BOT, name, 4): 500 for name in PEOPLE},
    (BOT, ISMCTS, 4): 8,
    **{(AVERAGE_RULE, BOT, players): 1000 for players in range(3, 7)},
    **{(name, BOT, 4): 500 for name in PEOPLE},
    (ISMCTS, BOT, 4): 16,
}


def play_matches(one: str, others: str, players: int, matches: int) -> Counter[str]:
    """How many the one player wins, and how its bids and challenges fare with three or more in."""
    tally = Counter(matches=matches)
    for seed in range(matches):
        rng, place = random.Random(f"{players} {seed}"), seed % players
        table = Table(RULES["perudo"], (5,) * players)
        while table.dice[place] and table.winner is None:
            names = [one if player == place else others for player in table.players]
            record = _finished(State.rolled(table, rng), names, rng)
            if len(names) > 2:
                _count_moves(record, place, tally)
            table = record.next_table
        tally["wins"] += table.winner == place
    return tally


def _finished(record: State, names: Sequence[str], rng: random.Random) -> State:
    """Rounds are played inside a kernel, unless they need a stored policy or OpenSpiel."""
    round = record.table.round
    if ISMCTS not in names and not (round.seats == 2 and BOT in names):
        seated = [_name(name) for name in names]
        bidding = played_round(seated, round, record.hands, rng.getrandbits(32))
        return State(record.table, bidding, record.hands)
    while not record.over:
        name = names[record.bidding.mover]
        record = record.play(_search(record, rng) if name == ISMCTS else _move(name, record, rng))
    return record


def _name(name: str) -> Name:
    return None if name == BOT else name


def _move(name: str, record: State, rng: random.Random) -> Move:
    """With two left, the bot plays just what is stored. Its re-solves could only help it."""
    bidding, hand = record.bidding, record.hand(record.mover)
    if (duel := bidding.round).seats == 2:
        actions = _agent(name, duel).moves(
            bidding.actions, hand_numbers(len(hand), duel.sides)[hand]
        )
        (action,) = rng.choices(list(actions), list(actions.values()))
        return duel.moves[action]
    chances = chances_for(bidding, hand, _name(name))
    return rng.choices(list(chances), list(chances.values()))[0]


@cache
def _agent(name: str, duel: Round) -> Agent:
    return StoredAgent(profile_of(match_policy(duel))) if name == BOT else built_in(name, duel)


def _search(record: State, rng: random.Random) -> Move:
    """ISMCTS gets the round as a game by itself, so that its rollouts end when a die is lost."""
    round = record.table.round
    bidding = Bidding(round)
    game = game_of(round)
    state = game.new_initial_state()
    for hand in record.hands:
        state.apply_action(hand_numbers(len(hand), round.sides)[hand])
    while bidding != record.bidding:
        move = Call.PASS if bidding.out_of_turn else record.bidding.bids[len(bidding.bids)]
        state.apply_action(state.string_to_action(str(move)))
        bidding = bidding.play(move)
    chosen = state.action_to_string(opponent(ISMCTS, game, rng.getrandbits(32))(state))
    return next(move for move in bidding.legal_moves if str(move) == chosen)


def _count_moves(record: State, player: int, tally: Counter[str]) -> None:
    round, dice = record.round, sum(record.hands, ())
    for turn, (mover, move) in enumerate(record.moves):
        if mover == player and isinstance(move, Bid):
            kind = "raises" if turn else "openings"
            tally[kind] += 1
            tally[f"true_{kind}"] += round.count(dice, move.face) >= move.quantity
        elif mover == player and move is Call.DUDO:
            tally["challenges"] += 1
            tally["right_challenges"] += record.outcome.player != player


def check_duel(matchup: str, calls: int | None) -> dict[str, Any]:
    """Bounds on the bot's chance against the equilibrium, by seat, and on its exploitability."""
    bot, policy = EstimatedAgent(parse_round(matchup)), dudo.load(matchup)
    opening = dudo.head_to_head(bot, policy, calls=calls)
    lower, upper = dudo.head_to_head(policy, bot, calls=calls)
    response = dudo.best_response(bot, calls=calls)
    return {
        "against_equilibrium": [opening, (1 - upper, 1 - lower)],
        "exploitability": [response.exploitability, response.exploitability_at_most],
    }


def main() -> None:
    jobs: dict[tuple[str, str], Callable[[], dict[str, Any]]] = {}
    for (one, others, players), matches in MATCHES.items():
        seating = {"one": one, "others": others, "players": players}
        job = partial(_match_row, seating, matches)
        jobs["matches", f"{one} against {players - 1} of {others}"] = job
    for matchup, calls in DUELS.items():
        jobs["duels", matchup] = partial(check_duel, matchup, calls)

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of a row's name, or duels")
    only = parser.parse_args().only
    if not (chosen := [key for key in jobs if only in " ".join(key)]):
        parser.error(f"no row has {only!r} in its name: {'; '.join(name for _, name in jobs)}")
    use_shipped_policies_only()
    for part, name in chosen:
        row = jobs[part, name]()
        print(f"{name}: {row}", flush=True)
        table_record.save(part, name, row)
    write_pages()


def _match_row(seating: dict[str, Any], matches: int) -> dict[str, Any]:
    return seating | dict(play_matches(**seating, matches=matches))


if __name__ == "__main__":
    main()
