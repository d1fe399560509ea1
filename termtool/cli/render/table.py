"""Rows as aligned columns, for people to read. It streams, so `| less` starts at once."""

import math
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import Field, dataclass, fields
from itertools import islice
from typing import Any, TextIO

import click

from termtool.base.characters import cell_width
from termtool.base.marked import Marked
from termtool.cli.render.console import inert

_PAGE = 500  # rows that are measured together
_WORD = re.compile(r"[^ ]+")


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


def terminal_width() -> int:
    """Python 3.10 gives 0 for a terminal that does not tell its size."""
    return shutil.get_terminal_size().columns or 80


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


def number_format(values: Iterable[Any]) -> str:
    """One format for a column: four decimals, or as many as show two digits of its least value."""
    sizes = [abs(value) for value in values if isinstance(value, float) and value]
    least = min([1.0, *filter(math.isfinite, sizes)])
    decimals = max(4, 1 - math.floor(math.log10(least)))
    # A value near 0 among large ones, such as a log ratio, earns no more digits.
    return ".4f" if max(sizes, default=0) >= 1 else f".{decimals}f" if decimals <= 8 else ".1e"


def wrapped(text: str, room: int, indent: str = "") -> Iterator[str]:
    """The text in lines that break between words, with its marks. Later lines hang further in."""
    marks, start, end = getattr(text, "marks", ()), 0, 0
    hanging = f"{indent}  "

    def line() -> str:
        inside = [
            (max(a, start) - start, min(b, end) - start) for a, b in marks if a < end and b > start
        ]
        return Marked.joined([indent, Marked(text[start:end], inside)])

    if len(indent) + width_of(text) > room:
        for word in _WORD.finditer(text):
            if end and len(indent) + width_of(text[start : word.end()]) > room:
                yield line()
                start, indent = word.start(), hanging
            end = word.end()
    end = len(text)
    yield line()


@dataclass(eq=False, repr=False)
class _Column:
    attribute: str
    name: str
    is_text: bool
    to_right: bool
    own_line: bool  # its cells always stand under their rows
    is_spare: bool  # it follows from the others, and is left out where there is no room
    width: int = 0
    cells: Sequence[str] = ()  # of the page in hand


@dataclass(eq=False, repr=False)
class _Arrangement:
    """Where each column goes, so that a row fits the terminal and no word is cut."""

    beside: list[_Column]
    above: list[_Column]  # those that say the same in every row, and so say it once
    below: list[_Column]
    gap: int = 2

    @classmethod
    def fitting(cls, columns: list[_Column], room: float) -> "_Arrangement":
        plan = cls([each for each in columns if not each.own_line], [], [])
        if plan._width(1) > room:
            plan.beside = [each for each in plan.beside if not each.is_spare]
        while plan._width(plan.gap) > room and len(plan.beside) > 1:
            first, last = plan.beside[0], plan.beside[-1]
            is_tight = plan._width(1) <= room and not last.is_text
            if first.is_text and len(set(first.cells)) == 1 and not (is_tight and plan.above):
                plan.above.append(plan.beside.pop(0))
            elif is_tight:
                plan.gap = 1
            else:
                plan.below.insert(0, plan.beside.pop())
        return plan

    def _width(self, gap: int) -> int:
        return sum(column.width + gap for column in self.beside) - gap

    def aligned(self, cells: Iterable[str]) -> str:
        parts, gap = [], " " * self.gap
        for cell, column in zip(cells, self.beside, strict=True):
            padding = " " * (column.width - width_of(cell))
            parts += [padding, cell, gap] if column.to_right else [cell, padding + gap]
        line = Marked.joined(parts)
        return Marked(line.rstrip(" "), line.marks)


def lines(row_type: type, rows: Iterable[Any], header: bool) -> Iterator[str]:
    """A field's metadata may ask for its `own_line` under the row, to be aligned `right`, or
    to be left out of a narrow table as `spare`."""
    columns = [
        _Column(
            field.name,
            shown(column_name(field)),
            is_text(field),
            field.metadata.get("right", not is_text(field)),
            field.metadata.get("own_line", False),
            field.metadata.get("spare", False),
            width_of(column_name(field)) * header,
        )
        for field in fields(row_type)
    ]
    room, rows, heading = terminal_width(), iter(rows), None
    # A concordance is read down its centre, so it is never folded.
    is_concordance = any(column.is_text and column.to_right for column in columns)
    while (page := list(islice(rows, _PAGE))) or heading is None:
        for column in columns:
            values = [getattr(row, column.attribute) for row in page]
            numbers = number_format(values)
            column.cells = [
                format(v, numbers) if isinstance(v, float) else shown(v) for v in values
            ]
            column.width = max([column.width, *map(width_of, column.cells)])
        plan = _Arrangement.fitting(columns, math.inf if is_concordance else room)
        names = [column.name for column in plan.beside]
        titles = [f"{column.name}: {column.cells[0]}" for column in plan.above]
        if heading != (heading := (names, titles)):
            yield from (line for title in titles for line in wrapped(title, room))
            yield from [plan.aligned(names)] * header
        for number, row in enumerate(page):
            yield plan.aligned(column.cells[number] for column in plan.beside)
            figures = (f"{c.name}: {c.cells[number]}" for c in plan.below if not c.is_text)
            details = [", ".join(figures)]
            details += [
                Marked.joined([f"{c.name}: ", c.cells[number]]) for c in plan.below if c.is_text
            ]
            details += [
                c.cells[number] for c in columns if c.own_line and getattr(row, c.attribute)
            ]
            for detail in filter(None, details):
                yield from wrapped(detail, room, "    ")
