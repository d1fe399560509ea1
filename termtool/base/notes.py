"""What the library tells of its choices. Unlike a warning, a note is no fault, and -q hides it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


def note(message: str) -> None:
    if listener := _listener.get():
        listener(message)


def notes_are_heard() -> bool:
    """Whether anyone listens, for a note that costs time to work out."""
    return _listener.get() is not None


@contextmanager
def notes_to(listener: Callable[[str], object] | None) -> Iterator[None]:
    """Pass the notes that are made inside the block to a function. With none, they are dropped."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
