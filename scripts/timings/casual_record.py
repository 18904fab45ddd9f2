"""Print a record of ROUNDS rounds of seeded matches between two `casual` players."""

import random
import sys

from dudo._play.seat import chances_for
from dudo.games._internal import State, Table, format_record, parse_round


def played(table: Table, rng: random.Random) -> State:
    state = State.rolled(table, rng)
    while not state.over:
        chances = chances_for(state.bidding, state.hand(state.mover), "casual")
        state = state.play(*rng.choices(list(chances), list(chances.values())))
    return state


if __name__ == "__main__":
    rng, left, number = random.Random(1), int(sys.argv[1]), 0
    while left:
        table, states = Table.starting(parse_round("5v5"), number % 2), []
        while left and table.winner is None:
            states.append(played(table, rng))
            table, left = states[-1].next_table, left - 1
        number += 1
        print(format_record(states, number))
