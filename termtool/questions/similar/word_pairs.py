"""Files of word pairs with ratings, as their makers publish them and as spreadsheets save them."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from termtool.base.errors import DataError, listing
from termtool.base.messages import warn
from termtool.sources.delimited import Row
from termtool.sources.fields import field_name
from termtool.sources.numbers import number, readings
from termtool.sources.tables import Table, read_table, table_file

_MEANT_AS_RATING = re.compile(r"(?i)[-+.,?\d].*|#?n/?a|#.*[!?]|nan|null|none|inf")
_SHAPE = "each row needs two words and a rating, separated by tabs, commas, semicolons or spaces"


class RatedPair(NamedTuple):
    line: int
    word_a: str
    word_b: str
    rating: float


def read_pairs(path: str | Path, rating_field: str | None = None) -> list[RatedPair]:
    """The pairs below any title and header. `rating_field` is a column's name, or number from 1.

    The words are the two most varied columns of text, which passes over a part of speech, and
    the rating is the first column of numbers after them.
    """
    table = read_table(table_file(path), str(path), _could_be_pair, "\t;, ", comments=True)
    rows = table.all_rows()
    a, b, numeric = _columns(table, [row.cells for row in rows if _could_be_pair(row.cells)])
    first = next((n for n, row in enumerate(rows) if _is_data(row, a, b, numeric[0])), 0)
    above, rows = rows[:first], rows[first:]
    header = next((row.cells for row in reversed(above) if len(row.cells) >= 3), [])
    _warn_if_passed_over(table, [row for row in above if b < len(row.cells) <= len(rows[0].cells)])
    if a > 0 and len(header) == len(rows[0].cells) - 1:  # R gives the row numbers no name
        header = ["", *header]
    names = header or [""] * max(min(len(row.cells) for row in rows), b + 1, numeric[0] + 1)
    column = _rating_column(table, names, numeric, rating_field)
    mark = table.decimal_mark(_cell(row, column) for row in rows)
    pairs = []
    for row in rows:
        if not all(_cell(row, each) for each in (a, b, column)):
            raise table.error(row, f"{_SHAPE}; complete this one, or start it with #")
        if len(row.cells) > len(names):  # as when a decimal comma cuts the rating in two
            raise table.error(
                row,
                f"{len(row.cells)} cells, not {len(names)}; quote cells that hold the separator, "
                "name every column, or start the row with #",
            )
        try:
            rating = number(row.cells[column], mark)
        except ValueError as error:
            raise table.error(row, f"{error}; mend the rating, or start the row with #") from None
        pairs.append(RatedPair(row.line, row.cells[a], row.cells[b], rating))
    return pairs


def _warn_if_passed_over(table: Table, rows: list[Row]) -> None:
    """Of the rows above the data that have room for two words, only one can be the header."""
    header = next((row for row in rows if len(row.cells) >= 3), None)
    for row in rows:
        if row is not header:
            warn(
                f"{table.name}, line {row.line} has no rating, so it is read as a heading; "
                "give it one, or start it with #"
            )


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _could_be_pair(cells: list[str]) -> bool:
    return len(cells) >= 3 and any(map(readings, cells))


def _is_data(row: Row, a: int, b: int, rating: int) -> bool:
    """A first row whose rating is missing or mistyped must not pass for the header."""
    numbered = readings(_cell(row, a)) and readings(_cell(row, b))  # pandas names columns 0, 1, 2
    return not numbered and bool(_MEANT_AS_RATING.fullmatch(_cell(row, rating)))


def _columns(table: Table, rows: list[list[str]]) -> tuple[int, int, list[int]]:
    """The two columns of words, and the columns that may hold the rating, likeliest first."""
    widths = Counter(map(len, reversed(rows)))  # in a tie, a title loses
    width = max(widths, key=widths.__getitem__, default=0)
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
    numeric = [n for n, c in enumerate(columns) if 2 * sum(bool(readings(x)) for x in c) > len(c)]
    text = [n for n, cells in enumerate(columns) if n not in numeric and any(cells)]
    if len(text) < 2 or not numeric:
        raise DataError(f"{table.name} has no word pairs; {_SHAPE}")
    a, b = sorted(sorted(text, key=lambda n: -len(set(columns[n])))[:2])
    if len(text) > 2:
        warn(f"{table.name}: the words are read from columns {a + 1} and {b + 1} of {width}")
    return a, b, [n for n in numeric if n > b] or numeric[::-1]


def _rating_column(table: Table, names: list[str], numeric: list[int], wanted: str | None) -> int:
    if wanted is None:
        if len(numeric) > 1:
            name = "".join(f" ({name})" for name in names[numeric[0] :][:1] if name)
            warn(
                f"{table.name} has {len(numeric)} columns of numbers, and the rating is read from "
                f"column {numeric[0] + 1}{name}; --rating-field chooses"
            )
        return numeric[0]
    if wanted.isdecimal() and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    fields = list(map(field_name, names))
    if field_name(wanted) not in fields:
        choices = [names[n] or str(n + 1) for n in numeric if n < len(names)]
        raise DataError(f"{table.name} has no column {wanted}; choose from {listing(choices)}")
    return fields.index(field_name(wanted))
