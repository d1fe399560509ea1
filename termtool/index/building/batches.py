"""A worker's task: it reads a batch of files and records, and turns them into shards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.index.building.shards import Shard, ShardBuilder
from termtool.index.options import IndexOptions
from termtool.sources.cache import Cache
from termtool.sources.files import SourceFile, fingerprint
from termtool.sources.readers.document import Document
from termtool.sources.readers.formats import read_documents
from termtool.sources.skips import Skips

if TYPE_CHECKING:
    from termtool.index.tagging.analyses import Analyses

_GROUP_BYTES = 1 << 20  # short documents are scanned together


@dataclass(frozen=True)
class Task:
    items: list[SourceFile | Document]
    options: IndexOptions
    scratch: Path
    memory: int
    cache: Cache
    analyses: "Analyses | None"


class Part(NamedTuple):
    """One of the documents that a reader has found in a file, such as a speech in a play."""

    name: str
    fields: Mapping[str, str]
    documents: int  # how many --split has made of it


@dataclass(frozen=True)
class Batch:
    documents: Array  # how many each item gave: none if it was skipped, several if it was split
    skips: Skips
    shards: list[Shard] = field(default_factory=list)
    fingerprints: dict[str, int] = field(default_factory=dict)  # by path
    parts: dict[str, list[Part]] = field(default_factory=dict)  # by the id of a file that has any


def index_batch(task: Task) -> Batch:
    batch, builder = Batch(np.zeros(len(task.items), np.int64), Skips(task.options)), None
    for numbers, documents in _groups(task, batch):
        builder = builder or ShardBuilder(task.options, task.scratch, batch.skips, task.analyses)
        made = builder.add(documents)
        np.add.at(batch.documents, numbers, made)
        for number, document, count in zip(numbers, documents, made.tolist(), strict=True):
            if document.name != (file := task.items[number].name) or document.fields:
                batch.parts.setdefault(file, []).append(
                    Part(document.name, document.fields or {}, count)
                )
        if builder.scanner.footprint > task.memory:
            batch.shards.append(builder.finish())
            builder = None
    if builder:
        batch.shards.append(builder.finish())
    return batch


def _groups(task: Task, batch: Batch) -> Iterator[tuple[list[int], list[Document]]]:
    """The documents, a few at a time, with the number of the item that each comes from."""
    numbers, documents, size = [], [], 0
    for number, item in enumerate(task.items):
        for document in [item] if isinstance(item, Document) else _read(item, task, batch):
            numbers.append(number)
            documents.append(document)
            size += len(document.text)
            if size >= _GROUP_BYTES:
                yield numbers, documents
                numbers, documents, size = [], [], 0
    if documents:
        yield numbers, documents


def _read(file: SourceFile, task: Task, batch: Batch) -> list[Document]:
    if file.stands_alone:
        batch.fingerprints[file.path] = fingerprint(file.path)
    documents = read_documents(file, task.options, batch.skips, task.cache)
    if len(documents) > 1 and documents[0].name == file.name:  # what comes before the first part
        documents[0] = documents[0]._replace(name=f"{file.name}#0")
    return documents
