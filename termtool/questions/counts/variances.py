"""How much the rate of each term varies between the units of a corpus, such as its documents."""

import numpy as np

from termtool.base.arrays import Array, changes
from termtool.linalg.sparse import Sparse
from termtool.stats.intervals import UnitSums, unit_variance


class Units:
    """The units of one part of a corpus.

    For every document of the index, `units` has the number of its unit, and `sizes` has its tokens
    or n-grams, or 0 if it is outside the part.
    """

    def __init__(self, units: Array, sizes: Array) -> None:
        self._units, self._sizes = units, np.bincount(units, sizes)
        self.count = int(np.count_nonzero(self._sizes))
        self._are_documents = self.count == np.count_nonzero(sizes)

    def variances(self, by_document: Sparse) -> Array:
        """V for each row of a matrix of counts, whose columns are the part's documents."""
        counts, sizes = self._by_unit(by_document), self._sizes
        x = counts.data.astype(np.float64)
        hits, squares, products = (
            counts.with_data(cells).row_sums() for cells in (x, x * x, x * sizes[counts.indices])
        )
        sums = UnitSums(self.count, hits, sizes.sum(), squares, products, float(sizes @ sizes))
        return unit_variance(sums)

    def _by_unit(self, counts: Sparse) -> Sparse:
        units, width = self._units[counts.indices], len(self._sizes)
        if self._are_documents or not len(units):
            return Sparse(counts.indptr, units, counts.data, width)
        cells = counts.by_cell(np.arange(counts.height, dtype=np.int64) * width) + units
        order = np.argsort(cells, kind="stable")  # each row stays where it is
        firsts = np.flatnonzero(changes(cells[order]))
        sums = np.add.reduceat(counts.data[order], firsts)
        return Sparse(np.searchsorted(firsts, counts.indptr), units[order[firsts]], sums, width)
