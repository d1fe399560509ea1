"""Rows as aligned columns, for people to read. It streams, so `| less` starts at once."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import Field, fields
from itertools import islice
from typing import Any, TextIO

import click

from termtool.characters import cell_width
from termtool.cli.render.console import inert
from termtool.marked import Marked

_PAGE = 500  # rows that are measured together


def is_text(field: Field[Any]) -> bool:
    return "str" in str(field.type) or "Literal" in str(field.type)


def column_name(field: Field[Any]) -> str:
    """A column of metadata has its field's name, which may be no Python identifier."""
    return str(field.metadata.get("column", field.name))


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def highlighted(text: str) -> str:
    """Marked text, with its marks in colour."""
    parts, done = [], 0
    for start, end in getattr(text, "marks", ()):
        parts += [inert(text[done:start]), click.style(inert(text[start:end]), "red", bold=True)]
        done = end
    return "".join([*parts, inert(text[done:])])


def width_of(text: str) -> int:
    """How many terminal cells the text takes."""
    return cell_width(inert(text))


def shown(value: Any) -> str:
    if isinstance(value, str):
        # One character for one, so that the marks stay where they are.
        flat = value.replace("\n", "↵").replace("\t", " ")
        return Marked(flat, getattr(value, "marks", ()))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or abs(value) >= 1e-3 else f"{value:.1e}"
    return "-" if value is None else str(value)


def lines(row_type: type, rows: Iterable[Any], header: bool) -> Iterator[str]:
    """A field's metadata may ask for its `own_line` under the row, or to be aligned `right`."""
    columns = [field for field in fields(row_type) if not field.metadata.get("own_line")]
    below = [field.name for field in fields(row_type) if field.metadata.get("own_line")]
    to_right = [field.metadata.get("right", not is_text(field)) for field in columns]
    names, rows = [field.name for field in columns], iter(rows)
    widths = [width_of(column_name(field)) * header for field in columns]

    def aligned(cells: list[str]) -> str:
        parts = []
        for cell, width, right in zip(cells, widths, to_right, strict=True):
            padding = " " * (width - width_of(cell))
            parts += [padding, cell, "  "] if right else ["", cell, padding + "  "]
        line = Marked.joined(parts)
        return Marked(line.rstrip(" "), line.marks)

    while (page := list(islice(rows, _PAGE))) or header:
        grid = [[shown(getattr(row, name)) for name in names] for row in page]
        widths = [max([w, *(width_of(cells[n]) for cells in grid)]) for n, w in enumerate(widths)]
        if header:
            yield aligned([shown(column_name(field)) for field in columns])
            header = False
        for row, cells in zip(page, grid, strict=True):
            yield aligned(cells)
            details = filter(None, (getattr(row, name) for name in below))
            yield from (Marked.joined(["    ", shown(detail)]) for detail in details)
