"""Tagging a corpus, before it is scanned.

The sources are read, and each file's paragraphs are grouped into *pieces*. A piece is the unit of
the cache, so a killed run loses seconds, and an edit to a long book costs a page or two. What the
cache lacks is dealt out to the workers. The scan then finds each paragraph's analysis by its text.
"""

import json
import warnings
import zlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from termtool.base.arrays import blocks, starts_of
from termtool.base.notes import notes_to
from termtool.base.progress import track
from termtool.index.building.masking import Masker
from termtool.index.options import IndexOptions
from termtool.index.tagging.analyses import Analyses, AnalysisCollector
from termtool.index.tagging.mending import mended_lemmas
from termtool.index.tagging.paragraphs import paragraphs_of
from termtool.index.tagging.parsing import Analysis, analyse, unload
from termtool.index.tagging.pipelines import Pipeline
from termtool.parallel.runtime import Runtime, affordable_jobs, ordered_map
from termtool.sources.cache import Cache, key_of
from termtool.sources.files import SourceFile
from termtool.sources.readers.document import Document
from termtool.sources.readers.formats import FORMATS, read_documents
from termtool.sources.readers.records import RecordReader
from termtool.sources.skips import Skips

_FORMAT = 1  # raise it when the same paragraphs would give another Analysis
_PIECE = 24_000  # characters in a piece on average; none has much more than twice as many
_TASK = 32_000  # characters for a worker at a time, which take it about half a second
_WORKER_BYTES = 200 << 20  # an interpreter, spaCy and a batch; the pipeline's files come on top
_READ_BYTES = 4 << 20  # of files for a worker at a time

Piece = list[str]


def tag_sources(
    files: list[SourceFile],
    pipeline: Pipeline,
    options: IndexOptions,
    cache: Cache,
    scratch: Path,
    runtime: Runtime,
) -> Analyses:
    collector = AnalysisCollector(scratch)

    def key(piece: Piece) -> str:
        return key_of(
            "tag", "\n".join(piece).encode(), _FORMAT, pipeline.digest, pipeline.spacy_version
        )

    def missing() -> Iterator[Piece]:
        seen = set()
        for piece in track(_pieces(files, options, cache, runtime), "Reading texts to tag"):
            if (own := key(piece)) not in seen:
                seen.add(own)
                if kept := cache.get(own):
                    collector.add(piece, Analysis(*kept))
                else:
                    yield piece

    # The tasks wait in a file, since the time left is known only when all are counted.
    with open(scratch / "untagged", "w+", encoding="ascii") as waiting:
        count = 0
        with warnings.catch_warnings(), notes_to(None):  # the scan will say it all again
            warnings.simplefilter("ignore")
            for task in _tasks(missing()):
                waiting.write(json.dumps(task) + "\n")
                count += 1
        waiting.seek(0)
        done = _analysed(map(json.loads, waiting), pipeline, runtime)
        with closing(done):
            for pieces, analyses in track(done, f"Tagging with {pipeline.name}", count):
                for piece, analysis in zip(pieces, analyses, strict=True):
                    cache.put(key(piece), list(analysis))
                    collector.add(piece, analysis)
    unload()
    mends = mended_lemmas(collector.readings(), pipeline.language, runtime.scheduler)
    return collector.finish(mends, options.split == "line")


def _analysed(
    tasks: Iterable[list[Piece]], pipeline: Pipeline, runtime: Runtime
) -> Generator[tuple[list[Piece], list[Analysis]], None, None]:
    jobs = affordable_jobs(runtime, _WORKER_BYTES + 3 * pipeline.size)
    sent: deque[list[Piece]] = deque()

    def sending() -> Iterator[tuple[Pipeline, list[Piece]]]:
        for pieces in tasks:
            sent.append(pieces)
            yield pipeline, pieces

    with closing(ordered_map(analyse, sending(), jobs, "processes", runtime.scheduler)) as results:
        for analyses in results:
            yield sent.popleft(), analyses


def _tasks(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    task, size = [], 0
    for piece in pieces:
        task.append(piece)
        size += sum(map(len, piece))
        if size >= _TASK:
            yield task
            task, size = [], 0
    if task:
        yield task


def _pieces(
    files: list[SourceFile], options: IndexOptions, cache: Cache, runtime: Runtime
) -> Iterator[Piece]:
    """Workers read the files whose reading is costly. The rest take less time than to send."""
    costly = [file for file in files if FORMATS[file.kind].cached]
    spans = blocks(starts_of(np.array([file.size for file in costly])), _READ_BYTES)
    read = partial(_listed_pieces, options=options, cache=cache)
    jobs = affordable_jobs(runtime, _WORKER_BYTES)
    if batches := [costly[first:end] for first, end in spans]:
        with closing(ordered_map(read, batches, jobs, "processes", runtime.scheduler)) as results:
            yield from chain.from_iterable(results)
    for file in files:
        if not FORMATS[file.kind].cached:
            yield from _pieces_of(file, options, cache)


def _listed_pieces(files: list[SourceFile], options: IndexOptions, cache: Cache) -> list[Piece]:
    return [piece for file in files for piece in _pieces_of(file, options, cache)]


def _pieces_of(file: SourceFile, options: IndexOptions, cache: Cache) -> Iterator[Piece]:
    """A paragraph's own hash says whether it ends a piece, so an edit moves no distant cut."""
    skips = Skips(options)
    masker, piece, size = Masker(options, skips), [], 0
    for document in _documents(file, options, skips, cache):
        plain = document._replace(annotation=None)
        masked = masker.masked(plain, plain.text.encode(errors="replace"))
        for paragraph in paragraphs_of(plain.text, masked, options.split == "line"):
            piece.append(text := paragraph.text)
            size += len(text)
            if zlib.crc32(text.encode()) % _PIECE < len(text) or size >= 2 * _PIECE:
                yield piece
                piece, size = [], 0
    if piece:
        yield piece


def _documents(
    file: SourceFile, options: IndexOptions, skips: Skips, cache: Cache
) -> Iterable[Document]:
    if not file.holds_records:
        return read_documents(file, options, skips, cache)
    reader = RecordReader(options)
    return (
        (each for each, _ in reader.records(file, skips)) if reader.is_usable(file, skips) else ()
    )
