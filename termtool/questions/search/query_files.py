"""A file of queries, as people save it. Queries are free text, so a doubtful layout is refused."""

import re
from pathlib import Path

from termtool.base.errors import DataError
from termtool.base.messages import warn
from termtool.sources.delimited import Row
from termtool.sources.tables import Content, Table, read_table, table_file

# Column names without their spaces and punctuation, the likeliest first.
_ID_NAMES = "id qid queryid topicid questionid no nr num number queryno # topic query".split()
_TEXT_NAMES = "text querytext query queries question title description".split()
_SERIAL = re.compile(r"(?=\D*\d)[\w.-]+")  # 7, q7 or MB-007
_LAYOUT = "give each query a line with an id, a tab and the text (`nl` numbers a plain list)"


def read_queries(path: str | Path) -> dict[str, str]:
    """Each query's text by its id, from a table with or without a header."""
    return parse_queries(table_file(path), str(path))


def parse_queries(content: Content, name: str) -> dict[str, str]:
    table = read_table(content, name, lambda row: bool(_named_columns(row)) or _is_numbered(row))
    if [*table.above, table.header][0].cells[0].startswith(('{"', "<")):
        raise DataError(f"{name} looks like JSON or XML; {_LAYOUT}")
    table = table.without_margin()
    columns = _named_columns(table.header.cells)
    rows = list(table.records()) if columns else _unnamed(table)
    queries: dict[str, str] = {}
    for row in rows:
        label, text = (row.cells[n] for n in columns or (0, 1))
        if not label:
            raise table.error(row, f"there is no id; {_LAYOUT}")
        if not any(row.cells[1:]) and not _SERIAL.fullmatch(row.cells[0]):
            raise table.error(row, f"this is not an id and a text; {_LAYOUT}")
        if label in queries:
            raise table.error(row, f"the id {label} is repeated; rename one")
        queries[label] = text
    if not queries:
        raise DataError(f"{name} holds no query; {_LAYOUT}")
    return queries


def _named_columns(cells: list[str]) -> list[int]:
    """The places of the id and the text, if this row is a header."""
    names = [re.sub(r"[\s._-]", "", cell.lower()) for cell in cells]
    texts = [names.index(name) for name in _TEXT_NAMES if name in names]
    ids = [names.index(name) for name in _ID_NAMES if name in names]
    return next(([i, text] for i in ids for text in texts if i != text), [])


def _is_numbered(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_SERIAL.fullmatch(cells[0]))


def _unnamed(table: Table) -> list[Row]:
    """The queries of a table that has no known header, without the titles above them."""
    rows = table.all_rows()
    wide = [row for row in rows if len(row.cells) > 1]
    if not wide:
        raise DataError(f"{table.name} has no ids; {_LAYOUT}")
    unnumbered = [row for row in wide if not _is_numbered(row.cells)]
    if len(wide) > 1 and unnumbered == wide[:1]:  # a header in other words
        wide, unnumbered = wide[1:], []
    remedy = "or name the columns in a header with id and text"
    # A comma may just be part of a query, and numbers on the right may be the ids.
    ids_on_right = all(_SERIAL.fullmatch(row.cells[1]) for row in wide[-2:])
    if unnumbered and (table.separator in (",", ";") or ids_on_right):
        raise table.error(unnumbered[0], f"this does not start with an id; {_LAYOUT}, {remedy}")
    for row in wide:
        if len(row.cells) > 2:
            cause = f"{len(row.cells)} cells where 2 are expected"
            raise table.error(row, f"{cause}; quote text that holds the separator, {remedy}")
    first = rows.index(wide[0])
    for line, cells in rows[:first]:
        warn(f"{table.name}, line {line} is skipped as a title or a header: {' '.join(cells)[:60]}")
    return [Row(line, [*cells, ""][:2]) for line, cells in rows[first:]]
