"""Retrieval experiments: a file of queries in, a TREC run out."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from termtool.analysis.search import Hit
from termtool.errors import DataError
from termtool.text.decoding import file_lines

_ID_HEADER = re.compile(r"(?i)(q|query|topic)?[ _-]?(id|no|num|number)|query|topic")
_TEXT_HEADER = re.compile(r"(?i)(query[ _-]?)?text|query|question|title")
_LAYOUT = "give each query a line: an id, a tab and the text"


def read_queries(path: str | Path) -> dict[str, str]:
    """Each query's text by its id, from a TSV with or without a header."""
    return parse_queries(file_lines(path), str(path))


def parse_queries(lines: Iterable[str], name: str) -> dict[str, str]:
    """Only tabs part cells: a query is free text, so its commas and quotes mean nothing."""
    rows = [(n, _cells(line)) for n, line in enumerate(lines, 1) if line.strip()]
    columns = slice(1, None)
    if rows and _ID_HEADER.fullmatch((header := rows[0][1])[0]):
        named = [n for n, cell in enumerate(header) if n and _TEXT_HEADER.fullmatch(cell)]
        if named:
            rows, columns = rows[1:], slice(named[0], named[0] + 1)
    queries: dict[str, str] = {}
    for number, cells in rows:
        if len(cells) < 2 or not cells[0]:
            missing = "id" if len(cells) > 1 else "tab"
            raise DataError(f"{name}, line {number}: there is no {missing}; {_LAYOUT}")
        if cells[0] in queries:
            raise DataError(f"{name}, line {number}: the id {cells[0]} is repeated; rename one")
        queries[cells[0]] = " ".join(cells[columns])
    if not queries:
        raise DataError(f"{name} holds no query; {_LAYOUT}")
    return queries


def _cells(line: str) -> list[str]:
    """Without the quotes that a spreadsheet puts round a whole cell."""
    cells = [cell.strip() for cell in line.split("\t")]
    return [c[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*"', c) else c for c in cells]


def trec_run(hits: Iterable[Hit], tag: str = "termtool") -> Iterator[str]:
    """The lines of a run. Space parts its columns, so an id's own is written as in a URL: %20."""
    owners: dict[str, str] = {}

    @cache
    def column(label: str) -> str:
        written = re.sub(r"\s", lambda match: quote(match[0]), label)
        if owners.setdefault(written, label) != label:
            raise DataError(
                f"the ids {owners[written]} and {label} are the same in a TREC run; rename one"
            )
        return written

    for hit in hits:
        # Evaluators sort by score again, so it has every digit that the ranking used.
        yield f"{column(hit.query)} Q0 {column(hit.doc)} {hit.rank} {hit.score:.12f} {column(tag)}"
