"""What a stage tells of its choices, beside its summary. Unlike a warning, a note is no fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(message: str) -> None:
    if (notes := _notes.get()) is not None:
        notes.append(message)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """The notes made inside the block. Outside one, they are dropped."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)
