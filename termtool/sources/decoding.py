"""Bytes to text, with line ends as LF. One file has one encoding, which turbohtml detects."""

import codecs
import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from termtool.base.errors import DataError
from termtool.base.limits import MAX_DOCUMENT_BYTES
from termtool.sources.options import codec_of
from termtool.sources.skips import Unusable

Opener = Callable[[], AbstractContextManager[IO[bytes]]]  # opens one file anew at each call

_PIECE = 1 << 20
AS_BROWSERS = "termtool.as-browsers"  # the name of a handler of errors


def _undefined_byte(error: UnicodeError) -> tuple[str, int]:
    """Where a Windows code page has a gap, browsers keep the byte, and Python would lose it."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start]
    return chr(byte) if error.encoding == "charmap" and byte < 0xA0 else "\ufffd", error.end


codecs.register_error(AS_BROWSERS, _undefined_byte)


def codec_for(data: bytes | Iterable[bytes], stated: str | None = None) -> str:
    """The codec of a file. The encoding that the user or the file has `stated` overrides a guess.

    Unicode is no guess, so a folder may mix it with files in the stated encoding.
    """
    from turbohtml.detect import EncodingDetector, detect

    if isinstance(data, bytes):
        found = detect(_without_tags(data))
    else:
        detector = EncodingDetector()
        for piece in data:
            detector.feed(_without_tags(piece))
        found = detector.close()
    name, codec = found.encoding or "windows-1252", (stated and codec_of(stated)) or ""
    if found.bom:  # these codecs drop the mark; the detector takes that of UTF-32 for UTF-16's
        return "utf-32" if codec == "utf-32" else "utf-8-sig" if "8" in name else "utf-16"
    if codec and not name.startswith("UTF"):
        return "utf-32-le" if codec == "utf-32" else codec
    return codec_of(name) or name


def _without_tags(data: bytes) -> bytes:
    """The detector would believe a <meta charset> near the start, even in a table's cell."""
    return data.replace(b"<", b" ", data.count(b"<", 0, 1024))


def decode(data: bytes, encoding: str | None = None) -> str:
    return with_lf(data.decode(codec_for(data, encoding), AS_BROWSERS))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def binary(name: str, line: int) -> Unusable:
    reason = (
        f"binary, since line {line} holds a NUL; remove that or, if it is UTF-16 with no mark or "
        "UTF-32, pass --encoding utf-16-le or utf-32"
    )
    return Unusable(f"{name} is {reason}", reason)


def too_large(name: str) -> DataError:
    return DataError(
        f"{name} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB for one document; "
        "cut it into smaller files, as `split -C 100M` does"
    )


def read_whole(file: IO[bytes], name: str) -> bytes:
    """A file on disk is read as one piece, which need not be copied."""
    pieces, size, expected = [], 0, 0
    if isinstance(file, io.BufferedReader | io.FileIO):
        with suppress(OSError):  # a stream in memory has no number
            expected = min(os.fstat(file.fileno()).st_size, MAX_DOCUMENT_BYTES + 1)
    while piece := file.read(max(expected, 1 << 16)):
        pieces.append(piece)
        size += len(piece)
        if size > MAX_DOCUMENT_BYTES:
            raise too_large(name)
    return b"".join(pieces)


@contextmanager
def open_text(
    opener: Opener, name: str, encoding: str | None = None, *, by_line: bool = True
) -> Iterator[IO[str]]:
    """A file of any size, as a stream of the text that `decode` would give.

    The file is first read through, since its last byte may show that it is not UTF-8. If the
    caller will read it `by_line`, a line past the limit is refused.
    """
    has_zero = False

    def checked(file: IO[bytes]) -> Iterator[bytes]:
        nonlocal has_zero
        unended = 0  # the bytes since the last piece that held a line end
        while piece := file.read(_PIECE):
            has_zero |= b"\0" in piece
            unended = 0 if b"\n" in piece or b"\r" in piece else unended + len(piece)
            if by_line and unended >= MAX_DOCUMENT_BYTES:
                raise too_large(f"a line of {name}")
            yield piece

    with opener() as file:
        codec = codec_for(checked(file), encoding)
    if has_zero:  # as UTF-16 always has, though it holds no NUL
        with opener() as file, io.TextIOWrapper(file, codec, AS_BROWSERS) as text:
            line = 1
            while piece := text.read(_PIECE):
                line += piece.partition("\0")[0].count("\n")
                if "\0" in piece:
                    raise binary(name, line)
    with opener() as file, io.TextIOWrapper(file, codec, AS_BROWSERS) as text:
        yield text


def stream_lines(opener: Opener, name: str, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file of any size, each with its LF."""
    with open_text(opener, name, encoding) as text:
        yield from text


def read_lines(file: IO[bytes], name: str) -> Iterator[str]:
    """The lines of a pipe."""
    return stream_lines(partial(io.BytesIO, read_whole(file, name)), name)


def file_opener(path: str | Path) -> Opener:
    """For a file that the user has named. A pipe can be read only once, so it is held."""
    try:
        with open(path, "rb") as file:
            if file.seekable() and not str(path).startswith("/dev/"):
                return lambda: open(path, "rb")
            return partial(io.BytesIO, read_whole(file, str(path)))
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror or error}") from None


def file_lines(path: str | Path, encoding: str | None = None) -> Iterator[str]:
    return stream_lines(file_opener(path), str(path), encoding)
