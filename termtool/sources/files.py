"""One source file, wherever it lies: on disk or in an archive, compressed or not."""

import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from importlib import import_module
from typing import IO, Any, NamedTuple

from termtool.base.errors import DataError
from termtool.base.limits import FREE_EXPANSION_BYTES, MAX_EXPANSION
from termtool.sources.formats import compression_of

# What opening and unpacking can raise. zipfile uses RuntimeError for a password.
READ_ERRORS: tuple[type[Exception], ...]
READ_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, UnicodeError)
with suppress(ImportError):  # Python can be built without it
    from lzma import LZMAError

    READ_ERRORS += (LZMAError,)
ARCHIVE_ERRORS = (*READ_ERRORS, ValueError, OverflowError, struct.error)  # a damaged directory
RECORD_KINDS = ("jsonl", "json", "table", "workbook", "parquet")
ANNOTATED_KINDS = ("conllu", "vertical")
_CUT_KINDS = (*ANNOTATED_KINDS, "mail")
STREAMED_KINDS = (*RECORD_KINDS, *_CUT_KINDS)  # these have no limit of size
_USUAL_EXPANSION = 4
_ZSTD_STEP = 1 << 10  # packed bytes, which can unpack to 32 MiB at most


class SourceFile(NamedTuple):
    name: str  # the document's id
    folder: str
    kind: str  # its key in formats.FORMATS
    path: str
    member: str | None  # its name inside the archive at `path`
    size: int
    named: bool  # the user named this very file, so it is never just passed over
    copy: str = ""  # where its bytes are, if they have been taken out of a .tar archive
    twin: "SourceFile | None" = None  # a file of the same name, which may be its conversion

    @property
    def is_cut(self) -> bool:
        """Whether its reader can cut it into pieces, for several workers."""
        return self.kind in _CUT_KINDS

    @property
    def unpacked_size(self) -> int:
        """A guess, if it is compressed."""
        return self.size * (_USUAL_EXPANSION if compression_of(self.member or self.path) else 1)

    @property
    def holds_records(self) -> bool:
        return self.kind in RECORD_KINDS

    @property
    def stands_alone(self) -> bool:
        """Whether it is one text in a file of its own, which its reader then fingerprints."""
        return self.member is None and not self.holds_records


def is_hidden_or_ours(name: str) -> bool:
    ours = name in ("termtool-out", "termtool.yaml") or name.endswith(".npz")
    # Word keeps ~$name.docx beside a file that is open.
    return ours or name.startswith((".", "~$")) or name == "__MACOSX"


def most_unpacked(packed: int) -> int:
    """The bytes to which a file of this size may unpack."""
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed)


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > most_unpacked(packed):
        raise DataError(
            f"{name} unpacks to over {MAX_EXPANSION} times its size, past the limit for "
            "archives; if you trust it, unpack it first"
        )


class _Unpacked(io.RawIOBase):
    """A compressed file does not declare its true size, so the limit is checked as it is read."""

    def __init__(self, packed: IO[bytes], compression: str, name: str) -> None:
        self._packed, self._name = packed, name
        self._pieces, self._rest, self._size = _pieces(packed, compression), memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._pieces, b""))
            self._size += len(self._rest)
            check_expansion(self._name, self._packed.tell(), self._size)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _pieces(packed: IO[bytes], compression: str) -> Iterator[bytes]:
    if compression == ".zst":
        yield from filter(None, _zstd_pieces(packed))
        return
    module = import_module({".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}[compression])
    with module.open(packed) as file:
        while piece := file.read1(1 << 20):
            yield piece


def _zstd_pieces(packed: IO[bytes]) -> Iterator[bytes]:
    """The library's own reader takes a file that has been cut short for a whole one."""
    import zstandard

    # Public dumps are packed with the widest window.
    unpacker, frame, data = zstandard.ZstdDecompressor(max_window_size=1 << 31), None, b""
    try:
        while data := data or packed.read(_ZSTD_STEP):
            frame = frame or unpacker.decompressobj()
            yield frame.decompress(data)
            data, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    except zstandard.ZstdError as error:
        raise OSError(str(error)) from None
    if frame:
        raise EOFError("the compressed file is cut short")


@lru_cache(maxsize=1)
def _open_zip(path: str, identity: tuple[int, ...]) -> zipfile.ZipFile:
    """Reading the directory for each member would be quadratic."""
    return zipfile.ZipFile(path)


@contextmanager
def opened(source: SourceFile) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        file: IO[bytes]
        if source.copy or source.member is None:
            file = stack.enter_context(open(source.copy or source.path, "rb"))
        else:
            status = os.stat(source.path)
            identity = status.st_ino, status.st_size, status.st_mtime_ns
            file = stack.enter_context(_open_zip(source.path, identity).open(source.member))
        if compression := compression_of(source.member or source.path):
            file = stack.enter_context(io.BufferedReader(_Unpacked(file, compression, source.name)))
        yield file


def fingerprint(path: str | os.PathLike[str]) -> int:
    """A file's size and CRC in one number; 0 if it is empty or cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:
            return fingerprint_of(iter(partial(file.read, 1 << 17), b""))
    except OSError:
        return 0


def fingerprint_of(pieces: Iterable[bytes]) -> int:
    crc = size = 0
    for piece in pieces:
        crc, size = zlib.crc32(piece, crc), size + len(piece)
    return size % 2**32 << 32 | crc
