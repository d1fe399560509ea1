"""Work that goes on in a thread beside its caller."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

Later = Callable[[Callable[[Any], None], Iterable[Any]], None]


@contextmanager
def background() -> Iterator[Later]:
    """Gives `later(function, items)`, which calls the function on each item, in turn.

    The block ends when all are done, and raises their first error. If the block itself fails,
    the items that remain are dropped.
    """
    from concurrent.futures import ThreadPoolExecutor

    stopped, futures = threading.Event(), []

    def work(function: Callable[[Any], None], items: Iterable[Any]) -> None:
        for item in items:
            if stopped.is_set():
                return
            function(item)

    with ThreadPoolExecutor(1) as pool:
        try:
            yield lambda function, items: futures.append(pool.submit(work, function, items))
            for future in futures:
                future.result()
        finally:
            stopped.set()
