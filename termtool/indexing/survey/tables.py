"""Which tables, among the sources or beside them, are the metadata."""

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from termtool.base.errors import DataError, plural
from termtool.base.messages import held_messages
from termtool.indexing.documents.metadata import MetadataTable, Subject
from termtool.indexing.survey.sampling import Sample, spread
from termtool.sources.formats import kind_of

_TABLES = 40  # that are tried, besides those that are named after a sampled file
_TABLE_BYTES = 16 << 20  # of all that are tried
_PARTS = 50  # documents of one file, that a table is asked about


class Description(NamedTuple):
    """A table, or a wildcard for a table beside each file."""

    path: Path
    subjects: set[Subject]

    @property
    def reason(self) -> str:
        files = sum(subject.is_file for subject in self.subjects)
        return f"it describes {plural(files, 'file') if files else 'the documents in the files'}"


def metadata_tables(sources: list[Path], sample: Sample) -> tuple[list[Description], bool]:
    """Tables with rows for most files or documents, and whether they are rivals for the same."""
    files = [Subject(file.name, is_file=True) for file in sample.files if not file.holds_records]
    parts = [
        Subject(name, short_id=name.removeprefix(f"{excerpt.file.name}#"))
        for excerpt in sample.excerpts
        for name in spread(list(excerpt.lengths), _PARTS)
        if name != excerpt.file.name and not excerpt.file.holds_records
    ]

    def are_most(subjects: set[Subject]) -> bool:
        return any(2 * len(subjects.intersection(kind)) >= len(kind) > 0 for kind in (files, parts))

    taken, rivals, described = [], [], set[Subject]()
    found = _descriptions(sources, sample, [*files, *parts]) if files else []
    for each in sorted(found, key=lambda each: -len(each.subjects)):
        if described.isdisjoint(each.subjects):
            taken.append(each)
            described |= each.subjects
        elif are_most(each.subjects):
            rivals.append(each)
    return ([*taken, *rivals] if are_most(described) else []), bool(rivals)


def _descriptions(
    sources: list[Path], sample: Sample, subjects: list[Subject]
) -> list[Description]:
    among = {Path(file.path) for file in sample.files if file.holds_records and not file.member}
    found: dict[Path, set[Subject]] = {}
    room = _TABLE_BYTES
    for path, spelling in _candidates(sources, sample, among):
        with suppress(DataError, OSError), held_messages():
            if (size := path.stat().st_size) > room:
                continue
            room -= size
            if described := MetadataTable.at(path, sample.options).described(subjects):
                found.setdefault(spelling, set()).update(described)
    return [Description(*each) for each in found.items()]


def _candidates(
    sources: list[Path], sample: Sample, among: set[Path]
) -> Iterator[tuple[Path, Path]]:
    """Each table, with its spelling in a config: day1-meta.tsv beside day1.vrt is *-meta.tsv."""
    nearby = sorted(among)
    for folder in dict.fromkeys(source.resolve().parent for source in sources):
        with suppress(OSError):
            nearby += sorted(folder.iterdir())
    tables = [
        path
        for path in dict.fromkeys(nearby)
        if kind_of(path.name) in ("table", "workbook") and path.is_file()
    ]
    texts = [Path(each.file.path) for each in sample.excerpts if not each.file.holds_records]
    endings: dict[str, list[Path]] = {}
    for text in dict.fromkeys(texts):
        stem = str(text.with_name(text.name.partition(".")[0] or text.name))
        for table in tables:
            ending = str(table).removeprefix(stem)
            if ending[0] in "-_." and os.sep not in ending:
                endings.setdefault(ending, []).append(table)
    for ending, own in endings.items():
        if len(set(own)) > 1:
            alike = {table for table in tables if table.name.endswith(ending)}
            folders = {table.parent for table in alike}
            top = Path(glob.escape(os.path.commonpath(folders)), "**" if len(folders) > 1 else "")
            yield from ((table, top / f"*{glob.escape(ending)}") for table in own)
            tables = [table for table in tables if table not in alike]
    yield from ((table, table) for table in tables[:_TABLES])
