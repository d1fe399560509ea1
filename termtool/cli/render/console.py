"""What goes to stderr: summaries, warnings, errors and progress."""

import re
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from termtool.base.characters import CONTROLS, PARAGRAPH_SEPARATOR
from termtool.base.errors import TermtoolWarning
from termtool.base.notes import notes_to
from termtool.base.progress import reporter

_CONTROLS = re.compile(f"[{CONTROLS}](?<![\t\n])")  # text must not drive the terminal
_PATIENCE = 0.5  # seconds before a task earns a progress bar


def inert(text: str) -> str:
    """The text with its control characters written out, but for tabs and newlines."""
    text = text.replace(PARAGRAPH_SEPARATOR, " ")
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def tell(message: str) -> None:
    with suppress(OSError):
        print(inert(message), file=sys.stderr)


@contextmanager
def showing_warnings() -> Iterator[None]:
    told = set()

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if str(message) not in told:
            told.add(str(message))
            tell(f"warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", TermtoolWarning)
        warnings.showwarning = show
        yield


@contextmanager
def showing_notes_and_progress(wanted: bool) -> Iterator[None]:
    bars = _Bars()
    token = reporter.set(bars.track if wanted and sys.stderr.isatty() else None)
    try:
        with notes_to(cache(lambda message: tell(f"note: {message}")) if wanted else None):
            yield
    finally:
        reporter.reset(token)
        bars.close()


class _Bars:
    """A bar for the task in hand, once the command has run long enough to need one."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._display: Any = None

    def track(self, steps: Iterable[Any], label: str, total: int | None) -> Iterator[Any]:
        display = None
        try:
            for done, step in enumerate(steps, 1):
                late = time.monotonic() - self._started > _PATIENCE
                if late and self._display is None and done != total:
                    display = self._display = _new_display()
                    task = display.add_task(label, total=total)
                if display:
                    display.update(task, completed=done)
                yield step
        finally:
            if display:
                self.close()

    def close(self) -> None:
        if self._display:
            self._display.stop()
            self._display = None


def _new_display() -> Any:
    from rich.console import Console
    from rich.progress import Progress

    display = Progress(
        console=Console(stderr=True, markup=False, highlight=False, emoji=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # rows then scroll above the bar
    )
    display.start()
    return display
