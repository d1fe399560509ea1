"""How long work reports its progress. The library is silent unless a caller sets a reporter."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Reporter = Callable[[Iterable[Any], str, int | None], Iterator[Any]]

reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    report = reporter.get()
    return report(steps, label, total) if report else iter(steps)
