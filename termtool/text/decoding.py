"""Bytes to text, with line ends as LF."""

import codecs
import io
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from termtool.errors import DataError, UsageError, warn
from termtool.limits import MAX_DOCUMENT_BYTES

_WHOLE_BYTES = 16 << 20  # a record file up to this size is decoded whole; a larger one streams

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `Decoded.doubt` says it


class Decoded(NamedTuple):
    text: str
    encoding: str
    doubt: str | None  # why the user should look at the result


def check_encoding(name: str) -> None:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {name}; try utf-8, utf-16 or windows-1251") from None


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> Decoded:
    """Unicode if it is, or else `encoding`, what the file has `declared`, or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if encoding and codecs.lookup(encoding).name.startswith(("utf", "iso2022")):
        text, used = data.decode(encoding, "replace").removeprefix("\ufeff"), encoding
        damaged = "\ufffd" in text
    else:
        tried = ["utf-8", encoding or declared or "windows-1252"]
        result = UnicodeDammit(data, user_encodings=tried)
        text, used = result.unicode_markup or "", result.original_encoding or "utf-8"
        damaged = result.contains_replacement_characters
    doubt = None
    if damaged:
        doubt = f"read as {used} with replacement characters"
    elif not used.startswith("utf") and used != (encoding or declared or "").lower():
        doubt = f"not Unicode, read as {used}"
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, used, doubt)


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


def read_lines(file: IO[bytes], name: str, encoding: str | None = None) -> Iterator[str]:
    """The lines of a table or record file of any size, each with its LF."""
    head = file.read(_WHOLE_BYTES + 1)
    if len(head) <= _WHOLE_BYTES:
        decoded = _checked(decode(head, encoding), name)
        yield from io.StringIO(decoded.text, newline="\n")
        return
    # The cut keeps whole characters in UTF-8, UTF-16 and UTF-32.
    end = next((n for n in range(_WHOLE_BYTES, 0, -4) if head[n - 1] < 0x80 > head[n - 2]), 4)
    used = _checked(decode(head[:end], encoding), name).encoding
    del head
    file.seek(0)
    text = io.TextIOWrapper(file, used)
    number = 0
    try:
        while line := text.readline(MAX_DOCUMENT_BYTES + 1):
            number += 1
            if len(line) > MAX_DOCUMENT_BYTES:
                raise too_large(f"{name}, line {number},")
            yield line.removeprefix("\ufeff")
    except UnicodeError:
        raise DataError(
            f"{name} stops being {used} some way after line {number}; save it as UTF-8"
        ) from None


def _checked(decoded: Decoded, name: str) -> Decoded:
    if "\0" in decoded.text:
        raise DataError(f"{name} is not a text file; export it as CSV or text, in UTF-8")
    if decoded.doubt:
        warn(f"{name}: {decoded.doubt}; if that is wrong, save it as UTF-8 or pass --encoding")
    return decoded


def file_lines(path: str | Path) -> Iterator[str]:
    """The lines of a file that the user has named."""
    try:
        with open(path, "rb") as file:
            yield from read_lines(file, str(path))
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror or error}") from None
