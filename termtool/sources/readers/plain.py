"""Plain text, and the decoding that every reader of a text format starts with."""

import re

from termtool.sources import skips as reasons
from termtool.sources.decoding import decode
from termtool.sources.fields import field_name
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


def apparent_extension(head: bytes, text_field: str) -> str:
    """What a file with no extension to go by holds, as its start shows: a PDF, records or text."""
    if head.startswith(b"%PDF-"):
        return "pdf"
    text = decode(head).text.lstrip()
    line = text.partition("\n")[0]
    if re.match(r'\{\s*"[^"]*"\s*:', line) and (line == text or line.rstrip().endswith("}")):
        return "jsonl"
    if re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', text):  # an array, or an object on several lines
        return "json"
    columns = [field_name(cell.strip(' "')) for cell in re.split("[\t;,]", line)]
    return "csv" if len(columns) > 1 and field_name(text_field) in columns else "txt"
