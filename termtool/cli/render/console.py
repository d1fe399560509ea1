"""What goes to stderr: summaries, warnings, errors and progress."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from termtool.base.characters import inert
from termtool.base.messages import Message, messages_to
from termtool.base.progress import reporter

_PATIENCE = 0.5  # seconds before a task earns a progress bar


def tell(message: str) -> None:
    with suppress(OSError):
        print(inert(message), file=sys.stderr)


@contextmanager
def showing_messages_and_progress(wanted: bool) -> Iterator[None]:
    """Each message is shown once. Warnings are shown even if the others are not wanted."""

    @cache
    def show(message: Message) -> None:
        if wanted or message.kind == "warning":
            tell(f"{message.kind}: {message}")

    bars = _Bars()
    token = reporter.set(bars.track if wanted and sys.stderr.isatty() else None)
    try:
        with messages_to(show):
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
