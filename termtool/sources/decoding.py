"""Bytes to text, with line ends as LF."""

import codecs
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from termtool.errors import DataError, warn
from termtool.limits import MAX_DOCUMENT_BYTES, MAX_UTF16_TABLE_BYTES
from termtool.sources.skips import BINARY, Unusable

_LINE = re.compile(r".*\n|.+")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `Decoded.doubt` says it


class Decoded(NamedTuple):
    text: str
    doubt: str | None  # why the user should look at the result


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> Decoded:
    """Unicode if it is, or else `encoding`, what the file has `declared`, or Windows-1252."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    stated = encoding or declared
    if encoding and codecs.lookup(encoding).name.startswith(("utf", "iso2022")):
        # Text in these encodings would pass for UTF-8, so the user's word is taken.
        data, marked = EncodingDetector.strip_byte_order_mark(data)
        text = data.decode(used := marked or encoding.lower(), "replace")
        damaged = "\ufffd" in text
    else:
        result = UnicodeDammit(data, user_encodings=["utf-8", stated or "windows-1252"])
        text, used = result.unicode_markup or "", result.original_encoding or "utf-8"
        damaged = result.contains_replacement_characters
    doubt = None
    if text and damaged:
        doubt = f"read as {used} with replacement characters"
    elif not used.startswith("utf") and used != (stated or "").lower():
        doubt = f"not Unicode, read as {used}"
    return Decoded(with_lf(text), doubt)


def too_large(name: str) -> DataError:
    return DataError(
        f"{name} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB for one document; "
        "cut it into smaller files, as `split -C 100M` does"
    )


def read_whole(file: IO[bytes], name: str) -> bytes:
    pieces, size = [], 0
    while piece := file.read(1 << 20):
        pieces.append(piece)
        size += len(piece)
        if size > MAX_DOCUMENT_BYTES:
            raise too_large(name)
    return b"".join(pieces)


def _warn(name: str, doubt: str) -> None:
    warn(f"{name}: {doubt}; if that is wrong, save it as UTF-8")


def read_lines(
    file: IO[bytes],
    name: str,
    encoding: str | None = None,
    on_doubt: Callable[[str, str], None] = _warn,
) -> Iterator[str]:
    """The lines of a table or record file of any size, each with its LF."""
    doubts = set()
    while block := file.read(MAX_UTF16_TABLE_BYTES):
        # A block runs on to the byte of a line end, which in UTF-16 is half a character.
        rest = file.readline(MAX_DOCUMENT_BYTES + 1)
        if len(block) - block.rfind(b"\n") - 1 + len(rest) > MAX_DOCUMENT_BYTES:
            raise too_large(f"a line of {name}")
        if rest and b"\0" in block:
            raise DataError(
                f"{name} is binary, or is UTF-16 and over the limit of "
                f"{MAX_UTF16_TABLE_BYTES >> 20} MiB for such a table; save it as UTF-8"
            )
        text, doubt = decode(block + rest, encoding)
        del block, rest
        if "\0" in text:
            raise Unusable(f"{name} is not a text file; export it as CSV or text, in UTF-8", BINARY)
        if doubt and doubt not in doubts:
            doubts.add(doubt)
            on_doubt(name, doubt)
        yield from (line[0] for line in _LINE.finditer(text))


def file_lines(path: str | Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file that the user has named."""
    try:
        with open(path, "rb") as file:
            yield from read_lines(file, str(path), encoding)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror or error}") from None
