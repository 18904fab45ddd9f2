"""The GPU back end, on a mock of a card. Two tests need more: the gpu extra, and a real card."""

import importlib
import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import dudo
from dudo._engine.backend import never
from dudo._engine.cfr import Fading
from dudo._engine.locks import Locked
from dudo._engine.passes import Passes
from dudo._engine.search import Search
from dudo._engine.threads import ONE_THREAD
from dudo._engine.tree import Tree
from dudo._engine.updates import UPDATE_RULES, schedule_of
from dudo._match.chain import every_round
from dudo._match.starts import criteria_for
from dudo._solving import checkpoint, devices
from dudo._solving.floors import first_floor, seats_game
from dudo._stakes import Stakes
from dudo.games._internal import DudoError, parse_round
from support import mock_card
from support.slow_response import slow_bounds


@pytest.fixture
def card():
    with mock_card.plugged_in() as card:
        yield card


@pytest.fixture
def real_card():
    try:
        devices.checked_device("gpu", parse_round("1v1"))
    except DudoError as error:
        pytest.skip(str(error))


def gpu(module):
    return importlib.import_module(f"dudo._engine.gpu.{module}")


def grown(round, seat, update):
    """Ranges and payoffs are uneven, since the back ends need not break a tie alike."""
    floor = first_floor(round, 1e-2)
    random, game = np.random.default_rng(0), seats_game(round, Stakes.alone(round), seat, floor)
    ranges = tuple(random.dirichlet(np.full(len(round.hands(each)), 5)) for each in (0, 1))
    payoff = game.arrays.payoff * random.uniform(0.9, 1, (*game.arrays.payoff.shape[:2], 1))
    game = replace(game, arrays=game.arrays._replace(payoff=payoff), ranges=ranges)
    search = Search.start(game, UPDATE_RULES[update])
    for _ in range(4):
        search.step({0: 1, 1: 1})
    regret = search.learner.regret  # with none, rounding would choose between two equal raises
    regret += random.uniform(0, 1e-3, len(regret))
    return search


def backend_of(kind, search, tree):
    return kind(search.game, tree, Locked.of(search.game, tree, (), 0), ONE_THREAD)


def sequences_of(tree):
    """Each one's bidding and hand, which no layout changes."""
    biddings = [(), ("dealt",)]
    for parent, bid in zip(tree.parent[2:], tree.bid[2:], strict=True):
        biddings.append((*biddings[parent], bid))
    return [(biddings[node], hand) for node, hand in zip(tree.node, tree.hand, strict=True)]


def learnt_by_sequence(tree, learner):
    columns = *learner[:3], *(each[tree.infoset] for each in learner[3:])
    return dict(zip(sequences_of(tree), zip(*columns, strict=True), strict=True))


def check_a_step_against_the_cpus(search):
    to_card, to_host = gpu("card").to_card, gpu("card").to_host
    game, learner, theirs = search.game, search.learner, to_card(search.learner)
    here = backend_of(Passes, search, search.tree)
    there = backend_of(gpu("passes").GpuPasses, search, to_card(search.tree))

    def agree(ours, on_card):
        np.testing.assert_allclose(to_host(on_card), ours, rtol=1e-3, atol=2e-6)

    schedule, _ = schedule_of(search.rule, search.iterations, 2)
    iterated, same = here.iterate(learner, schedule, never), there.iterate(theirs, schedule, never)
    agree(iterated.value, same.value)
    recent = iterated.recent[: len(learner.regret)]
    agree(recent, same.recent)
    agree(learner.regret, theirs.regret)
    agree(learner.challenge_regret, theirs.challenge_regret)

    # From here on both start from the same numbers, so that few choices turn on rounding.
    theirs = to_card(learner)
    fading = Fading(kept=0.5, lost=0.3, seldom=1e-3)
    average, reach = here.average(learner, fading, recent)
    agree([average, reach], there.average(theirs, fading, to_card(recent)))
    agree(learner.regret, theirs.regret)
    for player in 0, 1:
        agree(here.respond(player, reach), there.respond(player, to_card(reach)))
        here.propose(player, game.prior[player], reach, 1e-6)
        there.propose(player, game.prior[player], to_card(reach), 1e-6)
    *ours, added = here.rebuild(learner, reach > 1e-5, 10**6)
    tree, theirs, also_added = to_host(
        there.rebuild(to_card(learner), to_card(reach > 1e-5), 10**6)
    )

    for found, derived in zip(tree, Tree.of(game, *tree[:7]), strict=True):
        np.testing.assert_array_equal(found, derived, strict=True)
    ours, theirs = learnt_by_sequence(*ours), learnt_by_sequence(tree, theirs)
    assert also_added == pytest.approx(added, rel=0.01) and added > 100
    assert len(ours.keys() ^ theirs.keys()) <= 0.03 * added  # some raises still tie
    assert all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys())


@pytest.mark.parametrize(
    ("matchup", "rules", "sides", "seat", "update"),
    [
        ("3v2", "perudo", 6, 0, "dcfr"),
        ("5v2", "perudo", 6, 1, "pcfr+"),
        ("2v3", "bluff", 9, 1, "dcfr"),
        ("3v4", "perudo", 4, 0, "cfr"),
    ],
)
def test_a_step_does_what_the_cpus_does(card, matchup, rules, sides, seat, update):
    round = parse_round(matchup, rules, sides)
    check_a_step_against_the_cpus(grown(round, seat, update))


def test_a_solve_lowers_its_floor_and_is_certified(card):
    seen = []
    policy = dudo.solve("2v1", gap=5e-3, device="gpu", callback=seen.append)
    assert policy.method.stopped == "gap"
    assert slow_bounds(policy) == pytest.approx(policy.bounds, abs=1e-9)
    assert len({each.limits for each in seen}) > 1
    assert policy.method.iterations < 1.5 * dudo.solve("2v1", gap=5e-3).method.iterations


def test_the_order_in_which_the_card_takes_items_changes_nothing(card, tmp_path):
    """The mock shuffles them anew at each launch, so a race between items would show."""
    for name in "ab":
        dudo.solve("2v2", iterations=60, device="gpu", checkpoint=tmp_path / name)
    one, other = (checkpoint.restore(tmp_path / name).search for name in "ab")
    for ours, theirs in zip([*one.tree, *one.learner], [*other.tree, *other.learner], strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_checkpoint_resumes_on_either_device(card, tmp_path):
    gaps = []
    for device, until in ("gpu", 40), ("cpu", 80), ("gpu", 160):
        seen, saved = [], {"checkpoint": tmp_path / "state", "resume": True}
        policy = dudo.solve("2v1", iterations=until, device=device, callback=seen.append, **saved)
        assert until / 2 < seen[-1].iterations == until
        assert not gaps or seen[0].iterations > until / 2
        gaps.append(policy.gap)
    assert gaps[0] > gaps[1] > gaps[2]


def test_a_solve_that_runs_out_of_memory_keeps_its_best_policy(card, monkeypatch, tmp_path):
    def fill_the_card(progress):
        gaps.append(progress.gap)
        if progress.gap < 0.1:
            monkeypatch.setattr(card, "largest_array", 0)

    gaps, saved = [], {"checkpoint": tmp_path / "state", "resume": True}
    policy = dudo.solve("2v2", device="gpu", callback=fill_the_card, **saved)
    assert policy.method.stopped == "memory"
    assert policy.verify() == pytest.approx(policy.bounds)
    assert policy.gap == gaps[-1] < 0.1
    with pytest.raises(DudoError, match="no room"):
        dudo.solve("2v2", device="gpu", **saved)
    assert dudo.solve("2v2", gap=0.02, **saved).gap <= 0.02


def test_the_tree_grows_only_as_far_as_the_card_has_room(card, monkeypatch, tmp_path):
    monkeypatch.setattr(card, "free_bytes", 2e7)
    dudo.solve("4v4", iterations=80, device="gpu", checkpoint=tmp_path / "state")
    run = checkpoint.restore(tmp_path / "state")
    assert run.full
    assert run.search.footprint < card.free_bytes / devices.CARD_FOOTPRINT


def test_the_commands_solve_on_the_card(card, run, tmp_path, monkeypatch):
    solved, passes = set(), gpu("passes").GpuPasses

    def watching(self, *arguments, iterate=passes.iterate):
        solved.add(self.game.prior.tobytes())
        return iterate(self, *arguments)

    dudo.solve("1v1", iterations=1, device="gpu")  # the first solve warms up on another round
    monkeypatch.setattr(passes, "iterate", watching)
    status, output, _ = run("solve", "1v1", "--gap", 1e-3, "--device", "GPU", "--json")
    assert status == 0 and len(solved) == 1
    assert json.loads(output)["lower"] <= 17 / 36 <= json.loads(output)["upper"]
    options = "--sides", 2, "--iterations", 2, "--out", tmp_path / "all"
    assert run("solve", "all", "--device", "gpu", *options)[0] == 0
    assert len(list((tmp_path / "all").glob("*.dudo"))) == 25
    assert len(solved) == 1 + 25


def test_solving_every_round_aims_closer_on_the_card():
    rounds = every_round(parse_round("5v5"))
    gaps = {str(round): each.gap for round, each in criteria_for(rounds, device="gpu").items()}
    assert (gaps["1v1"], gaps["3v3"], gaps["5v5"]) == (1e-6, 1e-4, 1e-4)
    assert {each.gap for each in criteria_for(rounds, 0.01, "gpu").values()} == {0.01}


@pytest.mark.parametrize(
    ("matchup", "options", "cause"),
    [
        ("1v1", {"device": "tpu"}, "no device is called 'tpu'"),
        ("1v1", {"device": None}, "no device is called"),
        ("1v1v1", {"device": "gpu"}, "two players"),
        ("1v1", {"device": "gpu", "exact": True}, "only on the CPU"),
        ("1v1", {"device": "gpu", "whole_tree": True}, "only on the CPU"),
    ],
)
def test_what_the_card_cannot_solve_is_refused(matchup, options, cause):
    with pytest.raises(DudoError, match=cause):
        dudo.solve(matchup, **options)


@pytest.mark.parametrize("matchup", ["2v1", "all"])
@pytest.mark.parametrize("missing", ["cupy", "numba_cuda", "card"])
def test_the_error_says_what_is_missing_before_any_work(card, run, home, matchup, missing):
    with pytest.MonkeyPatch.context() as patch:
        if missing == "card":
            patch.setattr(card, "present", False)
        else:
            patch.setitem(sys.modules, missing, None)
        status, output, errors = run("solve", matchup, "--device", "gpu")
    assert status and not output and not home.exists()
    assert ("no GPU was found" if missing == "card" else "dudo[gpu]") in errors


def test_a_cluster_is_not_asked_for_its_cards(run):
    assert "for the CPU" in run("solve", "all", "--device", "gpu", "--workers", 2)[2]


def test_every_kernel_compiles_for_cuda(monkeypatch):
    """To PTX, which needs the gpu extra but no card."""
    pytest.importorskip("numba_cuda")
    from numba import cuda

    with mock_card.plugged_in() as card:
        dudo.solve("2v1", iterations=40, device="gpu")
        monkeypatch.setattr(gpu("card"), "cuda", cuda)
    oldest = SimpleNamespace(compute_capability=(7, 5))  # numba asks for it at each inner function
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: oldest)
    assert len(card.kernels) == 12
    for function, types in card.kernels.items():
        ptx, _ = cuda.compile_ptx(function, types, cc=oldest.compute_capability)
        parameters = ptx.split(".entry")[1].split(")")[0].count(".param")
        assert 0 < 8 * parameters <= 4096  # bytes: more may fail only at the launch
        assert "atom." not in ptx


def test_a_real_card_does_what_the_cpu_does(real_card):
    check_a_step_against_the_cpus(grown(parse_round("3v2"), 1, "dcfr"))
    policy = dudo.solve("2v2", gap=1e-3, device="gpu")
    lower, upper = dudo.solve("2v2", gap=1e-3).bounds
    assert policy.gap <= 1e-3
    assert policy.bounds[0] <= upper and lower <= policy.bounds[1]
