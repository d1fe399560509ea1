"""Add-k smoothing that stays sparse.

Adding k to every cell would fill the matrix. But an unseen pair gets a weight only where k is more
than its expected count, and in each row that is so for the rarest contexts and no others. If the
contexts' factors are [0.1, 0.2, 0.7], a word's is 4 and k is 1, the expected counts are
[0.4, 0.8, 2.8], and only the first two cells need be made.
"""

import numpy as np

from termtool.base.arrays import ranges, starts_of
from termtool.base.errors import DataError
from termtool.base.limits import MAX_UNSEEN_CELLS
from termtool.linalg.sparse import Sparse
from termtool.vectors.weighting import ABOVE_ONE, Association


class AddK:
    """A formula applied to counts that have k added. Its marginals must include the k already."""

    def __init__(self, formula: Association, k: float, observed_only: bool) -> None:
        self._formula, self._k = formula, k
        self._rarest = np.argsort(formula.col_factors, kind="stable")
        limits = k / formula.row_factors / ABOVE_ONE
        # For each row, how many of the rarest contexts come out positive even if they are unseen.
        self.unseen = np.searchsorted(formula.col_factors[self._rarest], limits)
        if observed_only:
            self.unseen[:] = 0
        if (cells := int(self.unseen.sum())) > MAX_UNSEEN_CELLS:
            raise DataError(
                f"--add-k {k:g} makes about {cells:,} unseen cells positive, over the limit of "
                f"{MAX_UNSEEN_CELLS:,}; pass --observed-only, or raise --min-count"
            )

    def __call__(self, counts: Sparse, rows: slice) -> Sparse:
        lengths = self.unseen[rows]
        columns = self._rarest[ranges(np.zeros_like(lengths), lengths)]
        unseen = Sparse(starts_of(lengths), columns, np.full(len(columns), self._k), counts.width)
        seen = counts.with_data(counts.data + self._k)
        either = seen.to_scipy().maximum(unseen.to_scipy()).sorted_indices()
        return self._formula(Sparse.from_scipy(either), rows)
