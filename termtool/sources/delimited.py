"""Lines of text to rows of cells, for a known separator.

Quotes work as in CSV. But programs also write TSV in which a quote is just a character, so there
each row that has one is judged by its own lines, wherever in the file it stands. The quote is a
character if it does not enclose a whole cell, or if it would swallow lines that are rows:

    100 ⇥ "so it begins         100 ⇥ "so it begins
    101 ⇥ a nail of 9"          and so it ends"

The left is two rows, and the right is one.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from termtool.errors import DataError, listing, warn
from termtool.limits import MAX_DOCUMENT_BYTES

_QUOTED = '"[^"]*(?:""[^"]*)*"'
_WHOLE_CELL = re.compile(_QUOTED)
_MOST = 0.9  # of a cell's lines; if so many are rows, its quotes are stray
_ENOUGH_LINES = 100  # to judge by, so that a stray quote does not draw the file into memory
_MANY_LINES = 10  # fewer could all hold one comma by chance


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty cells at the end


class BadQuotes(DataError):
    """A fault under one separator, which another may read."""


@dataclass
class Splitter:
    name: str
    separator: str  # a space stands for any run of spaces and tabs
    width: int = 0  # of the header, once that is known
    _doubtful: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        csv.field_size_limit(MAX_DOCUMENT_BYTES)
        padding = "" if self.separator == " " else " *"
        cell = f'(?:{padding}{_QUOTED}{padding}|(?!{padding}")[^{self.separator}]*)'
        self._well_quoted = re.compile(f"{cell}(?:{self.separator}{cell})*\n?")

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """The number of each row's first line, and its cells as they stand."""
        source = (
            (each.replace("\t", " ") for each in lines) if self.separator == " " else iter(lines)
        )
        put_back: deque[str] = deque()

        def next_line() -> str:
            return put_back.popleft() if put_back else next(source, "")

        number = 1
        while line := next_line():
            taken, cells = [line], None
            if '"' in line:
                cells = self._quoted_cells(taken, iter(next_line, ""), number)
            if cells is None:
                put_back.extendleft(reversed(taken[1:]))
                taken, cells = [line], self._plain_cells(line)
            yield number, cells
            number += len(taken)
        if self._doubtful:
            warn(
                f"{self.name}: quotes make one row of lines {listing(self._doubtful, 3)}, which "
                "look like several; if a quote is stray, delete it"
            )

    def _plain_cells(self, line: str) -> list[str]:
        cells = line.split(self.separator)
        if self.separator == " ":
            cells = list(filter(None, cells))
        return [_unquoted(cell.strip()) for cell in cells] if '"' in line else cells

    def _quoted_cells(self, taken: list[str], more: Iterator[str], number: int) -> list[str] | None:
        """The row that starts with `taken[0]`, read as CSV; None if its quotes are characters.

        The further lines that it takes are added to `taken`.
        """
        is_csv = self.separator in ",;"

        def feed() -> Iterator[str]:
            yield taken[0].lstrip(" ")
            for line in more:
                taken.append(line)
                yield line
                if not is_csv and len(taken) == _ENOUGH_LINES and self._are_rows(taken):
                    return

        try:
            cells = next(csv.reader(feed(), delimiter=self.separator, skipinitialspace=True))
        except csv.Error:  # the cell has outgrown the limit
            cells = []
        text = "".join(taken)
        if not cells or not self._well_quoted.fullmatch(text):
            if not is_csv:
                return None
            cause = "a quote is never closed" if text.count('"') % 2 else "text follows a quote"
            raise BadQuotes(
                f"{self.name}, line {number}: {cause}; "
                "put that cell in quotes, and double those inside it"
            )
        if len(taken) == 1:
            return (
                cells if is_csv or len(cells) >= self.width or not self._are_rows(taken) else None
            )
        if not is_csv and self._are_rows(taken):
            return None
        if self._is_doubtful(taken, cells):
            self._doubtful.append(f"{number} to {number + len(taken) - 1}")
        return cells

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether nearly all of these lines are as wide as the header."""
        if self.width == 1:  # the lines cannot show it, so the file's name has to
            return self.name.lower().removesuffix(".gz").endswith(".tsv")
        filled = [line for line in lines if not line.isspace()]
        whole = sum(
            self.separator in line.lstrip()
            and len(self._plain_cells(line.rstrip())) <= self.width <= len(self._plain_cells(line))
            for line in filled
        )
        return whole >= _MOST * len(filled)

    def _is_doubtful(self, lines: list[str], cells: list[str]) -> bool:
        """A row of several lines may still have swallowed others: ragged ones, or those of CSV."""
        if self.width < 2:
            return False
        if self.separator != "\t":
            return len(lines) >= _MANY_LINES and self._are_rows(lines)
        inner = [part for cell in cells if "\n" in cell for part in cell.split("\n") if part]
        return 2 * sum("\t" in part.lstrip() for part in inner) >= len(inner) > 0


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _WHOLE_CELL.fullmatch(cell) else cell
