"""The rows that a look-up yields, in a form that shows them in a notebook."""

from collections import deque
from collections.abc import Iterator
from dataclasses import fields
from itertools import islice
from typing import Any

_SHOWN = 10  # rows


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
        more = ["..."] * (len(self._ahead) > _SHOWN)
        return "\n".join([f"<rows from {self._source}; list() gives them all>", *lines, *more])


def _cell(value: object) -> str:
    return (
        f"{value:.4g}"
        if isinstance(value, float)
        else repr(value)[1:-1]
        if isinstance(value, str)
        else str(value)
    )
