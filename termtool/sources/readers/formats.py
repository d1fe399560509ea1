"""From a source file to its documents, by the reader of its format."""

from termtool.sources import skips as reasons
from termtool.sources.decoding import decode, read_whole
from termtool.sources.files import READ_ERRORS, SourceFile, opened
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.readers.markup import decode_markup
from termtool.sources.skips import Skips, Unusable

REPORT_MARK = b'<meta name="generator" content="termtool">'


def read_documents(source: SourceFile, options: SourceOptions, skips: Skips) -> list[Document]:
    try:
        with opened(source) as file:
            data = read_whole(file, source.name)
    except READ_ERRORS as error:
        if isinstance(error, FileNotFoundError):  # a Dask worker that cannot see the sources
            raise
        skips.skip(source.name, reasons.unreadable(error))
        return []
    if source.kind == "html" and REPORT_MARK in data[:1024] and not source.named:
        return []
    try:
        decoded = (
            decode(data, options.encoding)
            if source.kind == "text"
            else decode_markup(data, source.kind, options.encoding)
        )
    except Unusable as error:
        skips.skip(source.name, error.reason)
        return []
    # Bytes are searched far faster. Only a stated encoding can spell NUL with no zero byte.
    may_hold_nul = b"\0" in data or options.encoding or source.kind != "text"
    if data.startswith(b"%PDF-") or (may_hold_nul and "\0" in decoded.text):
        skips.skip(source.name, reasons.PDF if data.startswith(b"%PDF-") else reasons.BINARY)
        return []
    if decoded.doubt:
        skips.doubt(source.name, decoded.doubt)
    return [Document(source.name, decoded.text)]
