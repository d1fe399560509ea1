"""The rows of `documents` on a terminal, where a dozen fields would bury the figures."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import chain, islice
from typing import Any

from termtool.base.errors import listing
from termtool.base.messages import note
from termtool.cli.render.fitting import narrowed
from termtool.cli.render.table import column_name, is_text, shown, terminal_width, width_of

_MEASURED = 500  # rows


def fitting_terminal(
    row_type: type, rows: Iterator[Any], keep_fields: bool
) -> tuple[type, Iterator[Any]]:
    """The id and the figures, with the fields that there is room for, and last the file."""
    first, columns = list(islice(rows, _MEASURED)), fields(row_type)
    widths = {
        c: 2 + max(map(width_of, [column_name(c), *(shown(getattr(x, c.name)) for x in first)]))
        for c in columns
    }
    _, file, *metadata = filter(is_text, columns)
    optional = [file] if keep_fields else [*metadata, file]
    room, hidden = terminal_width() + 2 - sum(widths[c] for c in columns if c not in optional), []
    for column in optional:
        if widths[column] <= room:
            room -= widths[column]
        else:
            hidden.append(column)
    if hidden:
        note(
            f"the table has no room for {listing(list(map(column_name, hidden)))}; "
            "--format tsv has every column"
        )
    return narrowed(row_type, {c.name for c in columns if c not in hidden}), chain(first, rows)
