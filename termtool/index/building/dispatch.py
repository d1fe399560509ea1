"""Dealing the sources out to the workers, in batches."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from termtool.base.progress import track
from termtool.index.building.batches import Batch, Task, index_batch
from termtool.index.building.catalogue import Catalogue
from termtool.index.options import IndexOptions
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.sources.cache import NO_CACHE, Cache
from termtool.sources.files import SourceFile
from termtool.sources.readers.document import Document
from termtool.sources.readers.records import RecordReader
from termtool.sources.skips import Skips

if TYPE_CHECKING:
    from termtool.index.tagging.analyses import Analyses

_WORTH_WORKERS = 8 << 20  # bytes of text; below this, starting processes costs more than it saves
_WORKER_BYTES = 96 << 20  # a worker's interpreter and buffers
_LARGEST_BATCH = 64 << 20
_FILE_COST, _RECORD_COST = 2_000, 200  # the work on an item besides its text, as bytes of text


def scan(
    files: list[SourceFile],
    options: IndexOptions,
    catalogue: Catalogue,
    skips: Skips,
    scratch: Path,
    runtime: Runtime,
    cache: Cache = NO_CACHE,
    analyses: "Analyses | None" = None,
) -> list[Batch]:
    work = sum(map(_cost, files))
    jobs = affordable_jobs(runtime, _WORKER_BYTES) if work >= _WORTH_WORKERS else 1
    # Each batch learns the vocabulary anew, so they are as few as keep all workers busy.
    largest = min(_LARGEST_BATCH // (4 if runtime.scheduler else 1), runtime.memory // 16 + 1)
    count = jobs * (work // (jobs * largest) + 1)
    reader = RecordReader(options)
    tasks = (
        Task(items, options, scratch, runtime.memory // (2 * jobs), cache, analyses)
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
