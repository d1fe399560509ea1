"""Arrays that grow on disk instead of in memory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from termtool.arrays import Array, blocks, ranges, starts_of
from termtool.parallel.runtime import ordered_map

_PIECE_BYTES = 2 << 20


@dataclass(frozen=True)
class Stream:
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
        offset = int(start) * self.dtype.itemsize
        return np.fromfile(self.path, self.dtype, int(end - start), offset=offset)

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
    """The merge of an external counting sort: postings by term, or matrix cells by column.

    It takes runs that are each sorted by group, and gives back every group whole, with its
    items in the order of their runs.
    """

    def __init__(self, scratch: Path, groups: int, dtypes: Sequence[DTypeLike]) -> None:
        self._sizes = np.zeros(groups, np.int64)
        self._run_starts = Spool(scratch, np.uint32)  # runs x (groups + 1), each from 0
        self._run_bases: list[int] = []
        self._fields = [Spool(scratch, dtype) for dtype in dtypes]

    def add(self, starts: Array, *fields: Array) -> None:
        """A run of under 2^32 items; group g has starts[g] to starts[g + 1] of each field."""
        self._sizes += np.diff(starts)
        self._run_starts.append(starts)
        self._run_bases.append(self._fields[0].length)
        for spool, field in zip(self._fields, fields, strict=True):
            spool.append(field)

    @property
    def starts(self) -> Array:
        return starts_of(self._sizes)

    def merged(self, size: int, jobs: int) -> Iterator[tuple[Array, list[Array]]]:
        """Consecutive blocks of about `size` items, each as (starts, fields). Call it once."""
        yield from ordered_map(self._merge, blocks(self.starts, size), jobs)
        for spool in self._run_starts, *self._fields:
            spool.discard()

    def _merge(self, span: tuple[int, int]) -> tuple[Array, list[Array]]:
        first, end = span
        starts = starts_of(self._sizes[first:end])
        fields = [np.empty(starts[-1], spool.dtype) for spool in self._fields]
        cursor = starts[:-1].copy()
        for number, base in enumerate(self._run_bases):
            row = number * (len(self._sizes) + 1)
            run = self._run_starts.read(row + first, row + end + 1).astype(np.int64) + base
            lengths = np.diff(run)
            places = ranges(cursor, lengths)
            for field, spool in zip(fields, self._fields, strict=True):
                field[places] = spool.read(run[0], run[-1])
            cursor += lengths
        return starts, fields
