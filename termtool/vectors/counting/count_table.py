"""A user's own table of counts: a row for each term, a column for each context or document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array, starts_of
from termtool.base.errors import DataError, listing
from termtool.base.messages import warn
from termtool.linalg.sparse import Sparse
from termtool.linalg.spooled import SpooledRows
from termtool.sources.delimited import Row
from termtool.sources.fields import field_name
from termtool.sources.files import fingerprint
from termtool.sources.numbers import AmbiguousNumber, number, readings
from termtool.sources.tables import Table, read_table, table_file
from termtool.store.labels import Labels, pack, stored
from termtool.tokens.rule import normalize
from termtool.vectors.counting.counts import Counts, choose
from termtool.vectors.options import TermOptions
from termtool.vectors.screening import all_stop_words

_CORNERS = ("", "term", "terms", "word", "words", "token", "lemma", "count", "counts")
_DOCUMENT_CORNERS = ("doc", "docs", "doc_id", "document", "documents")
_TOTALS = ("total", "totals", "sum", "grand total")
_WORD_NAMES = "term word type token form wordform item lemma ngram feature".split()
_COUNT_NAMES = "count counts frequency freq n f occurrences tokens hits".split()
_PAIR = "each row needs a word and its count"
_LARGEST = 1e100  # the sums and products of such counts stay finite


@dataclass(frozen=True)
class CountTable:
    """What `read_counts` returns. Terms are normalised and sorted; columns are as written."""

    terms: Sequence[str]
    columns: Sequence[str]
    cells: Sparse
    fingerprint: int  # of the file
    path: Path | None = None

    def counts(self, options: TermOptions, scratch: Path, columns_are_terms: bool) -> Counts:
        stops = {normalize(word) for line in all_stop_words(options) for word in line.split()}
        labels, totals = Labels(pack(self.terms), ordered=True), self.cells.row_sums()
        # A row of zeros stays, because add-k smoothing gives it weights.
        rows = choose(labels, np.maximum(totals, 1), stops, options.min_count)
        cells, columns = self.cells.take(rows), list(self.columns)
        if columns_are_terms:
            kept = np.array([normalize(column) not in stops for column in columns])
            cells = Sparse.from_scipy(cells.to_scipy()[:, np.flatnonzero(kept)])
            columns = [normalize(c) for c, keep in zip(columns, kept, strict=True) if keep]
        if not len(cells.data):
            raise DataError("every count that is left in the table is 0; check the stop words")
        spooled = SpooledRows(scratch, len(columns), "<f8")
        spooled.append(cells)
        docs = np.zeros(len(rows), np.int64) if columns_are_terms else cells.row_lengths
        return Counts(spooled, labels.take(rows), Labels(pack(columns)), totals[rows], docs)


def read_counts(path: str | Path) -> CountTable:
    """Read a table with the column names on top and the terms down the left. Empty cells are 0."""
    table = _with_true_header(read_table(table_file(path), str(path)).without_margin())
    corner, *columns = table.header.cells
    if not columns or not all(columns):
        raise table.error(table.header, "name each column of counts, after the column of terms")
    if corner.lower() in _DOCUMENT_CORNERS:
        raise table.error(table.header, "the rows are documents, not terms; transpose the table")
    replace(table, header=Row(table.header.line, columns)).fields()  # refuses repeats
    rows = list(table.records())
    if notes := [f"{row.cells[0]} (line {row.line})" for row in rows if not any(row.cells[1:])]:
        warn(f"{table.name}: rows without counts are left out: {listing(notes)}")
        rows = [row for row in rows if any(row.cells[1:])]
    if not rows:
        raise table.error(table.header, "there are no counts below this header; add some")
    if corner.lower() not in _CORNERS and all(readings(row.cells[0]) for row in rows):
        raise table.error(rows[0], "the first column holds numbers; put the terms there")
    mark = table.decimal_mark(cell for row in rows for cell in row.cells[1:])
    by_term: dict[str, tuple[Row, Array, Array]] = {}
    for row in rows:
        term, values = normalize(row.cells[0]), _values(table, row, mark)
        if not term:
            raise table.error(row, "the row has no term in its first cell; name or delete it")
        if term in by_term:
            raise table.error(
                row, f"{term} is repeated from line {by_term[term][0].line}; merge them"
            )
        by_term[term] = row, np.flatnonzero(values), values[values > 0]
    terms = sorted(by_term, key=stored)
    _, indices, data = zip(*(by_term[term] for term in terms), strict=True)
    lengths = np.array([len(part) for part in data])
    cells = Sparse(starts_of(lengths), np.concatenate(indices), np.concatenate(data), len(columns))
    _refuse_totals(table, cells, terms, columns)
    return CountTable(terms, columns, cells, fingerprint(path), Path(path))


def read_frequencies(path: str | Path) -> dict[str, float]:
    """A list of words and their counts, in either order, with or without a header.

    Words stay as they are written. One that is listed twice, as under two tags, has the sum.
    """
    table = read_table(table_file(path), str(path), _has_word_and_number, "\t;, ")
    header, rows = _header_and_rows(table)
    word, count = _word_and_count_columns(table, header, [row.cells for row in rows])
    width = max(len(header), len(table.header.cells), word + 1, count + 1)
    mark = table.decimal_mark(row.cells[count] for row in rows if count < len(row.cells))
    frequencies: dict[str, float] = {}
    for row in rows:
        cells = row.cells + [""] * (width - len(row.cells))
        if row.cells == header:  # where two exports were joined
            continue
        if len(cells) > width or not cells[word] or not cells[count]:
            raise table.error(
                row, f"{_PAIR}; mend this row, and quote cells that hold the separator"
            )
        (value,) = _values(table, Row(row.line, [cells[word], cells[count]]), mark)
        frequencies[cells[word]] = frequencies.get(cells[word], 0) + float(value)
    whole = sum(frequencies.values())
    for label, total in frequencies.items():
        if label.lower() in _TOTALS and len(frequencies) > 2 and np.isclose(2 * total, whole):
            raise DataError(f"{table.name}: the row {label} sums the others; delete it")
    return frequencies


def _has_word_and_number(cells: list[str]) -> bool:
    kinds = {bool(readings(cell)) for cell in cells if cell}
    return len(kinds) == 2 and not re.match(r"#\w.*:", " ".join(cells))  # AntConc's #Word Types: 9


def _header_and_rows(table: Table) -> tuple[list[str], list[Row]]:
    """A header in unknown words could be a first row whose count is mistyped, so it is named."""
    rows = table.all_rows()
    for n, row in enumerate(table.above):
        if len(row.cells) > 1 and set(map(field_name, row.cells)) & {*_WORD_NAMES, *_COUNT_NAMES}:
            return row.cells, rows[n + 1 :]
    for line, cells in table.above:
        if not cells[0].startswith("#"):
            warn(f"{table.name}, line {line} is skipped as a title or a header: {' '.join(cells)}")
    return [], rows[len(table.above) :]


def _word_and_count_columns(
    table: Table, header: list[str], rows: list[list[str]]
) -> tuple[int, int]:
    """By their names or, failing that, the most varied text and the numbers that are no ranks."""
    columns = list(zip_longest(*rows[:1000], fillvalue=""))[
        : max(len(header), len(table.header.cells))
    ]
    numeric = [n for n, c in enumerate(columns) if 2 * sum(bool(readings(x)) for x in c) > len(c)]
    texts = sorted(set(range(len(columns))) - set(numeric), key=lambda n: -len(set(columns[n])))
    names = [field_name(cell) for cell in header]
    words = [n for name in _WORD_NAMES for n in texts if names[n : n + 1] == [name]] or texts
    counts = [n for name in _COUNT_NAMES for n in numeric if names[n : n + 1] == [name]][:1]
    ranks = tuple(str(n + 1) for n in range(len(columns[0])))
    counts = counts or [n for n in numeric if len(numeric) == 1 or columns[n] != ranks]
    if not words or not counts:
        raise DataError(f"{table.name} is no frequency list; {_PAIR}")
    if len(counts) > 1:
        raise table.error(
            table.header, "several columns hold numbers; name one of them count, in a header"
        )
    return words[0], counts[0]


def _with_true_header(table: Table) -> Table:
    """A header of numbers is either years, or a first row of counts."""
    first = table.header
    if len(first.cells) < 2 or first.cells[0].lower() in _CORNERS:
        return table
    if not all(readings(cell) for cell in first.cells[1:] if cell):
        return table
    if table.above and len(table.above[-1].cells) == len(first.cells) - 1:  # as R writes it
        line, cells = table.above[-1]
        return replace(table, header=Row(line, ["", *cells]), rows=iter([first, *table.rows]))
    years = first.cells[1:]
    if len(years) > 1 and all(re.fullmatch(r"1[0-9]{3}|20[0-9]{2}", cell) for cell in years):
        return table
    raise table.error(
        first,
        "these numbers could be counts or the names of the columns; put a header above them, "
        "or if they are names, make the first cell `term`",
    )


def _values(table: Table, row: Row, mark: str | None) -> Array:
    try:
        values = np.array(
            [float(c) if c.isdecimal() else number(c, mark) if c else 0.0 for c in row.cells[1:]]
        )
    except AmbiguousNumber as error:
        raise table.error(row, str(error)) from None
    except ValueError as error:
        raise table.error(row, f"{error}; a row holds a term and then only counts") from None
    if values.min() < 0:
        raise table.error(row, f"the count {values.min():g} is negative; give raw counts")
    if values.max() > _LARGEST:
        raise table.error(row, f"the count {values.max():g} is too large; give raw counts")
    return values


def _refuse_totals(table: Table, cells: Sparse, terms: list[str], columns: list[str]) -> None:
    """A spreadsheet's margin would be weighted as one more word."""
    column_sums = np.bincount(cells.indices, cells.data, cells.width)
    for what, labels, sums in ("row", terms, cells.row_sums()), ("column", columns, column_sums):
        for label, total in zip(labels, sums, strict=True):
            if label.lower() in _TOTALS and len(labels) > 2 and np.isclose(2 * total, sums.sum()):
                raise DataError(f"{table.name}: the {what} {label} sums the others; delete it")
