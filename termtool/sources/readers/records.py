"""Tables, workbooks, Parquet and JSON, in which each record is a document."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import IO, Any

from termtool.base.errors import DataError, listing, missing_extra, quoted
from termtool.sources import skips as reasons
from termtool.sources.decoding import open_text, read_whole, stream_lines, with_lf
from termtool.sources.fields import Record, as_text, field_name, flat, members, plain_value
from termtool.sources.files import READ_ERRORS, SourceFile, check_expansion, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.json_layout import EACH, Layout, choices_in, layout_of
from termtool.sources.readers.json_records import JsonCursor, cut_lines, records_by_line
from termtool.sources.readers.pieces import Blocks, FilePiece
from termtool.sources.skips import Skips, Unusable
from termtool.sources.tables import Content, read_fields
from termtool.sources.workbooks import Workbook

_PASSAGE_FIELDS = {"doc", "file", "line", "start", "end"}  # beside the text, as `erase` writes
_PASSAGES = "passed over, as passages that termtool wrote; to index it, name it as a source"
_RUN_CHARACTERS, _RECORD_CHARACTERS = 1 << 17, 100  # in a run; and for a record besides its values
_FAULTS: tuple[type[Exception], ...] = (DataError, *READ_ERRORS)
_Numbered = Iterable[tuple[int, Record]]  # records, each with the line on which it starts

_PARQUET_ROWS = 256  # that are unpacked at a time


class NoTextField(Unusable):
    """The records have no field of that name, but they have these `fields`."""

    def __init__(self, file: str, line: int, name: str, fields: Sequence[str]) -> None:
        self.line, self.name = line, name
        self.fields = [each for each in fields if each.strip()]
        super().__init__(_no_field(file, line, "text", name, self.fields), reasons.NO_TEXT_FIELD)


@dataclass(frozen=True)
class RecordReader:
    options: SourceOptions

    def records(self, source: SourceFile, skips: Skips) -> Iterator[Document]:
        """Each record in turn. A file that is skipped may have given some already."""
        for run in self.runs(source, skips):
            if isinstance(run, FilePiece):
                run = self.read_piece(run, source.name, skips)
            yield from run

    def runs(self, source: SourceFile, skips: Skips) -> Iterator[list[Document] | FilePiece]:
        """The records, some at a time. Most of JSON Lines is left in pieces, for `read_piece`."""
        name, has_begun = source.name, False
        try:
            for run in self._runs(source, skips):
                if not (has_begun or source.named) and _are_passages(run):
                    skips.note(name, _PASSAGES)
                    return
                has_begun = True
                yield run
            if not has_begun:
                skips.skip(name, reasons.NO_ROWS)
        except _FAULTS as error:
            self._stop_or_skip(source, error, has_begun, skips)

    def _stop_or_skip(
        self, source: SourceFile, error: Exception, has_begun: bool, skips: Skips
    ) -> None:
        """A fault is an error if the user has named the file, or some of its records are out."""
        name = source.name
        if isinstance(error, Unusable):
            reason, may_skip = error.reason, not (has_begun or source.named)
        elif isinstance(error, DataError):
            reason, may_skip = str(error).removeprefix(f"{name}, "), False
        else:
            reason, may_skip = reasons.unreadable(error), not has_begun
            error = DataError(f"{name} breaks off ({error}); replace it, or pass --skip-unreadable")
        if self.options.skip_unreadable and reasons.is_unreadable(reason):
            skips.skip(name, f"all that follows a fault: {reason}" if has_begun else reason)
        elif may_skip or (_is_tried_first(source) and not self.options.strict):
            skips.skip(name, reason)
        else:
            raise error from None

    def is_usable(self, source: SourceFile, skips: Skips) -> bool:
        """Try a file that a late fault would skip, since indexed records cannot be taken back."""
        if not _is_tried_first(source) or self.options.skip_unreadable:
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

    def read_piece(self, piece: FilePiece, name: str, skips: Skips) -> list[Document]:
        found = records_by_line(piece, name, skips)
        layout = Layout((), self._texts, is_found=piece.context > 0)
        return list(self._documents(found, name, layout, self._id, skips, piece.context))

    @cached_property
    def _texts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_path, self.options.text_field)))

    @cached_property
    def _id(self) -> str:
        return _path(self.options.id_field)

    def _runs(self, source: SourceFile, skips: Skips) -> Iterator[list[Document] | FilePiece]:
        name, opener, encoding = source.name, partial(opened, source), self.options.encoding
        plain = Layout((), self._texts)
        if source.kind == "table":
            found = self._rows(stream_lines(opener, name, encoding), name, skips)
            yield from _in_runs(self._documents(found, name, plain, self._id, skips))
        elif source.kind in ("workbook", "parquet"):
            with opener() as file:
                if source.kind == "workbook":
                    found = self._rows(Workbook(read_whole(file, name), name), name, skips)
                else:
                    is_on_disk = file.seekable() and (source.copy or not source.member)
                    whole = file if is_on_disk else io.BytesIO(read_whole(file, name))
                    found = enumerate(_parquet_records(whole, name), 1)
                yield from _in_runs(self._documents(found, name, plain, self._id, skips))
        else:
            if source.kind == "json" or "." in self._texts[0]:
                with open_text(opener, name, encoding, by_line=False) as text:
                    cursor = JsonCursor(text, name)
                    may_guess = source.kind == "json" and self._texts == ("text",)
                    layout = layout_of(sample := cursor.sample(), self._texts, may_guess)
                    if source.kind == "json" or layout.route:
                        yield from _in_runs(self._in_json(cursor, sample, layout, source, skips))
                        return
            for piece in cut_lines(Blocks(opener, name, encoding)):
                if piece.context:
                    yield piece
                elif first := self.read_piece(piece, name, skips):
                    yield first

    def _in_json(
        self, cursor: JsonCursor, sample: Any, layout: Layout, source: SourceFile, skips: Skips
    ) -> Iterator[Document]:
        if layout.is_guessed:
            skips.note(source.name, f"the text is the field {layout.path(layout.texts[0])}")
        # Each chat's ids may start from 1, be it one of a file's lists or a file with its own id.
        lists = layout.route.count(EACH) + (isinstance(sample, list) or source.kind == "jsonl")
        are_local = lists > 1 or (layout.route and "id" in (sample or ()))
        id_field = "" if are_local and self._id == "id" else layout.inside(self._id)
        try:
            yield from self._documents(cursor.records(layout), source.name, layout, id_field, skips)
        except NoTextField as error:
            choices = choices_in(sample, self._texts) or error.fields
            raise NoTextField(source.name, error.line, error.name, choices) from None

    def _rows(self, content: Content, name: str, skips: Skips) -> _Numbered:
        on_broken = partial(skips.skip_record, name)
        table = read_fields(content, name, *self._texts, on_broken=on_broken)
        for wanted in self._texts:
            if wanted not in map(field_name, table.header.cells):
                raise NoTextField(name, table.header.line, wanted, table.header.cells)
        names = table.fields()
        for row in table.records(on_broken):
            fields = dict(zip(names, row.cells, strict=True))
            fields.pop("", None)
            for wanted in self._texts:
                if fields[wanted] == "NA":  # as R writes a missing value
                    fields[wanted] = ""
            if len(names) > 2 and not any(row.cells[1:]) and names[0] not in self._texts:
                skips.note(name, "a row of one cell is an empty document", f"line {row.line}")
            yield row.line, fields

    def _documents(
        self,
        records: _Numbered,
        file: str,
        layout: Layout,
        id_field: str,
        skips: Skips,
        before: int = 0,
    ) -> Iterator[Document]:
        """`before` is how many records of the file come before these."""
        texts, is_found = layout.texts, layout.is_found
        nested = [path for path in (id_field, *texts) if "." in path]
        plain_keys: set[str] = set()  # those that are known to be fields' names as they stand
        for number, (line, record) in enumerate(records, before + 1):
            if not plain_keys.issuperset(record):
                plain_keys.update(key for key in record if key == field_name(key))
                record = {field_name(key): value for key, value in record.items()}
            for path in nested:
                _take_out(record, path)
            if not is_found and (missing := [path for path in texts if path not in record]):
                raise NoTextField(file, line, missing[0], choices_in(record, texts) or [*record])
            is_found = True
            if id_field not in record and id_field not in ("id", ""):
                raise DataError(_no_field(file, line, "id", id_field, [*record]))
            text: Any = record.get(texts[0])
            if type(text) is not str or len(texts) > 1:
                if record.keys().isdisjoint(texts) and (layout.is_guessed or layout.route[1:]):
                    continue  # in a chat, it is a picture or a call
                try:
                    text = _joined_text(record, texts)
                except ValueError as fault:
                    skips.skip_record(file, line, DataError(f"{file}, line {line}: {fault}"))
                    continue
            if "\0" in text or "\r" in text:
                text = with_lf(text.replace("\0", " "))
            name = as_text(record.get(id_field)).strip() if id_field else ""
            for path in (id_field, *texts):
                record.pop(path, None)
            for key, value in record.items():
                if type(value) is not str:
                    record[key] = as_text(value)
            yield Document(name or f"{file}#{number}", text, line, 1, record)


def _path(option: str) -> str:
    """'Chats.*.Text' gives 'chats.text'."""
    return field_name(option).replace(f".{EACH}.", ".").removeprefix(f"{EACH}.")


def _joined_text(record: Record, paths: Sequence[str]) -> str:
    """The text fields, with a paragraph's end between them."""
    if record.keys().isdisjoint(paths):
        raise ValueError(f"there is no field {paths[0]}, as other records have; mend it")
    return "\n\n".join(filter(None, (_text(record.get(path), path) for path in paths)))


def _text(value: Any, path: str) -> str:
    """Strings in a list are lines, but beside objects they are runs: ["a ", {"text": "b"}]."""
    items = flat([value])
    if not any(isinstance(item, dict | list) for item in items):
        return as_text(value) if value == value else ""  # NaN is a missing value
    runs = [item.get("text") if isinstance(item, dict) else item for item in items]
    if isinstance(value, list) and any(isinstance(run, str) for run in runs):
        return "".join(run if isinstance(run, str) else " " for run in runs)
    if isinstance(value, list) and "." in path:  # in a chat, it is a picture
        return ""
    inner = [f"{path}.{each}" for each in choices_in(value, ())]
    choice = f", or pass --text-field with one of: {listing(inner, 4)}" if inner else ""
    if isinstance(value, dict) and all(map(str.isdecimal, value)):
        choice = "; if pandas wrote it, write it again with to_json(orient='records')"
    raise ValueError(f"the field {path} is not text, but holds objects; make it a string{choice}")


def _in_runs(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """The first record is a run by itself, since it decides whether the file is read."""
    run, room = [], 0
    try:
        for document in documents:
            run.append(document)
            values = (document.fields or {}).values()
            room -= sum(map(len, values), len(document.text) + _RECORD_CHARACTERS)
            if room <= 0:
                yield run
                run, room = [], _RUN_CHARACTERS
    except _FAULTS:
        yield from [run] if run else []  # --skip-unreadable keeps all that is before a fault
        raise
    yield from [run] if run else []


def _take_out(record: Record, path: str) -> None:
    """Make a field of a nested value. It leaves its object, or the metadata would hold it too."""
    found = [(holder, key) for each, holder, key in members(record) if each == path]
    if found and path not in record:
        record[path] = flat([holder.pop(key) for holder, key in found])


def _are_passages(run: list[Document] | FilePiece) -> bool:
    return not isinstance(run, FilePiece) and set(run[0].fields or ()) >= _PASSAGE_FIELDS


def _is_tried_first(source: SourceFile) -> bool:
    """Folders hold all sorts of JSON, so a fault in such a file does not stop the index."""
    return source.kind == "json" and not source.named


def _no_field(file: str, line: int, role: str, name: str, present: list[str]) -> str:
    return (
        f"{file}, line {line}: there is no field {name}; "
        f"pass --{role}-field with one of: {listing(present, 20)}"
    )


def _parquet_records(file: IO[bytes], name: str) -> Iterator[Record]:
    """Columns that hold bytes, as those of pictures and sounds do, are left out."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        reason = str(missing_extra("parquet", "reading Parquet"))
        raise Unusable(f"{name}: {reason}", reason) from None
    packed, count, size = file.seek(0, 2), 0, 0
    try:
        table = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_expansion(name, packed, sum(group.total_byte_size for group in groups))
        columns = [each.name for each in table.schema_arrow if "binary" not in str(each.type)]
        for batch in table.iter_batches(_PARQUET_ROWS, columns=columns, use_threads=False):
            check_expansion(name, packed, size := size + batch.nbytes)  # rows may share a value
            yield from map(plain_value, batch.to_pylist())
            count += batch.num_rows
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        reason = f"damaged at or after row {count + 1:,}, or not Parquet ({cause}); replace it"
        raise Unusable(f"{name} is {reason}", reason) from None
