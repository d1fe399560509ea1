"""The resources that a stage may use, and the map that uses them."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal, TypeVar

from termtool.base.errors import UsageError

T = TypeVar("T")
R = TypeVar("R")
# Starts a task, and returns the call that waits for its result.
Submit = Callable[[Callable[[Any], Any], Any], Callable[[], Any]]


@dataclass(frozen=True, kw_only=True)
class Runtime:
    """How a stage runs. None of this changes a byte of its output."""

    jobs: int = 1
    memory: int = 1 << 30  # bytes, for all workers together
    scheduler: str | None = None  # the address of a Dask scheduler
    reuse: bool = False  # keep an output whose inputs and options are unchanged

    def __post_init__(self) -> None:
        if self.jobs < 1 or self.memory < 1:
            raise UsageError("jobs and memory must be at least 1")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def affordable_jobs(runtime: Runtime, bytes_each: int) -> int:
    return max(1, min(runtime.jobs, runtime.memory // bytes_each))


def block_cells(runtime: Runtime, width: int, total: int) -> int:
    """How many of `total` cells to regroup at once, into `width` groups.

    Small blocks stay in cache. But each pays for every group, and the merge reads a part of
    each for each, so they are never smaller than the groups nor more than memory makes them.
    """
    in_flight, bytes_a_cell = 2 * runtime.jobs + 1, 48
    wanted = max(1 << 19, total // 128)
    return max(min(runtime.memory // (in_flight * bytes_a_cell), wanted), width, 1 << 12)


def keep_freed_memory() -> None:
    """A hint to the C allocator. Counting n-grams takes about 15% longer without it.

    glibc returns freed blocks to the system, and pays for their pages again, until it has once
    freed a larger one. This frees such a block, without touching it.
    """
    bytes(16 << 20)


def ordered_map(
    function: Callable[[T], R],
    tasks: Iterable[T],
    jobs: int,
    workers: Literal["threads", "processes"] = "threads",
    scheduler: str | None = None,
) -> Generator[R, None, None]:
    """function(task) for each task, in order, with at most two tasks a worker under way.

    Closing the generator stops the workers. A lone local task starts none.
    """
    keep_freed_memory()
    tasks = iter(tasks)
    head = list(islice(tasks, 1 if scheduler else jobs))
    if len(head) < 2 and not scheduler:
        yield from map(function, chain(head, tasks))
        return
    with _pool(workers, len(head), scheduler) as (submit, size):
        waiting: deque[Callable[[], R]] = deque()
        for task in chain(head, tasks):
            waiting.append(submit(function, task))
            if len(waiting) >= 2 * size:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


def _pool(
    workers: str, jobs: int, scheduler: str | None
) -> AbstractContextManager[tuple[Submit, int]]:
    from termtool.parallel import pools  # look-ups never pay for these imports

    if scheduler:
        return pools.cluster(scheduler)
    return pools.threads(jobs) if workers == "threads" else pools.processes(jobs)
