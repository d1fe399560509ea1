"""Stopping a question whose asker has gone, or whose time is up.

Python cannot kill a thread, but it can raise an exception in one. That takes effect between two of
numpy's calls, just as Ctrl-C does in a command.
"""

import ctypes
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from termtool.base.limits import MAX_REQUEST_SECONDS


class Stopped(Exception):
    """What the block of a Watch ends with, if it was stopped."""


class _Interrupt(BaseException):
    """No `except Exception` on its way may take it for a fault of the data."""


class Watch:
    """The questions that are being answered. Some other thread must keep calling `stop_overdue`."""

    def __init__(self, seconds: float = MAX_REQUEST_SECONDS) -> None:
        self.seconds = seconds
        self._lock = threading.Lock()
        self._running: dict[int, tuple[float, Callable[[], bool]]] = {}

    @property
    def is_idle(self) -> bool:
        return not self._running

    @contextmanager
    def over(self, asker_has_gone: Callable[[], bool]) -> Iterator[None]:
        """The block may end in Stopped at any point, so it must write no file."""
        thread = threading.get_ident()
        try:
            try:
                self._running[thread] = time.monotonic() + self.seconds, asker_has_gone
                yield
            finally:
                with self._lock:
                    if self._running.pop(thread, None) is None:  # it must not arrive later
                        _raise_in(thread, None)
        except _Interrupt:
            raise Stopped from None

    def stop_overdue(self) -> None:
        with self._lock:
            for thread, (deadline, asker_has_gone) in self._running.copy().items():
                if time.monotonic() > deadline or asker_has_gone():
                    del self._running[thread]
                    _raise_in(thread, _Interrupt)


def _raise_in(thread: int, exception: type[BaseException] | None) -> None:
    """None withdraws an exception that has not arrived yet."""
    pending = ctypes.py_object(exception) if exception else None
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), pending)
