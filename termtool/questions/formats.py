"""An answer's rows as TSV, CSV or JSON Lines. In each of them, corpus text stays text."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import Field, fields
from itertools import chain
from typing import Any

from termtool.base.characters import CONTROLS, inert

NO_CHART = "these rows are no ranked list, and have no chart; end -o in .tsv or .csv"
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


def column_name(field: Field[Any]) -> str:
    """A column of metadata has its field's name, which may be no Python identifier."""
    return str(field.metadata.get("column", field.name))


def is_text(field: Field[Any]) -> bool:
    return "str" in str(field.type) or "Literal" in str(field.type)


def text_lines(
    format: str, row_type: type, rows: Iterable[Any], header: bool = True, in_file: bool = False
) -> Iterator[str]:
    """The rows as text, with their line ends.

    TSV for a pipe keeps each row on one line. TSV `in_file` quotes the cells that need it, as the
    programs that open files expect.
    """
    names = [column_name(field) for field in fields(row_type)]
    attributes = [field.name for field in fields(row_type)]
    values = ([getattr(row, name) for name in attributes] for row in rows)
    if format == "jsonl":
        return (_json_line(dict(zip(names, row, strict=True))) for row in values)
    table = chain([names], values) if header else values
    if format == "csv":
        return csv_lines(table)
    return _tsv_lines(table, in_file)


def csv_lines(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """Rows of cells. An apostrophe guards a cell that a spreadsheet would take for a formula."""
    for row in rows:
        cells = [_guarded_csv(value) if isinstance(value, str) else plain(value) for value in row]
        yield ",".join(cells) + "\n"


def unguarded(cell: str) -> str:
    """A cell of our CSV as it was before the guard."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell


def plain(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}" if value == 0 or abs(value) >= 0.01 else f"{value:.6g}"
    return "" if value is None else str(value)


def _tsv_lines(rows: Iterable[Iterable[Any]], in_file: bool) -> Iterator[str]:
    special, written = ('"', _quoted_tsv) if in_file else ("\\", _escaped_tsv)
    for row in rows:
        cells = [value if isinstance(value, str) else plain(value) for value in row]
        text = "".join(cells)  # one test of the whole row spares nearly every cell its own
        is_plain = text.isprintable() and special not in text
        yield "\t".join(cells if is_plain else map(written, cells)) + "\n"


def _escaped_tsv(text: str) -> str:
    return inert(text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n"))


def _quoted_tsv(text: str) -> str:
    return _quoted(inert(text), "\t")


def _guarded_csv(text: str) -> str:
    return _quoted(inert(f"'{text}" if _FORMULA.match(text) else text), ",")


def _quoted(cell: str, separator: str) -> str:
    needs_quotes = separator in cell or '"' in cell or "\n" in cell
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell


def _json_line(row: dict[str, Any]) -> str:
    line = json.dumps(row, ensure_ascii=False)
    if not line.isprintable():  # json leaves some control characters raw
        line = re.sub(f"[{CONTROLS}]", lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"
