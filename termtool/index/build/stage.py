"""The index stage: find the sources, scan them in batches, and join the shards into one file."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from termtool.errors import DataError
from termtool.index import schema
from termtool.index.build.advice import advise, warn_of_idle_patterns
from termtool.index.build.batches import Batch, Task, index_batch
from termtool.index.build.catalogue import Catalogue
from termtool.index.build.joining import join_shards
from termtool.index.build.metadata import MetadataTable
from termtool.index.index import Index
from termtool.index.options import IndexOptions
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.progress import track
from termtool.sources.files import SourceFile, fingerprint
from termtool.sources.finding import Finder
from termtool.sources.memory import Paths, Sources, paths_or_records, written
from termtool.sources.readers.document import Document
from termtool.sources.readers.records import RecordReader
from termtool.sources.skips import Skips
from termtool.store.archive import Meta
from termtool.store.scratch import refuse_overwrite, scratch_folder
from termtool.store.writer import Output
from termtool.tokens.lemmas import lemmatizer_version
from termtool.tokens.stemming import stemmer_version

_WORTH_WORKERS = 8 << 20  # bytes of text; below this, starting processes costs more than it saves
_WORKER_BYTES = 96 << 20  # a worker's interpreter and buffers
_LARGEST_BATCH = 64 << 20
_FILE_COST, _RECORD_COST = 2_000, 200  # the work on an item besides its text, as bytes of text


def build_index(
    sources: Sources,
    output: str | Path,
    options: IndexOptions | None = None,
    *,
    files: Paths = (),
    runtime: Runtime | None = None,
) -> Index:
    """Index folders, files and archives ('-' is stdin), and the `files` that `find` would list.

    `sources` may also be texts in memory: a mapping of ids to texts, an iterable of records
    (dicts), or a DataFrame. A record's other fields become metadata.
    """
    options, runtime, output = options or IndexOptions(), runtime or Runtime(), Path(output)
    paths, records = paths_or_records(sources, options)
    tables = [options.metadata] if options.metadata else []
    refuse_overwrite(output, [*paths, *tables])
    metadata = MetadataTable(tables[0], options.id_field, options.encoding) if tables else None
    skips = Skips(options)
    with scratch_folder(output) as scratch:
        ignored = frozenset(map(os.path.realpath, tables))
        finder = Finder(skips, scratch, options, ignored)
        found = finder.find(paths, _paths(files))
        if records is not None:
            found.insert(0, written(records, scratch))
        marks = dict.fromkeys([*(file.path for file in found), *map(str, tables)], 0)
        # A fingerprint is taken before its file is read, so that a later change is noticed.
        # Workers take those of their own files, unless they are needed to skip the work.
        may_skip = runtime.reuse and output.exists()
        shared = [file.path for file in found if may_skip or not file.stands_alone]
        for path in track(dict.fromkeys([*shared, *map(str, tables)]), "Checking sources"):
            marks[path] = fingerprint(path)
        target = Output(output, "index", _record(options, found, marks))
        if may_skip and target.is_current():
            return Index(output)
        catalogue = Catalogue(found)
        batches = _scan(found, options, catalogue, skips, scratch, runtime)
        marks.update(pair for batch in batches for pair in batch.fingerprints.items())
        target = Output(output, "index", _record(options, found, marks))
        skips.report()
        shards = [shard for batch in batches for shard in batch.shards]
        if not any(shard["forms"].length for shard in shards):
            raise _nothing_found(paths if records is None else ["the texts"], bool(shards))
        warn_of_idle_patterns(options, {p for shard in shards for p in shard.matched_patterns})
        documents = np.concatenate([batch.documents for batch in batches])
        documents = catalogue.divide({k: v for b in batches for k, v in b.parts.items()}, documents)
        catalogue.name_fields(options.name_fields, documents)
        if metadata:
            catalogue.join(metadata, documents)
        with target.writing() as writer:
            writer.add(schema.SOURCE_FINGERPRINTS, np.fromiter(marks.values(), "<u8"))
            catalogue.write(
                writer, documents, options.split != "file" and not options.split_element
            )
            del catalogue, found
            join_shards(writer, shards, runtime)
            writer.summary["skipped"] = skips.count
    index = Index(output)
    advise(index, options, any(shard.is_annotated for shard in shards))
    return index


def _paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def _record(options: IndexOptions, files: list[SourceFile], marks: dict[str, int]) -> Meta:
    """The options, with a digest of the sources in place of every path."""
    digest = hashlib.sha256(np.fromiter(marks.values(), "<u8").tobytes())
    for file in files:
        digest.update(f"{file.name}\0{file.folder}\0".encode())
    record = {**options.record(), "sources": digest.hexdigest()[:32]}
    record["metadata"] = options.metadata is not None
    del record["root"]
    if options.lemma:
        record["lemmatizer_version"] = lemmatizer_version()
    if options.stem:
        record["stemmer_version"] = stemmer_version()
    return record


def _nothing_found(sources: Sequence[Path | str], any_document: bool) -> DataError:
    where = ", ".join(map(str, sources)) or "the listed files"
    if any_document:
        return DataError(f"no tokens in {where}; check the texts, --exclude and --token-pattern")
    return DataError(f"no documents in {where}; check the path, and --glob if you gave one")


def _scan(
    files: list[SourceFile],
    options: IndexOptions,
    catalogue: Catalogue,
    skips: Skips,
    scratch: Path,
    runtime: Runtime,
) -> list[Batch]:
    work = sum(map(_cost, files))
    jobs = affordable_jobs(runtime, _WORKER_BYTES) if work >= _WORTH_WORKERS else 1
    # Each batch learns the vocabulary anew, so they are as few as keep all workers busy.
    largest = min(_LARGEST_BATCH // (4 if runtime.scheduler else 1), runtime.memory // 16 + 1)
    count = jobs * (work // (jobs * largest) + 1)
    reader = RecordReader(options)
    tasks = (
        Task(items, options, scratch, runtime.memory // (2 * jobs))
        for items in _batches(_items(files, reader, catalogue, skips), work // count + 1, jobs)
    )
    with closing(ordered_map(index_batch, tasks, jobs, "processes", runtime.scheduler)) as results:
        streams = any(file.holds_records for file in files)
        batches = list(track(results, "Reading texts", None if streams else count))
    for batch in batches:
        skips.add(batch.skips)
    return batches


def _cost(item: SourceFile | Document) -> int:
    if isinstance(item, Document):
        return len(item.text) + _RECORD_COST
    return item.size * (3 if item.path.endswith(".gz") else 1) + _FILE_COST


def _items(
    files: list[SourceFile], reader: RecordReader, catalogue: Catalogue, skips: Skips
) -> Iterator[SourceFile | Document]:
    """Workers read text files for themselves; records are read here, in one stream."""
    for number, file in enumerate(files):
        if not file.holds_records:
            catalogue.add(file.name, number, 0, {})
            yield file
        elif reader.is_usable(file, skips):
            for document, fields in reader.records(file, skips):
                catalogue.add(document.name, number, document.line, fields)
                yield document


def _batches(
    items: Iterable[SourceFile | Document], size: int, jobs: int
) -> Iterator[list[SourceFile | Document]]:
    batch: list[SourceFile | Document] = []
    cost = held = 0
    for item in items:
        batch.append(item)
        cost += _cost(item)
        held += _cost(item) * isinstance(item, Document)
        if cost >= size or held >= _LARGEST_BATCH // (2 * jobs):  # records wait in memory
            yield batch
            batch, cost, held = [], 0, 0
    if batch:
        yield batch
