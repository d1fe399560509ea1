"""Sparse rows that need only numpy, in memory or mapped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from termtool.base.arrays import Array, blocks, ranges, run_sums, starts_of
from termtool.store.lazy_array import joined_runs

_LONG_ROW = 64  # cells; rows this long are cheaper to slice than to gather
_SCANNED_CELLS = 1 << 18


@dataclass(frozen=True, eq=False, repr=False)
class Sparse:
    """Compressed sparse rows, as in scipy, whose import a look-up cannot afford."""

    indptr: Array
    indices: Array
    data: Array
    width: int

    @classmethod
    def from_scipy(cls, matrix: Any) -> "Sparse":
        return cls(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1])

    @classmethod
    def stacked(cls, parts: Sequence["Sparse"]) -> "Sparse":
        """The rows of each part in turn."""
        arrays = zip(*((part.row_lengths, part.indices, part.data) for part in parts), strict=True)
        lengths, indices, data = map(np.concatenate, arrays)
        return cls(starts_of(lengths), indices, data, parts[0].width)

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_matrix

        return csr_matrix((self.data, self.indices, self.indptr), shape=(self.height, self.width))

    @property
    def height(self) -> int:
        return len(self.indptr) - 1

    @property
    def row_lengths(self) -> Array:
        return np.diff(self.indptr)

    def row(self, number: int) -> tuple[Array, Array]:
        """A row's column numbers and values."""
        start, end = self.indptr[number : number + 2]
        return self.indices[start:end], self.data[start:end]

    def dense_row(self, number: int) -> Array:
        columns, values = self.row(number)
        row = np.zeros(self.width)
        row[columns] = values
        return row

    def at(self, rows: Array, columns: Array) -> Array:
        """The values in these cells, 0 where none is stored. Each row's columns must ascend."""
        stored = self.by_cell(np.arange(self.height, dtype=np.int64) * self.width) + self.indices
        wanted = rows.astype(np.int64) * self.width + columns
        found = np.searchsorted(stored, wanted)
        return np.where(np.append(stored, -1)[found] == wanted, np.pad(self.data, (0, 1))[found], 0)

    def take(self, rows: Array) -> "Sparse":
        starts, ends = self.indptr[rows], self.indptr[rows + 1]
        indptr = starts_of(ends - starts)
        if indptr[-1] > _LONG_ROW * len(rows):
            indices, data = (joined_runs(each, starts, ends) for each in (self.indices, self.data))
            return Sparse(indptr, indices, data, self.width)
        cells = ranges(starts, ends - starts)
        return Sparse(indptr, self.indices[cells], self.data[cells], self.width)

    def keeping(self, cells: Array) -> "Sparse":
        """The cells where this mask is true."""
        kept = np.flatnonzero(cells)
        indptr = np.searchsorted(kept, self.indptr)
        return Sparse(indptr, self.indices.take(kept), self.data.take(kept), self.width)

    def with_data(self, data: Array) -> "Sparse":
        return replace(self, data=data)

    def by_cell(self, row_values: Array) -> Array:
        """Each row's value, once for each of its cells."""
        return np.repeat(row_values, self.row_lengths)

    def row_sums(self, dtype: type = np.float64) -> Array:
        return run_sums(self.data, self.indptr, dtype)

    def row_norms(self) -> Array:
        norms: Array = np.sqrt(run_sums(np.square(self.data, dtype=np.float64), self.indptr))
        return norms

    def transposed(self) -> "Sparse":
        """A counting sort, so the result's columns ascend within each row."""
        return Sparse.from_scipy(self.to_scipy().tocsc().T)

    def with_rows(self, rows: Array | None) -> "Sparse":
        """Itself, since it holds every row; see Transpose."""
        return self


class Transpose(NamedTuple):
    """The transpose of a matrix, which is not stored, so each use reads the whole matrix."""

    of: Sparse

    def with_rows(self, rows: Array | None) -> Sparse:
        """The transpose with these ascending rows filled in, and the others empty. None is all."""
        if rows is None:
            return self.of.transposed()
        matrix, wanted = self.of, np.zeros(self.of.width, bool)
        wanted[rows] = True
        found, owners = [], []
        for first, end in blocks(matrix.indptr, _SCANNED_CELLS):
            indptr = matrix.indptr[first : end + 1]
            cells = indptr[0] + np.flatnonzero(wanted.take(matrix.indices[indptr[0] : indptr[-1]]))
            found.append(cells)
            lengths = np.diff(np.searchsorted(cells, indptr))
            owners.append(np.repeat(np.arange(first, end, dtype=np.int32), lengths))
        cells = np.concatenate(found)
        columns = matrix.indices.take(cells)
        ranks = (np.cumsum(wanted) - 1).astype(np.min_scalar_type(len(rows)))  # narrow sorts fast
        order = np.argsort(ranks.take(columns), kind="stable")
        indptr = starts_of(np.bincount(columns, minlength=matrix.width))
        data = matrix.data.take(cells).take(order)
        return Sparse(indptr, np.concatenate(owners).take(order), data, matrix.height)
