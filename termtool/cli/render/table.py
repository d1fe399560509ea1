"""Rows as aligned columns that fit the terminal. It streams, so `| less` starts at once.

A table that is too wide first leaves out its spare columns, then shortens those that may be cut,
and last puts whole columns above or below the rows.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import Any

from termtool.base.errors import listing
from termtool.base.marked import Marked
from termtool.cli.render.text import cut, shown, terminal_width, width_of, wrapped
from termtool.questions.formats import column_name, is_text

_PAGE = 500  # rows that are measured together
_LEAST_NAME, _LEAST_CONTEXT, _LEAST_CENTRE = 12, 15, 30  # cells, however narrow the terminal
_LEAST_BAR, _LONGEST_BAR = 12, 50
_EIGHTHS = " ▏▎▍▌▋▊▉"
_SIDES = ("left", "centre", "right")
# For each column that may be cut: the least that it keeps, and how a cell is cut.
_Cutters = dict[str, tuple[int, Callable[[str, int], str]]]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How a command wants its table drawn. Columns go by their attributes.

    A field of the row type may also ask, in its metadata, for its `own_line` under the row, to be
    aligned `right`, or to be left out of a narrow table as `spare`.
    """

    hidden: Collection[str] = ()
    decimals: Mapping[str, int] = field(default_factory=dict)
    spare: Sequence[str] = ()  # left out, in this order, while the table is too wide
    shortened: Collection[str] = ()  # text that may be cut
    bars: str | None = None  # the figure that is also drawn, on one scale
    sections: str | None = None  # the column that is a title above its rows
    named_once: str | None = None  # the column that is left empty where it repeats the row above
    unabridged: bool = False  # a concordance that does not fit is wrapped, and not cut


@dataclass(eq=False, repr=False)
class _Column:
    attribute: str
    name: str
    is_text: bool
    metadata: Mapping[str, Any]
    width: int
    cells: Sequence[str] = ()  # of the page in hand

    def fill(self, values: list[Any], decimals: int | None) -> None:
        numbers = _number_format(values) if decimals is None else f".{decimals}f"
        self.cells = [format(v, numbers) if isinstance(v, float) else shown(v) for v in values]
        self.width = max([self.width, *map(width_of, self.cells)])

    def shorten(self, room: int, cutter: Callable[[str, int], str]) -> None:
        if self.width > room:
            self.cells = [cutter(cell, room) for cell in self.cells]
            self.width = max(map(width_of, [self.name, *self.cells]))


class _Plan:
    """Where each column of a page goes, so that a row fits the room."""

    def __init__(self, columns: list[_Column], layout: Layout, room: float) -> None:
        self.beside = [each for each in columns if not each.metadata.get("own_line")]
        self.above: list[_Column] = []  # those that say the same in every row, and so say it once
        self.below: list[_Column] = []
        self.left_out: list[str] = []
        self.gap, self.room = 2, room
        is_concordance = _is_concordance(columns)
        self.is_wrapped = is_concordance and layout.unabridged and self.width(2) > room
        if self.is_wrapped:
            self.beside = [each for each in self.beside if each.attribute not in ("left", "right")]
        self._drop(layout.spare)
        cutters: _Cutters = dict.fromkeys(layout.shortened, (_LEAST_NAME, cut))
        if "doc" in cutters or is_concordance:
            cutters["doc"] = _LEAST_NAME, _short_id
        if is_concordance:
            cutters |= {
                "centre": (_LEAST_CENTRE, _cut_in_the_middle),
                "left": (_LEAST_CONTEXT, _cut_at_the_start),
                "right": (_LEAST_CONTEXT, cut),
            }
        self._shorten(cutters, room - _LEAST_BAR - 2 if layout.bars else room)
        if not is_concordance:  # which is read down its centre
            self._fold()

    def width(self, gap: int) -> int:
        return sum(column.width + gap for column in self.beside) - gap

    def _drop(self, spare: Sequence[str]) -> None:
        if self.width(1) > self.room:
            self.beside = [each for each in self.beside if not each.metadata.get("spare")]
        by_attribute = {each.attribute: each for each in self.beside}
        for column in filter(None, map(by_attribute.get, spare)):
            if self.width(2) > self.room:
                self.beside.remove(column)
                self.left_out.append(column.name)

    def _shorten(self, cutters: _Cutters, room: float) -> None:
        """The widest give way first. What one does not use, as it ends at a word, the next gets."""
        by_attribute = {each.attribute: each for each in self.beside}
        pending = [(by_attribute[n], *cutters[n]) for n in cutters if n in by_attribute]
        while pending and self.width(2) > room:
            cap = int(room)
            shared = room - self.width(2) + sum(column.width for column, _, _ in pending)
            while cap and sum(min(c.width, max(cap, least)) for c, least, _ in pending) > shared:
                cap -= 1
            column, least, cutter = pending.pop(0)
            column.shorten(max(cap, least), cutter)

    def _fold(self) -> None:
        while self.width(self.gap) > self.room and len(self.beside) > 1:
            first, last = self.beside[0], self.beside[-1]
            is_tight = self.width(1) <= self.room and not last.is_text
            if first.is_text and len(set(first.cells)) == 1 and not (is_tight and self.above):
                self.above.append(self.beside.pop(0))
            elif is_tight:
                self.gap = 1
            else:
                self.below.insert(0, self.beside.pop())

    def aligned(self, cells: Iterable[str], bar: str = "") -> str:
        parts, gap = [], " " * self.gap
        for cell, column in zip(cells, self.beside, strict=True):
            padding = " " * (column.width - width_of(cell))
            to_right = column.metadata.get("right", not column.is_text)
            parts += [padding, cell, gap] if to_right else [cell, padding + gap]
        line = Marked.joined([*parts, bar])
        return Marked(line.rstrip(" "), line.marks)

    def bar(self, share: float) -> str:
        """Whatever is above 0 shows, unless the bars would be too short to read."""
        full = min(self.room - self.width(self.gap) - self.gap, _LONGEST_BAR)
        if share <= 0 or full < _LEAST_BAR // 3:
            return ""
        whole, eighths = divmod(max(round(share * full * 8), 1), 8)
        return "█" * whole + _EIGHTHS[eighths]

    def details(self, columns: list[_Column], row: Any, number: int) -> Iterator[str]:
        """What stands under a row."""
        yield ", ".join(f"{c.name}: {c.cells[number]}" for c in self.below if not c.is_text)
        for column in self.below:
            if column.is_text:
                yield Marked.joined([f"{column.name}: ", column.cells[number]])
        if self.is_wrapped:
            space = " " if row.right[:1].isalnum() else ""
            yield Marked.joined([f"{row.left} [".lstrip(), row.centre, "]", space, row.right])
        for column in columns:
            if column.metadata.get("own_line") and getattr(row, column.attribute):
                yield column.cells[number]


def lines(
    row_type: type,
    rows: Iterable[Any],
    header: bool,
    layout: Layout | None = None,
    fit: bool = True,
) -> Iterator[str]:
    """The table. One that need not `fit` the terminal, as in a file, has every cell whole."""
    layout, room = layout or Layout(), terminal_width() if fit else math.inf
    peak = 1.0
    if layout.bars:
        rows = list(rows)
        peak = max((getattr(row, layout.bars) or 0 for row in rows), default=0) or 1
    rows = iter(rows)
    page = list(islice(rows, _PAGE))
    columns = _columns(row_type, page, layout, header)
    section_of = attrgetter(layout.sections) if layout.sections else lambda row: None
    last_heading = None
    while page or last_heading is None:
        for column in columns:
            values = [getattr(row, column.attribute) for row in page]
            if column.attribute == layout.named_once:
                values = ["" if new == old else new for old, new in pairwise([None, *values])]
            column.fill(values, layout.decimals.get(column.attribute))
        plan = _Plan(columns, layout, room)
        names = [column.name for column in plan.beside]
        titles = [f"{column.name}: {column.cells[0]}" for column in plan.above]
        sections = groupby(enumerate(page), lambda pair: section_of(pair[1]))
        for section, numbered in sections if page else [(None, iter(()))]:
            if (section, names, titles) != last_heading:
                if last_heading and section != last_heading[0]:
                    yield ""
                for title in [shown(section), *titles] if header and section else titles:
                    yield from wrapped(title, room)
                if header:
                    yield plan.aligned(names)
                last_heading = section, names, titles
            for number, row in numbered:
                bar = plan.bar((getattr(row, layout.bars) or 0) / peak) if layout.bars else ""
                yield plan.aligned((column.cells[number] for column in plan.beside), bar)
                for detail in filter(None, plan.details(columns, row, number)):
                    yield from wrapped(detail, room, "    ")
        page = list(islice(rows, _PAGE))
    if plan.left_out and header:
        yield from wrapped(f"(no room for {listing(plan.left_out)}; --format tsv has all)", room)


def _columns(row_type: type, page: list[Any], layout: Layout, header: bool) -> list[_Column]:
    """The columns that a reader needs. A place in a file is said only once."""
    hidden, headings = {*layout.hidden, layout.sections}, {}
    attributes = {each.name for each in fields(row_type)}
    if {"doc", "file", "line", "start"} <= attributes:
        if all(row.doc.startswith(row.file) for row in page):
            hidden.add("file")
        if page and all(row.file.lower().endswith((".pdf", ".pdf.gz")) for row in page):
            headings["line"] = "page"
    if attributes.issuperset(_SIDES):
        hidden |= {"start", "end"}
    columns = []
    for each in fields(row_type):
        if each.name not in hidden:
            name = shown(headings.get(each.name, column_name(each)))
            width = width_of(name) if header else 0
            columns.append(_Column(each.name, name, is_text(each), each.metadata, width))
    return columns


def _is_concordance(columns: list[_Column]) -> bool:
    return {each.attribute for each in columns if each.is_text}.issuperset(_SIDES)


def _number_format(values: Iterable[Any]) -> str:
    """One format for a column: four decimals, or as many as show two digits of its least value."""
    sizes = [abs(value) for value in values if isinstance(value, float) and value]
    least = min([1.0, *filter(math.isfinite, sizes)])
    decimals = max(4, 1 - math.floor(math.log10(least)))
    # A value near 0 among large ones, such as a log ratio, earns no more digits.
    return ".4f" if max(sizes, default=0) >= 1 else f".{decimals}f" if decimals <= 8 else ".1e"


def _cut_at_the_start(text: str, room: int) -> str:
    return cut(text[::-1], room)[::-1]


def _cut_in_the_middle(centre: str, room: int) -> str:
    """An open repeat can match a whole sentence, whose first and last words say the most."""
    if width_of(centre) <= room:
        return centre
    short = f"{cut(centre, room // 2)} {_cut_at_the_start(centre, room // 2)[1:]}"
    return Marked(short, [(0, len(short))])


def _short_id(doc: str, room: int) -> str:
    """An id that is too long loses its folders, then its extension, and then its last letters."""
    for part in r"^[^#]*/", r"\.\w{1,7}(?=#|$)":
        doc = doc if width_of(doc) <= room else re.sub(part, "", doc, count=1)
    tail = doc[max(doc.rfind("#"), len(doc) - room // 2) :] if "#" in doc else ""
    return doc if width_of(doc) <= room else cut(doc, room - width_of(tail), anywhere=True) + tail
