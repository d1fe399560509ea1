"""Sparse matrices in scratch files, which threads or Dask workers make and read in blocks."""

import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from termtool.base.arrays import Array, blocks, index_dtype, starts_of
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import Runtime, block_cells, ordered_map
from termtool.store.spool import Regrouper, Spool, joined

if TYPE_CHECKING:
    from termtool.store.writer import Writer

R = TypeVar("R")
Span = tuple[int, int]  # the first row of a block, and its end
_SPANS_A_TASK = 8  # on Dask, where each task costs some milliseconds


class SpooledRows:
    """Sparse rows that are appended a block at a time, and read back by any span.

    A worker spools its own rows and hands them over with `extend`, so no cell is sent back.
    """

    def __init__(self, scratch: Path, width: int, dtype: DTypeLike) -> None:
        self.scratch, self.width = scratch, width
        self._lengths: list[Array] = [np.zeros(0, np.int64)]
        self._indices, self._data = [Spool(scratch, "<i4")], [Spool(scratch, dtype)]

    def append(self, block: Sparse) -> None:
        self._add_lengths([block.row_lengths])
        self._indices[-1].append(block.indices)
        self._data[-1].append(block.data)

    def extend(self, other: "SpooledRows") -> None:
        """Append those rows, by taking over their files."""
        self._add_lengths(other._lengths)
        self._indices += other._indices
        self._data += other._data

    def _add_lengths(self, lengths: list[Array]) -> None:
        self._lengths += lengths
        for cached in "indptr", "_file_starts":
            self.__dict__.pop(cached, None)

    @cached_property
    def indptr(self) -> Array:
        return starts_of(np.concatenate(self._lengths))

    @cached_property
    def _file_starts(self) -> Array:
        return starts_of(np.array([spool.length for spool in self._data]))

    def block(self, first: int, end: int) -> Sparse:
        indptr = self.indptr[first : end + 1]
        indices, data = (self._read(s, indptr[0], indptr[-1]) for s in (self._indices, self._data))
        return Sparse(indptr - indptr[0], indices, data, self.width)

    def _read(self, spools: list[Spool], start: int, end: int) -> Array:
        starts = self._file_starts[:-1]
        first = int(np.searchsorted(starts, start, "right")) - 1
        files = range(first, max(int(np.searchsorted(starts, end)), first + 1))
        parts = [spools[n].read(max(start - starts[n], 0), end - starts[n]) for n in files]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def transposed(self, runtime: Runtime) -> Iterator[Sparse]:
        """The columns, as blocks of rows. They are sorted on disk at once, and merged as read."""
        height, size = len(self.indptr) - 1, block_cells(runtime, self.width, int(self.indptr[-1]))
        spans = blocks(self.indptr, size)
        columns = Regrouper(self.scratch, self.width, ["<i4", self._data[0].dtype])
        runs = ordered_map(lambda span: self.block(*span).transposed(), spans, runtime.jobs)
        for (first, _), run in zip(spans, runs, strict=True):
            columns.add(np.arange(self.width), run.row_lengths, run.indices + first, run.data)
        merged = columns.merged(size, runtime.jobs)
        return (Sparse(indptr, rows, data, height) for indptr, (rows, data) in merged)

    def discard(self) -> None:
        for spool in *self._indices, *self._data:
            spool.discard()

    def write(self, writer: "Writer", prefix: str) -> None:
        """Move the rows into these members."""
        writer.add(f"{prefix}indptr", self.indptr.astype(index_dtype(int(self.indptr[-1]))))
        writer.add_meanwhile(f"{prefix}indices", joined(self._indices))
        writer.add_meanwhile(f"{prefix}data", joined(self._data))


def map_spans(
    work: Callable[[Span], R], spans: Sequence[Span], scratch: Path, runtime: Runtime
) -> Generator[R, None, None]:
    """work(span) for each span, in order, on threads or on the Dask cluster.

    `work` may hold large arrays, so it reaches a cluster through one scratch file, and not with
    each task.
    """
    if not runtime.scheduler:
        yield from ordered_map(work, spans, runtime.jobs)
        return
    pickled = Spool(scratch, np.uint8)
    pickled.append(np.frombuffer(pickle.dumps(work), np.uint8))
    tasks = (spans[n : n + _SPANS_A_TASK] for n in range(0, len(spans), _SPANS_A_TASK))
    with closing(
        ordered_map(partial(_run, pickled), tasks, 1, scheduler=runtime.scheduler)
    ) as done:
        for results in done:
            yield from results
    pickled.discard()


def _run(pickled: Spool, spans: Sequence[Span]) -> list[Any]:
    return list(map(pickle.loads(pickled.read().data), spans))
