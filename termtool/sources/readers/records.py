"""Tables and JSON Lines, in which each record is a document."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from termtool.errors import DataError, listing, warn
from termtool.sources import skips as reasons
from termtool.sources.decoding import read_lines, with_lf
from termtool.sources.files import READ_ERRORS, SourceFile, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips, Unusable
from termtool.sources.tables import field_name, read_fields

_PASSAGE_FIELDS = {"doc", "file", "line", "start", "end", "text"}  # the rows that `erase` writes


@dataclass(frozen=True)
class RecordReader:
    options: SourceOptions

    def records(
        self, source: SourceFile, skips: Skips
    ) -> Iterator[tuple[Document, dict[str, str]]]:
        """Each record with its other fields."""
        count = 0
        try:
            with opened(source) as file:
                lines = read_lines(file, source.name, self.options.encoding, skips.doubt)
                parse = self._json_records if source.kind == "jsonl" else self._table_records
                for line, fields in parse(lines, source.name):
                    if not count and not source.named and fields.keys() >= _PASSAGE_FIELDS:
                        return
                    document = self._document(source.name, line, count + 1, fields)
                    count += 1
                    yield document, fields
            if not count:
                skips.skip(source.name, reasons.NO_ROWS)
        except Unusable as error:
            if count or source.named:
                raise
            skips.skip(source.name, error.reason)
        except READ_ERRORS as error:
            if count:
                raise DataError(
                    f"{source.name} breaks off after record {count:,} ({error}); replace it"
                ) from None
            skips.skip(source.name, reasons.unreadable(error))

    def _document(self, file: str, line: int, count: int, fields: dict[str, str]) -> Document:
        text_field, id_field = (
            field_name(self.options.text_field),
            field_name(self.options.id_field),
        )
        if text_field not in fields:
            raise self._no_text(file, line, list(fields))
        if id_field not in fields and id_field not in ("id", ""):
            raise DataError(_no_field(file, line, "id", self.options.id_field, list(fields)))
        text = with_lf(fields[text_field].replace("\0", " "))
        name = fields.pop(id_field, "").strip() if id_field else ""
        fields.pop(text_field, None)
        return Document(name or f"{file}#{count}", text, line)

    def _no_text(self, file: str, line: int, present: list[str]) -> Unusable:
        message = _no_field(file, line, "text", self.options.text_field, present)
        return Unusable(message, reasons.NO_TEXT_FIELD)

    def _table_records(
        self, lines: Iterator[str], name: str
    ) -> Iterator[tuple[int, dict[str, str]]]:
        wanted = field_name(self.options.text_field)
        table = read_fields(lines, name, wanted)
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

    def _json_records(
        self, lines: Iterator[str], name: str
    ) -> Iterator[tuple[int, dict[str, str]]]:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                record, cause = _DECODER.decode(line.strip().removeprefix("\ufeff")), ""
            except (ValueError, RecursionError) as error:
                record, cause = None, f" ({getattr(error, 'msg', 'nested too deeply')})"
            if not isinstance(record, dict):
                raise DataError(
                    f"{name}, line {number}: not a JSON object{cause}; "
                    "JSON Lines holds one whole object on each line, as `jq -c` writes it"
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
