"""Lines of text to rows of cells, for a known separator.

Programs also write TSV in which a quote is just a character. So between tabs, quotes work as in
CSV unless they are ill-formed, or the lines on which they open and close are whole rows already:

    100 ⇥ "so it begins         100 ⇥ "so it begins
    101 ⇥ a nail of 9"          and so it ends"

The left is two rows, and the right is one.
"""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES

_QUOTED = '"[^"]*(?:""[^"]*)*"'
_WHOLE_CELL = re.compile(_QUOTED)
_CSV = (",", ";")  # between these, a quote is never just a character
OnBroken = Callable[[int, DataError], None]  # is given a row's line and its fault, and may raise


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty cells at the end


class BadQuotes(DataError):
    """A fault under one separator, which another may read."""


def refuse(line: int, fault: DataError) -> None:
    raise fault from None


@dataclass
class Splitter:
    name: str
    separator: str  # a space stands for any run of spaces and tabs
    width: int = 0  # of the header, once that is known
    on_broken: OnBroken = refuse

    def __post_init__(self) -> None:
        csv.field_size_limit(MAX_DOCUMENT_BYTES)
        padding = "" if self.separator == " " else " *"
        cell = f'(?:{padding}{_QUOTED}{padding}|(?!{padding}")[^{self.separator}]*)'
        self._well_quoted = re.compile(f"{cell}(?:{self.separator}{cell})*\n?")

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """The number of each row's first line, and its cells as they stand."""
        if self.separator == " ":
            lines = (line.replace("\t", " ").lstrip(" ") for line in lines)
        feed, number = _Feed(iter(lines)), 1
        strict = csv.reader(feed, delimiter=self.separator, skipinitialspace=True, strict=True)
        while True:
            feed.taken = []
            try:
                cells: list[str] | None = next(strict)
            except StopIteration:
                break
            except csv.Error:
                cells = self._padded_cells(feed)
            if cells is None and self.separator in _CSV:
                self.on_broken(number, self._fault(feed.taken, number))
                feed.rewind()
                next(feed)
            elif cells is None or self._joins_rows(feed.taken, cells):
                feed.rewind()
                yield number, self._plain_cells(next(feed))
            else:
                yield number, cells
            number += len(feed.taken)

    def _plain_cells(self, line: str) -> list[str]:
        cells = line.split(self.separator)
        if self.separator == " ":
            cells = list(filter(None, cells))
        return [_unquoted(cell.strip()) for cell in cells] if '"' in line else cells

    def _padded_cells(self, feed: "_Feed") -> list[str] | None:
        """A row that strict CSV refuses may only have spaces after a quote: 1 , "a, b" , 1900."""
        feed.rewind()
        with suppress(csv.Error):  # the cell has outgrown the limit
            cells = next(csv.reader(feed, delimiter=self.separator, skipinitialspace=True))
            if self._well_quoted.fullmatch("".join(feed.taken)):
                return cells
        return None

    def _fault(self, lines: list[str], number: int) -> BadQuotes:
        is_open = sum(line.count('"') for line in lines) % 2
        return BadQuotes(
            f"{self.name}, line {number}: "
            f"{'a quote is never closed' if is_open else 'text follows a closing quote'}; "
            "put that cell in quotes, and double those inside it"
        )

    def _joins_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether the quotes hold a tab, though their first and last lines are whole rows."""
        if self.separator in _CSV or (len(lines) == 1 and len(cells) >= self.width):
            return False
        ends = [self._plain_cells(line) for line in (lines[0], lines[-1])]
        are_rows = all(len(each) == self.width and each[0] for each in ends)
        return are_rows and any(self.separator in cell for cell in cells)


class _Feed:
    """Lines for the csv module, which remembers those of the current row so as to go back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._waiting: deque[str] = deque()
        self.taken: list[str] = []

    def rewind(self) -> None:
        self._waiting.extendleft(reversed(self.taken))
        self.taken = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        self.taken.append(self._waiting.popleft() if self._waiting else next(self._lines))
        return self.taken[-1]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _WHOLE_CELL.fullmatch(cell) else cell
