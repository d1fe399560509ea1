"""One source file, wherever it lies: on disk, in a .gz file or in a .zip archive."""

import gzip
import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import IO, Any, NamedTuple

from termtool.base.errors import DataError
from termtool.base.limits import FREE_EXPANSION_BYTES, MAX_EXPANSION

# What opening and unpacking can raise. zipfile uses RuntimeError for a password.
READ_ERRORS: tuple[type[Exception], ...]
READ_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, UnicodeError)
with suppress(ImportError):  # Python can be built without it
    from lzma import LZMAError

    READ_ERRORS += (LZMAError,)
ARCHIVE_ERRORS = (*READ_ERRORS, ValueError, OverflowError, struct.error)  # a damaged directory
RECORD_KINDS = ("jsonl", "json", "table", "workbook")
ANNOTATED_KINDS = ("conllu", "vertical")
STREAMED_KINDS = (*RECORD_KINDS, *ANNOTATED_KINDS)  # these have no limit of size


class SourceFile(NamedTuple):
    name: str  # the document's id
    folder: str
    kind: str  # its key in readers.formats.FORMATS
    path: str
    member: str | None  # its name inside the .zip archive at `path`
    size: int
    named: bool  # the user named this very file, so it is never just passed over

    @property
    def holds_records(self) -> bool:
        return self.kind in RECORD_KINDS

    @property
    def stands_alone(self) -> bool:
        """Whether it is one text in a file of its own."""
        return self.member is None and not self.holds_records


def most_unpacked(packed: int) -> int:
    """The bytes to which a file of this size may unpack."""
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed)


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > most_unpacked(packed):
        raise DataError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, past the limit for "
            "archives; if you trust it, unpack it first"
        )


class _LimitedGzip(io.RawIOBase):
    """A .gz file does not declare its true size, so the limit is checked as it is read."""

    def __init__(self, packed: IO[bytes], name: str) -> None:
        self._packed, self._name = packed, name
        self._unpacked = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unpacked.read(min(len(buffer), 1 << 20))
        check_expansion(self._name, self._packed.tell(), self._unpacked.tell())
        buffer[: len(data)] = data
        return len(data)


@lru_cache(maxsize=1)
def _open_zip(path: str, identity: tuple[int, ...]) -> zipfile.ZipFile:
    """Reading the directory for each member would be quadratic."""
    return zipfile.ZipFile(path)


@contextmanager
def opened(source: SourceFile) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        file: IO[bytes]
        if source.member is None:
            file = stack.enter_context(open(source.path, "rb"))
        else:
            status = os.stat(source.path)
            identity = status.st_ino, status.st_size, status.st_mtime_ns
            file = stack.enter_context(_open_zip(source.path, identity).open(source.member))
        if (source.member or source.path).lower().endswith(".gz"):
            file = stack.enter_context(io.BufferedReader(_LimitedGzip(file, source.name)))
        yield file


def fingerprint(path: str | os.PathLike[str]) -> int:
    """A file's size and CRC in one number; 0 if it is empty or cannot be read."""
    crc = size = 0
    try:
        with open(path, "rb", buffering=0) as file:
            while piece := file.read(1 << 17):
                crc, size = zlib.crc32(piece, crc), size + len(piece)
    except OSError:
        return 0
    return size % 2**32 << 32 | crc
