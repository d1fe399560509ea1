"""The three kinds of workers. Each pool gives a way to submit a task, and its size."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

from termtool.errors import DataError, missing_extra

Pool = Iterator[tuple[Callable[[Callable[[Any], Any], Any], Callable[[], Any]], int]]

_CONNECT_SECONDS = 5
_NO_WORKER_SECONDS = 20


@contextmanager
def threads(jobs: int) -> Pool:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield (lambda function, task: executor.submit(function, task).result), jobs
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def processes(jobs: int) -> Pool:
    """Spawned workers, a pipe each.

    The standard pools share one result queue, which hangs if a worker is killed as it writes;
    these workers can be killed at any moment.
    """
    context = multiprocessing.get_context("spawn")
    idle: SimpleQueue[Any] = SimpleQueue()
    workers = []

    def call(work: tuple[Callable[[Any], Any], Any]) -> Any:
        pipe = idle.get()
        try:
            pipe.send(work)
            result, error = pipe.recv()
        except (EOFError, OSError):
            raise DataError(
                "a worker process died, perhaps for lack of memory; lower --jobs or --memory"
            ) from None
        finally:
            idle.put(pipe)
        if error:
            raise error
        return result

    with threads(jobs) as (submit, _):
        try:
            with _interrupts_held():
                for _ in range(jobs):
                    ours, theirs = context.Pipe()
                    worker = context.Process(target=_serve, args=(theirs,), daemon=True)
                    worker.start()
                    workers.append(worker)
                    theirs.close()
                    idle.put(ours)
            yield (lambda function, task: submit(call, (function, task))), jobs
        finally:
            for worker in workers:
                worker.kill()
            for worker in workers:
                worker.join()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C cannot make one print a traceback as it starts."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # its first start would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            function, task = pipe.recv()
            try:
                pipe.send((function(task), None))
            except Exception as error:
                pipe.send((None, error))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


@contextmanager
def cluster(address: str) -> Pool:
    """An existing Dask cluster. It runs a lost task again, so tasks must be safe to repeat."""
    try:
        import distributed
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise DataError(
            f"cannot reach a Dask scheduler at {address}; start one with `dask scheduler`, "
            "or drop --scheduler to run on this machine"
        ) from None

    def wait(future: Any) -> Any:
        staffed = time.monotonic()
        while time.monotonic() - staffed < _NO_WORKER_SECONDS:
            try:
                return future.result(timeout=1)
            except distributed.TimeoutError:
                if client.nthreads():
                    staffed = time.monotonic()
            except FileNotFoundError as error:
                raise DataError(
                    f"a Dask worker cannot see {error.filename}; the sources and the output "
                    "folder must have the same paths on every machine"
                ) from None
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                raise DataError(f"the Dask cluster at {address} gave up: {error}") from None
        raise DataError(f"the Dask scheduler has no workers; run `dask worker {address}`")

    def submit(function: Callable[[Any], Any], task: Any) -> Callable[[], Any]:
        # A closure keeps Dask from searching the task for keys of its own.
        future = client.submit(lambda: function(task), pure=False)
        return lambda: wait(future)

    with client:
        yield submit, max(2, sum(client.nthreads().values()))
