"""Products of a large sparse matrix with dense ones, in threads and in bounded memory."""

from pathlib import Path

import numpy as np

from termtool.base.arrays import Array
from termtool.linalg.sparse import Sparse
from termtool.parallel.runtime import ordered_map
from termtool.store.spool import Spool

_PANEL = 32  # dense columns at a time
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

        def tile(first: int) -> list[Spool]:
            indptr = rows.indptr[first : first + self._step + 1]
            cells = slice(indptr[0], indptr[-1])
            span = Sparse(indptr - indptr[0], rows.indices[cells], rows.data[cells], rows.width)
            columns = span.transposed()
            return [_spooled(a, scratch) for a in (columns.indptr, columns.indices, columns.data)]

        self._tiles = list(ordered_map(tile, range(0, rows.height, self._step), jobs))

    def __matmul__(self, dense: Array) -> Array:
        product = np.empty((self.height, dense.shape[1]), np.float32)
        for first in range(0, dense.shape[1], _PANEL):
            chosen = slice(first, first + _PANEL)
            self._multiply(np.ascontiguousarray(dense[:, chosen], np.float32), product[:, chosen])
        return product

    def _multiply(self, panel: Array, out: Array) -> None:
        def fill(number: int) -> None:
            indptr, indices, data = (spool.mapped() for spool in self._tiles[number])
            share = out[number * self._step : (number + 1) * self._step]
            share[:] = Sparse(indptr, indices, data, len(share)).to_scipy().T @ panel

        list(ordered_map(fill, range(len(self._tiles)), self._jobs))


def _spooled(values: Array, scratch: Path) -> Spool:
    spool = Spool(scratch, values.dtype)
    spool.append(values)
    return spool
