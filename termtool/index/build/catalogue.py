"""The ids, files and metadata of the documents, gathered while their texts are scanned."""

import posixpath
from array import array
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from termtool.arrays import Array
from termtool.errors import DataError, listing, plural, warn
from termtool.index import schema
from termtool.index.build.batches import Part
from termtool.index.build.vocabulary import check_label_count
from termtool.index.lookup import without_extension
from termtool.limits import MAX_FIELDS
from termtool.sources.delimited import Row
from termtool.sources.files import SourceFile
from termtool.sources.tables import field_name, read_fields, table_file
from termtool.store.labels import pack
from termtool.store.writer import Writer
from termtool.tokens.rule import normalize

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
                "choose another --id-field, or number the records with --id-field ''"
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
        _check_field_count(len(self._fields) + 1)
        return self._fields.setdefault(name, _Field())

    def join(self, table: "MetadataTable", documents: Array) -> None:
        """Give each entry its row, by the column that names the most entries."""
        names = list(self._entries)
        present = np.flatnonzero(documents).tolist()
        match = _Matcher(self._entries, ((n, names[n], not self._lines[n]) for n in present))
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
        missing = [names[n] for n in present if n not in joined]
        first = match(table.header.cells[key])
        if first is not None and first not in joined and table.fields[key] != table.id_field:
            raise DataError(
                f"{table.name}, line {table.header.line}: {table.header.cells[key]} is a document, "
                "not a column name; put a header above it that names every column"
            )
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
                raise DataError(
                    f"{place}: the id {cell} is repeated from line {first}; "
                    "keep one row for each document"
                )
            if entry is None:
                unmatched.append(f"{cell or 'no id'} (line {row.line})")
            else:
                self._set(entry, {f: c for f, c in zip(table.fields, row.cells, strict=True) if f})
        if unmatched:
            rows = plural(len(unmatched), "row")
            warn(f"{table.name} has {rows} that no document matches: {listing(unmatched)}")
        return lines

    def divide(self, parts: Mapping[str, list[Part]], documents: Array) -> Array:
        """Put the parts of files in their place, each with its file's fields and then its own.

        `documents` is how many each entry became, and so is the result.
        """
        if not parts:
            return documents
        names, files, lines = list(self._entries), self._file_numbers, self._lines
        inherited: list[dict[str, str]] = [{} for _ in names]
        for name, field in self._fields.items():
            values = list(field.values)
            for entry, code in zip(field.entries, field.codes, strict=True):
                inherited[entry][name] = values[code]
        self._entries, self._fields = {}, {}
        self._file_numbers, self._lines, counts = array("i"), array("q"), []
        for entry, name in enumerate(names):
            for part in parts.get(name) or [Part(name, {}, documents[entry])]:
                self.add(part.name, files[entry], lines[entry], {**inherited[entry], **part.fields})
                counts.append(part.documents)
        return np.array(counts)

    def write(self, writer: Writer, documents: Array, split: bool) -> None:
        """`documents` is how many each entry became."""
        check_label_count(int(documents.sum()), "documents")
        writer.add(schema.DOC_LABELS, pack(self._labels(documents, split)))
        writer.add(schema.DOC_FILES, np.repeat(np.asarray(self._file_numbers, "<i4"), documents))
        writer.add(schema.FILE_LABELS, pack(file.name for file in self._files))
        writer.add(
            schema.FILE_HOLDS_RECORDS, np.array([file.holds_records for file in self._files])
        )
        fields = {name: field for name, field in self._fields.items() if name}
        writer.add(schema.FIELD_LABELS, pack(fields))
        for number, field in enumerate(fields.values()):
            codes = np.full(len(documents), -1, "<i4")
            codes[np.asarray(field.entries)] = field.codes  # a table's value follows a record's
            writer.add(schema.FIELD_CODES.format(number), np.repeat(codes, documents))
            writer.add(schema.FIELD_VALUES.format(number), pack(field.values))

    def _labels(self, documents: Array, split: bool) -> Iterator[str]:
        for name, count in zip(self._entries, documents.tolist(), strict=True):
            for number in range(1, count + 1):
                yield f"{name}#{number}" if split else name


class MetadataTable:
    """The table of --metadata. It is read first, so that a fault in it costs no waiting."""

    def __init__(self, path: str | Path, id_field: str, encoding: str | None = None) -> None:
        self.name, self.id_field = str(path), field_name(id_field) or "id"
        table = read_fields(table_file(path, encoding), self.name, self.id_field)
        self.header, self.fields = table.header, table.fields()
        _check_field_count(len(self.fields))
        self.rows: list[Row] = list(table.records())


def _check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        raise DataError(f"the limit is {MAX_FIELDS:,} metadata fields; drop some columns")


class _Matcher:
    """The entry that a cell names: by its id or, for a file, its name or stem in any case."""

    def __init__(self, ids: Mapping[str, int], entries: Iterable[tuple[int, str, bool]]) -> None:
        self._ids = ids
        self._paths: dict[str, int] = {}
        self._names: dict[str, int] = {}
        for entry, name, is_file in entries:
            key = _key(name)
            paths = {key, without_extension(key), key.removesuffix(".gz")} if is_file else set()
            names = {key, *paths, *map(posixpath.basename, paths)}
            for known, aliases in (self._paths, paths), (self._names, names):
                for alias in aliases:
                    known[alias] = _AMBIGUOUS if alias in known else entry

    def __call__(self, cell: str) -> int | None:
        if cell in self._ids:
            return self._ids[cell]
        key = _key(cell)
        if key in self._names:
            return self._names[key]
        while "/" in key and key not in self._paths:  # a path from further up
            key = key.partition("/")[2]
        return self._paths.get(key)


def _key(name: str) -> str:
    return normalize(name).replace("\\", "/").casefold()
