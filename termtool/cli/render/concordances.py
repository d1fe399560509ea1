"""Rows that point into documents, as `erase` and `kwic` print them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

from termtool.cli.render.fitting import fitted, narrowed
from termtool.cli.session import Session

if TYPE_CHECKING:
    from termtool.concordance.options import KwicOptions
    from termtool.erasers.algebra import Eraser
    from termtool.index.index import Index


def show_kwic(session: Session, index: Index, eraser: Eraser, options: KwicOptions) -> None:
    from termtool.concordance.kwic import KwicLine, kwic

    lines = kwic(index, eraser, options)
    row_type = located_type(session, index, KwicLine, options.fields, hidden=("start", "end"))
    is_shown = session.row_format == "table" and not session.output
    session.emit(row_type, fitted(lines, row_type) if is_shown else lines)


def located_type(
    session: Session,
    index: Index,
    row_type: type,
    added: str | Sequence[str],
    hidden: Iterable[str] = (),
) -> type:
    """The row type with the `added` fields. A table leaves out `file` when `doc` names it."""
    from termtool.concordance.field_columns import field_names, widened_type

    row_type = widened_type(row_type, field_names(added))
    if session.row_format != "table":
        return row_type
    left_out = {*hidden, *([] if index.has_records else ["file"])}
    names = [column.name for column in fields(row_type) if column.name not in left_out]
    return narrowed(row_type, names, {"line": "page"} if _is_paged(index) else {})


def _is_paged(index: Index) -> bool:
    from termtool.index.passages import Passages

    return all(map(Passages(index).is_paged, index.selected.nonzero()[0].tolist()))
