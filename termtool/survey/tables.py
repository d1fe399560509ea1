"""Which of a corpus's tables is its metadata, and which field of its records is their text."""

import warnings
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from termtool.base.errors import DataError
from termtool.index.building.metadata import MetadataTable, Subject
from termtool.sources.files import SourceFile
from termtool.sources.options import SourceOptions
from termtool.sources.readers.formats import kind_of
from termtool.sources.readers.records import NoTextField, RecordReader
from termtool.sources.skips import Skips

_TABLES = 12  # that are tried
_LARGEST_TABLE = 50 << 20  # bytes
_RECORDS = 100
_LEAST_WORDS = 5  # in the mean value of a field of text


def metadata_table(sources: list[Path], files: list[SourceFile]) -> tuple[Path, int] | None:
    """The table, among the sources or beside them, with rows for most files; and how many."""
    subjects = [Subject(file.name, is_file=True) for file in files if not file.holds_records]
    among = [Path(file.path) for file in files if file.holds_records and not file.member]
    nearby = [*among]
    for source in sources:
        with suppress(OSError):
            nearby += sorted(source.resolve().parent.iterdir())
    tables = [p for p in nearby if kind_of(p.name, SourceOptions(), False) in ("table", "workbook")]
    found = []
    for path in list(dict.fromkeys(tables))[:_TABLES] if subjects else ():
        with suppress(DataError, OSError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if path.stat().st_size <= _LARGEST_TABLE:
                table = MetadataTable(path, "id")
                # The rows that termtool itself has written name documents too.
                if table.fields[:2] not in (["doc", "kept"], ["doc", "cluster"], ["doc", "file"]):
                    rows = len(table.rows_of(subjects))
                    if path in among or not table.is_doubtful:
                        found.append((rows, len(table.fields), path))
    rows, _, path = max(found, key=lambda each: each[:2], default=(0, 0, Path()))
    return (path, rows) if 2 * rows >= len(subjects) > 0 else None


def text_field(file: SourceFile) -> str | None:
    """The field with the most words, in records that have none named `text`."""
    try:
        _first_records(file, "text")
    except NoTextField as error:
        words: dict[str, float] = {}
        for name in error.fields:
            if name.lower() not in words:  # one reading gives all the fields that are not nested
                with suppress(DataError):
                    words = _mean_words(_first_records(file, name)) | words
        best = max(error.fields, key=lambda name: words.get(name.lower(), 0), default="")
        return best if words.get(best.lower(), 0) >= _LEAST_WORDS else None
    except DataError:
        pass
    return None


def _first_records(file: SourceFile, field: str) -> list[dict[str, str]]:
    options = replace(SourceOptions(), text_field=field, id_field="")
    records = RecordReader(options).records(file._replace(named=True), Skips(options))
    return [fields | {field.lower(): each.text} for each, fields in islice(records, _RECORDS)]


def _mean_words(records: list[dict[str, str]]) -> dict[str, float]:
    return {
        name: sum(len(record.get(name, "").split()) for record in records) / len(records)
        for name in (records[0] if records else ())
    }
