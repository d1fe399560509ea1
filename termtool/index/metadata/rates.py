"""Rates by group of documents, with their intervals: hits per token, or a share of all the hits.

Every array by document is about the selected documents, and `groups` gives each its group, as
`grouped` does.
"""

from typing import NamedTuple

import numpy as np

from termtool.base.arrays import Array
from termtool.linalg.sparse import Sparse
from termtool.stats.intervals import UnitSums, rate_interval


class Rates(NamedTuple):
    """Each array has an item for each cell. NaN stands for what is undefined."""

    counts: Array
    sizes: Array
    docs_counted: Array  # those whose count is above 0
    low: Array  # the 95% interval of the rate, if units were given
    high: Array

    def per(self, size: float = 1.0) -> Array:
        """The count for so much size: per(1e6) is per million."""
        return np.asarray(self.counts * size / np.where(self.sizes, self.sizes, np.nan))


def rates_by_cell(
    counts: Sparse, sizes: Array, groups: Array, cells: Array, units: Array | None = None
) -> Rates:
    """The rates of many counts at once, from a matrix of counts × documents.

    A cell is one row in one group. `cells` has those that are wanted, as `cells_of` numbers them,
    in ascending order. `units`, from `unit_numbers`, asks for the intervals.
    """
    numbers = cells_of(counts, groups)
    places = np.searchsorted(cells, numbers)
    wanted = np.pad(cells, (0, 1), constant_values=-1)[places] == numbers
    places, documents, hits = places[wanted], counts.indices[wanted], counts.data[wanted]
    own = cells % (groups.max() + 1)  # each cell's group
    x, n = np.bincount(places, hits, len(cells)), np.bincount(groups, sizes)[own]
    low = high = np.full(len(cells), np.nan)
    if units is not None:
        # A unit that has documents in two groups, as a president may in two decades, is one
        # unit in each. So x and n are summed for each pair of a group and a unit.
        pair_groups, pairs = _pairs(groups, units)
        pair_n = np.bincount(pairs, sizes)
        filled_cells, filled = _pairs(places, pairs[documents])
        filled_x = np.bincount(filled, hits)
        sums = UnitSums(
            m=np.bincount(pair_groups, pair_n > 0)[own],
            x=x,
            n=n,
            xx=np.bincount(filled_cells, filled_x**2, len(cells)),
            xn=np.bincount(places, hits * pair_n[pairs[documents]], len(cells)),
            nn=np.bincount(pair_groups, pair_n**2)[own],
        )
        low, high = rate_interval(sums)
    docs_counted = np.bincount(places, minlength=len(cells))
    return Rates(x.astype(np.int64), n.astype(np.int64), docs_counted, low, high)


def as_row(counts: Array) -> Sparse:
    """A count for each document, as a matrix of one row."""
    filled = np.flatnonzero(counts)
    return Sparse(np.array([0, len(filled)]), filled, counts[filled], len(counts))


def cells_of(counts: Sparse, groups: Array) -> Array:
    """The cell of each stored count: its row × the number of groups + its document's group."""
    rows = np.arange(counts.height, dtype=np.int64)
    return np.asarray(counts.by_cell(rows * (groups.max() + 1)) + groups[counts.indices])


def defined(values: Array) -> list[float | None]:
    """Figures for a row: None in place of NaN."""
    return [None if value != value else value for value in values.tolist()]


def _pairs(firsts: Array, seconds: Array) -> tuple[Array, Array]:
    """The first half of each distinct pair, and which pair each item is."""
    width = int(seconds.max(initial=0)) + 1
    distinct, which = np.unique(firsts.astype(np.int64) * width + seconds, return_inverse=True)
    return distinct // width, which
