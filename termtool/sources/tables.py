"""The one reader for tables as spreadsheets export them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, tee
from typing import NamedTuple

from termtool.errors import DataError, warn
from termtool.limits import MAX_DOCUMENT_BYTES
from termtool.sources.skips import NO_ROWS, Unusable

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 5_000, 1 << 21
_MOST_TITLES = 30
FirstRowTest = Callable[[list[str]], bool]
_HeaderSearch = Callable[[list[list[str]]], int | None]


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty cells at the end


@lru_cache(maxsize=4096)  # records repeat their keys
def field_name(header: str) -> str:
    """'  Year ' and 'YEAR' name the same field."""
    return " ".join(header.split()).lower()


@dataclass(frozen=True)
class Table:
    name: str
    above: list[Row]  # titles and notes
    header: Row
    rows: Iterator[Row]

    def fields(self) -> list[str]:
        """The column names; '' for a column that has none."""
        names = [field_name(cell) for cell in self.header.cells]
        for name, count in Counter(filter(None, names)).items():
            if count > 1:
                raise self.error(self.header, f"the column {name} is repeated; rename one")
        return names

    def records(self) -> Iterator[Row]:
        """The rows below the header, each as wide as it is."""
        width = len(self.header.cells)
        for row in self.rows:
            if row.cells == self.header.cells:  # where two exports were joined
                continue
            if len(row.cells) > width:
                raise self.error(
                    row,
                    f"{len(row.cells)} cells under a header of {width} on line {self.header.line}; "
                    "name every column, and quote cells that hold the separator",
                )
            yield Row(row.line, row.cells + [""] * (width - len(row.cells)))

    def error(self, row: Row, message: str) -> DataError:
        return DataError(f"{self.name}, line {row.line}: {message}")


def read_table(
    lines: Iterable[str], name: str, starts_at: FirstRowTest | None = None, separators: str = "\t;,"
) -> Table:
    """Find the separator and the header, and stream the rest.

    The header is the first row that passes `starts_at` or, failing that, the first that is as
    wide as most rows. The separator is the one that gives the most rows the header's width.
    """

    def find(sample: list[list[str]]) -> int | None:
        return next((n for n, cells in enumerate(sample) if starts_at and starts_at(cells)), None)

    return _read(lines, name, find, separators)


def read_fields(lines: Iterable[str], name: str, field: str) -> Table:
    """A table of records, whose header is likely to name this field."""

    def find(sample: list[list[str]]) -> int | None:
        for number, cells in enumerate(sample[:_MOST_TITLES]):
            if field in map(field_name, cells):
                # Below several rows as wide as itself, it is a value: ID for Idaho.
                wide = sum(len(above) >= max(len(cells), 2) for above in sample[:number])
                return number if wide < 2 else None
        return None

    table = _read(lines, name, find, "\t;,")
    for row in table.above:
        if len(row.cells) >= len(table.header.cells):
            place = f"{name}, line {row.line}"
            warn(f"{place}: read as a title, above the header on line {table.header.line}")
    return table


def _read(lines: Iterable[str], name: str, find: _HeaderSearch, separators: str) -> Table:
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    dialects = [(separator, True) for separator in separators]
    dialects.append(("\t", False))  # TSV as programs write it, where a quote is just a character
    source, *copies = tee(lines, 1 + len(dialects))
    trials = [
        _try(_rows(copy, name, *dialect), find)
        for copy, dialect in zip(copies, dialects, strict=True)
    ]
    del copies  # or they would hold every line
    best = max(range(len(trials)), key=lambda number: trials[number][0])
    rows = (row for row, _ in _rows(source, name, *dialects[best]))
    top = list(islice(rows, trials[best][1] + 1))
    if not top:
        raise Unusable(f"{name} has no rows", NO_ROWS)
    return Table(name, top[:-1], top[-1], rows)


class _BadQuotes(DataError):
    """A fault under one dialect, which another may read."""


def _rows(
    lines: Iterable[str], name: str, separator: str, quoted: bool
) -> Iterator[tuple[Row, int]]:
    """Each row that is not blank, and how many cells it had with its empty ones."""
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not re.fullmatch("sep=.?", cells[0]):  # Excel's hint is no row
                yield Row(line, cells), len(raw)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a quote is never closed" if "end of data" in str(error) else error
        raise _BadQuotes(
            f"{name}, line {line}: {cause}; put that cell in quotes, and double those inside it"
        ) from None


def _try(
    rows: Iterator[tuple[Row, int]], find: _HeaderSearch
) -> tuple[tuple[bool, bool, float, int], int]:
    """How well a dialect fits, as (header found, has columns, regularity, rows), and its header."""
    sample, raw_widths, size, broken = [], [], 0, False
    try:
        for row, raw_width in islice(rows, _SAMPLE_ROWS):
            sample.append(row.cells)
            raw_widths.append(raw_width)
            if (size := size + sum(map(len, row.cells))) > _SAMPLE_CHARACTERS and len(sample) > 9:
                break
    except _BadQuotes:
        broken = True
    if not sample:
        return (False, False, 0, 0), 0
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    found = find(sample)
    header = next(n for n, c in enumerate(sample) if len(c) >= usual) if found is None else found
    width = len(sample[header])
    # A short row may just lack its last cells; a long one cannot be right.
    fit = sum(
        1 if len(cells) <= width <= raw_width else 0.5 * (1 < len(cells) < width)
        for cells, raw_width in zip(sample[header:], raw_widths[header:], strict=True)
    )
    regularity = fit / len(sample) / (2 if broken else 1)
    # Of two regular readings, the one with fewer rows has let a stray quote swallow some.
    whole_rows = round(fit) if size <= _SAMPLE_CHARACTERS else 0
    return (found is not None, width > 1, regularity, whole_rows), header
