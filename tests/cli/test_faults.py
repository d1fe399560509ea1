"""Kills, full disks and runs at once: the earlier files stay whole, and nothing is left behind."""

import errno
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from conftest import PROGRAM, needs_posix, write_files, zipf_texts

import termtool
from termtool.store.archive import Archive
from termtool.store.scratch import text_file

# The real program, but with workers even for a small corpus.
EAGER = (
    "import termtool.indexing.dispatch as d, termtool.cli.main as m; d._WORTH_WORKERS = 0; m.main()"
)
RUN = [sys.executable, "-c", EAGER, "run", "texts", "--jobs", "2", "--force", "-q"]


def contents(folder="termtool-out"):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.npz")}


def scratch_folders():
    return list(Path("termtool-out").glob(".termtool-tmp-*"))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return value


def workers_of(run):
    children = psutil.Process(run.pid).children()
    return [child for child in children if "serve()" in str(child.cmdline())]


def stoppable_run():
    """A child inherits the signals that are ignored, as under nohup or in a shell's background."""

    def heed_signals():
        for number in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.SIG_DFL)

    return subprocess.Popen(
        RUN, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed_signals
    )


def group_is_gone(leader):
    for process in psutil.process_iter():
        try:
            if os.getpgid(process.pid) == leader and process.status() != psutil.STATUS_ZOMBIE:
                return False
        except (ProcessLookupError, psutil.NoSuchProcess):
            pass
    return True


@pytest.fixture
def earlier(tt):
    write_files("texts", zipf_texts(20, 10_000))
    tt("run", "texts")
    return contents()


@needs_posix("signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_run_stopped_at_any_moment(tt, earlier, name):
    sent = getattr(signal, name)
    rng, stopped = random.Random(sent), 0
    for attempt in range(5):
        before = scratch_folders()
        with stoppable_run() as run:
            wait_for(lambda before=before: set(scratch_folders()) - set(before))
            time.sleep(attempt * rng.uniform(0, 0.25))
            # Ctrl-C reaches the whole group; a kill leaves the workers to notice for themselves.
            (os.killpg if sent == signal.SIGINT else os.kill)(run.pid, sent)
            assert run.stderr.read().strip() == b""
        assert run.returncode in (0, -sent, 130)
        stopped += run.returncode == (130 if sent == signal.SIGINT else -sent)
        wait_for(lambda run=run: group_is_gone(run.pid))
        assert contents() == earlier
    assert stopped
    assert tt("run", "texts").err.count("up to date") == 3
    assert not scratch_folders()


@needs_posix("signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_request_to_stop_leaves_no_worker_and_no_scratch(earlier, name):
    sent = getattr(signal, name)
    with stoppable_run() as run:
        wait_for(lambda: len(workers_of(run)) == 2)
        first = min(workers_of(run), key=lambda worker: worker.pid)
        run.send_signal(sent)
        assert run.stderr.read() == b""
    assert run.returncode == 128 + sent and not first.is_running()
    # The signal may come while the second worker is being started. It then ends by itself.
    wait_for(lambda: group_is_gone(run.pid))
    assert contents() == earlier and not scratch_folders()


@pytest.mark.skipif(os.name == "nt", reason="wine hides the command lines of other processes")
def test_a_killed_worker_is_an_error(earlier):
    with subprocess.Popen(RUN, stderr=subprocess.PIPE) as run:
        wait_for(lambda: workers_of(run))[0].kill()
        assert b"a worker process died" in run.stderr.read()
    assert run.returncode == 1 and contents() == earlier and not scratch_folders()


@needs_posix("resource limits")
@pytest.mark.parametrize("command", ["index texts --stem english", "tfidf", "ppmi --window 9"])
def test_no_room_to_write(tt, earlier, command):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    assert "cannot write" in tt.spawn(*command.split(), code=1, preexec_fn=limit).err
    assert contents() == earlier and not scratch_folders()


@needs_posix("/dev/full")
def test_a_full_disk_under_stdout(earlier):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, "terms"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "No space" in done.stderr


@needs_posix("a folder's permission bits")
def test_a_read_only_folder(tt, earlier):
    # Root ignores permissions unless it gives up that power.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    Path("termtool-out").chmod(0o555)
    refused = subprocess.run([*as_user, *PROGRAM, "tfidf"], capture_output=True, text=True)
    answered = subprocess.run([*as_user, *PROGRAM, "similar", "w1"], capture_output=True)
    Path("termtool-out").chmod(0o755)
    assert refused.returncode == 1 and "permissions" in refused.stderr
    assert answered.returncode == 0 and contents() == earlier


@needs_posix("signals")
@pytest.mark.parametrize("line", ["kwic king --text king", "run texts"])
def test_the_scratch_of_a_killed_look_up_is_cleared_and_one_in_use_is_not(tt, monkeypatch, line):
    write_files("texts", ["the fool and the king " * 5, "the knave"])
    temporary = Path("temporary").resolve()
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    script = (
        "from termtool.store.scratch import *\nwith temporary_folder(): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    settings = {**os.environ, "TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, "-c", script], env=settings, **pipes) as holder:
        holder.stdout.readline()
        tt(*line.split())
        assert len(list(temporary.iterdir())) == 1
        holder.kill()
        holder.wait()
    tt(*line.split())
    assert not list(temporary.iterdir())


@needs_posix("the replacing of an open file")
def test_two_runs_at_once(earlier):
    runs = [subprocess.Popen(RUN), subprocess.Popen(RUN)]
    assert [run.wait() for run in runs] == [0, 0]
    assert contents() == earlier and not scratch_folders()


@needs_posix("the replacing of an open file")
def test_a_rebuild_during_a_look_up(tt, earlier):
    model = termtool.open_model("termtool-out/ppmi.npz")
    before = list(termtool.similar_words(termtool.open_model("termtool-out/ppmi.npz"), "w1"))
    tt("ppmi", "--window", 1, "--min-count", 500)
    assert Archive("termtool-out/ppmi.npz").size < model.archive.size / 10
    assert list(termtool.similar_words(model, "w1")) == before


def test_a_write_that_fails_while_the_file_grows_keeps_the_earlier_file(tt, monkeypatch):
    output, failed = Path("rows.tsv"), []
    output.write_text("earlier")

    def fail_once(descriptor):
        if not failed:
            failed.append(descriptor)
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail_once)
    with pytest.raises(termtool.DataError, match="free some space"), text_file(output) as file:
        file.write("x" * 10_000_000)
        wait_for(lambda: failed)
    assert output.read_text() == "earlier"
