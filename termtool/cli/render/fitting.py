"""What `erase` and `compare-erasers` share: their corpus, and rows that fit a terminal."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import field, fields, make_dataclass, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from termtool.cli.params import choice
from termtool.cli.render.table import width_of
from termtool.cli.session import Session
from termtool.errors import UsageError
from termtool.tokens.options import BOUNDARIES

if TYPE_CHECKING:
    from termtool.concordance.kwic import KwicLine
    from termtool.index.index import Index

_LEAST_CONTEXT = 15  # cells on each side, however narrow the terminal
_LEAST_STRIP = 20

text_option = click.option(
    "--text", metavar="STRING", help="Use this text, not an index; - is stdin."
)
boundary_option = click.option(
    "--boundary",
    type=choice(*BOUNDARIES),
    default="document",
    help="What a match or a window never crosses.",
)


def corpus(session: Session, text: str | None) -> Index:
    """The index, or the one document of --text."""
    if text is None:
        return session.index()
    if session.input or session.where:
        raise UsageError("--text replaces the index, so it takes no --input or --where")
    from termtool.index.build.transient import index_text
    from termtool.sources.decoding import read_whole

    return index_text(read_whole(sys.stdin.buffer, "stdin") if text == "-" else os.fsencode(text))


def emit_narrow(
    session: Session, row_type: type, rows: Iterable[Any], hidden: Collection[str]
) -> None:
    """A table leaves out the `hidden` columns; every other format has them all."""
    if session.row_format == "table":
        row_type = narrowed(row_type, {column.name for column in fields(row_type)} - set(hidden))
    session.emit(row_type, rows)


def narrowed(row_type: type, names: Collection[str]) -> type:
    """A row type that shows only these columns of another."""
    shown = [column for column in fields(row_type) if column.name in names]
    return make_dataclass("Row", [(c.name, c.type, field(metadata=c.metadata)) for c in shown])


def fitted(lines: Iterator[KwicLine], place: Collection[str]) -> Iterator[KwicLine]:
    """Contexts cut at their far ends, so that no line wraps. `place` names the other columns."""
    first = list(islice(lines, 500))
    taken = sum(
        2 + max([len(name), *(width_of(str(getattr(line, name))) for line in first)])
        for name in (*place, "centre")
    )
    room = max((shutil.get_terminal_size().columns - taken - 2) // 2, _LEAST_CONTEXT)
    for line in chain(first, lines):
        yield replace(line, left=cut(line.left[::-1], room)[::-1], right=cut(line.right, room))


def strip_room(index: Index) -> int:
    """How many cells the terminal has left for a strip, after doc, kept, total and fraction."""
    labels = index.documents.take(index.selected.nonzero()[0])
    digits = len(str(index.doc_starts[-1]))
    taken = max(map(width_of, ["doc", *labels])) + 2 * max(digits, len("total")) + len("fraction")
    return max(shutil.get_terminal_size().columns - taken - 4 * 2, _LEAST_STRIP)


def cut(text: str, room: int) -> str:
    """The text, or as much of its start as fits in so many cells with an ellipsis."""
    if width_of(text) <= room:
        return text
    text = text[: room - 1]
    while width_of(text) >= room:
        text = text[:-1]
    return f"{text}…"
