"""A table of hits, as `kwic` writes it and a spreadsheet saves it again with a person's codes."""

import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.base.characters import inert
from termtool.base.errors import DataError, TermtoolError, listing, plural
from termtool.base.messages import held_messages, note, warn
from termtool.index.index import Index
from termtool.index.metadata.lists import json_table
from termtool.index.metadata.values import as_column, value_key
from termtool.questions.corpus import Corpus
from termtool.questions.formats import unguarded
from termtool.questions.lines.hit_set import HitSet
from termtool.questions.lines.refinding import Saved, found_again
from termtool.sources.decoding import stream_lines
from termtool.sources.delimited import Row
from termtool.sources.fields import field_name
from termtool.sources.tables import Content, Table, read_fields, table_file

_PLACE = ("doc", "start", "end")
_OURS = (*_PLACE, "file", "line", "left", "centre", "right")  # any other column is a field
_OTHER_VIEWS = ("query", "text", "paragraph", "marked", "erased")  # of `erase` and `show`
_POSITION = re.compile(r"(\d{1,12}|\d{1,3}(?:[,.'\s]\d{3}){1,3})(?:[.,]00?)?")  # 1234, 1,234.00
_GLANCE = 5_000  # rows in which codes are sought under no heading


@dataclass(frozen=True)
class HitTable:
    """The rows as they were saved, each as wide as the header."""

    name: str
    header: list[str]
    rows: list[Row]

    @classmethod
    def read(cls, path: Path, piped: bytes | None = None) -> "HitTable":
        name = str(path) if piped is None else "stdin"
        if piped is not None and not piped.strip():
            return cls(name, list(_PLACE), [])
        content = (
            table_file(path) if piped is None else stream_lines(lambda: io.BytesIO(piped), name)
        )
        table = _table(content, name)
        names = table.fields()
        if missing := [each for each in _PLACE if each not in names]:
            raise DataError(
                f"{name} has no column {' or '.join(missing)}, only "
                f"{listing(list(filter(None, names)))}; hits need doc, start and end, under the "
                "header that `termtool kwic -o FILE.csv` writes"
            )
        rows = [Row(line, list(map(unguarded, cells))) for line, cells in table.records()]
        return cls(name, table.header.cells, rows)

    def column(self, name: str) -> list[str]:
        """Its cells, which are empty if there is no such column."""
        names = list(map(field_name, self.header))
        if name not in names:
            return [""] * len(self.rows)
        place = names.index(name)
        return [row.cells[place] for row in self.rows]

    def places(self, index: Index) -> list[tuple[int, int] | None]:
        """Where in the corpus each row's hit starts and ends today, or None if it is lost."""
        texts = [self.column(name) for name in ("left", "centre", "right")]
        if len(index.layers) > 1 and all("/" in centre for centre in texts[1]):  # as --tags writes
            texts = [[re.sub(r"/[\w$]+", "", cell) for cell in column] for column in texts]
        documents = map(_document_finder(index), self.column("doc"))
        columns = documents, self._positions("start"), self._positions("end"), *texts
        return found_again(index, list(map(Saved, *columns)))

    def _positions(self, name: str) -> Iterator[int]:
        for row, cell in zip(self.rows, self.column(name), strict=True):
            if not (match := _POSITION.fullmatch(cell)):
                raise DataError(
                    f"{self.name}, line {row.line}: {name} is {cell or 'empty'}, and no token's "
                    "number; restore the cell, or delete the row"
                )
            yield int(re.sub(r"\D", "", match[1]))


def read_hits(index: Index, path: str | Path, piped: bytes | None = None) -> HitSet:
    """The hits of a table, where they stand today. Its other columns are their fields."""
    table = HitTable.read(Path(path), piped)
    places = table.places(index)
    rows_at: dict[tuple[int, int], list[int]] = {}
    for number, place in enumerate(places):
        if place:
            rows_at.setdefault(place, []).append(number)
    _name_the_lost(index, table, [number for number, place in enumerate(places) if not place])
    spans = sorted(rows_at)
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    columns, documents = {}, index.document_of(starts)
    for name in map(field_name, table.header):
        if name and name not in _OURS:
            cells = _one_each(table, name, map(rows_at.__getitem__, spans))
            if not _is_field_of(index, documents, name, cells):
                columns[name] = as_column(cells)
    if repeats := sum(len(rows) - 1 for rows in rows_at.values()):
        note(f"a hit counts once, though {table.name} repeats some, in {plural(repeats, 'row')}")
    return HitSet(index, starts, ends, columns, Path(table.name).name)


def code_columns(path: Path, corpus: Corpus, known: Collection[str]) -> list[str]:
    """The columns that a person has added to a table of hits, beside ours and the `known` ones."""
    added: list[str] = []
    with suppress(TermtoolError), held_messages():
        table = _table(table_file(path), str(path))
        names = list(map(field_name, table.header.cells))
        if not set(names).issuperset(_PLACE):
            return []
        for row in islice(table.rows, _GLANCE):
            for place, cell in enumerate(row.cells):
                if cell and not any(names[place : place + 1]):
                    return [f"number {place + 1}"]
        added = [name for name in names if name not in ("", *_OURS, *_OTHER_VIEWS, *known)]
        if added:  # they may only repeat the documents' fields
            own = read_hits(corpus.index, path).columns
            added = [name for name in added if name in own]
    return added


def _table(content: Content, name: str) -> Table:
    """What the table reader makes of it, or else JSON Lines."""
    if isinstance(content, Iterable):
        lines = iter(content)
        first = list(islice(lines, 1))
        content = chain(first, lines)
        if first and first[0].startswith('{"'):
            return json_table(content, name)
    return read_fields(content, name, *_PLACE)


def _document_finder(index: Index) -> Callable[[str], int | None]:
    """From a cell to its document. A spreadsheet respells some ids, and a folder may be renamed."""
    exact = {label: number for number, label in enumerate(index.documents)}
    loose: dict[str, int | None] = {}

    def keys(label: str) -> list[str]:
        key = value_key(re.sub(r"\\+[tn]?", " ", inert(label))).lstrip("0")
        return [key, f"/{key.rpartition('/')[2]}"]

    def find(cell: str) -> int | None:
        if cell in exact:
            return exact[cell]
        if not loose:
            for label, number in exact.items():
                loose.update({key: None if key in loose else number for key in keys(label)})
        return next((loose[key] for key in keys(cell) if key in loose), None)

    return find


def _name_the_lost(index: Index, table: HitTable, lost: list[int]) -> None:
    if not lost:
        return
    docs, centres = table.column("doc"), table.column("centre")
    named = [f"line {table.rows[n].line} ({docs[n]}: {centres[n] or '?'})" for n in lost]
    find = _document_finder(index)
    strangers = sum(find(docs[number]) is None for number in lost)
    if len(lost) == len(table.rows) or 2 * strangers > len(table.rows):
        fault = (
            "documents that this index does not have" if strangers else "words that are not there"
        )
        raise DataError(
            f"{table.name} seems to come from another corpus, as its rows name {fault}: "
            f"{listing(named, 3)}; point --dir at the index that they were taken from"
        )
    warn(
        f"{table.name} has {plural(len(lost), 'row')} that cannot be found in the texts, and so "
        f"cannot count: {listing(named, 20)}; put the line that `termtool kwic` gives now in the "
        "place of each"
    )


def _one_each(table: HitTable, name: str, hits: Iterable[list[int]]) -> list[str]:
    """Each hit's cell in a column, given its rows. They must agree, but for their `query`."""
    column, cells = table.column(name), []
    for rows in hits:
        filled = {value_key(column[n]): n for n in rows if column[n]} if rows[1:] else {"": rows[0]}
        if len(filled) > 1 and name != "query":
            first, second, *_ = filled.values()
            raise DataError(
                f"{table.name}, lines {table.rows[first].line} and {table.rows[second].line} are "
                f"one hit, whose {name} is both {column[first]} and {column[second]}; keep one row"
            )
        cells.append("\n".join(column[n] for n in filled.values()))
    return cells


def _is_field_of(index: Index, documents: Array, name: str, cells: list[str]) -> bool:
    """Whether a column only repeats a field of the documents, as one of --fields does."""
    name = name.removeprefix("doc.")  # as a field is headed that is named like one of our columns
    if not (name == "file" or index.has_field(name)):
        return False
    codes, values = index.field(name)
    pairs = set(zip(codes[documents].tolist(), cells, strict=True))
    return all(value_key(values[n] if n >= 0 else "") == value_key(cell) for n, cell in pairs)
