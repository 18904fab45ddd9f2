import signal
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import psutil
import pytest

import dudo
from dudo._match.chain import rounds_from
from dudo._match.starts import criteria_for, solve_match
from dudo._solving import workers
from dudo._solving.stopping import StopCriteria
from dudo.games._internal import parse_round
from support.forging import flip_byte

GAP = 2e-3
CRITERIA = criteria_for(rounds_from(parse_round("2v2", "no-wilds")), GAP)


@pytest.fixture(scope="module")
def alone():
    return {round: dudo.solve(str(round), rules="no-wilds", gap=GAP).bounds for round in CRITERIA}


def bounds(table):
    return {round: start.round for round, start in table.items()}


def test_local_processes_give_what_single_solves_give(tmp_path, alone):
    with workers.processes(1e9, 2) as team:
        assert bounds(solve_match(CRITERIA, tmp_path, team)) == alone


def test_an_interrupted_batch_keeps_its_work_and_resumes(tmp_path, alone):
    finished, again = [], []

    def press(round, progress, stopped):
        if stopped == "gap":
            finished.append(round)
            signal.raise_signal(signal.SIGINT)

    with ThreadPoolExecutor(2) as threads:
        team = workers.Workers(threads, lambda: 2)
        with pytest.raises(KeyboardInterrupt):
            solve_match(CRITERIA, tmp_path, team, press)
        table = solve_match(CRITERIA, tmp_path, team, lambda round, *_: again.append(round))
    assert set(again) == set(CRITERIA) - set(finished) != set()
    assert bounds(table) == alone


def test_a_file_whose_manifest_alone_is_sound_is_solved_again(tmp_path):
    criteria = criteria_for([parse_round("1v1", "no-wilds", 3)], GAP)
    with ThreadPoolExecutor(1) as threads:
        team = workers.Workers(threads, lambda: 1)
        solve_match(criteria, tmp_path, team)
        flip_byte(path := tmp_path / "no-wilds-d3-1v1.dudo", 80)
        solve_match(criteria, tmp_path, team)
    assert dudo.load(path).gap <= GAP


def test_a_dask_cluster_survives_a_killed_worker(tmp_path, alone):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        victim, slices = psutil.Process(cluster.workers[0].pid), []

        def kill_one(*report):
            slices.append(report)
            if len(slices) == 5:
                victim.kill()

        with workers.cluster(cluster.scheduler_address) as team:
            table = solve_match(CRITERIA, tmp_path / "policies", team, kill_one)
    assert len(slices) > 10
    assert not victim.is_running()
    assert bounds(table) == alone


@pytest.mark.parametrize(("cores", "shares"), [(4, {2}), (0, {1})], ids=["local", "cluster"])
def test_a_job_leaves_cores_for_the_round_that_is_about_to_start(tmp_path, cores, shares):
    lengths, given, finished = {"1v1": 1, "1v2": 400, "2v1": 400}, [], []

    class AtOnce(Executor):
        def submit(self, job, *arguments):
            given.append((len(lengths) - len(finished), arguments[-1]))
            (done := Future()).set_result(job(*arguments[:-1], 1))
            return done

    criteria = {
        parse_round(name, "no-wilds", 4): StopCriteria(0, iterations=iterations)
        for name, iterations in lengths.items()
    }
    team = workers.Workers(AtOnce(), lambda: 2, cores)
    solve_match(criteria, tmp_path, team, lambda _, __, stop: stop and finished.append(stop))
    assert {threads for left, threads in given if left > 1} == shares
    assert {threads for left, threads in given if left == 1} == {max(cores, 1)}
