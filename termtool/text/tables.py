"""The one reader for tables as spreadsheets export them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, tee
from typing import NamedTuple

from termtool.errors import DataError
from termtool.limits import MAX_DOCUMENT_BYTES

_SAMPLE_ROWS = 200
FirstRowTest = Callable[[list[str]], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty cells at the end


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
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    dialects = [(separator, True) for separator in separators]
    dialects.append(("\t", False))  # TSV as programs write it, where a quote is just a character
    source, *copies = tee(lines, 1 + len(dialects))
    trials = [
        _try(_rows(copy, name, *dialect), starts_at)
        for copy, dialect in zip(copies, dialects, strict=True)
    ]
    del copies  # or they would hold every line
    best = max(range(len(trials)), key=lambda number: trials[number][0])
    dialect = dialects[best] if trials[best][0][1] else (",", True)
    rows = _rows(source, name, *dialect)
    top = list(islice(rows, trials[best][1] + 1))
    if not top:
        raise DataError(f"{name} has no rows")
    return Table(name, top[:-1], top[-1], rows)


def _rows(lines: Iterable[str], name: str, separator: str, quoted: bool) -> Iterator[Row]:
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
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{name}, line {line}: {error}; check the quotes, and double those inside a cell"
        ) from None


def _try(
    rows: Iterator[Row], starts_at: FirstRowTest | None
) -> tuple[tuple[bool, bool, float], int]:
    """How well a dialect fits, as (passes the test, has columns, regularity), and its header."""
    sample: list[list[str]] = []
    broken = False
    try:
        sample.extend(row.cells for row in islice(rows, _SAMPLE_ROWS))
    except DataError:
        broken = True
    if not sample:
        return (False, False, 0), 0
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    passing = [n for n, cells in enumerate(sample) if starts_at and starts_at(cells)]
    wide = (n for n, cells in enumerate(sample) if len(cells) >= usual)
    header = next(chain(passing, wide))
    width = len(sample[header])
    # A short row may just end in empty cells; a long one cannot be right.
    fit = sum(1 if len(c) == width else 0.5 * (1 < len(c) < width) for c in sample[header:])
    return (bool(passing), width > 1, fit / len(sample) / (2 if broken else 1)), header
