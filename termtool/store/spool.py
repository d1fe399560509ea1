"""Arrays that grow on disk instead of in memory."""

import errno
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from termtool.base.arrays import Array, blocks, ranges, starts_of
from termtool.parallel.runtime import ordered_map

_PIECE_BYTES = 2 << 20


class Stream(NamedTuple):
    """A one-dimensional array that arrives in pieces."""

    dtype: DTypeLike
    length: int
    pieces: Iterable[Array]


class Spool:
    """An append-only array in a scratch file. It holds no handle, so workers can pass it on."""

    def __init__(self, scratch: Path, dtype: DTypeLike) -> None:
        # A random name keeps a task that Dask runs twice out of its own way.
        self.path = scratch / os.urandom(8).hex()
        self.dtype = np.dtype(dtype)
        self.length = 0
        self.path.touch()

    def append(self, values: Array) -> None:
        with open(self.path, "ab") as file:
            file.write(np.ascontiguousarray(values, self.dtype).data)
        self.length += values.size

    def read(self, start: int = 0, end: int | None = None) -> Array:
        end = self.length if end is None else min(end, self.length)
        values = np.empty(end - start, self.dtype)
        with open(self.path, "rb") as file:  # np.fromfile is slow for many small reads
            file.seek(int(start) * self.dtype.itemsize)
            if file.readinto(values.data) < values.nbytes:
                raise OSError(errno.EIO, "a scratch file was cut short")
        return values

    def pieces(self, size: int) -> Iterator[Array]:
        return (self.read(start, start + size) for start in range(0, self.length, size))

    def mapped(self) -> Array:
        return np.asarray(np.memmap(self.path, self.dtype, "r")) if self.length else self.read()

    def discard(self) -> None:
        """Give back the disk and its cached pages now, not when the scratch folder goes."""
        with suppress(OSError):  # Windows keeps a file that is still mapped
            self.path.unlink()

    def drain(self, size: int | None = None) -> Iterator[Array]:
        """The pieces, for the last time."""
        yield from self.pieces(size or _PIECE_BYTES // self.dtype.itemsize)
        self.discard()

    def stream(self) -> Stream:
        return Stream(self.dtype, self.length, self.drain())


def joined(spools: Sequence[Spool]) -> Stream:
    pieces = (piece for spool in spools for piece in spool.drain())
    return Stream(spools[0].dtype, sum(spool.length for spool in spools), pieces)


class Regrouper:
    """The merge of an external counting sort, which puts postings in the order of their terms.

    It takes runs that are each sorted by group, and gives back every group whole, with its
    items in the order of their runs.
    """

    def __init__(self, scratch: Path, groups: int, dtypes: Sequence[DTypeLike]) -> None:
        self._sizes = np.zeros(groups, np.int64)
        # An entry for each group that a run has: its number, and how many items.
        self._groups, self._lengths = Spool(scratch, np.int32), Spool(scratch, np.int32)
        self._fields = [Spool(scratch, dtype) for dtype in dtypes]
        self._runs = [(0, 0)]  # where each run's entries and items start

    def add(self, groups: Array, lengths: Array, *fields: Array) -> None:
        """One run: the fields hold `lengths` items of each of these ascending groups in turn."""
        present = np.flatnonzero(lengths > 0)
        groups, lengths = groups.take(present), lengths.take(present)
        self._sizes[groups] += lengths
        for spool, values in zip(self._spools, (groups, lengths, *fields), strict=True):
            spool.append(values)
        self._runs.append((self._groups.length, self._fields[0].length))

    @property
    def _spools(self) -> list[Spool]:
        return [self._groups, self._lengths, *self._fields]

    @property
    def starts(self) -> Array:
        return starts_of(self._sizes)

    def merged(self, size: int, jobs: int) -> Iterator[tuple[Array, list[Array]]]:
        """Consecutive blocks of about `size` items, each as (starts, fields). Call it once."""
        spans = blocks(self.starts, size)
        cuts = np.array([0, *(end for _, end in spans)], np.int32)
        bounds = np.zeros((len(cuts), len(self._runs) - 1, 2), np.int64)  # an entry and an item
        for run, ((entry, item), (end, _)) in enumerate(pairwise(self._runs)):
            entries = np.searchsorted(self._groups.read(entry, end), cuts)
            bounds[:, run, 0] = entry + entries
            bounds[:, run, 1] = item + starts_of(self._lengths.read(entry, end))[entries]
        yield from ordered_map(self._merge, zip(spans, bounds, bounds[1:], strict=False), jobs)
        for spool in self._spools:
            spool.discard()

    def _merge(self, block: tuple[tuple[int, int], Array, Array]) -> tuple[Array, list[Array]]:
        (first, end), lows, highs = block
        starts = starts_of(self._sizes[first:end])
        fields = [np.empty(starts[-1], spool.dtype) for spool in self._fields]
        cursor = starts[:-1].copy()
        for (entry, item), (last_entry, last_item) in zip(
            lows.tolist(), highs.tolist(), strict=True
        ):
            if item < last_item:
                groups = self._groups.read(entry, last_entry) - first
                lengths = self._lengths.read(entry, last_entry)
                places = ranges(cursor[groups], lengths)
                for field, spool in zip(fields, self._fields, strict=True):
                    field[places] = spool.read(item, last_item)
                cursor[groups] += lengths
        return starts, fields
