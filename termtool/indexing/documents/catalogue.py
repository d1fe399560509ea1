"""The ids, files and metadata of the documents, gathered while their texts are scanned."""

from array import array
from collections.abc import Callable, Mapping

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.base.errors import DataError, UsageError, listing, plural, quoted
from termtool.base.limits import REGEX_SECONDS
from termtool.base.messages import note, warn
from termtool.index import schema
from termtool.indexing.documents.listing import NO_VALUE, Listing
from termtool.indexing.documents.metadata import Metadata, Subject, check_field_count, lone_table
from termtool.indexing.vocabulary import check_label_count
from termtool.sources.fields import field_name
from termtool.sources.files import SourceFile
from termtool.sources.skips import NO_TEXT_FIELD, Skips
from termtool.store.labels import Labels, pack
from termtool.store.writer import Writer
from termtool.tokens.regexes import compiled


class Catalogue:
    """The listings of all the workers, in order, and then the fields that options add."""

    def __init__(self, files: list[SourceFile]) -> None:
        self._files, self._listing = files, Listing()
        self._hashes = array("q")  # of the ids, which as a set would take ten times the memory

    def add(self, listing: Listing) -> None:
        self._listing.extend(listing)
        check_field_count(len(self._listing.fields))
        self._hashes.fromlist(list(map(hash, bytes(listing.names).split(b"\n")[:-1])))

    def close(self) -> None:
        """Settle the ids, once every listing has been added."""
        self._names = Labels(np.frombuffer(self._listing.names, np.uint8)[:-1])
        opens = changes(np.asarray(self._listing.files))
        openings = {
            entry
            for entry in np.flatnonzero(opens[:-1] & ~opens[1:]).tolist()
            if not self._file(entry).holds_records and self._names[entry] == self._file(entry).name
        }
        if openings:  # what comes before the first part of a file is FILE#0
            names = (f"{name}#0" if n in openings else name for n, name in enumerate(self._names))
            self._names = Labels(pack(names))
        if openings or not changes(np.sort(self._hashes)).all():
            self._refuse_repeated_id()

    def _refuse_repeated_id(self) -> None:
        firsts: dict[str, int] = {}
        for entry, name in enumerate(self._names):
            if (first := firsts.setdefault(name, entry)) != entry:
                raise DataError(
                    f"{self._place(entry)}: the id {name} is repeated from {self._place(first)}; "
                    "choose another --id-field, or number the records with "
                    + quoted("--id-field", "")
                )

    def _file(self, entry: int) -> SourceFile:
        return self._files[self._listing.files[entry]]

    def _place(self, entry: int) -> str:
        file, line = self._file(entry).name, self._listing.lines[entry]
        return f"{file}, line {line}" if line else file

    def _set(self, entry: int, fields: Mapping[str, str]) -> None:
        for name, value in fields.items():
            self._listing.field(name).set(entry, value)
        check_field_count(len(self._listing.fields))

    def name_fields(self, pattern: str | None, documents: Array) -> None:
        """Make fields of the pattern's named groups, wherever in an id it matches."""
        if not pattern:
            return
        regex, unmatched = compiled(pattern), []
        for entry, name in enumerate(self._names):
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

    def files_read(self) -> list[SourceFile]:
        """Those that have given an entry."""
        return [self._files[number] for number in np.unique(self._listing.files).tolist()]

    def _subjects(self, documents: Array) -> tuple[dict[Subject, list[int]], dict[Subject, int]]:
        """Each file that is read in parts, with its entries; and each entry as a subject."""
        names, wholes, own = list(self._names), dict[Subject, list[int]](), {}
        for entry in np.flatnonzero(documents).tolist():
            name, file = names[entry], self._file(entry)
            if file.holds_records or name == file.name:
                own[Subject(name, is_file=not file.holds_records)] = entry
            else:
                wholes.setdefault(Subject(file.name, is_file=True), []).append(entry)
                own[Subject(name, short_id=name.removeprefix(f"{file.name}#"))] = entry
        return wholes, own

    def own_metadata(self, skips: Skips, documents: Array) -> Metadata | None:
        """A lone table among the sources, which has no text but describes most of the others."""
        if all(reason != NO_TEXT_FIELD for _, reason in skips.pairs()):
            return None
        wholes, own = self._subjects(documents)
        if not (table := lone_table(self._files, skips, [list(wholes), list(own)])):
            return None
        skips.withdraw(table.name)
        return Metadata([table])

    def join(self, table: Metadata, documents: Array) -> None:
        """Give each entry the fields of its row, or of its file's row."""
        wholes, own = self._subjects(documents)
        subjects, joined = [*wholes, *own], np.zeros(len(documents), bool)
        for number, fields in table.rows_of(subjects).items():
            subject = subjects[number]
            for entry in wholes.get(subject) or [own[subject]]:
                self._set(entry, fields)
                joined[entry] = True
        if missing := [subject.id for subject, entry in own.items() if not joined[entry]]:
            count = plural(len(missing), "document")
            warn(f"{table.name} has no row for {count}: {listing(missing)}")

    def respell(self, spelling: Callable[[str, list[str]], list[str]]) -> None:
        """Replace each field's distinct values by `spelling(name, values)`, merging equal ones."""
        for name, field in self._listing.fields.items():
            spelt, field.values = spelling(name, list(field.values)), {}
            codes = np.array([*field.codes_of(spelt), NO_VALUE], np.intc)
            field.codes = array("i", codes[field.codes].tobytes())

    def write(self, writer: Writer, documents: Array, split: bool) -> None:
        """`documents` is how many each entry became."""
        check_label_count(int(documents.sum()), "documents")
        writer.add(schema.DOC_LABELS, self._labels(documents, split))
        writer.add(schema.DOC_FILES, np.repeat(np.asarray(self._listing.files, "<i4"), documents))
        writer.add(schema.FILE_LABELS, pack(file.name for file in self._files))
        writer.add(
            schema.FILE_HOLDS_RECORDS, np.array([file.holds_records for file in self._files])
        )
        fields = {name: field for name, field in self._listing.fields.items() if name}
        if "doc" in fields:
            note("the metadata has a field named doc, so the documents' ids are the field doc.id")
        writer.add(schema.FIELD_LABELS, pack(fields))
        for number, field in enumerate(fields.values()):
            codes = np.full(len(documents), NO_VALUE, "<i4")
            codes[np.asarray(field.entries)] = field.codes  # a table's value follows a record's
            writer.add(schema.FIELD_CODES.format(number), np.repeat(codes, documents))
            writer.add(schema.FIELD_VALUES.format(number), pack(field.values))

    def _labels(self, documents: Array, split: bool) -> Array:
        if not split:
            return self._names.packed
        pairs = zip(self._names, documents.tolist(), strict=True)
        return pack(f"{name}#{number}" for name, count in pairs for number in range(1, count + 1))
