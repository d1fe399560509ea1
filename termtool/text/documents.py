"""Reading source files as documents: one for a text, one for each record of a table."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from termtool.errors import DataError, listing
from termtool.text import skips as reasons
from termtool.text.decoding import decode, read_lines, read_whole
from termtool.text.files import READ_ERRORS, SourceFile, opened
from termtool.text.markup import decode_markup
from termtool.text.skips import Skips
from termtool.text.tables import field_name, read_table

REPORT_MARK = b'<meta name="generator" content="termtool">'
_PASSAGE_FIELDS = {"doc", "line", "start", "end", "text"}  # the rows that `erase` writes


class Document(NamedTuple):
    name: str
    text: str
    line: int = 0  # where a record starts in its file; 0 for a whole file


class _NoTextField(DataError):
    """The file's first record has no text, so it may be no corpus at all."""


@dataclass(frozen=True)
class Reader:
    encoding: str | None = None
    text_field: str = "text"
    id_field: str = "id"

    def text(self, source: SourceFile, skips: Skips) -> Document | None:
        try:
            with opened(source) as file:
                data = read_whole(file, source.name)
        except READ_ERRORS as error:
            if isinstance(error, FileNotFoundError):  # a Dask worker that cannot see the sources
                raise
            skips.skip(source.name, reasons.unreadable(error))
            return None
        if source.kind == "markup" and REPORT_MARK in data[:1024]:
            return None
        decoded = (decode_markup if source.kind == "markup" else decode)(data, self.encoding)
        if data.startswith(b"%PDF-") or "\0" in decoded.text:
            skips.skip(source.name, reasons.PDF if data.startswith(b"%PDF-") else reasons.BINARY)
            return None
        if decoded.doubt:
            skips.doubt(source.name, decoded.doubt)
        return Document(source.name, decoded.text)

    def records(
        self, source: SourceFile, skips: Skips
    ) -> Iterator[tuple[Document, dict[str, str]]]:
        """Each record with its other fields."""
        count = 0
        try:
            with opened(source) as file:
                lines = read_lines(file, source.name, self.encoding)
                parse = self._json_records if source.kind == "jsonl" else self._table_records
                for count, (line, fields) in enumerate(parse(lines, source.name), 1):
                    if count == 1 and not source.named and fields.keys() >= _PASSAGE_FIELDS:
                        return
                    yield self._document(source.name, line, count, fields), fields
        except (_NoTextField, *READ_ERRORS) as error:
            if isinstance(error, _NoTextField) and source.named:
                raise DataError(str(error)) from None
            if count > 1:
                raise DataError(f"{source.name} breaks off after record {count}: {error}") from None
            no_text = isinstance(error, _NoTextField)
            skips.skip(source.name, reasons.NO_TEXT_FIELD if no_text else reasons.unreadable(error))

    def _document(self, file: str, line: int, count: int, fields: dict[str, str]) -> Document:
        text_field, id_field = field_name(self.text_field), field_name(self.id_field)
        if text_field not in fields:
            raise (_NoTextField if count == 1 else DataError)(
                _no_field(file, line, "text", self.text_field, list(fields))
            )
        if id_field not in fields and id_field != "id":
            raise DataError(_no_field(file, line, "id", self.id_field, list(fields)))
        text = fields.pop(text_field).replace("\0", " ")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return Document(fields.pop(id_field, "").strip() or f"{file}#{count}", text, line)

    def _table_records(
        self, lines: Iterator[str], name: str
    ) -> Iterator[tuple[int, dict[str, str]]]:
        wanted = field_name(self.text_field)
        table = read_table(lines, name, lambda cells: wanted in map(field_name, cells))
        if wanted not in map(field_name, table.header.cells):
            cells = table.header.cells
            raise _NoTextField(_no_field(name, table.header.line, "text", self.text_field, cells))
        names = table.fields()
        for row in table.records():
            fields = dict(zip(names, row.cells, strict=True))
            fields.pop("", None)
            yield row.line, fields

    def _json_records(
        self, lines: Iterator[str], name: str
    ) -> Iterator[tuple[int, dict[str, str]]]:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                record = _DECODER.decode(line.strip().removeprefix("\ufeff"))
            except (ValueError, RecursionError) as error:
                record = getattr(error, "msg", "too deep")
            if not isinstance(record, dict):
                cause = f" ({record})" if isinstance(record, str) and len(record) < 60 else ""
                raise DataError(
                    f"{name}, line {number}: not a JSON object{cause}; "
                    "JSON Lines holds one whole object on each line"
                )
            yield number, {field_name(key): _as_text(value) for key, value in record.items()}


# Numbers stay as they were written, so that the id 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


def _as_text(value: Any) -> str:
    """A list of strings, such as the paragraphs of a text, is their lines."""
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _no_field(file: str, line: int, role: str, name: str, present: list[str]) -> str:
    return (
        f"{file}, line {line}: there is no field {name}; "
        f"pass --{role}-field with one of: {listing(present)}"
    )
