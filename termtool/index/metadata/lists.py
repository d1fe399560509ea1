"""A filter's values from a file, as in doc=@hits.tsv: a plain list, or rows with that column."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, listing, plural, quoted
from termtool.base.messages import warn
from termtool.index.lookup import files_named
from termtool.index.metadata.access import filters_open_files
from termtool.index.metadata.values import as_column, value_key
from termtool.sources.decoding import read_whole, stream_lines
from termtool.sources.delimited import Row
from termtool.sources.fields import as_text, field_name
from termtool.sources.tables import Content, Table, read_table, table_file
from termtool.store.archive import Archive
from termtool.store.labels import Labels

Columns = dict[str, list[str]]

# Our CSV writes out control characters, as \u202a. Our TSV also escapes tabs, line ends and \.
_CSV_ESCAPE = r"\\(?:r|x[0-9a-f]{2}|u[0-9a-f]{4})"
_TSV_ESCAPE = rf"\\[\\tn]|{_CSV_ESCAPE}"


class ValueList:
    """The rows of a file, matched with a field's values by the column with one of its `names`."""

    def __init__(
        self, source: str, names: tuple[str, ...], codes: Array, values: list[str], are_ids: bool
    ) -> None:
        self._source, self._codes, self._size = source, codes, len(values) + 1
        self._field, self._are_ids = names[0], are_ids
        self._is_file = not source.startswith('["')  # a stage file records the list itself
        self._name = "stdin" if source == "-" else source if self._is_file else "the filter"
        self.columns = self._read(names) if self._is_file else {names[0]: _inline(source)}
        key = next((name for name in names if name in self.columns), None)
        if key is None:
            raise DataError(
                f"{self._name} has no column {names[0]}, only {listing(list(self.columns))}; "
                "give rows with their header, or one value a line"
            )
        self._listed = listed = self.columns.pop(key)
        if key == "file" and self._is_file:
            listed = _respelt(listed, values)
        self._matches = _matching(listed, values, are_ids)

    def passing(self, is_negated: bool) -> Array:
        """Which documents have a value that is listed or, if negated, have none."""
        rows = zip(self._listed, self._matches, strict=True)
        if absent := list(dict.fromkeys(cell for cell, found in rows if cell and not found)):
            remedy = "`termtool documents` lists them all"
            if self._are_ids and self._is_file and any(map(os.path.isfile, absent[:5])):
                remedy = f"paths belong to the field file, as in {quoted(f'file=@{self._source}')}"
            message = (
                f"{self._name} lists {plural(len(absent), 'value')} that no document has as its "
                f"{self._field}: {listing(absent, 5)}; {remedy}"
            )
            if self._are_ids and not is_negated and not any(self._matches):
                raise DataError(message)
            warn(message)
        is_listed = np.zeros(self._size, bool)  # the last is for a missing value
        is_listed[[number for found in self._matches for number in found]] = True
        return np.asarray(is_listed[self._codes] != is_negated)

    def field(self, name: str, for_filter: bool) -> tuple[Array, list[str]]:
        """One of the other columns, as a field. A document in several rows has several values."""
        if {"start", "end"} <= self.columns.keys() and not for_filter:
            command = quoted("termtool", "freq", "--from", self._source, "--by", name)
            raise UsageError(
                f"{name} is a column of the hits in {self._name}, but --where selects whole "
                f"documents; to count those hits alone, use `{command}`"
            )
        held: dict[int, dict[str, None]] = {}
        for cell, found in zip(self.columns[name], self._matches, strict=True):
            for number in found if cell else ():
                held.setdefault(number, {})[cell] = None
        inner = np.full(self._size, -1)
        inner[list(held)], values = as_column(map("\n".join, held.values()))
        return inner[self._codes], values

    def _read(self, names: tuple[str, ...]) -> Columns:
        source = self._source
        if not filters_open_files.get():
            raise UsageError(
                f"no document has {names[0]}=@{source}, and a filter cannot read a file here; "
                "write the values themselves, as in a|b"
            )
        if source.lower().endswith(".npz"):
            return _stored_rows(Archive(source, "rows"))
        content: Content
        if source == "-":
            content = stream_lines(lambda: io.BytesIO(_piped(sys.stdin.buffer)), "stdin")
        else:
            content = table_file(Path(source).expanduser())
        if isinstance(content, Iterable):
            content = list(content)
            if not (lines := list(filter(str.strip, content))):
                return {names[0]: []}
            if all(line.startswith('{"') for line in lines):
                return _columns(json_table(lines, self._name))
        table = read_table(
            content, self._name, lambda row: bool({*map(field_name, row)} & {*names})
        )
        if set(header := list(map(field_name, table.header.cells))) & set(names):
            return _columns(table)
        rows = [row.cells for row in table.all_rows()]
        if table.separator in (",", ";") and any(len(cells) > 1 for cells in rows):  # Smith, J..txt
            rows = [row.cells for row in read_table(content, self._name, None, "\t").all_rows()]
        if any(len(cells) > 1 for cells in rows):
            return {name: [] for name in header}
        return {names[0]: [cells[0] for cells in rows]}


def json_table(lines: Iterable[str], name: str) -> Table:
    """Rows that are JSON Lines, as a table with a column for each key."""
    try:
        records = {n: dict(json.loads(line)) for n, line in enumerate(lines, 1) if line.strip()}
    except (ValueError, TypeError) as error:
        raise DataError(f"{name} starts as JSON Lines, but is not: {error}") from None
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    rows = (Row(n, [as_text(record.get(key)) for key in keys]) for n, record in records.items())
    return Table(name, "", [], Row(1, keys), rows)


def _columns(table: Table) -> Columns:
    names, rows = map(field_name, table.header.cells), [row.cells for row in table.records()]
    return {name: [row[n] for row in rows] for n, name in enumerate(names) if name}


def _inline(text: str) -> list[str]:
    try:
        return list(map(as_text, json.loads(text)))
    except (ValueError, RecursionError):
        raise UsageError(f'@{text} is no list; write it as JSON, as in @["a", "b"]') from None


@lru_cache(maxsize=1)
def _piped(stdin: IO[bytes]) -> bytes:
    """Both --a and --b may name it."""
    return read_whole(stdin, "stdin")


def _stored_rows(archive: Archive) -> Columns:
    arrays = {name: archive[name] for name in archive.names if name != "meta"}
    return {
        name: list(Labels(array) if array.dtype == np.uint8 else map(str, array.tolist()))
        for name, array in arrays.items()
    }


def _respelt(listed: list[str], paths: list[str]) -> list[str]:
    """Each listed path as `paths` spells the same file, since `find` and `grep -l` may not."""
    if set(listed) <= set(paths):
        return listed
    known = {os.path.realpath(path): path for path in paths}
    return [known.get(os.path.realpath(cell), cell) for cell in listed]


def _matching(listed: list[str], values: list[str], are_ids: bool) -> list[list[int]]:
    """For each listed value, the numbers of the field's values that it names.

    An id that is not spelt exactly may be a file's name or stem, if that fits only one file.
    It then names all the parts of that file.
    """
    exact = {value: [number] for number, value in enumerate(values)} if are_ids else {}
    if all(cell in exact for cell in listed):
        return [exact[cell] for cell in listed]
    loose: dict[str, list[int]] = {}
    for number, value in enumerate(values):
        for key in {value_key(item) for item in (value, *value.split("\n"))}:
            loose.setdefault(key, []).append(number)

    def named(cell: str) -> list[int]:
        # Our CSV puts ' before a formula, and our TSV in a pipe leaves quotes as they are.
        unescaped = _unescaped(cell, _TSV_ESCAPE), _unescaped(cell.removeprefix("'"), _CSV_ESCAPE)
        spellings = cell, *unescaped, f'"{cell}"'
        found = (exact.get(each) or loose.get(value_key(each)) for each in spellings)
        return next(filter(None, found), [])

    matches = list(map(named, listed))
    if are_ids and (rest := [row for row, found in enumerate(matches) if not found]):
        paths = (listed[row].removeprefix("'").replace("\\\\", "/") for row in rest)
        for row, files in zip(rest, files_named(values, paths), strict=True):
            if len(files) == 1:
                (matches[row],) = files.values()
    return matches


def _unescaped(cell: str, escape: str) -> str:
    return re.sub(escape, lambda match: match[0].encode().decode("unicode_escape"), cell)
