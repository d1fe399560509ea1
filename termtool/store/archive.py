"""Reading termtool's .npz files: mapped, checked, and linked to the file they were made from."""

import errno
import hashlib
import io
import json
import math
import mmap
import os
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakSet

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, quoted
from termtool.base.messages import warn
from termtool.store.absent_keys import completed
from termtool.store.closing import Closable
from termtool.store.scratch import relative_path

if TYPE_CHECKING:
    from termtool.store.packed_array import BlockCache

PLAIN_FORMAT, COMPACT_FORMAT = 1, 2
# A packed array is stored as two members, with these endings to its name.
BLOCKS, TABLE = ".blocks", ".table"
Meta = dict[str, Any]

_ALWAYS_CHECKED_FILE = 32 << 20
_ALWAYS_CHECKED_MEMBER = 8 << 20
_UNPACKED_WHOLE = 4 << 20  # bytes; so small a member is quicker to use as a real array
_open_archives: "WeakSet[Archive]" = WeakSet()


def digest_of(meta: Mapping[str, Any], members: Iterable[zipfile.ZipInfo]) -> str:
    """What identifies a file: its record, and the name, size and CRC of every other member."""
    listed = [(m.filename, m.file_size, m.CRC) for m in members if m.filename != "meta.npy"]
    record = {key: value for key, value in meta.items() if key != "digest"}
    return hashlib.sha256(json.dumps([record, listed], sort_keys=True).encode()).hexdigest()[:32]


class Archive(Closable):
    """An open .npz file of one of these `kinds`. Its members are read-only mapped arrays.

    A member's CRC is checked when it is first used, except that look-ups skip the large members
    of large files. Set `thorough` before handing members to scipy, which checks no bounds.
    A compressed member is a PackedArray, whose blocks are each checked as they are unpacked.
    """

    def __init__(self, path: str | Path, *kinds: str) -> None:
        self.path = Path(path)
        self._arrays: dict[str, Array] = {}
        self._checked: set[str] = set()
        self._packed: Meta = {}  # a description of each compressed member
        self.thorough = True
        try:
            with open(path, "rb") as file:
                self._members = {m.filename: m for m in zipfile.ZipFile(file).infolist()}
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            if "meta.npy" not in self._members:
                raise self._damaged("it has no meta member")
            self.meta: Meta = json.loads(self["meta"].tobytes())
            self.kind: str = self.meta["kind"]
            self._check_meta(kinds)
        except FileNotFoundError:
            makers = [kind for kind in kinds if kind == self.path.stem] or kinds
            remedy = f"make it with `termtool {makers[0]}`" if makers else "check the path"
            raise DataError(f"{path} does not exist; {remedy}, or point --dir at it") from None
        except OSError as error:
            raise self._unreadable(error) from None
        except (zipfile.BadZipFile, NotImplementedError, ValueError, KeyError, TypeError):
            raise self._damaged("it does not open as one") from None
        self._packed = self.meta.get("packed", {})
        made_from = (self.meta["input"] or {}).get("kind")
        self.meta["options"] = completed(self.kind, self.meta["options"], made_from)
        self.thorough = len(self._map) <= _ALWAYS_CHECKED_FILE
        _open_archives.add(self)

    def release(self) -> None:
        """Give back the mapped pages that scattered reads have drawn in. Arrays stay valid."""
        if hasattr(mmap, "MADV_DONTNEED"):  # Windows trims a process's pages by itself
            self._map.madvise(mmap.MADV_DONTNEED)

    def close(self) -> None:
        _open_archives.discard(self)
        super().close()

    def _check_meta(self, kinds: tuple[str, ...]) -> None:
        if self.meta["format"] > COMPACT_FORMAT:
            raise DataError(
                f"{self.path} has format version {self.meta['format']}, newer than this "
                f"termtool reads ({COMPACT_FORMAT}); upgrade termtool, or rebuild the file"
            )
        if self.meta["digest"] != digest_of(self.meta, self._members.values()):
            raise self._damaged("its members do not match its digest")
        if kinds and self.kind not in kinds:
            raise DataError(
                f"{self.path} is of kind {self.kind}, and this needs {' or '.join(kinds)}; "
                f"give a file made by `termtool {kinds[0]}`"
            )

    def _unreadable(self, error: OSError) -> DataError:
        if error.errno in (None, errno.EINVAL):  # zipfile has followed a bad offset
            return self._damaged("it does not open as one")
        if error.errno == errno.ENOMEM:
            return DataError(
                f"out of memory: {self.path} needs {self.path.stat().st_size >> 20:,} MiB of "
                "address space, though little RAM; raise the limit that `ulimit -v` sets"
            )
        return DataError(f"cannot read {self.path}: {error.strerror}")

    def _damaged(self, cause: str) -> DataError:
        return DataError(f"{self.path} is damaged or not a termtool file: {cause}; rebuild it")

    @property
    def _stored_names(self) -> list[str]:
        return [name.removesuffix(".npy") for name in self._members]

    @property
    def names(self) -> list[str]:
        """The members, with a compressed one under its own name and not those of its two parts."""
        stored = self._stored_names
        return [name.removesuffix(BLOCKS) for name in stored if not name.endswith(TABLE)]

    @property
    def size(self) -> int:
        return len(self._map)

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._members or name in self._packed

    def __getitem__(self, name: str) -> Array:
        if name in self._packed:
            if name not in self._arrays:
                self._arrays[name] = self._unpacking(name)
            return self._arrays[name]
        if name not in self._checked and (
            self.thorough or self._members[f"{name}.npy"].file_size <= _ALWAYS_CHECKED_MEMBER
        ):
            self._check(name)
        if name not in self._arrays:
            self._arrays[name] = self._parse(name)
        return self._arrays[name]

    @cached_property
    def cache(self) -> "BlockCache":
        """The unpacked blocks. A look-up in a plain file never imports their module."""
        from termtool.store.packed_array import BlockCache

        return BlockCache()

    def _unpacking(self, name: str) -> Array:
        from termtool.store.packed_array import PackedArray, PackedBlocks

        about = self._packed[name]
        self._check(name + TABLE)
        blocks = PackedBlocks(
            self[name + BLOCKS],
            self[name + TABLE],
            np.dtype(about["dtype"]),
            about["length"],
            about["block"],
            damage=str(self._damaged(f"a block of member {name} fails its checksum")),
        )
        array = cast(Array, PackedArray(blocks, self.cache))
        return array[:] if blocks.length * array.dtype.itemsize <= _UNPACKED_WHOLE else array

    def _content(self, name: str) -> memoryview:
        member = self._members[f"{name}.npy"]
        if not 0 <= member.header_offset <= len(self._map) - 30:
            raise self._damaged(f"member {name} lies outside it")
        start = member.header_offset + 30
        start += sum(struct.unpack_from("<HH", self._map, member.header_offset + 26))
        return memoryview(self._map)[start : start + member.file_size]

    def _check(self, name: str) -> None:
        if zlib.crc32(self._content(name)) != self._members[f"{name}.npy"].CRC:
            raise self._damaged(f"member {name} fails its CRC check")
        self._checked.add(name)

    def _parse(self, name: str) -> Array:
        content = self._content(name)
        header = io.BytesIO(content[:1024])
        np.lib.format.read_magic(header)
        shape, _, dtype = np.lib.format.read_array_header_1_0(header)
        return np.frombuffer(content[header.tell() :], dtype, math.prod(shape)).reshape(shape)

    def verify(self) -> None:
        for name in self._stored_names:
            if name not in self._checked:
                self._check(name)

    @property
    def input_path(self) -> Path | None:
        link = self.meta["input"]
        if link is None:
            return None
        path = os.path.normpath(self.path.resolve().parent / link["path"])
        return Path(path if self.path.is_absolute() else relative_path(Path(path), Path()))

    def open_input(self) -> "Archive":
        """The file that this one was made from, unless that has changed since."""
        if self.input_path is None:
            raise DataError(f"{self.path} was made from a count table, so it has no source lines")
        parent = Archive(self.input_path, self.meta["input"]["kind"])
        if parent.meta["digest"] != self.meta["input"]["digest"]:
            raise DataError(self._stale())
        return parent

    def chain(self) -> Iterator["Archive"]:
        """This file, its input, and so on, as far as they are there and unchanged."""
        yield self
        try:
            parent = self.open_input()
        except DataError:
            return
        yield from parent.chain()

    def warn_if_stale(self) -> None:
        """Warn if any file up the chain has changed. One that has gone may just not be copied."""
        if self.input_path is None:
            return
        try:
            parent = Archive(self.input_path)
        except DataError:
            return
        if parent.meta["digest"] == self.meta["input"]["digest"]:
            parent.warn_if_stale()
        else:
            warn(self._stale())

    def _stale(self) -> str:
        return (
            f"{self.path} is stale: {self.input_path} has changed since; "
            f"mend it with `{quoted(*self._rebuild_command())}`"
        )

    def _rebuild_command(self) -> list[str]:
        command = self.meta["command"]
        return ["termtool", *command, "-i", str(self.input_path), "-o", str(self.path)]


def verify_open_archives() -> None:
    """Raise if a file in use is damaged: the likely cause when a look-up runs out of bounds."""
    for archive in list(_open_archives):
        archive.verify()
