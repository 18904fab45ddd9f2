"""Play seeded matches from 5v5, and update their table in docs/measurements.md.

They go through the OpenSpiel game, and the solver opens every other one.
"""

import argparse
import random
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import dudo.games
from pages import match_record, write_pages
from project import support, use_shipped_policies_only

SIMULATIONS = 200
MATCHES = {
    "random": 200,
    "average rule, challenging 1 above": 1000,
    "average rule, challenging 2 above": 1000,
    f"ISMCTS, {SIMULATIONS} simulations a move": 60,
}


def opponent(name: str, game: Any, seed: int) -> Callable[[Any], int]:
    step: Callable[[Any], int]
    if name == "random":
        step = support("players").random_player(random.Random(f"opponent {seed}"))
    elif name.startswith("average"):
        step = support("players").average_player(int(name.split()[-2]))
    else:
        rng = np.random.RandomState(seed)
        rollouts = mcts.RandomRolloutEvaluator(1, rng)
        bot = ismcts.ISMCTSBot(game, rollouts, 2.0, SIMULATIONS, random_state=rng)
        bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.random))
        step = bot.step
    return step


def solver_wins(name: str, seed: int) -> bool:
    game, seat = pyspiel.load_game("python_dudo(dice0=5,dice1=5,match=True)"), seed % 2
    players = [opponent(name, game, seed)] * 2
    players[seat] = dudo.Bot(game, seed=seed).step
    state = support("players").play(game, players, random.Random(f"dice {seed}"))
    return bool(state.returns()[seat] > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="part of an opponent's name")
    only = parser.parse_args().only
    if not (chosen := [name for name in MATCHES if only in name]):
        parser.error(f"no opponent has {only!r} in its name: {'; '.join(MATCHES)}")
    use_shipped_policies_only()
    with ProcessPoolExecutor() as pool:
        for name in chosen:
            count = MATCHES[name]
            wins = sum(pool.map(partial(solver_wins, name), range(count), chunksize=10))
            print(f"{name}: the solver wins {wins} of {count}", flush=True)
            match_record.save(name, wins, count)
            write_pages()


if __name__ == "__main__":
    main()
