"""Products of a large sparse matrix with dense ones, in threads and in bounded memory."""

from pathlib import Path

import numpy as np

from termtool.arrays import Array
from termtool.parallel.runtime import ordered_map
from termtool.store.sparse import Sparse, SpooledRows

PANEL = 32  # dense columns at a time
_TILE_ROWS = 4096  # so that a tile's share of the product stays in a core's own cache


class Tiles:
    """A matrix on disk as spans of rows, each stored by columns.

    Read so, a tile streams through the dense panel once, which is four times as fast as letting
    each row gather from all over it. The spans are fixed, so the number of jobs changes no bit.
    """

    def __init__(self, rows: Sparse, scratch: Path, jobs: int) -> None:
        self.height, self.width, self._jobs = rows.height, rows.width, jobs
        # Every tile pays for every column, so a very sparse matrix gets taller tiles.
        most = max(len(rows.data) // (2 * rows.width), 1)
        self._step = max(min(_TILE_ROWS, rows.height), -(-rows.height // most))
        self._firsts = range(0, rows.height, self._step)

        def tile(first: int) -> Sparse:
            indptr = rows.indptr[first : first + self._step + 1]
            cells = slice(indptr[0], indptr[-1])
            span = Sparse(indptr - indptr[0], rows.indices[cells], rows.data[cells], rows.width)
            return span.transposed()

        self._columns = SpooledRows(scratch, self._step, "<f4")
        for columns in ordered_map(tile, self._firsts, jobs):
            self._columns.append(columns)

    def __matmul__(self, dense: Array) -> Array:
        product = np.empty((self.height, dense.shape[1]), np.float32)
        for first in range(0, dense.shape[1], PANEL):
            chosen = slice(first, first + PANEL)
            self._multiply(np.ascontiguousarray(dense[:, chosen], np.float32), product[:, chosen])
        return product

    def _multiply(self, panel: Array, out: Array) -> None:
        def fill(number: int) -> None:
            tile = self._columns.block(number * self.width, (number + 1) * self.width)
            share = out[number * self._step : (number + 1) * self._step]
            share[:] = (tile.to_scipy().T @ panel)[: len(share)]

        list(ordered_map(fill, range(len(self._firsts)), self._jobs))
