"""Tables, workbooks and JSON, in which each record is a document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat
from typing import IO, NamedTuple

from termtool.base.errors import DataError, listing, quoted
from termtool.base.messages import note, warn
from termtool.sources import json_records
from termtool.sources import skips as reasons
from termtool.sources.decoding import open_text, read_whole, stream_lines, with_lf
from termtool.sources.fields import Record, as_text, field_name, flat, leaf_paths, members
from termtool.sources.files import READ_ERRORS, SourceFile, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.pieces import Blocks, FilePiece
from termtool.sources.skips import Skips, Unusable
from termtool.sources.tables import Content, read_fields
from termtool.sources.workbooks import Workbook

_PASSAGE_FIELDS = {"doc", "file", "line", "start", "end", "text"}  # the rows that `erase` writes
_RUN_CHARACTERS, _RECORD_CHARACTERS = 1 << 17, 100  # in a run; and for a record besides its values
_ONLY_NA = r"\ANA\Z"  # for --exclude
_Fields = dict[str, str]


class _Run(NamedTuple):
    """Some records, each with the line on which it starts and all its fields."""

    lines: list[int]
    records: list[_Fields]


class NoTextField(Unusable):
    """The records have no field of that name, but they have these `fields`."""

    def __init__(self, message: str, fields: Sequence[str] = ()) -> None:
        super().__init__(message, reasons.NO_TEXT_FIELD)
        self.fields = fields


@dataclass(frozen=True)
class RecordReader:
    options: SourceOptions

    def records(self, source: SourceFile, skips: Skips) -> Iterator[Document]:
        """Each record in turn. A file that is skipped may have given some already."""
        for run in self.runs(source, skips):
            yield from self.read_piece(run, source.name) if isinstance(run, FilePiece) else run

    def runs(self, source: SourceFile, skips: Skips) -> Iterator[list[Document] | FilePiece]:
        """The records, some at a time. Most of JSON Lines is left in pieces, for `read_piece`."""
        try:
            yield from self._runs(source, skips)
        except DataError as error:
            if self.options.strict or not _may_be_skipped(source):
                raise
            skips.skip(source.name, str(error).removeprefix(f"{source.name}, "))

    def read_piece(self, piece: FilePiece, name: str) -> list[Document]:
        return self._documents(name, self._piece_run(piece, name), piece.context)

    def is_usable(self, source: SourceFile, skips: Skips) -> bool:
        """Try a file that a late fault would skip, since indexed records cannot be taken back."""
        if not _may_be_skipped(source):
            return True
        trial = Skips(self.options)
        ids = Counter(document.name for document in self.records(source, trial))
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

    def _runs(self, source: SourceFile, skips: Skips) -> Iterator[list[Document] | FilePiece]:
        count, name = 0, source.name
        try:
            for run in self._raw_runs(source, skips):
                if isinstance(run, FilePiece):
                    count = run.context + run.text.count("\n")
                    yield run
                    continue
                if not count and not source.named and run.records[0].keys() >= _PASSAGE_FIELDS:
                    note(
                        f"passed over {name}, which has the columns of termtool's own "
                        "passages; to index it, name it as a source"
                    )
                    return
                yield self._documents(name, run, count)
                count += len(run.lines)
            if not count:
                skips.skip(name, reasons.NO_ROWS)
        except Unusable as error:
            if count or source.named:
                raise
            skips.skip(name, error.reason)
        except READ_ERRORS as error:
            if count:
                raise DataError(
                    f"{name} breaks off after record {count:,} ({error}); replace it"
                ) from None
            skips.skip(name, reasons.unreadable(error))

    def _raw_runs(self, source: SourceFile, skips: Skips) -> Iterator[_Run | FilePiece]:
        """The first record is a run by itself, since it decides whether the file is read."""
        name, opener, encoding = source.name, partial(opened, source), self.options.encoding
        if source.kind == "workbook":
            with opener() as file:
                book = Workbook(read_whole(file, name), name)
            yield from _in_runs(self._table_fields(book, name))
        elif source.kind == "table":
            lines = stream_lines(opener, name, encoding, skips.doubt)
            yield from _in_runs(self._table_fields(lines, name))
        elif source.kind == "jsonl":
            for piece in json_records.cut_lines(Blocks(opener, name, self.options, skips)):
                yield piece if piece.context else self._piece_run(piece, name)
        else:
            with open_text(opener, name, encoding, skips.doubt, by_line=False) as text:
                yield from _in_runs(self._stream_fields(text, name))

    def _documents(self, file: str, run: _Run, before: int) -> list[Document]:
        """`before` is how many records of the file come before these."""
        (text_field, id_field), (lines, records) = self._text_and_id, run
        if id_field not in ("id", ""):
            for line, fields in zip(lines, records, strict=True):
                if id_field not in fields:
                    raise DataError(_no_field(file, line, "id", self.options.id_field, [*fields]))
        texts = [fields[text_field] for fields in records]
        if "\0" in (joined := "".join(texts)) or "\r" in joined:
            texts = [with_lf(text.replace("\0", " ")) for text in texts]
        names = [
            (id_field and fields.pop(id_field, "").strip()) or f"{file}#{number}"
            for number, fields in enumerate(records, before + 1)
        ]
        for fields in records:
            fields.pop(text_field, None)
        return list(map(Document, names, texts, lines, repeat(1), records))

    def _no_text(self, file: str, line: int, present: list[str], hint: str = "") -> Unusable:
        present = [name for name in present if name.strip()]
        message = _no_field(file, line, "text", self.options.text_field, present) + hint
        return NoTextField(message, present)

    def _table_fields(self, content: Content, name: str) -> Iterator[tuple[int, _Fields]]:
        wanted, _ = self._text_and_id
        table = read_fields(content, name, wanted)
        if wanted not in map(field_name, table.header.cells):
            raise self._no_text(name, table.header.line, table.header.cells)
        names, empty, missing = table.fields(), [], []
        for row in table.records():
            fields = dict(zip(names, row.cells, strict=True))
            fields.pop("", None)
            if not fields[wanted]:  # it may be a note below the table
                empty.append(str(row.line))
            elif fields[wanted] == "NA":
                missing.append(str(row.line))
            yield row.line, fields
        if empty:
            warn(f"{name}: rows with no text count as empty documents: line {listing(empty)}")
        if missing and _ONLY_NA not in getattr(self.options, "exclude", ()):
            warn(
                f"{name}: the text NA counts as a word: line {listing(missing)}; if it marks a "
                f"missing value, as in R, pass {quoted('--exclude', _ONLY_NA)}"
            )

    def _piece_run(self, piece: FilePiece, name: str) -> _Run:
        return self._json_run(*json_records.records_by_line(piece, name), name, not piece.context)

    def _stream_fields(self, text: IO[str], name: str) -> Iterator[tuple[int, _Fields]]:
        found = json_records.records_in_stream(text, name, self._text_and_id[0])
        for number, (line, record) in enumerate(found):
            yield line, self._json_run([line], [record], name, not number).records[0]

    def _json_run(self, lines: list[int], records: list[Record], name: str, opens: bool) -> _Run:
        """The objects with every key as a field's name, and every value as text.

        `opens` says that the first of them is the first of its file.
        """
        text_field, id_field = self._text_and_id
        given = records
        if any(key != field_name(key) for key in set().union(*records)):
            records = [{field_name(key): value for key, value in r.items()} for r in records]
        for path in id_field, text_field:
            for record in records if "." in path else ():
                _take_out(record, path)
        for line, record, original in zip(lines, records, given, strict=True):
            if type(record.get(text_field)) is not str:
                self._check_text(record, original, name, line, opens and original is given[0])
                if type(record[text_field]) is float:  # NaN, as Python writes a missing value
                    record[text_field] = ""
            for key in record:
                if type(record[key]) is not str:
                    record[key] = as_text(record[key])
        return _Run(lines, records)

    def _check_text(
        self, record: Record, original: Record, name: str, line: int, is_first: bool
    ) -> None:
        text_field, _ = self._text_and_id
        if text_field not in record:
            if is_first:
                hint = _unwrapping(original, text_field)
                raise self._no_text(name, line, leaf_paths(original), hint)
            raise DataError(
                f"{name}, line {line}: there is no field {self.options.text_field}, as the records "
                "above have; mend or remove it"
            )
        if any(isinstance(item, dict | list) for item in flat([record[text_field]])):
            inner = leaf_paths(record[text_field], text_field)
            choice = f", or pass --text-field with one of: {listing(inner, 4)}" if inner else ""
            if is_first and all(isinstance(column, dict) for column in record.values()):
                choice += "; if pandas wrote it, write it again with to_json(orient='records')"
            raise DataError(
                f"{name}, line {line}: the field {text_field} is not text, but holds objects or "
                f"lists; make it a string or a list of strings{choice}"
            )


def _in_runs(records: Iterable[tuple[int, _Fields]]) -> Iterator[_Run]:
    run, room = _Run([], []), 0
    for line, fields in records:
        run.lines.append(line)
        run.records.append(fields)
        room -= sum(map(len, fields.values()), _RECORD_CHARACTERS)
        if room <= 0:
            yield run
            run, room = _Run([], []), _RUN_CHARACTERS
    if run.lines:
        yield run


def _take_out(record: Record, path: str) -> None:
    """Make a field of a nested value. It leaves its object, or the metadata would hold it too."""
    found = [(holder, key) for each, holder, key in members(record) if each == path]
    if found and path not in record:
        record[path] = flat([holder.pop(key) for holder, key in found])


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
