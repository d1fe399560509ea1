"""The one table from extension to reader, and the way from a source file to its documents."""

import posixpath
import re
from functools import partial
from importlib import import_module
from typing import NamedTuple

from termtool.sources import skips as reasons
from termtool.sources.cache import NO_CACHE, Cache
from termtool.sources.decoding import read_whole
from termtool.sources.files import ARCHIVE_ERRORS, SourceFile, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.cached import read_through
from termtool.sources.readers.document import Document
from termtool.sources.readers.plain import apparent_extension
from termtool.sources.readers.splitting import split_at_matches
from termtool.sources.skips import Skips, Unusable


class Format(NamedTuple):
    """A reader is a module of this package, which is imported when its first file is met. It has

        def read(data: bytes, name: str, options: SourceOptions, skips: Skips)

    which gives documents, and raises Unusable for a file that is to be skipped.
    streams.py says how records and annotated files are read piece by piece.
    """

    reader: str
    extensions: str
    copies: str = ""  # a file of the same name with one of these extensions is read in its place
    cached: bool = False  # reading it is costly, so the result is kept
    library: str = ""  # of an extra, without which it is skipped


_RECORD_COPIES = ".jsonl .ndjson .csv .tsv .txt"
FORMATS = {
    "text": Format("plain", ".txt .text .md .markdown"),
    "html": Format("markup.html", ".html .htm .xhtml"),
    "xml": Format("markup.xml", ".xml .tei .alto .nxml", cached=True),
    "pdf": Format("publications.pdf", ".pdf", copies=".txt", cached=True, library="pypdfium2"),
    "docx": Format("publications.docx", ".docx", copies=".txt", cached=True),
    "odt": Format("publications.odt", ".odt", copies=".txt", cached=True),
    "epub": Format("publications.epub", ".epub", copies=".txt", cached=True),
    "subtitles": Format("subtitles", ".srt .vtt", copies=".txt"),
    "conllu": Format("annotated.conllu", ".conllu .conllup .conll", copies=".txt"),
    "vertical": Format("annotated.vertical", ".vrt .vert", copies=".txt"),
    "tagged": Format("annotated.tagged", ""),  # plain text, with --tagged
    "jsonl": Format("records", ".jsonl .ndjson"),
    "json": Format("records", ".json", copies=_RECORD_COPIES),
    "table": Format("records", ".csv .tsv"),
    "workbook": Format(
        "records", ".xlsx .xls .ods", copies=_RECORD_COPIES, library="python-calamine"
    ),
}
KINDS = {extension: kind for kind, row in FORMATS.items() for extension in row.extensions.split()}
# Why files of these types are skipped, even if the user names them.
NEVER_TEXT = {
    ".parquet": reasons.PARQUET,
    **dict.fromkeys(".doc .rtf .pages .wpd .ppt .pptx .odp".split(), reasons.OFFICE),
    **dict.fromkeys(".zip .tar .tgz .bz2 .xz .7z .rar .zst".split(), reasons.ARCHIVE),
}
# These are not sought in a folder, but when they are chosen it is right to read them as text.
_PROSE = ".rst .adoc .asciidoc .org .log .asc".split()
REPORT_MARK = b'<meta name="generator" content="termtool">'


def extension_of(name: str) -> str:
    """'A.TXT.gz' gives '.txt'."""
    return posixpath.splitext(name.lower().removesuffix(".gz"))[1]


def is_known(name: str) -> bool:
    """Whether a file's extension says how to read it, or that it cannot be read."""
    return (extension := extension_of(name)) in KINDS or extension in NEVER_TEXT


def kind_of(name: str, options: SourceOptions, any_type: bool) -> str | None:
    """The key in FORMATS for a file. With `any_type`, an unknown extension means plain text."""
    extension = extension_of(name)
    if options.read_as and not is_known(name):
        extension = f".{options.read_as}"
    any_type |= options.tagged  # the Brown corpus's files have no extension
    kind = KINDS.get(extension, "text" if any_type and extension not in NEVER_TEXT else None)
    return "tagged" if options.tagged and kind == "text" else kind


def read_documents(
    source: SourceFile, options: SourceOptions, skips: Skips, cache: Cache = NO_CACHE
) -> list[Document]:
    """The documents of a file that holds no records; none, if it is skipped."""
    try:
        with opened(source) as file:
            data = read_whole(file, source.name)
    except FileNotFoundError:
        skips.vanished.append(source.path)
        skips.skip(source.name, reasons.VANISHED)
        return []
    except (*ARCHIVE_ERRORS, KeyError) as error:  # KeyError: its archive has been replaced
        skips.skip(source.name, reasons.unreadable(error))
        return []
    if source.kind == "html" and REPORT_MARK in data[:1024] and not source.named:
        return []
    row = FORMATS[source.kind]
    if row.cached and cache.own:
        documents = read_through(cache, partial(_read, row), data, source, options, skips)
    else:
        documents = _read(row, data, source.name, options, skips)
    if documents and source.kind == "text" and not (is_known(source.name) or options.read_as):
        _caution_of_format(data, source.name, options, skips)
    if options.split_pattern:
        return [part for each in documents for part in split_at_matches(each, options, skips)]
    return documents


def _caution_of_format(data: bytes, name: str, options: SourceOptions, skips: Skips) -> None:
    """A file with no extension to speak of, such as README or letter.1, is taken for text."""
    head = data[: 1 << 16]
    apparent = apparent_extension(head, options.text_field)
    if markup := re.match(rb"(?i)\W{0,8}<(?:\?xml|TEI|(!doctype html|html))\b", head):
        apparent = "html" if markup[1] else "xml"
    if apparent != "txt":
        skips.caution(name, reasons.MISTAKEN_FORMAT.format(apparent))
    elif re.fullmatch(r"\.[a-z]\w*", extension := extension_of(name)) and extension not in _PROSE:
        skips.caution(name, reasons.UNKNOWN_FORMAT)


def _read(
    row: Format, data: bytes, name: str, options: SourceOptions, skips: Skips
) -> list[Document]:
    reader = import_module(f"{__package__}.{row.reader}")
    try:
        return list(reader.read(data, name, options, skips))
    except Unusable as error:
        skips.skip(name, error.reason or str(error))
        return []
