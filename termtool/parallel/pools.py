"""The three kinds of workers. Each pool gives a way to submit a task, and its size."""

import logging
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from importlib import import_module
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from termtool.base.errors import DataError, missing_extra
from termtool.base.version import __version__

Pool = Iterator[tuple[Callable[[Callable[[Any], Any], Any], Callable[[], Any]], int]]

_WORKER = "termtool.parallel.worker"
_CONNECT_SECONDS = 5
_NO_WORKER_SECONDS = 20


@contextmanager
def threads(jobs: int) -> Pool:
    """A task runs in its caller's context, so that its messages reach the same listener."""
    executor = ThreadPoolExecutor(jobs)
    try:
        yield (
            (lambda function, task: executor.submit(copy_context().run, function, task).result),
            jobs,
        )
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def processes(jobs: int) -> Pool:
    """Fresh interpreters, with a pair of pipes each.

    The standard pools hang or print tracebacks if a worker or its parent is killed at the wrong
    moment, and need a guard in the calling script. These can be killed at any moment.
    """
    idle: SimpleQueue[Any] = SimpleQueue()
    start = f"import sys; sys.path = {sys.path!a}; import {_WORKER}; {_WORKER}.serve()"
    command = [sys.executable, "-X", f"utf8={sys.flags.utf8_mode}", "-c", start]

    def call(work: tuple[Callable[[Any], Any], Any]) -> Any:
        process = idle.get()
        try:
            pickle.dump(work, process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise DataError(
                "a worker process died, perhaps for lack of memory; lower --jobs or --memory"
            ) from None
        finally:
            idle.put(process)
        if error:
            raise error
        return result

    # On the way out the workers are killed, then the threads end, then the pipes close.
    with ExitStack() as pipes, threads(jobs) as (submit, _), ExitStack() as kills:
        for _ in range(jobs):
            process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            pipes.callback(_close, process)
            kills.callback(process.kill)
            idle.put(process)
        yield (lambda function, task: submit(call, (function, task))), jobs


def _close(process: Popen[bytes]) -> None:
    with suppress(OSError), process:  # closing tries to send the rest of a task to a dead worker
        pass


@contextmanager
def cluster(address: str) -> Pool:
    """An existing Dask cluster. It runs a lost task again, so tasks must be safe to repeat."""
    try:
        import distributed
        from distributed.comm import CommClosedError
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise DataError(
            f"cannot reach a Dask scheduler at {address}; start one with `dask scheduler`, "
            "or drop --scheduler to run on this machine"
        ) from None

    @contextmanager
    def explaining_faults() -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise DataError(
                f"a Dask worker cannot see {error.filename}; the sources and the output "
                "folder must have the same paths on every machine"
            ) from None
        except Exception as error:  # a lost scheduler shows as one of many kinds
            if client.status != "running" or isinstance(error, CommClosedError):
                raise DataError(
                    f"lost the Dask scheduler at {address}; start it again, "
                    "or drop --scheduler to run on this machine"
                ) from None
            if isinstance(error, distributed.KilledWorker | distributed.CancelledError):
                raise DataError(f"the Dask cluster at {address} gave up: {error}") from None
            raise

    @explaining_faults()
    def wait(future: Any) -> Any:
        staffed = time.monotonic()
        while time.monotonic() - staffed < _NO_WORKER_SECONDS:
            with suppress(distributed.TimeoutError):
                worker, version, result = future.result(timeout=1)
                if version != __version__:
                    raise DataError(
                        f"the Dask worker {worker} has termtool {version}, and this machine has "
                        f"{__version__}; install the same version on every worker"
                    )
                return result
            if client.nthreads():
                staffed = time.monotonic()
        raise DataError(f"the Dask scheduler has no workers; run `dask worker {address}`")

    @explaining_faults()
    def submit(function: Callable[[Any], Any], task: Any) -> Callable[[], Any]:
        work, ours = distributed.protocol.pickle.dumps((function, task)), __version__

        def call() -> tuple[str, str, Any]:
            """A closure is sent as its code, so it runs whatever termtool the worker has."""
            try:
                version = import_module("termtool").__version__
            except ImportError:
                version = "missing"
            result = None
            if version == ours:  # another could fail to load the task, or give other bytes
                function, task = pickle.loads(work)
                result = function(task)
            return distributed.get_worker().address, version, result

        with warnings.catch_warnings():  # a task carries its own input, which is sent only once
            warnings.filterwarnings("ignore", "Sending large graph")
            future = client.submit(call, pure=False)
        return lambda: wait(future)

    with _silenced("distributed.client"), client:  # it logs the traceback of a lost connection
        with explaining_faults():
            size = max(2, sum(client.nthreads().values()))
        yield submit, size


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
