"""Rounds, stakes and strategies as the fields and blocks of an archive."""

import re
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._engine.strategy import Strategy
from dudo._engine.threads import Threads
from dudo._policy.archive import Count, Number, Reader, checked
from dudo._policy.exploited import Exploited
from dudo._policy.stakes import UNKNOWN, are_for_match, contradict, differ_in_match, in_match
from dudo._stakes import Stakes
from dudo.games._internal import DudoError, Round, parse_rules, quoted

Blocks = dict[str, NDArray[Any]]
EXPLOITED = "exploited"
_BLOCKS = "action", "children", "cells", "hand", "weight"  # the file's names for `Strategy.ARRAYS`


def encode_game(round: Round, stakes: Stakes) -> dict[str, Any]:
    chances = stakes.chances if are_for_match(round, stakes) else None
    game = {"rules": round.rules.name, "dice": round.dice, "sides": round.sides}
    return game | {"palifico": round.palifico, "stakes": chances}


def decode_game(fields: dict[str, Any]) -> tuple[Round, Stakes]:
    dice = checked(fields["dice"], tuple[Count, ...])
    palifico = checked(fields.get("palifico", False), bool)
    round = Round(parse_rules(fields["rules"]), dice, fields["sides"], palifico)
    if fields["stakes"] is None:
        return round, Stakes.alone(round)
    if round.seats > 2 or not fields["stakes"]:
        raise DudoError(f"its stakes are impossible under the rules of {round.title}")
    stakes = Stakes(checked(fields["stakes"], tuple[tuple[tuple[Number, ...], ...], ...]))
    if are_for_match(round, stakes) and (
        not differ_in_match(round) or contradict(stakes, in_match(round, lambda _: UNKNOWN))
    ):
        raise DudoError(f"its stakes are impossible under the rules of {round.title}")
    return round, stakes


def encode_floor(floor: int) -> dict[str, int | None]:
    """The format names the bid just below the floor, and has a cap, which nothing reads."""
    return {"low": floor - 1, "cap": None}


def decode_floor(round: Round, fields: dict[str, Any]) -> int:
    if (below := checked(fields["low"], Count)) not in (0, *round.openings[:-1]):
        raise DudoError("it is damaged: a seat's limits are impossible")
    return int(below) + 1


def encode_exploited(mark: Exploited | None) -> dict[str, Any]:
    if not mark:
        return {}
    limits = [encode_floor(strategy.floor) for strategy in mark.strategies]
    return {EXPLOITED: {"player": mark.player, "risk": mark.risk, "limits": limits}}


def decode_exploited(fields: dict[str, Any]) -> Exploited | None:
    """Without any strategies of that player."""
    if EXPLOITED not in fields:
        return None
    if not re.fullmatch(r"[a-z0-9 =,:.+-]{1,400}", player := fields[EXPLOITED]["player"]):
        raise DudoError(f"it is damaged: {quoted(player)} stands where a player's name belongs")
    return Exploited(player, checked(fields[EXPLOITED]["risk"], Number))


def encode_strategy(strategy: Strategy, owner: str = "") -> Blocks:
    """`owner` is `EXPLOITED` for a strategy of that player, and empty for the policy's own."""
    blocks = {
        block: getattr(strategy, name) for block, name in zip(_BLOCKS, Strategy.ARRAYS, strict=True)
    }
    # Steps from hand to hand pack better than the hands. Each node starts again from 0.
    steps = np.diff(strategy.hand, prepend=np.uint16(0))
    starts = strategy.first_sequence[:-1][strategy.sequences > 0]
    steps[starts] = strategy.hand[starts]
    blocks["hand"] = steps
    return {
        _block(owner, strategy.seat, name): block.astype(np.min_scalar_type(block.max(initial=0)))
        for name, block in blocks.items()
    }


def _block(owner: str, seat: int, name: str) -> str:
    return f"{owner}/seat{seat}/{name}".removeprefix("/")


def decode_strategies(reader: Reader, round: Round, owner: str = "") -> tuple[Strategy, ...]:
    with Threads(2) as threads:
        strategies = threads.share(
            partial(_decode_strategy, reader, round, owner), range(round.seats)
        )
    if len({strategy.floor for strategy in strategies[1:]}) > 1:
        raise DudoError("the strategy is invalid: the seats merge different openings")
    return tuple(strategies)


def _decode_strategy(reader: Reader, round: Round, owner: str, seat: int) -> Strategy:
    kinds = np.uint8, np.uint8, np.uint16, np.uint16, np.uint32
    action, children, sequences, steps, weight = (
        reader.array(_block(owner, seat, name), kind)
        for name, kind in zip(_BLOCKS, kinds, strict=True)
    )
    if sequences.sum(dtype=np.int64) != len(steps):
        raise DudoError("the strategy is invalid: sequence arrays differ in length")
    running = np.cumsum(np.concatenate([np.zeros(1, np.uint16), steps]), dtype=np.uint16)
    hand = running[1:] - running[np.cumsum(sequences, dtype=np.int64) - sequences].repeat(sequences)
    fields = reader.fields[owner] if owner else reader.fields
    floor = decode_floor(round, fields["limits"][seat])
    strategy = Strategy(round, seat, floor, action, children, sequences, hand, weight)
    strategy.check()
    return strategy


def encode_proof(proof: bytes | None) -> Blocks:
    return {} if proof is None else {"proof": np.frombuffer(proof, np.uint8)}


def decode_proof(reader: Reader) -> bytes | None:
    return reader.array("proof", np.uint8).tobytes() if "proof" in reader.fields["blocks"] else None
