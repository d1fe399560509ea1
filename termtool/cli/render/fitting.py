"""What the commands for erasers and patterns share: their corpus, and rows that fit a terminal."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import field, fields, make_dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from termtool.base.marked import Marked
from termtool.cli.render.table import column_name, shown, terminal_width, width_of
from termtool.cli.session import Session

if TYPE_CHECKING:
    from termtool.index.index import Index
    from termtool.questions.lines.kwic import KwicLine

_LEAST_CONTEXT = 15  # cells on each side, however narrow the terminal
_LEAST_NAME = 12  # cells of a document's id
_LEAST_STRIP = 10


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


def fitted(lines: Iterator[KwicLine], row_type: type) -> Iterator[KwicLine]:
    """Contexts cut at their far ends, and long ids shortened, so that no line wraps."""
    columns = terminal_width()
    lines = (_with_short_centre(line, columns // 2) for line in lines)
    first = list(islice(lines, 500))
    widths = {
        c.name: max(map(width_of, [column_name(c), *(shown(getattr(x, c.name)) for x in first)]))
        for c in fields(row_type)
        if c.name not in ("left", "right")
    }
    # What the id and the two contexts share. A long id gives way to the contexts.
    shared = columns - sum(widths.values()) + widths["doc"] - 2 * (len(widths) + 1)
    longest = max((width_of(side) for x in first for side in (x.left, x.right)), default=0)
    doc_room = min(widths["doc"], max(shared - 2 * longest, shared // 3, _LEAST_NAME))
    doc_room = max((width_of(_short_id(x.doc, doc_room)) for x in first), default=doc_room)
    room = max((shared - doc_room) // 2, _LEAST_CONTEXT)
    for line in chain(first, lines):
        left, right = cut(line.left[::-1], room)[::-1], cut(line.right, room)
        yield replace(line, doc=_short_id(line.doc, doc_room), left=left, right=right)


def _with_short_centre(line: KwicLine, room: int) -> KwicLine:
    """An open repeat can match a whole sentence, of which the middle gives way."""
    half = max(room // 2, _LEAST_CONTEXT)
    if width_of(line.centre) <= 2 * half:
        return line
    centre = f"{cut(line.centre, half)} {cut(line.centre[::-1], half)[-2::-1]}"
    return replace(line, centre=Marked(centre, [(0, len(centre))]))


def _short_id(doc: str, room: int) -> str:
    """An id that is too long loses its folders, then its extension, and then its last letters."""
    for part in r"^[^#]*/", r"\.\w{1,7}(?=#|$)":
        doc = doc if width_of(doc) <= room else re.sub(part, "", doc, count=1)
    tail = doc[max(doc.rfind("#"), len(doc) - room // 2) :] if "#" in doc else ""
    return doc if width_of(doc) <= room else cut(doc, room - width_of(tail), anywhere=True) + tail


def strip_room(index: Index) -> int:
    """How many cells the terminal has left for a strip, after doc, kept, total and fraction."""
    labels = index.documents.take(index.selected.nonzero()[0])
    digits = len(str(index.doc_starts[-1]))
    taken = max(map(width_of, ["doc", *labels])) + 2 * max(digits, len("total")) + len("fraction")
    return max(terminal_width() - taken - 4 * 2, _LEAST_STRIP)


def cut(text: str, room: int, anywhere: bool = False) -> str:
    """The text, or as many of its first words as fit in so many cells with an ellipsis."""
    if width_of(text) <= room:
        return text
    end = room - 1
    while width_of(text[:end]) >= room:
        end -= 1
    space = -1 if anywhere else text.rfind(" ", 0, end + 1)  # Chinese has none
    return f"{text[: space if space > 0 else end]}…"
