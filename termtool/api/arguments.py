"""What every public function gets: a guard on its arguments, and rows that print in a notebook."""

import inspect
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cache, wraps
from itertools import islice
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from termtool.base.errors import UsageError

_MAKERS = {"Index": "Index(path)", "Model": "open_model(path)", "Eraser": "E(term, width)"}
_TEXTUAL = {str, Path, NoneType, Sequence[str], Iterable[str]}
_SHOWN = 10  # rows


@cache
def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, testing each argument that is annotated as text or a class of termtool's.

    Rows that it yields come back as an iterator that can be printed.
    """
    signature = inspect.signature(function)
    wanted = {}  # the classes of each argument, and the remedy for any other
    for name, parameter in signature.parameters.items():
        is_union = get_origin(parameter.annotation) in (Union, UnionType)
        classes = get_args(parameter.annotation) if is_union else (parameter.annotation,)
        plain = all(type(each) is type for each in classes)
        if plain and classes[0].__module__.startswith("termtool."):
            kind = classes[0].__name__
            wanted[name] = classes, f"pass termtool.{_MAKERS.get(kind, f'{kind}(...)')}"
        elif {str} <= {*classes} <= _TEXTUAL and parameter.kind is not parameter.VAR_POSITIONAL:
            others = classes if plain else (str, Iterable)  # any iterable will do for a sequence
            wanted[name] = (*others, PathLike, NoneType), f"see help(termtool.{function.__name__})"

    @wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            classes, remedy = wanted.get(name, ((object,), ""))
            if not isinstance(value, classes):
                raise UsageError(
                    f"the {name} of {function.__name__} must be of type {classes[0].__name__}, not "
                    f"{type(value).__name__}; {remedy}"
                )
        result = function(*args, **kwargs)
        return ResultRows(result, function.__name__) if isinstance(result, Iterator) else result

    guarded.__module__ = "termtool"  # where pickle finds it
    return guarded


class ResultRows(Iterator[Any]):
    """An iterator that prints its next few rows, without using them up."""

    def __init__(self, rows: Iterator[Any], source: str) -> None:
        self._rows, self._source = rows, source
        self._ahead: deque[Any] = deque()

    def __next__(self) -> Any:
        return self._ahead.popleft() if self._ahead else next(self._rows)

    def close(self) -> None:
        """End the look-up early, as for a generator."""
        self._ahead.clear()
        self._rows = iter(())

    def __repr__(self) -> str:
        self._ahead.extend(islice(self._rows, _SHOWN + 1 - len(self._ahead)))
        if not self._ahead:
            return f"<no rows left from {self._source}>"
        names = [field.name for field in fields(self._ahead[0])]
        grid = [names, *([_cell(getattr(row, name)) for name in names] for row in self._ahead)]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in grid[: _SHOWN + 1]]
        more = ["..."] if len(self._ahead) > _SHOWN else []
        return "\n".join([f"<rows from {self._source}; list() gives them all>", *lines, *more])


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return repr(value)[1:-1] if isinstance(value, str) else str(value)
