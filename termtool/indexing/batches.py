"""A worker's task: it reads a batch of files, pieces and records, and turns them into shards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.indexing.documents.listing import Listing
from termtool.indexing.garbled import mended_documents
from termtool.indexing.options import IndexOptions
from termtool.indexing.shards import Shard, ShardBuilder
from termtool.sources.cache import Cache
from termtool.sources.files import SourceFile
from termtool.sources.readers.document import Document
from termtool.sources.readers.pieces import FilePiece
from termtool.sources.readers.streams import read_documents, read_piece
from termtool.sources.skips import Skips, Unusable
from termtool.store.spool import Spool

if TYPE_CHECKING:
    from termtool.indexing.tagging.analyses import Analyses

_GROUP_BYTES = 1 << 20  # short documents are scanned together
_MARKED_TOKEN_BYTES = 20  # what a marked token costs meanwhile, as bytes of text


class StoredPiece(NamedTuple):
    """A piece whose text waits in a scratch file, so that a task takes no memory."""

    piece: FilePiece
    spool: Spool

    @classmethod
    def of(cls, piece: FilePiece, scratch: Path) -> "StoredPiece":
        spool = Spool(scratch, "u1")
        spool.append(np.frombuffer(piece.text.encode(errors="replace"), np.uint8))
        return cls(piece._replace(text=""), spool)

    def load(self) -> FilePiece:
        return self.piece._replace(text=str(self.spool.read().data, "utf-8"))


class Item(NamedTuple):
    """A file for the worker to read, or some of it, or the reason why the rest is unusable."""

    number: int  # of the file, among the sources
    file: SourceFile
    content: StoredPiece | list[Document] | str | None = None


@dataclass(frozen=True)
class Task:
    items: list[Item]
    options: IndexOptions
    scratch: Path
    memory: int
    cache: Cache
    analyses: "Analyses | None"


@dataclass
class Batch:
    skips: Skips
    listing: Listing = field(default_factory=Listing)
    # How many documents each entry became, and how many more the entry before this batch did.
    documents: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    continued: int = 0
    shards: list[Shard] = field(default_factory=list)
    fault: str | None = None  # why a piece cannot be read, and so its whole file is to be skipped


def index_batch(task: Task) -> Batch:
    batch = Batch(Skips(task.options))
    builder = ShardBuilder(task.options, task.scratch, batch.skips, task.analyses)
    counts = [0]
    try:
        for documents in _groups(_listed(task, batch)):
            made = builder.add(documents).tolist()
            if documents[0].continues:
                counts[-1] += made.pop(0)
            counts += made
            if builder.footprint > task.memory:
                batch.shards += builder.finish()
    except Unusable as error:
        return Batch(Skips(task.options), fault=error.reason or str(error))
    batch.shards += builder.finish()
    batch.continued, batch.documents = counts[0], np.array(counts[1:], np.int64)
    return batch


def _listed(task: Task, batch: Batch) -> Iterator[list[Document]]:
    for number, file, content in task.items:
        if content is None:
            documents = read_documents(file, task.options, batch.skips, task.cache)
        elif isinstance(content, StoredPiece):
            documents = read_piece(content.load(), file, task.options, batch.skips)
        elif isinstance(content, str):
            raise Unusable(content)
        else:
            documents = content
        documents = list(mended_documents(documents, task.options))
        batch.listing.add(number, file.folder, [each for each in documents if not each.continues])
        yield documents


def _groups(runs: Iterable[list[Document]]) -> Iterator[list[Document]]:
    """The documents, a few at a time. One that continues another is the first of its group."""
    group: list[Document] = []
    size = 0
    for documents in runs:
        for document in documents:
            if group and (size >= _GROUP_BYTES or document.continues):
                yield group
                group, size = [], 0
            group.append(document)
            size += len(document.text) + 1
            if document.annotation:
                size += _MARKED_TOKEN_BYTES * len(document.annotation.spans)
    if group:
        yield group
