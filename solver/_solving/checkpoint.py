"""A solve's whole state, in a file from which it goes on as if it had never stopped."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._engine.cfr import Learner
from dudo._engine.search import Search
from dudo._engine.subgame import Subgame
from dudo._engine.table.certificate import values_and_gains
from dudo._engine.table.passes import table_search
from dudo._engine.tree import START, STORED, Tree
from dudo._engine.updates import UPDATE_RULES, UpdateRule, update_rule
from dudo._policy import archive, codec
from dudo._solving import migration
from dudo._solving.floors import seats_game
from dudo._solving.run import Run, SeatsRun
from dudo._solving.schedule import Schedule
from dudo._solving.seat import SeatJob
from dudo._solving.table import TableRun, table_game
from dudo._tables import Stakes
from dudo.games._internal import DudoError, Round

_LEARNT = dict(
    zip(Learner._fields, (np.float32, np.float32, float, np.float32, float), strict=True)
)
_RULES = {
    rule.title: rule
    for name in UPDATE_RULES
    for rule in (update_rule(name), update_rule(name, True))
}
_LARGEST = 1e15  # no regret or weight gets near this, and sums of them stay finite


def _decode_real(field: Any) -> float:
    """Float32 estimates can fall just below 0."""
    return -codec.decode_number(-field) if field < 0 else codec.decode_number(field)


def _decode_count(field: Any) -> int:
    _require(codec.decode_count(field) < 10**18)
    return int(field)


_JOB: dict[str, Callable[[Any], Any]] = {
    "value": _decode_real,
    "lag": codec.decode_number,
    "iterations": _decode_count,
    "work": _decode_count,
    "full": bool,
}


def save(run: Run, path: Path) -> None:
    blocks: codec.Blocks = {}
    for strategy in run.strategies:
        blocks |= codec.encode_strategy(strategy)
    for seat, search in enumerate(run.searches):
        arrays = {name: getattr(search.tree, name) for name in STORED} | search.learner._asdict()
        blocks |= {f"seat{seat}/search/{name}": array for name, array in arrays.items()}
    fields = codec.encode_game(run.round, run.stakes) | {
        "update": run.rule.title,
        "limits": [codec.encode_floor(strategy.floor) for strategy in run.strategies],
        "seconds": run.seconds,
        "history": run.history,
        "history_iterations": run.history_iterations,
        "last_gain": run.last_gain,
    }
    if isinstance(run, SeatsRun):
        fields["schedule"] = asdict(run.schedule)
        fields["seats"] = [
            {name: getattr(job, name) for name in _JOB} | _encode_search(job.search, job.floor)
            for job in run.jobs
        ]
    if isinstance(run, TableRun):
        own = {"earlier": run.earlier, "full": run.full}
        fields["seats"] = [own | _encode_search(run.search, run.floor)]
    archive.write(path, "checkpoint", fields, blocks)


def _encode_search(search: Search, floor: int) -> dict[str, Any]:
    counters = {"iterations": search.iterations, "pace": search.pace}
    return {"search": codec.encode_floor(floor) | counters}


def restore(path: Path) -> Run:
    with archive.reading(path, "checkpoint") as reader:
        if reader.version == 1:
            reader.fields = migration.upgrade_fields(reader.fields)
        fields, number = reader.fields, codec.decode_number
        round, stakes = codec.decode_game(fields)
        rule = _RULES[fields["update"]]
        run: Run
        if round.seats == 2:
            jobs = [_restore_job(reader, round, stakes, rule, seat) for seat in (0, 1)]
            run = SeatsRun(jobs, _restore_schedule(fields["schedule"]))
        else:
            run = _restore_table(reader, round, rule)
        age, gap = fields["last_gain"]
        run.seconds, run.last_gain = number(fields["seconds"]), (_decode_count(age), number(gap))
        run.history = [
            (number(at), number(low), number(high)) for at, low, high in fields["history"]
        ]
        run.history_iterations = list(map(_decode_count, fields.get("history_iterations", ())))
        return run


def _restore_schedule(phase: dict[str, Any]) -> Schedule:
    return Schedule(
        bool(phase["exploring"]),
        _decode_count(phase["until"]),
        _decode_count(phase["settled_age"]),
        _decode_real(phase["distance"]),
    )


def _restore_job(
    reader: archive.Reader, round: Round, stakes: Stakes, rule: UpdateRule, seat: int
) -> SeatJob:
    fields = reader.fields["seats"][seat]
    game = seats_game(round, stakes, seat, codec.decode_floor(round, fields["search"]))
    job = SeatJob(
        stakes,
        _restore_search(reader, round, Search.start(game, rule), seat),
        codec.decode_strategy(reader, round, seat),
        **{name: decode(fields[name]) for name, decode in _JOB.items()},
    )
    job.recertify()
    return job


def _restore_table(reader: archive.Reader, round: Round, rule: UpdateRule) -> TableRun:
    fields, best = reader.fields["seats"][0], codec.decode_strategies(reader, round)
    floor = codec.decode_floor(round, fields["search"])
    _require(floor == 1 or not round.palifico)
    search = _restore_search(reader, round, table_search(table_game(round, floor), rule), 0)
    earlier, full = _decode_count(fields["earlier"]), bool(fields["full"])
    return TableRun(search, floor, best, values_and_gains(best), earlier, full)


def _restore_search(reader: archive.Reader, round: Round, fresh: Search, seat: int) -> Search:
    """The saved search of the same game as `fresh`."""
    if reader.version == 1:
        arrays = migration.upgrade_search(reader, seat)
    else:
        kinds = STORED | _LEARNT
        arrays = {name: reader.array(f"seat{seat}/search/{name}", kinds[name]) for name in kinds}
    _check_tree(round, fresh.game, *(arrays[name].astype(np.int64) for name in STORED))
    tree = Tree.of(fresh.game, *(arrays[name] for name in STORED))
    learner = Learner(*(arrays[name] for name in _LEARNT))
    _require(
        [len(arrays[name]) for name in _LEARNT] == [len(tree.hand)] * 3 + [len(tree.decision)] * 2
    )
    _require(all(np.all(np.abs(array) < _LARGEST) for array in learner))
    _require(np.all((learner.strategy >= 0) & (learner.strategy < 1.001) & (learner.average >= 0)))
    fields = reader.fields["seats"][seat]["search"]
    iterations, pace = _decode_count(fields["iterations"]), codec.decode_number(fields["pace"])
    return replace(fresh, tree=tree, learner=learner, iterations=iterations, pace=pace)


def _check_tree(round: Round, game: Subgame, *columns: NDArray[np.int64]) -> None:
    """Raise unless the columns fit together as `tree` describes, which the kernels take on trust.

    A pointer that is out of range raises IndexError, which the reader reports as damage.
    """
    bid, parent, node, hand, infoset, decision, previous = columns
    seed = Tree.spanning(game)
    deals, bids = seed.deals, slice(START + 1, None)
    _require(len(bid) == len(parent) and len(node) == len(hand) == len(infoset))
    _require(len(decision) == len(previous))
    for name, column in zip(STORED, columns, strict=True):
        _require(np.array_equal(column[: len(getattr(seed, name))], getattr(seed, name)))

    _require(np.all((parent[bids] >= START) & (parent[bids] < np.arange(len(bid))[bids])))
    _require(np.all(np.diff(parent[START:] << 8 | bid[START:]) > 0))
    made, above = np.zeros(len(bid), np.int64), np.arange(len(bid))  # moves so far, by node
    while np.any(above > START):
        made, above = made + (above > START), parent[above]
    asked, last = bid - len(game.tables.face), bid[parent]  # `asked` counts a calza's caller
    mover = (made - 1 + np.maximum(asked, 0)) % round.seats
    raises, calzas = np.flatnonzero((made > 0) & (asked < 0)), asked >= 0
    lowest = game.tables.next_bid[mover[raises], last[raises], game.tables.face[bid[raises]]]
    _require(np.all((lowest > 0) & (bid[raises] >= lowest)) and not np.any(calzas[parent]))
    _require(np.all(asked < round.calza + round.asked) and np.all(made[calzas] > 1))
    _require(np.all(game.hands[mover[node[deals:]], hand[deals:]]))

    _require(np.all(np.diff(node) >= 0) and np.all(node[deals:] > START))
    _require(np.all(np.diff(decision) >= 0) and np.all(decision[1:] >= START))
    _require(np.array_equal(decision[infoset[deals:]], parent[node[deals:]]))
    own, left = parent[node[deals:]], round.seats - 1 - np.maximum(asked[node[deals:]], 0)
    for step in range(round.seats - 1):  # up to the hand's last bid, or its deal
        own = np.where(step < left, parent[own], own)
    own = np.where(own > START, own, np.minimum(mover[node[deals:]], START))
    _require(np.array_equal(node[previous[infoset[deals:]]], own))
    _require(np.all(np.bincount(infoset, minlength=len(decision))))
    _require(np.array_equal(hand[previous[infoset[deals:]]], hand[deals:]))
    for keys in node << 16 | hand, decision << 32 | previous:
        _require(np.all(np.diff(np.sort(keys)) > 0))


def _require(holds: bool | np.bool_) -> None:
    if not holds:
        raise DudoError("it is damaged: a search is inconsistent")
