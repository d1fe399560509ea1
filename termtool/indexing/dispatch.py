"""Dealing the sources out to the workers, in batches.

A worker reads most files for itself. JSON Lines and large annotated files are cut into pieces
here, which any worker can parse. Other records are parsed here, in one stream.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from termtool.base.progress import track
from termtool.indexing.batches import Batch, Item, StoredPiece, Task, index_batch
from termtool.indexing.documents.catalogue import Catalogue
from termtool.indexing.documents.listing import Listing
from termtool.indexing.joining import load_libraries
from termtool.indexing.options import IndexOptions
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.sources.cache import Cache
from termtool.sources.files import SourceFile, fingerprint
from termtool.sources.readers import streams
from termtool.sources.readers.pieces import FilePiece
from termtool.sources.readers.records import RecordReader
from termtool.sources.skips import Skips, Unusable

if TYPE_CHECKING:
    from termtool.indexing.tagging.analyses import Analyses

_WORTH_WORKERS = 8 << 20  # bytes of text; below this, starting processes costs more than it saves
_WORKER_BYTES = 96 << 20  # a worker's interpreter and buffers
_LARGEST_BATCH = 64 << 20
_LARGE_FILE = 2 << 20  # an annotated file of this size is dealt out in pieces
_FILE_COST, _RECORD_COST = 2_000, 200  # the work on an item besides its text, as bytes of text
_TAGGED_COST = 8  # the work on a byte of text that has been tagged


def scan(
    files: list[SourceFile],
    options: IndexOptions,
    catalogue: Catalogue,
    skips: Skips,
    scratch: Path,
    runtime: Runtime,
    cache: Cache,
    analyses: "Analyses | None",
) -> list[Batch]:
    work = sum(map(_file_cost, files))
    is_worth_it = work * (_TAGGED_COST if analyses else 1) >= _WORTH_WORKERS
    jobs = affordable_jobs(runtime, _WORKER_BYTES) if is_worth_it else 1
    # Each batch learns the vocabulary anew, so they are as few as keep all workers busy.
    # But a worker may wait while its batch is being cut, so batches of pieces are smaller.
    smaller = runtime.scheduler or any(file.kind == "jsonl" or _is_large(file) for file in files)
    largest = min(_LARGEST_BATCH // (4 if smaller else 1), runtime.memory // 16 + 1)
    count = jobs * (work // (jobs * largest) + 1)
    dealer = _Dealer(options, skips, scratch)

    def tasks() -> Iterator[Task]:
        for items in dealer.batches(files, work // count + 1, jobs):
            yield Task(items, options, scratch, runtime.memory // (2 * jobs), cache, analyses)
        if jobs > 1:  # the workers have all their tasks, and this process would only wait
            load_libraries()

    batches: list[Batch] = []
    results = ordered_map(index_batch, tasks(), jobs, "processes", runtime.scheduler)
    with closing(results):
        is_counted = not any(file.holds_records or _is_large(file) for file in files)
        for batch in dealer.usable(track(results, "Reading texts", count if is_counted else None)):
            skips.add(batch.skips)
            catalogue.add(batch.listing)
            batch.listing = Listing()
            if batch.continued:
                before = next(each for each in reversed(batches) if len(each.documents))
                before.documents[-1] += batch.continued
            batches.append(batch)
    catalogue.close()
    return batches


def _file_cost(file: SourceFile) -> int:
    return file.unpacked_size + _FILE_COST


def _is_large(file: SourceFile) -> bool:
    """Whether it is an annotated file or a mailbox that is too large for one worker to hold."""
    return file.is_cut and _file_cost(file) >= _LARGE_FILE


class _Dealer:
    """A fault on its last line skips a whole annotated file, though tokens cannot be taken out
    of a shard. So a large one has batches of its own, which are kept or dropped together."""

    def __init__(self, options: IndexOptions, skips: Skips, scratch: Path) -> None:
        self._options, self._skips, self._scratch = options, skips, scratch
        self._reader = RecordReader(options)
        self._sent: deque[list[Item]] = deque()  # the batches that are under way
        self._dealt = 0  # batches
        self._faults: dict[int, tuple[str, str]] = {}  # by a large file's number: its name, and why

    def batches(self, files: list[SourceFile], size: int, jobs: int) -> Iterator[list[Item]]:
        for _, items in groupby(self._items(files), _own_file):
            for batch in self._batched(items, size, jobs):
                self._sent.append(batch)
                self._dealt += 1
                yield batch

    def _batched(self, items: Iterable[Item], size: int, jobs: int) -> Iterator[list[Item]]:
        batch: list[Item] = []
        cost = held = 0
        for item in items:
            batch.append(item)
            if item.content is None:
                cost += _file_cost(item.file)
            elif isinstance(item.content, StoredPiece):
                # The workers start once each has a batch, so those first ones are cut short.
                is_first = jobs > 1 and self._dealt < jobs
                cost += item.content.spool.length * (8 if is_first else 1)
                if item.content.piece.unfinished and isinstance(self._options.split, int):
                    continue  # only one worker can count off the tokens of a document
            elif isinstance(item.content, list):  # records wait in memory
                held += sum(len(each.text) + _RECORD_COST for each in item.content)
            if cost + held >= size or held >= _LARGEST_BATCH // (2 * jobs):
                yield batch
                batch, cost, held = [], 0, 0
        if batch:
            yield batch

    def _items(self, files: list[SourceFile]) -> Iterator[Item]:
        for number, file in enumerate(files):
            if _is_large(file):
                yield from self._pieces(number, file)
            elif not file.holds_records:
                yield Item(number, file)
            elif self._reader.is_usable(file, self._skips):
                for run in self._reader.runs(file, self._skips):
                    content = (
                        StoredPiece.of(run, self._scratch) if isinstance(run, FilePiece) else run
                    )
                    yield Item(number, file, content)

    def _pieces(self, number: int, file: SourceFile) -> Iterator[Item]:
        if file.stands_alone:
            self._skips.fingerprints[file.path] = fingerprint(file.path)
        try:
            for piece in streams.cut(file, self._options, self._skips):
                yield Item(number, file, StoredPiece.of(piece, self._scratch))
                if number in self._faults:
                    return
        except Unusable as error:  # it joins the queue, so that the earliest fault is the one told
            yield Item(number, file, error.reason or str(error))

    def usable(self, results: Iterable[Batch]) -> Iterator[Batch]:
        """The batches that have come back, but for those of a large file that has a fault."""
        returned = ((self._returned(), batch) for batch in results)
        for number, pairs in groupby(returned, lambda pair: _own_file(pair[0])):
            if number is None:
                yield from (batch for _, batch in pairs)
                continue
            batches = []
            for item, batch in pairs:
                if batch.fault:
                    self._faults.setdefault(number, (item.file.name, batch.fault))
                batches.append(batch)
            if number in self._faults:
                self._skips.skip(*self._faults[number])
            else:
                yield from batches

    def _returned(self) -> Item:
        """Free the disk that the earliest batch has taken, and give its first item."""
        items = self._sent.popleft()
        for item in items:
            if isinstance(item.content, StoredPiece):
                item.content.spool.discard()
        return items[0]


def _own_file(item: Item) -> int | None:
    return item.number if _is_large(item.file) else None
