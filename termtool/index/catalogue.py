"""The ids, files and metadata of the documents, gathered while their texts are scanned."""

import posixpath
import unicodedata
from array import array
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from termtool.arrays import Array
from termtool.errors import DataError, listing, plural, warn
from termtool.index.names import without_extension
from termtool.index.vocabulary import check_label_count
from termtool.limits import MAX_FIELDS
from termtool.store.labels import pack
from termtool.store.writer import Writer
from termtool.text.decoding import file_lines
from termtool.text.files import SourceFile
from termtool.text.tables import Row, field_name, read_table

_AMBIGUOUS = -1


class _Field:
    """One metadata field: its distinct values, and the code of each entry that has one."""

    def __init__(self) -> None:
        self.values: dict[str, int] = {}
        self.entries, self.codes = array("i"), array("i")


class Catalogue:
    """An entry is a file or a record; --split may make several documents of it."""

    def __init__(self, files: list[SourceFile]) -> None:
        self._files = files
        self._entries: dict[str, int] = {}
        self._file_numbers, self._lines = array("i"), array("q")
        self._fields: dict[str, _Field] = {}

    def add(self, name: str, file: int, line: int, fields: Mapping[str, str]) -> None:
        entry = len(self._entries)
        self._file_numbers.append(file)
        self._lines.append(line)
        if (first := self._entries.setdefault(name, entry)) != entry:
            raise DataError(
                f"{self._place(entry)}: the id {name} is repeated from {self._place(first)}; "
                "make the ids unique, or choose another --id-field"
            )
        self._set(entry, {"folder": self._files[file].folder, **fields})

    def _place(self, entry: int) -> str:
        file, line = self._files[self._file_numbers[entry]].name, self._lines[entry]
        return f"{file}, line {line}" if line else file

    def _set(self, entry: int, fields: Mapping[str, str]) -> None:
        for name, value in fields.items():
            field = self._fields.get(name) or self._new_field(name)
            if value := value.strip():
                field.entries.append(entry)
                field.codes.append(field.values.setdefault(value, len(field.values)))

    def _new_field(self, name: str) -> _Field:
        if len(self._fields) >= MAX_FIELDS:
            raise DataError(f"the limit is {MAX_FIELDS:,} metadata fields; drop some columns")
        return self._fields.setdefault(name, _Field())

    def join(self, table: "MetadataTable", documents: Array) -> None:
        """Give each entry its row, by the column that names the most entries."""
        names = list(self._entries)
        aliases: dict[str, int] = {}
        for entry in np.flatnonzero(documents).tolist():
            for alias in _aliases(names[entry], is_file=not self._lines[entry]):
                aliases[alias] = _AMBIGUOUS if alias in aliases else entry

        def match(cell: str) -> int | None:
            if cell in self._entries:
                return self._entries[cell]
            key = _key(cell)
            while key not in aliases and "/" in key:  # a path from further up
                key = key.partition("/")[2]
            return aliases.get(key)

        columns = [[match(row.cells[n]) for row in table.rows] for n in range(len(table.fields))]
        found = [len(set(column) - {None}) for column in columns]
        if not any(found):
            raise DataError(
                f"no column of {table.name} names a document; add one with ids, "
                f"file names or stems, such as {listing(names, 2)}"
            )
        key = found.index(max(found))
        if table.id_field in table.fields and found[table.fields.index(table.id_field)]:
            key = table.fields.index(table.id_field)
        joined = self._join_rows(table, key, columns[key])
        missing = [names[n] for n in np.flatnonzero(documents).tolist() if n not in joined]
        if missing:
            count = plural(len(missing), "document")
            warn(f"{table.name} has no row for {count}: {listing(missing)}")

    def _join_rows(
        self, table: "MetadataTable", key: int, entries: list[int | None]
    ) -> dict[int | str, int]:
        lines: dict[int | str, int] = {}
        unmatched = []
        for row, entry in zip(table.rows, entries, strict=True):
            cell = row.cells[key]
            place = f"{table.name}, line {row.line}"
            if entry == _AMBIGUOUS:
                raise DataError(f"{place}: {cell} fits several documents; write the whole id")
            first = lines.setdefault(cell if entry is None else entry, row.line)
            if cell and first != row.line:
                raise DataError(f"{place}: the id {cell} is repeated from line {first}; drop one")
            if entry is None:
                unmatched.append(f"{cell} (line {row.line})")
            else:
                self._set(entry, {f: c for f, c in zip(table.fields, row.cells, strict=True) if f})
        if unmatched:
            rows = plural(len(unmatched), "row")
            warn(f"{table.name} has {rows} that no document matches: {listing(unmatched)}")
        return lines

    def write(self, writer: Writer, documents: Array, split: bool) -> None:
        """`documents` is how many each entry became."""
        check_label_count(int(documents.sum()), "documents")
        writer.add("doc_labels", pack(self._labels(documents, split)))
        writer.add("doc_files", np.repeat(np.asarray(self._file_numbers, "<i4"), documents))
        writer.add("file_labels", pack(file.name for file in self._files))
        writer.add("file_holds_records", np.array([file.holds_records for file in self._files]))
        fields = {name: field for name, field in self._fields.items() if name}
        writer.add("field_labels", pack(fields))
        for number, field in enumerate(fields.values()):
            codes = np.full(len(documents), -1, "<i4")
            codes[np.asarray(field.entries)] = field.codes  # a table's value follows a record's
            writer.add(f"field_{number}_codes", np.repeat(codes, documents))
            writer.add(f"field_{number}_labels", pack(field.values))

    def _labels(self, documents: Array, split: bool) -> Iterator[str]:
        for name, count in zip(self._entries, documents.tolist(), strict=True):
            for number in range(1, count + 1):
                yield f"{name}#{number}" if split else name


class MetadataTable:
    """The table of --metadata. It is read first, so that a fault in it costs no waiting."""

    def __init__(self, path: str | Path, id_field: str) -> None:
        self.name, self.id_field = str(path), field_name(id_field)
        table = read_table(
            file_lines(path),
            self.name,
            lambda cells: len(cells) > 1 and self.id_field in map(field_name, cells),
        )
        self.fields = table.fields()
        self.rows: list[Row] = list(table.records())


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()


def _aliases(name: str, is_file: bool) -> set[str]:
    """The id and, for a file, its name and stem."""
    key = _key(name)
    paths = [key, without_extension(key), key.removesuffix(".gz")] if is_file else []
    return {key, *paths, *map(posixpath.basename, paths)}
