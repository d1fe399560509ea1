"""A lexicon: categories of patterns, from a table or a plain list as people save them."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from termtool.base.errors import DataError, listing
from termtool.base.messages import note, warn
from termtool.index.metadata.values import folded
from termtool.sources.delimited import Row
from termtool.sources.tables import Table, read_table, table_file

# What a header may call the two columns, the likeliest first.
_CATEGORY = "category categories class sentiment emotion topic theme label group key".split()
_PATTERN = "pattern patterns word words term terms entry phrase keyword query".split()
_COMMENT = re.compile(r"#+(\s|$)")  # but #hashtag is an entry
_CUT_REPEAT = re.compile(r"\{\s*\d*$")  # the comma in []{0,3} parts no cells
_LAYOUT = "give it the header category,pattern and a row for each pattern, or make it a plain list"


def read_lexicons(paths: Iterable[str | Path]) -> dict[str, list[str]]:
    """Each category's patterns. A plain list is one category, which is named after its file."""
    categories: dict[str, list[str]] = {}
    for path in dict.fromkeys(paths):
        own = _read(Path(path))
        if repeated := [name for name in own if name in categories]:
            raise DataError(f"{path} has {listing(repeated)}, as another lexicon does; rename one")
        categories |= own
    return categories


def _read(path: Path) -> dict[str, list[str]]:
    content = table_file(path)
    content = list(content) if isinstance(content, Iterable) else content  # it may be read twice
    table, rows = _rows(read_table(content, str(path), lambda cells: bool(_named_columns(cells))))
    if columns := _named_columns(table.header.cells):
        entries = _under_header(table, rows, columns)
    elif 2 * sum(len(cells) > 1 and not _CUT_REPEAT.search(cells[0]) for _, cells in rows) > len(
        rows
    ):
        entries = _without_header(table, rows)
    else:
        entries = _listed(*_rows(read_table(content, str(path), separators="\t")), path.stem)
    names: dict[str, str] = {}
    categories: dict[str, list[str]] = {}
    for row in entries:
        category, pattern = row.cells
        if not category or not pattern:
            lacking = "pattern" if category else "category"
            raise table.error(row, f"there is no {lacking}; fill it in on every row")
        categories.setdefault(names.setdefault(folded(category), category), []).append(pattern)
    if not categories:
        raise DataError(f"{path} holds no pattern; {_LAYOUT}")
    return categories


def _rows(table: Table) -> tuple[Table, list[Row]]:
    """The table without its margin, and all its rows but for comments."""
    table = table.without_margin()
    return table, [row for row in table.all_rows() if not _COMMENT.match(row.cells[0])]


def _named_columns(cells: list[str]) -> list[int]:
    """The places of the category and the pattern, if this row is a header."""
    names = [cell.lower().lstrip("# ") for cell in cells]
    found = [[names.index(n) for n in known if n in names] for known in (_CATEGORY, _PATTERN)]
    return [places[0] for places in found] if all(found) else []


def _under_header(table: Table, rows: list[Row], columns: list[int]) -> list[Row]:
    header = table.header
    if unused := [name for n, name in enumerate(header.cells) if name and n not in columns]:
        warn(
            f"{table.name}: every row counts alike, whatever it has under {listing(unused)}; "
            "delete any rows that should not count"
        )
    below = iter([row for row in rows if row.line > header.line])
    records = Table(table.name, table.separator, [], header, below).records()
    return [Row(line, [cells[n] for n in columns]) for line, cells in records]


def _without_header(table: Table, rows: list[Row]) -> list[Row]:
    """A category and a pattern on each row. A layout that may mean something else is refused."""
    first = next(n for n, row in enumerate(rows) if len(row.cells) > 1)
    for line, cells in rows[:first]:
        warn(f"{table.name}, line {line} is skipped as a title: {cells[0][:60]}")
    rows = rows[first:]
    for row in rows:
        if len(row.cells) != 2:
            raise table.error(row, f"this is not a category and a pattern; {_LAYOUT}")
    left, right = (Counter(folded(row.cells[n]) for row in rows) for n in (0, 1))
    if len(right) < len(left):
        raise DataError(
            f"{table.name} seems to have its categories in the second column; "
            "if so, give it the header pattern,category, and otherwise category,pattern"
        )
    if left[folded(rows[0].cells[0])] == 1:
        warn(
            f"{table.name}, line {rows[0].line} is read as the category {rows[0].cells[0]} and its "
            f"pattern {rows[0].cells[1]}; if it is a header, {_LAYOUT}"
        )
    return rows


def _listed(table: Table, rows: list[Row], category: str) -> list[Row]:
    for row in rows:
        if len(row.cells) > 1:
            raise table.error(row, f"this row has several cells, and most have one; {_LAYOUT}")
    if rows and rows[0].cells[0].lower() in _PATTERN:
        line, (name,) = rows.pop(0)
        note(f"{table.name}, line {line} is read as a header; to count {name}, move it down")
    return [Row(line, [category, pattern]) for line, (pattern,) in rows]
