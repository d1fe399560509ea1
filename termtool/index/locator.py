"""Which document holds a position."""

from functools import cached_property

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.linalg.sparse import Sparse

_CELLS = 1 << 18  # the table stays in cache


class DocumentLocator:
    """A binary search for a few positions; for many, a coarse table that answers most at once."""

    def __init__(self, doc_starts: Array) -> None:
        self._starts = doc_starts
        cells = max(_CELLS, 16 * len(doc_starts))
        self._shift = (int(doc_starts[-1]) // cells).bit_length()

    def _search(self, positions: Array) -> Array:
        return np.searchsorted(self._starts, positions, "right") - 1

    @cached_property
    def _table(self) -> Array:
        """The document of each cell of positions, or -1 where a document ends inside it."""
        cells = (int(self._starts[-1]) >> self._shift) + 1
        firsts = np.minimum(-(-self._starts >> self._shift), cells)
        table = np.full(cells, -1, np.int32)
        table[: firsts[-1]] = np.repeat(np.arange(len(firsts) - 1, dtype=np.int32), np.diff(firsts))
        table[self._starts[self._starts & (1 << self._shift) - 1 > 0] >> self._shift] = -1
        return table

    def __call__(self, positions: Array) -> Array:
        if len(positions) < _CELLS // 8:
            return self._search(positions)
        documents: Array = self._table.take(positions >> self._shift)
        unsure = np.flatnonzero(documents < 0)
        documents[unsure] = self._search(positions[unsure])
        return documents

    def counts(self, positions: Array, starts: Array) -> Sparse:
        """Count by document each row of ascending positions; `starts` is where the rows start."""
        if len(starts) == 2 and len(positions) > max(len(self._starts), _CELLS):
            return self._long_row(positions)
        documents = self(positions)
        opens_cell = np.append(changes(documents), True)
        opens_cell[starts] = True
        cells = np.flatnonzero(opens_cell)
        indptr = np.searchsorted(cells, starts)
        return Sparse(indptr, documents[cells[:-1]], np.diff(cells), len(self._starts) - 1)

    def _long_row(self, positions: Array) -> Sparse:
        """A tag may be on a fifth of the tokens. This needs no memory for each of its positions."""
        counts = np.diff(np.searchsorted(positions, self._starts.astype(positions.dtype)))
        documents = np.flatnonzero(counts).astype(np.int32)
        return Sparse(np.array([0, len(documents)]), documents, counts[documents], len(counts))
