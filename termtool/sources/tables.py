"""The one reader for tables, as spreadsheets and programs save them.

The top of a table shows its layout: the separator or the sheet, and which row is the header.
Every row is then read by that layout, however far down it stands.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from pathlib import Path
from typing import NamedTuple

from termtool.base.errors import DataError, listing
from termtool.base.messages import note, warn
from termtool.sources.decoding import Opener, file_opener, read_whole, stream_lines
from termtool.sources.delimited import BadQuotes, OnBroken, Row, Splitter, refuse
from termtool.sources.fields import field_name
from termtool.sources.numbers import decimal_mark, readings
from termtool.sources.skips import NO_ROWS, Unusable
from termtool.sources.workbooks import OLE_MARK, ZIP_MARK, Workbook

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 5_000, 1 << 21
_MOST_TITLES = 30
_COMMENT = re.compile(r'\s*"?#')
_HINT = re.compile("sep=.?")  # Excel's, which is no row
Content = Iterable[str] | Workbook  # the lines of a text file, or a workbook
FirstRowTest = Callable[[list[str]], bool]
_HeaderSearch = Callable[[list[list[str]]], int | None]
_RawRows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    name: str
    separator: str  # "" for a sheet of a workbook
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

    def records(self, on_broken: OnBroken = refuse) -> Iterator[Row]:
        """The rows below the header, each as wide as it is."""
        header, width = self.header.cells, len(self.header.cells)
        for row in self.rows:
            if len(row.cells) > width:
                fault = (
                    f"{len(row.cells)} cells under a header of {width} on line {self.header.line}; "
                    "name every column, and quote cells that hold the separator"
                )
                on_broken(row.line, self.error(row, fault))
            elif row.cells != header or not any(header[:-1]):  # or two exports were joined here
                yield Row(row.line, row.cells + [""] * (width - len(row.cells)))

    def all_rows(self) -> list[Row]:
        """For a table that may have no header: its titles, its first row and the rest."""
        return [*self.above, self.header, *self.rows]

    def without_margin(self) -> "Table":
        """A table may start some columns in. This holds its rows in memory."""
        rows = [self.header, *self.rows]
        margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows)
        header, *rows = (Row(line, cells[margin:]) for line, cells in rows)
        above = [Row(line, cells[margin:] or cells) for line, cells in self.above]
        return replace(self, above=above, header=header, rows=iter(rows))

    def decimal_mark(self, cells: Iterable[str]) -> str | None:
        """A workbook's numbers are given with a point, unless they were typed as text."""
        return decimal_mark(cells) or (None if self.separator else ".")

    def error(self, row: Row, message: str) -> DataError:
        return DataError(f"{self.name}, line {row.line}: {message}")


def table_file(path: str | Path, encoding: str | None = None) -> Content:
    """What a file that the user has named holds, whatever its extension."""
    return table_content(file_opener(path), str(path), encoding)


def table_content(opener: Opener, name: str, encoding: str | None) -> Content:
    with opener() as file:
        if (head := file.read(4)) in (ZIP_MARK, OLE_MARK):
            return Workbook(head + read_whole(file, name), name)
    return stream_lines(opener, name, encoding)


def read_table(
    content: Content,
    name: str,
    starts_at: FirstRowTest | None = None,
    separators: str = "\t;,",
    *,
    comments: bool = False,
) -> Table:
    """Find the layout, and stream the rest. With `comments`, a row that starts with # is one.

    The header is the first row that passes `starts_at` or, failing that, the first that is as
    wide as most rows. The separator is the one that gives the most rows the header's width.
    """

    def find(sample: list[list[str]]) -> int | None:
        return next((n for n, cells in enumerate(sample) if starts_at and starts_at(cells)), None)

    return _read(content, name, find, separators, comments)


def read_fields(content: Content, name: str, *fields: str, on_broken: OnBroken = refuse) -> Table:
    """A table of records, whose header is likely to name one of these fields."""

    def find(sample: list[list[str]]) -> int | None:
        for number, cells in enumerate(sample[:_MOST_TITLES]):
            if not set(fields).isdisjoint(map(field_name, cells)):
                # Below several rows as wide as itself, it is a value: ID for Idaho.
                wide = sum(len(above) >= max(len(cells), 2) for above in sample[:number])
                return number if wide < 2 else None
        return None

    table = _read(content, name, find, "\t;,", False, on_broken)
    if set(fields).isdisjoint(map(field_name, table.header.cells)):
        table = _with_narrow_header(table)
    for row in table.above:
        if len(row.cells) >= len(table.header.cells):
            place = f"{name}, line {row.line}"
            note(f"{place}: read as a title, above the header on line {table.header.line}")
    return replace(table, rows=_below_headers(table))


def _below_headers(table: Table) -> Iterator[Row]:
    """A survey's export has more rows of header: its questions, and its program's own codes."""

    def letters(cell: str) -> str:
        return "".join(filter(str.isalnum, cell.lower()))

    def is_header(row: Row) -> bool:
        pairs = zip(table.header.cells, row.cells, strict=False)
        restated = sum(len(name) > 2 and letters(name) == letters(cell) for name, cell in pairs)
        are_codes = any(cell.startswith('{"ImportId"') for cell in row.cells)
        return restated > 1 or are_codes or "Open-Ended Response" in row.cells

    top = list(islice(table.rows, 2))
    last = max((number for number, row in enumerate(top, 1) if is_header(row)), default=0)
    yield from chain(top[last:], table.rows)


def _with_narrow_header(table: Table) -> Table:
    """Where most rows have a cell too many, the first of them is no header: it holds numbers.

    The header is then the row above that is most of its width and holds only names.
    """
    cells = table.header.cells
    if any(map(readings, cells)) or "" in cells[1:]:
        for number, row in enumerate(table.above):
            if len(row.cells) > max(len(cells) / 2, 2) and not any(map(readings, row.cells)):
                rows = chain(table.above[number + 1 :], [table.header], table.rows)
                return replace(table, above=table.above[:number], header=row, rows=rows)
    return table


class _TableLayout(NamedTuple):
    """What the top of a table looks like under one separator, or on one sheet."""

    header_found: bool = False
    width: int = 0  # of the header
    regularity: float = 0  # the share of the rows that fit under it
    header_line: int = 0


def _read(
    content: Content,
    name: str,
    find: _HeaderSearch,
    separators: str,
    comments: bool,
    on_broken: OnBroken = refuse,
) -> Table:
    if isinstance(content, Workbook):
        separator, (layout, raw) = "", _best_sheet(content, name, find, comments)
    else:
        lines = (
            ("\n" if _COMMENT.match(each) else each for each in content) if comments else content
        )
        separator, layout, raw = _best_separator(lines, name, find, separators, on_broken)
    rows, above = (row for row, _ in _tidy(raw)), list[Row]()
    for row in rows:
        if row.line >= layout.header_line:
            return Table(name, separator, above, row, rows)
        above.append(row)
    raise Unusable(f"{name} has no rows", NO_ROWS)


def _best_separator(
    lines: Iterable[str], name: str, find: _HeaderSearch, separators: str, on_broken: OnBroken
) -> tuple[str, _TableLayout, _RawRows]:
    source, *copies = tee(lines, 1 + len(separators))
    layouts = {
        separator: _layout(Splitter(name, separator).rows(copy), find)
        for separator, copy in zip(separators, copies, strict=True)
    }
    separator, layout = max(
        layouts.items(),
        key=lambda each: (each[1].header_found, each[1].width > 1, each[1].regularity),
    )
    return separator, layout, Splitter(name, separator, layout.width, on_broken).rows(source)


def _best_sheet(
    book: Workbook, name: str, find: _HeaderSearch, comments: bool
) -> tuple[_TableLayout, _RawRows]:
    """The first sheet that has the header or, failing that, the first that has columns."""

    def rows(sheet: str) -> _RawRows:
        every = book.rows(sheet)
        return (row for row in every if not (comments and _COMMENT.match("".join(row[1]))))

    layouts = {sheet: each for sheet in book.sheets if (each := _layout(rows(sheet), find)).width}
    if not layouts:
        return _TableLayout(), iter(())
    best = max(layouts, key=lambda sheet: (layouts[sheet].header_found, layouts[sheet].width > 1))
    if others := [sheet for sheet in layouts if sheet != best]:
        warn(
            f"{name}: only the sheet {best} is read, and not {listing(others)}; "
            "to read another, save it as a file of its own"
        )
    return layouts[best], rows(best)


def _tidy(raw: _RawRows) -> Iterator[tuple[Row, int]]:
    """Each row that is not blank, and how many cells it had with its empty ones."""
    for line, raw_cells in raw:
        cells = [cell.strip() for cell in raw_cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (line == 1 and _HINT.fullmatch(cells[0])):
            cells[0] = cells[0].removeprefix("\ufeff")  # where two exports were joined
            if any(cells):
                yield Row(line, cells), len(raw_cells)


def _layout(raw: _RawRows, find: _HeaderSearch) -> _TableLayout:
    sample, lines, raw_widths, size, broken = [], [], [], 0, False
    try:
        for (line, cells), raw_width in islice(_tidy(raw), _SAMPLE_ROWS):
            sample.append(cells)
            lines.append(line)
            raw_widths.append(raw_width)
            if (size := size + sum(map(len, cells))) > _SAMPLE_CHARACTERS and len(sample) > 9:
                break
    except BadQuotes:
        broken = True
    if not sample:
        return _TableLayout()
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
    return _TableLayout(found is not None, width, regularity, lines[header])
