"""Tables, workbooks and JSON, in which each record is a document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from termtool.base.errors import DataError, listing, quoted, warn
from termtool.base.notes import note
from termtool.sources import json_records
from termtool.sources import skips as reasons
from termtool.sources.decoding import open_text, read_whole, stream_lines, with_lf
from termtool.sources.fields import Record, as_text, field_name, flat, leaf_paths, members
from termtool.sources.files import READ_ERRORS, SourceFile, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips, Unusable
from termtool.sources.tables import Content, read_fields
from termtool.sources.workbooks import Workbook

_PASSAGE_FIELDS = {"doc", "file", "line", "start", "end", "text"}  # the rows that `erase` writes
_Fields = dict[str, str]


class NoTextField(Unusable):
    """The records have no field of that name, but they have these `fields`."""

    def __init__(self, message: str, fields: Sequence[str] = ()) -> None:
        super().__init__(message, reasons.NO_TEXT_FIELD)
        self.fields = fields


@dataclass(frozen=True)
class RecordReader:
    options: SourceOptions

    def records(self, source: SourceFile, skips: Skips) -> Iterator[tuple[Document, _Fields]]:
        """Each record with its other fields. A file that is skipped may have given some already."""
        try:
            yield from self._records(source, skips)
        except DataError as error:
            if self.options.strict or not _may_be_skipped(source):
                raise
            skips.skip(source.name, str(error).removeprefix(f"{source.name}, "))

    def is_usable(self, source: SourceFile, skips: Skips) -> bool:
        """Try a file that a late fault would skip, since indexed records cannot be taken back."""
        if not _may_be_skipped(source):
            return True
        trial = Skips(self.options)
        ids = Counter(document.name for document, _ in self.records(source, trial))
        if not trial.count and (repeated := [name for name, count in ids.items() if count > 1]):
            remedy = f"number the records with {quoted('--id-field', '')}"
            trial.skip(source.name, f"the id {repeated[0]} is repeated; {remedy}")
        if trial.count or not ids:
            skips.add(trial)
            return False
        return True

    @cached_property
    def _text_and_id(self) -> tuple[str, str]:
        return field_name(self.options.text_field), field_name(self.options.id_field)

    def _records(self, source: SourceFile, skips: Skips) -> Iterator[tuple[Document, _Fields]]:
        count = 0
        try:
            for line, fields in self._fields(source, skips):
                if not count and not source.named and fields.keys() >= _PASSAGE_FIELDS:
                    note(
                        f"passed over {source.name}, which has the columns of termtool's own "
                        "passages; to index it, name it as a source"
                    )
                    return
                document = self._document(source.name, line, count + 1, fields)
                count += 1
                yield document, fields
            if not count:
                skips.skip(source.name, reasons.NO_ROWS)
        except Unusable as error:
            if count and isinstance(error, NoTextField):
                place = str(error).partition("; pass")[0]
                raise DataError(f"{place}, as the records above have; mend or remove it") from None
            if count or source.named:
                raise
            skips.skip(source.name, error.reason)
        except READ_ERRORS as error:
            if count:
                raise DataError(
                    f"{source.name} breaks off after record {count:,} ({error}); replace it"
                ) from None
            skips.skip(source.name, reasons.unreadable(error))

    def _fields(self, source: SourceFile, skips: Skips) -> Iterator[tuple[int, _Fields]]:
        """The line on which each record starts, and all its fields."""
        name, opener, encoding = source.name, partial(opened, source), self.options.encoding
        if source.kind == "workbook":
            with opener() as file:
                book = Workbook(read_whole(file, name), name)
            yield from self._table_fields(book, name)
        elif source.kind == "table":
            yield from self._table_fields(stream_lines(opener, name, encoding, skips.doubt), name)
        else:
            by_line = source.kind == "jsonl"
            read = json_records.records_by_line if by_line else json_records.records_in_stream
            with open_text(opener, name, encoding, skips.doubt, by_line=by_line) as text:
                for line, record in read(text, name):
                    yield line, self._json_fields(record, name, line)

    def _document(self, file: str, line: int, count: int, fields: _Fields) -> Document:
        text_field, id_field = self._text_and_id
        if id_field not in fields and id_field not in ("id", ""):
            raise DataError(_no_field(file, line, "id", self.options.id_field, list(fields)))
        text = with_lf(fields[text_field].replace("\0", " "))
        name = fields.pop(id_field, "").strip() if id_field else ""
        fields.pop(text_field, None)
        return Document(name or f"{file}#{count}", text, line)

    def _no_text(self, file: str, line: int, present: list[str], hint: str = "") -> Unusable:
        message = _no_field(file, line, "text", self.options.text_field, present) + hint
        return NoTextField(message, present)

    def _table_fields(self, content: Content, name: str) -> Iterator[tuple[int, _Fields]]:
        wanted, _ = self._text_and_id
        table = read_fields(content, name, wanted)
        if wanted not in map(field_name, table.header.cells):
            raise self._no_text(name, table.header.line, table.header.cells)
        names, empty = table.fields(), []
        for row in table.records():
            fields = dict(zip(names, row.cells, strict=True))
            fields.pop("", None)
            if not fields[wanted]:  # it may be a note below the table
                empty.append(str(row.line))
            yield row.line, fields
        if empty:
            warn(f"{name}: rows with no text count as empty documents: line {listing(empty)}")

    def _json_fields(self, record: Record, name: str, line: int) -> _Fields:
        text_field, id_field = self._text_and_id
        values = {field_name(key): value for key, value in record.items()}
        for path in id_field, text_field:
            if "." in path and path not in values:
                # The value is taken out of its object, or the metadata would hold the text too.
                found = [(holder, key) for each, holder, key in members(values) if each == path]
                if found:
                    values[path] = flat([holder.pop(key) for holder, key in found])
        if text_field not in values:
            raise self._no_text(name, line, leaf_paths(record), _unwrapping(record, text_field))
        text = values[text_field]
        if not isinstance(text, str) and any(
            isinstance(item, dict | list) for item in flat([text])
        ):
            inner = leaf_paths(text, text_field)
            choice = f", or pass --text-field with one of: {listing(inner, 4)}" if inner else ""
            raise DataError(
                f"{name}, line {line}: the field {text_field} is not text, but holds objects or "
                f"lists; make it a string or a list of strings{choice}"
            )
        return {key: as_text(value) for key, value in values.items()}


def _may_be_skipped(source: SourceFile) -> bool:
    """Folders hold all sorts of JSON, so a fault in such a file does not stop the index."""
    return source.kind == "json" and not source.named


def _unwrapping(record: Record, text_field: str) -> str:
    """The remedy for records that lie inside one object, as in {"data": [{"text": ...}, ...]}."""
    for key, value in record.items():
        if isinstance(value, list) and key.isidentifier() and text_field in leaf_paths(value[:9]):
            return f"; or, for a document of each item, run: jq .{key} FILE | termtool index -"
    return ""


def _no_field(file: str, line: int, role: str, name: str, present: list[str]) -> str:
    return (
        f"{file}, line {line}: there is no field {name}; "
        f"pass --{role}-field with one of: {listing(present, 20)}"
    )
