"""A solve's whole state, in a file from which it goes on as if it had never stopped.

Format 3 is an archive like a policy's, named "dudo checkpoint", uncompressed and of up to 16 GiB.
It has each seat's best strategy, and under `search/` the arrays of the restricted game, the
regrets, and the present and average strategies. The manifest has the floor, the counters and the
place in the schedule. On reading, the arrays are checked and the certificate is recomputed.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dudo._engine.certificate import guarantee
from dudo._engine.cfr import Learner
from dudo._engine.search import Search
from dudo._engine.subgame import AnySubgame
from dudo._engine.table.certificate import values_and_gains
from dudo._engine.table.passes import table_search
from dudo._engine.tree import START, STORED, Tree
from dudo._engine.updates import UPDATE_RULES, UpdateRule, title_of, update_rule
from dudo._policy import archive, codec
from dudo._policy.archive import Count, Number
from dudo._solving import migration
from dudo._solving.run import Run
from dudo._solving.schedule import Schedule
from dudo._solving.slices import fresh_run
from dudo._solving.table import TableRun, table_game
from dudo._solving.two_players import TwoPlayerRun
from dudo.games._internal import DudoError, Round

_LEARNT = dict(
    zip(Learner._fields, (np.float32, np.float32, float, np.float32, float), strict=True)
)
_NAMED = [update_rule(name, whole_tree) for name in UPDATE_RULES for whole_tree in (False, True)]
_LARGEST = 1e15  # no regret or weight gets near this, and sums of them stay finite


@dataclass
class _Counters:
    iterations: Count
    earlier: Count
    pace: Number
    full: bool


def save(run: Run, path: Path) -> None:
    search = run.search
    tree, learner = search.backend.fetched((search.tree, search.learner))
    arrays = {name: getattr(tree, name) for name in STORED} | learner._asdict()
    blocks = {f"search/{name}": array for name, array in arrays.items()}
    for strategy in run.strategies:
        blocks |= codec.encode_strategy(strategy)
    counters = _Counters(search.iterations, run.earlier, search.pace, run.full)
    fields = codec.encode_game(run.round, run.stakes) | {
        "update": title_of(run.rule),
        "limits": [codec.encode_floor(strategy.floor) for strategy in run.strategies],
        "search": codec.encode_floor(run.floor) | asdict(counters),
        "seconds": run.seconds,
        "history": run.history,
        "history_iterations": run.history_iterations,
        "last_gain": run.last_gain,
    }
    if isinstance(run, TwoPlayerRun):
        fields["schedule"] = asdict(run.schedule)
        fields["skipped"] = run.skipped.start, run.skipped.stop
    archive.write(path, "checkpoint", fields, blocks)


def restore(path: Path, rule: UpdateRule | None = None) -> Run:
    """A file names its update rule but cannot hold it, so a user's own `rule` must be given."""
    rules = {title_of(each): each for each in [*_NAMED, rule] if each}
    with archive.reading(path, "checkpoint") as reader:
        round, stakes = codec.decode_game(reader.fields)
        if reader.version < 3:
            fields, arrays = migration.upgrade(reader, round, STORED | _LEARNT)
        else:
            fields, kinds = reader.fields, (STORED | _LEARNT).items()
            arrays = {name: reader.array(f"search/{name}", kind) for name, kind in kinds}
        run = fresh_run(round, stakes, rules[fields["update"]])
        run.floor = codec.decode_floor(round, fields["search"])
        run.strategies = codec.decode_strategies(reader, round)
        if isinstance(run, TwoPlayerRun):
            run.schedule = archive.checked(fields["schedule"], Schedule)
            _require(len(run.schedule.values) == len(run.schedule.doubts) == 2)
            _require(min(run.schedule.aim, *run.schedule.doubts) > 0)
            run.guarantees = [guarantee(strategy, stakes) for strategy in run.strategies]
            run.skipped = range(
                *archive.checked(fields.get("skipped", (0, 0)), tuple[Count, Count])
            )
            _require(run.skipped.stop <= len(round.ladder) + 1)
            run.search.game = run.game
        if isinstance(run, TableRun):
            _require(run.floor == 1 or not round.palifico)
            run.gains = values_and_gains(run.strategies)
            run.search = table_search(table_game(round, run.floor), run.rule)
        _restore_search(run.search, round, arrays)
        _restore_progress(run, fields)
        return run


def _restore_progress(run: Run, fields: dict[str, Any]) -> None:
    counters = archive.checked(fields["search"], _Counters)
    run.search.iterations, run.search.pace = counters.iterations, counters.pace
    run.earlier, run.full = counters.earlier, counters.full
    run.seconds = archive.checked(fields["seconds"], Number)
    run.last_gain = archive.checked(fields["last_gain"], tuple[Count, Number])
    run.history = archive.checked(fields["history"], list[tuple[Number, Number, Number]])
    run.history_iterations = archive.checked(fields.get("history_iterations", []), list[Count])


def _restore_search(search: Search, round: Round, arrays: codec.Blocks) -> None:
    _check_tree(round, search.game, *(arrays[name].astype(np.int64) for name in STORED))
    search.tree = tree = Tree.of(search.game, *(arrays[name] for name in STORED))
    search.learner = learner = Learner(*(arrays[name] for name in _LEARNT))
    _require(
        [len(arrays[name]) for name in _LEARNT] == [len(tree.hand)] * 3 + [len(tree.decision)] * 2
    )
    _require(all(np.all(np.abs(array) < _LARGEST) for array in learner))
    _require(np.all((learner.strategy >= 0) & (learner.strategy < 1.001) & (learner.average >= 0)))


def _check_tree(round: Round, game: AnySubgame, *columns: NDArray[np.int64]) -> None:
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
    asked, last = bid - len(game.kernel_arrays.face), bid[parent]  # `asked` counts a calza's caller
    mover = (made - 1 + np.maximum(asked, 0)) % round.seats
    raises, calzas = np.flatnonzero((made > 0) & (asked < 0)), asked >= 0
    lowest = game.kernel_arrays.next_bid[
        mover[raises], last[raises], game.kernel_arrays.face[bid[raises]]
    ]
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
