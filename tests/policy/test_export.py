"""Frames and exports give right tables."""

import csv
import io
import json
import re
import sys
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pandas
import pytest

import dudo
from dudo.games._internal import parse_round
from support.plain_play import deals, distance, held


@pytest.fixture(scope="module")
def policy():
    return dudo.load("2v2")


@pytest.fixture(scope="module")
def frame(policy):
    return policy.to_frame()


def test_every_decision_of_self_play_has_its_rows_and_its_reach(policy, frame):
    expected = Counter()
    for bids, joint, strategy in deals(policy):
        for number, reach in enumerate(joint.sum(axis=1)):
            hand = policy.hands(len(bids) % 2)[number]
            for action, chances in strategy.items():
                if reach * chances[number]:
                    bluff = action != "dudo" and held(hand, action) == 0
                    key = " ".join(bids), " ".join(map(str, hand)), action, bluff
                    expected[key] = reach * chances[number]
    reached = frame[frame.reach > 0]
    keys = zip(reached.bids, reached.hand, reached.action, reached.bluff, strict=True)
    assert dict(zip(keys, reached.reach * reached.probability, strict=True)) == pytest.approx(
        expected, rel=1e-9, abs=0
    )
    assert not frame.duplicated(["bids", "hand", "action"]).any()


def test_weighted_means_equal_those_of_sampled_rounds(policy, frame):
    """Per round: the bids, the bluffs, and the answers to a bid that is two above the average."""
    names, rounds = parse_round("2v2").action_names, 20_000

    @cache
    def counts(hand, last, action):
        two_above = bool(last) and distance(last, hand, 2) == 2
        bid = action != "dudo"
        return bid, bid and not held(hand, action), two_above, two_above and not bid

    sample, seen = dudo.sample(policy, policy, "2v2", rounds=rounds, seed=0), []
    for hands, actions in zip(sample.hands.tolist(), sample.actions.tolist(), strict=True):
        moves = ["", *(names[action] for action in actions if action >= 0)]
        turns = enumerate(pairwise(moves))
        seen.append(np.sum([counts(tuple(hands[turn % 2]), *pair) for turn, pair in turns], axis=0))

    rows = frame[frame.reach > 0]
    listed = np.array(
        [
            counts(tuple(map(int, row.hand.split())), row.bids.rpartition(" ")[2], row.action)
            for row in rows.itertuples()
        ]
    )
    listed[:, 1] = rows.bluff
    exact = (rows.reach * rows.probability).to_numpy() @ listed
    assert np.all(np.abs(np.mean(seen, axis=0) - exact) < 4 * np.std(seen, axis=0) / rounds**0.5)


@pytest.mark.parametrize("bids", ["", "1x6", "1x2 4x6"])
def test_one_position_has_every_hand_and_agrees_with_the_whole(policy, frame, bids):
    position = policy.to_frame(bids)
    assert position.groupby("hand").probability.sum().tolist() == pytest.approx([1] * 21)
    whole = frame[(frame.bids == bids) & (frame.reach > 0)]
    assert position[position.reach > 0].values.tolist() == whole.values.tolist()


def test_the_file_holds_the_whole_strategy(run, rough, tmp_path):
    rough.save(tmp_path / "p.dudo")
    table = {}
    for row in csv.DictReader(io.StringIO(run("export", tmp_path / "p.dudo")[1])):
        table.setdefault((row["hand"], row["bids"]), {})[row["action"]] = float(row["probability"])

    def exported(hand, bids):
        return table.get((f"[{' '.join(map(str, hand))}]", " ".join(bids) or "[]"), "dudo")

    assert dudo.best_response(exported, "2v1").bounds == pytest.approx(rough.bounds)


def test_plain_read_csv_keeps_every_row_and_no_text_passes_for_a_number(run):
    policy, read = dudo.load("1v2"), pandas.read_csv(io.StringIO(run("export", "1v2")[1]))
    assert read.groupby(["bids", "hand"]).size().sum() == len(read)
    assert not [text for text in {*read.bids, *read.hand} if not re.match(r"\[|\d+x\d", text)]
    opening = read.iloc[0]
    advice = dudo.advise(policy, opening.hand, opening.bids)  # both read back as they are
    assert opening.action in [each.action for each in advice.actions if each.probability]

    plain = read.assign(bids=read.bids.str.strip("[]"), hand=read.hand.str.strip("[]"))
    pandas.testing.assert_frame_equal(plain, policy.to_frame())
    rows = json.loads(run("export", "1v2", "--json")[1])["rows"]
    pandas.testing.assert_frame_equal(pandas.DataFrame(rows), policy.to_frame())


def test_without_pandas_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"dudo\[pandas\]"):
        dudo.load("1v1").to_frame()
