"""Reading termtool's .npz files: mapped, checked, and linked to the file they were made from."""

import errno
import hashlib
import io
import json
import math
import mmap
import os
import struct
import threading
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from termtool.base.arrays import Array
from termtool.base.errors import DataError, quoted
from termtool.store.absent_keys import completed, spelt_in_full
from termtool.store.checksums import CheckedArray, Pages, page_count
from termtool.store.closing import Closable

if TYPE_CHECKING:
    from termtool.store.packed_array import BlockCache

PLAIN_FORMAT, COMPACT_FORMAT = 1, 2
# A packed array is stored as two members, with these endings to its name.
BLOCKS, TABLE = ".blocks", ".table"
CHECKSUMS = "meta.checksums"  # the member that has one for each page before it
Meta = dict[str, Any]

_READ_WHOLE = 4 << 20  # bytes; so small a member is quicker to use as a real array
_LOCAL_HEADER = struct.Struct("<26xHH")  # it ends with the lengths of the name and the extra field


def digest_of(meta: Mapping[str, Any], members: Iterable[zipfile.ZipInfo]) -> str:
    """What identifies a file: its record, and the name, size and CRC of every other member."""
    listed = [(m.filename, m.file_size, m.CRC) for m in members if m.filename != "meta.npy"]
    record = {key: value for key, value in meta.items() if key != "digest"}
    return hashlib.sha256(json.dumps([record, listed], sort_keys=True).encode()).hexdigest()[:32]


class Archive(Closable):
    """An open .npz file of one of these `kinds`. Its members are read-only mapped arrays.

    No item comes from a damaged byte. A small member is checked when it is first used, and a large
    one is a LazyArray, which checks the blocks that are read. A file with no checksums by page is
    checked a member at a time, by its CRCs. Threads may share an archive.

    A file whose input has changed since it was made is refused, unless `stale_ok`.
    """

    def __init__(self, path: str | Path, *kinds: str, stale_ok: bool = False) -> None:
        self.path = Path(path)
        self._arrays: dict[str, Array] = {}
        self._packed: Meta = {}  # a description of each compressed member
        self._pages: Pages | None = None
        self._cache: BlockCache | None = None
        self._lock = threading.RLock()
        try:
            with open(path, "rb") as file:
                self._members = {m.filename: m for m in zipfile.ZipFile(file).infolist()}
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            if "meta.npy" not in self._members:
                raise self._damaged("it has no meta member")
            self.meta: Meta = json.loads(self["meta"].tobytes())
            self.kind: str = self.meta["kind"]
            self._check_meta(kinds)
            self._pages = self._read_checksums()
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
        if not stale_ok and (fault := self.staleness()):
            raise DataError(fault)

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

    def _read_checksums(self) -> Pages | None:
        if CHECKSUMS not in self:
            return None
        covered = self._members[f"{CHECKSUMS}.npy"].header_offset
        pages, (_, end) = page_count(covered), self._extent(CHECKSUMS)
        table = np.frombuffer(self._map, "<u8", pages, end - 8 * pages)
        damage = self._damaged("a block fails its checksum")
        return Pages(memoryview(self._map)[:covered], table, str(damage))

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
    def names(self) -> list[str]:
        """The members, with a compressed one under its own name and not those of its two parts."""
        stored = (name.removesuffix(".npy") for name in self._members)
        return [n.removesuffix(BLOCKS) for n in stored if n != CHECKSUMS and not n.endswith(TABLE)]

    @property
    def size(self) -> int:
        return len(self._map)

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._members or name in self._packed

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            with self._lock:
                if name not in self._arrays:
                    read = self._unpacking if name in self._packed else self._checked
                    self._arrays[name] = read(name)
        return self._arrays[name]

    @property
    def cache(self) -> "BlockCache":
        """The unpacked blocks. A look-up in a plain file never imports their module."""
        from termtool.store.packed_array import BlockCache

        with self._lock:
            self._cache = self._cache or BlockCache()
            return self._cache

    def _unpacking(self, name: str) -> Array:
        from termtool.store.packed_array import PackedArray

        about, table = self._packed[name], self[name + TABLE]
        end, size = self._extent(name + BLOCKS)[1], int(table[-1, 0])
        frames = np.frombuffer(memoryview(self._map)[end - size : end], np.uint8)
        damage = str(self._damaged(f"a block of member {name} fails its checksum"))
        array = cast(Array, PackedArray(name, about, frames, table, self.cache, damage))
        return array[:] if array.nbytes <= _READ_WHOLE else array

    def _checked(self, name: str) -> Array:
        start, end = self._extent(name)
        if self._pages:
            first = self._members[f"{name}.npy"].header_offset
            self._pages.check_range(first, min(start + 1024, end))
        else:
            self._check_crc(name)
        header = io.BytesIO(self._map[start : start + 1024])
        np.lib.format.read_magic(header)
        shape, _, dtype = np.lib.format.read_array_header_1_0(header)
        start += header.tell()
        values = np.frombuffer(self._map, dtype, math.prod(shape), start).reshape(shape)
        if self._pages:
            if values.ndim == 1 and values.nbytes > _READ_WHOLE:
                return cast(Array, CheckedArray(values, start, self._pages))
            self._pages.check_range(start, end)
        return values

    def _extent(self, name: str) -> tuple[int, int]:
        """Where a member's bytes start and end. No checksum covers the zip directory's offsets."""
        member = self._members[f"{name}.npy"]
        start, spelt = member.header_offset + _LOCAL_HEADER.size, member.filename.encode()
        if member.header_offset < 0 or self._map[start : start + len(spelt)] != spelt:
            raise self._damaged(f"member {name} is not in its place")
        start += sum(_LOCAL_HEADER.unpack_from(self._map, member.header_offset))
        return start, start + member.file_size

    def _check_crc(self, name: str) -> None:
        content = memoryview(self._map)[slice(*self._extent(name))]
        if zlib.crc32(content) != self._members[f"{name}.npy"].CRC:
            raise self._damaged(f"member {name} fails its CRC check")

    def verify(self) -> None:
        """Check the whole file."""
        if self._pages:
            self._pages.check_range(0, self.size)
        for name in (name.removesuffix(".npy") for name in self._members):
            self._extent(name)
            if name == CHECKSUMS or not self._pages:
                self._check_crc(name)

    @property
    def input_path(self) -> Path | None:
        link = self.meta["input"]
        if link is None:
            return None
        path = os.path.normpath(self.path.resolve().parent / link["path"])
        if not self.path.is_absolute():
            with suppress(ValueError):  # on Windows, no relative path leads to another drive
                return Path(os.path.relpath(path, Path().resolve()))
        return Path(path)

    @property
    def command(self) -> list[str]:
        """The words, without -i and -o, that make this file from its input."""
        return spelt_in_full(self.meta["command"], self.meta["options"])

    def open_input(self) -> "Archive":
        """The file that this one was made from, unless that has changed since."""
        if self.input_path is None:
            raise DataError(f"{self.path} was made from a count table, so it has no source lines")
        parent = Archive(self.input_path, self.meta["input"]["kind"], stale_ok=True)
        if parent.meta["digest"] != self.meta["input"]["digest"]:
            raise DataError(_stale([self]))
        return parent

    def chain(self) -> Iterator["Archive"]:
        """This file, its input, and so on, as far as they are there and unchanged."""
        yield self
        try:
            parent = self.open_input()
        except DataError:
            return
        yield from parent.chain()

    def staleness(self) -> str | None:
        """What to do, if a file up the chain has changed. One that has gone may not be copied."""
        chain = list(self.chain())
        if path := chain[-1].input_path:
            with suppress(DataError):
                Archive(path, stale_ok=True)
                return _stale(chain)
        return None


def _stale(chain: list[Archive]) -> str:
    """The message for a file, its input and so on, of which the last has an input that changed."""
    commands = (
        quoted("termtool", *each.command, "-i", each.input_path, "-o", each.path, "--no-config")
        for each in reversed(chain)
    )
    return (
        f"{chain[0].path} is stale: {chain[-1].input_path} has changed since; "
        f"mend it with `{'` and then `'.join(commands)}`"
    )
