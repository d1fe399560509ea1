"""The ids, files and metadata of the documents, gathered while their texts are scanned."""

from array import array
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, UsageError, listing, plural, quoted, warn
from termtool.base.limits import REGEX_SECONDS
from termtool.base.notes import note
from termtool.index import schema
from termtool.index.building.batches import Part
from termtool.index.building.metadata import Metadata, Subject, check_field_count
from termtool.index.building.vocabulary import check_label_count
from termtool.sources.fields import field_name
from termtool.sources.files import SourceFile
from termtool.store.labels import pack
from termtool.store.writer import Writer
from termtool.tokens.regexes import compiled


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
        self._divided: dict[str, range] = {}  # the entries that have taken a file's place

    def add(self, name: str, file: int, line: int, fields: Mapping[str, str]) -> None:
        entry = len(self._entries)
        self._file_numbers.append(file)
        self._lines.append(line)
        if (first := self._entries.setdefault(name, entry)) != entry:
            raise DataError(
                f"{self._place(entry)}: the id {name} is repeated from {self._place(first)}; "
                f"choose another --id-field, or number the records with {quoted('--id-field', '')}"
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
        check_field_count(len(self._fields) + 1)
        return self._fields.setdefault(name, _Field())

    def name_fields(self, pattern: str | None, documents: Array) -> None:
        """Make fields of the pattern's named groups, wherever in an id it matches."""
        if not pattern:
            return
        regex, unmatched = compiled(pattern), []
        for name, entry in self._entries.items():
            try:
                match = regex.search(name, timeout=REGEX_SECONDS)
            except (TimeoutError, MemoryError):
                raise UsageError(
                    f"--name-fields timed out on {name}; simplify it, above all any repeat "
                    "inside a repeat"
                ) from None
            groups = {group: (match and match[group]) or "" for group in regex.groupindex}
            self._set(entry, {field_name(group): value for group, value in groups.items()})
            if not match and documents[entry]:
                unmatched.append(name)
        if unmatched:
            warn(
                f"--name-fields does not match the id of {plural(len(unmatched), 'document')}, "
                f"so they lack its fields: {listing(unmatched)}"
            )

    def join(self, table: Metadata, documents: Array) -> None:
        """Give each entry the fields of its row, or of its file's row."""
        names, present = list(self._entries), np.flatnonzero(documents).tolist()
        whole_of = {entry: name for name, parts in self._divided.items() for entry in parts}
        subjects = [Subject(name, is_file=True) for name in self._divided]
        for entry in present:
            if entry in whole_of:
                short_id = names[entry].removeprefix(f"{whole_of[entry]}#")
                subjects.append(Subject(names[entry], short_id=short_id))
            else:
                subjects.append(Subject(names[entry], is_file=not self._lines[entry]))
        joined = np.zeros(len(names), bool)
        for number, fields in table.rows_of(subjects).items():
            name = subjects[number].id
            for entry in self._divided.get(name) or [self._entries[name]]:
                self._set(entry, fields)
                joined[entry] = True
        if missing := [names[entry] for entry in present if not joined[entry]]:
            count = plural(len(missing), "document")
            warn(f"{table.name} has no row for {count}: {listing(missing)}")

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
        self._file_numbers, self._lines = array("i"), array("q")
        counts: list[int] = []
        for entry, name in enumerate(names):
            if parts.get(name):
                self._divided[name] = range(len(counts), len(counts) + len(parts[name]))
            for part in parts.get(name) or [Part(name, {}, documents[entry])]:
                self.add(part.name, files[entry], lines[entry], {**inherited[entry], **part.fields})
                counts.append(part.documents)
        return np.array(counts)

    def respell(self, spelling: Callable[[str, list[str]], list[str]]) -> None:
        """Replace each field's distinct values by `spelling(name, values)`, merging equal ones."""
        for name, field in self._fields.items():
            spelt, field.values = spelling(name, list(field.values)), {}
            codes = [field.values.setdefault(value, len(field.values)) for value in spelt]
            field.codes = array("i", np.array(codes, np.intc)[field.codes].tobytes())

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
        if "doc" in fields:
            note("the metadata has a field named doc, so the documents' ids are the field doc.id")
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
