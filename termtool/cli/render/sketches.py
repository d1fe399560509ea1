"""A word sketch as a table in which each relation is named once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from termtool.cli.render import table


def by_relation(row_type: type, rows: Sequence[Any], header: bool) -> Iterator[str]:
    """The rows of `word_sketch` or of `sketch_difference`."""
    above = [None, *(row.relation for row in rows)]
    named_once = (
        replace(row, relation="") if row.relation == relation else row
        for row, relation in zip(rows, above, strict=False)
    )
    is_indented = False
    for line in table.lines(row_type, named_once, header):
        # Source lines would hide where a relation starts, so an empty line shows it.
        if is_indented and line[:1] != " " and hasattr(rows[0], "source"):
            yield ""
        is_indented = line[:1] == " "
        yield line
