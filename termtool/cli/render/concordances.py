"""Rows that point into documents, as `erase` and `kwic` print them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, fields, make_dataclass, replace
from typing import TYPE_CHECKING

from termtool.cli.render.fitting import fitted, narrowed
from termtool.cli.session import Session

if TYPE_CHECKING:
    from termtool.erasers.algebra import Eraser
    from termtool.index.index import Index
    from termtool.questions.lines.options import KwicOptions

_QUERY = {"column": "query"}  # a field of the documents may have that name as its attribute


def show_kwic(
    session: Session, index: Index, erasers: Eraser | Mapping[str, Eraser], options: KwicOptions
) -> None:
    """The lines of one eraser, or of several, whose names are then the first column."""
    from termtool.questions.lines.kwic import KwicLine, kwic

    is_shown = session.row_format == "table" and not session.output
    if session.row_format == "table":  # for people; the other formats keep their cells
        shows_tags = options.tags or index.layer not in ("word", "lemma")
        options = replace(options, punctuation=True, tags=shows_tags)
    row_type = located_type(session, index, KwicLine, options.fields, hidden=("start", "end"))
    if isinstance(erasers, Mapping):
        own = [(c.name, c.type, field(metadata=c.metadata)) for c in fields(row_type)]
        row_type = make_dataclass("Row", [("asked", str, field(metadata=_QUERY)), *own])
        lines: Iterator[KwicLine] = (
            row_type(query, *(getattr(line, name) for name, _, _ in own))
            for query, eraser in erasers.items()
            for line in kwic(index, eraser, options)
        )
    else:
        lines = kwic(index, erasers, options)
    session.emit(row_type, fitted(lines, row_type) if is_shown else lines)


def located_type(
    session: Session,
    index: Index,
    row_type: type,
    added: str | Sequence[str],
    hidden: Iterable[str] = (),
) -> type:
    """The row type with the `added` fields. A table leaves out `file` when `doc` names it."""
    from termtool.questions.columns import field_names, widened_type

    row_type = widened_type(row_type, field_names(added))
    if session.row_format != "table":
        return row_type
    left_out = {*hidden, *([] if index.has_records else ["file"])}
    names = [column.name for column in fields(row_type) if column.name not in left_out]
    return narrowed(row_type, names, {"line": "page"} if _is_paged(index) else {})


def _is_paged(index: Index) -> bool:
    from termtool.index.text.passages import Passages

    return all(map(Passages(index).is_paged, index.selected.nonzero()[0].tolist()))
