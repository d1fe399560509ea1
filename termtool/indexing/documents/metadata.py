"""The tables of --metadata, and which documents each of their rows describes."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from termtool.base.errors import DataError, listing, plural, quoted
from termtool.base.limits import MAX_FIELDS
from termtool.base.messages import held_messages, note, warn
from termtool.index.lookup import without_extension
from termtool.index.metadata.values import value_key
from termtool.sources.delimited import Row
from termtool.sources.fields import field_name
from termtool.sources.files import READ_ERRORS, SourceFile, opened
from termtool.sources.finding import expanded
from termtool.sources.formats import extension_of, kind_of
from termtool.sources.options import SourceOptions
from termtool.sources.skips import NO_TEXT_FIELD, Skips
from termtool.sources.tables import Content, read_fields, table_content, table_file
from termtool.tokens.rule import normalize

_AMBIGUOUS = -1
_FILE_HEADERS = ("file", "filename", "file name", "file_name")
_NUMBER_HEADERS = ("no", "no.", "nr", "num", "number")
_ID_HEADER = re.compile(r"(?<![a-z])(id|doc|file|path|name|stem)|id$")
# A table of termtool's results has a column from each of these sets.
_RESULT_COLUMNS = (
    {"doc", "doc_a", "group", "subgroup"},
    {"hits", "kept", "line", "mattr", "score", "shared", "weight"},
)
_MOST_TABLES = 10  # with no text, among which the metadata is sought
_LARGEST_TABLE, _ROW_BYTES = 16 << 20, 2_000  # of one that is tried unasked; and for each document


class Subject(NamedTuple):
    """What a row may describe: a file, a record, or a part of a file."""

    id: str
    is_file: bool = False
    short_id: str = ""  # of a part: what follows the file's id and #


class _KeyColumn(NamedTuple):
    """A column of the table, tried as the one to join on."""

    number: int
    name: str
    subjects: list[int | None]  # the one that each row's cell names
    found: int  # how many different subjects those are
    by_chance: bool  # the cells that fit are mere numbers, as 7 fits 7.txt

    def repeats(self) -> bool:
        return len(self.subjects) - self.subjects.count(None) > self.found

    def contradicts(self, other: "_KeyColumn") -> bool:
        pairs = zip(self.subjects, other.subjects, strict=True)
        return any(a != b for a, b in pairs if not {a, b} & {None, _AMBIGUOUS})

    def __str__(self) -> str:
        return self.name or f"{self.number + 1} (unnamed)"


class _NamesNoDocument(DataError):
    """An error for a lone table, and a warning for one among others."""


class Metadata:
    """All the tables. They are read before the texts, so that a fault costs no waiting."""

    def __init__(self, tables: Sequence["MetadataTable"]) -> None:
        self._tables = tables
        self.name = tables[0].name if len(tables) == 1 else "--metadata"

    @classmethod
    def named_by(cls, options: SourceOptions) -> "Metadata | None":
        tables = [MetadataTable.at(path, options) for path in expanded(options.tables)]
        return cls(tables) if tables else None

    def rows_of(self, subjects: Sequence[Subject]) -> dict[int, dict[str, str]]:
        """The fields of each subject that has a row, by its number. The later table wins."""
        match, merged = _Matcher(subjects), dict[int, dict[str, str]]()
        tables_by_key: dict[str, list[str]] = {}
        idle = []
        for table in self._tables:
            try:
                key, rows = table.joined(match)
            except _NamesNoDocument as error:
                idle.append((table.name, error))
                continue
            tables_by_key.setdefault(str(key), []).append(table.name)
            if conflicts := _merge(rows, merged, key.name, subjects):
                warn(
                    f"{table.name} replaces {plural(len(conflicts), 'value')} of an earlier table: "
                    f"{listing(conflicts, 3)}; to keep both, rename the column in one"
                )
        if len(idle) == len(self._tables):
            raise idle[0][1]
        if idle:
            names = listing([name for name, _ in idle])
            warn(f"no column of {names} names a document, so those fields are left out")
        for column, tables in tables_by_key.items():
            verb = "is joined on its" if len(tables) == 1 else "are joined on their"
            note(f"{listing(tables, 3)} {verb} column {column}")
        return merged


def _merge(
    rows: dict[int, dict[str, str]],
    merged: dict[int, dict[str, str]],
    key: str,
    subjects: Sequence[Subject],
) -> list[str]:
    """Add a table's rows, and describe each value that they replace. An empty cell replaces none.

    Two spellings of a `key` that name one document do not disagree.
    """
    conflicts = []
    for number, row in rows.items():
        if (fields := merged.setdefault(number, row)) is not row:
            for name, value in row.items():
                old = fields.get(name, "")
                if old and value and name != key and value_key(old) != value_key(value):
                    conflicts.append(f"{name} of {subjects[number].id} is {value}, not {old}")
                fields[name] = value or old
    return conflicts


class MetadataTable:
    """One table."""

    def __init__(self, content: Content, name: str, id_field: str) -> None:
        self.name, self._id_field = name, field_name(id_field) or "id"
        table = read_fields(content, name, self._id_field, *_FILE_HEADERS)
        self._header, self.fields = table.header, table.fields()
        check_field_count(len(self.fields))
        self._rows: list[Row] = list(table.records())

    @classmethod
    def at(cls, path: Path, options: SourceOptions) -> "MetadataTable":
        if kind_of(path.name) in ("json", "jsonl", "parquet"):
            raise DataError(
                f"--metadata takes CSV, TSV or a workbook; convert {path} first, "
                f"""with: duckdb -c "COPY (FROM 'IN{extension_of(path.name)}') TO 'OUT.csv'\""""
            )
        return cls(table_file(path, options.encoding), str(path), options.id_field)

    def described(self, subjects: Sequence[Subject]) -> set[Subject]:
        """Those that have a row. termtool's own results name documents too, but describe none."""
        if not any(names.isdisjoint(self.fields) for names in _RESULT_COLUMNS):
            return set()
        return {subjects[number] for number in self.joined(_Matcher(subjects))[1]}

    def cells(self, rows: int) -> list[tuple[str, str]]:
        """The field and the value of each cell in the first so many rows."""
        first = self._rows[:rows]
        return [cell for row in first for cell in zip(self.fields, row.cells, strict=True)]

    def joined(self, match: "_Matcher") -> tuple[_KeyColumn, dict[int, dict[str, str]]]:
        """The column on which the rows join, and the fields of each subject, by its number."""
        columns = [self._column(number, match) for number in range(len(self.fields))]
        if not any(column.found for column in columns):
            raise _NamesNoDocument(
                f"no column of {self.name} names a document; add one with ids, "
                f"file names or stems, such as {listing([*islice(match.ids, 2)])}"
            )
        key = self._key_column(columns)
        is_named = _ID_HEADER.search(key.name) or key.name in (self._id_field, *_NUMBER_HEADERS)
        if key.by_chance and not is_named:
            remedy = f"pass {quoted('--id-field', key.name)}" if key.name else "head that column id"
            raise DataError(
                f"only the column {key} of {self.name} names documents, and its numbers may fit "
                f"by chance; add a column of file names or, if these are the files' own, {remedy}"
            )
        rows = self._rows_by(key)
        heading = self._header.cells[key.number]
        if match(heading) not in (None, *rows) and key.name != self._id_field:
            raise DataError(
                f"{self.name}, line {self._header.line}: {heading} is a document, "
                "not a column name; put a header above it that names every column"
            )
        return key, rows

    def _column(self, number: int, match: "_Matcher") -> _KeyColumn:
        cells = [row.cells[number] for row in self._rows]
        subjects = list(map(match, cells))
        fitting = [cell for cell, each in zip(cells, subjects, strict=True) if each is not None]
        filled = list(filter(None, cells))
        # A few numbers that fit, in a column that repeats itself, are years or counts and no ids.
        is_stray = 2 * len(fitting) < len(filled) and all(map(str.isdecimal, fitting))
        is_key = self.fields[number] in (self._id_field, *_FILE_HEADERS)
        if is_stray and not is_key and len(set(filled)) < len(filled):
            subjects = [None] * len(cells)
        by_chance = all(cell.isdecimal() and cell not in match.ids for cell in fitting)
        return _KeyColumn(
            number, self.fields[number], subjects, len(set(subjects) - {None}), by_chance
        )

    def _key_column(self, columns: list[_KeyColumn]) -> _KeyColumn:
        """The column of --id-field or else the one that names the most, unless that is a guess.

        Row numbers name the files 1.txt, 2.txt and so on as well as a column of file names does,
        so numbers give way unless their header says that they are ids.
        """
        chosen = next((c for c in columns if c.name == self._id_field and c.found), None)
        if chosen and not (chosen.name == "id" and chosen.by_chance):
            return chosen
        most = max(column.found for column in columns)
        fits = [c for c in columns if c.found == most or (2 * c.found > most and not c.repeats())]
        likely = [c for c in fits if _ID_HEADER.search(c.name) or (c.name and not c.by_chance)]
        best, *others = sorted(likely or fits, key=lambda c: (-c.found, c is not chosen))
        for other in others:
            if best.contradicts(other) and (other.found == best.found or best.by_chance):
                named = [c.name for c in (best, other) if c.name not in ("", "id")]
                remedy = " or ".join(quoted("--id-field", name) for name in named)
                raise DataError(
                    f"{self.name}: the column {best} and the column {other} both name documents, "
                    f"but not the same ones; {f'pass {remedy}, or ' if named else ''}delete one"
                )
        return best

    def _rows_by(self, key: _KeyColumn) -> dict[int, dict[str, str]]:
        lines: dict[int, int] = {}
        joined, unmatched = {}, []
        for row, subject in zip(self._rows, key.subjects, strict=True):
            cell, place = row.cells[key.number], f"{self.name}, line {row.line}"
            if subject == _AMBIGUOUS:
                raise DataError(f"{place}: {cell} fits several documents; write the whole id")
            if subject is None:
                unmatched.append(f"{cell or 'no id'} (line {row.line})")
            elif (first := lines.setdefault(subject, row.line)) != row.line:
                raise DataError(
                    f"{place}: the id {cell} is repeated from line {first}; "
                    "keep one row for each document"
                )
            else:
                joined[subject] = {f: c for f, c in zip(self.fields, row.cells, strict=True) if f}
        if unmatched:
            rows = plural(len(unmatched), "row")
            warn(f"{self.name} has {rows} that no document matches: {listing(unmatched)}")
        return joined


def lone_table(
    files: Iterable[SourceFile], skips: Skips, groups: Sequence[Sequence[Subject]]
) -> MetadataTable | None:
    """The one table among the files that has no text, but a row for most subjects of any group."""
    textless = {name for name, reason in skips.pairs() if reason == NO_TEXT_FIELD}
    tables = [
        each for each in files if each.name in textless and each.kind in ("table", "workbook")
    ]
    subjects, options, fitting = list(chain(*groups)), skips.options, []
    for file in tables if len(tables) <= _MOST_TABLES else ():
        if file.unpacked_size <= _LARGEST_TABLE + _ROW_BYTES * len(subjects):
            with suppress(DataError, *READ_ERRORS), held_messages():
                content = table_content(partial(opened, file), file.name, options.encoding)
                table = MetadataTable(content, file.name, options.id_field)
                described = table.described(subjects)
                if any(2 * len(described.intersection(group)) > len(group) for group in groups):
                    fitting.append(table)
    return fitting[0] if len(fitting) == 1 else None


def check_field_count(count: int) -> None:
    if count > MAX_FIELDS:
        raise DataError(f"the limit is {MAX_FIELDS:,} metadata fields; drop some columns")


class _Matcher:
    """The subject that a cell names: by its id or, for a file, its name or stem in any case."""

    def __init__(self, subjects: Iterable[Subject]) -> None:
        self.ids: dict[str, int] = {}
        self._paths: dict[str, int] = {}
        self._names: dict[str, int] = {}
        self._short_ids: dict[str, int] = {}
        self._types: set[str] = set()  # the files' extensions
        for number, (name, is_file, short_id) in enumerate(subjects):
            self.ids[name], key = number, _key(name)
            paths = {key, without_extension(key), key.removesuffix(".gz")} if is_file else set()
            names = {key, *paths, *map(posixpath.basename, paths)}
            self._types.add(posixpath.splitext(key)[1])
            short = {_key(short_id)} if short_id else set()
            for known, aliases in (
                (self._paths, paths),
                (self._names, names),
                (self._short_ids, short),
            ):
                for alias in aliases:
                    known[alias] = _AMBIGUOUS if alias in known else number

    def __call__(self, cell: str) -> int | None:
        if cell in self.ids:
            return self.ids[cell]
        key = _key(cell)
        if (found := self._names.get(key, self._short_ids.get(key))) is not None:
            return found
        while "/" in key and key not in self._paths:  # a path from further up
            key = key.partition("/")[2]
        # The table may name the files that these were converted from: emma.pdf for emma.txt.
        stem, extension = posixpath.splitext(key)
        if key not in self._paths and extension[1:2].isalpha() and extension not in self._types:
            return self._names.get(stem)
        return self._paths.get(key)


def _key(name: str) -> str:
    return normalize(name).replace("\\", "/").casefold()
