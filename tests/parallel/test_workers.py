"""--jobs, --memory and --scheduler change no byte."""

import os
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, write_files, zipf_texts
from distributed import Client, LocalCluster, WorkerPlugin

import termtool
from termtool.base.errors import DataError
from termtool.indexing import dispatch
from termtool.parallel import pools
from termtool.parallel.runtime import ordered_map
from termtool.vectors.counting import cooccurrence

CONFIG = (
    "index:\n  sources: texts\n  split: 700\ntfidf:\nppmi:\n  decay: harmonic\n  min-count: 2\n"
)


@pytest.fixture
def reference(tt, monkeypatch):
    monkeypatch.setattr(dispatch, "_WORTH_WORKERS", 0)
    monkeypatch.setattr(cooccurrence, "_BLOCK_CELLS", 1 << 16)
    write_files("texts", zipf_texts(24, 5_000))
    Path("c.yaml").write_text(CONFIG)
    return files_of(tt, "--jobs", 1)


def files_of(tt, *options):
    tt("run", "c.yaml", "--force", *options)
    return {path.name: path.read_bytes() for path in Path("termtool-out").iterdir()}


@pytest.mark.parametrize(
    "options", [["--jobs", 3], ["--jobs", 1, "--memory", "1M"], ["--jobs", 2, "--memory", "200M"]]
)
def test_local_workers(tt, reference, options):
    assert files_of(tt, *options) == reference


def test_a_small_corpus_starts_no_process(tt, monkeypatch):
    monkeypatch.delattr(pools, "processes")
    assert "2 documents" in tt.index(["a", "b"], "--jobs", 8).err


def test_the_map_is_ordered_and_bounded():
    taken, release = [], threading.Event()

    def tasks():
        for number in range(100):
            taken.append(number)
            yield number

    def square(number):
        release.set() if number == 1 else release.wait()  # the second task ends first
        return number**2

    results = ordered_map(square, tasks(), 2)
    assert next(results) == 0 and len(taken) == 4
    assert list(results) == [number**2 for number in range(1, 100)]


@pytest.mark.parametrize("dies", ["before its task", "during it"])
def test_a_dead_worker_never_passes_for_the_end_of_the_work(monkeypatch, dies):
    def start_dead(*arguments, **options):
        process = subprocess.Popen(*arguments, **options)
        process.kill()
        process.wait()
        return process

    if dies == "before its task":
        monkeypatch.setattr(pools, "Popen", start_dead)
    with pytest.raises(DataError, match="a worker process died"):
        list(ordered_map(os._exit, [1, 1], 2, "processes"))


def test_a_library_that_prints_does_not_disturb_a_worker():
    noisy = ["print('loading', flush=True) or 1", "__import__('os').write(1, b'from C')"]
    assert list(ordered_map(eval, noisy, 2, "processes")) == [1, 6]


class KillOnce(WorkerPlugin):
    """The first worker to finish a task dies before it can hand the result over."""

    def __init__(self, flag):
        self.flag = flag

    def transition(self, key, start, finish, **details):
        if finish == "memory":
            try:
                os.unlink(self.flag)
            except FileNotFoundError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


def local_cluster(workers):
    if os.name == "nt":
        pytest.skip("a local Dask cluster hangs under wine")
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def test_a_dask_cluster_even_if_a_worker_is_killed(tt, reference):
    flag = Path("kill").resolve()
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        client.register_plugin(KillOnce(str(flag)))
        address = "--scheduler", cluster.scheduler_address
        assert files_of(tt, *address) == reference
        for command in "index", "ppmi":
            flag.touch()
            tt(command, "-c", "c.yaml", *address)
            assert not flag.exists()
            assert Path(f"termtool-out/{command}.npz").read_bytes() == reference[f"{command}.npz"]


def test_a_worker_with_another_version_is_named(tt):
    write_files("texts", ["a fool and a knave"])
    with local_cluster(1) as cluster, Client(cluster, set_as_default=False) as client:
        (worker,) = client.run(exec, "import termtool; termtool.__version__ = '0.9'")
        error = tt("index", "texts", "--scheduler", cluster.scheduler_address, code=1).err
    assert f"{worker} has termtool 0.9" in error and termtool.__version__ in error
    assert not Path("termtool-out/index.npz").exists()


def test_large_tasks_bring_no_advice_from_dask(tt):
    write_files("texts", ["a fool and a knave"])
    settings = {**os.environ, "DASK_DISTRIBUTED__ADMIN__LARGE_GRAPH_WARNING_THRESHOLD": "1B"}
    with local_cluster(1) as cluster:
        result = tt.spawn("index", "texts", "--scheduler", cluster.scheduler_address, env=settings)
    assert "warning" not in result.err


def test_a_cluster_without_workers(tt, monkeypatch):
    monkeypatch.setattr(pools, "_NO_WORKER_SECONDS", 0.5)
    write_files("texts", ["fool"])
    with local_cluster(0) as cluster:
        result = tt("index", "texts", "--scheduler", cluster.scheduler_address, code=1)
    assert "dask worker" in result.err


def test_a_lost_scheduler_gives_one_error_and_no_traceback():
    write_files("texts", ["fool"])
    with local_cluster(0) as cluster:
        command = [*PROGRAM, "index", "texts", "--scheduler", cluster.scheduler_address]
        run = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        while not cluster.scheduler.tasks and run.poll() is None:
            time.sleep(0.01)
    (line,) = run.communicate()[1].splitlines()
    assert run.returncode == 1 and line.startswith("error: lost the Dask scheduler")


@pytest.mark.skipif(os.name == "nt", reason="Dask's client hangs under wine")
def test_an_unreachable_scheduler(tt, monkeypatch):
    monkeypatch.setattr(pools, "_CONNECT_SECONDS", 0.5)
    write_files("texts", ["fool"])
    with socket.socket() as ours:  # bound but not listening, so the port is nobody else's
        ours.bind(("127.0.0.1", 0))
        result = tt("index", "texts", "--scheduler", f"127.0.0.1:{ours.getsockname()[1]}", code=1)
    assert "cannot reach a Dask scheduler" in result.err
