"""The paragraphs of the sources, in *pieces*, which are the units of the cache.

A piece is a page or so of one file. So a killed run loses seconds, and an edit to a long book or
a table costs little.
"""

import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from termtool.base.arrays import blocks, starts_of
from termtool.indexing.garbled import mended_documents
from termtool.indexing.masking import Masker
from termtool.indexing.options import IndexOptions
from termtool.indexing.tagging.paragraphs import stretches_of
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.sources.cache import Cache
from termtool.sources.files import SourceFile
from termtool.sources.formats import FORMATS
from termtool.sources.readers.streams import stream_documents
from termtool.sources.skips import Skips

_PIECE = 24_000  # characters on average; none has much more than twice as many
_READ_BYTES = 4 << 20  # of files, for a worker at a time
_READER_BYTES = 128 << 20  # that such a worker needs


class Piece(NamedTuple):
    paragraphs: list[str]
    retagged: str | None  # the name of its file, if that has tags of its own


def pieces_of(
    files: list[SourceFile], options: IndexOptions, cache: Cache, runtime: Runtime
) -> Iterator[Piece]:
    """Workers read the files whose reading is costly. The rest take less time than to send."""
    costly = [file for file in files if FORMATS[file.kind].cached]
    spans = blocks(starts_of(np.array([file.size for file in costly])), _READ_BYTES)
    if batches := [costly[first:end] for first, end in spans]:
        read = partial(_listed, options=options, cache=cache)
        jobs = affordable_jobs(runtime, _READER_BYTES)
        with closing(ordered_map(read, batches, jobs, "processes", runtime.scheduler)) as results:
            yield from chain.from_iterable(results)
    for file in files:
        if not FORMATS[file.kind].cached:
            yield from _of_file(file, options, cache)


def _listed(files: list[SourceFile], options: IndexOptions, cache: Cache) -> list[Piece]:
    return [piece for file in files for piece in _of_file(file, options, cache)]


def _of_file(file: SourceFile, options: IndexOptions, cache: Cache) -> Iterator[Piece]:
    """A paragraph's own hash says whether it ends a piece, so an edit moves no distant cut."""
    skips = Skips(options)
    masker, paragraphs, size, retagged = Masker(options, skips), [], 0, None
    for document in mended_documents(stream_documents(file, options, skips, cache), options):
        retagged = file.name if document.annotation else retagged
        stretches = stretches_of(document, masker, options.split == "line")
        for paragraph in chain.from_iterable(own for _, _, own in stretches):
            paragraphs.append(text := paragraph.text)
            size += len(text)
            if zlib.crc32(text.encode()) % _PIECE < len(text) or size >= 2 * _PIECE:
                yield Piece(paragraphs, retagged)
                paragraphs, size = [], 0
    if paragraphs:
        yield Piece(paragraphs, retagged)
