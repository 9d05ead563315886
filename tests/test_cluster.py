"""A real Dask scheduler and two workers, on loopback: the results are the local ones."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

import bjmath as bj
from bjmath.cli import cluster as cluster_module
from bjmath.report import terminal
from bjmath.runtime.threads import ordered_map

distributed = pytest.importorskip("distributed")

# Without explicit hosts, Dask listens on every interface and probes an outside address.
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
BATCH = ["batch", "--rules", "1D S17 SPL1", "--seed", 1, "--depth", "0-20", "--random"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "the cluster did not start"
        time.sleep(0.05)
    return found


class LocalCluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, workers):
        self.scheduler = self._run("scheduler", "--port", 0, "--scheduler-file", "scheduler.json")
        self.address = wait_until(self._written_address)
        self.workers = []
        self.add_workers(workers)

    def add_workers(self, total):
        """Bring the living workers up to `total`."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = ["--no-nanny", "--nthreads", 1, "--memory-limit", 0, "--local-directory", "."]
        while len(self.workers) < total:
            self.workers.append(self._run("worker", self.address, *options))
        with self.client() as client:
            wait_until(lambda: len(client.nthreads()) == total)

    def client(self):
        return distributed.Client(self.address, set_as_default=False)

    def _run(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        scratch = dict.fromkeys(["TMPDIR", "DASK_TEMPORARY_DIRECTORY"], str(self.folder))
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | scratch, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def _written_address(self):
        try:
            return json.loads((self.folder / "scheduler.json").read_text())["address"]
        except (OSError, ValueError):
            return None


def kill(process):
    process.kill()
    process.wait()


@contextmanager
def running_cluster(folder, workers):
    cluster = LocalCluster(folder)
    try:
        cluster.start(workers)
        yield cluster
    finally:
        for process in cluster.processes:
            kill(process)


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.add_workers(2)
    return shared_cluster


def kill_at_first_progress(monkeypatch, process):
    """Returns the list of what the command reports as done."""
    reports = []

    def advance(done):
        reports.append(done)
        kill(process)

    monkeypatch.setattr(terminal, "progress_bar", lambda *_: nullcontext(advance))
    return reports


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        [*BATCH, 40, "--both"],
        ["simulate", "--rounds", "3e6", "--seed", 1, "--strategy", "basic", "--format", "csv"],
        ["simulate", "--rounds", "3e6", "--seed", 1, "--up", 6, "--format", "csv"],
        ["simulate", "--rounds", "1e4", "--seed", 1, "--up", 6, "--hand", "T2", "--action", "hit"],
    ],
    ids=["batch", "rounds", "dealer", "hand"],
)
def test_commands_match_local_ones(cluster, cli, command):
    def tasks_run():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    with cluster.client() as client:
        before = tasks_run()
        remote = cli(*command, "--scheduler", cluster.address)
        assert tasks_run() > before
    assert remote.status == 0, remote.stderr
    assert remote.stdout == cli(*command).stdout


@pytest.mark.parametrize("pure", [True, False])
def test_dasks_own_executor(cluster, pure):
    shoes = [bj.Shoe.decks(1)] * 48 + list(bj.random_shoes("1D", 20, 10, seed=1))
    situations = [(shoe, "T6", "T") for shoe in shoes]
    with cluster.client() as client:
        executor = client.get_executor(pure=pure)
        abandoned = ordered_map(abs, range(1000), executor)
        assert next(abandoned) == 0
        abandoned.close()
        evs = bj.ev_many("SPL1", shoes, executor=executor)
        plays = bj.hand_many("SPL1", situations, executor=executor)
        with pytest.raises(bj.InputError, match=r"situations\[0\].*bust"):
            bj.hand_many("SPL1", [(shoes[0], "TTT", "T")], executor=executor)
    assert evs.tolist() == bj.ev_many("SPL1", shoes).tolist()
    assert plays == bj.hand_many("SPL1", situations)


@pytest.mark.parametrize(
    "command",
    [
        [*BATCH, 100],
        ["grid", "--rules", "1D SPL1", "--vary", "H17 S17", "--vary", "DOA D9 D10 ND"],
        ["simulate", "--rounds", "6e6", "--seed", 1, "--strategy", "mimic"],
    ],
    ids=lambda command: command[0],
)
def test_a_killed_worker_changes_nothing(cluster, cli, monkeypatch, command):
    def run_into(folder, *options):
        output = folder if command[0] == "grid" else f"{folder}/out.csv"
        ran = cli(*command, "--output", output, *options)
        assert ran.status == 0, ran.stderr
        return files_in(folder)

    local = run_into("local")
    reports = kill_at_first_progress(monkeypatch, cluster.workers[0])
    assert run_into("remote", "--scheduler", cluster.address, "--threads", 2) == local
    assert len(reports) > 4, "work must still be unsent when the worker dies"


def test_no_workers_and_then_no_scheduler(tmp_path, cli, monkeypatch):
    command = [*BATCH, 200, "--output", "out.csv", "--threads", 1]
    with running_cluster(tmp_path, workers=0) as cluster:
        with monkeypatch.context() as patch:
            patch.setattr(cluster_module, "PATIENCE_SECONDS", 2)
            idle = cli(*command, "--scheduler", cluster.address)
        assert idle.status == 2
        assert "waiting" in idle.stderr
        assert f"dask worker {cluster.address}" in idle.stderr

        cluster.add_workers(1)
        with monkeypatch.context() as patch:
            kill_at_first_progress(patch, cluster.scheduler)
            lost = cli(*command, "--scheduler", cluster.address)
    assert (lost.status, lost.stderr.count("\n")) == (2, 1)
    assert "lost the scheduler" in lost.stderr
    assert "Resuming after" in cli(*command, "--resume").stderr
    assert Path("out.csv").read_text() == cli(*BATCH, 200).stdout


def test_an_unreachable_scheduler(cli, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"
    ran = cli(*BATCH, 1, "--scheduler", address)
    assert (ran.status, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert f"no Dask scheduler answers at {address}" in ran.stderr


@pytest.mark.parametrize(
    ("address", "mend"),
    [
        ("", "tcp://HOST:PORT"),
        ("127.0.0.1", "tcp://HOST:PORT"),
        ("127.0.0.1:99999", "tcp://HOST:PORT"),
        ("127.0.0.1:1", "bjmath[cluster]"),
    ],
)
def test_without_an_address_or_without_dask(cli, monkeypatch, address, mend):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = cli(*BATCH, 1, "--scheduler", address)
    assert ran.status == 2
    assert mend in ran.stderr


def test_a_worker_of_another_version(cluster, cli, monkeypatch):
    monkeypatch.setattr(bj, "__version__", "0.0.0")
    ran = cli(*BATCH, 1, "--scheduler", cluster.address)
    assert ran.status == 2
    assert "install 0.0.0" in ran.stderr
