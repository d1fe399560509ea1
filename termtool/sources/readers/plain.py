"""Plain text, and the decoding that every reader of a text format starts with."""

from termtool.sources import skips as reasons
from termtool.sources.decoding import decode
from termtool.sources.options import SourceOptions
from termtool.sources.readers.document import Document
from termtool.sources.skips import Skips, Unusable


def read(data: bytes, name: str, options: SourceOptions, skips: Skips) -> list[Document]:
    return [Document(name, text_of(data, name, options, skips))]


def text_of(
    data: bytes, name: str, options: SourceOptions, skips: Skips, declared: str | None = None
) -> str:
    """The characters of a file, whose markup may have `declared` an encoding."""
    if data.startswith(b"%PDF-"):
        raise Unusable(reasons.PDF)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        raise Unusable(reasons.PARQUET)
    text, doubt = decode(data, options.encoding, declared)
    # Bytes are searched far faster. Only a stated encoding can spell NUL with no zero byte.
    if (b"\0" in data or options.encoding or declared) and "\0" in text:
        raise Unusable(reasons.BINARY)
    if doubt:
        skips.doubt(name, doubt)
    return text
