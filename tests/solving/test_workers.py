"""Batches end when their workers do, and take on no more than the machine allows."""

import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor

import psutil
import pytest

import dudo
from dudo._match.starts import solve_match
from dudo._solving import batch, checkpoint, machine, workers
from dudo._solving.stopping import StopCriteria
from dudo.games._internal import parse_round

CRITERIA = {
    parse_round(name, "no-wilds", 4): StopCriteria(0, seconds=600) for name in ("2v2", "3v2", "3v3")
}


def assert_saved(folder, seen):
    assert seen
    for round, progress in seen.items():
        path = folder / f"no-wilds-d4-{round}.dudo"
        assert dudo.load(path).gap == checkpoint.restore(folder / f"{path.name}.checkpoint").gap
        assert dudo.load(path).gap == progress.gap < 1


class Failing(ThreadPoolExecutor):
    """Runs twelve jobs. The later ones end with `error`, or never."""

    def __init__(self, error):
        super().__init__(1)
        self.error, self.jobs = error, 0

    def submit(self, *job):
        self.jobs += 1
        future = Future()
        if self.jobs <= 12:
            future.set_result(super().submit(*job).result())
        elif self.error:
            future.set_exception(self.error)
        elif self.jobs == 13:
            signal.raise_signal(signal.SIGINT)
        return future


@pytest.mark.parametrize(
    ("error", "raised", "cause"),
    [
        (None, KeyboardInterrupt, None),
        (BrokenExecutor(), dudo.DudoError, "a worker was killed"),
        (ImportError("no dudo"), dudo.DudoError, "ImportError: no dudo"),
    ],
)
def test_active_rounds_are_saved_when_jobs_fail_or_hang(
    tmp_path, monkeypatch, error, raised, cause
):
    monkeypatch.setattr(batch, "GRACE_SECONDS", 0)
    seen = {}
    with Failing(error) as executor, pytest.raises(raised, match=cause):
        team = workers.Workers(executor, lambda: 2)
        solve_match(CRITERIA, tmp_path, team, lambda round, now, _: seen.update({round: now}))
    assert len(seen) == 2
    assert_saved(tmp_path, seen)


def test_leaving_a_pool_does_not_wait_for_an_abandoned_job():
    with workers.processes(1, 1) as team:
        worker = team.executor.submit(os.getpid).result()
        job = team.executor.submit(time.sleep, 600)
    assert job.exception()
    assert not psutil.pid_exists(worker)


def test_workers_end_when_their_parent_is_killed():
    script = (
        "import os; from dudo._solving.workers import processes\n"
        "with processes(1, 1) as team: print(team.executor.submit(os.getpid).result()); input()"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-u", "-c", script], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.wait()
        assert parent.stdout.read() == b""  # it ends only once the worker, which shares it, has


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A scheduler in this process, with no workers yet."""
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 2)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(
        n_workers=0, threads_per_worker=2, processes=False, protocol="tcp://", **settings
    ) as cluster:
        yield cluster


def test_an_empty_cluster_is_named_and_ctrl_c_ends_the_wait(cluster, tmp_path):
    told = []

    def press(message, *_):
        told.append(str(message))
        signal.raise_signal(signal.SIGINT)

    with workers.cluster(cluster.scheduler_address) as team, pytest.raises(KeyboardInterrupt):
        warnings.showwarning = press  # until the cluster's block restores it
        solve_match(CRITERIA, tmp_path, team)
    assert told == ["Waiting for a worker to join the cluster. Ctrl-C keeps the work so far."]


def test_a_cluster_that_grows_is_filled_and_losing_it_saves_the_work(cluster, tmp_path):
    seen, stops, closer = {}, [], threading.Thread(target=cluster.close)

    def report(round, progress, stopped):
        seen[round] = progress
        stops.append(stopped)
        if len(seen) == 2 and all(now.iterations for now in seen.values()) and not closer.ident:
            assert not any(stops)  # so both rounds are at work at once
            closer.start()

    with workers.cluster(cluster.scheduler_address) as team:
        assert team.size() == 0
        warnings.showwarning = lambda *_: cluster.scale(1)
        with pytest.raises(dudo.DudoError, match=r"scheduler was lost|a job failed"):
            solve_match(CRITERIA, tmp_path, team, report)
    closer.join()
    assert len(seen) == 2
    assert_saved(tmp_path, seen)


def test_a_paused_worker_counts_for_nothing(cluster):
    from distributed import Client, Status

    cluster.scale(2)
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        paused = next(iter(cluster.workers.values()))
        paused.memory_manager.memory_pause_fraction = False  # or it would resume at once
        paused.loop.add_callback(setattr, paused, "status", Status.paused)
        while len(cluster.scheduler.running) > 1:
            time.sleep(0.01)
    with workers.cluster(cluster.scheduler_address) as team:
        assert team.size() == 2


@pytest.mark.parametrize(
    ("memberships", "files", "gigabytes"),
    [
        ("0::/", {"memory.max": "max"}, 256),
        ("0::/", {"memory.max": 2 * 10**9}, 2),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 10**9}, 1),
        ("4:memory:/docker/x\n3:cpu:/docker/x", {"memory/memory.limit_in_bytes": 6 * 10**9}, 6),
    ],
)
def test_a_containers_limits_hold(tmp_path, monkeypatch, memberships, files, gigabytes):
    for name, text in (files | {"memberships": memberships}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    host = psutil.virtual_memory()._replace(total=256e9, available=256e9)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: host)
    monkeypatch.setattr(machine, "cores", lambda: 64)
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "MEMBERSHIPS", tmp_path / "memberships")
    assert workers.process_count(1) == 64
    assert workers.process_count(1e9) == min(64, gigabytes)
    assert StopCriteria.of(parse_round("1v1")).memory == min(4e9, gigabytes * 1e9 / 2)


def test_no_more_cores_are_counted_than_are_allowed(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {5}, raising=False)
    assert machine.cores() == 1
