"""Positions to practise on, and the grade of an answer. The score stays in the browser.

Each is a turn in a round that the stored strategy played for the user, against itself or `casual`.
Only real decisions are dealt.
"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from dudo._advice.advise import advise_at
from dudo._advice.position import Position
from dudo._advice.resolve import Resolver
from dudo._agents.agent import Agent, StoredAgent
from dudo._agents.names import built_in
from dudo._policy.policy import Policy, profile_of
from dudo._web.fields import FieldError, Fields
from dudo._web.solving import policy_for
from dudo._web.views import View, advice_view, grade_view, move_view, moves_view, wild_view
from dudo.games._internal import (
    DUDO,
    MAX_DICE,
    DudoError,
    format_hand,
    parse_action,
    parse_bids,
    parse_seat_hand,
    quoted,
)


class Kind(NamedTuple):
    name: str
    meaning: str


class _Turn(NamedTuple):
    position: Position
    hand: int


LIKELY, UNLIKELY = 0.75, 0.4  # a bid's plain odds, given the mover's hand
KINDS = {
    "opening": Kind("Opening a round", "You make the first bid."),
    "likely": Kind("After a likely bid", f"Given your dice, its odds are {LIKELY:.0%} or more."),
    "close": Kind("After a close bid", f"Its odds are {UNLIKELY:.0%} to {LIKELY:.0%}."),
    "unlikely": Kind("After an unlikely bid", f"Its odds are under {UNLIKELY:.0%}."),
    "wild": Kind("After a bid on wild dice", "Only the wild dice count for it."),
}
MOST_DEALS = 200  # some kinds never come up under some rules
MOST_TRIED = 6  # of the kind asked for, since each may need a re-solve
CASUAL = 1 / 3  # the share of deals whose opponent bids like a person, and not like the solver
HOPE = 0.15  # in a real decision, the best move wins at least this often
AT_STAKE = 0.05  # and a natural one this much less often


def question(fields: Fields, resolver: Resolver) -> View:
    """A real decision from a round that was played out, of the kind asked for if there is one."""
    wanted, rng = fields.text("kind", ""), random.Random(fields.number("seed"))
    if wanted and wanted not in KINDS:
        raise FieldError("kind", f"no kind is {quoted(wanted)}: choose from {', '.join(KINDS)}")
    if fields.text("round", "") == "any":
        round = fields.round_of(f"{rng.randint(1, MAX_DICE)}v{rng.randint(1, MAX_DICE)}")
    else:
        round = fields.round()
    policy = policy_for(round)
    fitting = (turn for turn in _turns(policy, rng) if _kind(*turn) == wanted)
    tried = chain(islice(fitting, MOST_TRIED if wanted else 0), _turns(policy, rng))
    if not (found := next((turn for turn in tried if _is_decision(*turn, resolver)), None)):
        raise DudoError(f"{round.title} has no real decision to practise: choose more dice")
    return _view(*found)


def _view(position: Position, number: int) -> View:
    round, seat = position.round, position.seat
    hand, bids = round.hands(seat)[number], [round.bid(bid) for bid in position.bids]
    return {
        "position": {"round": str(round), "rules": round.rules.name}
        | {"hand": format_hand(hand), "bids": " ".join(map(str, bids))},
        "kind": _kind(position, number),
        "wild": wild_view(round),
        "players": [
            {"name": "You", "dice": len(hand), "hand": hand},
            {"name": "They", "dice": round.dice[1 - seat], "hand": ()},
        ],
        "moves": [
            move_view(bid)
            | {"name": "You" if turn % 2 == seat else "They", "own": turn % 2 == seat}
            for turn, bid in enumerate(bids)
        ],
        "ladder": moves_view(round.ladder),
        "legal": moves_view(round.moves[action] for action in position.legal_actions),
    }


def _turns(policy: Policy, rng: random.Random) -> Iterator[_Turn]:
    """One of the stored strategy's turns from each deal, leaving out those that look settled."""
    profile = profile_of(policy)
    solver, casual = StoredAgent(profile), built_in("casual", profile.round)
    for _ in range(MOST_DEALS):
        seat, players = rng.randrange(2), list[Agent]([solver, solver])
        if rng.random() < CASUAL:
            players[1 - seat] = casual
        turns = [turn for turn in _played_out(policy, players, rng) if turn.position.seat == seat]
        if turns := [turn for turn in turns if _looks_open(*turn)]:
            yield rng.choice(turns)


def _played_out(policy: Policy, players: list[Agent], rng: random.Random) -> Iterator[_Turn]:
    position = Position(policy)
    hands = [rng.choices(range(len(p)), p.tolist())[0] for p in map(position.prior, (0, 1))]
    while True:
        hand = hands[position.seat]
        yield _Turn(position, hand)
        chances = players[position.seat].moves(position.bids, hand)
        (action,) = rng.choices(list(chances), list(chances.values()))
        if action == DUDO:
            return
        position = position.after(action)


def _plain_odds(position: Position, hand: int) -> float:
    return float(position.truth(position.last_bid, position.prior(1 - position.seat))[hand])


def _looks_open(position: Position, hand: int) -> bool:
    """Whether there is a raise to make, and the last bid may be true."""
    return not position.bids or (
        len(position.legal_actions) > 1 and _plain_odds(position, hand) > 0
    )


def _is_decision(position: Position, hand: int, resolver: Resolver) -> bool:
    """Whether the round can be won, and an opening, dudo or a face's lowest raise is a mistake."""
    round, advice = position.round, advise_at(position, hand, resolver)
    wins = {round.action_ids[option.action]: option.win for option in advice.actions}
    natural = position.legal_actions
    if position.bids:
        natural = [DUDO, *{round.bid(bid).face: bid for bid in reversed(natural[1:])}.values()]
    best, worst = max(wins.values()), min(wins[action] for action in natural)
    return best >= HOPE and best - worst >= AT_STAKE + advice.uncertainty


def _kind(position: Position, hand: int) -> str:
    if not position.bids:
        return "opening"
    if position.round.bid(position.last_bid).face == position.round.wild_face:
        return "wild"
    true = _plain_odds(position, hand)
    return "likely" if true >= LIKELY else "close" if true >= UNLIKELY else "unlikely"


def answer(fields: Fields, resolver: Resolver) -> View:
    round = fields.round()
    bids = tuple(fields.parsed("bids", partial(parse_bids, round), ""))
    position = Position(policy_for(round), bids)
    dice = fields.parsed("hand", partial(parse_seat_hand, round, position.seat))
    action = fields.parsed("action", lambda move: parse_action(round, move, position.last_bid))
    hand = round.hand_number(dice)
    advice = advise_at(position, hand, resolver)
    grade = advice.grade(round.action_names[action])
    return {"grade": grade_view(grade), "advice": advice_view(round, advice)}
