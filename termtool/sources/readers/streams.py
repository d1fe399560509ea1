"""The documents of a file of any kind and size, one by one, reading no further than is asked.

The readers of annotated files have two more functions than others, and so no limit of size:

    def cut(blocks, name, options, skips) -> Iterator[FilePiece]
    def read_piece(piece, name, options, skips) -> list[Document]
"""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from termtool.sources import skips as reasons
from termtool.sources.files import ANNOTATED_KINDS, ARCHIVE_ERRORS, SourceFile, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.formats import FORMATS, read_documents
from termtool.sources.readers.pieces import Blocks, FilePiece
from termtool.sources.readers.records import RecordReader
from termtool.sources.readers.splitting import split_at_matches
from termtool.sources.skips import Skips, Unusable


def stream_documents(
    source: SourceFile, options: SourceOptions, skips: Skips
) -> Iterator[Document]:
    """What `index` reads, with its errors. A file that is skipped may have given some already."""
    if source.holds_records:
        yield from RecordReader(options).records(source, skips)
    elif source.kind not in ANNOTATED_KINDS:
        yield from read_documents(source, options, skips)
    else:
        try:
            for piece in cut(source, options, skips):
                yield from read_piece(piece, source, options, skips)
        except Unusable as error:
            skips.skip(source.name, error.reason or str(error))


def cut(source: SourceFile, options: SourceOptions, skips: Skips) -> Iterator[FilePiece]:
    """The pieces of an annotated file. It raises Unusable for a file that is to be skipped."""
    blocks = Blocks(partial(opened, source), source.name, options, skips)
    try:
        yield from _reader(source).cut(blocks, source.name, options, skips)
    except (*ARCHIVE_ERRORS, KeyError) as error:  # KeyError: its archive has been replaced
        raise Unusable(reasons.unreadable(error)) from None


def read_piece(
    piece: FilePiece, source: SourceFile, options: SourceOptions, skips: Skips
) -> list[Document]:
    if source.holds_records:
        return RecordReader(options).read_piece(piece, source.name)
    documents: list[Document] = _reader(source).read_piece(piece, source.name, options, skips)
    if options.split_pattern:
        return [part for each in documents for part in split_at_matches(each, options, skips)]
    return documents


def _reader(source: SourceFile) -> Any:
    return import_module(f"{__package__}.{FORMATS[source.kind].reader}")
