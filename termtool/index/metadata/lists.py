"""A filter's values from a file, as in doc=@hits.tsv: a plain list, or rows with that column."""

import io
import json
import os
import posixpath
import sys
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, listing, plural, quoted
from termtool.base.messages import warn
from termtool.index.lookup import without_extension
from termtool.index.metadata.values import value_key
from termtool.sources.decoding import read_whole, stream_lines
from termtool.sources.fields import as_text, field_name
from termtool.sources.tables import Content, read_table, table_file
from termtool.store.archive import Archive
from termtool.store.labels import Labels

Columns = dict[str, list[str]]


class ValueList:
    """The rows of a file, matched with a field's values by the column of that name."""

    def __init__(self, source: str, names: tuple[str, ...], values: list[str], ids: bool) -> None:
        self._name = "stdin" if source == "-" else source
        columns = self._read(source, names)
        key = next((name for name in names if name in columns), None)
        if key is None:
            raise DataError(
                f"{self._name} has no column {names[0]}, only {listing(list(columns))}; "
                "give rows with their header, or one value a line"
            )
        listed = columns.pop(key)
        self._others, self._size = columns, len(values) + 1
        self._matches = _matching(
            _respelt(listed, values) if key == "file" else listed, values, ids
        )
        absent = [cell for cell, found in zip(listed, self._matches, strict=True) if not found]
        if absent := list(dict.fromkeys(filter(None, absent))):
            remedy = "`termtool documents` lists them all"
            if ids and any(map(os.path.isfile, absent[:5])):
                remedy = f"paths belong to the field file, as in {quoted(f'file=@{source}')}"
            warn(
                f"{self._name} lists {plural(len(absent), 'value')} that no document has as its "
                f"{names[0]}: {listing(absent, 5)}; {remedy}"
            )

    def passing(self) -> Array:
        """Whether each of the field's values is listed, and last False, for a missing value."""
        passing = np.zeros(self._size, bool)
        passing[[number for found in self._matches for number in found]] = True
        return passing

    def fields(self, codes: Array) -> dict[str, tuple[Array, list[str]]]:
        """The other columns, as fields. A document in several rows has several values."""
        fields = {}
        for name, cells in self._others.items():
            held: dict[int, dict[str, None]] = {}
            for cell, found in zip(cells, self._matches, strict=True):
                for number in found if cell else ():
                    held.setdefault(number, {})[cell] = None
            code_of: dict[str, int] = {}
            inner = np.full(self._size, -1)
            texts = map("\n".join, held.values())
            inner[list(held)] = [code_of.setdefault(text, len(code_of)) for text in texts]
            fields[name] = inner[codes], list(code_of)
        return fields

    def _read(self, source: str, names: tuple[str, ...]) -> Columns:
        if source.startswith('["'):  # as a stage file records a list
            return {names[0]: json.loads(source)}
        if source.lower().endswith(".npz"):
            return _stored_rows(Archive(source, "rows"))
        content: Content
        if source == "-":
            content = stream_lines(lambda: io.BytesIO(_piped(sys.stdin.buffer)), "stdin")
        else:
            content = table_file(Path(source).expanduser())
        if isinstance(content, Iterable):
            content = list(content)
            lines = list(filter(str.strip, content))
            if lines and all(line.startswith('{"') for line in lines):
                return self._json_rows(lines)
        table = read_table(
            content, self._name, lambda row: bool({*map(field_name, row)} & {*names})
        )
        if set(header := list(map(field_name, table.header.cells))) & set(names):
            rows = [row.cells for row in table.records()]
            return {name: [row[n] for row in rows] for n, name in enumerate(header) if name}
        rows = [row.cells for row in table.all_rows()]
        if table.separator in (",", ";") and any(len(cells) > 1 for cells in rows):  # Smith, J..txt
            rows = [row.cells for row in read_table(content, self._name, None, "\t").all_rows()]
        if any(len(cells) > 1 for cells in rows):
            return {name: [] for name in header}
        return {names[0]: [cells[0] for cells in rows]}

    def _json_rows(self, lines: list[str]) -> Columns:
        try:
            rows = list(map(json.loads, lines))
        except ValueError as error:
            raise DataError(f"{self._name} is not JSON Lines: {error}") from None
        return {field_name(key): [as_text(row.get(key)) for row in rows] for key in rows[0]}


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
    if are_ids:
        parts: dict[str, list[int]] = {}
        for number, value in enumerate(values):
            for whole in {value, value.partition("#")[0]}:
                parts.setdefault(whole, []).append(number)
        short = [
            (key, numbers)
            for whole, numbers in parts.items()
            for name in (value_key(whole),)
            for form in {name, posixpath.basename(name)}
            for key in {form, without_extension(form)}
            if key.count("#") == form.count("#")  # b is the stem of b.txt, and not of b.txt#1
        ]
        uses = Counter(key for key, _ in short)
        loose = {key: numbers for key, numbers in short if uses[key] == 1} | loose

    def named(cell: str) -> list[int]:
        # Our TSV doubles a backslash, our CSV puts ' before a formula, and a path may start with ./
        plain = cell.replace("\\\\", "\\").removeprefix("'")
        spellings = cell, plain, plain.replace("\\", "/").removeprefix("./")
        found = (exact.get(each) or loose.get(value_key(each)) for each in spellings)
        return next(filter(None, found), [])

    return list(map(named, listed))
