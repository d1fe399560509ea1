"""Laying arrays out in a zip file, aligned, so that several can be written at once.

zipfile writes one member at a time. These are stored and their sizes are known, so each is given
its place first; zipfile makes the headers and the directory.
"""

import io
import math
import struct
import threading
import zipfile
import zlib
from typing import BinaryIO

import numpy as np
from numpy.typing import DTypeLike

from termtool.base.arrays import Array
from termtool.store.checksums import PageSums

_ALIGNMENT = 64
_PADDING_FIELD = 0xD935  # the zip extra field that Android's zipalign uses for the same purpose
_LOCAL_HEADER = 30 + 20 + 4  # the fixed part, the zip64 field, and the padding field's own header


class ZipLayout:
    """The members of a file that is being written."""

    def __init__(self, file: BinaryIO) -> None:
        self._members: list[Member] = []
        self._file, self._lock, self._end = file, threading.Lock(), 0
        self._sums, self._sealed = PageSums(), 0

    @property
    def entries(self) -> list[zipfile.ZipInfo]:
        return [member.entry for member in self._members]

    def reserve(self, name: str, dtype: DTypeLike, *shape: int) -> "Member":
        """The next place in the file, for an array of this shape."""
        dtype, header = np.dtype(dtype), io.BytesIO()
        description = {"descr": dtype.str, "fortran_order": False, "shape": tuple(map(int, shape))}
        np.lib.format.write_array_header_1_0(header, description)
        entry = zipfile.ZipInfo(f"{name}.npy")
        entry.create_system = 3  # the default names the platform
        entry.external_attr = 0o600 << 16
        entry.header_offset, entry.CRC = self._end, zlib.crc32(header.getvalue())
        entry.file_size = header.tell() + math.prod(map(int, shape)) * dtype.itemsize
        entry.compress_size = entry.file_size
        start = self._end + _LOCAL_HEADER + len(entry.filename)
        padding = -start % _ALIGNMENT
        entry.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
        self.write_at(start + padding, header.getbuffer())
        self._end = start + padding + entry.file_size
        self._members.append(Member(self, entry, dtype, start + padding + header.tell(), self._end))
        return self._members[-1]

    def write_at(self, offset: int, data: memoryview) -> None:
        self._sums.add(offset, data)
        with self._lock:
            self._file.seek(offset)
            self._file.write(data)

    def checksums(self) -> Array:
        """One for each page of the members so far, which must be full."""
        self._write_headers()
        return self._sums.table(self._end)

    def _write_headers(self) -> None:
        for member in self._members[self._sealed :]:
            assert member.is_full, member.entry.filename
            header = member.entry.FileHeader(zip64=True)
            self.write_at(member.entry.header_offset, memoryview(header))
        self._sealed = len(self._members)

    def finish(self) -> None:
        self._write_headers()
        self._file.seek(self._end)
        with zipfile.ZipFile(self._file, "w") as archive:
            archive.filelist += self.entries


class Member:
    """One array's place. One thread fills it, from start to end."""

    def __init__(
        self, layout: ZipLayout, entry: zipfile.ZipInfo, dtype: np.dtype, start: int, end: int
    ) -> None:
        self._layout, self.entry, self._dtype = layout, entry, dtype
        self._next, self._end = start, end

    @property
    def is_full(self) -> bool:
        return self._next == self._end

    def append(self, values: Array) -> None:
        data = np.ascontiguousarray(values, self._dtype).reshape(-1).view(np.uint8).data
        self.entry.CRC = zlib.crc32(data, self.entry.CRC)
        self._layout.write_at(self._next, data)
        self._next += len(data)
