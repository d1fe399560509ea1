"""What the commands for erasers and patterns share: their corpus, and rows that fit a terminal."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import field, fields, make_dataclass
from typing import Any

from termtool.cli.render.text import cut as cut
from termtool.cli.session import Session
from termtool.questions.formats import column_name


def emit_narrow(
    session: Session, row_type: type, rows: Iterable[Any], hidden: Collection[str]
) -> None:
    """A table leaves out the `hidden` columns; every other format has them all."""
    if session.row_format == "table":
        row_type = narrowed(row_type, {column.name for column in fields(row_type)} - set(hidden))
    session.emit(row_type, rows)


def narrowed(row_type: type, names: Collection[str], headings: Mapping[str, str] = {}) -> type:
    """A row type that shows only these columns of another, some of them under other headings."""
    columns = [
        (
            c.name,
            c.type,
            field(metadata={**c.metadata, "column": headings.get(c.name, column_name(c))}),
        )
        for c in fields(row_type)
        if c.name in names
    ]
    return make_dataclass("Row", columns)


def fitted(lines: Iterator[Any], row_type: type) -> Iterator[Any]:
    return lines
