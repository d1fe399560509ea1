"""Rows as TSV, CSV, JSON Lines or .npz. In each of them, corpus text stays text."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, TextIO

from termtool.base.characters import CONTROLS
from termtool.cli.render import table
from termtool.cli.render.console import inert

_JSON_CONTROLS = re.compile(f"[{CONTROLS}]")  # json leaves some of them raw
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


def write_rows(
    stream: TextIO, format: str, row_type: type, rows: Iterable[Any], header: bool
) -> None:
    names = list(map(table.column_name, fields(row_type)))
    rows = iter(rows)
    rows = chain(list(islice(rows, 1)), rows)  # a refusal comes before any header
    if format == "table":
        write_lines(stream, table.lines(row_type, rows, header))
        return
    values: Iterator[Any] = map(attrgetter(*(field.name for field in fields(row_type))), rows)
    if format == "jsonl":
        stream.writelines(_json_line(dict(zip(names, row, strict=True))) for row in values)
    elif format == "csv":
        import csv

        cells = (map(_csv_cell, row) for row in chain([names] * header, values))
        csv.writer(stream, lineterminator="\n").writerows(cells)
    else:
        lines = ("\t".join(map(_tsv_cell, row)) + "\n" for row in chain([names] * header, values))
        stream.writelines(lines)


def write_lines(stream: TextIO, lines: Iterable[str]) -> None:
    show = table.highlighted if table.wants_colour(stream) else inert
    for line in lines:
        stream.write(show(line) + "\n")


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}" if value == 0 or abs(value) >= 0.01 else f"{value:.6g}"
    return "" if value is None else str(value)


def _tsv_cell(value: Any) -> str:
    if not isinstance(value, str):
        return _plain(value)
    return inert(value.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n"))


def _csv_cell(value: Any) -> str:
    if not isinstance(value, str):
        return _plain(value)
    return ("'" if _FORMULA.match(value) else "") + inert(value)


def _json_line(row: dict[str, Any]) -> str:
    line = json.dumps(row, ensure_ascii=False)
    return _JSON_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write_npz(path: Path, row_type: type, rows: Iterable[Any]) -> None:
    """One array a column: text as labels are stored, and a missing number as NaN."""
    import numpy as np

    from termtool.store.labels import pack
    from termtool.store.writer import Output

    target, listed = Output(path, "rows", {}), list(rows)
    with target.writing() as writer:
        for field in fields(row_type):
            values = [getattr(row, field.name) for row in listed]
            name = table.column_name(field)
            if table.is_text(field):
                writer.add(name, pack(map(_plain, values)))
            else:
                writer.add(name, np.array(values, float if None in values else None))
        writer.summary["rows"] = len(listed)
