"""A file of queries, as people save it. Queries are free text, so a doubtful layout is refused."""

import re
from collections.abc import Iterable
from pathlib import Path

from termtool.errors import DataError, warn
from termtool.sources.decoding import file_lines
from termtool.sources.tables import Row, read_table

# Column names without their spaces and punctuation, the likeliest first.
_ID_NAMES = "id qid queryid topicid questionid no nr num number queryno # topic query".split()
_TEXT_NAMES = "text querytext query queries question title description".split()
_SERIAL = re.compile(r"(?=\D*\d)[\w.-]+")  # 7, q7 or MB-007
_LAYOUT = "give each query a line with an id, a tab and the text (`nl` numbers a plain list)"


def read_queries(path: str | Path) -> dict[str, str]:
    """Each query's text by its id, from a TSV or CSV file with or without a header."""
    return parse_queries(file_lines(path), str(path))


def parse_queries(lines: Iterable[str], name: str) -> dict[str, str]:
    queries: dict[str, str] = {}
    for line, (label, text) in _pairs(list(lines), name):
        if not label:
            raise DataError(f"{name}, line {line}: there is no id; {_LAYOUT}")
        if label in queries:
            raise DataError(f"{name}, line {line}: the id {label} is repeated; rename one")
        queries[label] = text
    if not queries:
        raise DataError(f"{name} holds no query; {_LAYOUT}")
    return queries


def _pairs(lines: list[str], name: str) -> list[Row]:
    """The rows that are queries, each as its id and its text."""
    if lines and lines[0].lstrip().startswith(('{"', "<")):
        raise DataError(f"{name} looks like JSON or XML; {_LAYOUT}")
    tabbed = any("\t" in line.strip() for line in lines)
    rows = _tsv_rows(lines) if tabbed else _csv_rows(lines, name)
    header = next((n for n, row in enumerate(rows) if _named_columns(row.cells)), None)
    if header is None or any(_is_numbered(row.cells) for row in rows[:header]):
        rows, columns, width = _unnamed(rows, name, tabbed), [0, 1], 2
    else:
        names, rows = rows[header].cells, rows[header + 1 :]
        columns, width = _named_columns(names), len(names)
    for line, cells in rows:
        if len(cells) > width:
            raise DataError(
                f"{name}, line {line}: {len(cells)} cells where {width} are expected; name the "
                "columns in a header with id and text, and quote text that holds the separator"
            )
        if len(cells) == 1 and not _SERIAL.fullmatch(cells[0]):
            raise DataError(f"{name}, line {line}: this is not an id and a text; {_LAYOUT}")
    return [Row(line, [(cells + [""] * width)[n] for n in columns]) for line, cells in rows]


def _tsv_rows(lines: list[str]) -> list[Row]:
    """A line is a row whatever its quotes, since a query may open one and never close it."""
    cells = ([_unquoted(cell.strip()) for cell in line.rstrip().split("\t")] for line in lines)
    return [Row(line, row) for line, row in enumerate(cells, 1) if any(row)]


def _unquoted(cell: str) -> str:
    """Without the quotes that a spreadsheet puts round a whole cell."""
    return cell[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*"', cell) else cell


def _csv_rows(lines: list[str], name: str) -> list[Row]:
    table = read_table(lines, name, lambda c: bool(_named_columns(c)) or _is_numbered(c), ";,")
    return [*table.above, table.header, *table.rows]


def _named_columns(cells: list[str]) -> list[int]:
    """The places of the id and the text, if this row is a header."""
    names = [re.sub(r"[\s._-]", "", cell.lower()) for cell in cells]
    texts = [names.index(name) for name in _TEXT_NAMES if name in names]
    ids = [names.index(name) for name in _ID_NAMES if name in names]
    return next(([i, text] for i in ids for text in texts if i != text), [])


def _is_numbered(cells: list[str]) -> bool:
    return len(cells) > 1 and bool(_SERIAL.fullmatch(cells[0]))


def _unnamed(rows: list[Row], name: str, tabbed: bool) -> list[Row]:
    """The queries of a file that has no known header, without the titles above them."""
    wide = [row for row in rows if len(row.cells) > 1]
    if not wide:
        raise DataError(f"{name} has no ids; {_LAYOUT}")
    unnumbered = [row for row in wide if not _is_numbered(row.cells)]
    if len(wide) > 1 and unnumbered == wide[:1]:  # a header in other words
        wide, unnumbered = wide[1:], []
    # A comma may just be part of a query, and numbers on the right may be the ids.
    if unnumbered and (not tabbed or all(_SERIAL.fullmatch(row.cells[1]) for row in wide[-2:])):
        raise DataError(
            f"{name}, line {unnumbered[0].line}: this does not start with an id; "
            f"{_LAYOUT}, or name the columns in a header with id and text"
        )
    first = rows.index(wide[0])
    for line, cells in rows[:first]:
        warn(f"{name}, line {line} is skipped as a title or a header: {' '.join(cells)[:60]}")
    return rows[first:]
