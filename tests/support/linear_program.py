"""The exact value of a small round, by the sequence-form linear program (Koller et al. 1996)."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from support import plain_rules as plain


def exact_value(rules, dice, sides, last=None, ranges=None, first_move=None, locks=None):
    """The first mover's chance. `ranges` maps each player's hands to their chances.

    With `first_move`, which maps a hand to its probability of each action, that move is fixed.
    `locks` maps the bids from here on, as a tuple of names, to a later move that is fixed likewise.
    """
    ranges = ranges or [plain.hand_chances(number, sides) for number in dice]
    bids = plain.all_bids(rules, sides, sum(dice))
    sequences = [{None: 0}, {None: 0}]
    constraints = [[{0: 1}], [{0: 1}]]  # each row sums to 0, but the first to 1
    payoffs, fixed = [], {}

    def visit(history, last, latest):
        player = len(history) % 2
        actions = [bid for bid in bids if plain.may_follow(rules, sides, last, bid)]
        actions += ["dudo"] if last else []
        for hand in ranges[player]:
            row = {latest[player][hand]: -1}
            for action in actions:
                index = sequences[player][history, action, hand] = len(sequences[player])
                row[index] = 1
                if first_move and not history:
                    fixed[index] = first_move[hand].get(
                        action if action == "dudo" else plain.name(action), 0
                    )
            constraints[player].append(row)
            if lock := (locks or {}).get(tuple(map(plain.name, history))):
                for action in actions[1:]:
                    chance = lock[hand].get(action if action == "dudo" else plain.name(action), 0)
                    index = sequences[player][history, action, hand]
                    constraints[player].append({index: 1, latest[player][hand]: -chance})
        for action in actions:
            now = list(latest)
            now[player] = {
                hand: sequences[player][history, action, hand] for hand in ranges[player]
            }
            if action != "dudo":
                visit((*history, action), action, now)
                continue
            for first, p in ranges[0].items():
                for second, q in ranges[1].items():
                    true = plain.count(rules, sides, first + second, last[1]) >= last[0]
                    if true == (player == 1):
                        payoffs.append((p * q, now[0][first], now[1][second]))

    visit((), last, [dict.fromkeys(hands, 0) for hands in ranges])
    own, other = (_matrix(rows, len(s)) for rows, s in zip(constraints, sequences, strict=True))
    values, rows, columns = zip(*payoffs, strict=True)
    payoff = sparse.coo_array((values, (rows, columns)), (own.shape[1], other.shape[1]))
    plans, duals = own.shape[1], other.shape[0]
    limits = [(max(0, fixed.get(i, 0) - 1e-9), None) for i in range(plans)] + [(None, None)] * duals
    solution = linprog(
        -np.eye(1, plans + duals, plans)[0],
        A_ub=sparse.hstack([-payoff.T, other.T]),
        b_ub=np.zeros(other.shape[1]),
        A_eq=sparse.hstack([own, sparse.coo_array((own.shape[0], duals))]),
        b_eq=np.eye(1, own.shape[0])[0],
        bounds=limits,
    )
    assert solution.success, solution.message
    return -solution.fun


def _matrix(rows, width):
    entries = [(value, i, j) for i, row in enumerate(rows) for j, value in row.items()]
    values, row_numbers, columns = zip(*entries, strict=True)
    return sparse.coo_array((values, (row_numbers, columns)), (len(rows), width))
