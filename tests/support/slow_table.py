"""A second best response at a table. It sees only `policy.strategy`, and tries every legal move.

It keeps a chance for every deal of all the hands together, so it suits only small rounds.
"""

from functools import cache, reduce

import numpy as np

from support import plain_rules as plain


def slow_values_and_gains(policy):
    dice = [int(number) for number in policy.matchup.split()[0].split("v")]
    seats, sides, palifico = len(dice), policy.sides, "palifico" in policy.matchup
    options = policy.rules.split("+")
    calza = (options[0] == "perudo" or "calza" in options) and "no-calza" not in options
    calza &= not palifico
    out_of_turn = calza and "calza-in-turn" not in options
    rules = policy.rules
    if palifico:
        rules = "no-wilds+face-first" if "face-first" in options else "no-wilds"
    bids = plain.all_bids(rules, sides, sum(dice))

    def along(seat, by_hand):
        """The array over deals that depends only on that seat's hand."""
        return np.reshape(by_hand, [-1 if each == seat else 1 for each in range(seats)])

    def by_hand(seat, figure):
        return along(seat, [figure(hand) for hand in policy.hands(seat)])

    @cache
    def counted(face):
        held = (by_hand(s, lambda h: plain.count(rules, sides, h, face)) for s in range(seats))
        return sum(held)

    def may_bid(seat, last, bid):
        free = "palifico-change-face" in options and dice[seat] == 1
        kept = not palifico or last is None or free or bid[1] == last[1]
        return kept and plain.may_follow(rules, sides, last, bid)

    def payoff(seat, history, call, caller):
        (quantity, face), bidder = history[-1], (len(history) - 1) % seats
        if call == "calza":
            staked, change = caller, np.where(counted(face) == quantity, int(dice[caller] < 5), -1)
        else:
            staked, change = np.where(counted(face) >= quantity, caller, bidder), -1
        return np.where(staked == seat, change, -change / (seats - 1))

    def worth(seat, free, history, asked, reach):
        """By the seat's hand. `reach` leaves out its own moves, which are best if it is `free`."""
        others = tuple(each for each in range(seats) if each != seat)
        mover = asked[0] if asked else len(history) % seats
        played = policy.strategy([plain.name(bid) for bid in history], seat=mover)
        moves = {"calza": None, "pass": None}
        if not asked:
            last = history[-1] if history else None
            moves = {plain.name(bid): bid for bid in bids if may_bid(mover, last, bid)}
            moves |= dict.fromkeys(["dudo", "calza"][: 1 + calza] if history else [])
        assert set(played) <= set(moves) and np.abs(sum(played.values()) - 1).max() < 1e-9

        def after(move, onward):
            if move == "pass":
                return worth(seat, free, history, asked[1:], onward)
            if move in ("dudo", "calza"):
                return (onward * payoff(seat, history, move, mover)).sum(axis=others)
            waiting = [(mover + k) % seats for k in range(2, seats)] if out_of_turn else []
            return worth(seat, free, [*history, moves[move]], waiting, onward)

        if mover == seat and free:
            return np.max([after(move, reach) for move in moves], axis=0)
        if mover == seat:
            return sum(chances * after(move, reach) for move, chances in played.items())
        onward = {move: reach * along(mover, chances) for move, chances in played.items()}
        return sum(after(move, chances) for move, chances in onward.items() if chances.any())

    chances = [plain.hand_chances(number, sides) for number in dice]
    deals = reduce(np.multiply, (by_hand(seat, chances[seat].get) for seat in range(seats)))
    values, best = (
        np.array([worth(seat, free, [], [], deals).sum() for seat in range(seats)])
        for free in (False, True)
    )
    return values, best - values
