"""What the library tells its caller while the work goes on.

A warning is something that the user should know. A note only explains a choice, and -q hides it.
Messages go to the listener of the current context, so each thread can have its own. Where none has
been set, as in a program that calls the API, a warning is a TermtoolWarning and a note is dropped.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from termtool.base.errors import TermtoolWarning


class Message(str):
    """The text of a warning. A subclass lets a listener tell one sort from the others."""

    kind = "warning"


class Note(Message):
    kind = "note"


Listener = Callable[[Message], object]


def _as_python_warning(message: Message) -> None:
    if message.kind == "warning":
        warnings.warn(str(message), TermtoolWarning, stacklevel=4)


listener: ContextVar[Listener] = ContextVar("listener", default=_as_python_warning)


def tell(message: Message) -> None:
    listener.get()(message)


def warn(text: str) -> None:
    tell(Message(text))


def note(text: str) -> None:
    tell(Note(text))


@contextmanager
def messages_to(function: Callable[[Any], object]) -> Iterator[None]:
    """Pass the messages of the block to this function, and to no outer listener."""
    token = listener.set(function)
    try:
        yield
    finally:
        listener.reset(token)


@contextmanager
def held_messages() -> Iterator[list[Message]]:
    """Gather the messages of the block in a list. They are told only if the caller tells them."""
    held: list[Message] = []
    with messages_to(held.append):
        yield held
