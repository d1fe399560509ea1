"""The way from a source file of any kind to its documents.

A reader is a module that is imported when its first file is met. It has

    def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]

and raises Unusable for a file that is to be skipped. The readers of annotated files and of mail
have two other functions in its place, and so no limit of size:

    def cut(opener, name, options, skips) -> Iterator[FilePiece]
    def read_piece(piece, name, options, skips) -> list[Document]
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import Any

from termtool.base.errors import DataError
from termtool.base.messages import held_messages
from termtool.sources import skips as reasons
from termtool.sources.cache import NO_CACHE, Cache, code_digest, key_of, versions
from termtool.sources.decoding import read_whole
from termtool.sources.files import ARCHIVE_ERRORS, SourceFile, fingerprint, fingerprint_of, opened
from termtool.sources.formats import FORMATS, compression_of, extension_of
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.pieces import FilePiece
from termtool.sources.readers.plain import kind_of_text
from termtool.sources.readers.records import RecordReader
from termtool.sources.readers.splitting import split_at_matches
from termtool.sources.skips import Notice, Skips, Unusable
from termtool.tokens.cleaning import cleaned
from termtool.tokens.regexes import matches

REPORT_MARK = b'<meta name="generator" content="termtool">'
_LIBRARIES = ("pypdfium2", "regex", "turbohtml", "webencodings")
# No reader of a cached format sees these. Any other option is a part of the key, so a new one
# can make the cache miss, and can never make it wrong.
_OTHER_OPTIONS = frozenset(
    """glob root read_as metadata date_format name_fields strict skip_unreadable
    keep_case stem fold lemma tag compact""".split()
)
_MENDING_STEPS = {"garbled", "hyphens"}  # of --clean: they leave nothing out
_COMPARED = 200_000  # characters of a file, which are sought in five times as many of its twin
_MUCH_THE_SAME = 0.6  # of a file's runs of three words
_WORD = re.compile(r"[^\W\u2e80-\u9fff]+|\w")  # in Chinese and Japanese, each character


def stream_documents(
    source: SourceFile, options: SourceOptions, skips: Skips, cache: Cache = NO_CACHE
) -> Iterator[Document]:
    """What `index` reads, with its errors. A file that is skipped may have given some already."""
    if source.holds_records:
        yield from RecordReader(options).records(source, skips)
    elif not source.is_cut:
        yield from read_documents(source, options, skips, cache)
    else:
        try:
            for piece in cut(source, options, skips):
                yield from read_piece(piece, source, options, skips)
        except Unusable as error:
            skips.skip(source.name, error.reason)


def cut(source: SourceFile, options: SourceOptions, skips: Skips) -> Iterator[FilePiece]:
    """The pieces of a file that `is_cut`. It raises Unusable for one that is to be skipped."""
    try:
        yield from _reader(source.kind).cut(partial(opened, source), source.name, options, skips)
    except (*ARCHIVE_ERRORS, KeyError) as error:  # KeyError: its archive has been replaced
        raise Unusable(reasons.unreadable(error)) from None


def read_piece(
    piece: FilePiece, source: SourceFile, options: SourceOptions, skips: Skips
) -> list[Document]:
    if source.holds_records:
        return RecordReader(options).read_piece(piece, source.name, skips)
    documents = _reader(source.kind).read_piece(piece, source.name, options, skips)
    return split_at_matches(documents, options, skips)


def read_documents(
    source: SourceFile, options: SourceOptions, skips: Skips, cache: Cache = NO_CACHE
) -> list[Document]:
    """The documents of a file that holds no records; none, if it is skipped."""
    is_packed = compression_of(source.path)
    if source.stands_alone and is_packed:
        skips.fingerprints[source.path] = fingerprint(source.path)
    try:
        with opened(source) as file:
            data = read_whole(file, source.name)
    except FileNotFoundError:
        skips.skip(source.name, reasons.VANISHED, source.copy or source.path)
        return []
    except (*ARCHIVE_ERRORS, KeyError) as error:
        skips.skip(source.name, reasons.unreadable(error))
        return []
    if source.stands_alone and not is_packed:
        skips.fingerprints[source.path] = fingerprint_of([data])
    if source.kind == "html" and REPORT_MARK in data[:1024] and not source.named:
        return []
    if source.kind == "text":
        source = source._replace(kind=kind_of_text(data, options, skips))
    if FORMATS[source.kind].cached and cache.own:
        return _read_through(cache, data, source, options, skips)
    return _read(data, source, options, skips)


@lru_cache
def _reader(kind: str) -> Any:
    return import_module(f"{__package__}.{FORMATS[kind].reader}")


def _read(data: bytes, source: SourceFile, options: SourceOptions, skips: Skips) -> list[Document]:
    reader, own = _reader(source.kind), Skips(options) if source.twin else skips
    documents, reason = [], ""
    try:
        if source.is_cut:  # a small one is read as a large one is, but all by one worker
            for piece in reader.cut(partial(io.BytesIO, data), source.name, options, own):
                documents += reader.read_piece(piece, source.name, options, own)
        else:
            documents = reader.read(data, source.name, options, own)
    except Unusable as error:
        reason = error.reason
    if source.twin:
        if is_copy([] if reason else documents, source.twin, options):
            reason = reasons.CONVERTED
        elif not reason:
            skips.add(own)
    if reason:
        skips.skip(source.name, reason)
        return []
    return split_at_matches(documents, options, skips)


def _read_through(
    cache: Cache, data: bytes, source: SourceFile, options: SourceOptions, skips: Skips
) -> list[Document]:
    """What `_read` gives and notices. A file that is renamed or moved is not read again."""
    settings = {k: v for k, v in options.record().items() if k not in _OTHER_OPTIONS}
    if options.piece_unit != "file":  # the index makes those cuts itself
        settings["split"] = "file"
    name = source.name
    kind = source.kind, extension_of(name)  # a reader may look at the extension
    makers = code_digest("base", "sources", "tokens"), versions(*_LIBRARIES)
    twin = _start_of_twin(source.twin, options) if source.twin else None
    key = key_of("read", data, kind, settings, makers, twin)
    noticed = Skips(options)
    if (entry := cache.get(key)) is None:
        documents = _read(data, source, options, noticed)
        if not any(_loses_text(document, options) for document in documents):
            nameless = [each._replace(name=each.name.removeprefix(name)) for each in documents]
            notices = [list(each._replace(name="")) for each in noticed.notices]
            cache.put(key, {"documents": nameless, "notices": notices, "taken": noticed.taken})
    else:
        documents = [each._replace(name=name + each.name) for each in entry["documents"]]
        noticed.notices = [Notice(*each)._replace(name=name) for each in entry["notices"]]
        noticed.taken.update(entry["taken"])
    skips.add(noticed)
    return documents


def _loses_text(document: Document, options: SourceOptions) -> bool:
    """Whether --exclude or --clean takes any of it. The cache must not keep what they take."""
    mending = _MENDING_STEPS.intersection(options.clean)
    return any(
        cleaned(text, set(options.clean) - mending) != text
        or any(match[0] for rule in options.exclude for match in matches(rule, text, document.name))
        for text in {document.text, cleaned(document.text, mending)}
    )


def is_copy(documents: Iterable[Document], twin: SourceFile, options: SourceOptions) -> bool:
    """Whether the twin has much of this text. It may be all that can be read of a scan."""
    own, other = _triples(_start(documents, _COMPARED)), _triples(_start_of_twin(twin, options))
    return bool(other) and len(own & other) >= _MUCH_THE_SAME * len(own)


def _start_of_twin(twin: SourceFile, options: SourceOptions) -> str:
    return _start(
        stream_documents(twin._replace(twin=None), options, Skips(options)), 5 * _COMPARED
    )


def _start(documents: Iterable[Document], size: int) -> str:
    """So many characters, or those before a fault, which is told when the file's turn comes."""
    texts = []
    with suppress(DataError), held_messages():
        for document in documents:
            texts.append(document.text[:size])
            if (size := size - len(document.text) - 1) <= 0:
                break
    return "\n".join(texts)


def _triples(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower())
    return {tuple(words[n : n + 3]) for n in range(max(len(words) - 2, bool(words)))}
