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
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from termtool.base.errors import DataError, listing
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.base.messages import warn

_QUOTED = '"[^"]*(?:""[^"]*)*"'
_WHOLE_CELL = re.compile(_QUOTED)
_CSV = (",", ";")  # between these, a quote is never just a character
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

    def __post_init__(self) -> None:
        csv.field_size_limit(MAX_DOCUMENT_BYTES)
        padding = "" if self.separator == " " else " *"
        cell = f'(?:{padding}{_QUOTED}{padding}|(?!{padding}")[^{self.separator}]*)'
        self._well_quoted = re.compile(f"{cell}(?:{self.separator}{cell})*\n?")

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
        """The number of each row's first line, and its cells as they stand."""
        if self.separator == " ":
            lines = (line.replace("\t", " ").lstrip(" ") for line in lines)
        feed, number = _Feed(iter(lines), self._has_run_away), 1
        strict = csv.reader(feed, delimiter=self.separator, skipinitialspace=True, strict=True)
        doubts = []
        while True:
            feed.taken = []
            try:
                cells: list[str] | None = next(strict)
            except StopIteration:
                break
            except csv.Error:
                cells = self._padded_cells(feed, number)
            if cells and len(feed.taken) > 1 and self._is_doubtful(feed.taken, cells):
                doubts.append(f"{number} to {number + len(feed.taken) - 1}")
            if cells is None or self._are_stray(feed.taken, cells):
                feed.rewind()
                cells = self._plain_cells(next(feed))
            yield number, cells
            number += len(feed.taken)
        if doubts:
            reading = (
                "a row each; if they are one cell, name the file .csv"
                if self.width == 1
                else "one row; if they are several, delete the stray quote"
            )
            warn(
                f"{self.name}: lines {listing(doubts, 3)} are in quotes, and are read as {reading}"
            )

    def _plain_cells(self, line: str) -> list[str]:
        cells = line.split(self.separator)
        if self.separator == " ":
            cells = list(filter(None, cells))
        return [_unquoted(cell.strip()) for cell in cells] if '"' in line else cells

    def _padded_cells(self, feed: "_Feed", number: int) -> list[str] | None:
        """A row that strict CSV refuses may only have spaces after a quote: 1 , "a, b" , 1900."""
        feed.rewind()
        with suppress(csv.Error):  # the cell has outgrown the limit
            cells = next(csv.reader(feed, delimiter=self.separator, skipinitialspace=True))
            if self._well_quoted.fullmatch("".join(feed.taken)):
                return cells
        if self.separator not in _CSV:
            return None
        is_open = sum(line.count('"') for line in feed.taken) % 2
        raise BadQuotes(
            f"{self.name}, line {number}: "
            f"{'a quote is never closed' if is_open else 'text follows a closing quote'}; "
            "put that cell in quotes, and double those inside it"
        )

    def _are_stray(self, lines: list[str], cells: list[str]) -> bool:
        """Whether the quotes that gave these cells have swallowed rows, or the row's own tabs."""
        if self.width == 1:  # the lines cannot show it, so the file's name has to
            return len(lines) > 1 and self.name.lower().removesuffix(".gz").endswith(".tsv")
        is_short = len(cells) < self.width  # a program that quotes would have written every cell
        if is_short and self._may_be_ragged_rows(lines, cells):
            return True
        return (is_short or len(lines) > 1) and self._has_run_away(lines)

    def _has_run_away(self, lines: list[str]) -> bool:
        return self.separator not in _CSV and self._are_rows(lines)

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether nearly all of these lines are as wide as the header."""
        filled = [line for line in lines if not line.isspace()]
        whole = sum(
            self.separator in line.lstrip()
            and len(self._plain_cells(line.rstrip())) <= self.width <= len(self._plain_cells(line))
            for line in filled
        )
        return whole >= _MOST * len(filled) > 0

    def _is_doubtful(self, lines: list[str], cells: list[str]) -> bool:
        """Whether lines in quotes could be one row or several: in CSV, or if they are ragged."""
        stray = self._are_stray(lines, cells)
        if self.width < 2 or stray:
            return stray and self.width == 1
        if self.separator in _CSV:
            return len(lines) >= _MANY_LINES and self._are_rows(lines)
        return self._may_be_ragged_rows(lines, cells)

    def _may_be_ragged_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether no line is too wide for a row of TSV, and half of those in quotes hold a tab."""
        if self.separator != "\t" or any(line.rstrip().count("\t") >= self.width for line in lines):
            return False
        inner = [part for cell in cells if "\n" in cell for part in cell.split("\n") if part]
        return 2 * sum("\t" in part.lstrip() for part in inner) >= len(inner) > 0


class _Feed:
    """Lines for the csv module, which remembers those of the current row so as to go back."""

    def __init__(self, lines: Iterator[str], has_run_away: Callable[[list[str]], bool]) -> None:
        self._lines, self._has_run_away = lines, has_run_away
        self._waiting: deque[str] = deque()
        self.taken: list[str] = []

    def rewind(self) -> None:
        self._waiting.extendleft(reversed(self.taken))
        self.taken = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        if len(self.taken) == _ENOUGH_LINES and self._has_run_away(self.taken):
            raise StopIteration
        self.taken.append(self._waiting.popleft() if self._waiting else next(self._lines))
        return self.taken[-1]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _WHOLE_CELL.fullmatch(cell) else cell
