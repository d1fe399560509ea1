"""A user's own table of counts: a row for each term, a column for each context or document."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from termtool.arrays import Array, starts_of
from termtool.errors import DataError, listing, warn
from termtool.linalg.sparse import Sparse, SpooledRows
from termtool.sources.decoding import file_lines
from termtool.sources.files import fingerprint
from termtool.sources.numbers import decimal_mark, number, readings
from termtool.sources.tables import Row, Table, read_table
from termtool.store.labels import Labels, pack, stored
from termtool.tokens.rule import normalize
from termtool.vectors.counting.counts import Counts, choose
from termtool.vectors.options import TermOptions

_CORNERS = ("", "term", "terms", "word", "words", "token", "lemma", "count", "counts")
_DOCUMENT_CORNERS = ("doc", "docs", "doc_id", "document", "documents")
_TOTALS = ("total", "totals", "sum", "grand total")
_LARGEST = 1e100  # the sums and products of such counts stay finite


@dataclass(frozen=True)
class CountTable:
    """What `read_counts` returns. Terms are normalised and sorted; columns are as written."""

    terms: Sequence[str]
    columns: Sequence[str]
    cells: Sparse
    fingerprint: int  # of the file

    def counts(self, options: TermOptions, scratch: Path, columns_are_terms: bool) -> Counts:
        stops = {normalize(word) for line in options.stop_words for word in line.split()}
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
    table = _with_true_header(_without_margin(read_table(file_lines(path), str(path))))
    corner, *columns = table.header.cells
    if not columns or not all(columns):
        raise table.error(table.header, "name each column of counts, after the column of terms")
    if corner.lower() in _DOCUMENT_CORNERS:
        raise table.error(table.header, "the rows are documents, not terms; transpose the table")
    Table(table.name, [], Row(table.header.line, columns), iter(())).fields()  # refuses repeats
    rows = list(table.records())
    if notes := [f"{row.cells[0]} (line {row.line})" for row in rows if not any(row.cells[1:])]:
        warn(f"{table.name}: rows without counts are left out: {listing(notes)}")
        rows = [row for row in rows if any(row.cells[1:])]
    if not rows:
        raise table.error(table.header, "there are no counts below this header; add some")
    if corner.lower() not in _CORNERS and all(readings(row.cells[0]) for row in rows):
        raise table.error(rows[0], "the first column holds numbers; put the terms there")
    mark = decimal_mark(cell for row in rows for cell in row.cells[1:])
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
    return CountTable(terms, columns, cells, fingerprint(path))


def _without_margin(table: Table) -> Table:
    """A sheet's table may start some columns in."""
    rows = [table.header, *table.rows]
    margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows)
    header, *rows = (Row(line, cells[margin:]) for line, cells in rows)
    above = [Row(line, cells[margin:]) for line, cells in table.above]
    return Table(table.name, above, header, iter(rows))


def _with_true_header(table: Table) -> Table:
    """A header of numbers is either years, or a first row of counts."""
    first = table.header
    if len(first.cells) < 2 or first.cells[0].lower() in _CORNERS:
        return table
    if not all(readings(cell) for cell in first.cells[1:] if cell):
        return table
    if table.above and len(table.above[-1].cells) == len(first.cells) - 1:  # as R writes it
        line, cells = table.above[-1]
        return Table(table.name, [], Row(line, ["", *cells]), iter([first, *table.rows]))
    warn(
        f"{table.name}, line {first.line}: these numbers are read as the column names; "
        "if they are counts, put a header above them"
    )
    return table


def _values(table: Table, row: Row, mark: str | None) -> Array:
    try:
        values = np.array(
            [float(c) if c.isdecimal() else number(c, mark) if c else 0.0 for c in row.cells[1:]]
        )
    except ValueError as error:
        remedy = "" if ";" in str(error) else "; a row holds a term and then only counts"
        raise table.error(row, f"{error}{remedy}") from None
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
