"""A proof of a round's value: a plan for each seat, in whole numbers, that guarantees that value.

It is JSON of up to 16 MiB, and nothing in it is taken on trust. A policy's file holds its bytes as
`proof.npy`, and those that ship lie in `results/proofs`, packed with xz.

`game` names the round, as in "no-wilds 2v1 with 4 sides". `plans` holds the opener's and the
responder's realisation plan. A plan maps biddings, such as "1x6 2x3", to a whole number for each
hand, in the order of `policy.hands(seat)`. Under the empty bidding are the numbers of ways to roll
each hand, all times one factor. Every other bidding ends in a bid of that seat, and its numbers say
how much of those amounts makes all the seat's bids in it. Whatever does not raise challenges.
"""

import json
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from dudo._exact.plans import Plan, Response, by_decision, rolls
from dudo.games._internal import DUDO, NO_BID, DudoError, Round

MAX_BYTES = 2**24


def write_proof(round: Round, plans: tuple[Plan, Plan]) -> bytes:
    """The proof that these plans would make. `proved_value` says whether they do."""
    named = [
        {round.spelt(bidding): reach.tolist() for bidding, reach in sorted(plan.items())}
        for plan in plans
    ]
    return json.dumps({"game": round.title, "plans": named}, separators=(",", ":")).encode()


@lru_cache(maxsize=16)
def proved_value(round: Round, proof: bytes) -> Fraction:
    """The opener's chance of winning `round`. Raises unless `proof` proves it."""
    _require(len(proof) <= MAX_BYTES, "it is too large")
    try:
        fields = json.loads(proof)
        game, (opener, responder) = fields["game"], fields["plans"]
        _require(game in (round.title, round.equivalent.title), "it is for another game")
        plans = _read_plan(round, 0, opener), _read_plan(round, 1, responder)
    except DudoError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise DudoError("the proof of the exact value is invalid: it is malformed") from error
    responses = (Response(round, seat, plan) for seat, plan in enumerate(plans))
    lower, other = (Fraction(response.lost, response.deals) for response in responses)
    _require(lower + other == 1, "its two bounds do not meet")
    return lower


def _read_plan(round: Round, seat: int, fields: dict[str, Any]) -> Plan:
    """Raises unless it is a legal strategy of that seat, for the true chances of the deal."""
    plan: Plan = {}
    for names, reach in fields.items():
        bidding = tuple(round.action_ids[name] for name in names.split())
        for last, bid in zip((NO_BID, *bidding), bidding, strict=False):
            _require(bid != DUDO and bid in round.legal_actions(last), "a bid is illegal")
        _require(not bidding or len(bidding) % 2 != seat, "a bid is out of turn")
        whole = all(type(number) is int and number >= 0 for number in reach)
        _require(whole and len(reach) == len(round.hands(seat)), "a weight is impossible")
        plan[bidding] = np.array(reach, object)

    deal, raises = plan[()], by_decision(plan)
    fair = rolls(round, seat).astype(object) * deal[0]  # the first hand has one roll
    _require(deal[0] > 0 and np.all(deal == fair), "the deal is unfair")
    for decision, biddings in raises.items():
        left = plan[decision[:-1]] - sum(plan[bidding] for bidding in biddings)
        _require(np.all(left >= 0 if decision else left == 0), "its probabilities do not add up")
    _require(seat == 1 or () in raises, "a hand has no opening")
    return plan


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise DudoError(f"the proof of the exact value is invalid: {fault}")
